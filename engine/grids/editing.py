"""Cropping, simplifying and scaling a grid, in that order."""

import numpy as np
from scipy import ndimage

from ..errors import InputError
from .grid import GROUND, Grid
from .settings import EditSettings


def edited(grid: Grid, settings: EditSettings) -> Grid:
    if settings.crop:
        (x, y, width, height), (rows, columns) = settings.crop, grid.cells.shape
        if not (0 < width <= columns - x and 0 < height <= rows - y):
            raise InputError(f"The crop must be a box within the map's {columns} × {rows} cells.")
        grid = Grid(grid.cells[y : y + height, x : x + width])
    if settings.simplify:
        obstacles = ndimage.label(~grid.passable, np.ones((3, 3)))[0]
        is_small = (np.bincount(obstacles.ravel()) <= settings.simplify)[obstacles] & ~grid.passable
        grid = Grid(np.where(is_small, np.uint8(GROUND), grid.cells))
    if settings.size:
        grid = grid.scaled(*settings.size)
    return grid.largest_area() if settings.largest else grid
