"""The Export button: a terrain in a scene, as the files for a game engine."""

import dataclasses
from pathlib import Path

from ..errors import LevelsmithError
from ..notes import Note
from ..progress import Progress, portion
from ..terrain.export import ExportLayers, export
from ..terrain.result import TerrainResult, terrain_summary
from ..terrain.settings import TerrainOutputSettings, TerrainSettings
from ..terrain.snapshots.checking import differences
from ..terrain.snapshots.snapshot import GENERATOR_CHANGED, NOT_STORED, TerrainSnapshot
from ..terrain.snapshots.standing import standing_terrain
from ..terrain.surface import dress
from ..terrain.terrain import build_terrain, solve_graphs
from ..terrain.world_file import parse_world
from .job import Request
from .terrain_links import with_links


def export_snapshot(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    snapshot = TerrainSnapshot.read(Path(request.input))
    if TerrainSettings.among(request.settings).size == snapshot.size:
        progress(0, "Reading the terrain")
        layers, result = standing_terrain(snapshot).for_export()
    else:
        layers, result = _at_another_size(snapshot, request, folder, portion(progress, 0, 0.8))
    if TerrainOutputSettings.among(request.settings).road_camera and result.journey is None:
        text = "An earlier Levelsmith saved this terrain without its journey, so result.json has none."
        result = dataclasses.replace(result, notes=[*result.notes, Note(NOT_STORED, text)])
    progress(0.8, "Writing the files")
    summary = terrain_summary(result.regions, result.roads, result.rivers, result.extent, layers.height)
    return dataclasses.replace(result, summary=summary, export=export(layers, folder), shapes=None, other_worlds=[])


def _at_another_size(
    snapshot: TerrainSnapshot, request: Request, folder: Path, progress: Progress
) -> tuple[ExportLayers, TerrainResult]:
    world = parse_world(snapshot.world)
    settings = TerrainSettings.among(request.settings)
    graph = solve_graphs(world, settings, request.seed, portion(progress, 0, 0.05))[snapshot.variant]
    # Two sizes differ in their detail, so only the terrain's own can show that the generator is the same.
    own_size = dataclasses.replace(settings, size=snapshot.size)
    try:
        checking = portion(progress, 0.05, 0.4)
        notes = differences(snapshot, build_terrain(world, own_size, request.seed, checking, graph, snapshot.variant))
    except LevelsmithError as error:
        text = f"Another size is generated again from the seed, and may not be the terrain in the scene. {error}"
        notes = [Note(GENERATOR_CHANGED, text)]
    terrain = build_terrain(world, settings, request.seed, portion(progress, 0.4, 0.9), graph, snapshot.variant)
    result = TerrainResult.of(terrain, snapshot.world, snapshot.variant)
    result = with_links(result, terrain, request, folder, portion(progress, 0.9, 1))
    return ExportLayers.of(terrain, dress(terrain)), dataclasses.replace(result, notes=result.notes + notes)
