"""A dungeon in the scene, changed into a newer layout. Objects that stay are not touched, and hand work goes along."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import MODULE, MODULE_GROUPS, SceneEntry
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.notes import Note
from ...engine.words import listed, plural
from .as_built import keep_as_built
from .dungeon_objects import (
    KEY,
    PINNED,
    WAS_INSTANCE_OF,
    DungeonObjects,
    describe,
    discard,
    has_own_model,
    in_metres,
    move_to,
)
from .hand_work import HandWork, displaced, holds, is_same_place
from .objects import has
from .results import OWNER

_LEFT_OVER = "leftover"
_MOST_NAMED = 3


class DungeonUpdate:
    """With `renews_models`, what stays gets its model anew too, since the kit may have changed."""

    def __init__(
        self,
        dungeon: bpy.types.Collection,
        identity: str,
        work: HandWork,
        listing: DungeonListing,
        objects: DungeonObjects,
        renews_models: bool,
    ) -> None:
        self._dungeon = dungeon
        self._identity = identity
        self._work = work
        self._entries = {entry.key: entry for entry in listing.entries}
        self._listing = listing
        self._rooms = {room.key: room for room in listing.rooms.values()}
        self._objects = objects
        self._renews_models = renews_models
        self._scale = work.built.scale
        there = [key for key in self._entries if key in work.matrices]
        self._displaced = displaced(there, [self._entries[key].matrix for key in there], work.matrices)
        self._moves: dict[Any, Floats] = {}
        self._homeless: list[str] = []
        self._outside: list[str] = []
        self._replaced: list[str] = []

    def apply(self) -> list[Note]:
        work, before = self._work, self._work.built.objects
        gone = {
            key: member for key, member in work.objects.items() if key not in self._entries or self._is_outgrown(key)
        }
        # A prop that was moved or altered, and whose place is no longer generated, is the artist's own from now on.
        props = [key for key in gone if before[key].group not in MODULE_GROUPS]
        adopted = {
            key: gone.pop(key)
            for key in props
            if key in work.moved or self._objects.is_altered(self._dungeon, gone[key])
        }
        skipped = (work.deleted & self._entries.keys()) | self._successors(
            (work.deleted | adopted.keys()) - self._entries.keys()
        )

        for key, member in adopted.items():
            self._carry(member, work.room_at(work.matrices[key][:3, 3]) or before[key].owner)
            del member[KEY]
        for member, room in work.added.items():
            self._carry(member, room)
            member.pop(KEY, None)
        for key, member in work.objects.items() if not self._renews_models else ():
            if before[key].looks in self._listing.tiles and member.instance_collection:
                self._objects.share(before[key].looks, member.instance_collection)
        self._remove(gone)
        for key, entry in self._entries.items():
            if key in work.objects and key not in gone:
                self._refresh(work.objects[key], entry)
            elif key not in skipped:
                self._objects.add(self._dungeon, entry)[OWNER] = self._identity
        # A parent goes first, since its children's places are set in the world.
        for member in sorted(self._moves, key=_depth):
            move_to(member, self._moves[member], self._scale)
        for entry in self._entries.values():
            # The properties of a prop follow from its key, but for a door's.
            if (
                entry.key in work.objects
                and entry.key not in gone
                and (entry.group in MODULE_GROUPS or "from" in entry.properties)
            ):
                describe(work.objects[entry.key], entry)

        keep_as_built(self._dungeon, self._listing, self._scale, (one for one in work.loose if one not in work.added))
        return list(self._notes())

    @property
    def is_whole(self) -> bool:
        """Whether every module stands as the layout has it."""
        work = self._work
        changed = (work.moved | work.deleted) & self._entries.keys()
        return not any(self._entries[key].group in ("corridor", "cap") for key in changed)

    def _is_outgrown(self, key: str) -> bool:
        """Meshes that the artist may have edited cannot be given another shape."""
        is_real = has(self._work.objects[key], WAS_INSTANCE_OF)
        return is_real and self._entries[key].looks != self._work.built.objects[key].looks

    def _successors(self, keys: set[str]) -> set[str]:
        """Where a room is furnished anew, the new things that stand for those which the artist moved or deleted."""
        before, fresh = self._work.built.objects, defaultdict(list)
        for key, one in self._entries.items() if keys else ():
            if key not in before and one.group not in MODULE_GROUPS:
                fresh[one.owner, one.group, one.model].append(key)
        found = set()
        for old in (before[key] for key in sorted(keys)):
            if options := fresh[old.owner, old.group, old.model]:
                at = (self._shift(old.owner, before[old.owner].matrix) @ old.matrix)[:3, 3]
                nearest = min(options, key=lambda key: float(np.linalg.norm(self._entries[key].matrix[:3, 3] - at)))
                options.remove(nearest)
                found.add(nearest)
        return found

    def _shift(self, room: str, earlier: Floats) -> Floats:
        """From where a room stood to where it will. If its module changes, the middle of its floor leads."""
        shift = self._entries[room].matrix @ np.linalg.inv(earlier)
        if room in self._rooms and self._rooms[room].box != self._work.rooms[room].box:
            offset = np.mean(self._rooms[room].box, axis=0) - np.mean(self._work.rooms[room].box, axis=0)
            shift[:3, 3] += self._entries[room].matrix[:3, :2] @ offset[:2]
        return shift

    def _carry(self, member: Any, owner: str) -> None:
        """One of the artist's goes with this room or corridor."""
        work, matrix = self._work, in_metres(member, self._scale)
        if owner not in self._entries:
            self._homeless.append(member.name)
            return
        is_inside = owner in work.rooms and work.room_at(matrix[:3, 3]) == owner
        moved = self._shift(owner, work.matrices[owner] if is_inside else work.built.objects[owner].matrix) @ matrix
        if not is_same_place(moved, matrix):
            self._moves[member] = moved
        if is_inside and not holds(self._rooms[owner], self._entries[owner].matrix, moved[:3, 3]):
            self._outside.append(member.name)

    def _refresh(self, member: Any, entry: SceneEntry) -> None:
        work, key = self._work, entry.key
        is_moved = key in work.moved and entry.group != "room"
        if is_moved:
            self._carry(member, work.room_at(work.matrices[key][:3, 3]) or entry.owner)
        elif key in self._displaced:
            self._moves[member] = entry.matrix
        is_changed = self._entries[key].looks != work.built.objects[key].looks
        # A prop that was moved was also chosen, whatever its socket gets now.
        is_chosen = (is_moved and is_changed) or has(member, WAS_INSTANCE_OF)
        if (is_changed or self._renews_models) and entry.group != "light" and not (is_chosen or has_own_model(member)):
            self._objects.give_model(member, entry)

    def _remove(self, gone: dict[str, Any]) -> None:
        """What the artist has built on is kept, and hidden if it would stand in the way."""
        for key, member in gone.items():
            group = self._work.built.objects[key].group
            if member in self._work.relied_on or member.modifiers or member.constraints or member.animation_data:
                self._leave_over(member, group in MODULE_GROUPS or has(member, WAS_INSTANCE_OF))
            else:
                discard(member, self._objects.group(self._dungeon, group))

    def _leave_over(self, member: Any, is_hidden: bool) -> None:
        group = self._objects.group(self._dungeon, _LEFT_OVER)
        for one in (member, *member.children_recursive):
            for holder in one.users_collection:
                holder.objects.unlink(one)
            group.objects.link(one)
            one.hide_viewport = one.hide_render = is_hidden or one.hide_viewport
        for key in (KEY, PINNED, MODULE, "node"):
            member.pop(key, None)
        member.name = f"Old {member.name}"
        (self._replaced if is_hidden else self._homeless).append(member.name)

    def _notes(self) -> Iterator[Note]:
        if self._homeless:
            text = f"The room or corridor of {_named(self._homeless)} is gone. Your work is left where it was."
            yield Note("hand-work-homeless", text)
        if self._outside:
            yield Note(
                "hand-work-outside", f"A room has another shape now, and {_named(self._outside)} may be outside it."
            )
        if self._replaced:
            text = f"You had worked on {_named(self._replaced)}, which no longer fits. It is hidden in Leftovers."
            yield Note("hand-work-replaced", text)


def _named(names: list[str]) -> str:
    rest = [plural(len(names) - _MOST_NAMED, "more object")] if len(names) > _MOST_NAMED else []
    return listed([*(f'"{name}"' for name in names[:_MOST_NAMED]), *rest])


def _depth(member: Any) -> int:
    return 0 if member.parent is None else 1 + _depth(member.parent)
