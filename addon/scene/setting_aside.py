"""Two dungeons never show in one place. The earlier is hidden, and never deleted if the artist has worked on it."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import MODULE
from ...engine.notes import Note
from .kit_geometry import matrix_of
from .objects import has
from .results import is_untouched, made_from, remove, results_in

_SET_ASIDE = "levelsmith_set_aside"


def clear_dependants(scene: bpy.types.Scene, dungeon: bpy.types.Collection) -> list[Note]:
    """The tour and the pieces of a dungeon that is about to change."""
    notes = []
    for collection, record in results_in(scene):
        if made_from(collection) == dungeon and not has(collection, _SET_ASIDE):
            if is_untouched(collection, record):
                remove(collection)
            elif _hide(scene, collection):
                notes.append(_note(collection))
    return notes


def set_aside_others(scene: bpy.types.Scene, dungeon: bpy.types.Collection, corners: Floats) -> Iterator[Note]:
    """Those that stand within these two corners, with all that was made from them."""
    results = results_in(scene)
    for other, record in results:
        if record.kind == "dungeon" and other != dungeon and not other.hide_viewport and _is_within(other, corners):
            if _hide(scene, other):
                yield _note(other)
            for dependant in (one for one, _ in results if made_from(one) == other):
                _hide(scene, dependant)


def is_set_aside(collection: bpy.types.Collection) -> bool:
    return has(collection, _SET_ASIDE)


def bring_back(collection: Any) -> None:
    collection.hide_viewport = collection.hide_render = False
    collection.pop(_SET_ASIDE, None)


def _is_within(dungeon: bpy.types.Collection, corners: Floats) -> bool:
    places = np.array([matrix_of(one).translation for one in dungeon.all_objects if has(one, MODULE)]).reshape(-1, 3)
    if not len(places):
        return False
    return bool((places.min(axis=0) <= corners[1] + 1e-3).all() and (places.max(axis=0) >= corners[0] - 1e-3).all())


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
    collection.hide_viewport = collection.hide_render = collection[_SET_ASIDE] = True
    return True


def _note(collection: bpy.types.Collection) -> Note:
    return Note("set-aside", f'"{collection.name}" stood in the same place. It is kept, and hidden; see Results.')
