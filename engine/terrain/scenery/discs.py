"""Places that are spread at random, and no nearer to each other than a given distance."""

from functools import cache

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ...arrays import Floats, Ints
from .land import Land

DISCS_A_SQUARE = 0.6
"""How many fit in a square whose side is their spacing."""
_MOST = 13_000_000


def poisson_discs(land: Land, spacing: float, tile_side: int, is_wanted: np.ndarray, most: int = _MOST) -> Floats:
    """(N, 2), at least `spacing` apart: one tile, repeated wherever a wanted sample lies in it."""
    half, width = land.grid.extent / 2, tile_side * spacing
    count = int(land.grid.extent / width) + 1
    # A tile may be smaller than a cell.
    finer = max(int(1.5 * land.grid.cell / width) + 1, 1)
    # A tile may also be far larger, and then a few of its samples will do.
    stride = max(int(width / land.grid.cell / 8), 1)
    cells = np.argwhere(ndimage.maximum_filter(is_wanted, 2 * stride - 1)[::stride, ::stride]) * stride
    cells = cells[:: max(len(cells) * finer**2 // (_MOST), 1)]
    within = (np.argwhere(np.ones((finer, finer))) + 0.5) / finer - 0.5
    wanted = land.grid.to_metres((cells[:, None] + within[: most // 10]).reshape(-1, 2))
    columns, rows = ((wanted + half) / width).astype(np.int64).clip(0, count - 1).T
    numbers: Ints = np.unique(columns * count + rows)
    tile = _tile(tile_side)
    numbers = numbers[:: len(numbers) * len(tile) // most + 1]
    corners = np.column_stack(np.divmod(numbers, count)) * width - half
    places = (corners[:, None] + tile * spacing).reshape(-1, 2)
    return places[(places[:, 0] < half) & (places[:, 1] < half)]


@cache
def _tile(side: int) -> Floats:
    """Darts at least 1 apart, in a square that wraps around."""
    darts = np.random.default_rng(side).random((8 * side * side, 2)) * side
    neighbours = KDTree(darts, boxsize=side).query_ball_point(darts, 1.0)
    is_free = np.ones(len(darts), bool)
    kept = []
    for number, near in enumerate(neighbours):
        if is_free[number]:
            kept.append(number)
            is_free[near] = False
    return darts[kept]
