"""A walk-through in the scene: a camera for each guard, and a fog of war and heat maps on the floor."""

import math
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.results import HEAT_SHADES
from ...engine.tours.output.export import WALK_LENS
from ..versions import curves_of
from .frame import Frame
from .node_building import NodeBuilder, new_tree
from .objects import add_object, has, loose_triangles, paint, paint_heat, show_only
from .viewport import fit_timelines

WALKER, OVERLAY = "levelsmith_walker", "levelsmith_overlay"
"""Custom properties: the mark of a walking camera, and which overlay a mesh is."""
VIEWPOINT = "levelsmith_viewpoint"
"""A custom property of a viewpoint's camera: the share of the floor that it sees."""
OVERLAYS = {
    "FOG": ("Fog", "A fog of war, which lifts from the floor as you scrub the timeline"),
    "LATE": ("Late", "How late each spot is first seen: yellow is early, and dark is late"),
    "RARE": ("Rare", "How long each spot is in sight: yellow is long, and dark is only in passing"),
    "NONE": ("None", "The bare floor"),
}
_FOG, _NEVER, _FOG_NODES, _SEEN = (0.13, 0.24, 0.36, 1.0), (0.7, 0.02, 0.02, 1.0), "Levelsmith Fog", "first_seen"
_LINEAR, _LAST_FRAME = 1, 1_048_574


def add_walk(
    scene: bpy.types.Scene,
    group: bpy.types.Collection,
    name: str,
    arrays: dict[str, Any],
    frame: Frame,
    eye: float,
    reach: float,
) -> None:
    rate, walks = scene.render.fps / scene.render.fps_base, [key for key in arrays if key.startswith("walk_")]
    for number, key in enumerate(walks, 1):
        camera = bpy.data.cameras.new(f"{name} Walker" + f" {number:02}" * (len(walks) > 1))
        camera.angle, camera.display_size = math.radians(WALK_LENS), frame.length(eye) / 2
        camera.clip_start, camera.clip_end = frame.length(eye) / 40, reach
        walker = add_object(group, camera.name, camera)
        walker[WALKER] = True
        animate(scene, walker, arrays[key], frame.placed(arrays[key][:, 1:4]))

    points, first_seen = frame.placed(arrays["triangles"], 0.07 * eye), arrays["first_seen"]
    is_seen = np.isfinite(first_seen)
    fog = loose_triangles(f"{name} Fog", points)
    paint(fog, "Fog", _FOG, 1.0)
    frames = np.where(is_seen, scene.frame_start + rate * first_seen, 2 * _LAST_FRAME)
    fog.attributes.new(_SEEN, "FLOAT", "FACE").data.foreach_set("value", frames.astype(np.float32))  # type: ignore[attr-defined]
    overlays = {"FOG": add_object(group, fog.name, fog)}
    overlays["FOG"].modifiers.new("Fog of War", "NODES").node_group = _fog_nodes()  # type: ignore[attr-defined]
    for kind, title, values in (("LATE", "First Seen", -first_seen), ("RARE", "In Sight", np.sqrt(arrays["in_sight"]))):
        mesh = loose_triangles(f"{name} {title}", points)
        _shade(mesh, values, is_seen)
        overlays[kind] = add_object(group, mesh.name, mesh)
    for kind, overlay in overlays.items():
        overlay[OVERLAY], overlay.visible_shadow = kind, False


def cameras_in(tour: bpy.types.Collection, walkers: bool) -> list[bpy.types.Object]:
    """The tour's walking cameras, or its fixed ones, in order."""
    cameras = (member for member in tour.all_objects if member.type == "CAMERA" and not has(member, VIEWPOINT))
    found = (member for member in cameras if has(member, WALKER) == walkers)
    return sorted(found, key=lambda member: (len(member.name), member.name))


def viewpoints_in(tour: bpy.types.Collection) -> list[bpy.types.Object]:
    """The widest view first."""
    return sorted((member for member in tour.all_objects if has(member, VIEWPOINT)), key=lambda one: -one[VIEWPOINT])


def walk_frames(walker: bpy.types.Object) -> tuple[float, float]:
    """The first and the last."""
    ends = [curve.range() for curve in curves_of(walker)]
    return min((end[0] for end in ends), default=0), max((end[1] for end in ends), default=0)


def show_overlay(scene: bpy.types.Scene, kind: str) -> None:
    show_only(scene, OVERLAY, kind)


def preview_walks(scene: bpy.types.Scene, walkers: list[bpy.types.Object]) -> None:
    """The preview range takes them in, so that the range to render stays the artist's."""
    if walkers:
        scene.use_preview_range, scene.frame_preview_start = True, scene.frame_start
        scene.frame_preview_end = math.ceil(max(walk_frames(walker)[1] for walker in walkers))
        fit_timelines(scene)


def animate(scene: bpy.types.Scene, walker: bpy.types.Object, walk: Floats, locations: Floats) -> None:
    """`walk` is (N, 6): seconds, a place, and the heading and pitch in degrees."""
    frames = scene.frame_start + scene.render.fps / scene.render.fps_base * walk[:, 0]
    headings, pitches = np.radians(walk[:, 4:]).T
    tracks = {
        "location": locations,
        "rotation_euler": np.column_stack([pitches + math.pi / 2, 0 * pitches, headings - math.pi / 2]),
    }
    for path, values in tracks.items():
        setattr(walker, path, values[0])
        walker.keyframe_insert(path, frame=float(frames[0]))
    for curve in curves_of(walker):
        keys = curve.keyframe_points
        keys.add(len(frames) - 1)
        keys.foreach_set(
            "co", np.column_stack([frames, tracks[curve.data_path][:, curve.array_index]]).astype(np.float32).ravel()
        )
        keys.foreach_set("interpolation", np.full(len(frames), _LINEAR, np.int32))
        curve.update()


def _shade(mesh: bpy.types.Mesh, values: Floats, is_seen: np.ndarray) -> None:
    paint_heat(mesh)
    paint(mesh, "Never Seen", _NEVER, 1.0)
    shades = np.full(len(values), HEAT_SHADES, np.int32)
    if is_seen.any():
        shades[is_seen] = (
            (values[is_seen] - values[is_seen].min()) / (np.ptp(values[is_seen]) or 1) * (HEAT_SHADES - 0.01)
        )
    mesh.polygons.foreach_set("material_index", shades)


def _fog_nodes() -> Any:
    tree: Any = bpy.data.node_groups.get((_FOG_NODES, None))
    if tree is None:
        tree = new_tree(_FOG_NODES, "GeometryNodeTree")
        for way in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
        nodes = NodeBuilder(tree)
        seen = nodes.add("GeometryNodeInputNamedAttribute", {"Name": _SEEN}).outputs["Attribute"]
        now = nodes.math("ADD", nodes.add("GeometryNodeInputSceneTime").outputs["Frame"], 0.5)
        inputs = {"Geometry": nodes.add("NodeGroupInput").outputs[0], "Selection": nodes.math("LESS_THAN", seen, now)}
        nodes.add("NodeGroupOutput", {0: nodes.add("GeometryNodeDeleteGeometry", inputs, domain="FACE").outputs[0]})
    return tree
