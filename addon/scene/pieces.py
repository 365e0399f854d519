"""A level's player, keys, enemies and locks in the scene, as instances of the kit's props or of ours."""

from typing import Any

import bpy
import numpy as np

from ...engine.levels.appearances import Appearance, appearance_of, shown_doors
from ...engine.levels.looks import LOOKS, colour_of_mark
from ...engine.levels.result import LevelResult
from ...engine.model.kit import Kit
from ...engine.model.layout import DOOR_TAG
from ...engine.model.markers import CLOSING_KINDS, Marker
from ..stories.models import model_of
from .dungeon_objects import to_scene
from .kit_geometry import Models
from .levels import GUIDE_MARK
from .objects import add_object, from_hex, paint, pins
from .results import new_result, record_for

_UNPINNED = ("start", "enemy", "shutter", "wall", "one-way")
"""The others get a pin in their colour, which shows from far above."""


def place_pieces(
    scene: bpy.types.Scene, level: LevelResult, dungeon: bpy.types.Collection, kit: Kit, models: Models, **details: Any
) -> None:
    scale = scene.unit_settings.scale_length
    name = f"{dungeon.name.removesuffix(' Dungeon')} Pieces"
    doors = shown_doors(level.pieces)
    with new_result(scene, name, record_for("level", dungeon.name, level, **details), dungeon) as collection:
        pinned: set[tuple[float, ...]] = set()
        for marker in level.pieces:
            is_shown = marker in doors or marker.kind not in CLOSING_KINDS
            looks = appearance_of(marker, kit, level.settings["eye_height"]) if is_shown else Appearance()
            member = _add_marker(collection, marker, looks, models, scale)
            member["tag"] = DOOR_TAG if marker in doors else marker.kind
            if marker.kind == "one-way":
                member[GUIDE_MARK] = True
            if marker.kind not in _UNPINNED and marker.position not in pinned:
                pinned.add(marker.position)
                _add_pin(collection, member, marker, kit.unit / scale)


def _add_marker(
    collection: bpy.types.Collection, marker: Marker, looks: Appearance, models: Models, scale: float
) -> bpy.types.Object:
    member = add_object(collection, f"{marker.name.capitalize()} {marker.room}", None)
    member.matrix_basis = to_scene(looks.matrix(marker), scale)
    if looks.prop:
        member.instance_collection = models(looks.prop)
    elif looks.bundled:
        # A kit's meshes are imported in the scene's unit, and ours are in metres.
        member.instance_collection = model_of(looks.bundled, inked=False)
        member.scale = member.scale / scale
    member.instance_type = "COLLECTION" if member.instance_collection else "NONE"
    member.empty_display_size = 0.05
    keys = {
        "kind": marker.kind,
        "label": marker.label,
        "room": str(marker.room),
        "turn": looks.turn,
        "side": marker.side,
    }
    for key, value in keys.items():
        if value is not None:
            member[key] = value
    return member


def _add_pin(collection: bpy.types.Collection, member: bpy.types.Object, marker: Marker, unit: float) -> None:
    look = LOOKS[marker.kind]
    mesh = pins(look.title, np.array([[0, 0, 0.9 * unit]]), 0.16 * unit, 0.6 * unit)
    paint(mesh, f"{look.title} {marker.label[1:]}".strip(), from_hex(colour_of_mark(marker.kind, marker.label)))
    pin = add_object(collection, f"{member.name} Pin", mesh)
    pin.location = member.location
    pin.hide_render = pin.hide_select = True
    pin[GUIDE_MARK] = True
