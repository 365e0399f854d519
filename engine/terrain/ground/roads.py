"""Roads: the cheapest way over dry land, where slope, shores and river crossings cost extra."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid
from ..result import Road
from .lines import cell_chain, smoothed

_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))
_KNIGHT_STEPS = ((1, 2), (2, 1), (1, -2), (2, -1))
_EASY_GRADE = 0.07
_LATTICE = 256


def crossings(path: Ints, river: Mask) -> list[tuple[int, int]]:
    """The places in the path on either bank of each river that it crosses."""
    changes = np.diff(river[tuple(path.T)], prepend=False, append=False).nonzero()[0]
    return [(max(first - 1, 0), min(last, len(path) - 1)) for first, last in changes.reshape(-1, 2).tolist()]


class RoadBuilder:
    def __init__(self, grid: SampleGrid, height: Floats, water: Mask, river: Mask) -> None:
        self._grid, self._height, self._river = grid, height, river
        self.passable = ~ndimage.maximum_filter(water, 3)
        self._stride = max(1, round((grid.size - 1) / _LATTICE))
        coarse = np.s_[:: self._stride, :: self._stride]
        wet = ndimage.maximum_filter(river, self._stride + 1)[coarse]
        shore = ndimage.distance_transform_edt(self.passable[coarse])
        self._toll = 1 + 6 * np.exp(-shore / 1.5) + 14 * wet
        self._paved = np.zeros_like(wet)

    def build(self, link: tuple[int, int], start: tuple[int, int], end: tuple[int, int]) -> Road | None:
        """None if no way keeps clear of the water at this resolution."""
        ends = np.array([start, end])
        for stride, margin in self._searches(ends):
            route = self._cheapest(ends, stride, margin)
            if route is None:
                continue
            for softness in (1.2 * self._stride, 0.5 * stride, 0):
                path = cell_chain(smoothed(route, 0.45, softness), self._grid.size)
                if self.passable[tuple(path.T)].all():
                    self._paved[
                        tuple(np.minimum((path / self._stride).round().astype(int), len(self._paved) - 1).T)
                    ] = True
                    return Road(link, path, crossings(path, self._river))
        return None

    def _searches(self, ends: Ints) -> Iterator[tuple[int, int]]:
        """Near the straight line first, then everywhere, then ever more finely."""
        near, stride = int(0.5 * np.ptp(ends, axis=0).max()) + 8 * self._stride, self._stride
        while stride:
            yield stride, near
            yield stride, self._grid.size
            stride //= 2

    def _cheapest(self, ends: Ints, stride: int, margin: int) -> Floats | None:
        low = np.maximum(ends.min(axis=0) - margin, 0) // stride * stride
        rows, columns = (
            np.arange(first, min(last + margin + 1, self._grid.size), stride)
            for first, last in zip(low, ends.max(axis=0), strict=True)
        )
        lattice, coarse = np.ix_(rows, columns), np.ix_(rows // self._stride, columns // self._stride)
        land = ndimage.label(self.passable[lattice], np.ones((3, 3)))[0]
        first, last = np.minimum(((ends - low) / stride).round().astype(int), np.array(land.shape) - 1)
        if not land[tuple(first)] or land[tuple(first)] != land[tuple(last)]:
            return None
        usable = land == land[tuple(first)]
        node = np.pad(np.where(usable, np.cumsum(usable).reshape(usable.shape) - 1, -1), 2, constant_values=-1)
        places = np.argwhere(usable)
        heights = self._height[lattice][usable]
        tolls = np.where(self._paved[coarse], 0.6, self._toll[coarse])[usable]
        inland = ndimage.minimum_filter(usable, 3)[usable]

        tails, heads, costs = [], [], []
        for step in _STEPS + _KNIGHT_STEPS:
            head = node[places[:, 0] + 2 + step[0], places[:, 1] + 2 + step[1]]
            tail = np.flatnonzero((head >= 0) & (inland | (step in _STEPS)))
            head, length = head[tail], np.hypot(*step)
            grade = (heights[head] - heights[tail]) / (length * stride * self._grid.cell)
            costs.append(length * ((tolls[head] + tolls[tail]) / 2 + (grade / _EASY_GRADE) ** 2))
            tails.append(tail)
            heads.append(head)
        joins = (np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32))
        network = csr_array((np.concatenate(costs), joins), shape=(len(places),) * 2)
        source, route = node[tuple(last + 2)], [node[tuple(first + 2)]]
        previous = dijkstra(network, directed=False, indices=source, return_predecessors=True)[1]
        while route[-1] != source:
            route.append(previous[route[-1]])
        return np.concatenate([ends[:1], low + stride * places[route[1:-1]], ends[1:]]).astype(float)
