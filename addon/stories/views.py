"""Switching a window between the artist's scene, the board and the stage, and putting the viewport back afterward."""

import copy
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

from ..scene.viewport import look_down_on
from .animatic import building, shots_in
from .board import OWN, PANEL
from .rehearsal import keep_direction
from .stage import build_stage
from .staging import set_shading
from .state import BoardScene, home_of

_SAVED = {
    "region_3d": ("view_perspective", "view_location", "view_rotation", "view_distance"),
    "shading": (
        *("type", "light", "studio_light", "color_type", "show_specular_highlight", "show_shadows", "shadow_intensity"),
        *("show_backface_culling", "show_object_outline", "object_outline_color"),
    ),
    "overlay": (
        "show_floor",
        "show_ortho_grid",
        "show_axis_x",
        "show_axis_y",
        "show_cursor",
        "show_relationship_lines",
        "show_extras",
    ),
}
_before: dict[int, list[tuple[str, str, Any]]] = {}


def _spaces(screens: list[Any]) -> list[Any]:
    return [area.spaces.active for screen in screens for area in screen.areas if area.type == "VIEW_3D"]


def _windows(board: BoardScene) -> list[Any]:
    """Those that show this board's scenes. Without a real window there is nothing to switch."""
    windows: Any = [] if bpy.app.background else bpy.context.window_manager.windows
    own = [window for window in windows if home_of(window.scene) == home_of(board.scene)]
    return [bpy.context.window] if bpy.context.window in own else own[:1]


def _enter(board: BoardScene, scene: bpy.types.Scene) -> list[Any]:
    from ..designs.tool import put_tool_away

    for window in _windows(board):
        for space in _spaces([window.screen]) if window.scene == home_of(scene) != board.scene else ():
            values = [(part, key, getattr(getattr(space, part), key)) for part, keys in _SAVED.items() for key in keys]
            _before.setdefault(space.as_pointer(), [(part, key, copy.copy(value)) for part, key, value in values])
        window.scene = scene
        put_tool_away(window)
    return [window.screen for window in _windows(board)]


def _plain(space: Any) -> None:
    space.shading.type = "SOLID"
    for key in set(_SAVED["overlay"]) - {"show_extras"}:
        setattr(space.overlay, key, False)


def show_on(screens: list[Any], board: BoardScene) -> None:
    for space in _spaces(screens):
        _plain(space)
        space.shading.light, space.shading.color_type, space.shading.show_shadows = "FLAT", "TEXTURE", False
    places = np.array(
        [member.location for member in board.scene.objects if PANEL in member and member.type == "MESH"] or [(0, 0, 0)]
    ) * (1, 1, 0)
    look_down_on(
        screens, np.array([places.min(axis=0) - (0.4, 0.15, 0), places.max(axis=0) + np.array([0.4, 0.15, 0])])
    )


def show_board(board: BoardScene) -> None:
    keep_direction(board)
    board.scene.view_layers[0].update()
    board.scene.view_layers[0].objects.active = None
    for member in board.scene.view_layers[0].objects:
        member.select_set(False, view_layer=board.scene.view_layers[0])
    _show_shots(board, False)
    show_on(_enter(board, board.scene), board)


def show_animatic(board: BoardScene) -> None:
    show_board(board)
    for _ in building(board):
        pass
    _show_shots(board, True)
    for space in _spaces([window.screen for window in _windows(board)]):
        set_shading(space.shading)
        # What lies outside a camera's frame is blacked out only while cameras are drawn.
        space.overlay.show_extras = True
        space.region_3d.view_perspective = "CAMERA"


def _show_shots(board: BoardScene, shown: bool) -> None:
    """In place of the wall. Once there are any, they are what the scene renders."""
    shots = shots_in(board.scene)
    for wall in (child for child in board.scene.collection.children if child.get(OWN)):
        wall.hide_viewport, wall.hide_render = shown, shots is not None
    if shots:
        shots.hide_viewport = not shown


def open_panel(board: BoardScene, keep: bool = True) -> None:
    if keep:
        keep_direction(board)
    was_there = any(window.scene == board.stage_scene for window in _windows(board))
    board.own.trouble = ""
    for space in _spaces(_enter(board, build_stage(board))):
        if not was_there:
            _plain(space)
            set_shading(space.shading)
            view = space.region_3d
            view.view_perspective, view.view_distance = "PERSP", 13.5 * space.lens / 50
            view.view_location, view.view_rotation = (1.1, -2.2, 0.2), Euler((0.95, 0, 0)).to_quaternion()


def go_home(scene: bpy.types.Scene, window: Any) -> None:
    window.scene = home_of(scene)
    for space in _spaces([window.screen]):
        for part, key, value in _before.pop(space.as_pointer(), ()):
            setattr(getattr(space, part), key, value)
