"""A tour in the scene: cameras, each guard's path with its two ends, and floor that is unseen or out of reach."""

import colorsys
import math
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.results import SCENE_FOLDER
from ...engine.tours.output.export import WALK_LENS, WIDEST_LENS
from ...engine.tours.output.result import EYE_LEVEL, TOUR_ARRAYS, GuardWalk, TourResult
from ...engine.tours.settings import GUARD_COLOURS
from .frame import Frame
from .objects import add_object, from_hex, loose_triangles, new_curve, new_mesh, paint, pins
from .results import Source, new_result, record_for
from .walks import VIEWPOINT, add_walk, cameras_in, preview_walks

ROUTE = "levelsmith_route"
"""A custom property of each path: its guard's number."""
_CAMERA, _START, _END = (1.0, 0.33, 0.0, 1.0), (0.01, 0.55, 0.08, 1.0), (0.85, 0.02, 0.02, 1.0)
_PATCHES = {"unseen": ("Unseen", (0.85, 0.02, 0.02, 1.0)), "unreached": ("Out of Reach", (0.33, 0.1, 0.68, 1.0))}
_VIEW_HUES = 12
_SAMPLES_A_STOREY = 16


def place_tour(
    scene: bpy.types.Scene, folder: Path, result: TourResult, source: Source, frame: Frame
) -> bpy.types.Collection:
    """The marks' sizes are shares of a storey that suits the eye height, or the size of a terrain."""
    name, eye = source.partition(":")[0] if isinstance(source, str) else source.name, result.eye_height
    spacing = result.sight_spacing or 0
    storey = frame.length(max(eye / EYE_LEVEL, _SAMPLES_A_STOREY * spacing * (spacing > eye)))
    reach = 2 * frame.length(math.dist(result.floor.bounds[:2], result.floor.bounds[2:])) + storey
    with np.load(folder / SCENE_FOLDER / TOUR_ARRAYS) as file:
        arrays = dict(file)
    record = record_for(
        "tour",
        source if isinstance(source, str) else name,
        result,
        eye_height=eye,
        is_flat=result.floor.storeys is None,
    )
    with new_result(scene, f"{name} Tour", record, None if isinstance(source, str) else source) as collection:
        for number, guard in enumerate(result.guards):
            route = _add_route(collection, name, number, _parts_of(guard, frame, eye), storey)
            route.show_in_front = result.floor.storeys is not None
        positions = frame.placed(result.cameras, eye)
        marks = pins("Camera Marks", positions + np.array([0, 0, 0.4 * storey]), 0.08 * storey, 0.22 * storey)
        paint(marks, "Camera", _CAMERA)
        add_object(collection, f"{name} Camera Marks", marks)
        _add_cameras(_group(collection, "Cameras"), name, positions, result, frame, storey, reach)
        if result.viewpoints:
            _add_viewpoints(_group(collection, "Viewpoints"), name, result, frame, storey, reach)
        for key, (title, colour) in _PATCHES.items():
            if len(arrays[key]):
                patch = loose_triangles(title, frame.placed(arrays[key], 0.09 * max(eye, spacing)))
                paint(patch, title, colour)
                add_object(collection, f"{name} {title}", patch)
        if "roadmap_edges" in arrays:
            roadmap = new_mesh(
                "Roadmap", frame.placed(arrays["roadmap_points"], 0.05 * eye), edges=arrays["roadmap_edges"]
            )
            add_object(collection, f"{name} Roadmap", roadmap).show_in_front = "views" in arrays
        if "views" in arrays:
            _add_views(_group(collection, "Views"), name, arrays, frame, eye)
        if "first_seen" in arrays:
            add_walk(scene, _group(collection, "Walk"), name, arrays, frame, eye, reach)
    preview_walks(scene, cameras_in(collection, walkers=True))
    return collection


def _parts_of(guard: GuardWalk, frame: Frame, eye: float) -> list[Floats]:
    """A path is cut at each link."""
    return np.split(frame.placed(guard.path, eye), [one.last for one in guard.moves or () if one.move == "link"])


def _add_viewpoints(
    group: bpy.types.Collection, source: str, result: TourResult, frame: Frame, storey: float, reach: float
) -> None:
    for number, viewpoint in enumerate(result.viewpoints or (), 1):
        camera = bpy.data.cameras.new(f"{source} Viewpoint {number:02}")
        camera.angle, camera.display_size = math.radians(WALK_LENS), storey / 2
        camera.clip_start, camera.clip_end = frame.length(result.eye_height) / 10, reach
        holder = add_object(group, camera.name, camera)
        holder.location = frame.placed([viewpoint.position], result.eye_height)[0]
        holder.rotation_euler = (math.pi / 2, 0, math.radians(viewpoint.heading - 90))
        holder[VIEWPOINT] = viewpoint.share


def _add_route(
    collection: bpy.types.Collection, name: str, guard: int, parts: list[Floats], storey: float
) -> bpy.types.Object:
    shade, suffix = guard % len(GUARD_COLOURS), f" {guard + 1}" * bool(guard)
    curve = new_curve("Tour", [_braced(part, 0.1 * storey) for part in parts], closed=False)
    curve.bevel_depth, curve.bevel_resolution, curve.twist_mode = 0.03 * storey, 2, "Z_UP"
    paint(curve, "Tour" + f" {shade + 1}" * bool(shade), from_hex(GUARD_COLOURS[shade]))
    route = add_object(collection, f"{name} Path{suffix}", curve)
    route[ROUTE] = guard + 1
    for end, point, tint in (("Start", parts[0][0], _START), ("End", parts[-1][-1], _END)):
        pin = pins(end, np.zeros((1, 3)), 0.3 * storey, 1.1 * storey)
        paint(pin, end, tint)
        add_object(collection, f"{name} {end}{suffix}", pin).location = point
    return route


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
    group: bpy.types.Collection,
    source: str,
    positions: Floats,
    result: TourResult,
    frame: Frame,
    storey: float,
    reach: float,
) -> None:
    """Each is a panorama of its whole angle. Where panoramas are not drawn, it has a wide lens."""
    poses = zip(positions, result.camera_headings, np.radians(result.camera_angles), strict=True)
    for number, (position, heading, angle) in enumerate(poses, 1):
        camera = bpy.data.cameras.new(f"{source} Camera {number:03}")
        camera.angle = float(np.clip(angle, 0.2, math.radians(WIDEST_LENS)))
        camera.type, camera.panorama_type = "PANO", "EQUIRECTANGULAR"
        camera.longitude_min, camera.longitude_max = -angle / 2, angle / 2
        camera.latitude_min, camera.latitude_max = -math.pi / 4, math.pi / 4
        camera.clip_start, camera.clip_end, camera.display_size = (
            frame.length(result.eye_height) / 60,
            reach,
            0.25 * storey,
        )
        holder = add_object(group, camera.name, camera)
        holder.location, holder.rotation_euler = position, (math.pi / 2, 0, math.radians(heading - 90))


def _add_views(group: bpy.types.Collection, source: str, arrays: dict[str, Any], frame: Frame, eye: float) -> None:
    count = len(arrays["view_starts"]) - 1
    for index, (start, end) in enumerate(pairwise(arrays["view_starts"])):
        # Each at its own height, or they would flicker against one another.
        points = frame.placed(arrays["views"][start:end], eye * (0.02 + 0.08 * index / count))
        mesh = loose_triangles(f"{source} View {index + 1:03}", points)
        hue = index * 5 % _VIEW_HUES
        paint(mesh, f"View {hue + 1}", (*colorsys.hsv_to_rgb(hue / _VIEW_HUES, 0.9, 1), 0.15))
        add_object(group, mesh.name, mesh)
