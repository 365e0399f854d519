"""`levelsmith terrain`: a world's rules in, ground on which they hold out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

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

_RULES_SHARE = 0.05
"""Of a run's time."""


def _work(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    if Path(request.input).name == SNAPSHOT_FILE:
        from .terrain_export import check_snapshot, export_snapshot

        is_exported = TerrainOutputSettings.among(request.settings).export
        return export_snapshot(request, folder, progress) if is_exported else check_snapshot(request)
    return _generate(request, folder, progress)


def _generate(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    from ..terrain.sources.opening import open_world
    from ..terrain.terrain import build_terrain, solve_graphs

    settings = TerrainSettings.among(request.settings)
    world, text = open_world(resolve(request.input))
    layers = _layers(request, settings)
    progress(0, "Solving the rules")
    graphs = solve_graphs(world, settings, request.seed, portion(progress, 0, _RULES_SHARE))
    others = [f"world-{number}" for number in range(2, len(graphs) + 1)]
    building = portion(progress, _RULES_SHARE, 1)
    results = []
    for variant, (graph, name) in enumerate(zip(graphs, [".", *others], strict=True)):
        stage = portion(building, variant / len(graphs), (variant + 1) / len(graphs))
        terrain = build_terrain(
            world, settings, request.seed, portion(stage, 0, 0.85), graph, variant, layers.get(variant)
        )
        own = dataclasses.replace(request, earlier=str(request.destination(folder) / name))
        (folder / name).mkdir(exist_ok=True)
        result = TerrainResult.of(terrain, text, variant)
        results.append(_write_world(terrain, result, own, folder / name, portion(stage, 0.85, 1)))
    return dataclasses.replace(results[0], other_worlds=others)


def _layers(request: Request, settings: TerrainSettings) -> dict[int, "Layers"]:
    """For each world of the run. The add-on's further inputs are the terrains in its scene that the run replaces."""
    from ..terrain.layers import read_layers

    layers = {}
    if settings.layers:
        path = Path(settings.layers)
        layers[0] = read_layers(path / LAYERS_FILE if path.is_dir() else path)
    for snapshot in map(TerrainSnapshot.read, map(Path, request.further_inputs)):
        from ..terrain.snapshots.standing import layers_of

        layers[snapshot.variant] = layers_of(snapshot)
    return layers


def _write_world(
    terrain: "Terrain", result: TerrainResult, request: Request, folder: Path, progress: Progress
) -> TerrainResult:
    from ..terrain.shapes import SHAPES_FILE
    from ..terrain.stored import write_terrain
    from ..terrain.surface import dress
    from .terrain_links import with_links

    progress(0, "Writing the result")
    result = with_links(result, terrain, request, folder, portion(progress, 0, 0.7))
    write_terrain(terrain, folder)
    result = dataclasses.replace(result, shapes=SHAPES_FILE, layers=LAYERS_FILE if terrain.layers else None)
    is_exported = TerrainOutputSettings.among(request.settings).export
    if not (request.preview or request.for_scene or is_exported):
        return TERRAIN.save(result, request, folder)
    surface = dress(terrain)
    if request.preview:
        _draw(terrain, surface, result, request, folder)
    if is_exported:
        from ..terrain.export import ExportLayers, export

        result = dataclasses.replace(result, export=export(ExportLayers.of(terrain, surface), folder))
    result = TERRAIN.save(result, request, folder)
    if request.for_scene:
        _write_for_scene(terrain, surface, result, folder)
    return result


def _reopen(request: Request, folder: Path, progress: Progress) -> TerrainResult:
    stored = Path(request.stored)
    result = _reopen_world(stored, folder)
    for done, name in enumerate(result.other_worlds, 1):
        progress(done / (len(result.other_worlds) + 1), "Reading the other worlds")
        _reopen_world(stored / name, folder / name).write(folder / name)
    return result


def _reopen_world(stored: Path, folder: Path) -> TerrainResult:
    from ..terrain.stored import read_terrain
    from ..terrain.surface import dress
    from .terrain_links import reopen_dungeons

    # Read from where it is stored, so that a failure names the file to mend and not its copy.
    result = TerrainResult.read(stored / RESULT_FILE)
    terrain = read_terrain(stored, result)
    kit_notes = reopen_dungeons(result, stored, folder)
    _write_for_scene(terrain, dress(terrain), result, folder)
    return dataclasses.replace(result, notes=result.notes + kit_notes)


def _write_for_scene(terrain: "Terrain", surface: "Surface", result: TerrainResult, folder: Path) -> None:
    """The terrain's own files must be in the folder."""
    import numpy as np

    from ..terrain.scene_arrays import scene_arrays
    from ..terrain.snapshots.packing import pack

    (folder / SCENE_FOLDER).mkdir(exist_ok=True)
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
    reopen=_reopen,
)
