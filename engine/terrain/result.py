"""A terrain's result. Its rasters lie in files beside it."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..documents import Malformed, optional
from ..results import Result
from ..words import figure, plural
from .settings import MAX_SIZE

if TYPE_CHECKING:
    from .model import Terrain

_MOST_NOTES = 40
_PLAIN_NAME = re.compile(r"\w[\w.-]*")
"""Of a file or folder inside the result's own."""
_KEY_COLUMNS = 6


@dataclass(frozen=True)
class PlacedRegion:
    id: int
    type: str
    parent: int | None
    name: str
    cell: tuple[int, int]
    """One that lies deep inside it; or, under a rule of sight, the one that sees or is seen."""
    water_level: float | None = optional()
    drawn: int | None = optional()
    """The number of the world's outline that it has, if the artist drew it."""


@dataclass(frozen=True)
class Road:
    link: tuple[int, int]
    path: Ints
    """(N, 2) neighbouring cells, none of which touches a sea or lake."""
    bridges: list[tuple[int, int]]
    """The first and last place in `path` of each river crossing. Both are on the ground."""
    line: int | None = optional()
    """The number of the world's line that it is, if it is one."""


@dataclass(frozen=True)
class RiverCourse:
    path: Ints
    """(N, 2) neighbouring cells, from source to mouth."""
    joins_at: int
    """From this place on, the path is in a sea or lake, or shared with the river that it joins."""
    line: int | None = optional()


@dataclass(frozen=True)
class LandLine:
    """A valley, a ridge or a cliff."""

    kind: str
    line: int
    points: Floats
    """(N, 2) metres from the middle of the map."""


@dataclass(frozen=True)
class EntranceSite:
    region: int
    cell: tuple[int, int]
    position: tuple[float, float, float]
    heading: float
    """The way that its door faces, about downhill, in degrees from +X."""


@dataclass(frozen=True)
class DungeonStairs:
    """They wind down from an entrance to a doorway of its dungeon."""

    room: int
    """The placement in whose stead they stand."""
    door: tuple[float, float, float]
    """The middle of the doorway's sill, on the terrain."""
    width: float
    height: float


@dataclass(frozen=True)
class Entrance(EntranceSite):
    folder: str
    """Has the result of its dungeon."""
    offset: tuple[float, float, float]
    """Moves that dungeon under the entrance."""
    stairs: DungeonStairs | None = optional()


@dataclass(frozen=True)
class Journey:
    stops: list[int]
    """The regions in the order in which they are come to. Some are passed again."""
    flights: list[tuple[int, int]]
    keys: Floats
    """(N, 6): seconds, x, y, z, and the heading and pitch in degrees."""


@dataclass(frozen=True)
class EyeView:
    name: str
    position: tuple[float, float, float]
    heading: float
    pitch: float
    """Both in degrees."""


@dataclass(frozen=True)
class TerrainExport:
    """What an importer needs to know of the files for game engines."""

    size: int
    extent: float
    cell_size: float
    low: float
    high: float
    splats: dict[str, list[str]]
    """The types in the channels of each file."""
    engine: str | None = optional()
    z_scale: float | None = optional()
    """What the engine's importer asks for: Unreal's Z scale, or else the metres from `low` to `high`."""
    tiles: int | None = optional()
    """Along a side."""
    weights: dict[str, str] | None = optional()
    """The file of each layer of the material."""
    instances: int | None = optional()


@dataclass(frozen=True, kw_only=True)
class TerrainResult(Result):
    COMMANDS = ("terrain",)

    extent: float
    cell_size: float
    snow_line: float
    regions: list[PlacedRegion]
    links: list[tuple[int, int]]
    roads: list[Road]
    rivers: list[RiverCourse]
    lines: list[LandLine] | None = optional()
    entrances: list[Entrance] = field(default_factory=list)
    journey: Journey | None = optional()
    views: list[EyeView] | None = optional()
    world: str
    """The text of its file."""
    variant: int = 0
    """Which world of the run this is."""
    shapes: str | None = optional()
    """The file with its outlines, soft edges and river widths. The first release wrote none."""
    layers: str | None = optional()
    """The file with the artist's sculpting and painting, which the rasters include."""
    export: TerrainExport | None = optional()
    other_worlds: list[str] = field(default_factory=list)
    """The folders of the run's further worlds."""

    @property
    def figures(self) -> dict[str, float]:
        """For a batch to sort by. Lengths are metres."""

        def length(lines: list[Road] | list[RiverCourse]) -> int:
            return round(self.cell_size * sum(np.linalg.norm(np.diff(one.path, axis=0), axis=1).sum() for one in lines))

        return {
            "regions": len(self.regions),
            "roads": len(self.roads),
            "road_length": length(self.roads),
            "bridges": sum(len(road.bridges) for road in self.roads),
            "rivers": len(self.rivers),
            "river_length": length(self.rivers),
        }

    def __post_init__(self) -> None:
        """Its parts must agree, so that no later stage trips over a file that was edited or cut."""
        if not (self.cell_size > 0 and 1 <= self.extent / self.cell_size < MAX_SIZE):
            raise Malformed("its extent and its cell size do not fit each other")
        if self.variant < 0 or self.seed < 0:
            raise Malformed("its seed or its variant is below 0")
        self._check_regions()
        self._check_lines()
        names = [*self.other_worlds, *(entrance.folder for entrance in self.entrances)]
        names += [file for file in (self.shapes, self.layers) if file is not None]
        if not all(map(_PLAIN_NAME.fullmatch, names)):
            raise Malformed("it names a file outside its own folder")

    @property
    def size(self) -> int:
        """How many samples lie along a side."""
        return round(self.extent / self.cell_size) + 1

    @classmethod
    def of(cls, terrain: "Terrain", world: str, variant: int = 0) -> "TerrainResult":
        """`world` is the text that `terrain.world` was read from."""
        grid = terrain.grid
        regions = [
            PlacedRegion(one.id, one.type, one.parent, one.name, cell, terrain.levels.get(one.id), one.drawn)
            for one, cell in zip(terrain.graph.regions, terrain.anchors, strict=True)
        ]
        rivers = [RiverCourse(river.path, river.own, river.line) for river in terrain.rivers]
        return cls(
            summary=terrain_summary(regions, terrain.roads, rivers, grid.extent, terrain.height),
            notes=terrain.notes[:_MOST_NOTES],
            extent=grid.extent,
            cell_size=grid.cell,
            snow_line=terrain.world.climate.snow_line,
            regions=regions,
            links=list(terrain.graph.links),
            roads=terrain.roads,
            rivers=rivers,
            lines=terrain.lines or None,
            world=world,
            variant=variant,
        )

    def _check_regions(self) -> None:
        for number, region in enumerate(self.regions):
            is_nested = region.parent in range(number) if number else region.parent is None
            if region.id != number or not is_nested:
                raise Malformed("its regions are not numbered in order, each after its parent")
            if not all(0 <= part < self.size for part in region.cell):
                raise Malformed(f"{region.name} lies off the map")
        named = [region for link in (*self.links, *(road.link for road in self.roads)) for region in link]
        named += [entrance.region for entrance in self.entrances]
        if not all(0 <= region < len(self.regions) for region in named):
            raise Malformed("a link or an entrance names a region that it lacks")

    def _check_lines(self) -> None:
        for path in (*(road.path for road in self.roads), *(river.path for river in self.rivers)):
            is_cells = path.dtype.kind == "i" and path.shape[1:] == (2,) and len(path) > 1
            if not is_cells or path.min() < 0 or path.max() >= self.size:
                raise Malformed("a road or a river is not a line of cells on the map")
        if not all(0 <= first <= last < len(road.path) for road in self.roads for first, last in road.bridges):
            raise Malformed("a bridge is not on its road")
        if not all(0 < river.joins_at <= len(river.path) for river in self.rivers):
            raise Malformed("a river ends outside its own path")
        if self.journey and self.journey.keys.shape[1:] != (_KEY_COLUMNS,):
            raise Malformed("the keys of its journey are not rows of six numbers")


def dungeon_folder(region: int) -> str:
    return f"dungeon-{region}"


def terrain_summary(
    regions: list[PlacedRegion], roads: list[Road], rivers: list[RiverCourse], extent: float, height: Floats
) -> list[str]:
    bridges = sum(len(road.bridges) for road in roads)
    return [
        f"{plural(len(regions), 'region')}, {plural(len(roads), 'road')}",
        f"{plural(len(rivers), 'river')}, {plural(bridges, 'bridge')}",
        f"{figure(extent)} m wide, {figure(float(height.max()))} m high",
    ]
