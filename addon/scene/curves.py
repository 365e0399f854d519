"""A region type's remap curve and colour ramp. Blender has these widgets only on nodes of its own."""

from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Color

from .node_building import new_tree


def new_curves() -> bpy.types.NodeTree:
    holder = new_tree(".Levelsmith Curves", "ShaderNodeTree")
    holder.nodes.new("ShaderNodeFloatCurve").name = "remap"
    holder.nodes.new("ShaderNodeValToRGB").name = "colours"
    return holder


def write_curves(holder: Any, remap: Sequence[Sequence[float]], colours: Sequence[Sequence[Any]]) -> None:
    mapping = holder.nodes["remap"].mapping
    points = mapping.curves[0].points
    while len(points) > 2:
        points.remove(points[1])
    points[0].location, points[1].location = remap[0], remap[-1]
    for point in remap[1:-1]:
        points.new(*point)
    for point in points:
        point.handle_type = "AUTO_CLAMPED"
    mapping.update()

    stops = holder.nodes["colours"].color_ramp.elements
    while len(stops) > 1:
        stops.remove(stops[-1])
    stops[0].position = colours[0][0]
    for index, (position, text) in enumerate(colours):
        *colour, opacity = (byte / 255 for byte in bytes.fromhex(text[1:].ljust(8, "f")))
        stop = stops.new(position) if index else stops[0]
        stop.color = (*Color(colour).from_srgb_to_scene_linear()[:], opacity)


def read_curves(holder: Any) -> dict[str, list[list[Any]]]:
    """As a world file has them."""
    points = holder.nodes["remap"].mapping.curves[0].points
    remap = sorted([min(max(round(part, 6), 0), 1) for part in point.location] for point in points)
    colours = []
    for stop in holder.nodes["colours"].color_ramp.elements:
        parts = (*Color(stop.color[:3]).from_scene_linear_to_srgb()[:], stop.color[3])
        text = bytes(min(max(round(255 * part), 0), 255) for part in parts).hex()
        colours.append([round(stop.position, 6), f"#{text[:6] if text[6:] == 'ff' else text}"])
    return {"remap": remap, "colours": colours}
