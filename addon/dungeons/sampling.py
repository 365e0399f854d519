"""Building a tile kit's sample room again, a moment after the artist's last correction."""

from typing import Any

import bpy

from ..jobs.running import runner

_PAUSE = 0.4
"""Seconds. A slider that is dragged then starts one job, and not dozens."""


def ask_for_sample() -> None:
    stop()
    if not bpy.app.background:
        bpy.app.timers.register(_start, first_interval=_PAUSE)


def stop() -> None:
    if bpy.app.timers.is_registered(_start):
        bpy.app.timers.unregister(_start)


def _start() -> float | None:
    """It waits for any other job."""
    if runner.busy or bpy.context.mode != "OBJECT":
        return _PAUSE
    operators: Any = bpy.ops
    for window in bpy.context.window_manager.windows[:1]:
        with bpy.context.temp_override(window=window):
            if operators.levelsmith.sample_kit.poll():
                operators.levelsmith.sample_kit("INVOKE_DEFAULT")
    return None
