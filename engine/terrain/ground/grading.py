"""Roads cut into the ground: heights that keep to the grade, cuttings and embankments, and bridges.

All roads are graded at once, as one network, so that they agree where they meet. The highest surface that keeps to a
grade and stays under given heights is a shortest-path problem, and so is the lowest that stays over them.
"""

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints, Mask, runs
from ..grid import BASE_SIZE, SampleGrid, smoothstep
from .lines import stations

LONGEST_BRIDGE = 200.0
ROAD_WIDTH = 0.0022
"""As a share of the extent."""
_SHARES_OF_GRADE = (0.9, 0.985)
"""A chain of cells is a little longer than the smooth road through them, so the first leaves room for that."""
_STEEPER = (1.15, 1.4, 2, 3, 6, 20, 1000)
_CUT_SHARE = 0.6
"""Where the ground is too steep, how much is made up by cutting. The rest is filled."""
_BANK_SLOPE = 0.6
_CLEARANCE = 4e-4
"""Of a bridge above the bed, as a share of the extent."""
_GORGE = 6.0
"""Metres. A bridge goes on for as long as the road would stand this high on an embankment."""


def grade_roads(
    grid: SampleGrid, height: Floats, paths: list[Ints], towns: Mask, river: Mask, water: Mask, grade: float, must: bool
) -> list[list[tuple[int, int]]] | None:
    """Changes `height`, and returns each road's bridges. None if a road is too short for the towns that it joins.

    If it `must` be done, such a road is made steeper.
    """
    network = _Network(grid, paths)
    ground = height[network.cells].astype(float)
    wanted = network.gathered([_eased(grid, height, path, river) for path in paths])
    spans = [bridgeable(grid, path, river) for path in paths]
    is_fixed = towns[network.cells] | river[network.cells]
    for nodes, own in zip(network.nodes, spans, strict=True):
        for first, last in own:
            is_fixed[nodes[first : last + 1]] = towns[network.cells][nodes[first : last + 1]]
    for share in (*_SHARES_OF_GRADE, *(_STEEPER if must else ())):
        highest = network.under(np.where(is_fixed, ground, np.inf), share * grade)
        lowest = -network.under(np.where(is_fixed, -ground, np.inf), share * grade)
        if (lowest <= highest + 1e-6).all():
            break
    else:
        return None
    slope = min(share, _SHARES_OF_GRADE[-1]) * grade
    level = _CUT_SHARE * network.under(wanted, slope) - (1 - _CUT_SHARE) * network.under(-wanted, slope)
    # A bridge lies above its river, as far as the towns allow.
    level = np.maximum(
        level, -network.under(np.where(river[network.cells], -ground - _CLEARANCE * grid.extent, np.inf), slope)
    )
    level = np.where(is_fixed, ground, np.clip(level, lowest, highest))
    fill = level - ground
    bridges = [
        _widened(grid, path, own, fill[nodes]) for path, own, nodes in zip(paths, spans, network.nodes, strict=True)
    ]
    is_on_ground = np.zeros(len(level), bool)
    for nodes, own in zip(network.nodes, bridges, strict=True):
        is_borne = np.ones(len(nodes), bool)
        for first, last in own:
            is_borne[first + 1 : last] = False
        is_on_ground[nodes[is_borne]] = True
    is_on_ground &= ~river[network.cells]
    cells = np.column_stack(network.cells)[is_on_ground]
    if len(cells):
        _move_earth(grid, height, cells, level[is_on_ground], ~(towns | river | water))
    return bridges


def steepest(grid: SampleGrid, height: Floats, path: Ints, bridges: list[tuple[int, int]]) -> float:
    """From cell to cell, off its bridges."""
    grades = np.abs(np.diff(height[tuple(path.T)])) / (np.diff(stations(path)) * grid.cell)
    for first, last in bridges:
        grades[first:last] = 0
    return float(grades.max(initial=0))


def crossings(path: Ints, river: Mask) -> list[tuple[int, int]]:
    """The places in the path on either bank of each river that it crosses."""
    return [(max(first - 1, 0), min(last, len(path) - 1)) for first, last in runs(river[tuple(path.T)])]


def has_fords(grid: SampleGrid) -> bool:
    """On so coarse a grid, the few cells of one crossing can be longer than any bridge."""
    return 4.3 * grid.cell > LONGEST_BRIDGE


def has_long_bridge(grid: SampleGrid, path: Ints, bridges: list[tuple[int, int]]) -> bool:
    along = stations(path) * grid.cell
    return any(along[last] - along[first] > LONGEST_BRIDGE for first, last in bridges)


def bridgeable(grid: SampleGrid, path: Ints, river: Mask) -> list[tuple[int, int]]:
    """The crossings that are not fords, where the road goes down to the river's bed."""
    return [span for span in crossings(path, river) if not (has_fords(grid) and has_long_bridge(grid, path, [span]))]


class _Network:
    """A node for each cell that has a road. `nodes` has those of each path."""

    def __init__(self, grid: SampleGrid, paths: list[Ints]) -> None:
        numbers, nodes = np.unique(np.concatenate(paths) @ [grid.size, 1], return_inverse=True)
        self.cells = np.divmod(numbers, grid.size)
        self.nodes = np.split(nodes, np.cumsum([len(path) for path in paths])[:-1])
        pairs = np.concatenate([np.column_stack([own[:-1], own[1:]]) for own in self.nodes])
        self._pairs = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0)
        self._lengths = grid.cell * np.hypot(*(np.diff(axis[self._pairs])[:, 0] for axis in self.cells))

    def gathered(self, values: list[Floats]) -> Floats:
        """The mean of what the paths have for each node."""
        nodes = np.concatenate(self.nodes)
        return np.bincount(nodes, np.concatenate(values)) / np.bincount(nodes)

    def under(self, limits: Floats, slope: float) -> Floats:
        """The greatest heights that are within these limits, and no steeper than `slope`."""
        count, limited = len(limits), np.flatnonzero(np.isfinite(limits))
        if not len(limited):
            return limits
        # One more node leads to each, at the cost of its limit.
        datum = limits.min() - 1
        tails = np.append(self._pairs[:, 0], np.full(len(limited), count)).astype(np.int32)
        heads = np.append(self._pairs[:, 1], limited).astype(np.int32)
        costs = np.append(slope * self._lengths, limits[limited] - datum)
        return dijkstra(coo_array((costs, (tails, heads)), shape=(count + 1,) * 2).tocsr(), indices=count)[:-1] + datum


def _eased(grid: SampleGrid, height: Floats, path: Ints, river: Mask) -> Floats:
    """The ground along a path, without its small bumps, and clear of the rivers that it crosses."""
    ground = height[tuple(path.T)].astype(float)
    per_base_cell = (grid.size - 1) / (BASE_SIZE - 1)
    eased = ndimage.gaussian_filter1d(ground, max(per_base_cell, 0.5), mode="nearest")
    for first, last in crossings(path, river):
        eased[first : last + 1] = max(
            eased[[first, last]].mean(), ground[first : last + 1].min() + _CLEARANCE * grid.extent
        )
    return eased


def _widened(grid: SampleGrid, path: Ints, spans: list[tuple[int, int]], fill: Floats) -> list[tuple[int, int]]:
    """Each bridge, over as much of its gorge as it can span."""
    along = stations(path) * grid.cell
    spans = list(spans)
    for number, (first, last) in enumerate(spans):
        earliest = spans[number - 1][1] if number else 0
        latest = spans[number + 1][0] if number + 1 < len(spans) else len(path) - 1
        while True:
            wider = first - (first > earliest and fill[first] > _GORGE), last + (last < latest and fill[last] > _GORGE)
            if wider == (first, last) or along[wider[1]] - along[wider[0]] > 0.95 * LONGEST_BRIDGE:
                break
            first, last = map(int, wider)
        spans[number] = first, last
    return spans


def _move_earth(grid: SampleGrid, height: Floats, cells: Ints, level: Floats, is_soft: Mask) -> None:
    half_width = ROAD_WIDTH * grid.extent / 2
    banks = np.clip(
        np.abs(level - height[tuple(cells.T)]) / _BANK_SLOPE + 1.5 * half_width,
        1.5 * grid.cell,
        0.025 * grid.extent + grid.cell,
    )
    near, distance, nearest = grid.near(grid.to_metres(cells), half_width + banks.max())
    # The road itself is level from side to side. Its banks are shifted, and so keep their gullies.
    weight = 1 - smoothstep((distance - half_width) / banks[nearest])
    flatness = 1 - smoothstep((distance - half_width) / max(1.5 * half_width, 0.7 * grid.cell))
    shift = (level - height[tuple(cells.T)])[nearest] * weight
    change = np.zeros_like(height)
    change[near] = shift
    change[near] = ndimage.uniform_filter(change, 2 * int(half_width / grid.cell) + 1)[near]
    change[near] += (level[nearest] - height[near] - change[near]) * flatness
    height[near] += change[near] * is_soft[near]
    height[tuple(cells.T)] = level
