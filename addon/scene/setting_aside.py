"""Two dungeons or terrains never show in one place. The earlier is hidden, and kept if the artist has worked on it."""

import itertools
import json
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import MODULE
from ...engine.notes import Note
from .as_built import SET_ASIDE, built_rooms, keep_bystanders
from .hand_work import earlier_work
from .objects import has, matrix_of
from .results import is_untouched, made_from, remove, results_in, results_of

_OUTDATED = "outdated"
"""Set aside because its dungeon has changed, and so not shown with it again."""


def clear_dependants(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> list[Note]:
    """The tour and the pieces of a dungeon that is about to change."""
    notes = []
    for collection, record in results_in(scene):
        if made_from(collection) != dungeon or collection.get(SET_ASIDE) == _OUTDATED:
            continue
        if is_untouched(collection, record):
            remove(collection)
            continue
        notes += [_note(collection)] if _hide(scene, collection) else []
        if is_set_aside(collection):
            collection[SET_ASIDE] = _OUTDATED
    return notes


def set_aside_others(scene: bpy.types.Scene, dungeon: bpy.types.Collection, corners: Floats) -> list[Note]:
    """Those that stand within these two corners, with all that was made from them."""
    notes = []
    for other, record in results_in(scene):
        is_rival = record.kind == "dungeon" and other != dungeon and not other.hide_viewport
        if is_rival and _overlap(_corners_of(scene, other), corners):
            notes += set_aside(scene, other)
    return notes


def set_aside(scene: bpy.types.Scene, collection: bpy.types.Collection) -> list[Note]:
    """With all that was made from it."""
    notes = [_note(collection)] if _hide(scene, collection) else []
    for dependant in (one for one, _ in results_in(scene) if made_from(one) == collection):
        _hide(scene, dependant)
    return notes


def is_set_aside(collection: bpy.types.Collection) -> bool:
    return has(collection, SET_ASIDE)


def bring_back(scene: bpy.types.Scene, collection: Any) -> None:
    """What has been put in its place while it was hidden is none of its own."""
    if is_set_aside(collection) and (work := earlier_work(scene, collection)):
        keep_bystanders(collection, (one for one in work.loose if one not in work.added))
    collection.hide_viewport = collection.hide_render = False
    collection.pop(SET_ASIDE, None)


def show_instead(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> None:
    """With its tour and pieces, in place of any other that stands there."""
    for collection, _ in results_in(scene):
        is_current = made_from(collection) == dungeon and collection.get(SET_ASIDE) != _OUTDATED
        if is_set_aside(collection) and (collection == dungeon or is_current):
            bring_back(scene, collection)
    if len(corners := _corners_of(scene, dungeon)):
        set_aside_others(scene, dungeon, corners)


def show_dungeon_of(scene: bpy.types.Scene, design: Any) -> None:
    for dungeon, _ in results_of(scene, "dungeon", design)[-1:] if design else ():
        if is_set_aside(dungeon) and design.levelsmith_design.rooms:
            show_instead(scene, dungeon)


def hide_dungeon_of(scene: bpy.types.Scene, design: Any) -> None:
    for dungeon, _ in results_of(scene, "dungeon", design)[-1:]:
        clear_dependants(scene, dungeon)
        _hide(scene, dungeon)


def _corners_of(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> Floats:
    """Two opposite ones, or none, in the scene's units. Where the sizes of rooms are not known, their origins serve."""
    rooms, scale = built_rooms(dungeon), scene.unit_settings.scale_length
    points = []
    for member in (one for one in dungeon.all_objects if has(one, MODULE)):
        room, matrix = rooms.get(member.get("node", "")), np.array(matrix_of(member))
        corners = np.array(list(itertools.product(*np.transpose(room.box)))) / scale if room else np.zeros((1, 3))
        points.append(corners @ matrix[:3, :3].T + matrix[:3, 3])
    return (
        np.array([np.concatenate(points).min(axis=0), np.concatenate(points).max(axis=0)])
        if points
        else np.empty((0, 3))
    )


def _overlap(first: Floats, second: Floats) -> bool:
    return len(first) > 0 and bool((first[0] <= second[1]).all() and (first[1] >= second[0]).all())


def _hide(scene: bpy.types.Scene, collection: Any) -> bool:
    """False if it could not be seen anyway. A linked one is switched off in the view layers alone."""
    if collection.hide_viewport:
        return False
    if collection.library or collection.override_library:
        layers = [layer.layer_collection for layer in scene.view_layers]
        for layer in layers:
            layers += layer.children
        shown = [layer for layer in layers if layer.collection == collection and not layer.exclude]
        for layer in shown:
            layer.exclude = True
        return bool(shown)
    work = earlier_work(scene, collection)
    collection[SET_ASIDE] = json.dumps([one.name for one in work.added] if work else [])
    collection.hide_viewport = collection.hide_render = True
    return True


def _note(collection: bpy.types.Collection) -> Note:
    return Note("set-aside", f'"{collection.name}" stood in the same place. It is kept, and hidden; see Results.')
