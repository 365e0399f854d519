"""Making the objects of a dungeon, and reading their places back."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.dungeons.lights import LAMP_REACH, LAMPLIGHT, watts_of
from ...engine.dungeons.scene_entries import MODULE_GROUPS, PlacedTiles, SceneEntry
from ...engine.model.kit import Kit, Module
from .kit_geometry import Models
from .objects import add_object, matrix_of, tag
from .tiles import SpareTiles, new_holder, unused_holders

PINNED, PLACED_AT = "levelsmith_pinned", "levelsmith_placed_at"
KEY = "levelsmith_key"
"""On each object that was generated: that of its entry."""
WAS_INSTANCE_OF = "levelsmith_was_instance_of"
"""On what Make Real has turned into meshes, which an export still takes as one thing."""
GROUP = "levelsmith_group"
_GIVEN = "levelsmith_given_model"
_OUR_PROPERTIES = {"tag", "room", "from", "to", "label", "label_back", "turn"}
ModelKey = tuple[bool, str]
"""Whether it is a module's and not a prop's, and that one's name."""
ModelFinder = Callable[[ModelKey], bpy.types.Collection | None]


def finder_of(kit: Kit, models: Models) -> ModelFinder:
    items = {(isinstance(item, Module), item.name): item for item in kit.items}
    return lambda key: models(items[key])


def models_needed(entries: list[SceneEntry], tiles: dict[str, PlacedTiles]) -> list[ModelKey]:
    own = [(entry.group in MODULE_GROUPS, entry.model) for entry in entries if entry.model and entry.looks not in tiles]
    of_tiles = [(False, prop) for looks in {entry.looks: None for entry in entries} for prop, _ in tiles.get(looks, ())]
    return list(dict.fromkeys(own + of_tiles))


class DungeonObjects:
    """Each model is asked for once. `unit` is the kit's."""

    def __init__(self, scene: bpy.types.Scene, tiles: dict[str, PlacedTiles], unit: float, finder: ModelFinder) -> None:
        self.load = cache(finder)
        self._tiles = tiles
        self._unit = unit
        self._scale = scene.unit_settings.scale_length
        self._holders: dict[str, bpy.types.Collection] = {}
        self._groups: dict[str, bpy.types.Collection] = {}
        self._lamp: Any = None
        # Found now, so that nothing which this change discards is taken while it is still referred to.
        self._spare_tiles = SpareTiles()
        spares = list(filter(_is_plain, _discarded()))
        self._spares = {kind: [one for one in spares if one.type == kind] for kind in ("EMPTY", "LIGHT")}

    def share(self, looks: str, holder: bpy.types.Collection) -> None:
        """These tiles are in the scene already."""
        self._holders[looks] = holder

    def model_of(self, entry: SceneEntry) -> Any:
        if entry.looks not in self._tiles:
            return self.load((entry.group in MODULE_GROUPS, entry.model)) if entry.model else None
        if entry.looks not in self._holders:
            name, tiles = f"{entry.model} {len(self._holders) + 1}", self._tiles[entry.looks]
            self._holders[entry.looks] = new_holder(
                name, tiles, lambda prop: self.load((False, prop)), self._unit, self._scale, self._spare_tiles
            )
        return self._holders[entry.looks]

    def group(self, dungeon: bpy.types.Collection, kind: str) -> bpy.types.Collection:
        if kind not in self._groups:
            found = next((child for child in dungeon.children if child.get(GROUP) == kind), None)
            if found is None:
                found = bpy.data.collections.new(f"{dungeon.name} {kind.title()}s")
                found[GROUP] = kind
                dungeon.children.link(found)
            self._groups[kind] = found
        return self._groups[kind]

    def lamp(self, dungeon: bpy.types.Collection) -> Any:
        """The data that its lamps share. A few may have been given their own."""
        if self._lamp is None:
            lamps = Counter(one.data for one in self.group(dungeon, "light").objects if one.get(KEY))
            self._lamp = max(lamps, key=lamps.__getitem__, default=None)
        return self._lamp

    def give_model(self, member: Any, entry: SceneEntry) -> None:
        member.instance_collection = model = self.model_of(entry)
        member.instance_type = "COLLECTION" if model else "NONE"
        if entry.group == "prop":
            member[_GIVEN] = model.name if model else ""

    def is_altered(self, dungeon: bpy.types.Collection, member: Any) -> bool:
        """Whether the artist has given a prop or a lamp a model, data or a custom property of their own."""
        if member.type == "LIGHT" and member.data != self.lamp(dungeon):
            return True
        keys = set(member.keys()) - _OUR_PROPERTIES
        return has_own_model(member) or any(not key.startswith(("levelsmith", "cycles")) for key in keys)

    def add(self, dungeon: bpy.types.Collection, entry: SceneEntry) -> bpy.types.Object:
        group, unit = self.group(dungeon, entry.group), self._unit / self._scale
        if entry.group == "light":
            self._lamp = self.lamp(dungeon) or _new_lamp(unit)
            member = self._new_object(group, entry.name, self._lamp)
            member.matrix_basis = to_scene(entry.matrix, self._scale)
        else:
            member = self._new_object(group, entry.name, None)
            member.matrix_basis, member.empty_display_size = to_scene(entry.matrix, self._scale), 0.01 * unit
            self.give_model(member, entry)
        if entry.group == "marker":
            member.empty_display_type, member.empty_display_size = "SINGLE_ARROW", 0.4 * unit
        if entry.group == "room":
            set_pinned(member, False)
        member[KEY] = entry.key
        describe(member, entry)
        return member

    def _new_object(self, group: bpy.types.Collection, name: str, lamp: Any) -> bpy.types.Object:
        """One that was discarded, if there is any. Deleting thousands would hold Blender for many seconds."""
        if not (spares := self._spares["LIGHT" if lamp else "EMPTY"]):
            return add_object(group, name, lamp)
        member = spares.pop()
        member.id_properties_clear()
        if lamp:
            member.data = lamp
        member.name, member.show_name, member.empty_display_type = name, False, "PLAIN_AXES"
        group.objects.link(member)
        return member


def has_own_model(member: Any) -> bool:
    return (
        _GIVEN in member
        and member.instance_collection is not None
        and member.instance_collection.name != member[_GIVEN]
    )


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
    collection: bpy.types.Collection, name: str, geometry: Any, matrix: Any, unit: float, scale: float
) -> bpy.types.Object:
    piece = add_object(collection, name, None)
    piece.instance_type, piece.instance_collection = "COLLECTION" if geometry else "NONE", geometry
    piece.matrix_basis, piece.empty_display_size = to_scene(matrix, scale), 0.01 * unit / scale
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


def all_in_metres(members: Any, scale: float) -> dict[Any, Floats]:
    """The same for all of a scene's or a collection's objects, far sooner."""
    values = np.empty(16 * len(members), np.float32)
    members.foreach_get("matrix_basis", values)
    matrices = values.reshape(-1, 4, 4).transpose(0, 2, 1).astype(float)
    matrices[:, :3, 3] *= scale
    return {one: in_metres(one, scale) if one.parent else matrix for one, matrix in zip(members, matrices, strict=True)}


def discard(member: bpy.types.Object, likely: bpy.types.Collection) -> None:
    """Out of the scene, to be used again or deleted by `remove_unused`. A deletion looks through the whole file."""
    # Asking which collections have it is slow too.
    for holder in [likely] if member.users == 1 and member.name in likely.objects else member.users_collection:
        holder.objects.unlink(member)
    if member.instance_collection:
        member.instance_collection = None


def remove_unused() -> None:
    """The objects and tiles that dungeons have discarded."""
    if unused := [*_discarded(), *unused_holders()]:
        bpy.data.batch_remove(unused)


def _discarded() -> list[Any]:
    return [one for one in bpy.data.objects if not one.users and one.get(KEY)]


def _is_plain(member: Any) -> bool:
    """Whether it has nothing of the artist's that would pass on to what it becomes."""
    is_hidden = member.hide_viewport or member.hide_render or member.hide_select
    is_linked = member.light_linking.receiver_collection or member.light_linking.blocker_collection
    return not (
        is_hidden or is_linked or member.parent or member.constraints or member.animation_data or member.library
    )


def set_pinned(room: bpy.types.Object, pinned: bool) -> None:
    room[PINNED] = pinned
    tag(room, pinned)


def _new_lamp(unit: float) -> Any:
    lamp: Any = bpy.data.lights.new("Dungeon Light", "POINT")
    lamp.energy = watts_of(unit)
    lamp.color = LAMPLIGHT
    lamp.use_custom_distance, lamp.cutoff_distance = True, LAMP_REACH * unit
    lamp.shadow_soft_size = 0.02 * unit
    return lamp
