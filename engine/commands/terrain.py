"""`levelsmith terrain`: a world's rules in, ground on which they hold out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..notes import distinct
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, RESULT_FILE, SCENE_FOLDER
from ..templates import resolve
from ..terrain.result import TerrainResult
from ..terrain.settings import LAYERS_FILE, SCENE_ARRAYS, SCENE_PACK, TerrainOutputSettings, TerrainSettings
from ..terrain.snapshots.snapshot import SNAPSHOT_FILE, TerrainSnapshot
from .job import Command, Request

if TYPE_CHECKING:
    from ..terrain.layers import Layers
    from ..terrain.model import Terrain
    from ..terrain.surface import Surface
    from .terrain_outputs import TerrainOutputs

_RULES_SHARE = 0.05
"""Of a run's time."""
_SHARE_ALONE = 0.85
_SHARE_BESIDE_SCENERY = 0.45
"""Of a world's time, what building its ground takes."""


def _work(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    if Path(request.input).name != SNAPSHOT_FILE:
        return _generate(request, folder, progress)
    from .terrain_export import check_snapshot, export_snapshot, scatter_snapshot

    if TerrainOutputSettings.among(request.settings).export:
        return export_snapshot(request, folder, progress)
    return scatter_snapshot(request, folder, progress) if request.for_scene else check_snapshot(request)


def _generate(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    from ..terrain.sources.opening import open_world
    from ..terrain.terrain import build_terrain, solve_graphs
    from .terrain_outputs import TerrainOutputs

    settings = TerrainSettings.among(request.settings)
    world, text = open_world(resolve(request.input))
    layers = _layers(request, settings)
    outputs = TerrainOutputs(request)
    built_by = _SHARE_BESIDE_SCENERY if outputs.has_scenery(settings.size) else _SHARE_ALONE
    progress(0, "Solving the rules")
    graphs = solve_graphs(world, settings, request.seed, portion(progress, 0, _RULES_SHARE))
    others = [f"world-{number}" for number in range(2, len(graphs) + 1)]
    building = portion(progress, _RULES_SHARE, 1)
    results = []
    for variant, (graph, name) in enumerate(zip(graphs, [".", *others], strict=True)):
        stage = portion(building, variant / len(graphs), (variant + 1) / len(graphs))
        terrain = build_terrain(
            world, settings, request.seed, portion(stage, 0, built_by), graph, variant, layers.get(variant)
        )
        own = dataclasses.replace(request, earlier=str(request.destination(folder) / name))
        (folder / name).mkdir(exist_ok=True)
        result = TerrainResult.of(terrain, text, variant)
        results.append(_write_world(terrain, result, own, outputs, folder / name, portion(stage, built_by, 1)))
    return dataclasses.replace(results[0], other_worlds=others)


def _layers(request: Request, settings: TerrainSettings) -> dict[int, "Layers"]:
    """For each world of the run. Among the add-on's further inputs are the terrains that the run replaces."""
    from ..terrain.layers import read_layers

    layers = {}
    if settings.layers:
        path = Path(settings.layers)
        layers[0] = read_layers(path / LAYERS_FILE if path.is_dir() else path)
    files = [file for file in map(Path, request.further_inputs) if file.name == SNAPSHOT_FILE]
    for snapshot in map(TerrainSnapshot.read, files):
        from ..terrain.snapshots.standing import layers_of

        layers[snapshot.variant] = layers_of(snapshot)
    return layers


def _write_world(
    terrain: "Terrain",
    result: TerrainResult,
    request: Request,
    outputs: "TerrainOutputs",
    folder: Path,
    progress: Progress,
) -> TerrainResult:
    from ..terrain.shapes import SHAPES_FILE
    from ..terrain.stored import write_terrain
    from ..terrain.surface import dress
    from .terrain_links import with_links
    from .terrain_outputs import leftover_notes

    progress(0, "Writing the result")
    result = with_links(result, terrain, request, folder, portion(progress, 0, 0.1))
    write_terrain(terrain, folder)
    result = dataclasses.replace(result, shapes=SHAPES_FILE, layers=LAYERS_FILE if terrain.layers else None)
    surface = dress(terrain) if request.preview or outputs.is_needed else None
    if surface and request.preview:
        _draw(terrain, surface, result, request, folder)
    if surface and outputs.is_needed:
        from ..terrain.export import ExportLayers

        result = outputs.finish(ExportLayers.of(terrain, surface), result, folder, portion(progress, 0.1, 1))
    notes = [*result.notes, *leftover_notes(folder, request.destination(folder))]
    result = TERRAIN.save(dataclasses.replace(result, notes=notes), request, folder)
    if surface and request.for_scene:
        _write_for_scene(terrain, surface, result, folder)
    return result


def _reopen(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    stored = Path(request.stored)
    result = _reopen_world(request, stored, folder)
    for done, name in enumerate(result.other_worlds, 1):
        progress(done / (len(result.other_worlds) + 1), "Reading the other worlds")
        _reopen_world(request, stored / name, folder / name).write(folder / name)
    return result


def _reopen_world(request: Request, stored: Path, folder: Path) -> TerrainResult:
    from ..terrain.export import ExportLayers
    from ..terrain.stored import read_terrain
    from ..terrain.surface import dress
    from .terrain_links import reopen_dungeons
    from .terrain_outputs import reopen_scenery

    # Read from where it is stored, so that a failure names the file to mend and not its copy.
    result = TerrainResult.read(stored / RESULT_FILE)
    terrain = read_terrain(stored, result)
    kit_notes = reopen_dungeons(result, stored, folder)
    surface = dress(terrain)
    notes = reopen_scenery(request, ExportLayers.of(terrain, surface), result, folder)
    _write_for_scene(terrain, surface, result, folder)
    return dataclasses.replace(result, notes=distinct([*result.notes, *kit_notes, *notes]))


def _write_for_scene(terrain: "Terrain", surface: "Surface", result: TerrainResult, folder: Path) -> None:
    """The terrain's own files must be in the folder."""
    import numpy as np

    from ..terrain.scene_arrays import scene_arrays
    from ..terrain.snapshots.packing import pack

    np.savez(folder / SCENE_FOLDER / SCENE_ARRAYS, **scene_arrays(terrain, surface))
    pack(folder, result, folder / SCENE_FOLDER / SCENE_PACK)


def _draw(terrain: "Terrain", surface: "Surface", result: TerrainResult, request: Request, folder: Path) -> None:
    from ..terrain.preview import draw_terrain_preview

    caption = "   ·   ".join([*result.summary, f"seed {request.seed}"])
    draw_terrain_preview(terrain, surface, result, Path(request.input).name, caption, folder / PREVIEW_FILE)


TERRAIN = Command(
    "terrain",
    "Generate terrain in which a world's rules hold",
    "a world's TOML file, a painted map, or the name of a template",
    (TerrainSettings, TerrainOutputSettings),
    _work,
    numbered=("tiles/*_x*_y*.png", "tiles/*_x*_y*.raw", "models/*_*model.glb"),
    reopen=_reopen,
)
