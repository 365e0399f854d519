"""The level that Play and Export work on, and the last run."""

from dataclasses import dataclass
from typing import Any

import bpy

from ...engine.exports import ExportResult
from ...engine.games.play.recording import Recording
from ..properties import settings_of
from ..scene.kit_layout import KIT
from ..scene.objects import has
from ..scene.results import Record, made_from, record_for, record_of, results_in, rewrite

_LEVEL_KINDS = ("dungeon", "map", "grid", "terrain")
"""Results that are a level by themselves. Each is built at the origin, so only the latest is taken."""
_PART_KINDS = ("level", "walls")
"""Results that belong to the one that they were made from."""


@dataclass(frozen=True)
class ChosenLevel:
    name: str
    members: set[bpy.types.Object]
    result: bpy.types.Collection | None
    """The dungeon, map, grid or terrain in it, if there is one."""


def chosen_level(context: bpy.types.Context) -> ChosenLevel:
    """The chosen collection; or else the scene, without kits, tours and earlier levels."""
    scene, chosen = context.scene, settings_of(context.scene).game_level
    results = results_in(scene)
    within = {chosen, *chosen.children_recursive} if chosen else None
    levels = [
        collection
        for collection, record in results
        if record.kind in _LEVEL_KINDS and (collection in within if within else _is_shown(collection))
    ]
    result = levels[-1] if levels else None
    sources = {result, *result.all_objects} if result else set()
    parts = [one for one, record in results if record.kind in _PART_KINDS and made_from(one) in sources]
    kept = {result, *parts, *(levels if chosen else ())}
    left_out = [one for one, record in results if one not in kept and not (within and record.kind in _PART_KINDS)]
    left_out += [one for one in scene.collection.children_recursive if has(one, KIT) and one != chosen]

    members = set(chosen.all_objects if chosen else scene.objects).union(*(one.all_objects for one in parts))
    members.difference_update(*(one.all_objects for one in left_out), [settings_of(scene).graph_object])
    named = chosen or result
    name = named.name.removesuffix(" Dungeon") if named else bpy.path.display_name_from_filepath(bpy.data.filepath)
    return ChosenLevel(name or scene.name, members, result)


def _is_shown(collection: bpy.types.Collection) -> bool:
    return any(member.visible_get() for member in collection.all_objects)


def body_values(scene: bpy.types.Scene) -> dict[str, Any]:
    """The walker of tours and proofs is the player too."""
    settings = settings_of(scene)
    return settings.floors.read() | {"radius": settings.tour.read()["radius"]}


def player_values(scene: bpy.types.Scene) -> dict[str, Any]:
    return body_values(scene) | settings_of(scene).moves.read()


class _LastRun:
    """It is kept in memory alone, so that Play leaves the file as it was."""

    recording: Recording | None = None
    scene = 0

    def keep(self, scene: bpy.types.Scene, recording: Recording) -> None:
        self.recording, self.scene = recording, scene.session_uid

    def of(self, scene: bpy.types.Scene) -> Recording | None:
        return self.recording if scene.session_uid == self.scene else None


last_run = _LastRun()


def keep_export(scene: bpy.types.Scene, result: ExportResult) -> None:
    rewrite(scene, record_for("export", "", result))


def last_export(scene: bpy.types.Scene) -> Record | None:
    return record_of(scene)
