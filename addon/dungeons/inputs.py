"""What a dungeon is built from, in forms that tell whether it has changed since."""

import hashlib
import json
from typing import Any, NamedTuple

import bpy

from ...engine.dungeons.kits.kit_file import kit_text
from ..designs.documents import design_text
from ..properties import settings_of
from .state import kit_to_build_with, tile_values

BUILT_FROM = "built_from"
"""Among a record's details: `build_digest`."""


def build_digest(scene: bpy.types.Scene, design: bpy.types.Object) -> str:
    """Of all that a drawn design's dungeon depends on, but for the kit's contents."""
    settings = settings_of(scene)
    values = (
        settings.dungeon.read() | tile_values(scene),
        settings.dungeon_seed.seed,
        settings.kit and settings.kit.name,
    )
    return short_digest(design_text(design), values)


def short_digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


class KitText(NamedTuple):
    """A kit as a job is given it."""

    text: str
    is_tiles: bool

    @classmethod
    def of(cls, scene: bpy.types.Scene, collection: bpy.types.Collection | None) -> "KitText":
        kit = kit_to_build_with(scene, collection)
        return cls(kit_text(kit, with_geometry=False), kit.tiles is not None)
