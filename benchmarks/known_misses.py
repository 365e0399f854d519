"""Targets that are missed for a cause that we know. Such a miss fails a run only if it has grown."""

import tomllib
from pathlib import Path

RECORD = Path(__file__).with_suffix(".toml")


def known_misses(path=RECORD):
    """For each row's measure, its cause and the most times by which it may exceed its target."""
    misses = tomllib.loads(path.read_text(encoding="utf-8"))["miss"]
    return {measure: (miss["cause"], most) for miss in misses for measure, most in miss["at_most"].items()}


def verdict_of(row, known):
    """`met`, `known miss`, `MISSED` for a new or a larger one, or nothing for a row without a target."""
    if not row.target:
        return "" if row.met else "MISSED"
    if row.met:
        return "met"
    _, most = known.get(row.measure, ("", 0))
    return "known miss" if row.excess <= most else "MISSED"
