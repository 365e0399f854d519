"""The doorways in a piece's sides: gaps in the silhouette of each wall, with a floor below."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from shapely.geometry.polygon import orient

from ...arrays import Floats
from ...meshes.cutting import between
from .footprints import silhouette

# As shares of a storey's height.
_PIXEL, _WALL_DEPTH, _NARROWEST, _LOWEST, _STEP = 0.01, 0.4, 0.2, 0.42, 0.12
_HALF_A_WALL = 0.2


class Opening(NamedTuple):
    position: Floats
    forward: Floats
    width: float
    has_jambs: bool
    """Without one on each side it may be no doorway, but the edge of a platform."""
    inset: float = 0.0
    """From the outer face of the wall."""


def openings_of(triangles: Floats, plans: list[shapely.Polygon], storey: float) -> list[Opening]:
    found, whole = [], shapely.union_all(plans)
    for plan in plans:
        for start, end in pairwise(np.array(orient(plan).exterior.coords)):
            if np.linalg.norm(end - start) > _NARROWEST * storey:
                found += [
                    opening
                    for opening in _in_side(triangles, start, end, plan, storey)
                    if not shapely.intersects_xy(
                        whole, *(opening.position + (opening.inset + 0.1 * storey) * opening.forward)[:2]
                    )
                ]
    return found


def _in_side(triangles: Floats, start: Floats, end: Floats, plan: shapely.Polygon, storey: float) -> Iterator[Opening]:
    length, pixel = float(np.linalg.norm(end - start)), _PIXEL * storey
    x, y = (end - start) / length
    # Along the side, up, and into the piece.
    frame = np.array([[x, y, 0], [0, 0, 1], [-y, x, 0]])
    local = (triangles - [*start, 0]) @ frame.T
    across = float(((np.array(plan.exterior.coords) - start) @ [-y, x]).max())
    # Behind a short side, as at a bend, the walls soon turn across the view.
    slab = between(local, 2, -2 * pixel, min(_WALL_DEPTH * storey, 0.45 * across, 0.35 * length))
    if not len(slab):
        return
    pixel = max(pixel, length / 2000, float(np.ptp(slab[..., 1])) / 2000)
    low = np.array([-2.5 * pixel, slab[..., 1].min()])
    high = np.array([length + 2.5 * pixel, slab[..., 1].max() + storey / 2])
    solid = silhouette(slab[..., :2], low, high, pixel)
    body = [max(round(share * storey / pixel), 2) | 1 for share in (_NARROWEST, _LOWEST)]
    clear = ndimage.maximum_filter(ndimage.minimum_filter(~solid, body, mode="constant"), body)
    knee, taken = round(2 * _STEP * storey / pixel), np.zeros(len(solid), bool)
    for row in np.flatnonzero((clear[:, 1:] & ~clear[:, :-1]).any(axis=0)).tolist():
        waist = min(row + knee, solid.shape[1] - 1)
        underfoot = solid[:, max(row - knee // 2, 0) : row + knee // 2].sum(axis=1) > 0
        for (span,) in ndimage.find_objects(ndimage.label(~solid[:, waist])[0]):
            has_jambs = span.start > 0 and span.stop < len(solid)
            if taken[span].any() or min(underfoot[span].mean(), clear[span, waist].mean()) < 0.7:
                continue
            middle, width = low[0] + (span.start + span.stop) / 2 * pixel, (span.stop - span.start) * pixel
            if not has_jambs:
                reaches = (length / 2 - (middle - width / 2), middle + width / 2 - length / 2)
                middle, width = length / 2, 2 * min(*reaches, length / 2)
            sill = _sill(slab, middle, width, low[1] + (row + knee / 2) * pixel, storey)
            if sill is not None and width >= _NARROWEST * storey:
                taken[span] = True
                middle = length / 2 if abs(middle - length / 2) < 0.06 * width + pixel else middle
                inset, floor = sill
                position = np.array([*(start + middle * frame[0, :2] + inset * frame[2, :2]), floor])
                yield Opening(position, -frame[2] + 0.0, width, has_jambs, inset)


def _sill(slab: Floats, middle: float, width: float, below: float, storey: float) -> tuple[float, float] | None:
    """How far in from the side the floor begins, and its height there.

    It comes right up to the side, unless the walls stand astride its edge.
    """
    strip = between(slab, 0, middle - 0.1 * width, middle + 0.1 * width)
    strip = between(strip, 1, below - 0.4 * storey, below)
    inset = float(strip[..., 2].min(initial=np.inf))
    if inset > _HALF_A_WALL * storey:
        return None
    inset = inset if inset > 0.01 * storey else 0.0
    return inset, float(between(strip, 2, -storey, inset + 0.01 * storey)[..., 1].max())
