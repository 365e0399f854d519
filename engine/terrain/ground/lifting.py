"""The least raising and lowering of regions that puts each above those that it must be above."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.optimize import linprog

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid, smoothstep
from ..rules.graph import RegionGraph
from .cells import among
from .relief import ReliefField

FIRM, LOOSE = 1000.0, 8.0
"""What a metre's shortfall costs, where moving a small region by a metre costs about 1."""
_LOWERING = 1.5
_SKIRT_SLOPE = 0.25


@dataclass(frozen=True)
class Step:
    """`upper` must rise by `shortfall` more than `lower` does. Below 0, it may sink by that much."""

    upper: int
    lower: int
    shortfall: float
    weight: float = FIRM


def lifts_for(steps: list[Step], areas: Floats, fixed: list[int], leeway: dict[int, float]) -> dict[int, float]:
    """For each region of a step. `areas` are shares of the map, and `leeway` is how far each may be lowered."""
    regions = sorted({region for step in steps for region in (step.upper, step.lower)})
    rises = np.zeros((len(steps), len(regions)))
    for row, step in enumerate(steps):
        rises[row, regions.index(step.upper)] += 1
        rises[row, regions.index(step.lower)] -= 1
    effort = 1 + 20 * areas[regions]
    ups = [(0, 0 if region in fixed else None) for region in regions]
    downs = [(0, 0 if region in fixed else max(leeway[region], 0)) for region in regions]
    solution = linprog(
        np.concatenate([effort, _LOWERING * effort, [step.weight for step in steps]]),
        -np.hstack([rises, -rises, np.eye(len(steps))]),
        [-step.shortfall for step in steps],
        bounds=[*ups, *downs, *[(0, None)] * len(steps)],
    )
    up, down = solution.x[: 2 * len(regions)].reshape(2, -1)
    return dict(zip(regions, (up - down).tolist(), strict=True))


def lift_field(
    grid: SampleGrid, graph: RegionGraph, relief: ReliefField, ids: Ints, lifts: dict[int, float]
) -> tuple[Floats, dict[int, float]]:
    """A smooth change of height with these values in these regions (Shepard's method), and none in the sea.

    Also how much it moves each level: it is even across each lake, and each town that holds other regions.
    """
    weights, total = np.zeros((2, grid.size, grid.size), np.float32)
    moved = np.zeros_like(weights, bool)
    for region, lift in sorted(lifts.items(), reverse=True):
        if region == 0 or region in relief.seas:
            continue
        cells = among(ids, graph.within(region)) & ~moved
        moved |= cells
        if not relief.is_flat(region):
            depth = ndimage.distance_transform_edt(cells)
            cells &= depth > 0.2 * depth.max()
        if cells.any():
            weight = _nearness(grid, cells, max(abs(lift) / _SKIRT_SLOPE, 0.6 * relief.distances[region].depth))
            weights += weight
            total += lift * weight
    if (sea := np.isin(ids, relief.seas)).any():
        weights += _nearness(grid, sea, 0.04 * grid.extent)
    field = total / (weights + 1)
    shifts: dict[int, float] = {}
    for region in (one for one in relief.levels if one and relief.is_flat(one) and one not in relief.seas):
        window, distance = relief.distances[region].on(grid, exact_edge=False)
        shift = lifts.get(region, float(field[ids == region].mean()) if (ids == region).any() else 0.0)
        parent = relief.parent_of(region)
        shifts[region] = shifts.get(parent, 0.0) if relief.kinds[parent].relief.water else shift
        skirt = 0.5 * relief.distances[region].reach
        field[window] += (
            (shifts[region] - field[window]) * smoothstep(1 + (distance + grid.cell) / skirt) * ~sea[window]
        )
    return field, shifts


def _nearness(grid: SampleGrid, cells: Mask, skirt: float) -> Floats:
    """Vast on these cells, 1 at half of the skirt's width, and nothing beyond one and a half times it."""
    away = ndimage.distance_transform_edt(~cells) * grid.cell / skirt
    return (np.maximum(1.5 - away, 0) / (2 * away + 1e-3)) ** 2
