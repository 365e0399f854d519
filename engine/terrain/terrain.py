"""A world's graph and layout, made into ground."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely
from scipy import ndimage

from ..arrays import Floats, Ints, Mask
from ..notes import Note, Subject
from ..progress import Progress, portion, silent
from .grid import SampleGrid
from .ground.cells import covered, innermost_cell, region_cells, too_coarse
from .ground.erosion import BASE_SIZE, eroded
from .ground.relief import ReliefField
from .ground.rivers import River, cut_rivers, river_cells, river_courses
from .ground.roads import RoadBuilder
from .landforms import defaults
from .layout.drawn import nesting_of
from .layout.placing import RegionLayout, has_room, lay_out
from .result import Road
from .rules.graph import RegionGraph
from .rules.variants import different_graphs
from .settings import TerrainSettings
from .world import World

_FREEBOARD = 1e-5
"""The least that land stands above the water beside it, as a share of the extent."""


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
    """A cell deep inside each region."""
    rivers: list[River]
    roads: list[Road]
    covers: dict[int, tuple[tuple[slice, slice], np.ndarray]]
    seed: int
    notes: list[Note]


def solve_graphs(world: World, settings: TerrainSettings, seed: int, progress: Progress = silent) -> list[RegionGraph]:
    """`settings.worlds` graphs, no two of which are isomorphic."""
    graph_seed = next(choice for choice in (settings.graph_seed, settings.layout_seed, seed) if choice is not None)
    return different_graphs(world, settings.worlds, graph_seed, nesting_of(world), progress, partial(has_room, world))


def variant_seed(seed: int, variant: int) -> int:
    """Above every seed that can be typed, so that a run's further worlds repeat no other run's."""
    return seed + (variant << 64)


def build_terrain(
    world: World,
    settings: TerrainSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    graph: RegionGraph | None = None,
    variant: int = 0,
) -> Terrain:
    """The terrain of the first graph for this seed, or of `graph`. Each `variant` has other outlines and noise."""
    settings = settings or TerrainSettings()
    graph = graph or solve_graphs(world, settings, seed, portion(progress, 0, 0.1))[0]
    layout_seed = seed if settings.layout_seed is None else settings.layout_seed
    layout = lay_out(world, graph, variant_seed(layout_seed, variant), portion(progress, 0.1, 0.2))
    seed = variant_seed(seed, variant)
    climate, outlines = world.climate, layout.outlines
    grid, base_grid = SampleGrid(settings.size, climate.extent), SampleGrid(BASE_SIZE, climate.extent)
    ids = region_cells(graph, outlines, grid)

    anchors = [
        innermost_cell(ids, region, grid.window(shape.bounds, grid.cell)) for region, shape in enumerate(outlines)
    ]

    relief = ReliefField(world, graph, outlines, seed)
    base = relief.draw(base_grid, portion(progress, 0.2, 0.25))
    ground = base if grid == base_grid else relief.draw(grid, portion(progress, 0.25, 0.45))
    is_wet = np.array([kind.relief.water for kind in relief.kinds])
    is_level = np.array([kind.relief.level for kind in relief.kinds]) & ~is_wet
    water, base_ids = is_wet[ids], _rough_cells(outlines, base_grid)
    base_height, height = base.height, ground.height.copy()
    if climate.erosion and not settings.no_erosion:
        stage = portion(progress, 0.45, 0.8)
        base_height, height = eroded(
            base, ground, water, is_wet[base_ids], climate.extent, climate.erosion, seed, stage
        )

    progress(0.8, "Running rivers")
    levels = {region: level for region, level in relief.levels.items() if is_wet[region]}
    surface = np.array([levels.get(region.id, np.nan) for region in graph.regions], np.float32)[ids]
    fixed = is_level[ids]
    notes = [*layout.notes, *_height_notes(world, graph, relief, height, anchors)]
    _settle(grid, height, surface, ids, relief)
    rivers = []
    if climate.rivers and not settings.no_erosion:
        courses = river_courses(base_grid, base_height, is_wet[base_ids], is_level[base_ids], climate.rivers, seed)
        shore = _shore_heights(grid, surface)
        rivers = cut_rivers(grid, height, surface, fixed, courses, base_grid.cell)
        _keep_shores(height, shore, rivers)

    river = river_cells(grid, rivers) & ~water
    roads = list(_roads(graph, outlines, grid, height, water, river, anchors, portion(progress, 0.87, 1)))
    return Terrain(
        world,
        graph,
        layout,
        grid,
        height,
        ids,
        water,
        river,
        levels,
        anchors,
        rivers,
        roads,
        ground.covers,
        seed,
        notes,
    )


def _height_notes(
    world: World, graph: RegionGraph, relief: ReliefField, height: Floats, anchors: list[tuple[int, int]]
) -> Iterator[Note]:
    """Where a height that the artist set cannot be had."""
    for region, kind in zip(graph.regions, relief.kinds, strict=True):
        if list(kind.relief.height) == defaults(kind.landform, world.climate.extent)["height"]:
            continue
        about = [Subject("region", region.id)]
        if relief.fit(region.id) < 0.5:
            text = f"{region.name} is wide enough for only {relief.fit(region.id):.0%} of its height; raise its size."
            yield Note("region-too-narrow", text, about)
        around: int | None = region.id
        while around is not None and not relief.kinds[around].relief.water:
            around = graph.regions[around].parent
        if around not in (None, region.id) and height[anchors[region.id]] < relief.levels[around or 0]:
            text = f"{region.name} would lie below {graph.regions[around or 0].name}, and stops at the water's level."
            yield Note("region-below-water", text, [*about, Subject("region", around or 0)])


def _roads(
    graph: RegionGraph,
    outlines: list[shapely.Polygon],
    grid: SampleGrid,
    height: Floats,
    water: Mask,
    river: Mask,
    anchors: list[tuple[int, int]],
    progress: Progress,
) -> Iterator[Road]:
    if not graph.links:
        return
    builder = RoadBuilder(grid, height, water, river)
    for done, (first, second) in enumerate(graph.links):
        progress(done / len(graph.links), "Laying roads")
        road = builder.build((first, second), anchors[first], anchors[second])
        if road is None:
            names = f"{graph.regions[first].name} to {graph.regions[second].name}"
            raise too_coarse(grid, outlines, f"the road from {names} cannot keep clear of the water")
        yield road


def _rough_cells(outlines: list[shapely.Polygon], grid: SampleGrid) -> Ints:
    """The innermost region of each sample, on a grid where small ones may be lost."""
    ids = np.zeros((grid.size, grid.size), np.int32)
    for region, outline in list(enumerate(outlines))[1:]:
        window = grid.window(outline.bounds, grid.cell)
        ids[window][covered(outline, grid, window)] = region
    return ids


def _settle(grid: SampleGrid, height: Floats, surface: Floats, ids: Ints, relief: ReliefField) -> None:
    """Make every cell agree with its region: beds under water, flat floors flat, and shores above the water."""
    flats = np.full(len(relief.kinds), np.nan, np.float32)
    for region, kind in enumerate(relief.kinds):
        if relief.is_flat(region) and kind.relief.height[0] == kind.relief.height[1]:
            flats[region] = relief.levels[region] + kind.relief.height[0]
    flat = ~np.isnan(flats)[ids]
    height[flat] = flats[ids[flat]]
    np.fmin(height, surface - _FREEBOARD * grid.extent, out=height)
    # Land in water stands above it throughout, so no hollow of an island shows the sea.
    floors = np.full(len(relief.kinds), -np.inf, np.float32)
    for region in range(1, len(floors)):
        parent = relief.parent_of(region)
        if not relief.kinds[region].relief.water:
            floors[region] = relief.levels[parent] if relief.kinds[parent].relief.water else floors[parent]
    np.maximum(height, floors[ids] + _FREEBOARD * grid.extent, out=height)
    _keep_shores(height, _shore_heights(grid, surface), [])


def _shore_heights(grid: SampleGrid, surface: Floats) -> tuple[tuple[Ints, Ints], Floats]:
    """The dry cells that touch water, and the least height of each."""
    water = ~np.isnan(surface)
    rows, columns = np.nonzero(ndimage.maximum_filter(water, 3) & ~water)
    beside = [
        surface[np.clip(rows + down, 0, grid.size - 1), np.clip(columns + across, 0, grid.size - 1)]
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
    ]
    return (rows, columns), np.fmax.reduce(beside) + _FREEBOARD * grid.extent


def _keep_shores(height: Floats, shore: tuple[tuple[Ints, Ints], Floats], rivers: list[River]) -> None:
    """Raise shores to their least height. A river's bed is already above the water that it meets."""
    beds = [(tuple(river.path.T), height[tuple(river.path.T)]) for river in rivers]
    height[shore[0]] = np.maximum(height[shore[0]], shore[1])
    for cells, bed in beds:
        height[cells] = bed
