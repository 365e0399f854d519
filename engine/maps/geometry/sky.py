"""A sky box or dome: a shell of large faces that stands far clear of the level. Its bottom is no floor."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Mask

# Shares of the whole level's size.
_LARGE_FACE = 0.01
_AT_THE_EDGE = 0.02
_WELDED = 1e-5

_MOST_FACES = 100_000
_ROOFED = 0.6
"""The share of its box that a shell must cover from above. A dome covers 0.79."""

# In headrooms.
_LOWEST_SKY = 8
_LOWEST_SKY_ON_THE_GROUND = 15
"""A shell that the level stands on may be a great hall with a hut in it, so it must be higher still."""


@dataclass(frozen=True)
class Sky:
    faces: Mask
    is_level_afloat: bool
    """Whether the level hangs above the shell's bottom."""


def find_sky(triangles: Floats, headroom: float) -> Sky | None:
    if not len(triangles):
        return None
    first, second, third = triangles.transpose(1, 0, 2)
    lows = np.minimum(np.minimum(first, second), third)
    highs = np.maximum(np.maximum(first, second), third)
    low, high = _least(lows), -_least(-highs)
    size = high - low
    if size[2] < _LOWEST_SKY * headroom:
        return None
    large = np.flatnonzero((highs - lows > _LARGE_FACE * size.max()).any(axis=1))
    if not 0 < len(large) <= _MOST_FACES:
        return None

    pieces = _pieces(triangles[large], _WELDED * size.max())
    edge = _AT_THE_EDGE * size
    is_outermost = (highs[large] > high - edge).any(axis=1) | (lows[large, :2] < (low + edge)[:2]).any(axis=1)
    faces = np.zeros(len(triangles), bool)
    faces[large[np.isin(pieces, pieces[is_outermost])]] = True
    if faces.all() or not faces.any():
        return None

    inner_low, inner_high = _least(lows[~faces]), -_least(-highs[~faces])
    is_clear = (np.minimum(inner_low - low, high - inner_high)[:2] > headroom).all()
    is_far_overhead = high[2] - inner_high[2] > max(inner_high[2] - inner_low[2], 2 * headroom)
    overhead = triangles[faces & (highs[:, 2] > inner_high[2])]
    cover = np.abs(np.cross(overhead[:, 1] - overhead[:, 0], overhead[:, 2] - overhead[:, 0])[:, 2]).sum() / 2
    is_afloat = bool(inner_low[2] - low[2] > headroom)
    is_high = is_afloat or size[2] > _LOWEST_SKY_ON_THE_GROUND * headroom
    is_sky = is_clear and is_far_overhead and is_high and cover > _ROOFED * size[0] * size[1]
    return Sky(faces, is_afloat) if is_sky else None


def _least(points: Floats) -> Floats:
    """A column at a time, which numpy does many times faster than along the first axis."""
    return np.array([column.min() for column in points.T])


def _pieces(triangles: Floats, tolerance: float) -> np.ndarray:
    """A number for each triangle, shared by those that are joined at their corners."""
    rounded = np.round(triangles.reshape(-1, 3) / tolerance) + 0.0
    corners = np.unique(rounded, axis=0, return_inverse=True)[1].reshape(-1, 3)
    count = corners.max() + 1
    links = coo_array((np.ones(corners.size), (np.repeat(corners[:, 0], 3), corners.ravel())), shape=(count, count))
    return connected_components(links, directed=False)[1][corners[:, 0]]
