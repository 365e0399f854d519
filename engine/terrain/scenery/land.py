"""What scenery is made from: a terrain as it stands, at the size of its mesh."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..export import ExportLayers
from ..grid import SampleGrid, picked, resized
from ..ground.rivers import River
from ..layers import COLOUR, Layers
from ..result import Entrance, PlacedRegion, Road, TerrainResult
from ..world import World

DRY = -1


@dataclass(frozen=True)
class Land:
    world: World
    seed: int
    grid: SampleGrid
    height: Floats
    waters: Ints
    """The sea or lake over each sample, or DRY."""
    masks: dict[str, np.ndarray]
    colours: np.ndarray
    is_marked: Mask
    """Where the colours show a road or a river, far wider than it is."""
    regions: list[PlacedRegion]
    roads: list[Floats]
    """(N, 3) each, from sample to sample. Z is NaN on a bridge."""
    links: list[tuple[int, int]]
    """The regions at the ends of each road."""
    rivers: list[Floats]
    """(N, 4) each: x, y, the bed and half of the width. A river comes before those that join it."""
    entrances: list[Entrance]
    edits: Layers

    @classmethod
    def of(cls, layers: ExportLayers, result: TerrainResult) -> "Land":
        grid = layers.grid
        edits = layers.edits or Layers()
        is_marked = (layers.road > 0) | ndimage.maximum_filter(layers.river, 3)
        if COLOUR in edits.paints:
            is_marked &= ~picked(edits.paints[COLOUR].is_painted, grid.size)
        return cls(
            world=layers.world,
            seed=layers.seed,
            grid=grid,
            height=layers.height,
            waters=layers.waters,
            masks=layers.masks,
            colours=layers.colours,
            is_marked=is_marked,
            regions=result.regions,
            roads=[_road_line(layers, road) for road in result.roads],
            links=[road.link for road in result.roads],
            rivers=[_river_line(layers, river) for river in layers.rivers],
            entrances=result.entrances,
            edits=edits,
        )

    def at_most(self, size: int) -> "Land":
        if self.grid.size <= size:
            return self
        return dataclasses.replace(
            self,
            grid=SampleGrid(size, self.grid.extent),
            height=resized(self.height, size),
            waters=picked(self.waters, size),
            masks={name: picked(mask, size) for name, mask in self.masks.items()},
            colours=picked(self.colours, size),
            is_marked=picked(self.is_marked, size),
        )

    @property
    def is_dry(self) -> bool:
        """Whether it is a desert, which has houses and plants of its own."""
        return self.world.types[self.world.root].landform in ("desert", "mesa")

    @cached_property
    def levels(self) -> Floats:
        """The surface of each region's water, or NaN. The last is for DRY."""
        return np.array([*(region.water_level for region in self.regions), None], np.float32)

    @cached_property
    def slope(self) -> Floats:
        """The rise for each metre."""
        return np.hypot(*np.gradient(self.height, self.grid.cell))

    def nearest(self, values: np.ndarray, places: Floats) -> np.ndarray:
        """A raster's values at the samples nearest to (N, 2) places."""
        return values.ravel()[self.grid.samples_at(places)]

    def holds(self, places: Floats) -> Mask:
        return np.abs(places).max(axis=1, initial=0) < self.grid.extent / 2

    def rng(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, 20, purpose])


def _road_line(layers: ExportLayers, road: Road) -> Floats:
    heights = layers.height[tuple(road.path.T)].astype(float)
    for first, last in road.bridges:
        heights[first + 1 : last] = np.nan
    return np.column_stack([layers.grid.to_metres(road.path), heights])


def _river_line(layers: ExportLayers, river: River) -> Floats:
    """It goes one sample on, into the water or the river that it joins."""
    path = river.path[: river.own + 1]
    half_widths = np.append(river.widths, river.widths[-1])[: len(path)] / 2
    return np.column_stack([layers.grid.to_metres(path), layers.height[tuple(path.T)], half_widths])
