"""What the artist has moved, deleted and added in a dungeon since it was built."""

import json
from collections import defaultdict
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import MODULE, STRUCTURE
from ...engine.dungeons.scene_listing import BuiltRoom
from .as_built import SET_ASIDE, AsBuilt, built_rooms, location_of
from .dungeon_objects import KEY, all_in_metres
from .kit_layout import KIT
from .objects import has
from .results import OWNER, record_of, results_in

_SAME_PLACE = 2e-3
# In metres. A prop may be sunk into a floor or a wall, and still be in its room.
_MARGIN = 0.3


class HandWork:
    """Generated objects go by their keys. Matrices are in metres.

    objects   those that are still there
    matrices  where each stands now
    moved     those that stand elsewhere than they were put, other than by going with their room
    deleted   those that are gone from a room or corridor which is still there
    added     the artist's own objects that stand in rooms, each with the key of its room
    relied_on  the objects that others hang from or point to
    """

    def __init__(self, scene: bpy.types.Scene, dungeon: bpy.types.Collection, built: AsBuilt) -> None:
        self.built = built
        self.rooms = {room.key: room for room in built_rooms(dungeon).values()}
        self._scale = scene.unit_settings.scale_length
        self.objects: dict[str, Any] = {}
        everything = all_in_metres(scene.objects, self._scale)
        others = self._find_objects(scene, dungeon, set(everything))
        self.matrices = {key: everything[member] for key, member in self.objects.items()}
        self.relied_on = {one.parent for one in everything} | {target for one in others for target in _targets(one)}
        self.moved = self._find_moved()
        self.deleted = {
            key
            for key, one in built.objects.items()
            if key not in self.objects and one.group not in STRUCTURE and one.owner in self.objects
        }
        self.loose = [one for one in others if _is_loose(one)]
        # While it is hidden, what is put in its place belongs to the dungeon that shows there.
        own = json.loads(dungeon[SET_ASIDE]) if has(dungeon, SET_ASIDE) else None
        placed = (one for one in self.loose if own is None or one.name in own)
        self.added = {one: room for one in placed if (room := self._room_of(one))}

    @property
    def worked_rooms(self) -> set[str]:
        """The keys of those whose furniture the artist has changed."""
        props = (self.moved | self.deleted) - self.rooms.keys()
        return ({self.built.objects[key].owner for key in props} | set(self.added.values())) & self.rooms.keys()

    def room_at(self, point: Floats) -> str | None:
        """The key of the room that stands there now."""
        return next(
            (
                key
                for key, room in self.rooms.items()
                if key in self.matrices and holds(room, self.matrices[key], point)
            ),
            None,
        )

    def _find_objects(self, scene: bpy.types.Scene, dungeon: bpy.types.Collection, everything: set[Any]) -> list[Any]:
        """Fills `objects`, and returns those that are of no result."""
        record = record_of(dungeon)
        assert record is not None
        foreign = [one for one, _ in results_in(scene) if one != dungeon]
        foreign += [one for one in scene.collection.children_recursive if has(one, KIT)]
        copies, others = defaultdict(list), []
        for member in everything.difference(*(one.all_objects for one in foreign)):
            if member.get(OWNER) == record.identity and member.get(KEY) in self.built.objects:
                copies[member[KEY]].append(member)
            else:
                others.append(member)
        for key, members in copies.items():
            # A duplicate has its original's key, and is the younger.
            members.sort(key=lambda member: member.session_uid)
            self.objects[key] = members[0]
            others += members[1:]
        return sorted(others, key=lambda member: member.name)

    def _find_moved(self) -> set[str]:
        keys, built = list(self.matrices), self.built.objects
        moved = displaced(keys, [built[key].matrix for key in keys], self.matrices)

        def went_along(key: str) -> bool:
            owner = built[key].owner
            if owner == key or owner not in moved:
                return False
            expected = self.matrices[owner] @ np.linalg.inv(built[owner].matrix) @ built[key].matrix
            return is_same_place(expected, self.matrices[key])

        return {key for key in moved if not went_along(key)}

    def _room_of(self, member: Any) -> str | None:
        if self.built.bystanders.get(member.name) == location_of(member):
            return None
        key = self.room_at(np.array(member.location) * self._scale)
        # Something larger than the room, such as a terrain, only has its origin there.
        return (
            key if key and max(member.dimensions) * self._scale <= np.ptp(self.rooms[key].box, axis=0).max() else None
        )


def earlier_work(scene: bpy.types.Scene, dungeon: Any) -> HandWork | None:
    """None for a dungeon that may not or cannot be changed in place."""
    built = AsBuilt.stored_in(dungeon)
    if dungeon.levelsmith_keep or dungeon.library or dungeon.override_library:
        return None
    return HandWork(scene, dungeon, built) if built and built.scale == scene.unit_settings.scale_length else None


def _targets(member: Any) -> list[Any]:
    constrained = [getattr(one, "target", None) for one in member.constraints]
    return constrained + [getattr(one, "object", None) for one in member.modifiers]


def _is_loose(member: Any) -> bool:
    """Whether nothing else decides where it stands."""
    is_steered = member.parent or member.constraints or member.animation_data
    return not (
        is_steered or member.library or member.type == "CAMERA" or (has(member, MODULE) and not has(member, KEY))
    )


def holds(room: BuiltRoom, matrix: Floats, point: Floats) -> bool:
    local = (point - matrix[:3, 3]) @ matrix[:3, :3]
    return bool((np.abs(local - np.mean(room.box, axis=0)) <= np.ptp(room.box, axis=0) / 2 + _MARGIN).all())


def displaced(keys: list[str], wanted: list[Floats], matrices: dict[str, Floats]) -> set[str]:
    """Those whose matrices are not the wanted ones."""
    offsets = np.reshape(wanted, (-1, 16)) - np.reshape([matrices[key] for key in keys], (-1, 16))
    return {keys[number] for number in np.flatnonzero(np.abs(offsets).max(axis=1, initial=0) > _SAME_PLACE).tolist()}


def is_same_place(first: Floats, second: Floats) -> bool:
    return bool(np.abs(first - second).max() <= _SAME_PLACE)
