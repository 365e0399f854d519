"""Optimal lengths for many queries, on a simple subgoal graph (Uras, Koenig and Hernández, 2013).

A shortest path turns only beside the jutting corners of obstacles. Those cells are the subgoals, and each is joined to
those that it reaches as if the map were empty. scipy then searches that small graph.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints, ranges
from ..progress import Progress, silent
from .grid import MOVES, Grid, octile

_DISTANCES_AT_ONCE, _STEPS_AT_ONCE = 4_000_000, 3000


class _Links(NamedTuple):
    """Row `n` leads to the subgoals from `starts[n]` up to `starts[n + 1]`."""

    starts: Ints
    subgoals: Ints
    lengths: Floats


class SubgoalGraph:
    """Cells are numbered along the rows of the map with a wall around it."""

    def __init__(self, grid: Grid) -> None:
        self._grid, free = grid, np.pad(grid.passable, 1)
        self._width, self._free = free.shape[1], free.ravel()
        self._diagonals = [(x, y * self._width) for x, y in MOVES[:4].tolist()]
        is_subgoal, rim = np.zeros(free.size, bool), self._width + 1

        def beside(step: int) -> np.ndarray:
            return self._free[rim + step : free.size - rim + step]

        for across, down in self._diagonals:
            is_subgoal[rim:-rim] |= beside(across) & beside(down) & ~beside(across + down)
        is_subgoal &= self._free
        self._numbers = np.where(is_subgoal, np.cumsum(is_subgoal, dtype=np.int32) - 1, -1)
        self._runs = self._straight_runs(free & ~is_subgoal.reshape(free.shape))
        subgoals = np.flatnonzero(is_subgoal)
        self.size = len(subgoals)
        self._links = self._reached(subgoals)

    @property
    def work(self) -> int:
        """About what one search costs."""
        return 5 * self.size + len(self._links.subgoals) + 1000

    def lengths(self, starts: Ints, goals: Ints, progress: Progress = silent) -> Floats:
        """For (N, 2) x and y. Infinite where there is no path."""
        areas = self._grid.area_at(starts)
        asked = np.flatnonzero((areas > 0) & (areas == self._grid.area_at(goals)))
        return self.lengths_among(starts, goals, asked, progress)

    def lengths_among(self, starts: Ints, goals: Ints, asked: Ints, progress: Progress = silent) -> Floats:
        """Infinite but for the `asked` problems, whose ends are known to lie in one area."""
        lengths = np.full(len(starts), np.inf)
        first, last = (ends[asked, 0] + 1 + (ends[asked, 1] + 1) * np.intp(self._width) for ends in (starts, goals))
        is_direct = self._is_direct(first, goals[asked] - starts[asked])
        lengths[asked[is_direct]] = octile(goals - starts)[asked[is_direct]]
        asked, first, last = asked[~is_direct], first[~is_direct], last[~is_direct]
        (sources, source), (targets, target) = (np.unique(ends, return_inverse=True) for ends in (first, last))
        links = self._reached(np.append(sources, targets), with_self=True)
        graph, arrivals = self._with_sources(links, len(sources)), links.starts[len(sources) :]
        order, chunk = np.argsort(source, kind="stable"), max(_DISTANCES_AT_ONCE // max(graph.shape[0], 1), 1)
        for low in range(0, len(sources), chunk):
            progress(low / len(sources), "Finding paths")
            distances = dijkstra(graph, indices=self.size + np.arange(low, min(low + chunk, len(sources))))
            own = order[slice(*np.searchsorted(source[order], [low, low + chunk]))]
            counts = np.diff(arrivals)[target[own]]
            link = ranges(arrivals[target[own]], counts)
            totals = distances[np.repeat(source[own] - low, counts), links.subgoals[link]] + links.lengths[link]
            lengths[asked[own]] = np.minimum.reduceat(totals, np.cumsum(counts) - counts)
        return lengths

    def _with_sources(self, new: _Links, count: int) -> csr_array:
        """The graph with a further node for each of the first `count` rows of links, from which edges only lead out."""
        old, size, end = self._links, self.size + count, new.starts[count]
        starts = np.append(old.starts, old.starts[-1] + new.starts[1 : count + 1]).astype(np.int32)
        ends = np.append(old.subgoals, new.subgoals[:end]).astype(np.int32)
        return csr_array((np.append(old.lengths, new.lengths[:end]), ends, starts), (size, size))

    def _straight_runs(self, plain: np.ndarray) -> dict[int, Ints]:
        """For each straight step, how many of them lead from each cell to the next wall or subgoal."""
        runs = {}
        for axis, step in ((1, 1), (0, self._width)):
            along = np.expand_dims(np.arange(plain.shape[axis], dtype=np.int32), 1 - axis)
            for sign in (-1, 1):
                view = np.flip(plain, axis) if sign > 0 else plain
                run = along - np.roll(np.maximum.accumulate(np.where(view, 0, along), axis), 1, axis)
                runs[sign * step] = (
                    (np.flip(run, axis) if sign > 0 else run).astype(np.min_scalar_type(-len(along.ravel()))).ravel()
                )
        return runs

    def _reached(self, cells: Ints, with_self: bool = False) -> _Links:
        """The subgoals that each cell reaches, diagonally and then straight, past no other; and how far they are."""
        rows, numbers, lengths = (list[np.ndarray]() for _ in range(3))
        everyone = np.arange(len(cells), dtype=np.int32)

        def note(owners: Ints, ends: Ints, distances: Floats) -> None:
            kept = np.flatnonzero((found := self._numbers[ends]) >= 0)
            for whole, part in ((rows, owners), (numbers, found), (lengths, distances)):
                whole.append(part[kept])

        if with_self:
            note(everyone, cells, np.zeros(len(cells)))
        limits = {step: runs[cells].astype(np.int32) for step, runs in self._runs.items()}
        for step, limit in limits.items():
            note(everyone, cells + step * limit, limit.astype(float))
        for across, down in self._diagonals:
            owners, at, reach, count = everyone, cells, [limits[across], limits[down]], 0
            while len(at):
                steps = np.arange(1, _block(len(at)) + 1)
                block, slants = at[:, None] + (across + down) * steps, (count + steps) * math.sqrt(2)
                # A cell is come to if every move so far is free, and no subgoal lay before it.
                is_met = np.logical_and.accumulate(self._can_enter(block, across, down), axis=1)
                is_passed = np.logical_and.accumulate(is_met & (self._numbers.take(block, mode="clip") < 0), axis=1)
                is_met[:, 1:] &= is_passed[:, :-1]
                goes_on = np.flatnonzero(is_passed[:, -1])
                row, column = np.divmod(met := np.flatnonzero(is_met & ~is_passed), len(steps))
                note(owners[row], block.take(met), slants[column])
                for side, step in enumerate((across, down)):
                    # Past a nearer wall or subgoal on an earlier line, the way by that one is as short.
                    run = self._runs[step].take(block, mode="clip").astype(np.int32)
                    nearest = np.minimum(np.minimum.accumulate(run, axis=1), reach[side][:, None])
                    reach[side] = nearest[:, -1][goes_on]
                    met = np.flatnonzero(is_passed & (run == nearest))
                    (row, column), straights = np.divmod(met, len(steps)), run.take(met)
                    note(owners[row], block.take(met) + step * straights, slants[column] + straights)
                owners, at, count = owners[goes_on], block[:, -1][goes_on], count + len(steps)
        order = np.argsort(row := np.concatenate(rows), kind="stable")
        starts = np.append(0, np.cumsum(np.bincount(row, minlength=len(cells))))
        return _Links(starts, np.concatenate(numbers)[order], np.concatenate(lengths)[order])

    def _is_direct(self, cells: Ints, offsets: Ints) -> np.ndarray:
        """Whether the way that goes diagonally and then straight is free."""
        is_free, waiting, count, sizes = np.ones(len(cells), bool), np.arange(len(cells)), 0, np.abs(offsets)
        strides = np.sign(offsets) * np.array([1, self._width])
        while len(waiting := waiting[is_free[waiting] & (sizes[waiting].max(axis=1) > count)]):
            steps = count + np.arange(1, _block(len(waiting)) + 1)
            size, stride = sizes[waiting].T[..., None], strides[waiting].T[..., None]
            block = cells[waiting, None] + (np.minimum(steps, size) * stride).sum(axis=0)
            is_free[waiting], count = self._can_enter(block, *(stride * (steps <= size))).all(axis=1), int(steps[-1])
        return is_free

    def _can_enter(self, cells: Ints, across: Ints | int, down: Ints | int) -> np.ndarray:
        """By a move of these two parts. What lies beyond the wall around the map does not matter."""
        free = self._free
        return (
            free.take(cells, mode="clip")
            & free.take(cells - across, mode="clip")
            & free.take(cells - down, mode="clip")
        )


def _block(walkers: int) -> int:
    """How many steps to take at once: few walkers would spend their time in calls to numpy."""
    return min(max(_STEPS_AT_ONCE // walkers, 1), 48)
