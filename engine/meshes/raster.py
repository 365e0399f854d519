"""Triangles as pixels: a depth buffer, filled by scan lines for all triangles at once."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, ranges

NO_FACE = -1
_FRONT_BIAS = 1e-6
"""As a share of the depth. Where a face has a twin that looks the other way, the one that faces us is seen."""
_PIXELS_A_BATCH = 4_000_000


class Raster(NamedTuple):
    """Each is indexed [y, x]."""

    faces: Ints
    """The nearest triangle, or NO_FACE."""
    depths: Floats
    """Infinite where there is none."""


def signed_areas(corners: Floats) -> Floats:
    """(N,) from (N, 3, 2 or more): twice each triangle's area in X and Y, above 0 if it runs anticlockwise."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def rasterised(corners: Floats, width: int, height: int) -> Raster:
    """`corners` is (N, 3, 3): x and y in pixels, and depth."""
    areas = signed_areas(corners)
    numbers = np.flatnonzero(np.abs(areas) > 1e-12)
    faces = np.full(width * height, NO_FACE)
    depths = np.full(width * height, np.inf)
    bias = _FRONT_BIAS * float(np.ptp(corners[..., 2])) if len(corners) else 0.0
    # Batches keep the memory low where many faces lie behind each other.
    loads = np.cumsum(np.minimum(np.abs(areas[numbers]) / 2, width * height) + 4)
    for batch in np.split(numbers, np.flatnonzero(np.diff(loads // _PIXELS_A_BATCH)) + 1):
        face, x, y = _covered(corners[batch], width, height)
        depths_at_corners = corners[batch, :, 2] - bias * (areas[batch, None] > 0)
        depth = interpolated(corners[batch], depths_at_corners, face, x, y)
        pixel = y * width + x
        np.minimum.at(depths, pixel, depth)
        is_nearest = depth == depths[pixel]
        faces[pixel[is_nearest]] = batch[face[is_nearest]]
    return Raster(faces.reshape(height, width), depths.reshape(height, width))


def _covered(corners: Floats, width: int, height: int) -> tuple[Ints, Ints, Ints]:
    """The triangle, column and row of each pixel whose middle a triangle covers."""
    order = np.argsort(corners[..., 1], axis=1)
    xs, ys = (np.take_along_axis(corners[..., axis], order, axis=1) for axis in (0, 1))
    first_rows = np.ceil(ys[:, 0] - 0.5).clip(0, height).astype(np.intp)
    row_counts = np.ceil(ys[:, 2] - 0.5).clip(0, height).astype(np.intp) - first_rows
    face = np.repeat(np.arange(len(corners)), row_counts)
    rows = ranges(first_rows, row_counts)

    def edge_at_rows(low: int, high: int) -> Floats:
        slopes = (xs[:, high] - xs[:, low]) / (ys[:, high] - ys[:, low]).clip(1e-12)
        return xs[face, low] + slopes[face] * (rows + 0.5 - ys[face, low])

    long_edge = edge_at_rows(0, 2)
    short_edge = np.where(rows + 0.5 < ys[face, 1], edge_at_rows(0, 1), edge_at_rows(1, 2))
    lefts = np.ceil(np.minimum(long_edge, short_edge) - 0.5).clip(0, width).astype(np.intp)
    lengths = np.ceil(np.maximum(long_edge, short_edge) - 0.5).clip(0, width).astype(np.intp) - lefts
    return np.repeat(face, lengths), ranges(lefts, lengths), np.repeat(rows, lengths)


def interpolated(corners: Floats, values: Floats, face: Ints, x: Ints, y: Ints) -> Floats:
    """(N, 3) values at the corners of (N, 3, 2 or more) triangles, in the middle of some pixels of each `face`."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    first_rise, second_rise = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
    areas = signed_areas(corners)
    # A triangle with no area covers no pixel.
    areas[areas == 0] = 1
    along_x = (first_rise * second[:, 1] - second_rise * first[:, 1]) / areas
    along_y = (second_rise * first[:, 0] - first_rise * second[:, 0]) / areas
    offsets = values[:, 0] + along_x * (0.5 - corners[:, 0, 0]) + along_y * (0.5 - corners[:, 0, 1])
    return offsets[face] + along_x[face] * x + along_y[face] * y
