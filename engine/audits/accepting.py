"""The findings that a designer has accepted: a text with one id on each line."""

import dataclasses
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..publishing import publish_text
from .result import MEASURES, AuditFinding

ACCEPTED_SUFFIX = ".accepted.txt"
_COMMENT = "  # "
_PLACED = re.compile(r"(\S+) at (-?[\d.]+),(-?[\d.]+),(-?[\d.]+)(?: of ([\d.]+))?")
_DRIFT = 1.0
"""In heights of the player: how far a finding may move, and still be the one that was accepted."""
_GROWTH = 1.5
"""A place that has grown by more is a new finding."""


def id_of(finding: AuditFinding) -> str:
    if finding.subject is not None:
        return f"{finding.kind} {' '.join(finding.subject.split())}"
    place = ",".join(f"{round(part, 1) + 0:.1f}" for part in finding.position)
    return f"{finding.kind} at {place} of {finding.size:.1f}"


def ids_in(text: str) -> list[str]:
    lines = (" ".join(re.split(r"\s\s#\s", line)[0].split()) for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def write_ids(ids: Iterable[str], path: Path) -> None:
    publish_text(path, "".join(f"{id_}\n" for id_ in ids))


def text_of(findings: Iterable[AuditFinding]) -> str:
    lines = (f"{one.id}{_COMMENT}{' '.join(one.title.split())}\n" for one in findings if one.kind not in MEASURES)
    return "".join(lines)


def accepts(id_: str, finding: AuditFinding, height: float) -> bool:
    """`height` is the player's. A small edit nearby moves a place a little, and it stays accepted."""
    if id_ == finding.id:
        return True
    placed = _PLACED.fullmatch(id_)
    if not placed or placed[1] != finding.kind or finding.subject is not None:
        return False
    try:
        *position, size = (float(part or math.inf) for part in placed.groups()[1:])
    except ValueError:
        return False
    return math.dist(position, finding.position) <= _DRIFT * height and finding.size <= _GROWTH * size


def with_acceptance(findings: Sequence[AuditFinding], ids: Sequence[str], height: float) -> list[AuditFinding]:
    return [dataclasses.replace(one, accepted=any(accepts(id_, one, height) for id_ in ids)) for one in findings]
