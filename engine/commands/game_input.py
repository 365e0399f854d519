"""A level as a game has it: a stored level or dungeon, a file of meshes, or a Blender scene."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..dungeons.result import DungeonResult
from ..errors import InputError
from ..games.assembly import Assembly
from ..games.from_layout import assembly_of_layout
from ..games.from_nodes import assembly_of
from ..games.ladders import with_ladders
from ..games.player import Player
from ..games.snapshot import SNAPSHOT_SUFFIX, read_snapshot, with_materials
from ..levels.result import DUNGEON_FOLDER, LevelResult
from ..maps.geometry.proportions import scale_notes
from ..maps.geometry.settings import FloorSettings, MeshFileSettings
from ..maps.settings import ScaleSettings
from ..meshes.archive import ARCHIVE_SUFFIX, nodes_of_archive
from ..meshes.formats import is_mesh_file
from ..meshes.loading import load_meshes
from ..meshes.model import Y_UP_TO_Z_UP
from ..model.layout import Layout
from ..model.markers import Marker
from ..notes import Note
from ..progress import Progress
from ..results import SCENE_FOLDER
from ..studio import Studio
from ..templates import resolve
from ..tours.sampled.open_ground import is_open_ground
from .job import Request
from .stored import dungeon_in, is_result, open_result

_ADVICE = "{0} a level, a dungeon, or a glTF or OBJ file. For a traced plan, {0} its walls in Blender"


@dataclass(frozen=True)
class GameInput:
    assembly: Assembly
    player: Player
    layout: Layout | None = None
    """What the assembly was built from."""
    notes: Sequence[Note] = ()
    is_editable: bool = False
    """Whether the artist may have changed it since it was built."""

    def with_ladders(self) -> Assembly:
        """With a link for each passage of its layout that is climbed."""
        return with_ladders(self.assembly, self.layout, self.player) if self.layout else self.assembly


def layout_input(title: str, layout: Layout, pieces: Sequence[Marker] | None, request: Request) -> GameInput:
    player = Player.of(request.settings)
    return GameInput(assembly_of_layout(title, layout, player, pieces), player, layout)


def load_game_input(request: Request, folder: Path, progress: Progress, verb: str = "export") -> GameInput:
    progress(0, "Reading the level")
    path = resolve(request.input)
    if is_result(path):
        return _stored(path, request, _ADVICE.format(verb))
    if path.name.endswith(SNAPSHOT_SUFFIX):
        return _scene(path, request, folder, progress)
    if path.name.endswith(ARCHIVE_SUFFIX):
        return GameInput(assembly_of("level", nodes_of_archive(path)), Player.of(request.settings))
    if not is_mesh_file(path):
        raise InputError(f"{path.name} is no level; {_ADVICE.format(verb)}.")
    scale = ScaleSettings.among(request.settings).scale
    turn = Y_UP_TO_Z_UP.T if MeshFileSettings.among(request.settings).up == "z" else np.eye(4)
    matrix = np.diag([scale, scale, scale, 1]) @ turn
    nodes = [node.moved(matrix) for node in load_meshes(path).nodes]
    assembly, player = assembly_of(path.stem, nodes), Player.of(request.settings)
    # A level with markers was made for a player, and its sky box says nothing of its scale.
    if assembly.actors:
        return GameInput(assembly, player)
    triangles, floors = assembly.solids().triangles(), FloorSettings.among(request.settings)
    may_refuse = not floors.cell and not is_open_ground(triangles, floors)
    notes = scale_notes(triangles, player.height, may_refuse) if len(triangles) else []
    return GameInput(assembly, player, notes=notes)


def _stored(path: Path, request: Request, advice: str) -> GameInput:
    if ScaleSettings.among(request.settings).scale != 1:
        raise InputError(
            "A dungeon has its kit's size; leave the scale at 1, and set the player's headroom and radius."
        )
    dungeon, result = dungeon_in(path, advice), open_result(path)
    title, pieces = (
        (result.title, result.pieces) if isinstance(result, LevelResult) else (Path(result.input).stem, None)
    )
    return dataclasses.replace(layout_input(title, dungeon.layout, pieces, request), notes=dungeon.kit_notes)


def _scene(path: Path, request: Request, folder: Path, progress: Progress) -> GameInput:
    """The add-on puts a dungeon's result beside its snapshot, while every module stands where it was built."""
    snapshot = read_snapshot(path)
    (folder / SCENE_FOLDER).mkdir(exist_ok=True)
    nodes, notes = with_materials(
        snapshot.nodes, path.parent, folder / SCENE_FOLDER, Studio(request.renderer), progress
    )
    layout = DungeonResult.read(built).layout if (built := path.parent / DUNGEON_FOLDER).is_dir() else None
    notes = [*snapshot.notes, *notes]
    return GameInput(assembly_of(snapshot.name, nodes), Player.of(request.settings), layout, notes, is_editable=True)
