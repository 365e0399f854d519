"""The connected parts of a mask, found from its runs of cells.

A plan has hundreds of cells to a run, so this is several times quicker than `ndimage.label`,
and holds no picture of labels.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Ints, Mask, ranges
from ..errors import InputError
from .limits import MAX_RUNS


class Parts:
    """Numbered as `ndimage.label` numbers them: from 1 in the order of their first cells, with 0 for the rest."""

    def __init__(self, mask: Mask, diagonals_too: bool = False) -> None:
        self._shape, self._pitch = mask.shape, mask.shape[1] + 1
        # An empty cell before the first row and after each one, so that no run goes on into the next.
        cells = np.zeros(1 + len(mask) * self._pitch, bool)
        cells[1:].reshape(-1, self._pitch)[:, :-1] = mask
        changes = cells[1:] != cells[:-1]
        if np.count_nonzero(changes) > 2 * MAX_RUNS:
            raise InputError(
                f"The plan is speckled past the limit of {MAX_RUNS:,} stretches of wall or floor along its rows; "
                "blur it or scale it down."
            )
        self._ends = np.flatnonzero(changes)
        starts, stops = self._starts, self._stops = self._ends[::2], self._ends[1::2]
        first_above = np.searchsorted(stops, starts + self._pitch - diagonals_too, "right")
        touched = np.searchsorted(starts, stops + self._pitch + diagonals_too) - first_above
        links = np.ones(touched.sum()), ranges(first_above, touched), np.append(0, np.cumsum(touched))
        self.count, labels = connected_components(csr_array(links, shape=(len(starts),) * 2), directed=False)
        self._labels = labels + 1

    def sizes(self) -> Ints:
        """The cells of each number, with none for 0."""
        return np.bincount(self._labels, self._stops - self._starts, self.count + 1).astype(np.int64)

    def boxes(self) -> Ints:
        """(count, 4): the first column and row of each part, and those just past it."""
        rows, left = np.divmod(self._starts, self._pitch)
        right = left + self._stops - self._starts
        order = np.argsort(self._labels, kind="stable")
        firsts = np.flatnonzero(np.diff(self._labels[order], prepend=0))
        lows = [np.minimum.reduceat(values[order], firsts) for values in (left, rows)]
        return np.column_stack([*lows, *(np.maximum.reduceat(values[order], firsts) for values in (right, rows + 1))])

    def at(self, rows: Ints, columns: Ints) -> Ints:
        passed = np.searchsorted(self._ends, rows * self._pitch + columns, "right")
        numbers, is_in_run = np.zeros_like(passed), passed % 2 == 1
        numbers[is_in_run] = self._labels[passed[is_in_run] // 2]
        return numbers

    def first_cells(self) -> tuple[Ints, Ints]:
        """The row and the column of one cell of each part."""
        return np.divmod(self._starts[np.unique(self._labels, return_index=True)[1]], self._pitch)

    def overlaps(self, other: Mask) -> Ints:
        """For each number, how many of its cells are in the other mask. That of 0 is 0."""
        counts = np.bincount(self.at(*np.nonzero(other)), minlength=self.count + 1)
        counts[0] = 0
        return counts

    def touching(self, other: Mask) -> Mask:
        return self.overlaps(other) > 0

    def on_rim(self) -> Mask:
        """For each number, whether its part reaches the edge of the mask."""
        boxes = self.boxes()
        return np.append(False, (boxes == [0, 0, *self._shape[::-1]]).any(axis=1))

    def cells_of(self, chosen: Mask) -> Mask:
        """`chosen` has a flag for each number. That of 0 is not read."""
        ends = self._ends[np.repeat(chosen[self._labels], 2)]
        lengths = np.diff(ends, prepend=0, append=self._shape[0] * self._pitch)
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(-1, self._pitch)[:, :-1]
