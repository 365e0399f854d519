"""What covers the ground: a mask for each type, and colours."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from .grid import SampleGrid, smoothstep
from .ground.grading import ROAD_WIDTH
from .layers import COLOUR, MASK_PREFIX
from .model import Terrain
from .noise import fractal
from .result import Road
from .world import RegionType

GRASS = (0.42, 0.53, 0.3)
SAND, ROCK, SNOW = (0.8, 0.74, 0.56), (0.45, 0.42, 0.38), (0.95, 0.96, 0.98)
RIVER, ROAD = (0.2, 0.45, 0.56), (0.6, 0.5, 0.37)
_RAMP_STEPS = 512


@dataclass(frozen=True)
class Surface:
    """Bytes throughout. The types' `masks` add up to about 255 in each sample."""

    masks: dict[str, np.ndarray]
    colours: np.ndarray
    """(size, size, 3) in sRGB."""
    road: np.ndarray


def dress(terrain: Terrain) -> Surface:
    kinds = [terrain.world.types[region.type] for region in terrain.graph.regions]
    grid = terrain.grid
    # Water is coloured by its depth, wherever its surface lies.
    height = (
        terrain.height - np.array([terrain.levels.get(r, 0) for r in range(len(kinds))], np.float32)[terrain.regions]
    )
    spans = _height_spans(terrain, height, kinds)
    generator = np.random.default_rng([terrain.seed, 5])
    mottle = fractal(*grid.axes(grid.whole), generator, grid.extent / 25, 5, 0.75, finest=2 * grid.cell)
    masks = {name: np.zeros(height.shape, np.uint8) for name in dict.fromkeys(kind.name for kind in kinds)}
    masks[kinds[0].name][:] = 255
    planes = _ramp(kinds[0], height, mottle, spans)[:3]
    for region, (window, cover) in terrain.covers.items():
        kind, share = kinds[region], cover * np.float32(1 / 255)
        # Land and water keep exactly to their cells.
        share *= terrain.water[window] == kind.relief.water
        if kind.relief.water != kinds[terrain.graph.regions[region].parent or 0].relief.water:
            inner = terrain.graph.within(region)
            share = ((terrain.regions[window] >= inner.start) & (terrain.regions[window] < inner.stop)).astype(
                np.float32
            )
        *colour, opacity = _ramp(kind, height[window], mottle[window], spans)
        if not kind.relief.water and kinds[terrain.graph.regions[region].parent or 0].relief.water:
            # What shows through land is never the sea.
            colour = [grass + (values - grass) * opacity for grass, values in zip(GRASS, colour, strict=True)]
            opacity[:] = 1
        opacity *= share
        for plane, values in zip(planes, colour, strict=True):
            plane[window] += (values - plane[window]) * opacity
        for name, mask in masks.items():
            if name == kind.name or mask[window].any():
                mask[window] = mask[window] * (1 - share) + (255 * share * (name == kind.name) + 0.5)

    height = terrain.height
    down, across = np.gradient(height, grid.cell)
    slope = np.sqrt(down * down + across * across)
    del down, across
    dry, road = ~terrain.water, road_cover(grid, terrain.roads)
    snow = smoothstep(
        (height - terrain.world.climate.snow_line) / (0.012 * grid.extent) + 0.5 * mottle - 1.2 * slope + 1
    )
    above_sea = (height - sea_level(terrain)) / (0.0009 * grid.extent)
    # Rock shows through on steep ground, unless that is red rock already.
    for tint, weight in (
        (SAND, smoothstep(1.6 + 0.2 * mottle - 1.5 * np.minimum(above_sea, 9))),
        (ROCK, 0.55 * smoothstep(2.2 * slope + 0.12 * mottle - 1.5) * (planes[0] < planes[1] + 0.1)),
        (SNOW, snow),
        (RIVER, 0.85 * smoothstep(1.6 * ndimage.gaussian_filter(terrain.river, 0.8, output=np.float32) - 0.15)),
        (ROAD, road / 300),
    ):
        cells = np.flatnonzero((weight > 0.01) & dry)
        for plane, value in zip(planes, tint, strict=True):
            plane.ravel()[cells] += (value - plane.ravel()[cells]) * weight.ravel()[cells]
    shade = 255 + 6 * mottle * dry
    colours = np.stack([np.clip(plane * shade, 0, 255).astype(np.uint8) for plane in planes], axis=-1)
    if layers := terrain.layers:
        masks = {name: layers.painted(MASK_PREFIX + name, mask) for name, mask in masks.items()}
        colours = layers.painted(COLOUR, colours)
    return Surface(masks, colours, road)


def sea_level(terrain: Terrain) -> float:
    """Where beaches lie. Far below everything, if there is no sea."""
    outlines = terrain.layout.outlines
    for region, level in terrain.levels.items():
        is_sea = terrain.world.types[terrain.graph.regions[region].type].landform == "sea"
        if not region or (is_sea and not outlines[0].contains_properly(outlines[region])):
            return level
    return -np.inf


def _height_spans(terrain: Terrain, height: Floats, kinds: list[RegionType]) -> dict[str, tuple[float, float]]:
    stride = max(1, terrain.grid.size // 256)
    ids, heights = terrain.regions[::stride, ::stride], height[::stride, ::stride]
    spans = {}
    for name in {kind.name for kind in kinds}:
        own = heights[np.array([kind.name == name for kind in kinds])[ids]]
        low, high = np.quantile(own, [0.005, 0.995]) if len(own) else (0, 0)
        middle, half = (low + high) / 2, max((high - low) / 2, 1e-4 * terrain.grid.extent)
        spans[name] = float(middle - half), float(middle + half)
    return spans


def _ramp(kind: RegionType, height: Floats, mottle: Floats, spans: dict[str, tuple[float, float]]) -> list[Floats]:
    """Red, green, blue and opacity."""
    low, high = spans[kind.name]
    place = (height - low) * ((_RAMP_STEPS - 1) / (high - low))
    place += mottle * (_RAMP_STEPS * (0.004 if kind.relief.water else 0.06))
    index = np.clip(place, 0, _RAMP_STEPS - 1, out=place).astype(np.intp)
    positions, stops = zip(*kind.colours, strict=True)
    steps = np.linspace(0, 1, _RAMP_STEPS)
    return [np.interp(steps, positions, channel).astype(np.float32)[index] for channel in np.transpose(stops)]


def road_cover(grid: SampleGrid, roads: list[Road]) -> np.ndarray:
    cover = np.zeros((grid.size, grid.size), np.uint8)
    if roads:
        reach = ROAD_WIDTH * grid.extent / 2 + grid.cell
        near, distance, _ = grid.near(grid.to_metres(np.concatenate([road.path for road in roads])), reach)
        cover[near] = 255 * np.minimum((reach - distance) / grid.cell, 1)
    return cover
