"""The gaps in a mesh's columns that are tall enough to stand in, and which of them lie side by side."""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...maps.geometry.columns import Columns
from ...maps.geometry.fragments import TOP

FAR = 10 * TOP
"""The height of the sky. A gap with no floor goes as far down."""
EAST, WEST, NORTH, SOUTH = SIDES = range(4)


class Gaps:
    """Sorted by cell and height. Heights are in the columns' ticks.

    neighbours  (4, N)  on each side, the gap that holds the knees of one who stands in this. N if that is solid.
    drops       (4, N)  how much lower its floor is
    """

    def __init__(self, columns: Columns, lowest: float, step: int) -> None:
        self.columns = columns
        # Where the mesh has no floor of its own, it stands on another's.
        self.ground = int(columns.lows.min())
        self.cells, self.lows, self.highs = _gaps(columns, self.ground, lowest)
        self.neighbours = _neighbours(columns.grid.width, self.cells, self.lows, self.highs, step)
        self.drops = self.lows - np.append(self.lows, np.int32(FAR))[self.neighbours]

    @cached_property
    def plan(self) -> Floats:
        """(2, N), in metres."""
        centres = self.columns.grid.centres(self.cells)
        return np.array([centres.real, centres.imag])

    @cached_property
    def is_open(self) -> Mask:
        """Whether none of the eight cells around it is a wall."""
        has_neighbour = np.column_stack([self.neighbours < len(self.cells), np.zeros(4, bool)])
        at_corners = has_neighbour[NORTH:, self.neighbours[:NORTH]].all(axis=(0, 1))
        return np.asarray(has_neighbour[:, :-1].all(axis=0) & at_corners)

    def spread(self, values: Ints, cells: int, sides: slice = slice(None)) -> Ints:
        """For each gap, the greatest value among those that are up to this many cells away on these sides."""
        # The last entry is for the neighbour that is a wall.
        padded = np.append(values, np.int32(-2 * FAR))
        for _ in range(cells):
            padded[:-1] = np.maximum(padded[:-1], padded[self.neighbours[sides]].max(axis=0))
        return padded[:-1]

    def is_far_from(self, is_marked: Mask, cells: int) -> Mask:
        return self.spread(np.where(is_marked, np.int32(1), np.int32(0)), cells) == 0

    def groups(self, is_member: Mask, step: int) -> Ints:
        """A number for each gap, which members share if one can go from one to the other by steps no higher."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        count = len(is_member)
        east_and_north = self.neighbours[::2]
        is_joined = is_member & np.append(is_member, False)[east_and_north] & (np.abs(self.drops[::2]) <= step)
        ends = np.where(is_joined, east_and_north, np.arange(count)).T.ravel()
        graph = csr_array((np.ones(2 * count), ends, np.arange(0, 2 * count + 1, 2)), shape=(count, count))
        return connected_components(graph, directed=False)[1]


def _gaps(columns: Columns, ground: int, lowest: float) -> tuple[Ints, Ints, Ints]:
    """The cells, bottoms and tops of the gaps between spans, sorted. Those under and over everything are endless."""
    width = columns.grid.width
    count = (int(columns.cells[-1]) // width + 2) * width
    # Every column gets a last span, far above.
    places = np.searchsorted(columns.cells, np.arange(count), side="right")
    cells = np.insert(columns.cells, places, np.arange(count, dtype=np.int32))
    tops = np.insert(columns.lows, places, FAR)
    span_highs = np.insert(columns.highs, places, -FAR)
    bottoms = np.roll(span_highs, 1)
    is_gap = tops - np.maximum(bottoms, ground) >= lowest
    return cells[is_gap], bottoms[is_gap], tops[is_gap]


def _neighbours(width: int, cells: Ints, lows: Ints, highs: Ints, step: int) -> Ints:
    keys = cells.astype(np.int64) * (4 * FAR) + lows
    found = []
    for offset in (1, -1, width, -width):
        other = (np.searchsorted(keys, keys + offset * 4 * FAR + step, side="right") - 1).clip(0)
        is_there = (cells[other] == cells + offset) & (highs[other] > lows + step)
        found.append(np.where(is_there, other, len(cells)))
    return np.array(found)
