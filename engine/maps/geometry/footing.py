"""The tops of spans that can be stood on, how they join, and where there is room for a body."""

import math
from functools import cached_property, partial

import numpy as np

from ...arrays import Ints, Mask, ranges, ranks
from ...networks import components
from ...threads import in_slices, together
from .columns import Columns
from .fragments import TOP
from .settings import FloorSettings

_STRIDE, _CRACK, _BEVEL = 1 / 9, 1 / 14, 1 / 18
"""As shares of the headroom: the least length of a step, the widest gap in a floor, and the widest slanted edge."""
_GUIDED = 16
"""Of so many treads in a row, the neighbour of one is searched for, and those of the rest are guessed."""


class Footing:
    """One entry for each tread, sorted by cell and height, and a last one that stands for none.

    links (4, N + 1)  the tread to the east, north, west and south
    room  (N + 1,)    whether no edge of the floor is within `clearance` cells
    """

    def __init__(self, columns: Columns, settings: FloorSettings, clearance: float) -> None:
        self.columns, self.clearance = columns, clearance
        self.step, self.headroom = columns.ticks(settings.step_height), columns.ticks(settings.headroom)
        self.offsets = (1, columns.grid.width, -1, -columns.grid.width)
        parts = in_slices(self._treads_among, len(columns.cells))
        ends = (2**31 - 1, 0, 0, False)
        self._set_treads(
            *(np.concatenate([*own, np.array([end], own[0].dtype)]) for *own, end in zip(*parts, ends, strict=True))
        )
        self.links = np.full((4, self.none + 1), self.none, np.int32)
        in_slices(self._link, self.none)
        if len(bridges := self._bridges()):
            self._add(bridges)
        self._unlink(self._steep())
        self.room = self._eroded(self._ladders(settings))

    def below(self, cells: Ints, heights: Ints) -> Ints:
        """The highest tread in each cell that is no higher than this."""
        tread = np.searchsorted(self._keys, cells.astype(np.int64) << 16 | heights, side="right") - 1
        return np.where(self.cells[tread] == cells, tread, self.none)

    @cached_property
    def areas(self) -> Ints:
        """A number for each tread, shared by those with room that can be walked between. The others have -1."""
        parts = in_slices(self._runs_among, self.none)
        counts = np.cumsum([0, *(len(firsts) for _, firsts in parts)])
        runs = np.full(self.none + 1, -1, np.int32)

        def number(some: slice) -> None:
            place = some.start // len(parts[0][0])
            np.add(parts[place][0], counts[place], runs[some], where=self.room[some], casting="unsafe")

        in_slices(number, self.none)
        tails, heads = np.hstack(in_slices(lambda some: self._joins_among(some, runs), self.none))
        groups = components(int(counts[-1]), tails, heads)
        # Areas are numbered in the order of their first treads.
        firsts = np.full(groups.max(initial=-1) + 1, self.none)
        np.minimum.at(firsts, groups, np.concatenate([firsts for _, firsts in parts]))
        return np.append(np.argsort(np.argsort(firsts))[groups], -1).astype(np.int32)[runs]

    def _runs_among(self, some: slice) -> tuple[Ints, Ints]:
        """A run is treads with room in a row to the east. Returns each tread's run, and each run's first tread."""
        own = np.flatnonzero(self.room[some])
        # By their rank in their cells, the treads of one floor are mostly in a row.
        own = own[np.argsort(ranks(self.cells[some][own]).astype(np.uint8), kind="stable")]
        is_first = np.ones(len(own), bool)
        is_first[1:] = self.links[0, some][own[:-1]] != own[1:] + some.start
        runs = np.zeros(some.stop - some.start, np.int32)
        runs[own] = np.cumsum(is_first, dtype=np.int32) - 1
        return runs, own[is_first] + some.start

    def _joins_among(self, some: slice, runs: Ints) -> Ints:
        """(2, N): pairs of runs that are linked. Of those side by side, one is enough."""
        own, east = runs[some], self.links[0, some]
        beside, north = runs.take(east), runs.take(self.links[1, some])
        is_new = (beside != own) | (runs.take(self.links[1].take(east)) != north)
        chosen = np.flatnonzero(is_new & (own >= 0))
        pairs = np.hstack([[own[chosen], beside[chosen]], [own[chosen], north[chosen]]])
        return pairs[:, pairs[1] >= 0]

    def _treads_among(self, some: slice) -> tuple[np.ndarray, ...]:
        """The cells, heights and ceilings of those spans' tops that have headroom, and whether each is level."""
        columns = self.columns
        cells, highs, above = columns.cells[some], columns.highs[some], slice(some.start + 1, some.stop + 1)
        ceilings, count = np.full(len(cells), TOP, np.int32), len(columns.cells[above])
        np.copyto(ceilings[:count], columns.lows[above], where=columns.cells[above] == cells[:count])
        spans = np.flatnonzero(ceilings - highs >= self.headroom)
        return cells[spans], highs[spans], ceilings[spans], (highs - columns.walkable[some] <= self.step)[spans]

    def _set_treads(self, cells: Ints, heights: Ints, ceilings: Ints, is_level: Mask) -> None:
        self.none = len(cells) - 1
        self.cells, self.heights, self.ceilings, self._is_level = cells, heights, ceilings, is_level
        self._keys = np.empty(len(cells), np.int64)
        in_slices(
            lambda some: np.bitwise_or(cells[some].astype(np.int64) << 16, heights[some], self._keys[some]), len(cells)
        )

    def _add(self, bridges: Ints) -> None:
        """Only the links around them are found again."""
        # What lay under the crack now has the bridge for its ceiling.
        under = self.below(bridges[0], bridges[1])
        gone = np.setdiff1d(under[bridges[1] - self.heights[under] < self.headroom], [self.none])
        self._unlink(gone)
        places = np.searchsorted(self._keys, bridges[0] << 16 | bridges[1])
        shifts = np.zeros(self.none + 1, np.int32)
        np.add.at(shifts, places, 1)
        shifts[gone + 1] -= 1
        numbers = np.cumsum(shifts, dtype=np.int32) + np.arange(self.none + 1, dtype=np.int32)
        sources = np.insert(
            np.delete(np.arange(self.none + 1, dtype=np.int32), gone), places - np.searchsorted(gone, places), self.none
        )
        added = np.flatnonzero(sources[:-1] == self.none)
        olds = self.cells, self.heights, self.ceilings, self._is_level
        news: list[np.ndarray] = [np.empty(len(sources), old.dtype) for old in olds]
        links = np.empty((4, len(sources)), np.int32)

        def move(some: slice) -> None:
            own = sources[some].astype(np.intp)
            for old, new in zip(olds, news, strict=True):
                new[some] = old.take(own)
            for side in range(4):
                links[side, some] = numbers.take(self.links[side].take(own))

        in_slices(move, len(sources))
        for new, values in zip(news, (*bridges, True), strict=True):
            new[added] = values
        self.links = links
        self._set_treads(*news)
        cells = np.unique([bridges[0] - offset for offset in (0, *self.offsets[:2])])
        firsts, lasts = np.searchsorted(self._keys, [cells << 16, (cells + 1) << 16])
        if len(around := ranges(firsts, lasts - firsts)):
            self._link(around)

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

    def _steep(self) -> Ints:
        """The treads of steep faces, which are no floor, unless they are only a bevel beside one."""
        steep = np.flatnonzero(~self._is_level[:-1])
        is_steep = ~self._is_level
        for _ in range(max(self._cells_in(_BEVEL), 1)):
            is_steep[steep] = is_steep[self.links[:, steep]].all(axis=0)
        return steep[is_steep[steep]]

    def _unlink(self, treads: Ints) -> None:
        for side in range(4):
            self.links[side - 2, self.links[side, treads]] = self.none
        self.links[:, treads] = self.none

    def _link(self, treads: Ints | slice) -> None:
        """To the east and the north, and back from there. The treads are in order."""
        keys, heights, ceilings = self._keys[treads], self.heights[treads], self.ceilings[treads]
        own = np.arange(treads.start, treads.stop, dtype=np.int32) if isinstance(treads, slice) else treads
        lowest = keys - np.minimum(self.step, heights)
        for side, offset in enumerate(self.offsets[:2] if len(own) else ()):
            other = self._first_from(lowest + (offset << 16))
            beside = self.heights.take(other)
            gap = np.minimum(ceilings, self.ceilings.take(other)) - np.maximum(heights, beside)
            is_joined = (self.cells.take(other) - offset == self.cells[treads]) & (beside - heights <= self.step)
            is_joined &= gap >= self.headroom
            self.links[side, treads] = np.where(is_joined, other, self.none)
            self.links[side + 2][other[is_joined]] = own[is_joined]

    def _first_from(self, wanted: Ints) -> Ints:
        """The first tread at or after each of these sorted keys. Along a floor, those follow each other too."""
        guides = np.searchsorted(self._keys, wanted[::_GUIDED])
        found = (guides[:, None] + np.arange(_GUIDED)).ravel()[: len(wanted)].clip(1, self.none)
        wrong = np.flatnonzero((self._keys.take(found) < wanted) | (self._keys.take(found - 1) >= wanted))
        found[wrong] = np.searchsorted(self._keys, wanted[wrong])
        return found

    def _ladders(self, settings: FloorSettings) -> Ints:
        """Narrow ledges, one above the other, are each a step high but are no stair."""
        cell = self.columns.grid.cell
        hops = max(self._cells_in(_STRIDE), 1)
        most = self.step + self.columns.ticks(hops * cell * math.tan(math.radians(settings.slope)))
        # Such a rise has at least one step that is higher than its mean, and few treads are before one.
        found = []
        for link, back in zip(self.links[:2], self.links[2:], strict=True):
            steps = np.concatenate(in_slices(partial(self._rising, link, most // hops), self.none))
            near = [steps]
            for _ in range(hops - 1):
                near.append(back[near[-1]])
            ahead = treads = np.concatenate(near)
            for _ in range(hops):
                ahead = link[ahead]
            found.append(treads[(ahead != self.none) & (np.abs(self.heights[ahead] - self.heights[treads]) > most)])
        return np.concatenate(found)

    def _rising(self, link: Ints, least: int, some: slice) -> Ints:
        rises = np.abs(self.heights.take(link[some]) - self.heights[some])
        return some.start + np.flatnonzero((rises > least) & (link[some] != self.none))

    def _eroded(self, blocked: Ints) -> Mask:
        """A disc is a pile of rows, so the distance along each row is found first. The work follows the edges."""
        hops = int(self.clearance)
        edges = [np.flatnonzero(link[:-1] == self.none) for link in self.links]
        along = np.full(self.none + 1, hops + 1, np.int8)
        for side in (0, 2):
            back = self.links[2 - side]
            front = np.concatenate([edges[side], back[blocked]])
            for hop in range(1, hops + 1):
                along[front] = np.minimum(along[front], hop)
                front = back[front]
        along[blocked] = along[-1] = 0

        # For each such distance, how many rows on a disc still meets that edge; or -1.
        widths = np.sqrt(self.clearance**2 - np.arange(hops + 1) ** 2).astype(int)
        reach_at = np.array([(widths >= distance).sum() - 1 for distance in range(hops + 2)], np.int8)
        room = along > int(widths[0])
        near = np.flatnonzero(~room[:-1])
        reaches = reach_at.take(along.take(near))

        def clear(side: int) -> None:
            link = self.links[side]
            # The next tread takes over, unless it reaches less far.
            is_last = reach_at.take(along.take(link.take(near))) < reaches - 1
            front = np.concatenate([near[is_last], edges[side - 2]])
            left = np.concatenate([reaches[is_last], np.full(len(edges[side - 2]), hops - 1)])
            for hop in range(hops + 1):
                front, left = front[left >= hop], left[left >= hop]
                room[front] = False
                front = link[front]

        together(partial(clear, 1), partial(clear, 3))
        return room
