"""Making Blender objects from arrays."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Color, Matrix

from ...engine.arrays import Floats, Ints
from ...engine.results import HEAT_SHADES
from ..versions import with_nodes

Colour = tuple[float, float, float, float]
_ATTRIBUTE_KINDS: dict[tuple[int, ...], tuple[str, str]] = {
    (): ("FLOAT", "value"),
    (2,): ("FLOAT2", "vector"),
    (3,): ("FLOAT_VECTOR", "vector"),
    (4,): ("FLOAT_COLOR", "color"),
}
_HEAT = np.array([(0.06, 0, 0.09), (0.04, 0.08, 0.26), (0.015, 0.28, 0.26), (0.11, 0.58, 0.12), (0.98, 0.8, 0.02)])

TAGGED = "levelsmith_name_tag"
"""A custom property of each object whose name is shown in the viewport."""


def tag(member: bpy.types.Object, is_shown: bool = True) -> None:
    """Show its name in the viewport, or stop showing it."""
    if is_shown:
        member[TAGGED] = True
    else:
        member.pop(TAGGED, None)
        # Earlier releases showed names with Blender's own switch.
        member.show_name = False


def add_object(collection: bpy.types.Collection, name: str, data: Any) -> bpy.types.Object:
    created = bpy.data.objects.new(name, data)
    collection.objects.link(created)
    # Solid shading falls back to this colour when it shows the colours of meshes.
    if getattr(data, "materials", None):
        created.color = data.materials[0].diffuse_color
    return created


def has(block: Any, key: str) -> bool:
    """Whether it has this custom property. Blender's stubs do not know `in`."""
    return key in block


def show_only(scene: bpy.types.Scene, key: str, kind: str) -> None:
    """Of the objects with this custom property, hide all but those in which it is `kind`."""
    for member in [member for member in scene.objects if has(member, key)]:
        member.hide_viewport = member.hide_render = member[key] != kind


def new_mesh(name: str, points: Floats, faces: Sequence[Ints] = (), edges: Ints | None = None) -> bpy.types.Mesh:
    """`faces` holds one (F, corners) array for each size of face."""
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(points))
    if len(points):
        # Many times quicker than through the vertices.
        set_attribute(mesh, "position", np.reshape(points, (-1, 3)))
    if edges is not None:
        mesh.edges.add(len(edges))
        mesh.edges.foreach_set("vertices", edges.ravel().astype(np.int32))
    if len(faces):
        sizes = np.concatenate([np.full(len(group), group.shape[1]) for group in faces])
        mesh.loops.add(int(sizes.sum()))
        mesh.loops.foreach_set("vertex_index", np.concatenate([group.ravel() for group in faces]).astype(np.int32))
        mesh.polygons.add(len(sizes))
        mesh.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
        mesh.shade_flat()
    mesh.update(calc_edges=bool(len(faces)))
    return mesh


def set_attribute(mesh: Any, name: str, values: np.ndarray, domain: str = "POINT") -> None:
    """From (N,) numbers or booleans, (N, 2) or (N, 3) vectors, or (N, 4) colours."""
    kind, field = ("BOOLEAN", "value") if values.dtype == bool else _ATTRIBUTE_KINDS[values.shape[1:]]
    attribute = mesh.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) != (kind, domain):
        mesh.attributes.remove(attribute)
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    attribute.data.foreach_set(
        field, values.ravel() if values.dtype == bool else np.asarray(values, np.float32).ravel()
    )


def loose_triangles(name: str, corners: Floats) -> bpy.types.Mesh:
    """From (3N, 3) corners."""
    return new_mesh(name, corners, [np.arange(len(corners)).reshape(-1, 3)])


def new_curve(name: str, lines: Sequence[Floats], closed: bool) -> bpy.types.Curve:
    """Straight-sided splines through (N, 3) points."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    for line in lines:
        spline = curve.splines.new("POLY")
        spline.points.add(len(line) - 1)
        spline.points.foreach_set("co", np.column_stack([line, np.ones(len(line))]).ravel().astype(np.float32))
        spline.use_cyclic_u = closed
    return curve


def paint(data: Any, name: str, colour: Colour, roughness: float = 0.8) -> None:
    data.materials.append(shared_material(f"Levelsmith {name}", colour, roughness))


def shared_material(name: str, colour: Colour, roughness: float) -> bpy.types.Material:
    """One that exists is left as the artist has it."""
    material: Any = bpy.data.materials.get((name, None))
    if material is None:
        material = bpy.data.materials.new(name)
        material.diffuse_color, material.roughness = colour, roughness
        shader = next(node for node in with_nodes(material).nodes if node.type == "BSDF_PRINCIPLED")
        shader.inputs["Base Color"].default_value = colour
        shader.inputs["Alpha"].default_value = colour[3]
        shader.inputs["Roughness"].default_value = roughness
    return material


def paint_heat(mesh: bpy.types.Mesh) -> None:
    """A material for each shade from dark to yellow, since every shading mode and engine shows those."""
    for number, shade in enumerate(np.linspace(0, len(_HEAT) - 1, HEAT_SHADES), 1):
        red, green, blue = (float(np.interp(shade, np.arange(len(_HEAT)), channel)) for channel in _HEAT.T)
        paint(mesh, f"Heat {number:02}", (red, green, blue, 1.0), 1.0)


def from_hex(text: str) -> Colour:
    colour = Color([byte / 255 for byte in bytes.fromhex(text[1:])]).from_srgb_to_scene_linear()
    return colour.r, colour.g, colour.b, 1.0


def pins(name: str, tips: Floats, radius: float, height: float) -> bpy.types.Mesh:
    """A map pin standing on each tip: a ring of twelve points between a low and a high one."""
    ring = np.arange(12)
    turn = ring * math.tau / len(ring)
    rim = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), np.full(len(ring), 0.8 * height)])
    points = np.concatenate([rim, [[0, 0, 0], [0, 0, height]]])
    following, low = np.roll(ring, -1), np.full(len(ring), len(ring))
    faces = np.concatenate([np.stack([following, ring, low], 1), np.stack([ring, following, low + 1], 1)])
    offsets = len(points) * np.arange(len(tips))[:, None, None]
    return new_mesh(name, (tips[:, None] + points).reshape(-1, 3), [(faces + offsets).reshape(-1, 3)])


def matrix_of(member: bpy.types.Object) -> Matrix:
    """`matrix_world` is stale for objects that are hidden, new, or in no scene."""
    if member.parent is None:
        return member.matrix_basis.copy()
    return matrix_of(member.parent) @ member.matrix_parent_inverse @ member.matrix_basis


def array_of(items: Any, field: str, width: int, kind: type = np.float32) -> np.ndarray:
    """(N, width): one field of all of a Blender collection's items."""
    values: np.ndarray = np.empty(len(items) * width, kind)
    items.foreach_get(field, values)
    return values.reshape(-1, width)
