"""A terrain as the files of a folder, and back. Reading generates nothing."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..results import RESULT_FILE
from .estimated_shapes import estimate_shapes
from .grid import SampleGrid
from .ground.rivers import River, river_cells
from .layers import read_layers, write_layers
from .layout.placing import CROWDED, RegionLayout
from .model import Terrain
from .rasters import REGIONS_FILE, damaged, read_height, read_regions, read_water, write_rasters
from .result import TerrainResult
from .rules.graph import Region, RegionGraph
from .settings import LAYERS_FILE
from .shapes import SHAPES_FILE, TerrainShapes, read_shapes, write_shapes
from .terrain import variant_seed
from .world import World
from .world_file import parse_world


def write_terrain(terrain: Terrain, folder: Path) -> None:
    """Its files, but for the result, which must name SHAPES_FILE, and LAYERS_FILE if it has layers."""
    write_rasters(terrain.height, terrain.regions, terrain.water, folder)
    widths = [river.widths for river in terrain.rivers]
    write_shapes(TerrainShapes(terrain.layout.outlines, terrain.covers, widths), folder / SHAPES_FILE)
    if terrain.layers:
        write_layers(terrain.layers, folder / LAYERS_FILE)


def read_terrain(folder: Path, result: TerrainResult | None = None) -> Terrain:
    """The terrain as `build_terrain` gave it. Give the folder's `result` if it has been read already.

    The first release stored no outlines, soft edges or river widths. For its results, those three are estimates.
    """
    result = result or TerrainResult.read(folder / RESULT_FILE)
    world = _world_of(result, folder / RESULT_FILE)
    grid = SampleGrid(result.size, result.extent)
    height = read_height(folder, result)
    regions = read_regions(folder, result)
    water = read_water(folder, result)
    graph = RegionGraph(
        tuple(Region(one.id, one.type, one.parent, one.name, one.drawn) for one in result.regions), tuple(result.links)
    )
    if result.shapes:
        shapes = read_shapes(folder / result.shapes, result)
    elif np.bincount(regions.ravel(), minlength=len(result.regions)).all():
        shapes = estimate_shapes(world, graph, grid, regions, result.rivers)
    else:
        raise damaged(folder / REGIONS_FILE, "lacks one of the result's regions")
    rivers = [
        River(course.path, course.joins_at, widths, course.line)
        for course, widths in zip(result.rivers, shapes.river_widths, strict=True)
    ]
    return Terrain(
        world=world,
        graph=graph,
        layout=RegionLayout(shapes.outlines, [note for note in result.notes if note.code == CROWDED]),
        grid=grid,
        height=height,
        regions=regions,
        water=water,
        river=river_cells(grid, rivers) & ~water,
        levels={one.id: one.water_level for one in result.regions if one.water_level is not None},
        anchors=[one.cell for one in result.regions],
        rivers=rivers,
        roads=result.roads,
        covers=shapes.covers,
        seed=variant_seed(result.seed, result.variant),
        notes=result.notes,
        lines=result.lines or [],
        layers=read_layers(folder / result.layers) if result.layers else None,
    )


def _world_of(result: TerrainResult, file: Path) -> World:
    world = parse_world(result.world, f"the world in {file}", result.extent)
    if unknown := {region.type for region in result.regions}.difference(world.types):
        raise InputError(f'The world in {file} lacks the type "{min(unknown)}" of a region; build the terrain again.')
    named = {road.line for road in result.roads} | {river.line for river in result.rivers}
    if not named <= {None, *range(len(world.lines))}:
        raise InputError(f"The world in {file} lacks the line of a road or a river; build the terrain again.")
    return world
