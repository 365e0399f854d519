"""What Play draws over the viewport: the keys held, what has just happened, the controls, and the way."""

from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...engine.arrays import Floats
from ...engine.games.play.game import Game
from ...engine.levels.looks import colour_of

_CONTROLS = "W A S D  walk      Mouse, arrows  look      Shift  run      {jump}H  show the way      Esc  stop"
_JUMP = "Space  jump      "
_MESSAGE_SECONDS = 2.5
_WHITE, _SHADE = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 0.6)
_TRAIL = (0.2, 1.0, 0.55, 0.9)
_ARROW = np.array([0.14, -0.1 + 0.11j, -0.04, 0.14, -0.04, -0.1 - 0.11j])
"""In heights of the player: two triangles that point along the real axis."""
_ARROWS_APART = 0.45
_ABOVE_THE_FLOOR = 0.12


class HeadsUp:
    def __init__(self, context: bpy.types.Context, game: Game) -> None:
        self._game = game
        self._region = context.region
        self._scale = context.scene.unit_settings.scale_length
        self._message, self._shown_until = "", 0.0
        self._trail: Any = None
        self._path: Floats | None = None
        self._aim = ""
        view: Any = bpy.types.SpaceView3D
        self._handlers = [
            view.draw_handler_add(self._draw_text, (), "WINDOW", "POST_PIXEL"),
            view.draw_handler_add(self._draw_trail, (), "WINDOW", "POST_VIEW"),
        ]

    def remove(self) -> None:
        while self._handlers:
            bpy.types.SpaceView3D.draw_handler_remove(self._handlers.pop(), "WINDOW")

    def say(self, text: str, seconds: float = _MESSAGE_SECONDS) -> None:
        self._message, self._shown_until = text, self._game.seconds + seconds

    def guide(self, aim: str, path: Floats | None) -> None:
        """`aim` says what the way leads to, or why there is none."""
        if path is not self._path:
            self._trail = None if path is None else _arrows_along(path, self._game.player.height) / self._scale
        self._aim, self._path = aim, path

    def _draw_trail(self) -> None:
        if self._trail is not None and bpy.context.region == self._region:
            gpu.state.depth_test_set("LESS_EQUAL")
            _fill(self._trail.astype(np.float32), _TRAIL)
            gpu.state.depth_test_set("NONE")

    def _draw_text(self) -> None:
        if bpy.context.region != self._region:
            return
        game, width, height = self._game, self._region.width, self._region.height
        line = 22 * bpy.context.preferences.system.ui_scale
        _label(_CONTROLS.format(jump=_JUMP if game.player.jump_height else ""), width / 2, line, 0.6 * line)
        _fill(_rectangle(width / 2 - 2, height / 2 - 2, 4, 4), _WHITE)
        held = [f"{key.noun.capitalize()}{f' × {count}' * (count > 1)}" for key, count in game.inventory.keys.items()]
        colours = [colour_of(key) for key in game.inventory.keys]
        for place, (text, colour) in enumerate(zip(held, colours, strict=True)):
            tint = (*(byte / 255 for byte in bytes.fromhex(colour[1:])), 0.95)
            _label(text, width / 2 + (place - (len(held) - 1) / 2) * 6.5 * line, 2.8 * line, 0.85 * line, tint)
        if self._aim:
            _label(self._aim, width / 2, height - 4.5 * line, 0.75 * line)
        if game.recording.is_finished:
            minutes, seconds = divmod(round(game.seconds), 60)
            _label(f"You reached the goal in {minutes}:{seconds:02}", width / 2, 0.6 * height, 1.6 * line)
            _label("Press Esc to go back", width / 2, 0.6 * height - 2.4 * line, 0.85 * line)
        elif game.seconds < self._shown_until:
            _label(self._message, width / 2, 0.3 * height, line)


def _arrows_along(path: Floats, player_height: float) -> Floats:
    """(6N, 3): the corners of arrowheads that lie evenly along a walk, counted back from its end."""
    plan = path[:, 0] + 1j * path[:, 1]
    walked = np.append(0, np.cumsum(np.abs(np.diff(plan))))
    stops = np.arange(walked[-1], 0.1, -_ARROWS_APART * player_height)
    places = np.interp(stops, walked, plan)
    ways = np.exp(1j * np.angle(places - np.interp(stops - 0.1, walked, plan)))
    corners = (places[:, None] + player_height * ways[:, None] * _ARROW).ravel()
    heights = np.interp(stops, walked, path[:, 2]) + _ABOVE_THE_FLOOR * player_height
    return np.column_stack([corners.real, corners.imag, np.repeat(heights, len(_ARROW))])


def _label(text: str, x: float, y: float, size: float, backing: tuple[float, ...] = _SHADE) -> None:
    """White on a plate, with the middle of its base line at this pixel."""
    blf.size(0, size)
    width = blf.dimensions(0, text)[0]
    _fill(_rectangle(x - width / 2 - size / 2, y - size / 2, width + size, 1.7 * size), backing)
    blf.color(0, *_WHITE)
    blf.position(0, x - width / 2, y, 0)
    blf.draw(0, text)


def _rectangle(left: float, bottom: float, width: float, height: float) -> Floats:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    return (corners * (width, height) + (left, bottom)).astype(np.float32)


def _fill(corners: Any, colour: tuple[float, ...]) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, "TRIS", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")
