"""A tour in the scene: cameras, the path with its two ends, and on request the roadmap and views."""

import colorsys
import math
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.results import SCENE_FOLDER
from .frame import Frame
from .maps import map_arrays
from .objects import add_object, new_curve, new_mesh, paint
from .results import new_result, record_for

_EYE_LEVEL = 0.6
"""As a share of the walls' height, like every size here."""
_PATH, _CAMERA = (0.01, 0.16, 0.85, 1.0), (1.0, 0.33, 0.0, 1.0)
_START, _END = (0.01, 0.55, 0.08, 1.0), (0.85, 0.02, 0.02, 1.0)
_WIDEST_LENS = math.radians(110)
_VIEW_HUES = 12


def place_tour(
    scene: bpy.types.Scene, folder: Path, result: dict[str, Any], floor: bpy.types.Object, frame: Frame
) -> None:
    source = floor.name
    height = float(map_arrays(folder)["height"])
    storey, eye = frame.length(height), _EYE_LEVEL * height
    with np.load(folder / SCENE_FOLDER / "tour.npz") as file:
        arrays = dict(file)
    with new_result(scene, f"{source} Tour", record_for("tour", source, result), floor) as collection:
        path = frame.to_scene(result["path"], eye)
        curve = new_curve("Tour", [_braced(path, 0.1 * storey)], closed=False)
        curve.bevel_depth, curve.bevel_resolution, curve.twist_mode = 0.03 * storey, 2, "Z_UP"
        paint(curve, "Tour", _PATH)
        add_object(collection, f"{source} Path", curve)
        for name, point, colour in (("Start", path[0], _START), ("End", path[-1], _END)):
            pin = _pins(name, np.zeros((1, 3)), 0.3 * storey, 1.1 * storey)
            paint(pin, name, colour)
            add_object(collection, f"{source} {name}", pin).location = point

        positions = frame.to_scene(result["cameras"], eye)
        marks = _pins("Camera Marks", positions + np.array([0, 0, 0.4 * storey]), 0.08 * storey, 0.22 * storey)
        paint(marks, "Camera", _CAMERA)
        add_object(collection, f"{source} Camera Marks", marks)
        reach = 2 * frame.length(math.dist(result["bounds"][:2], result["bounds"][2:]))
        _add_cameras(_group(collection, "Cameras"), source, positions, result, storey, reach)

        if "roadmap_edges" in arrays:
            points = frame.to_scene(arrays["roadmap_points"], 0.03 * height)
            roadmap = new_mesh("Roadmap", points, edges=arrays["roadmap_edges"])
            add_object(collection, f"{source} Roadmap", roadmap).show_in_front = "view_starts" in arrays
        if "view_starts" in arrays:
            _add_views(_group(collection, "Views"), source, arrays, frame, height)


def _braced(path: Floats, reach: float) -> Floats:
    """The same line with a point close to each side of a sharp turn, where a bevel would taper a whole leg."""
    legs = np.diff(path, axis=0)
    lengths = np.linalg.norm(legs, axis=1)
    headings = legs / np.maximum(lengths, 1e-30)[:, None]
    sharp = np.concatenate([[False], (headings[:-1] * headings[1:]).sum(axis=1) < 0.3, [False]])
    points = [path[0]]
    for leg in range(len(legs)):
        if lengths[leg] > 3 * reach:
            points += [path[leg] + reach * headings[leg]] * int(sharp[leg])
            points += [path[leg + 1] - reach * headings[leg]] * int(sharp[leg + 1])
        points.append(path[leg + 1])
    return np.array(points)


def _group(collection: bpy.types.Collection, name: str) -> bpy.types.Collection:
    group = bpy.data.collections.new(f"{collection.name} {name}")
    collection.children.link(group)
    return group


def _add_cameras(
    group: bpy.types.Collection, source: str, positions: Floats, result: dict[str, Any], storey: float, reach: float
) -> None:
    """Each is a panorama of its corner's whole angle. Where panoramas are not drawn, it has a wide lens."""
    poses = zip(positions, result["camera_headings"], np.radians(result["camera_angles"]), strict=True)
    for number, (position, heading, angle) in enumerate(poses, 1):
        camera = bpy.data.cameras.new(f"{source} Camera {number:03}")
        camera.angle = float(np.clip(angle, 0.2, _WIDEST_LENS))
        camera.type, camera.panorama_type = "PANO", "EQUIRECTANGULAR"
        camera.longitude_min, camera.longitude_max = -angle / 2, angle / 2
        camera.latitude_min, camera.latitude_max = -math.pi / 4, math.pi / 4
        camera.clip_start, camera.clip_end, camera.display_size = storey / 100, reach + storey, 0.25 * storey
        holder = add_object(group, camera.name, camera)
        holder.location, holder.rotation_euler = position, (math.pi / 2, 0, math.radians(heading - 90))


def _add_views(group: bpy.types.Collection, source: str, arrays: dict[str, Any], frame: Frame, height: float) -> None:
    count = len(arrays["view_starts"]) - 1
    for index, (start, end) in enumerate(pairwise(arrays["view_starts"])):
        # Each at its own height, or they would flicker against one another.
        points = frame.to_scene(arrays["view_points"][start:end], height * (0.01 + 0.05 * index / count))
        mesh = new_mesh(f"{source} View {index + 1:03}", points, [np.arange(len(points))[None]])
        hue = index * 5 % _VIEW_HUES
        paint(mesh, f"View {hue + 1}", (*colorsys.hsv_to_rgb(hue / _VIEW_HUES, 0.9, 1), 0.15))
        add_object(group, mesh.name, mesh)


def _pins(name: str, tips: Floats, radius: float, height: float) -> bpy.types.Mesh:
    """A map pin standing on each tip: a ring of twelve points between a low and a high one."""
    ring = np.arange(12)
    turn = ring * math.tau / len(ring)
    rim = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), np.full(len(ring), 0.8 * height)])
    points = np.concatenate([rim, [[0, 0, 0], [0, 0, height]]])
    following, low = np.roll(ring, -1), np.full(len(ring), len(ring))
    faces = np.concatenate([np.stack([following, ring, low], 1), np.stack([ring, following, low + 1], 1)])
    offsets = len(points) * np.arange(len(tips))[:, None, None]
    return new_mesh(name, (tips[:, None] + points).reshape(-1, 3), [(faces + offsets).reshape(-1, 3)])
