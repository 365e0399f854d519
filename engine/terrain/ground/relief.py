"""Heights before erosion: each region's own noise, blended into the ground that it lies in."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import shapely
from scipy.interpolate import PchipInterpolator

from ...arrays import Floats, Mask
from ...progress import Progress, silent
from ..grid import SampleGrid, Window, smoothstep
from ..landforms import defaults
from ..noise import fractal
from ..rules.graph import RegionGraph
from ..world import RegionType, World
from .distance import Distance

_STEEPEST = 1.25
"""The most that a region rises for each metre from its edge to its middle. A small one is lowered to this."""
_LOOKUP = 1024
# Widths, as shares of the extent.
_SHORE = 0.012
_CLIFF_FACE = 0.008
_COASTAL_PLAIN = 0.25
_SHELF = 0.09
_FOOTHILLS = 0.11


@dataclass
class RawGround:
    grid: SampleGrid
    height: Floats
    slack: Floats
    """How far each sample is from the nearest shore or level ground, which later regions must not disturb."""
    water: Mask
    covers: dict[int, tuple[Window, np.ndarray]] = field(default_factory=dict)
    """How much of each sample each region covers, from 0 to 255, with a soft and broken edge."""

    @property
    def freedom(self) -> Floats:
        """From 1 where the ground may be reshaped, to 0 on shores and in water."""
        return smoothstep(self.slack / (_SHORE * self.grid.extent)) * ~self.water


class ReliefField:
    """Drawn in two steps, so that valleys can be cut between them. The first grid drawn fixes the `levels`.

    levels     the height of each water surface, and of each level region that holds others
    platforms  the other level regions, which are left until the ground is eroded
    crags      the regions that no valley is cut through
    """

    def __init__(
        self,
        world: World,
        graph: RegionGraph,
        outlines: list[shapely.Polygon],
        seed: int,
        survey: Callable[[SampleGrid], Floats] | None = None,
    ) -> None:
        """With a `survey` of the artist's own ground, only types with heights of their own add to it."""
        self._graph, self._seed, self._extent, self._survey = graph, seed, world.climate.extent, survey
        self._world = world
        self.kinds = [world.types[region.type] for region in graph.regions]
        self._curves = {name: _lookup(kind) for name, kind in world.types.items()}
        self._sea_level = world.ground.sea_level if world.ground else 0.0
        self.levels: dict[int, float] = {0: self._sea_level}
        self.seas = [region for region, outline in enumerate(outlines) if self._is_sea(region, outline, outlines[0])]
        self.distances = {
            region: Distance(
                outlines[region], self._reach(region, outlines[region]), self._extent, self._has_crest(region)
            )
            for region in range(1, len(outlines))
        }
        order = self._order(0)
        self.platforms = [region for region in order if self._is_platform(region)]
        self.crags = [
            one
            for one in order
            if self.kinds[one].traits.is_perched
            and not self.is_flat(one)
            and not self.kinds[self.parent_of(one)].relief.water
        ]
        late = {
            one for region in order if self._is_sunk(region) or region in self.crags for one in graph.within(region)
        }
        self._early = [region for region in order if region not in late]
        self._late = [region for region in order if region in late]

    def is_flat(self, region: int) -> bool:
        return self.kinds[region].relief.water or self.kinds[region].relief.level

    def fit(self, region: int) -> float:
        """The share of its type's heights that a region is wide enough for."""
        tallest = max(map(abs, self.kinds[region].relief.height))
        return min(1, _STEEPEST * self.distances[region].depth / tallest) if region and tallest else 1

    def parent_of(self, region: int) -> int:
        return self._graph.regions[region].parent or 0

    def has_own_heights(self, region: int) -> bool:
        kind = self.kinds[region]
        return list(kind.relief.height) != defaults(kind.landform, self._extent)["height"]

    def raise_land(self, grid: SampleGrid, progress: Progress = silent) -> RawGround:
        """Seas, islands and hills."""
        height = self._survey(grid).copy() if self._survey else self.own_heights(0, grid, grid.whole)
        water = np.full(height.shape, self.kinds[0].relief.water)
        ground = RawGround(grid, height, np.full_like(height, self._extent), water)
        for done, region in enumerate(self._early):
            progress(done / len(self.kinds), "Raising the land")
            self._draw(region, ground)
        return ground

    def sink_lakes(self, ground: RawGround, progress: Progress = silent) -> None:
        """And raise crags, and draw what lies in either."""
        for done, region in enumerate(self._late):
            progress(done / len(self._late), "Raising the land")
            self._draw(region, ground)

    def _is_sea(self, region: int, outline: shapely.Polygon, box: shapely.Polygon) -> bool:
        """Water at sea level: around the land, or beside it and off the map."""
        kinds = [self.kinds[one] for one in (region, *self._graph.ancestors(region))]
        if all(kind.relief.water for kind in kinds):
            return True
        is_beside_land = not any(kind.relief.water for kind in kinds[1:]) and kinds[0].relief.water
        return is_beside_land and kinds[0].landform == "sea" and not box.contains_properly(outline)

    def _has_crest(self, region: int) -> bool:
        return (
            self.kinds[region].traits.is_highland
            and self.kinds[region].traits.form == "hill"
            and not self.kinds[self.parent_of(region)].relief.water
        )

    def _is_sunk(self, region: int) -> bool:
        return self.is_flat(region) and region not in self.seas and not self.kinds[self.parent_of(region)].relief.water

    def _is_platform(self, region: int) -> bool:
        is_bare = not self._graph.children[region] and not self.kinds[region].relief.water
        return is_bare and self._is_sunk(region)

    def _reach(self, region: int, outline: shapely.Polygon) -> float:
        """How far beyond its outline a region shapes the ground."""
        radius = math.sqrt(outline.area / math.pi)
        if self.kinds[self.parent_of(region)].relief.water:
            return min(radius, _SHELF * self._extent)
        if region in self.seas:
            return _COASTAL_PLAIN * self._extent
        return radius * 1.6 if self.is_flat(region) else min(0.6 * radius, _FOOTHILLS * self._extent)

    def _order(self, parent: int) -> list[int]:
        """Parents before children. Among siblings: seas, then hills, then what is levelled into them."""
        inner = sorted(self._graph.children[parent], key=lambda one: (one not in self.seas, self.is_flat(one)))
        return inner + [region for child in inner for region in self._order(child)]

    def _draw(self, region: int, ground: RawGround) -> None:
        grid, parent = ground.grid, self.parent_of(region)
        wet, wet_parent = self.kinds[region].relief.water, self.kinds[parent].relief.water
        has_edge = wet != wet_parent or (self.is_flat(region) and not wet and region not in self.platforms)
        window, distance = self.distances[region].on(grid, exact_edge=has_edge)
        height, slack = ground.height[window], ground.slack[window]
        if wet_parent or region in self.seas:
            self.levels[region] = self.levels[parent] if wet_parent else self._sea_level
        if shape := self._shaper(region, has_edge):
            before = height.copy()
            shape(region, grid, window, distance, height, slack)
            # Banks and foothills end at the shore, and so do shelves.
            np.copyto(height, before, where=ground.water[window] != wet_parent)
        if wet != wet_parent:
            ground.water[window][distance > 0] = wet
        if has_edge:
            edge = np.abs(distance) if wet or wet_parent else np.maximum(-distance, 0)
            far_out = self._extent * smoothstep(-2 * distance / self.distances[region].reach - 1) ** 3
            np.minimum(slack, edge + far_out, out=slack)
        ground.covers[region] = window, self._cover(region, grid, window, distance, wet != wet_parent)

    def _shaper(self, region: int, has_edge: bool) -> Callable[..., None] | None:
        """None if the region leaves the ground as it is, for now."""
        kind, parent = self.kinds[region], self.parent_of(region)
        if region in self.platforms:
            return None
        if self._survey:
            drawn = self._graph.regions[region].drawn
            is_shore = has_edge and (region in self.seas or parent in self.seas)
            is_surveyed = is_shore and drawn is not None and self._world.outlines[drawn].is_surveyed
            if is_surveyed or not (has_edge or self.has_own_heights(region)):
                return None
        if has_edge:
            return (
                self._raise_island
                if self.kinds[parent].relief.water
                else self._sink_sea
                if region in self.seas
                else self._flatten
            )
        forms = {"hill": self._add, "table": self._add_table, "cliffs": self._add_cliffs}
        return forms.get(kind.traits.form)

    def _generator(self, region: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, 2, region, purpose])

    def own_heights(self, region: int, grid: SampleGrid, window: Window) -> Floats:
        relief, (x, y) = self.kinds[region].relief, grid.axes(window)
        low, high = relief.height
        if low == high:
            return np.full((len(y), len(x)), low, np.float32)
        fit = self.fit(region)
        shape = (relief.octaves, relief.persistence, relief.lacunarity, relief.noise)
        # Features far wider than the region would leave it bare.
        scale = min(relief.scale * fit, 2.6 * self.distances[region].depth) if region else relief.scale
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
        field = self.distances[region]
        blend = self.kinds[region].relief.blend
        foot = 0.8 * blend * field.reach
        weight = np.clip((distance + foot) / (blend * field.depth + foot), 0, 1)
        # Half of this profile is a cone, which keeps a crest along the middle of the region.
        weight = 0.5 * blend * weight * weight + (1 - 0.5 * blend) * smoothstep(weight)
        weight *= smoothstep(slack / min(0.8 * field.depth, _SHELF * self._extent))
        height += weight * self.own_heights(region, grid, window)

    def _add_table(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """A crag or a plateau: scree, then a broken face, then a top that does not follow the ground below."""
        field = self.distances[region]
        side = self.kinds[region].relief.blend * field.depth
        spurs = fractal(*grid.axes(window), self._generator(region, 1), 2.2 * side, 4, 0.45, finest=3 * grid.cell)
        inward = distance / side + 0.11 * spurs * smoothstep(1 + 2 * distance / field.reach)
        scree = smoothstep((distance + field.reach) / (field.reach + side)) ** 2.5
        weight = (0.35 * scree + 0.65 * smoothstep(1.25 * inward + 0.1)) * smoothstep(slack / (0.6 * side))
        if region not in self.levels:
            self.levels[region] = self._under(region, grid, height, window, 0.8)
        height += weight * (
            self.own_heights(region, grid, window)
            + 0.85 * np.clip(self.levels[region] - height, -0.5 * side, 0.35 * side)
        )

    def _add_cliffs(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """Downs that slope gently inland, and that the water has cut off."""
        reach = self.distances[region].reach
        weight = smoothstep((distance + reach) / (0.85 * reach))
        face = _CLIFF_FACE * self._extent
        stacks = fractal(*grid.axes(window), self._generator(region, 1), 4 * face, 3, 0.5, finest=2 * grid.cell)
        height += weight * smoothstep(slack / face * np.exp(0.35 * stacks)) * self.own_heights(region, grid, window)

    def _sink_sea(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """A sea beside the land, which slopes down to it."""
        field, level = self.distances[region], self.levels[region]
        variety = np.exp(0.3 * fractal(*grid.axes(window), self._generator(region, 1), field.reach, 3))
        inland = np.clip(-distance / field.reach, 0, 1)
        rise = 1 - (1 - inland) ** (2.2 * variety)
        shelf = smoothstep(distance / min(field.depth, _SHELF * self._extent))
        land = rise * np.maximum(height - level, 2e-4 * self._extent)
        height[:] = level + np.where(distance > 0, self.own_heights(region, grid, window) * shelf, land)

    def _raise_island(
        self, region: int, grid: SampleGrid, window: Window, distance: Floats, height: Floats, slack: Floats
    ) -> None:
        """Land in water. Its shore is steep in places and gentle in others, and shelves under the water."""
        field, level = self.distances[region], self.levels[region]
        variety = np.exp(0.45 * fractal(*grid.axes(window), self._generator(region, 1), 2 * field.depth, 3))
        width = 0.5 * self.kinds[region].relief.blend * field.depth * variety
        inland = np.maximum(distance, 0)
        rise = 1 - np.exp(-inland / width)
        rise *= 0.3 + 0.7 * np.minimum(inland / (0.3 * width), 1)
        if self.kinds[region].traits.form == "cliffs":
            rise = smoothstep(inland / (_CLIFF_FACE * self._extent))
        land = rise * np.maximum(self.own_heights(region, grid, window), 2e-4 * self._extent)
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
        """A lake's basin, or a town that holds other regions, with banks that meet the ground around it."""
        field, wet = self.distances[region], self.kinds[region].relief.water
        if region not in self.levels:
            self.levels[region] = self._under(region, grid, height, window, 0.04 if wet else 0.45)
        level, outside = self.levels[region], np.maximum(-distance, 0)
        # The artist's own ground is changed as little as may be.
        reach = field.reach * (0.25 if self._survey else 0.7 if wet else 1)
        bank = np.clip(outside + slack, 1e-3, reach)
        weight = smoothstep(outside / bank)
        own = self.own_heights(region, grid, window)
        if wet:
            # Higher ground slopes down to the water; lower ground is held back by a broad, low bank.
            weight = np.where(height > level, 0.35 * np.minimum(outside / bank, 1) + 0.65 * weight, weight**2)
            banks = level + (height - level) * weight + 0.04 * outside * (1 - smoothstep(outside / bank))
            shelving = smoothstep(distance / (0.6 * field.depth)) if np.ptp(own) else 1
            height[:] = np.where(distance > 0, level + own * shelving, banks)
        else:
            height += (level + own - height) * (1 - weight)

    def _under(self, region: int, grid: SampleGrid, height: Floats, window: Window, quantile: float) -> float:
        """Of the ground along the outline."""
        rim = grid.to_cells(shapely.get_coordinates(shapely.segmentize(self.distances[region].outline, grid.cell)))
        rim = rim.round().clip(0, grid.size - 1).astype(int) - [window[0].start, window[1].start]
        return float(np.quantile(height[tuple(rim.T)], quantile))

    def _cover(self, region: int, grid: SampleGrid, window: Window, distance: Floats, is_shore: bool) -> np.ndarray:
        if is_shore:
            return np.where(distance > 0, np.uint8(255), np.uint8(0))
        depth = self.distances[region].depth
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
