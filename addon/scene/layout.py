"""A dungeon with locks keeps its result and its kit, so that a later tour of it can respect them."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.commands.tour_input import DUNGEON_FILE
from ...engine.dungeons.kits.kit_file import KIT_FILE, kit_text
from ...engine.model.kit import Kit
from .kit_geometry import matrix_of
from .objects import MODULE, has
from .results import results_in

_LAYOUT, _KIT, _ARRANGEMENT = "levelsmith_layout", "levelsmith_layout_kit", "levelsmith_arrangement"


def keep_layout(scene: bpy.types.Scene, dungeon: bpy.types.Collection, result: dict[str, Any], kit: Kit) -> None:
    # A passage that is open both ways has two empty labels.
    if any(label != "" for edge in result["edges"] for label in edge["labels"]):
        dungeon[_LAYOUT], dungeon[_KIT] = json.dumps(result), kit_text(kit, with_geometry=False)
        dungeon[_ARRANGEMENT] = _arrangement(scene, dungeon)


def has_locks(source: Any) -> bool:
    return isinstance(source, bpy.types.Collection) and has(source, _LAYOUT)


def holds_locks(scene: bpy.types.Scene, members: Collection[bpy.types.Object]) -> bool:
    """Whether any of these is a module of a dungeon with locks."""
    locked = [collection for collection, _ in results_in(scene, "dungeon") if has_locks(collection)]
    return not {module for dungeon in locked for module in _modules(dungeon)}.isdisjoint(members)


def write_layout(scene: bpy.types.Scene, source: Any, folder: Path) -> bool:
    """Only of a dungeon that stands whole as it was generated, since the doors are otherwise elsewhere."""
    if not has_locks(source) or source[_ARRANGEMENT] != _arrangement(scene, source):
        return False
    if not all(module.visible_get() for module in _modules(source)):
        return False
    (folder / DUNGEON_FILE).write_text(source[_LAYOUT], encoding="utf-8")
    (folder / KIT_FILE).write_text(source[_KIT], encoding="utf-8")
    return True


def _modules(dungeon: bpy.types.Collection) -> list[bpy.types.Object]:
    return [member for member in dungeon.all_objects if has(member, MODULE)]


def _arrangement(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> str:
    places = sorted(
        repr((module[MODULE], module.get("node"), (np.array(matrix_of(module)).round(3) + 0.0).tolist()))
        for module in _modules(dungeon)
    )
    return hashlib.sha256(repr([scene.unit_settings.scale_length, places]).encode()).hexdigest()
