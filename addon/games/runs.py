"""A recorded run, kept in the scene as a camera or as a heat map."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.games.play.recording import Recording
from ...engine.games.player import Player
from ...engine.results import HEAT_SHADES
from ...engine.tours.output.export import WALK_LENS
from ...engine.words import duration
from ..scene.objects import add_object, new_curve, new_mesh, paint, paint_heat
from ..scene.results import Record, new_result
from ..scene.walks import animate, preview_walks

_PATH = (0.2, 1.0, 0.55, 1.0)
_ABOVE_THE_FLOOR = 0.04
"""In heights of the player."""


def place_camera(scene: bpy.types.Scene, run: Recording, player: Player) -> bpy.types.Object:
    scale, samples = scene.unit_settings.scale_length, run.samples
    with new_result(scene, f"{run.name} Run", _record("run", run)) as collection:
        lens = bpy.data.cameras.new(f"{run.name} Player")
        lens.angle, lens.clip_start = math.radians(WALK_LENS), player.radius / 4 / scale
        camera = add_object(collection, lens.name, lens)
        animate(scene, camera, samples, (samples[:, 1:4] + np.array([0, 0, player.eye_height])) / scale)
        lifted = samples[:, 1:4] + np.array([0, 0, 2 * _ABOVE_THE_FLOOR * player.height])
        curve: Any = new_curve(f"{run.name} Path", [lifted / scale], closed=False)
        curve.bevel_depth = player.radius / 4 / scale
        paint(curve, "Run", _PATH)
        add_object(collection, curve.name, curve).hide_render = True
    preview_walks(scene, [camera])
    return camera


def place_heat_map(scene: bpy.types.Scene, run: Recording, player: Player) -> None:
    squares, seconds = run.heat(player.height)
    points = (
        squares.reshape(-1, 3) + np.array([0, 0, _ABOVE_THE_FLOOR * player.height])
    ) / scene.unit_settings.scale_length
    mesh = new_mesh(f"{run.name} Heat", points, [np.arange(len(points)).reshape(-1, 4)])
    paint_heat(mesh)
    # A player lingers in a few places for far longer than elsewhere.
    shades = np.sqrt(seconds / np.quantile(seconds, 0.98)).clip(max=0.999) * HEAT_SHADES
    mesh.polygons.foreach_set("material_index", shades.astype(np.int32))
    with new_result(scene, mesh.name, _record("heat", run)) as collection:
        add_object(collection, mesh.name, mesh).visible_shadow = False


def summary_of(run: Recording) -> str:
    return f"{'Reached the goal in' if run.is_finished else 'Stopped after'} {duration(run.seconds)}"


def _record(kind: str, run: Recording) -> Record:
    """Its source is its own, so that one run never replaces another."""
    return Record(kind, f"{run.name}, {run.seconds:.2f} s", {}, 0, [summary_of(run)], [])
