"""A level's player, keys, enemies and locks in the scene, as instances of the storyboard's models."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.dungeons.geometry import DOOR
from ...engine.levels.looks import LOOKS
from ...engine.model.kit import Kit
from ...engine.stories.pictures.figures import outfits
from ...engine.stories.pictures.shot import StagePiece
from ..stories.models import model_of
from .dungeon import Geometry
from .objects import add_object, from_hex, paint, pins
from .results import new_result, record_for

_SIZES = {"key": 3.0, "boss-key": 3.0, "goal": 3.0, "item": 1.5, "one-way": 1.5}
_UNPINNED = ("start", "enemy", "shutter", "wall", "one-way")
"""The others get a pin in their colour, which shows from far above."""
_USUAL_EYE, _USUAL_UNIT = 1.6, 4.0


def place_pieces(
    scene: bpy.types.Scene,
    result: dict[str, Any],
    dungeon: bpy.types.Collection,
    kit: Kit,
    geometry: Geometry,
    **details: Any,
) -> None:
    """A prop of the kit's that is tagged with a piece's kind takes the place of the bundled model."""
    scale, name = scene.unit_settings.scale_length, f"{dungeon.name.removesuffix(' Dungeon')} Pieces"
    own = {kind: next((prop for prop in kit.props if kind in prop.tags), None) for kind in LOOKS}
    with new_result(scene, name, record_for("level", dungeon.name, result, **details), dungeon) as collection:
        for piece in result["pieces"]:
            kind, look, is_door = piece["kind"], LOOKS[piece["kind"]], "edge" in piece
            member = add_object(collection, f"{piece['name'].capitalize()} {piece['room']}", None)
            size = _SIZES.get(kind, 1) * (
                kit.unit / _USUAL_UNIT if is_door else result["settings"]["eye_height"] / _USUAL_EYE
            )
            if prop := own[kind]:
                model, size, turn = geometry(prop), 1.0, prop.angle
            else:
                # Figures and the arrow face +X, and props -Y.
                is_figure = look.model in outfits()
                bundled = StagePiece("figure" if is_figure else "prop", look.model, look.colour * is_door)
                model = model_of(bundled, inked=False) if look.model else None
                size, turn = size / scale, 0 if is_figure or kind == "one-way" else 90
            member.instance_type, member.instance_collection = "COLLECTION" if model else "NONE", model
            member.matrix_basis = (
                Matrix.Translation(Vector(piece["position"]) / scale)
                @ Matrix.Rotation(math.radians(piece["heading"] + turn), 4, "Z")
                @ Matrix.Scale(size, 4)
            )
            member.empty_display_size = 0.05
            if kind not in _UNPINNED:
                pin = pins(
                    look.title,
                    np.array([[0, 0, 0.9]]) * kit.unit / scale,
                    0.16 * kit.unit / scale,
                    0.6 * kit.unit / scale,
                )
                paint(pin, look.title, from_hex(look.colour))
                marker = add_object(collection, f"{member.name} Pin", pin)
                marker.location, marker.hide_render, marker.hide_select, marker["tag"] = (
                    member.location,
                    True,
                    True,
                    DOOR,
                )
            member["kind"], member["label"], member["room"] = kind, piece["label"], str(piece["room"])
            member["tag"] = DOOR if is_door else kind
