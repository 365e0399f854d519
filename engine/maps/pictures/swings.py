"""Door swings by their shape, for plans whose walls are no thicker than they are: a quarter circle with its leaf."""

import numpy as np

from ...arrays import Mask, Points
from ..parts import Parts
from .shapes import cells_at, grown, opened, span_of, straight_runs
from .strokes import wall_width

_SMALLEST_RADIUS = 8
_WIDEST_DOOR = 0.2
"""As a share of the plan's span."""
_MOST_CURVES = 2000
_TRIMMINGS = 3
_INKED = 0.9
"""The share of a line that must be ink for it to be drawn."""


def without_swings(floor: Mask) -> tuple[Mask, int]:
    """Only doors in walls that run across or up the page are found."""
    ink = ~floor
    width = wall_width(ink)
    widest = _WIDEST_DOOR * span_of(ink)
    curves = Parts(ink & ~straight_runs(ink, max(round(widest / 4), 4 * width)), diagonals_too=True)
    if not 0 < curves.count <= _MOST_CURVES:
        return floor, 0
    cleared = floor.copy()
    doors = 0
    for number, (left, bottom, right, top) in enumerate(curves.boxes(), 1):
        sides = sorted((right - left, top - bottom))
        if sides[0] < _SMALLEST_RADIUS / 2 or sides[1] > min(1.2 * widest, 2 * sides[0]):
            continue
        margin = sides[1] + 2 * width
        window = np.s_[max(bottom - margin, 0) : top + margin, max(left - margin, 0) : right + margin]
        rows, columns = np.nonzero(curves.at(*np.ogrid[bottom:top, left:right]) == number)
        points = (columns + left - window[1].start) + 1j * (rows + bottom - window[0].start)
        swing = _swing(~cleared[window], points, widest)
        if swing is not None:
            cleared[window] |= swing
            doors += 1
    return cleared, doors


def _swing(ink: Mask, points: Points, widest: float) -> Mask | None:
    """The pixels of the swing that these points are on, if they are on one."""
    for arc in (points, _without_leaf(points)):
        if len(arc) < _SMALLEST_RADIUS:
            continue
        hinge, radius = _circle(arc)
        # The end of a wall may hang on it.
        for _ in range(_TRIMMINGS):
            errors = np.abs(np.abs(arc - hinge) - radius)
            arc = arc[errors <= max(np.quantile(errors, 0.9), 1.5)]
            hinge, radius = _circle(arc)
        stroke = np.ptp(np.quantile(np.abs(arc - hinge), [0.02, 0.98]))
        if _SMALLEST_RADIUS <= radius <= widest and stroke < max(0.15 * radius, 1.6):
            return _with_leaf(ink, hinge, radius, arc.mean() - hinge, stroke / 2 + 1.3)
    return None


def _without_leaf(points: Points) -> Points:
    """A short leaf is not taken for a straight run with the walls, and so comes with its arc."""
    for coordinates in (points.real, points.imag):
        counts = np.bincount(coordinates.astype(int))
        is_in_line = counts[coordinates.astype(int)] > 0.7 * np.ptp(coordinates)
        if is_in_line.any():
            return _without_leaf(points[~is_in_line]) if not is_in_line.all() else points[:0]
    return points


def _circle(points: Points) -> tuple[complex, float]:
    """By Kåsa's least squares."""
    terms = np.column_stack([points.real, points.imag, np.ones(len(points))])
    x, y, _ = np.linalg.lstsq(terms, np.abs(points) ** 2, rcond=None)[0]
    centre = complex(x, y) / 2
    return centre, float(np.abs(points - centre).mean())


def _with_leaf(ink: Mask, hinge: complex, radius: float, bulge: complex, slack: float) -> Mask | None:
    """A rounded corner of a wall has no leaf, and goes on past the ends of its arc."""
    across = complex(np.sign(bulge.real), 0)
    up = complex(0, np.sign(bulge.imag))
    near = grown(ink, round(slack))
    turns = np.linspace(0, np.pi / 2, 40)
    if _inked(near, hinge + radius * (across * np.cos(turns) + up * np.sin(turns))) < _INKED:
        return None
    steps = radius * np.linspace(0.15, 0.85, 20)
    leaves = [way for way in (across, up) if _inked(near, hinge + way * steps) >= _INKED]
    if not leaves:
        return None
    rows, columns = np.indices(ink.shape)
    offsets = columns + 1j * rows - hinge
    along = {way: (offsets * way.conjugate()).real for way in (across, up)}
    swing = (np.abs(np.abs(offsets) - radius) <= slack) & (along[across] > -slack) & (along[up] > -slack)
    # The walls that it hangs between keep their outline.
    jambs = [0, *(radius * (up if way == across else across) for way in leaves)]
    for way in leaves:
        aside = along[up if way == across else across]
        swing |= (np.abs(aside) <= slack) & (along[way] > 0) & (along[way] < radius)
    for jamb in jambs:
        swing &= np.abs(offsets - jamb) > 1.5 * slack
    # What is thicker than the swing's own lines is the wall that it hangs on.
    return swing & ~opened(ink, round(2 * slack) + 1)


def _inked(ink: Mask, points: Points) -> float:
    """Here a pixel's own coordinates are those of its middle."""
    return float(cells_at(ink, points + (0.5 + 0.5j)).mean())
