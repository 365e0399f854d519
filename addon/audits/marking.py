"""Markers in the artist's own level: new ones at a place, or the artist's objects made into them."""

from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from ...engine.games.player import Player
from ...engine.levels.looks import LOOKS
from ...engine.model.markers import DOOR_KINDS
from ..scene.objects import add_object, from_hex, paint, tag

MARKER_KINDS = {
    "start": ("Start", "Where the player begins"),
    "goal": ("Goal", "Where the player wins"),
    "pickup": ("Pickup", "Something that the player should be able to get"),
    "key": ("Small Key", "Opens any one small-key lock, and is then gone"),
    "boss-key": ("Boss Key", "Opens every boss-key lock that has the same label"),
    "item": ("Item", "Opens every item lock that has the same label"),
    "switch": ("Switch", "Opens every switch lock that has the same label"),
    "door": ("Door", "Opens for anyone"),
    "key-lock": ("Small-Key Lock", "A door that takes a small key"),
    "boss-key-lock": ("Boss-Key Lock", "A door that takes a boss key"),
    "item-lock": ("Item Lock", "A door that takes an item"),
    "switch-lock": ("Switch Lock", "A door that a switch opens"),
    "link": ("Link", "A ladder, a lift or a teleporter to another object"),
    "hazard": ("Hazard", "A mesh that kills, such as lava"),
    "enemy": ("Enemy", "Where the game puts an enemy"),
    "room": ("Room", "A clear place to stand in a room, which takes the marker's name"),
}
MARKER_KEYS = {"label": "Label", "to": "To", "two_way": "Both Ways", "one_way": "One Way", "room": "Room"}
"""The custom properties that the panel shows, with their titles."""
_FIRST_LABELS = {"boss-key": "K", "item": "I1", "switch": "S1"}
_HAZARD_COLOUR, _DOOR_COLOUR = "#e8590c", "#8a5a18"
# In heights of the player: along X, along Y and up.
_DOOR_SIZE = (0.06, 0.8, 1.3)
_HAZARD_SIZE = (1.2, 1.2, 0.1)
_EMPTY_SIZE = 0.3


def mark(member: Any, kind: str) -> None:
    member["kind"] = kind
    keys: dict[str, Any] = {"one_way": False} if kind in DOOR_KINDS else {}
    keys |= {"link": {"to": "", "two_way": False}, "room": {"room": member.name}}.get(kind, {})
    if label := _FIRST_LABELS.get(kind.removesuffix("-lock")):
        keys["label"] = label
    for key, value in keys.items():
        if key not in member:
            member[key] = value


def unmark(member: Any) -> None:
    """Its other properties may be the artist's own, and mean nothing without a kind."""
    member.pop("kind", None)


def add_marker(scene: bpy.types.Scene, collection: bpy.types.Collection, kind: str, player: Player) -> bpy.types.Object:
    """At the 3D cursor. A door and a hazard are boxes, to be scaled; a link comes with its far end."""
    height = player.height / scene.unit_settings.scale_length
    name, mesh = MARKER_KINDS[kind][0], None
    if kind in (*DOOR_KINDS, "hazard"):
        mesh = _box(name, height * Vector(_HAZARD_SIZE if kind == "hazard" else _DOOR_SIZE))
        colour = LOOKS[kind].colour if kind in LOOKS else _HAZARD_COLOUR if kind == "hazard" else _DOOR_COLOUR
        paint(mesh, name, from_hex(colour))
    member = _add_at_cursor(scene, collection, name, mesh, height)
    mark(member, kind)
    if kind == "link":
        end = _add_at_cursor(scene, collection, "Link End", None, height)
        end.location.z += 2 * height
        end["kind"], member["to"] = "socket", end.name
    return member


def _box(name: str, size: Vector) -> bpy.types.Mesh:
    """It stands on its origin."""
    mesh, cube = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_cube(cube, size=1, matrix=Matrix.LocRotScale((0, 0, size.z / 2), None, size))
    cube.to_mesh(mesh)
    cube.free()
    return mesh


def _add_at_cursor(
    scene: bpy.types.Scene, collection: bpy.types.Collection, name: str, mesh: Any, height: float
) -> bpy.types.Object:
    member = add_object(collection, name, mesh)
    member.location = scene.cursor.location
    member.empty_display_type, member.empty_display_size = "ARROWS", _EMPTY_SIZE * height
    tag(member, mesh is None)
    return member
