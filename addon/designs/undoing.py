"""An edit and the dungeon that follows it are undone together.

Blender's undo breaks if data changes after the last step was stored, so the dungeon must be stored too. It takes the
place of the editor's own step. A field in the sidebar makes a step that cannot be replaced, so there the dungeon has
one of its own, which undo and redo pass over.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

UNDO_STEP = "Edit Design"
"""The label of each of the editor's operators, and so the name of its step."""
_HISTORY: Any = bpy.ops.ed


class LEVELSMITH_OT_store_dungeon(bpy.types.Operator):
    """Store the dungeon in the undo step of the edit that it has followed"""

    bl_idname = "levelsmith.store_dungeon"
    bl_label = UNDO_STEP
    bl_options = {"UNDO_GROUPED", "INTERNAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return {"FINISHED"}


class Standing(NamedTuple):
    """The digests of a design, and of the one that its dungeon was built from."""

    drawn: str
    built: str | None

    @property
    def is_behind(self) -> bool:
        return self.drawn != self.built


def store_dungeon() -> None:
    operators: Any = bpy.ops
    # Without a window, Blender has no steps to replace, and crashes if asked to.
    if not bpy.app.background:
        _in_window(lambda: operators.levelsmith.store_dungeon("EXEC_DEFAULT", True))


def after_undo(before: Standing | None, now: Standing | None) -> None:
    if before and now and now.is_behind and not before.is_behind and now.drawn == before.drawn:
        _soon(lambda: _HISTORY.undo.poll() and _HISTORY.undo())


def after_redo(before: Standing | None, now: Standing | None, standing: Callable[[], Standing | None]) -> None:
    def redo_dungeon() -> None:
        if _HISTORY.redo.poll():
            _HISTORY.redo()
            # That was another edit, which was made before the dungeon had followed this one.
            if (after := standing()) and now and after.drawn != now.drawn:
                _HISTORY.undo()

    if before and now and now.is_behind and not before.is_behind:
        _soon(redo_dungeon)


def _soon(action: Callable[[], Any]) -> None:
    """No operator may run inside a handler."""
    bpy.app.timers.register(lambda: _in_window(action))


def _in_window(action: Callable[[], Any]) -> None:
    for window in bpy.context.window_manager.windows[:1]:
        with bpy.context.temp_override(window=window, screen=window.screen):
            action()
