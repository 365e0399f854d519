"""Cameras, routes and walk-throughs for a game engine, as glTF and as JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...meshes.gltf.writing import GltfWriter, y_up

WIDEST_LENS, WALK_LENS = 110.0, 85.0
"""In degrees across."""
_ASPECT = 16 / 9
_LINE_STRIP = 3


@dataclass(frozen=True)
class Plan:
    """Metres with Z up, and degrees: a heading is anticlockwise from +X, and a pitch is above level."""

    cameras: Floats
    """(N, 6): the eye's x, y and z, its heading and pitch, and the angle that it takes in."""
    routes: list[Floats]
    """For each guard, (N, 3) points on the floor."""
    walks: list[Floats]
    """For each guard, (N, 6): the seconds, then the eye's x, y and z, its heading and pitch."""
    walk_lenses: list[float]
    eye_height: float


def write_plan(plan: Plan, path: Path) -> None:
    """Writes `path` with the suffixes .json and .glb."""
    document = {
        "format": 1,
        "up": "z",
        "eye_height": plan.eye_height,
        "cameras": [
            {"position": row[:3], "heading": row[3], "pitch": row[4], "fov": row[5]} for row in _listed(plan.cameras)
        ],
        "routes": [{"points": _listed(route)} for route in plan.routes],
        "walks": [
            {
                "fov": round(lens, 3),
                "keys": [
                    {"time": row[0], "position": row[1:4], "heading": row[4], "pitch": row[5]} for row in _listed(walk)
                ],
            }
            for walk, lens in zip(plan.walks, plan.walk_lenses, strict=True)
        ],
    }
    path.with_suffix(".json").write_text(json.dumps(document, allow_nan=False) + "\n", encoding="utf-8")
    _write_gltf(plan, path.with_suffix(".glb"))


def _listed(values: Floats) -> list[list[float]]:
    return (np.asarray(values, float).round(5) + 0.0).tolist()


def _rotations(headings: Floats, pitches: Floats) -> Floats:
    """As x, y, z, w. A glTF camera looks along -Z, which is our +Y."""
    yaw, pitch = np.radians(headings - 90) / 2, np.radians(pitches) / 2
    parts = (
        np.cos(yaw) * np.sin(pitch),
        np.sin(yaw) * np.cos(pitch),
        -np.sin(yaw) * np.sin(pitch),
        np.cos(yaw) * np.cos(pitch),
    )
    return np.stack(parts, axis=-1)


def _write_gltf(plan: Plan, path: Path) -> None:
    file = GltfWriter()
    near = plan.eye_height / 30
    if len(plan.cameras):
        group = file.node("Cameras")
        for number, row in enumerate(plan.cameras, 1):
            _add_camera(file, f"Camera {number:03}", row[:5], row[5], near, group)
    for number, route in enumerate(plan.routes, 1):
        _add_route(file, f"Route {number}", y_up(route))
    for number, walk in enumerate(plan.walks, 1):
        walker = _add_camera(file, f"Walker {number}", walk[0, 1:], plan.walk_lenses[number - 1], near)
        times = file.array(walk[:, :1])
        tracks = {"translation": y_up(walk[:, 1:4]), "rotation": _rotations(*walk.T[4:])}
        file.add(
            "animations",
            name=f"Walk {number}",
            samplers=[{"input": times, "output": file.array(track)} for track in tracks.values()],
            channels=[
                {"sampler": sampler, "target": {"node": walker, "path": name}} for sampler, name in enumerate(tracks)
            ],
        )
    file.write(path, "Tour")


def _add_route(file: GltfWriter, name: str, points: Floats) -> None:
    """Engines differ on lines, so a route is both a line and a row of numbered waypoints."""
    positions = file.array(points[[0, 0]] if len(points) < 2 else points, is_for_mesh=True)
    line = file.add("meshes", primitives=[{"attributes": {"POSITION": positions}, "mode": _LINE_STRIP}])
    route = file.node(name, mesh=line)
    for index, point in enumerate(points.tolist(), 1):
        file.node(f"{name} Waypoint {index:04}", parent=route, translation=point)


def _add_camera(file: GltfWriter, name: str, pose: Floats, angle: float, near: float, parent: int | None = None) -> int:
    upright = 2 * math.atan(math.tan(math.radians(min(angle, WIDEST_LENS)) / 2) / _ASPECT)
    lens = {"yfov": upright, "aspectRatio": _ASPECT, "znear": near}
    return file.node(
        name,
        parent=parent,
        camera=file.add("cameras", type="perspective", perspective=lens),
        translation=y_up(pose[:3]).tolist(),
        rotation=_rotations(pose[3], pose[4]).tolist(),
        extras={"fov": float(angle)},
    )
