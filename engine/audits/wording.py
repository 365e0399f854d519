"""Figures and routes as findings give them."""

from collections.abc import Sequence

from ..model.routes import Stretch
from ..words import figure, listed, plural
from .result import MarkerReach


def metres(length: float) -> str:
    return f"{round(length, 2):g} m" if abs(length) < 10 else f"{figure(length)} m"


def square_metres(area: float) -> str:
    return f"{area:.1f} m²" if area < 10 else f"{area:,.0f} m²"


def reach_in_words(marker: MarkerReach) -> str:
    if not marker.reached:
        return "Cannot be reached."
    way = f", {metres(marker.length)} {means_of(marker.moves or [])}" if marker.length else ""
    return f"Reached{way}{'' if marker.returns else ', with no way back'}. Exposure {marker.exposure or 0:.0%}."


def means_of(stretches: Sequence[Stretch]) -> str:
    """Such as `with 2 jumps and 1 drop`."""
    counts = {move: sum(one.move == move for one in stretches) for move in ("jump", "drop", "link")}
    parts = [plural(count, move) for move, count in counts.items() if count]
    return f"with {listed(parts)}" if parts else "on foot"
