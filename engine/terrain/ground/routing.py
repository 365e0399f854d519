"""The cheapest way for a road over dry land, where slope, shores, rivers and hairpins cost extra.

The search has two layers: one in which the road has the hill on its left, and one in which it has it on its right.
To change layers is to turn a hairpin, which costs; so a road climbs in a few long legs, and not in many short ones.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, Mask
from ..grid import BASE_SIZE, SampleGrid, smoothstep
from .flow import NEIGHBOURS
from .lines import cell_chain, cheapest_ways, smoothed

_KNIGHT_STEPS = ((1, 2), (2, 1), (1, -2), (2, -1), (-1, 2), (-2, 1), (-1, -2), (-2, -1))
_STEPS = (*NEIGHBOURS, *_KNIGHT_STEPS)
_HAIRPIN = 45.0
"""In cells of level road."""
_USUAL_COST = 4.0
"""For each cell of the straight way, and of the way that its climb needs."""
_RIVER_TOLL = 22.0
_PAVED_TOLL = 0.55
_WARY = 2.0
Cell = tuple[int, int]


class RoadRouter:
    def __init__(
        self, grid: SampleGrid, height: Floats, water: Mask, river: Mask, grade: float, caution: float
    ) -> None:
        """Roads aim well below `grade`. With more `caution` than 1, they aim lower still, and shun rivers more."""
        self._grid, self._height = grid, height
        self._easy = 0.62 * grade / caution
        self._caution = caution
        self.passable = ~ndimage.maximum_filter(water, 3)
        self._stride = max(1, round((grid.size - 1) / (BASE_SIZE - 1)))
        coarse = np.s_[:: self._stride, :: self._stride]
        wet = ndimage.maximum_filter(river, self._stride + 1)[coarse]
        shore = ndimage.distance_transform_edt(self.passable[coarse])
        self._toll = 1 + 6 * np.exp(-shore / 1.5) + _RIVER_TOLL * caution**2 * wet
        # One that ran along the map's edge would be half off the map.
        self._toll[[0, -1]] += _RIVER_TOLL
        self._toll[:, [0, -1]] += _RIVER_TOLL

    def route(self, start: Cell, end: Cell) -> Ints | None:
        """None if no way keeps clear of the water at this resolution."""
        ends = np.array([start, end])
        for stride, margin in self._searches(ends):
            corners = self._cheapest(ends, stride, margin)
            if corners is None:
                continue
            for softness in (0.9 * self._stride / self._caution, 0.4 * stride, 0):
                path = cell_chain(smoothed(corners, 0.45, softness), self._grid.size)
                if self.passable[tuple(path.T)].all():
                    self._pave(path)
                    return path
        return None

    def _pave(self, path: Ints) -> None:
        """Later roads share it. With caution they keep off it, since joining two legs of a climb cuts it short."""
        cells = tuple(np.minimum((path / self._stride).round().astype(int), len(self._toll) - 1).T)
        if self._caution < _WARY:
            self._toll[cells] = np.minimum(self._toll[cells] * _PAVED_TOLL, _RIVER_TOLL / 3)
        else:
            self._toll[cells] += _RIVER_TOLL

    def _searches(self, ends: Ints) -> Iterator[tuple[int, int]]:
        """Near the straight line first, then everywhere, then ever more finely."""
        climb = abs(float(np.diff(self._height[tuple(ends.T)])[0])) / self._easy / self._grid.cell
        near = int(self._caution * (0.35 * np.ptp(ends, axis=0).max() + 0.1 * climb)) + 12 * self._stride
        stride = self._stride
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
        lattice = np.ix_(rows, columns)
        land = ndimage.label(self.passable[lattice], np.ones((3, 3)))[0]
        first, last = np.minimum(((ends - low) / stride).round().astype(int), np.array(land.shape) - 1)
        if not land[tuple(first)] or land[tuple(first)] != land[tuple(last)]:
            return None
        # A road is cut through bumps, so it need not go round each.
        heights = ndimage.gaussian_filter(self._height[lattice], 0.7) / (stride * self._grid.cell)
        tolls = self._toll[np.ix_(rows // self._stride, columns // self._stride)]
        network = self._network(heights, tolls.astype(np.float32), land == land[tuple(first)])
        source, goal = (int(np.ravel_multi_index(tuple(cell), land.shape)) for cell in (last, first))
        usual = _USUAL_COST * (
            np.linalg.norm(first - last) + abs(heights[tuple(first)] - heights[tuple(last)]) / self._easy + _HAIRPIN / 2
        )
        layers = np.array([0, land.size])
        costs, previous = cheapest_ways(network, source + layers, [goal + layers], float(usual))
        route = [min(goal, goal + land.size, key=costs.__getitem__)]
        while previous[route[-1]] >= 0:
            route.append(previous[route[-1]])
        places = np.column_stack(np.divmod(np.array(route[1:-1], int) % land.size, land.shape[1]))
        return np.concatenate([ends[:1], low + stride * places, ends[1:]]).astype(float)

    def _network(self, heights: Floats, tolls: Floats, usable: Mask) -> csr_array:
        """Heights are in steps of the lattice. The second layer's nodes are numbered on from the first's."""
        rows, columns = heights.shape
        down, across = np.gradient(heights) if min(rows, columns) > 1 else np.zeros((2, rows, columns))
        inland = ndimage.minimum_filter(usable, 3)
        all_heights, all_tolls, all_usable = np.pad(heights, 2), np.pad(tolls, 2), np.pad(usable, 2)
        numbers = np.arange(heights.size, dtype=np.int32).reshape(rows, columns)
        costs = np.empty((len(_STEPS) + 1, rows, columns), np.float32)
        heads = np.empty(costs.shape, np.int32)
        is_edge = np.empty((2, *costs.shape), bool)
        for way, step in enumerate(_STEPS):
            there = np.s_[2 + step[0] : 2 + step[0] + rows, 2 + step[1] : 2 + step[1] + columns]
            length = np.float32(np.hypot(*step))
            steepness = np.square((all_heights[there] - heights) / (length * self._easy))
            costs[way] = length * ((tolls + all_tolls[there]) / 2 + steepness * (0.4 + 0.25 * steepness))
            heads[way] = numbers + step[0] * columns + step[1]
            is_open = all_usable[there] & (usable if step in NEIGHBOURS else inland)
            has_hill_on_left = step[0] * across - step[1] * down > 0
            is_edge[:, way] = is_open & has_hill_on_left, is_open & ~has_hill_on_left
        costs[-1] = 0.01 + _HAIRPIN * smoothstep(np.hypot(down, across) / self._easy / 2 - 0.4)
        heads[-1], is_edge[:, -1] = numbers, usable
        is_edge = np.moveaxis(is_edge, 1, -1)
        layer_of_head = np.array([[0] * len(_STEPS) + [1], [1] * len(_STEPS) + [0]], np.int32) * heights.size
        by_cell = np.moveaxis(costs, 0, -1), np.moveaxis(heads, 0, -1)
        data = np.concatenate([by_cell[0][chosen] for chosen in is_edge]).astype(float)
        indices = np.concatenate(
            [(by_cell[1] + layer)[chosen] for chosen, layer in zip(is_edge, layer_of_head, strict=True)]
        )
        starts = np.append(0, np.cumsum(is_edge.sum(axis=-1))).astype(np.int32)
        return csr_array((data, indices, starts), shape=(2 * heights.size,) * 2)
