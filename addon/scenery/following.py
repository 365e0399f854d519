"""Keeping the panel and the modifiers alike, and the plants drawn in full near the viewport's eye."""

from typing import Any

import bpy
import numpy as np

from ..jobs.running import runner
from ..properties import settings_of
from ..terrain.state import current_terrain
from . import properties
from .models import is_ours
from .slot_objects import FOCUS, read_slot, slots_in, write_models, write_slot

_TICK_SECONDS = 0.4
_RESTING_STEP = 12.0
_MOVING_STEP = 45.0
"""Metres that the eye may go before the plants follow: once it rests, and while it moves."""


class _State:
    eye: Any = None
    is_taking = False
    wants_scatter = False


def start() -> None:
    properties.listeners.append(_slot_changed)
    bpy.app.timers.register(_tick, persistent=True)


def stop() -> None:
    properties.listeners.remove(_slot_changed)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def take_modifiers(context: bpy.types.Context) -> None:
    """What the artist has set on the current terrain's modifiers goes to the panel."""
    _State.is_taking = True
    try:
        for name, member in _slots(context).items():
            slot = getattr(settings_of(context.scene).scenery, name)
            values, models = read_slot(member)
            shown = slot.read()
            if not all(np.allclose(shown[key], value) for key, value in values.items()):
                slot.write(values)
            if models and not is_ours(models) and slot.collection != models:
                slot.collection = models
    finally:
        _State.is_taking = False


def _slots(context: bpy.types.Context) -> dict[str, Any]:
    terrain = current_terrain(context)
    return slots_in(terrain[0]) if terrain and not terrain[0].library else {}


def _slot_changed(context: bpy.types.Context, name: str, has_other_models: bool) -> None:
    if member := _slots(context).get(name):
        # Other models need other room.
        _State.wants_scatter |= has_other_models
        if not _State.is_taking:
            slot = getattr(settings_of(context.scene).scenery, name)
            write_slot(member, slot.read())
            # Otherwise the modifier's choice would be taken for the newer.
            if has_other_models and not is_ours(read_slot(member)[1] or {}):
                write_models(member, slot.collection)


def _tick() -> float:
    focus: Any = bpy.data.objects.get((FOCUS, None))
    windows = bpy.context.window_manager.windows
    if focus is None or not windows or bpy.app.is_job_running("RENDER"):
        return _TICK_SECONDS
    areas = [area for area in windows[0].screen.areas if area.type == "VIEW_3D"]
    with bpy.context.temp_override(window=windows[0]):
        take_modifiers(bpy.context)
        if areas:
            _follow(focus, max(areas, key=lambda area: area.width * area.height), windows[0].scene)
        if _State.wants_scatter and not runner.busy and bpy.context.mode == "OBJECT":
            _State.wants_scatter = False
            _scatter()
    return _TICK_SECONDS


def _follow(focus: Any, area: Any, scene: bpy.types.Scene) -> None:
    view = area.spaces.active.region_3d
    # Its matrix is that of the last redraw, and may be of another camera.
    is_in_camera = view.view_perspective == "CAMERA" and scene.camera
    eye = (scene.camera.matrix_world if is_in_camera else view.view_matrix.inverted_safe()).translation.copy()
    stride = (eye - _State.eye).length * scene.unit_settings.scale_length if _State.eye else 0.0
    _State.eye = eye
    strayed = (eye - focus.location).length * scene.unit_settings.scale_length
    # A view that flies or orbits is left alone until it rests; only a walker is followed on the way.
    if (stride == 0 and strayed > _RESTING_STEP) or (stride < _RESTING_STEP and strayed > _MOVING_STEP):
        focus.location = eye


def _scatter() -> None:
    operators: Any = bpy.ops
    try:
        operators.levelsmith.scatter_terrain("INVOKE_DEFAULT")
    except RuntimeError as error:
        text = str(error).removeprefix("Error: ").strip()
        bpy.context.window_manager.popup_menu(
            lambda menu, _: menu.layout.label(text=text), title="Scatter", icon="ERROR"
        )
