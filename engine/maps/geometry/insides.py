"""Telling the inside of a solid from a room: from there, every way but down meets the back of a face."""

import numpy as np

from ...arrays import Floats, Mask, cross

_MOST_TESTS, _TWINS = 2e8, 1e-3
_OFF_THE_GRID = np.array([1.37e-3, 0.71e-3, 1.13e-3])
"""A ray through an edge would meet both of its faces."""


def are_inside(triangles: Floats, points: Floats) -> Mask:
    """For (N, 3) points. Of very many, only the first are tried. A doubled face has no back."""
    inside = np.zeros(len(points), bool)
    if not len(points):
        return inside
    first, second, third = np.ascontiguousarray((triangles - points[0]).transpose(1, 2, 0), np.float32)
    lows, highs = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
    for index, point in enumerate(points[: int(_MOST_TESTS / len(triangles))] + _OFF_THE_GRID):
        local = (point - points[0]).astype(np.float32)[:, None]
        spans, backs = (lows <= local) & (local <= highs), []
        for axis in range(3):
            backs += _backs(triangles[spans[axis - 2] & spans[axis - 1]] - point, axis)
        inside[index] = backs[4] and sum(backs[:4]) >= 3
    return inside


def _backs(triangles: Floats, axis: int) -> list[bool]:
    """Whether a ray from the origin, up this axis and down it, begins by leaving a solid."""
    flat = triangles[..., axis - 2] + 1j * triangles[..., axis - 1]
    weights = cross(np.roll(flat, -1, axis=1), np.roll(flat, -2, axis=1))
    facing = weights.sum(axis=1)
    hit = (weights * facing[:, None] >= -1e-9 * facing[:, None] ** 2).all(axis=1) & (facing != 0)
    along, facing = (weights * triangles[..., axis]).sum(axis=1)[hit] / facing[hit], facing[hit]
    found = []
    for way in (1, -1):
        distances = np.where(way * along > 0, way * along, np.inf)
        nearest = np.isfinite(distances) & (distances <= distances.min(initial=np.inf) + _TWINS)
        is_back = way * facing > 0
        # Where two solids touch, the back of one lies on the front of the next, as in a doubled face.
        # But on its whole way, the ray then leaves more solids than it enters.
        leaves_more = 2 * is_back[np.isfinite(distances)].sum() > np.isfinite(distances).sum()
        found.append(bool(is_back[nearest].any() and (is_back[nearest].all() or leaves_more)))
    return found
