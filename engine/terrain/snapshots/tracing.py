"""Regions, roads, rivers and entrances, from the objects that show them in a scene."""

from collections import Counter

import numpy as np

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid
from ..ground.lines import cell_chain, smoothed
from ..ground.rivers import River
from ..ground.roads import crossings
from ..result import Entrance, PlacedRegion, Road, dungeon_folder
from ..world import World
from .snapshot import GatewayObject, RegionEmpty

_STEP = 0.45
"""In cells. A line is walked in steps too short to skip one."""


def traced_regions(empties: list[RegionEmpty], world: World, grid: SampleGrid) -> list[PlacedRegion]:
    """Empty unless they still form the tree, since an id is a place in the list."""
    regions: list[PlacedRegion] = []
    counts: Counter[str] = Counter()
    for number, empty in enumerate(sorted(empties, key=lambda empty: empty.id)):
        is_nested = empty.parent in range(number) if number else empty.parent is None
        if empty.id != number or not is_nested or empty.type not in world.types:
            return []
        counts[empty.type] += 1
        name = f"{empty.type} {counts[empty.type]}"
        level = empty.position[2] if world.types[empty.type].relief.water else None
        regions.append(PlacedRegion(number, empty.type, empty.parent, name, _cell(grid, empty.position), level))
    return regions


def traced_roads(lines: list[Floats], regions: list[PlacedRegion], grid: SampleGrid, river: Mask) -> list[Road]:
    """Each links the regions whose cells are nearest to its ends, or region 0 if there are none."""
    anchors = np.array([region.cell for region in regions] or [(0, 0)])
    roads = []
    for path in (_path(grid, line) for line in lines):
        if len(path) > 1:
            first, second = (int(np.linalg.norm(anchors - end, axis=1).argmin()) for end in path[[0, -1]])
            roads.append(Road((first, second), path, crossings(path, river)))
    return roads


def traced_rivers(lines: list[Floats], grid: SampleGrid) -> list[River]:
    """A curve ends a cell past its river's own part: in water, or in the earlier river that it joins."""
    rivers: list[River] = []
    for line in lines:
        path = _path(grid, line)
        if len(path) < 2:
            continue
        is_at_edge = path[-1].min() == 0 or path[-1].max() == grid.size - 1
        own = len(path) if is_at_edge else len(path) - 1
        widths = 2 * np.interp(np.linspace(0, 1, own), np.linspace(0, 1, len(line)), line[:, 2])
        rivers.append(River(np.concatenate([path, _downstream(path[-1], rivers)]), own, widths))
    return rivers


def traced_entrances(gateways: list[GatewayObject], regions: list[PlacedRegion], grid: SampleGrid) -> list[Entrance]:
    return [
        Entrance(
            region=one.region,
            cell=_cell(grid, one.position),
            position=one.position,
            heading=one.heading,
            folder=dungeon_folder(one.region),
            offset=one.dungeon_offset,
        )
        for one in gateways
        if one.region in range(len(regions))
    ]


def _downstream(mouth: Ints, rivers: list[River]) -> Ints:
    """The rest of the river that runs through or beside this cell, if one does."""
    for river in rivers:
        beside = np.flatnonzero(np.abs(river.path[: river.own] - mouth).max(axis=1) <= 1)
        if len(beside):
            rest = river.path[beside[-1] :]
            return rest[1:] if (rest[0] == mouth).all() else rest
    return np.empty((0, 2), int)


def _path(grid: SampleGrid, line: Floats) -> Ints:
    cells = grid.to_cells(line[:, :2]).clip(0, grid.size - 1)
    return cell_chain(smoothed(cells, _STEP, softness=0), grid.size)


def _cell(grid: SampleGrid, position: tuple[float, float, float]) -> tuple[int, int]:
    row, column = grid.to_cells(np.array([position[:2]]))[0].round().clip(0, grid.size - 1)
    return int(row), int(column)
