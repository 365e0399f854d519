"""The height of a layer's floor, cell by cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, Mask, Points

# A simplified outline may stray off its cells, so the nearest one within two stands in.
_AROUND = sorted(((x, y) for x in range(-2, 3) for y in range(-2, 3)), key=lambda step: np.hypot(*step))
_BLOCK = 8


@dataclass(frozen=True)
class CellGrid:
    """Square cells, numbered along rows of `width` from `origin`. Those around the edge are never used."""

    origin: complex
    cell: float
    width: int

    def numbers(self, points: Points) -> Ints:
        offsets = (points - self.origin) / self.cell
        columns = np.floor(offsets.real).clip(0, self.width - 1)
        return (np.floor(offsets.imag) * self.width + columns).astype(np.int64)

    def centres(self, numbers: Ints) -> Points:
        rows, columns = np.divmod(numbers, self.width)
        return self.origin + self.cell * (columns + 0.5 + 1j * (rows + 0.5))


@dataclass(frozen=True)
class Heights:
    grid: CellGrid
    cells: Ints
    """Sorted."""
    values: Floats

    def at(self, points: Points) -> Floats:
        """NaN where the layer has no floor."""
        found, numbers, (near, corner) = np.full(len(points), np.nan), self.grid.numbers(points), self._near
        rows, columns = (self._blocks(numbers) - corner).clip(0, np.array(near.shape)[:, None] - 1)
        waiting = np.flatnonzero(near[rows, columns])
        for x, y in _AROUND:
            wanted = numbers[waiting] + y * self.grid.width + x
            nearest = np.searchsorted(self.cells, wanted).clip(max=len(self.cells) - 1)
            there = self.cells[nearest] == wanted
            found[waiting[there]], waiting = self.values[nearest[there]], waiting[~there]
            if not len(waiting):
                break
        return found

    def _blocks(self, numbers: Ints) -> Ints:
        return np.array(np.divmod(numbers, self.grid.width)) // _BLOCK

    @cached_property
    def _near(self) -> tuple[Mask, Ints]:
        """The blocks of cells that have floor in or beside them, and the first one's row and column."""
        from scipy import ndimage

        blocks = self._blocks(self.cells)
        corner = blocks.min(axis=1, keepdims=True) - 2
        near = np.zeros((blocks - corner).max(axis=1) + 3, bool)
        near[tuple(blocks - corner)] = True
        return ndimage.binary_dilation(near, np.ones((3, 3), bool)), corner
