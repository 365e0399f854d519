"""A dungeon keeps its result, so that a later tour of it knows its rooms, doors and locks."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.dungeons.result import DungeonResult
from ...engine.dungeons.scene_entries import MODULE
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.levels.result import DUNGEON_FOLDER
from ...engine.model.layout import Layout
from ...engine.results import write_result
from .objects import has, matrix_of
from .results import results_in

_LAYOUT = "levelsmith_layout"
_GRAPH = "levelsmith_graph"
_ARRANGEMENT = "levelsmith_arrangement"
_IS_OPEN = "levelsmith_has_no_locks"
_SEPARATE_KIT = "levelsmith_layout_kit"
"""The first release kept the kit beside the result, and kept both only for a dungeon with locks."""


def keep_layout(scene: bpy.types.Scene, dungeon: bpy.types.Collection, listing: DungeonListing, is_whole: bool) -> None:
    dungeon[_LAYOUT] = listing.stored
    dungeon[_GRAPH] = listing.graph
    dungeon[_ARRANGEMENT] = _arrangement(scene, dungeon) if is_whole else ""
    dungeon[_IS_OPEN] = not listing.has_locks


def stored_graph(dungeon: bpy.types.Collection) -> dict[str, Any]:
    return dict(json.loads(dungeon[_GRAPH]))


def has_locks(source: Any) -> bool:
    return _has_layout(source) and not source.get(_IS_OPEN)


def holds_locks(scene: bpy.types.Scene, members: Collection[bpy.types.Object]) -> bool:
    """Whether any of these is a module of a dungeon with locks."""
    locked = [collection for collection, _ in results_in(scene, "dungeon") if has_locks(collection)]
    return not {module for dungeon in locked for module in _modules(dungeon)}.isdisjoint(members)


def write_layout(scene: bpy.types.Scene, source: Any, folder: Path) -> bool:
    """Only of a dungeon that stands whole as it was generated, since the doors are otherwise elsewhere."""
    if document := _stored_result(scene, source):
        (folder / DUNGEON_FOLDER).mkdir()
        write_result(folder / DUNGEON_FOLDER, document)
    return bool(document)


def layout_of(scene: bpy.types.Scene, source: Any) -> Layout | None:
    document = _stored_result(scene, source)
    return DungeonResult.from_json(document).layout if document else None


def _stored_result(scene: bpy.types.Scene, source: Any) -> dict[str, Any] | None:
    if not _has_layout(source) or source[_ARRANGEMENT] != _arrangement(scene, source):
        return None
    if not all(module.visible_get() for module in _modules(source)):
        return None
    document = json.loads(source[_LAYOUT])
    if has(source, _SEPARATE_KIT):
        document["kit"] = json.loads(source[_SEPARATE_KIT]) | {"name": document["settings"]["kit"]}
    return document


def _has_layout(source: Any) -> bool:
    return isinstance(source, bpy.types.Collection) and has(source, _LAYOUT)


def _modules(dungeon: bpy.types.Collection) -> list[bpy.types.Object]:
    return [member for member in dungeon.all_objects if has(member, MODULE)]


def _arrangement(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> str:
    modules = _modules(dungeon)
    matrices = (np.reshape([matrix_of(module) for module in modules], (-1, 4, 4)).round(3) + 0.0).tolist()
    places = sorted(repr((one[MODULE], one.get("node"), matrix)) for one, matrix in zip(modules, matrices, strict=True))
    return hashlib.sha256(repr([scene.unit_settings.scale_length, places]).encode()).hexdigest()
