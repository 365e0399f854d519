"""A tour read back from the scene, with the artist's changes, for export."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.tours.output.export import Plan
from ..versions import curves_of
from .objects import has, matrix_of
from .results import Record
from .tours import ROUTE
from .walks import cameras_in


def read_plan(scene: bpy.types.Scene, tour: bpy.types.Collection, record: Record) -> Plan:
    scale, eye = scene.unit_settings.scale_length, record.details["eye_height"]
    cameras = []
    for camera in cameras_in(tour, walkers=False):
        lens: Any = camera.data
        angle = lens.longitude_max - lens.longitude_min if lens.type == "PANO" else lens.angle
        cameras.append([*_poses(np.array(matrix_of(camera))[None], scale)[0], min(np.degrees(angle), 360)])
    routes = []
    for route in sorted(
        (member for member in tour.all_objects if has(member, ROUTE)), key=lambda member: member[ROUTE]
    ):
        line: Any = route.data
        own = [point.co.xyz for spline in line.splines for point in (*spline.points, *spline.bezier_points)]
        if own:
            routes.append(np.array([matrix_of(route) @ point for point in own]) * scale - np.array([0, 0, eye]))
    walkers: list[Any] = [walker for walker in cameras_in(tour, walkers=True) if curves_of(walker)]
    lenses = [math.degrees(walker.data.angle) for walker in walkers]
    return Plan(np.reshape(cameras, (-1, 6)), routes, [_keys(scene, walker) for walker in walkers], lenses, eye)


def _poses(matrices: Floats, scale: float) -> Floats:
    """x, y, z, heading and pitch of cameras with these matrices."""
    x, y, z = -matrices[:, :3, 2].T
    return np.column_stack(
        [matrices[:, :3, 3] * scale, np.degrees(np.arctan2(y, x)) % 360, np.degrees(np.arctan2(z, np.hypot(x, y)))]
    )


def _keys(scene: bpy.types.Scene, walker: bpy.types.Object) -> Floats:
    tracks = {}
    for curve in curves_of(walker):
        keys = np.empty((len(curve.keyframe_points), 2), np.float32)
        curve.keyframe_points.foreach_get("co", keys.ravel())
        tracks[curve.data_path, curve.array_index] = keys.T
    frames = np.unique(np.concatenate([track[0] for track in tracks.values()])).astype(float)
    x, y, z, tilt, _, turn = (
        np.interp(frames, *tracks.get((path, index), ([0], [getattr(walker, path)[index]])))
        for path in ("location", "rotation_euler")
        for index in range(3)
    )
    seconds = (frames - frames[0]) * scene.render.fps_base / scene.render.fps
    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    matrices[:, :3, 3] = np.column_stack([x, y, z])
    matrices[:, :3, 2] = np.column_stack([np.sin(turn) * np.sin(tilt), -np.cos(turn) * np.sin(tilt), np.cos(tilt)])
    if walker.parent:
        matrices = np.array(matrix_of(walker.parent) @ walker.matrix_parent_inverse) @ matrices
    poses = _poses(matrices, scene.unit_settings.scale_length)
    poses[:, 3] = np.unwrap(poses[:, 3], period=360)
    return np.column_stack([seconds, poses])
