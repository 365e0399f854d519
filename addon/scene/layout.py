"""A dungeon with locks keeps its result and its kit, so that a later tour of it can respect them."""

import hashlib
import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.commands.tour_input import DUNGEON_FILE
from ...engine.dungeons.kits.kit_file import KIT_FILE, kit_text
from ...engine.dungeons.kits.model import Kit
from .kit_geometry import matrix_of
from .objects import MODULE, has

_LAYOUT, _KIT, _ARRANGEMENT = "levelsmith_layout", "levelsmith_layout_kit", "levelsmith_arrangement"


def keep_layout(scene: bpy.types.Scene, dungeon: bpy.types.Collection, result: dict[str, Any], kit: Kit) -> None:
    # A passage that is open both ways has two empty labels.
    if any(label != "" for edge in result["edges"] for label in edge["labels"]):
        dungeon[_LAYOUT], dungeon[_KIT] = json.dumps(result), kit_text(kit, with_geometry=False)
        dungeon[_ARRANGEMENT] = _arrangement(scene, dungeon)


def has_locks(source: Any) -> bool:
    return isinstance(source, bpy.types.Collection) and has(source, _LAYOUT)


def write_layout(scene: bpy.types.Scene, dungeon: Any, folder: Path) -> bool:
    """Not if the modules have been moved, added or deleted, since the doors are then elsewhere."""
    if dungeon[_ARRANGEMENT] != _arrangement(scene, dungeon):
        return False
    (folder / DUNGEON_FILE).write_text(dungeon[_LAYOUT], encoding="utf-8")
    (folder / KIT_FILE).write_text(dungeon[_KIT], encoding="utf-8")
    return True


def _arrangement(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> str:
    modules = [member for member in dungeon.all_objects if has(member, MODULE)]
    places = sorted((np.array(matrix_of(member)).round(3) + 0.0).tolist() for member in modules)
    return hashlib.sha256(repr([scene.unit_settings.scale_length, places]).encode()).hexdigest()
