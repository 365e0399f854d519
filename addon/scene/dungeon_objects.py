"""Making the objects of a dungeon, and reading their places back."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.dungeons.lights import LAMP_REACH, LAMPLIGHT, watts_of
from ...engine.model.kit import Kit, Module, Prop
from .dungeon_entries import SceneEntry
from .kit_geometry import Models, matrix_of
from .objects import add_object
from .tiles import PlacedTiles, new_holder

PINNED, PLACED_AT = "levelsmith_pinned", "levelsmith_placed_at"
KEY = "levelsmith_key"
"""On each object that was generated: that of its entry."""
WAS_INSTANCE_OF = "levelsmith_was_instance_of"
"""On what Make Real has turned into meshes, which an export still takes as one thing."""
_GROUP = "levelsmith_group"


class DungeonObjects:
    """`models` knows this `kit`, of which the entries may have a copy. Each model is asked for once."""

    def __init__(self, scene: bpy.types.Scene, kit: Kit, models: Models) -> None:
        self._kit = kit
        self._scale = scene.unit_settings.scale_length
        self._items = {(type(item), item.name): item for item in kit.items}
        self._models = models
        self._made: dict[tuple[type, str], Any] = {}
        self._holders: dict[PlacedTiles, bpy.types.Collection] = {}
        self._groups: dict[str, bpy.types.Collection] = {}
        self._lamp: Any = None

    def load(self, kind: type, name: str) -> Any:
        """The model of a module or a prop."""
        if (kind, name) not in self._made:
            self._made[kind, name] = self._models(self._items[kind, name])
        return self._made[kind, name]

    def model_of(self, entry: SceneEntry) -> Any:
        if entry.tiles and entry.tiles not in self._holders:
            name = f"{entry.properties['module']} {len(self._holders) + 1}"
            self._holders[entry.tiles] = new_holder(
                name, entry.tiles, lambda prop: self.load(Prop, prop), self._kit.unit, self._scale
            )
        if entry.tiles:
            return self._holders[entry.tiles]
        return entry.item and self.load(type(entry.item), entry.item.name)

    def group(self, dungeon: bpy.types.Collection, kind: str) -> bpy.types.Collection:
        if kind not in self._groups:
            found = next((child for child in dungeon.children if child.get(_GROUP) == kind), None)
            if found is None:
                found = bpy.data.collections.new(f"{dungeon.name} {kind.title()}s")
                found[_GROUP] = kind
                dungeon.children.link(found)
            self._groups[kind] = found
        return self._groups[kind]

    def add(self, dungeon: bpy.types.Collection, entry: SceneEntry) -> bpy.types.Object:
        group, unit = self.group(dungeon, entry.group), self._kit.unit / self._scale
        if entry.group == "light":
            self._lamp = (
                self._lamp or next((one.data for one in group.objects if one.get(KEY)), None) or _new_lamp(unit)
            )
            member = add_object(group, entry.name, self._lamp)
            member.matrix_basis = to_scene(entry.matrix, self._scale)
        else:
            member = add_piece(group, entry.name, self.model_of(entry), entry.matrix, self._kit, self._scale)
        if entry.group == "marker":
            member.empty_display_type, member.empty_display_size = "SINGLE_ARROW", 0.4 * unit
        if entry.group == "room":
            set_pinned(member, False)
        member[KEY] = entry.key
        describe(member, entry)
        return member


def items_in(entries: list[SceneEntry]) -> list[tuple[type, str]]:
    """The modules and props whose models these need."""
    items: list[tuple[type, str]] = [(Prop, prop) for entry in entries for prop, _ in entry.tiles]
    own: list[Module | Prop] = [entry.item for entry in entries if entry.item and not entry.tiles]
    return list(dict.fromkeys([*items, *((type(item), item.name) for item in own)]))


def describe(member: Any, entry: SceneEntry) -> None:
    """Give it the entry's custom properties. None takes one away."""
    for key, value in entry.properties.items():
        if value is None:
            member.pop(key, None)
        elif member.get(key) != value:
            member[key] = value
    if entry.group == "room":
        member[PLACED_AT] = [*member.location, *member.rotation_euler]


def add_piece(
    collection: bpy.types.Collection, name: str, geometry: Any, matrix: Any, kit: Kit, scale: float
) -> bpy.types.Object:
    piece = add_object(collection, name, None)
    piece.instance_type, piece.instance_collection = "COLLECTION" if geometry else "NONE", geometry
    piece.matrix_basis, piece.empty_display_size = to_scene(matrix, scale), 0.01 * kit.unit / scale
    return piece


def to_scene(matrix: Any, scale: float) -> Matrix:
    converted = Matrix(matrix)
    converted.translation /= scale
    return converted


def in_metres(member: bpy.types.Object, scale: float) -> Floats:
    matrix = np.array(matrix_of(member))
    matrix[:3, 3] *= scale
    return matrix


def move_to(member: bpy.types.Object, matrix: Floats, scale: float) -> None:
    """In the world, whatever its parent."""
    above = matrix_of(member.parent) @ member.matrix_parent_inverse if member.parent else Matrix()
    member.matrix_basis = above.inverted_safe() @ to_scene(matrix, scale)


def set_pinned(room: bpy.types.Object, pinned: bool) -> None:
    room[PINNED], room.show_name = pinned, pinned


def _new_lamp(unit: float) -> Any:
    lamp: Any = bpy.data.lights.new("Dungeon Light", "POINT")
    lamp.energy = watts_of(unit)
    lamp.color = LAMPLIGHT
    lamp.use_custom_distance, lamp.cutoff_distance = True, LAMP_REACH * unit
    lamp.shadow_soft_size = 0.02 * unit
    return lamp
