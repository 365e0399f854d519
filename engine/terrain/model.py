"""A finished terrain."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..notes import Note
from .grid import SampleGrid
from .ground.rivers import River
from .layers import Layers
from .layout.placing import RegionLayout
from .result import LandLine, Road
from .rules.graph import RegionGraph
from .world import World


@dataclass(frozen=True)
class Terrain:
    """`height`, `regions`, `water` and `river` are (size, size), indexed [row, column] as `grid` lays them out."""

    world: World
    graph: RegionGraph
    layout: RegionLayout
    grid: SampleGrid
    height: Floats
    regions: Ints
    water: Mask
    river: Mask
    levels: dict[int, float]
    """The surface of each sea and lake."""
    anchors: list[tuple[int, int]]
    """A cell deep inside each region; or, under a rule of sight, the one that sees or is seen."""
    rivers: list[River]
    roads: list[Road]
    covers: dict[int, tuple[tuple[slice, slice], np.ndarray]]
    seed: int
    notes: list[Note]
    lines: list[LandLine] = field(default_factory=list)
    layers: Layers | None = None
    """The artist's sculpting, which `height` and `water` include, and painting."""

    def waters_over(self, water: Mask) -> Ints:
        """The sea or lake over each of these samples, and -1 elsewhere."""
        around: list[int] = []
        for region in self.graph.regions:
            outer = -1 if region.parent is None else around[region.parent]
            is_surface = region.id in self.levels and region.parent not in self.levels
            around.append(region.id if is_surface else outer)
        return np.where(water, np.array(around, np.int16)[self.regions], np.int16(-1))

    def water_at(self, height: Floats) -> Mask:
        """With other heights. Ground that is raised out of a sea or lake is dry, and an island dug below it is wet."""
        levels: list[float] = []
        for region in self.graph.regions:
            around = -np.inf if region.parent is None else levels[region.parent]
            levels.append(self.levels.get(region.id, around))
        changed = height != self.height
        water = self.water.copy()
        water[changed] = height[changed] < np.array(levels)[self.regions[changed]]
        return water
