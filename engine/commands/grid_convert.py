"""`levelsmith grid convert`: a plan, a level, a dungeon or a terrain in, a MovingAI map out."""

import dataclasses
from pathlib import Path

from ..arrays import Floats, Mask
from ..errors import InputError
from ..grids.result import GridResult
from ..grids.settings import MAX_SIDE, ConvertSettings
from ..maps.geometry.settings import FloorSettings, MeshFileSettings
from ..maps.settings import MapSettings
from ..notes import Note
from ..progress import Progress
from ..results import RESULT_FILE, read_result
from ..templates import resolve
from ..terrain.rasters import read_height, read_water
from ..terrain.result import TerrainResult
from ..terrain.snapshots.snapshot import SNAPSHOT_FILE, TerrainSnapshot
from .grid import reopen_grid, write_grid
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> GridResult:
    source = Path(request.input)
    source = source / RESULT_FILE if source.is_dir() else source
    if source.name == SNAPSHOT_FILE:
        return _from_snapshot(source, request, folder)
    if source.name == RESULT_FILE:
        document = read_result(source.parent)
        if document.get("command") in TerrainResult.COMMANDS:
            result = TerrainResult.from_json(document, source)
            height = read_height(source.parent, result)
            return _from_terrain(height, read_water(source.parent, result), result.cell_size, request, folder)
        if document.get("command") not in ("dungeon", "level"):
            raise InputError(f"{source} is the result of neither a dungeon nor a terrain; give a plan or a level.")
    if resolve(request.input).suffix.lower() == ".toml":
        raise InputError("A world has no ground yet; build it with `levelsmith terrain`, and give the result's folder.")
    return _from_floor(request, folder, progress)


def _from_snapshot(file: Path, request: Request, folder: Path) -> GridResult:
    from ..terrain.snapshots.standing import standing_terrain

    terrain = standing_terrain(TerrainSnapshot.read(file))
    result = _from_terrain(terrain.height, terrain.water, terrain.grid.cell, request, folder)
    return dataclasses.replace(result, notes=terrain.notes + result.notes)


def _from_terrain(height: Floats, water: Mask, cell: float, request: Request, folder: Path) -> GridResult:
    from ..grids.converting import grid_of_terrain

    spacing = ConvertSettings.among(request.settings).spacing or 0
    stride = min(max(1 + (len(height) - 1) // MAX_SIDE, round(spacing / cell)), len(height) // 2)
    steepest = FloorSettings.among(request.settings).slope
    grid = grid_of_terrain(height[::stride, ::stride], water[::stride, ::stride], cell * stride, steepest)
    return dataclasses.replace(write_grid(grid, request, folder), cell_size=cell * stride)


def _from_floor(request: Request, folder: Path, progress: Progress) -> GridResult:
    import numpy as np
    import shapely

    from ..grids.converting import grid_of_floor
    from ..maps.describing import write_plan_file
    from .tour_input import load_tour_input

    settings = ConvertSettings.among(request.settings)
    everywhere = dataclasses.replace(request, settings={**request.settings, "radius": 0, "ignore_locks": True})
    loaded = load_tour_input(everywhere, progress).floor
    write_plan_file(loaded.map, folder)
    layers, eye, notes = loaded.map.layers, loaded.eye_height, []
    heights = np.array([np.median(layer.heights.values) if layer.heights else 0 for layer in layers])
    if settings.storey is not None and not loaded.map.is_flat:
        layers = tuple(
            layer for layer, height in zip(layers, heights, strict=True) if abs(height - settings.storey) <= eye
        )
        if not layers:
            raise InputError(
                f"There is no floor near a height of {settings.storey:g} m; "
                f"it runs from {heights.min():.3g} to {heights.max():.3g} m."
            )
    elif np.ptp(heights) > eye:
        text = "All storeys are drawn as one, so any that cross now join; choose one with --storey."
        notes.append(Note("storeys-merged", text))
    grid, corner, cell = grid_of_floor(shapely.union_all([layer.walk for layer in layers]), settings.spacing)
    result = write_grid(grid, request, folder)
    return dataclasses.replace(result, notes=notes + result.notes, cell_size=cell, top_left=corner)


CONVERT = Command(
    "grid convert",
    "Turn a plan, a level, a dungeon or a terrain into a map",
    "whatever can be toured, or a terrain's result",
    (ConvertSettings, MapSettings, MeshFileSettings, FloorSettings),
    _work,
    reads_results=True,
    reopen=reopen_grid,
)
