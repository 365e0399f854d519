"""Where the map lies among the points of a ground mesh, whose transform the artist may have applied."""

import math

import numpy as np

from ...arrays import Floats

ON_SAMPLE = 0.01
"""A point this near a sample, in cells, is on it. Single precision leaves it about a tenth of that away."""
_FITTED_SIDE = 128
"""About this many points along a side are enough to find the map."""


def map_frame(points: Floats, side: int, extent: float) -> Floats | None:
    """The 4 × 4 matrix from a mesh's space to metres, if its (V, 3) points are still a grid of `side`², row by row.

    It is fitted by medians, which sculpting a part of the ground does not move.
    """
    if len(points) != side * side:
        return None
    stride = max(1, side // _FITTED_SIDE)
    flat = points.reshape(side, side, 3)[::stride, ::stride, :2].astype(float)
    half = len(flat) // 2
    cell = extent / (side - 1)
    east = np.median(flat[:, -half:] - flat[:, :half], axis=(0, 1))
    north = np.median(flat[:half] - flat[-half:], axis=(0, 1))
    axes = np.column_stack([east, north]) / ((len(flat) - half) * stride * cell)
    area = abs(np.linalg.det(axes))
    if not area > 0:
        return None
    frame = np.eye(4)
    frame[:2, :2] = np.linalg.inv(axes)
    frame[2, 2] = 1 / math.sqrt(area)
    offsets = _samples(side, extent, stride) - flat @ frame[:2, :2].T
    frame[:2, 3] = np.median(offsets, axis=(0, 1))
    # Points that have been sorted or remade fit no grid.
    return frame if np.median(np.abs(offsets - frame[:2, 3])) < max(cell, extent / _FITTED_SIDE) else None


def is_on_samples(points: Floats, side: int, extent: float) -> bool:
    """Whether each of these (V, 3) points in metres has only moved up or down."""
    if len(points) != side * side:
        return False
    drift = points[:, :2].reshape(side, side, 2) - _samples(side, extent, 1)
    return bool(np.abs(drift).max() < ON_SAMPLE * extent / (side - 1))


def _samples(side: int, extent: float, stride: int) -> Floats:
    """(rows, columns, 2): x and y."""
    line = np.linspace(-extent / 2, extent / 2, side, dtype=np.float32)[::stride]
    return np.stack(np.meshgrid(line, -line), axis=-1)
