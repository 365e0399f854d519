"""Where the dungeons of a terrain come to the surface."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from ..errors import InputError
from .model import Terrain
from .result import EntranceSite

MAX_ENTRANCES = 50
_BEST_SLOPE, _SAMPLES = 0.3, 200


def entrance_sites(terrain: Terrain) -> Iterator[EntranceSite]:
    """On a dry hillside of the region's own ground, well inside it."""
    grid, types = terrain.grid, terrain.world.types
    regions = [region for region in terrain.graph.regions if types[region.type].relief.dungeon]
    if len(regions) > MAX_ENTRANCES:
        raise InputError(
            f"{len(regions):,} regions have a dungeon, past the limit of {MAX_ENTRANCES}; lower their count."
        )
    is_free = ~terrain.water & ~terrain.river if regions else terrain.water
    for road in terrain.roads if regions else ():
        is_free[tuple(road.path.T)] = False
    for region in regions:
        rows, columns = grid.window(terrain.layout.outlines[region.id].bounds, grid.cell)
        stride = 1 + max(rows.stop - rows.start, columns.stop - columns.start) // _SAMPLES
        window = np.s_[rows.start : rows.stop : stride, columns.start : columns.stop : stride]
        depth = ndimage.distance_transform_edt(np.pad((terrain.regions[window] == region.id) & is_free[window], 1))[
            1:-1, 1:-1
        ]
        if not depth.any():
            raise InputError(
                f"{region.name} has no dry ground for its dungeon's entrance; give the dungeon to a type of land."
            )
        down, across = np.gradient(ndimage.gaussian_filter(terrain.height[window], 1), stride * grid.cell)
        merits = np.minimum(depth / depth.max(), 0.5) - np.abs(np.hypot(down, across) - _BEST_SLOPE).clip(max=0.45)
        best = np.unravel_index(np.where(depth > 0, merits, -np.inf).argmax(), merits.shape)
        cell = (rows.start + stride * int(best[0]), columns.start + stride * int(best[1]))
        x, y = grid.to_metres(np.array([cell]))[0].tolist()
        heading = float(np.degrees(np.arctan2(down[best], -across[best]))) % 360
        yield EntranceSite(region.id, cell, (x, y, float(terrain.height[cell])), round(heading, 2))


def buried(terrain: Terrain, entrance: EntranceSite, start: Floats, bounds: Floats) -> tuple[float, float, float]:
    """How far to move a dungeon so that its start is under the entrance, and all of it under the ground."""
    shift = np.array(entrance.position[:2]) - start[:2]
    window = terrain.grid.window(tuple((bounds[:, :2] + shift).ravel()), terrain.grid.cell)
    cover = 0.02 * float(np.ptp(bounds, axis=0).max())
    x, y = shift.round(3).tolist()
    return x, y, round(float(terrain.height[window].min() - bounds[1, 2]) - cover, 3)
