"""The Export, Scatter and Check Sculpt buttons, which work on a terrain as it stands in a scene."""

import dataclasses
from pathlib import Path

from ..errors import InputError, LevelsmithError
from ..notes import Note
from ..progress import Progress, portion
from ..terrain.export import ExportLayers
from ..terrain.layers import write_layers
from ..terrain.result import TerrainResult, terrain_summary
from ..terrain.settings import LAYERS_FILE, TerrainOutputSettings, TerrainSettings
from ..terrain.snapshots.checking import differences
from ..terrain.snapshots.from_pack import TerrainFromPack
from ..terrain.snapshots.packing import unpack, unpack_dungeons
from ..terrain.snapshots.snapshot import GENERATOR_CHANGED, NOT_STORED, TerrainSnapshot
from ..terrain.snapshots.standing import layers_of, standing_terrain
from ..terrain.sources.opening import world_in
from ..terrain.surface import dress
from ..terrain.terrain import build_terrain, solve_graphs
from .job import Request
from .terrain_links import with_links
from .terrain_outputs import TerrainOutputs


def check_snapshot(request: Request) -> TerrainResult:
    """Its notes say which rules the sculpting breaks."""
    standing = standing_terrain(TerrainSnapshot.read(Path(request.input)))
    if not isinstance(standing, TerrainFromPack):
        raise InputError("An earlier Levelsmith saved this terrain with no record of its heights; generate it again.")
    return dataclasses.replace(
        standing.result, notes=standing.checked_notes(), shapes=None, layers=None, other_worlds=[]
    )


def scatter_snapshot(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    outputs = TerrainOutputs(request)
    progress(0, "Reading the terrain")
    layers, result = standing_terrain(TerrainSnapshot.read(Path(request.input))).for_export()
    result = dataclasses.replace(result, notes=[], shapes=None, layers=None, other_worlds=[])
    return outputs.finish(layers, result, folder, portion(progress, 0.15, 1))


def export_snapshot(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    outputs = TerrainOutputs(request)
    snapshot = TerrainSnapshot.read(Path(request.input))
    if TerrainSettings.among(request.settings).size == snapshot.size:
        progress(0, "Reading the terrain")
        layers, result = standing_terrain(snapshot).for_export()
        if snapshot.packed:
            unpack_dungeons(snapshot.packed, folder)
    else:
        layers, result = _at_another_size(snapshot, request, folder, portion(progress, 0, 0.5))
    if TerrainOutputSettings.among(request.settings).road_camera and result.journey is None:
        text = "An earlier Levelsmith saved this terrain without its journey, so result.json has none."
        result = dataclasses.replace(result, notes=[*result.notes, Note(NOT_STORED, text)])
    if layers.edits:
        write_layers(layers.edits, folder / LAYERS_FILE)
    return dataclasses.replace(
        outputs.finish(layers, result, folder, portion(progress, 0.5, 1)),
        summary=terrain_summary(result.regions, result.roads, result.rivers, result.extent, layers.height),
        shapes=None,
        layers=LAYERS_FILE if layers.edits else None,
        other_worlds=[],
    )


def _at_another_size(
    snapshot: TerrainSnapshot, request: Request, folder: Path, progress: Progress
) -> tuple[ExportLayers, TerrainResult]:
    world = world_in(folder, snapshot.world)
    settings, variant = TerrainSettings.among(request.settings), snapshot.variant
    graph = solve_graphs(world, settings, request.seed, portion(progress, 0, 0.05))[variant]
    # Two sizes differ in their detail, so only the terrain's own can show that the generator is the same.
    own_size = dataclasses.replace(settings, size=snapshot.size)
    packed = unpack(snapshot.packed)[0] if snapshot.packed else None
    try:
        stage = portion(progress, 0.05, 0.4)
        again = build_terrain(world, own_size, request.seed, stage, graph, variant, packed.layers if packed else None)
        notes = differences(snapshot, packed, again)
    except LevelsmithError as error:
        text = f"Another size is generated again from the seed, and may not be the terrain in the scene. {error}"
        notes = [Note(GENERATOR_CHANGED, text)]
    terrain = build_terrain(
        world, settings, request.seed, portion(progress, 0.4, 0.9), graph, variant, layers_of(snapshot)
    )
    result = TerrainResult.of(terrain, snapshot.world, variant)
    result = with_links(result, terrain, request, folder, portion(progress, 0.9, 1))
    return ExportLayers.of(terrain, dress(terrain)), dataclasses.replace(result, notes=result.notes + notes)
