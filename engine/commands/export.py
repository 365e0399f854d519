"""`levelsmith export`, and `--export` on a dungeon or a level: a level in, a game engine's files out."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..dungeons.result import DungeonResult
from ..exports import EXPORT_FOLDER, MOVES_FILE, NAVMESH_FILE, Exported, ExportResult
from ..games.settings import EngineSettings, ExportSettings
from ..levels.result import LevelResult
from ..maps.geometry.settings import BodySettings, FloorSettings, MeshFileSettings, MoveSettings
from ..maps.settings import ScaleSettings
from ..model.layout import Layout
from ..model.markers import Marker
from ..progress import Progress, portion
from ..results import SCENE_FOLDER
from ..studio import Studio
from .job import Command, Request

if TYPE_CHECKING:
    from .game_input import GameInput

Exporting = TypeVar("Exporting", DungeonResult, LevelResult)
BODY_SETTINGS = (FloorSettings, BodySettings)
PLAYER_SETTINGS = (*BODY_SETTINGS, MoveSettings)


def check_export(request: Request) -> None:
    """Refuses at once what would fail only after the level is built."""
    from ..games.export.fbx import check_engine

    check_engine(EngineSettings.among(request.settings).engine, Studio(request.renderer))


def export_layout(
    title: str, layout: Layout, pieces: Sequence[Marker] | None, request: Request, folder: Path, progress: Progress
) -> Exported | None:
    """Into the folder `export`, if the request asks for that."""
    if not ExportSettings.among(request.settings).is_wanted:
        return None
    from .game_input import layout_input

    return _export(layout_input(title, layout, pieces, request), request, folder, folder / EXPORT_FOLDER, progress)


def with_export(result: Exporting, exported: Exported | None) -> Exporting:
    if not exported:
        return result
    export, found = exported
    known = {note.code for note in result.notes}
    notes = result.notes + [note for note in found if note.code not in known]
    return dataclasses.replace(result, export=export, summary=result.summary + export.verdict, notes=notes)


def _work(request: Request, folder: Path, progress: Progress) -> ExportResult:
    from .game_input import load_game_input

    check_export(request)
    source = load_game_input(request, folder, portion(progress, 0, 0.2))
    export, notes = _export(source, request, folder, folder, portion(progress, 0.2, 1))
    return ExportResult(summary=export.verdict + export.counts, notes=notes, export=export)


def _export(source: "GameInput", request: Request, folder: Path, out: Path, progress: Progress) -> Exported:
    from ..games.export.writing import write_export
    from ..games.game_level import game_level
    from ..games.navigation.off_mesh import write_moves

    cell = FloorSettings.among(request.settings).cell
    level = game_level(source.assembly, source.player, cell, source.layout, portion(progress, 0, 0.8))
    is_as_designed = source.layout and (not source.is_editable or level.is_as_designed(source.layout.design))
    design = source.layout.design if source.layout and is_as_designed else level.zones.design
    engine, studio = EngineSettings.among(request.settings).engine, Studio(request.renderer)
    (folder / SCENE_FOLDER).mkdir(exist_ok=True)
    if request.for_scene:
        level.navmesh.write(folder / SCENE_FOLDER / NAVMESH_FILE)
        write_moves(level.moves, folder / SCENE_FOLDER / MOVES_FILE)
    export, notes = write_export(level, design, engine, folder, out, studio, portion(progress, 0.8, 1))
    return export, [*source.notes, *notes]


EXPORT = Command(
    "export",
    "Write a level for a game engine, with collision, a navmesh, markers and the way through it",
    "the folder of a level or a dungeon, or a glTF or OBJ file",
    (EngineSettings, ScaleSettings, MeshFileSettings, *PLAYER_SETTINGS),
    _work,
    reads_results=True,
)
