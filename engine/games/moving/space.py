"""The level as the middle of the player's body meets it.

Every solid is widened by the player's radius, which is the configuration space of motion planning. The body is then
an upright line, and one look-up says whether all of it is clear.
"""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...maps.geometry.columns import Columns, columns_of
from ...maps.geometry.fragments import TOP
from ...maps.heights import CellGrid
from ...progress import Progress, portion
from ...threads import mapped
from ..player import Player

_HEIGHT_BITS = 17
"""One more than a height needs, so that the spans of two cells are never within a headroom of each other."""
_HEIGHT_MASK = 2**_HEIGHT_BITS - 1
SKY = 2**24
"""The ceiling of a span with nothing above it, in ticks."""
_MOST_CELLS_A_RADIUS = 8
_USUAL_CELLS_A_RADIUS = 4
_SMALL_WORK = 2.5e6
"""In fragments. A level that takes no more gets cells finer than the usual."""
_WORK = 30e6
_SPANS_AT_ONCE = 150_000
"""So few stay in the processor's cache."""


class BodySpace:
    """One entry for each widened span, sorted by cell and height, and a last one that stands for none.

    Heights are in ticks. There is headroom above each span, since a lower gap is as good as solid.

    cells, lows  where it is, and its bottom
    rests        its top, on which the rim of the body rests
    ceilings     the bottom of the next span up
    """

    def __init__(self, triangles: Floats, player: Player, cell: float | None, progress: Progress) -> None:
        self.player = player
        self.columns = _columns(triangles, player, cell, portion(progress, 0, 0.5))
        self.cell = self.columns.grid.cell
        self.tick = self.columns.tick
        self.radius = math.ceil(player.radius / self.cell - 1e-6)
        """In cells."""
        self.headroom = self.columns.ticks(player.height)
        self.step = min(self.columns.ticks(player.step_height), TOP)

        # Widened spans must not run over the end of a row into the next.
        narrow, margin = self.columns.grid, self.radius + 2
        self.grid = CellGrid(narrow.origin - margin * self.cell * (1 + 1j), self.cell, narrow.width + 2 * margin)
        rows, across = np.divmod(self.columns.cells.astype(np.int64), narrow.width)
        places = (rows + margin) * self.grid.width + across + margin << _HEIGHT_BITS
        self._solid_tops = places | self.columns.highs
        bottoms, tops = self._widened(places | self.columns.lows, self._solid_tops, portion(progress, 0.5, 1))

        self.none = len(bottoms)
        self._bottoms = bottoms
        self.cells = np.append(bottoms >> _HEIGHT_BITS, -1)
        self.lows = np.append(bottoms & _HEIGHT_MASK, SKY).astype(np.int32)
        self.rests = np.append(tops & _HEIGHT_MASK, -SKY).astype(np.int32)
        has_next = np.append(self.cells[1:] == self.cells[:-1], False)
        self.ceilings = np.where(has_next, np.roll(self.lows, -1), np.int32(SKY))

    def at(self, cells: Ints, heights: Ints) -> tuple[Ints, Ints]:
        """The span that each height is in or above, and the bottom of the next one up."""
        above = np.searchsorted(self._bottoms, cells << _HEIGHT_BITS | heights.clip(0, _HEIGHT_MASK), side="right")
        spans = np.where(self.cells[above - 1] == cells, above - 1, self.none)
        return spans, np.where(self.cells[above] == cells, self.lows[above], SKY)

    def solids_under(self, spans: Ints) -> Ints:
        """For each, the span of `columns` that is nearest under the body's middle; or -1."""
        cells = self.cells[spans]
        solid = np.searchsorted(self._solid_tops, cells << _HEIGHT_BITS | self.rests[spans].clip(0), side="right") - 1
        return np.where((self._solid_tops[solid] >> _HEIGHT_BITS == cells) & (solid >= 0), solid, -1)

    def points(self, cells: Ints, heights: Ints | Floats) -> Floats:
        """(N, 3), in metres."""
        centres = self.grid.centres(cells)
        return np.column_stack([centres.real, centres.imag, self.columns.base + self.tick * heights])

    def _widened(self, bottoms: Ints, tops: Ints, progress: Progress) -> tuple[Ints, Ints]:
        row = self.grid.width << _HEIGHT_BITS
        rows = np.unique(bottoms[::_SPANS_AT_ONCE] // row).tolist()
        limits = [0, *rows[1:], int(bottoms[-1]) // row + self.radius + 1]
        shifts = _octagon(self.radius, self.grid.width)

        def band(number: int) -> tuple[Ints, Ints]:
            first, last = limits[number], limits[number + 1]
            start, stop = np.searchsorted(bottoms, [(first - self.radius) * row, (last + self.radius) * row])
            spans = _union(bottoms[start:stop], tops[start:stop], [0], self.headroom)
            for offsets in shifts:
                spans = _union(*spans, offsets, self.headroom)
            start, stop = np.searchsorted(spans[0], [first * row, last * row])
            return spans[0][start:stop], spans[1][start:stop]

        bands = mapped(band, range(len(limits) - 1), progress, "Finding where the body fits")
        return np.concatenate([one[0] for one in bands]), np.concatenate([one[1] for one in bands])


def _columns(triangles: Floats, player: Player, cell: float | None, progress: Progress) -> Columns:
    """A whole number of cells make up the radius, so that no more of a doorway is lost than need be."""

    def fitted(least: float) -> float:
        fine = int(player.radius / (least * math.sqrt(_WORK / _SMALL_WORK)))
        usual = min(int(player.radius / least), _USUAL_CELLS_A_RADIUS)
        count = min(max(fine, usual), _MOST_CELLS_A_RADIUS)
        # A player who is as thin as a line needs no cells as small as that.
        return max(player.radius / count if count else least, player.height / 100)

    return columns_of(triangles, player.floors(cell), progress, 1 / 1000, _WORK, fitted)


def _octagon(radius: int, width: int) -> list[list[int]]:
    """Sets of offsets between cells. Applied in turn, they reach each cell with any point within the radius."""
    gaps = np.arange(radius)
    is_near = gaps[:, None] ** 2 + gaps**2 < radius**2
    diamonds = 2 * radius - int((gaps[:, None] + gaps + 2)[is_near].max())
    shifts = []
    for unit in (1, width):
        reach = 0
        while reach < radius - diamonds:
            more = min(2 * reach + 1, radius - diamonds - reach)
            shifts.append([-more * unit, 0, more * unit])
            reach += more
    # After a square, the middle of each cross is already covered.
    return shifts + [[-width, -1, 1, width]] * diamonds


def _union(bottoms: Ints, tops: Ints, offsets: list[int], headroom: int) -> tuple[Ints, Ints]:
    """Of copies of the spans, each moved by so many cells. For a union, bottoms and tops may be sorted apart."""
    moves = np.array(offsets, np.int64)[:, None] << _HEIGHT_BITS
    bottoms = np.sort((bottoms + moves).ravel(), kind="stable")
    tops = np.sort((tops + moves).ravel(), kind="stable")
    is_gap = np.ones(len(bottoms) + 1, bool)
    is_gap[1:-1] = bottoms[1:] - tops[:-1] >= headroom
    return bottoms[is_gap[:-1]], tops[is_gap[1:]]
