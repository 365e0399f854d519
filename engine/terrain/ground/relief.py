"""Heights before erosion: each region's own noise, blended into the ground that it lies in."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.interpolate import PchipInterpolator

from ...arrays import Floats
from ...progress import Progress, silent
from ..grid import SampleGrid, Window, smoothstep
from ..noise import fractal
from ..rules.graph import RegionGraph
from ..world import RegionType, World
from .distance import Distance

_STEEPEST = 1.25
"""The most that a region rises for each metre from its edge to its middle. A small one is lowered to this."""
_LOOKUP = 1024


@dataclass(frozen=True)
class RawGround:
    height: Floats
    freedom: Floats
    """From 1 where the ground may be reshaped, to 0 on shores and level regions."""
    covers: dict[int, tuple[Window, np.ndarray]]
    """How much of each sample each region covers, from 0 to 255, with a soft and broken edge."""


class ReliefField:
    """`levels` holds the height of each water surface and level region, as the first grid drawn fixes it."""

    def __init__(self, world: World, graph: RegionGraph, outlines: list[shapely.Polygon], seed: int) -> None:
        self._graph, self._seed, self._extent = graph, seed, world.climate.extent
        self.kinds = [world.types[region.type] for region in graph.regions]
        self._curves = {name: _lookup(kind) for name, kind in world.types.items()}
        self.levels: dict[int, float] = {0: 0.0}
        self._distances = {}
        for region in graph.regions[1:]:
            radius = math.sqrt(outlines[region.id].area / math.pi)
            wet_parent = self.kinds[region.parent or 0].relief.water
            reach = (
                min(radius, 0.09 * self._extent) if wet_parent else radius * (1.6 if self.is_flat(region.id) else 0.6)
            )
            self._distances[region.id] = Distance(outlines[region.id], reach, self._extent)

    def is_flat(self, region: int) -> bool:
        return self.kinds[region].relief.water or self.kinds[region].relief.level

    def fit(self, region: int) -> float:
        """The share of its type's heights that a region is wide enough for."""
        tallest = max(map(abs, self.kinds[region].relief.height))
        return min(1, _STEEPEST * self._distances[region].depth / tallest) if region and tallest else 1

    def parent_of(self, region: int) -> int:
        return self._graph.regions[region].parent or 0

    def draw(self, grid: SampleGrid, progress: Progress = silent) -> RawGround:
        height = self._own_heights(0, grid, grid.whole)
        # How far each sample is from the nearest shore or level ground, which later regions must not disturb.
        slack = np.full_like(height, self._extent)
        covers, water = {}, np.full(height.shape, self.kinds[0].relief.water)
        for done, region in enumerate(self._order(0)):
            progress(done / len(self.kinds), "Raising the land")
            parent = self.parent_of(region)
            wet, wet_parent = self.kinds[region].relief.water, self.kinds[parent].relief.water
            has_edge = wet != wet_parent or (self.is_flat(region) and not wet)
            window, distance = self._distances[region].on(grid, exact_edge=has_edge)
            if wet_parent:
                self.levels[region] = self.levels[parent]
            shape = self._add if not has_edge else self._raise_island if wet_parent else self._flatten
            before = height[window].copy()
            shape(region, grid, window, distance, height[window], slack[window])
            # Banks and foothills end at the shore, and so do shelves.
            np.copyto(height[window], before, where=water[window] != wet_parent)
            if wet != wet_parent:
                water[window][distance > 0] = wet
            if has_edge:
                edge = np.abs(distance) if wet or wet_parent else np.maximum(-distance, 0)
                reach = self._distances[region].reach
                np.minimum(
                    slack[window], edge + self._extent * smoothstep(-2 * distance / reach - 1) ** 3, out=slack[window]
                )
            covers[region] = window, self._cover(region, grid, window, distance, wet != wet_parent)
        return RawGround(height, smoothstep(slack / (0.012 * self._extent)), covers)

    def _order(self, parent: int) -> list[int]:
        """Parents before children, and among siblings the hills before what is levelled into them."""
        inner = sorted(self._graph.children[parent], key=self.is_flat)
        return inner + [region for child in inner for region in self._order(child)]

    def _generator(self, region: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, 2, region, purpose])

    def _own_heights(self, region: int, grid: SampleGrid, window: Window) -> Floats:
        relief, (x, y) = self.kinds[region].relief, grid.axes(window)
        low, high = relief.height
        if low == high:
            return np.full((len(y), len(x)), low, np.float32)
        fit = self.fit(region)
        shape = (relief.octaves, relief.persistence, relief.lacunarity, relief.noise)
        # Features far wider than the region would leave it bare.
        scale = min(relief.scale * fit, 2.6 * self._distances[region].depth) if region else relief.scale
        noise = fractal(x, y, self._generator(region, 0), scale, *shape, finest=1.5 * grid.cell)
        # The table holds heights for noise from -4 to 4, and is read with linear interpolation.
        table = (fit * (low + (high - low) * self._curves[self.kinds[region].name])).astype(np.float32)
        noise += 4
        noise *= (_LOOKUP - 1) / 8
        index = np.clip(noise, 0, _LOOKUP - 2, out=noise).astype(np.intp)
        noise -= index
        noise *= np.diff(table)[index]
        noise += table[index]
        return noise

    def _add(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """Hills on land, or deeps in water, with foothills beyond the outline."""
        field = self._distances[region]
        blend = self.kinds[region].relief.blend
        foot = 0.8 * blend * field.reach
        weight = np.clip((distance + foot) / (blend * field.depth + foot), 0, 1)
        # Half of this profile is a cone, which keeps a crest along the middle of the region.
        weight = 0.5 * blend * weight * weight + (1 - 0.5 * blend) * smoothstep(weight)
        weight *= smoothstep(slack / (0.8 * field.depth))
        height += weight * self._own_heights(region, grid, window)

    def _raise_island(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """Land in water. Its shore is steep in places and gentle in others, and shelves under the water."""
        field, level = self._distances[region], self.levels[region]
        variety = np.exp(0.45 * fractal(*grid.axes(window), self._generator(region, 1), 2 * field.depth, 3))
        width = 0.5 * self.kinds[region].relief.blend * field.depth * variety
        inland = np.maximum(distance, 0)
        rise = 1 - np.exp(-inland / width)
        rise *= 0.3 + 0.7 * np.minimum(inland / (0.3 * width), 1)
        land = rise * np.maximum(self._own_heights(region, grid, window), 2e-4 * self._extent)
        offshore = np.clip(-distance / field.reach, 0, 1)
        shelf = 0.25 * offshore + 0.75 * smoothstep(offshore ** np.clip(variety, 0.6, 1.6))
        if self._graph.regions[region].parent:
            shelf = smoothstep(4 * offshore)
        height[:] = level + np.where(distance > 0, land, (height - level) * shelf)
        if self.kinds[region].relief.level:
            self.levels[region] = level + 1e-3 * self._extent

    def _flatten(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """A town's platform, or a lake's basin, with banks that meet the ground around it."""
        field, wet = self._distances[region], self.kinds[region].relief.water
        if region not in self.levels:
            rim = grid.to_cells(shapely.get_coordinates(field.outline)).round().astype(int)
            around = height[tuple((rim - [window[0].start, window[1].start]).T)]
            self.levels[region] = float(np.quantile(around, 0.12 if wet else 0.45))
        level, outside = self.levels[region], np.maximum(-distance, 0)
        bank = np.clip(outside + slack, 1e-3, field.reach * (0.7 if wet else 1))
        weight = smoothstep(outside / bank)
        own = self._own_heights(region, grid, window)
        if wet:
            # Higher ground slopes down to the water; lower ground is held back by a broad, low bank.
            weight = np.where(height > level, 0.35 * np.minimum(outside / bank, 1) + 0.65 * weight, weight**2)
            banks = level + (height - level) * weight + 0.1 * outside * (1 - smoothstep(outside / bank))
            shelving = smoothstep(distance / (0.6 * field.depth)) if np.ptp(own) else 1
            height[:] = np.where(distance > 0, level + own * shelving, banks)
        else:
            height += (level + own - height) * (1 - weight)

    def _cover(self, region: int, grid: SampleGrid, window: Window, distance: Floats, is_shore: bool) -> np.ndarray:
        if is_shore:
            return np.where(distance > 0, np.uint8(255), np.uint8(0))
        depth = self._distances[region].depth
        noise = fractal(*grid.axes(window), self._generator(region, 2), depth / 2, 4, 0.7, finest=2 * grid.cell)
        return (255 * smoothstep(0.5 + 2 * distance / depth + 0.16 * noise)).astype(np.uint8)


def _lookup(kind: RegionType) -> Floats:
    """From noise to a share of the type's range of heights, through its remap curve."""
    share = 0.5 + 0.5 * np.tanh(np.linspace(-4, 4, _LOOKUP) / 2.1)
    positions, first = np.unique([point[0] for point in kind.remap], return_index=True)
    values = np.array([point[1] for point in kind.remap])[first]
    if len(positions) < 2:
        return np.full(_LOOKUP, values[0])
    return PchipInterpolator(positions, values)(np.clip(share, positions[0], positions[-1]))
