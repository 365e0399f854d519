"""Optimal lengths for many queries, on a simple subgoal graph (Uras, Koenig and Hernández, 2013).

A shortest path turns only beside the jutting corners of obstacles. Those cells are the subgoals, and each is joined to
those that it reaches as if the map were empty. scipy then searches that small graph.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints, ranges
from ..progress import Progress, silent
from .grid import MOVES, Grid, octile

_DISTANCES_AT_ONCE = 4_000_000


class SubgoalGraph:
    """Cells are numbered along the rows of the map with a wall around it."""

    def __init__(self, grid: Grid) -> None:
        self._grid, free = grid, np.pad(grid.passable, 1)
        self._width, self._free = free.shape[1], free.ravel()
        self._diagonals = [(x, y * self._width) for x, y in MOVES[:4].tolist()]
        is_subgoal = np.zeros(free.size, bool)
        for across, down in self._diagonals:
            is_subgoal |= (
                np.roll(free, -across).ravel() & np.roll(free, -down).ravel() & ~np.roll(free, -across - down).ravel()
            )
        is_subgoal &= self._free
        self._numbers = np.where(is_subgoal, np.cumsum(is_subgoal, dtype=np.int32) - 1, -1)
        self._runs = self._straight_runs(free & ~is_subgoal.reshape(free.shape))
        subgoals = np.flatnonzero(is_subgoal)
        self.size, self._links = len(subgoals), self._reached(subgoals)

    @property
    def work(self) -> int:
        """About what one search costs."""
        return 5 * self.size + self._links.nnz + 1000

    def lengths(self, starts: Ints, goals: Ints, progress: Progress = silent) -> Floats:
        """For (N, 2) x and y. Infinite where there is no path."""
        lengths, areas = np.full(len(starts), np.inf), self._grid.area_at(starts)
        asked = np.flatnonzero((areas > 0) & (areas == self._grid.area_at(goals)))
        first, last = (ends[asked, 0] + 1 + (ends[asked, 1] + 1) * np.intp(self._width) for ends in (starts, goals))
        is_direct = self._is_direct(first, goals[asked] - starts[asked])
        lengths[asked[is_direct]] = octile(goals - starts)[asked[is_direct]]
        asked, first, last = asked[~is_direct], first[~is_direct], last[~is_direct]
        (sources, source), (targets, target) = (np.unique(ends, return_inverse=True) for ends in (first, last))
        graph, arrivals = self._with_sources(sources), self._reached(targets, with_self=True)
        order, chunk = np.argsort(source, kind="stable"), max(_DISTANCES_AT_ONCE // max(graph.shape[0], 1), 1)
        for low in range(0, len(sources), chunk):
            progress(low / len(sources), "Finding paths")
            distances = dijkstra(graph, indices=self.size + np.arange(low, min(low + chunk, len(sources))))
            own = order[slice(*np.searchsorted(source[order], [low, low + chunk]))]
            counts = np.diff(arrivals.indptr)[target[own]]
            link = ranges(arrivals.indptr[target[own]], counts)
            totals = distances[np.repeat(source[own] - low, counts), arrivals.indices[link]] + arrivals.data[link]
            lengths[asked[own]] = np.minimum.reduceat(totals, np.cumsum(counts) - counts)
        return lengths

    def _with_sources(self, cells: Ints) -> csr_array:
        """The graph with a node for each cell after its own, from which edges only lead out."""
        old, new, size = self._links, self._reached(cells, with_self=True), self.size + len(cells)
        starts = np.append(old.indptr, old.nnz + new.indptr[1:]).astype(np.int32)
        return csr_array(
            (np.append(old.data, new.data), np.append(old.indices, new.indices).astype(np.int32), starts), (size, size)
        )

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

    def _reached(self, cells: Ints, with_self: bool = False) -> csr_array:
        """The subgoals that each cell reaches, diagonally and then straight, past no other; and how far they are."""
        rows, numbers, lengths, everyone = [], [], [], np.arange(len(cells), dtype=np.int32)

        def note(owners: Ints, ends: Ints, diagonals: int, straights: Ints | int) -> np.ndarray:
            found = self._numbers[ends]
            is_subgoal = found >= 0
            rows.append(owners[is_subgoal])
            numbers.append(found[is_subgoal])
            lengths.append(
                np.broadcast_to(diagonals * np.sqrt(2) + np.float64(1) * straights, ends.shape)[is_subgoal].astype(
                    float
                )
            )
            return is_subgoal

        if with_self:
            note(everyone, cells, 0, 0)
        limits = {}
        for step, runs in self._runs.items():
            limits[step] = runs[cells].astype(np.int32)
            note(everyone, cells + step * limits[step], 0, limits[step].astype(float))
        for across, down in self._diagonals:
            owners, at, reach, count = everyone, cells, np.array([limits[across], limits[down]]) - 1, 0
            while len(at):
                moves, count = (
                    self._free[at + across] & self._free[at + down] & self._free[at + across + down],
                    count + 1,
                )
                owners, at, reach = owners[moves], at[moves] + across + down, reach[:, moves]
                goes_on = ~note(owners, at, count, 0)
                owners, at, reach = owners[goes_on], at[goes_on], reach[:, goes_on]
                for side, step in enumerate((across, down)):
                    # Past a nearer wall or subgoal on an earlier line, the way by that one is as short.
                    run = self._runs[step][at].astype(np.int32)
                    near = np.flatnonzero(run <= reach[side] + 1)
                    note(owners[near], at[near] + step * run[near], count, run[near].astype(float))
                    reach[side] = np.minimum(reach[side], run - 1)
        order = np.argsort(row := np.concatenate(rows), kind="stable")
        starts = np.append(0, np.cumsum(np.bincount(row, minlength=len(cells))))
        shape = len(cells), max(int(self._numbers.max()) + 1, 1)
        return csr_array((np.concatenate(lengths)[order], np.concatenate(numbers)[order], starts), shape)

    def _is_direct(self, cells: Ints, offsets: Ints) -> np.ndarray:
        """Whether the way that goes diagonally and then straight is free."""
        is_free, waiting = np.ones(len(cells), bool), np.flatnonzero(offsets.any(axis=1))
        at, (left_x, left_y) = cells[waiting], offsets[waiting].T
        while len(waiting):
            across, down = np.sign(left_x), np.sign(left_y)
            moves = (
                self._free[at + across]
                & self._free[at + down * self._width]
                & self._free[at + across + down * self._width]
            )
            is_free[waiting[~moves]] = False
            at, left_x, left_y = at + across + down * self._width, left_x - across, left_y - down
            going = moves & ((left_x != 0) | (left_y != 0))
            waiting, at, left_x, left_y = waiting[going], at[going], left_x[going], left_y[going]
        return is_free
