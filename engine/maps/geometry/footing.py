"""The tops of spans that can be stood on, how they join, and where there is room for a body."""

import math
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, Mask
from .columns import TOP, Columns
from .settings import FloorSettings

_STRIDE, _CRACK, _BEVEL = 1 / 9, 1 / 14, 1 / 18
"""As shares of the headroom: the least length of a step, the widest gap in a floor, and the widest slanted edge."""


class Footing:
    """One entry for each tread, sorted by cell and height, and a last one that stands for none.

    links (4, N + 1)  the tread to the east, north, west and south
    room  (N + 1,)    whether no edge of the floor is within `clearance` cells
    """

    def __init__(self, columns: Columns, settings: FloorSettings, clearance: float) -> None:
        self.columns, self.clearance = columns, clearance
        self.step, self.headroom = columns.ticks(settings.step_height), columns.ticks(settings.headroom)
        ceilings = np.append(np.where(columns.cells[1:] == columns.cells[:-1], columns.lows[1:], TOP), TOP)
        spans = np.flatnonzero(ceilings - columns.highs >= self.headroom)
        self.offsets = (1, columns.grid.width, -1, -columns.grid.width)
        fields = [values[spans] for values in (columns.cells, columns.highs, ceilings, columns.walkable)]
        self._set_treads(*fields)
        if len(bridges := self._bridges()):
            # What lay under the crack now has the bridge for its ceiling.
            under = self.below(bridges[0], bridges[1])
            kept = np.ones(self.none + 1, bool)
            kept[under[bridges[1] - self.heights[under] < self.headroom]] = kept[-1] = False
            places = np.searchsorted(self._keys[kept], bridges[0] << 16 | bridges[1])
            added = *bridges, bridges[1]
            self._set_treads(*(np.insert(old[kept[:-1]], places, new) for old, new in zip(fields, added, strict=True)))
        self._unlink(self._is_steep())
        self.room = self._eroded(self._is_ladder(settings))

    def below(self, cells: Ints, heights: Ints) -> Ints:
        """The highest tread in each cell that is no higher than this."""
        tread = np.searchsorted(self._keys, cells.astype(np.int64) << 16 | heights, side="right") - 1
        return np.where(self.cells[tread] == cells, tread, self.none)

    @cached_property
    def areas(self) -> Ints:
        """A number for each tread, shared by those with room that can be walked between. The others have -1."""
        treads = np.flatnonzero(self.room)
        numbers, own = np.cumsum(self.room, dtype=np.int32) - 1, np.arange(len(treads), dtype=np.int32)
        ends = np.column_stack([np.where(self.room[link], numbers[link], own) for link in self.links[:2, treads]])
        starts = np.arange(0, ends.size + 1, 2, dtype=np.int32)
        graph = csr_array((np.ones(ends.size), ends.ravel(), starts), shape=(len(treads),) * 2)
        areas = np.full(self.none + 1, -1, np.int32)
        areas[treads] = connected_components(graph, directed=False)[1]
        return areas

    def _set_treads(self, cells: Ints, heights: Ints, ceilings: Ints, walkable: Ints) -> None:
        self.none = len(cells)
        self.cells, self.heights, self.ceilings = (
            np.append(values, np.int32(last)).astype(np.int32, copy=False)
            for values, last in ((cells, 2**31 - 1), (heights, 0), (ceilings, 0))
        )
        self._is_level = np.append(heights - walkable <= self.step, False)
        self._keys = self.cells.astype(np.int64) << 16 | self.heights
        self.links = np.full((4, self.none + 1), self.none, np.int32)
        for side in (0, 1):
            self._link(side)

    def _cells_in(self, headrooms: float) -> int:
        return int(headrooms * self.headroom * self.columns.tick / self.columns.grid.cell + 0.5)

    def _bridges(self) -> Ints:
        """The cells, heights and ceilings of treads for cracks that a foot spans, such as those between planks."""
        found = [np.empty((3, 0), np.int64)]
        for link, offset in zip(self.links[:2], self.offsets, strict=False):
            brink = np.flatnonzero((link == self.none) & self._is_level)
            for width in range(1, self._cells_in(_CRACK) + 1):
                heights = self.heights[brink]
                gap = self.cells[brink] + width * offset
                brink = brink[~self.columns.is_solid(gap, heights - self.step, heights + self.headroom)]
                beyond = self.below(
                    self.cells[brink] + (width + 1) * offset, (self.heights[brink] + self.step).clip(max=TOP)
                )
                spans = self._is_level[beyond] & (self.heights[beyond] >= self.heights[brink] - self.step)
                near = brink[spans]
                found += [
                    np.array([self.cells[near] + cell * offset, self.heights[near], self.ceilings[near]], np.int64)
                    for cell in range(1, width + 1)
                ]
        bridges = np.concatenate(found, axis=1)
        bridges = bridges[:, np.lexsort(bridges[1::-1])]
        bridges = bridges[:, np.diff(bridges[0] << 17 | bridges[1], prepend=-TOP) > self.headroom]
        return bridges if bridges.size else bridges[:0]

    def _is_steep(self) -> Mask:
        """A steep face is no floor, unless it is only a bevel beside one."""
        steep = np.flatnonzero(~self._is_level[:-1])
        is_steep = ~self._is_level
        for _ in range(max(self._cells_in(_BEVEL), 1)):
            is_steep[steep] = is_steep[self.links[:, steep]].all(axis=0)
        return is_steep

    def _unlink(self, cut: Mask) -> None:
        treads = np.flatnonzero(cut)
        for side in range(4):
            self.links[side - 2, self.links[side, treads]] = self.none
        self.links[:, treads] = self.none

    def _link(self, side: int) -> None:
        heights, ceilings, wanted = self.heights[:-1], self.ceilings[:-1], self._keys[:-1] + (self.offsets[side] << 16)
        other = np.searchsorted(self._keys, wanted - np.minimum(self.step, heights))
        gap = np.minimum(ceilings, self.ceilings[other]) - np.maximum(heights, self.heights[other])
        joined = np.flatnonzero((self._keys[other] <= wanted + self.step) & (gap >= self.headroom))
        self.links[side, joined], self.links[side + 2, other[joined]] = other[joined], joined

    def _is_ladder(self, settings: FloorSettings) -> Mask:
        """Narrow ledges, one above the other, are each a step high but are no stair."""
        cell = self.columns.grid.cell
        hops = max(self._cells_in(_STRIDE), 1)
        most = self.step + self.columns.ticks(hops * cell * math.tan(math.radians(settings.slope)))
        is_ladder = np.zeros(self.none + 1, bool)
        for link in self.links[:2]:
            ahead = link
            for _ in range(hops - 1):
                ahead = link.take(ahead)
            is_ladder |= (ahead != self.none) & (np.abs(self.heights.take(ahead) - self.heights) > most)
        return is_ladder

    def _eroded(self, blocked: Mask) -> Mask:
        """A disc is a pile of rows, so the distance along each row is found first."""
        hops, free = int(self.clearance), np.append(~blocked[:-1], False)
        along = np.zeros(self.none + 1, np.int16)
        east = west = free
        for _ in range(hops + 1):
            along += east & west
            east, west = free & east.take(self.links[0]), free & west.take(self.links[2])
        needs = [int(math.sqrt(self.clearance**2 - hop**2)) for hop in range(hops + 1)]
        room = free
        for link in self.links[1::2]:
            fits = along > needs[-1]
            for need in needs[-2::-1]:
                fits = fits.take(link) & (along > need)
            room = room & fits
        return room
