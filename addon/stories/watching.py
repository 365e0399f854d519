"""Noticing a click on a panel of the board, and a prop that is dropped on the stage."""

import contextlib
from typing import Any

import bpy

from ..jobs.job_operator import artist_is_busy
from ..jobs.running import runner
from .board import PANEL
from .rehearsal import questions
from .state import BOARD, RESULT, BoardScene, board_of

_SETTLING_SECONDS = 0.3
_last_asked = [""]


@bpy.app.handlers.persistent
def _on_update(scene: Any, depsgraph: Any) -> None:
    if (BOARD in scene or RESULT in scene) and not bpy.app.timers.is_registered(_look):
        bpy.app.timers.register(_look, first_interval=_SETTLING_SECONDS)


def _look() -> float | None:
    """Operators may not run inside a handler, or while something is still being dragged."""
    for window in bpy.context.window_manager.windows:
        with bpy.context.temp_override(window=window):
            if runner.busy or artist_is_busy(bpy.context):
                return _SETTLING_SECONDS
            _respond(window.scene, window.view_layer)
    return None


def _respond(scene: Any, layer: Any) -> None:
    active = layer.objects.active
    if RESULT in scene and active is not None and PANEL in active and active.type == "MESH" and active.select_get():
        active.select_set(False)
        BoardScene(scene).own.row = active[PANEL]
    elif scene.get(BOARD) and (board := board_of(scene)) and board.stage_scene == scene:
        asked = questions(board)
        # A question that failed or was cancelled is not asked again by itself.
        is_new, _last_asked[0] = asked != _last_asked[0], asked
        if asked and is_new:
            with contextlib.suppress(RuntimeError):
                bpy.ops.levelsmith.update_story("INVOKE_DEFAULT")  # type: ignore[attr-defined]


def start() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_on_update)


def stop() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_on_update)
    if bpy.app.timers.is_registered(_look):
        bpy.app.timers.unregister(_look)
