"""Grids from floors and from terrain. North is the top row."""

import math

import numpy as np
import shapely

from ..arrays import Floats, Mask
from ..errors import InputError
from ..maps.model import Area
from ..words import figure
from .grid import GROUND, WALL, WATER, Grid
from .settings import MAX_SIDE

USUAL_SIDE = 512


def grid_of_floor(floor: Area, cell: float | None) -> tuple[Grid, tuple[float, float], float]:
    """The grid, the point at its top left corner, and the size of a cell.

    A cell is passable if its middle is half a cell from the walls, so that no wall is lost, however thin.
    """
    left, bottom, right, top = floor.bounds
    side = max(right - left, top - bottom)
    cell = cell or side / USUAL_SIDE
    if side / cell > MAX_SIDE + 1e-6:
        raise InputError(
            f"A grid is {MAX_SIDE:,} cells across at most; make a cell {figure(1.01 * side / MAX_SIDE)} m or more."
        )
    columns, rows = (
        np.arange(max(math.ceil(length / cell - 1e-6), 1)) + 0.5 for length in (right - left, top - bottom)
    )
    inner = floor.buffer(-0.4999 * cell)
    shapely.prepare(inner)
    return Grid.of(shapely.contains_xy(inner, left + cell * columns, top - cell * rows[:, None])), (left, top), cell


def grid_of_terrain(heights: Floats, water: Mask, cell: float, steepest: float) -> Grid:
    """A cell for each sample, in the same rows. `steepest` is in degrees."""
    is_steep = np.hypot(*np.gradient(heights, cell)) > math.tan(math.radians(steepest))
    return Grid(np.select([water, is_steep], [WATER, WALL], GROUND).astype(np.uint8))
