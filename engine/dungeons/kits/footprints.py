"""A piece seen from above, as a few convex plans."""

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage
from shapely.geometry.polygon import orient

from ...arrays import Floats, Mask

_PIXELS = 160
_CONVEX_ENOUGH, _BOX_ENOUGH = 0.94, 0.93
_MOST_CUTS = 4
"""In depth."""


def silhouette(triangles: Floats, low: Floats, high: Floats, pixel: float) -> Mask:
    """Flat triangles, indexed [x, y]. One seen edge-on leaves a line."""
    width, height = (np.floor((high - low) / pixel).astype(int) + 1).tolist()
    picture = Image.new("1", (width, height))
    pen = ImageDraw.Draw(picture)
    for corners in np.unique(np.floor((triangles - low) / pixel + 1e-6).reshape(-1, 6), axis=0).tolist():
        pen.polygon(corners, fill=1)
        pen.line([*corners, *corners[:2]], fill=1)
    return np.array(picture).T


def convex_plans(triangles: Floats) -> list[shapely.Polygon]:
    points = np.unique(triangles[..., :2].reshape(-1, 2).round(6), axis=0)
    low, high = points.min(axis=0), points.max(axis=0)
    pixel = float((high - low).max()) / _PIXELS
    covered = ndimage.binary_fill_holes(silhouette(triangles[..., :2], low, high, pixel))
    cells = low + pixel * (np.argwhere(covered) + 0.5)
    plans = []
    for group in _split(cells, pixel, _MOST_CUTS):
        rough = _hull(group).buffer(0.75 * pixel, join_style="mitre") & _hull(points)
        # The true corners give exact sides; a cut through the piece has none.
        exact = _hull(points[shapely.intersects_xy(rough.buffer(1e-3 * pixel), *points.T)])
        plan = exact if exact.area > 0.97 * rough.area else rough
        plans.append(
            plan.envelope if plan.area > _BOX_ENOUGH * plan.envelope.area else orient(plan.simplify(0.3 * pixel))
        )
    return [plan for plan in plans if plan.area]


def _hull(points: Floats) -> shapely.Polygon:
    return shapely.convex_hull(shapely.multipoints(points) if len(points) < 2 else shapely.linestrings(points))


def _split(cells: Floats, pixel: float, cuts: int) -> list[Floats]:
    """Cut along X or Y where that frees the most space."""

    def area(group: Floats) -> float:
        hull = _hull(group)
        return hull.area + hull.length * pixel / 2

    whole = area(cells)
    if not cuts or len(cells) * pixel**2 > _CONVEX_ENOUGH * whole:
        return [cells]
    sides = [cells[:, axis] < at for axis in (0, 1) for at in _steps(cells, axis, pixel)]
    best = min(sides, key=lambda side: area(cells[side]) + area(cells[~side]), default=None)
    if best is None or area(cells[best]) + area(cells[~best]) > 0.98 * whole:
        return [cells]
    return _split(cells[best], pixel, cuts - 1) + _split(cells[~best], pixel, cuts - 1)


def _steps(cells: Floats, axis: int, pixel: float) -> Floats:
    """Where the piece's width changes most."""
    places, widths = np.unique(cells[:, axis], return_counts=True)
    return places[1:][np.argsort(-np.abs(np.diff(widths)), kind="stable")[:6]] - pixel / 2
