"""What wakes Live: a timer, each change to a design, undo, and a file that is loaded."""

import traceback
from typing import Any

import bpy

from ..dungeons.state import drawn_design_of
from ..properties import settings_of
from ..scene.dungeon_objects import remove_unused
from . import changes, undoing
from .live import IDLE, session, standing_of


def _live_standing() -> undoing.Standing | None:
    scene = bpy.context.scene
    design = scene and drawn_design_of(scene)
    return standing_of(scene, design) if design and settings_of(scene).following.live else None


def _tick() -> float:
    try:
        return session.tick()
    except Exception as error:
        # Blender would drop the timer, and Live with it.
        traceback.print_exc()
        session.failure = f"Levelsmith has a fault ({type(error).__name__})."
        session.runner.drop()
        return IDLE


def _wake() -> None:
    session.may_build = True
    _start_timer()


def _start_timer() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    if not bpy.app.background:
        bpy.app.timers.register(_tick, persistent=True)


def _look_afresh() -> None:
    session.forget()
    changes.changed()
    session.may_build = False


_before_undo: list[undoing.Standing | None] = [None]


@bpy.app.handlers.persistent
def _note_standing(*_: Any) -> None:
    _before_undo[0] = _live_standing()


@bpy.app.handlers.persistent
def _after_undo(*_: Any) -> None:
    _look_afresh()
    undoing.after_undo(_before_undo[0], _live_standing())


@bpy.app.handlers.persistent
def _after_redo(*_: Any) -> None:
    _look_afresh()
    undoing.after_redo(_before_undo[0], _live_standing(), _live_standing)


@bpy.app.handlers.persistent
def _after_load(*_: Any) -> None:
    _look_afresh()
    session.review = None


@bpy.app.handlers.persistent
def _before_save(*_: Any) -> None:
    remove_unused()


_HANDLERS = {
    "undo_pre": _note_standing,
    "redo_pre": _note_standing,
    "undo_post": _after_undo,
    "redo_post": _after_redo,
    "load_post": _after_load,
    "save_pre": _before_save,
}


def start() -> None:
    changes.listeners.append(_wake)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)
    _start_timer()


def stop() -> None:
    changes.listeners.remove(_wake)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    session.shut_down()
