"""A dungeon's lamps are hidden while no viewport draws light. In Solid shading their icons only speckle the level.

It is the Outliner's eye that is closed, so renders, exports and Play still have the lamps.
"""

from typing import Any

import bpy

from ..scene.dungeon_objects import GROUP
from ..scene.viewport import screens_of

_TICK_SECONDS = 0.25
_was_lit: dict[int, bool] = {}
"""For each collection of lamps. Its eye is set only when this changes, so the artist may open it."""


def start() -> None:
    bpy.app.timers.register(_tick, persistent=True)


def stop() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def follow_shading(layer: bpy.types.ViewLayer, is_lit: bool) -> None:
    holders = [layer.layer_collection]
    for holder in holders:
        holders += holder.children
        lamps = holder.collection
        if lamps.get(GROUP) == "light" and _was_lit.get(lamps.session_uid) != is_lit:
            _was_lit[lamps.session_uid] = is_lit
            holder.hide_viewport = not is_lit


def _tick() -> float:
    for window in bpy.context.window_manager.windows:
        areas = (area for screen in screens_of(window.scene) for area in screen.areas if area.type == "VIEW_3D")
        spaces: list[Any] = [area.spaces.active for area in areas]
        follow_shading(window.view_layer, any(space.shading.type in ("MATERIAL", "RENDERED") for space in spaces))
    return _TICK_SECONDS
