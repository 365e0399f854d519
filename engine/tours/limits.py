"""How large a map may be for a tour. Past these, time and memory outgrow a workstation."""

from ..errors import InputError

MAX_CORNERS = 20_000
MAX_ROADMAP_EDGES = 5_000_000
MAX_TARGET_CONES = 40_000_000
MAX_SIGHTLINES = 60_000_000
MAX_SQUARE_RANGES = 3000
"""The floor's area, in squares with the range of sight as their side."""
MAX_OBSERVATIONS = 2_000_000

_ADVICE = (
    "crop it or simplify it: a picture with a larger tolerance or smallest feature, "
    "and a grid under Grid > Options, or with `grid edit --crop` or `--simplify`"
)
_LEVEL_ADVICE = "tour a part of it, or raise the cell size or the radius"


def check_corners(count: int, is_flat: bool = True) -> None:
    if count > MAX_CORNERS:
        advice = _ADVICE if is_flat else _LEVEL_ADVICE
        raise InputError(f"The map has {count:,} corners and a tour takes {MAX_CORNERS:,} at most; {advice}.")


def too_open(limit: str) -> InputError:
    return InputError(f"So many corners see each other that the tour passes its limit of {limit}; {_ADVICE}.")
