"""How large a map may be for a tour. Past these, time and memory outgrow a workstation."""

from ..errors import InputError

MAX_CORNERS = 20_000
MAX_ROADMAP_EDGES = 5_000_000
MAX_TARGET_CONES = 40_000_000
MAX_SIGHTLINES = 60_000_000
MAX_SQUARE_RANGES = 3000
"""The floor's area, in squares with the range of sight as their side."""
MAX_OBSERVATIONS = 2_000_000

_ADVICE = "crop it, or trace it with a larger tolerance or smallest feature"


def check_corners(count: int) -> None:
    if count > MAX_CORNERS:
        raise InputError(f"The map has {count:,} corners and a tour takes {MAX_CORNERS:,} at most; {_ADVICE}.")


def too_open(limit: str) -> InputError:
    return InputError(f"So many corners see each other that the tour passes its limit of {limit}; {_ADVICE}.")
