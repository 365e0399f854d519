"""A grid of terrain letters, and its octile moves: a diagonal costs √2 and may not cut a corner."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, Mask
from ..errors import InputError
from ..files import check_file
from ..maps.limits import MAX_TEXT_BYTES
from ..maps.movingai import IS_PASSABLE, read_cells

GROUND, WALL, TREE, WATER = b".@TW"
MOVES = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (0, -1)])
"""As (x, y), the diagonals first."""
COSTS = np.hypot(*MOVES.T)


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` is (height, width) bytes. x is the column and y the row, from the top left.

    A state is a passable cell, numbered row by row.
    """

    cells: np.ndarray

    @classmethod
    def of(cls, passable: Mask) -> "Grid":
        return cls(np.where(passable, np.uint8(GROUND), np.uint8(WALL)))

    @cached_property
    def passable(self) -> Mask:
        return IS_PASSABLE[self.cells]

    @cached_property
    def places(self) -> Ints:
        """(N, 2): the x and y of each state."""
        return np.argwhere(self.passable)[:, ::-1].astype(np.int32)

    @cached_property
    def states(self) -> Ints:
        """The state of each cell, or -1."""
        return np.where(self.passable, np.cumsum(self.passable, dtype=np.int32).reshape(self.cells.shape) - 1, -1)

    @cached_property
    def areas(self) -> Ints:
        """A number from 1 for each connected area, and 0 where blocked. No diagonal joins what straights do not."""
        return ndimage.label(self.passable)[0]

    @cached_property
    def neighbours(self) -> Ints:
        """(N, 8): the state that each of the MOVES leads to, or -1."""
        (height, width), states = self.cells.shape, np.pad(self.states, 1, constant_values=-1)

        def beside(x: int, y: int) -> Ints:
            return states[1 + y : 1 + y + height, 1 + x : 1 + x + width][self.passable]

        return np.column_stack(
            [np.where((beside(x, 0) >= 0) & (beside(0, y) >= 0), beside(x, y), -1) for x, y in MOVES]
        )

    @cached_property
    def graph(self) -> csr_array:
        is_move, count = self.neighbours >= 0, len(self.neighbours)
        starts = np.append(0, np.cumsum(is_move.sum(axis=1))).astype(np.int32)
        return csr_array(
            (np.broadcast_to(COSTS, is_move.shape)[is_move], self.neighbours[is_move], starts), (count, count)
        )

    def area_at(self, places: Ints) -> Ints:
        """For (N, 2) x and y: its connected area, 0 where blocked, and -1 off the map."""
        (x, y), (height, width) = places.T, self.cells.shape
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return np.where(inside, self.areas[y * inside, x * inside], -1)

    def largest_area(self) -> "Grid":
        """With trees on all other ground, as in the published maps."""
        if not self.passable.any():
            return self
        others = self.passable & (self.areas != 1 + np.bincount(self.areas.ravel())[1:].argmax())
        return Grid(np.where(others, np.uint8(TREE), self.cells))

    def scaled(self, width: int, height: int) -> "Grid":
        """Each cell takes the letter under its middle, but is blocked if it swallows a wall, which would be lost."""
        rows, columns = (
            ((np.arange(new) + 0.5) * old / new).astype(np.intp)
            for new, old in zip((height, width), self.cells.shape, strict=True)
        )
        cells, is_clear = self.cells[rows[:, None], columns], self.passable
        for axis, middles in enumerate((rows, columns)):
            if len(middles) < (old := self.cells.shape[axis]):
                is_clear = np.logical_and.reduceat(is_clear, np.arange(len(middles)) * old // len(middles), axis)
            else:
                is_clear = is_clear.take(middles, axis)
        return Grid(np.where(Grid(cells).passable & ~is_clear, np.uint8(WALL), cells))


def octile(offsets: Ints) -> Floats:
    """The length of the way with nothing in it, for (..., 2) offsets."""
    sizes = np.abs(offsets)
    return sizes.max(axis=-1) + (math.sqrt(2) - 1) * sizes.min(axis=-1)


def read_grid(path: Path) -> Grid:
    check_file(path, MAX_TEXT_BYTES)
    try:
        return Grid(read_cells(path))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def grid_bytes(grid: Grid) -> bytes:
    """A `.map` file."""
    height, width = grid.cells.shape
    rows = np.pad(grid.cells, ((0, 0), (0, 1)), constant_values=ord("\n"))
    return f"type octile\nheight {height}\nwidth {width}\nmap\n".encode() + rows.tobytes()
