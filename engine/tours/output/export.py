"""Cameras, routes and walk-throughs for a game engine, as glTF and as JSON."""

import json
import math
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats

WIDEST_LENS, WALK_LENS = 110.0, 85.0
"""In degrees across."""
_ASPECT, _FLOAT, _LINE_STRIP = 16 / 9, 5126, 3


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
    path.with_suffix(".glb").write_bytes(_Gltf(plan).binary())


def _listed(values: Floats) -> list[list[float]]:
    return (np.asarray(values, float).round(5) + 0.0).tolist()


def _y_up(points: Floats) -> Floats:
    return points[..., [0, 2, 1]] * [1, 1, -1]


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


class _Gltf:
    """Engines differ on lines, so a route is both a line and a row of numbered waypoints."""

    def __init__(self, plan: Plan) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._data, self._near = bytearray(), plan.eye_height / 30
        cameras = [self._camera(f"Camera {number:03}", row[:5], row[5]) for number, row in enumerate(plan.cameras, 1)]
        roots = [self._add("nodes", name="Cameras", children=cameras)] if cameras else []
        for number, route in enumerate(plan.routes, 1):
            points = _y_up(route)
            stops = [
                self._add("nodes", name=f"Route {number} Waypoint {index:04}", translation=point)
                for index, point in enumerate(points.tolist(), 1)
            ]
            line = {
                "attributes": {"POSITION": self._array(points[[0, 0]] if len(points) < 2 else points)},
                "mode": _LINE_STRIP,
            }
            roots.append(
                self._add("nodes", name=f"Route {number}", mesh=self._add("meshes", primitives=[line]), children=stops)
            )
        for number, walk in enumerate(plan.walks, 1):
            roots.append(self._camera(f"Walker {number}", walk[0, 1:], plan.walk_lenses[number - 1]))
            times, tracks = self._array(walk[:, :1]), (_y_up(walk[:, 1:4]), _rotations(*walk.T[4:]))
            self._add(
                "animations",
                name=f"Walk {number}",
                samplers=[{"input": times, "output": self._array(track)} for track in tracks],
                channels=[
                    {"sampler": sampler, "target": {"node": roots[-1], "path": name}}
                    for sampler, name in enumerate(("translation", "rotation"))
                ],
            )
        self._add("scenes", name="Tour", nodes=roots)
        self._add("buffers", byteLength=len(self._data))

    def binary(self) -> bytes:
        text = json.dumps({"asset": {"version": "2.0", "generator": "Levelsmith"}, "scene": 0, **self._lists}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._data), b"BIN") + self._data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _add(self, kind: str, /, **entry: Any) -> int:
        self._lists.setdefault(kind, []).append(entry)
        return len(self._lists[kind]) - 1

    def _array(self, values: Floats) -> int:
        rows = np.ascontiguousarray(values, "<f4")
        view = self._add("bufferViews", buffer=0, byteOffset=len(self._data), byteLength=rows.nbytes)
        self._data += rows.tobytes()
        kind = "SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}"
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self._add("accessors", bufferView=view, componentType=_FLOAT, count=len(rows), type=kind, **limits)

    def _camera(self, name: str, pose: Floats, angle: float) -> int:
        upright = 2 * math.atan(math.tan(math.radians(min(angle, WIDEST_LENS)) / 2) / _ASPECT)
        lens = {"yfov": upright, "aspectRatio": _ASPECT, "znear": self._near}
        return self._add(
            "nodes",
            name=name,
            camera=self._add("cameras", type="perspective", perspective=lens),
            translation=_y_up(pose[:3]).tolist(),
            rotation=_rotations(pose[3], pose[4]).tolist(),
            extras={"fov": float(angle)},
        )
