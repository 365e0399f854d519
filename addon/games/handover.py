"""The chosen level, written into a job's folder."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.errors import InputError
from ...engine.games.from_nodes import assembly_of
from ...engine.games.ladders import with_ladders
from ...engine.games.play.game import Game
from ...engine.games.player import Player
from ...engine.games.snapshot import MESHES_BLEND, SNAPSHOT_SUFFIX, SceneSnapshot, meshes_of, write_snapshot
from ...engine.games.vocabulary import KEY_KINDS, kind_of
from ...engine.meshes.model import FileMesh, FileNode
from ...engine.notes import Note
from ..scene.layout import has_locks, layout_of, write_layout
from .scene_nodes import SceneNodes
from .state import ChosenLevel, player_values


def nodes_of(
    context: bpy.types.Context, level: ChosenLevel, copies: dict[FileMesh, Any] | None = None
) -> list[FileNode]:
    nodes = SceneNodes(context, copies).of(level.members)
    if not any(node.mesh for node in nodes):
        raise InputError("There are no visible faces; build a level, or choose its collection and unhide its meshes.")
    return nodes


def new_game(context: bpy.types.Context, level: ChosenLevel, nodes: list[FileNode]) -> Game:
    scene = context.scene
    assembly, player = assembly_of(level.name, nodes), Player.of(player_values(scene))
    if layout := layout_of(scene, level.result):
        assembly = with_ladders(assembly, layout, player)
    cursor = np.array(scene.cursor.location) * scene.unit_settings.scale_length
    return Game(assembly, player, cursor if cursor.any() else None)


def hand_over(context: bpy.types.Context, level: ChosenLevel, folder: Path, with_materials: bool) -> Path:
    """Returns the job's input."""
    (inputs := folder / "scene-inputs").mkdir()
    copies: dict[FileMesh, Any] = {}
    try:
        nodes = nodes_of(context, level, copies if with_materials else None)
        if with_materials:
            for number, mesh in enumerate(meshes_of(nodes)):
                copies[mesh]["number"] = number
            bpy.data.libraries.write(str(inputs / MESHES_BLEND), set(copies.values()), path_remap="ABSOLUTE")
    finally:
        bpy.data.batch_remove(list(copies.values()))
    write_layout(context.scene, level.result, inputs)
    return write_nodes(level, nodes, inputs)


def write_nodes(level: ChosenLevel, nodes: list[FileNode], folder: Path) -> Path:
    path = folder / f"level{SNAPSHOT_SUFFIX}"
    write_snapshot(SceneSnapshot(level.name, nodes, notes_about(level, nodes)), path)
    return path


def notes_about(level: ChosenLevel, nodes: list[FileNode]) -> list[Note]:
    if has_locks(level.result) and not any(kind_of(node.extras) in (*KEY_KINDS, "goal") for node in nodes):
        return [
            Note(
                "no-pieces",
                "This dungeon has no keys, locks or goal in the scene; Build Level puts them in.",
            )
        ]
    return []
