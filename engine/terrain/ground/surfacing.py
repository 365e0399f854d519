"""A landscape at its full size: finer erosion, exact shores and level towns."""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints
from ...progress import Progress, portion
from ..grid import SampleGrid, resized
from .landscape import Landscape
from .platforms import level_platforms
from .refining import refined
from .relief import RawGround

FREEBOARD = 1e-5
"""The least that land stands above the water beside it, as a share of the extent."""
Shore = tuple[tuple[Ints, Ints], Floats]


def full_size(landscape: Landscape, grid: SampleGrid, ids: Ints, progress: Progress) -> RawGround:
    """Every cell agrees with its region: beds are under water, towns are level, and shores are above the water."""
    relief, raw = landscape.relief, landscape.raw
    if grid == raw.grid:
        ground = RawGround(grid, landscape.height.copy(), raw.slack, raw.water, raw.covers)
    else:
        ground = relief.raise_land(grid, portion(progress, 0, 0.2))
        if landscape.along_lines.any():
            ground.height += resized(landscape.along_lines, grid.size) * ~ground.water
        relief.sink_lakes(ground, portion(progress, 0.2, 0.3))
        _add_landscape(landscape, ground, portion(progress, 0.3, 1))
        level_platforms(relief, grid, ground.height, ground.slack, landscape.levels, bank=2 * raw.grid.cell)
    _settle(landscape, grid, ground.height, ids)
    return ground


def water_surface(landscape: Landscape, ids: Ints) -> Floats:
    """The level of the water in each cell, or NaN."""
    levels = [landscape.levels[one] if kind.relief.water else np.nan for one, kind in enumerate(landscape.relief.kinds)]
    return np.array(levels, np.float32)[ids]


def shore_heights(grid: SampleGrid, surface: Floats) -> Shore:
    """The dry cells that touch water, and the least height of each."""
    water = ~np.isnan(surface)
    rows, columns = np.nonzero(ndimage.maximum_filter(water, 3) & ~water)
    beside = [
        surface[np.clip(rows + down, 0, grid.size - 1), np.clip(columns + across, 0, grid.size - 1)]
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
    ]
    return (rows, columns), np.fmax.reduce(beside) + FREEBOARD * grid.extent


def _add_landscape(landscape: Landscape, ground: RawGround, progress: Progress) -> None:
    """`ground` is the relief alone. Where the land is worn, gullies take the place of its fine noise."""
    grid, raw, freedom = ground.grid, landscape.raw, ground.freedom
    if grid.size > raw.grid.size and landscape.softness.any():
        detail = refined(landscape.height, landscape.softness, grid, landscape.seed, progress)
        detail -= resized(landscape.height, grid.size)
        detail -= resized(landscape.worn, grid.size) * (ground.height - resized(raw.height, grid.size))
        detail *= freedom
        ground.height += detail
    ground.height += resized(landscape.height - raw.height, grid.size)
    for cliff in landscape.features.cliffs:
        ground.height += freedom * (
            cliff.on(grid, landscape.seed) - resized(cliff.on(raw.grid, landscape.seed), grid.size)
        )


def _settle(landscape: Landscape, grid: SampleGrid, height: Floats, ids: Ints) -> None:
    relief, levels = landscape.relief, landscape.levels
    flats, floors = np.full((2, len(relief.kinds)), [[np.nan], [-np.inf]], np.float32)
    for region, kind in enumerate(relief.kinds):
        if region in relief.platforms:
            flats[region] = levels[region]
        elif relief.is_flat(region) and kind.relief.height[0] == kind.relief.height[1]:
            flats[region] = levels[region] + kind.relief.height[0]
        if not kind.relief.water:
            # Land stands above the water around it throughout, so that no hollow of an island shows the sea.
            parent = relief.parent_of(region)
            floors[region] = levels[parent] if relief.kinds[parent].relief.water else floors[parent]
            if not region and relief.seas and not landscape.world.ground:
                floors[region] = levels[relief.seas[0]]
    flat = ~np.isnan(flats)[ids]
    height[flat] = flats[ids[flat]]
    surface = water_surface(landscape, ids)
    np.fmin(height, surface - FREEBOARD * grid.extent, out=height)
    np.maximum(height, floors[ids] + FREEBOARD * grid.extent, out=height)
    cells, least = shore_heights(grid, surface)
    height[cells] = np.maximum(height[cells], least)
