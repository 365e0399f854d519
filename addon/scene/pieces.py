"""A level's player, keys, enemies and locks in the scene, as instances of the kit's props or of ours."""

import math
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.levels.looks import LOOKS
from ...engine.levels.result import LevelResult
from ...engine.model.kit import Kit
from ...engine.model.layout import DOOR_TAG
from ...engine.model.markers import CLOSING_KINDS, Marker
from ...engine.stories.pictures.figures import outfits
from ...engine.stories.pictures.shot import StagePiece
from ..stories.models import model_of
from .dungeon import Models
from .levels import GUIDE_MARK
from .objects import add_object, from_hex, paint, pins
from .results import new_result, record_for

_SIZES = {"key": 3.0, "boss-key": 3.0, "goal": 3.0, "item": 1.5, "one-way": 1.5}
_UNPINNED = ("start", "enemy", "shutter", "wall", "one-way")
"""The others get a pin in their colour, which shows from far above."""
_USUAL_EYE = 1.6
_USUAL_UNIT = 4.0
"""In metres: the sizes for which the bundled models are made."""


class _Look(NamedTuple):
    model: bpy.types.Collection | None
    size: float = 1.0
    turn: float = 0.0
    """In degrees, from the marker's heading."""


def place_pieces(
    scene: bpy.types.Scene, level: LevelResult, dungeon: bpy.types.Collection, kit: Kit, models: Models, **details: Any
) -> None:
    scale = scene.unit_settings.scale_length
    name = f"{dungeon.name.removesuffix(' Dungeon')} Pieces"
    closing = sorted(
        (one for one in level.pieces if one.kind in CLOSING_KINDS), key=lambda one: -CLOSING_KINDS.index(one.kind)
    )
    doors = {one.door: one for one in closing}
    with new_result(scene, name, record_for("level", dungeon.name, level, **details), dungeon) as collection:
        pinned: set[tuple[float, ...]] = set()
        for marker in level.pieces:
            # A doorway has one door, however many things it takes. Its other locks are plain empties.
            is_door = marker.door in doors and doors[marker.door] is marker
            is_shown = is_door or marker.kind not in CLOSING_KINDS
            look = _look(marker, kit, models, level.settings["eye_height"], scale) if is_shown else _Look(None)
            member = _add_marker(collection, marker, look, scale)
            member["tag"] = DOOR_TAG if is_door else marker.kind
            if marker.kind == "one-way":
                member[GUIDE_MARK] = True
            if marker.kind not in _UNPINNED and marker.position not in pinned:
                pinned.add(marker.position)
                _add_pin(collection, member, marker, kit.unit / scale)


def _look(marker: Marker, kit: Kit, models: Models, eye: float, scale: float) -> _Look:
    """A prop that is tagged with the marker's kind comes first, then the kit's own door, and then a bundled model."""
    if prop := next((prop for prop in kit.props if marker.kind in prop.tags), None):
        return _Look(models(prop), turn=prop.angle)
    if marker.kind != "wall" and (prop := next((prop for prop in kit.props if prop.name == marker.prop), None)):
        # It swings into its room, as it does where there is no lock.
        return _Look(models(prop), turn=180 + prop.angle)
    bundled = LOOKS[marker.kind]
    if not bundled.model:
        return _Look(None)
    is_figure, is_at_door = bundled.model in outfits(), marker.door is not None
    piece = StagePiece("figure" if is_figure else "prop", bundled.model, bundled.colour if is_at_door else "")
    size = _SIZES.get(marker.kind, 1) * (kit.unit / _USUAL_UNIT if is_at_door else eye / _USUAL_EYE)
    # Figures and the arrow face +X, and props -Y.
    return _Look(model_of(piece, inked=False), size / scale, 0 if is_figure or marker.kind == "one-way" else 90)


def _add_marker(collection: bpy.types.Collection, marker: Marker, look: _Look, scale: float) -> bpy.types.Object:
    member = add_object(collection, f"{marker.name.capitalize()} {marker.room}", None)
    member.instance_type = "COLLECTION" if look.model else "NONE"
    member.instance_collection = look.model
    member.matrix_basis = (
        Matrix.Translation(Vector(marker.position) / scale)
        @ Matrix.Rotation(math.radians(marker.heading + look.turn), 4, "Z")
        @ Matrix.Scale(look.size, 4)
    )
    member.empty_display_size = 0.05
    member["kind"] = marker.kind
    member["label"] = marker.label
    member["room"] = str(marker.room)
    return member


def _add_pin(collection: bpy.types.Collection, member: bpy.types.Object, marker: Marker, unit: float) -> None:
    look = LOOKS[marker.kind]
    mesh = pins(look.title, np.array([[0, 0, 0.9 * unit]]), 0.16 * unit, 0.6 * unit)
    paint(mesh, look.title, from_hex(look.colour))
    pin = add_object(collection, f"{member.name} Pin", mesh)
    pin.location = member.location
    pin.hide_render = pin.hide_select = True
    pin[GUIDE_MARK] = True
