"""A square grid as a mesh, written straight into Blender's arrays; `from_pydata` is twenty times slower."""

from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.colours import linear


def grid_mesh(name: str, heights: Floats, width: float) -> bpy.types.Mesh:
    """Row 0 is north. Vertex `row * size + column` has a UV from 0 to 1 across the grid."""
    size = len(heights)
    line = np.linspace(0, 1, size, dtype=np.float32)
    flat = np.empty((size, size, 2), np.float32)
    flat[..., 0], flat[..., 1] = line, line[::-1, None]
    vertex = np.arange(size * size, dtype=np.int32).reshape(size, size)
    across = np.arange(size * (size - 1), dtype=np.int32).reshape(size, size - 1)
    down = across.size + np.arange(size * (size - 1), dtype=np.int32).reshape(size - 1, size)
    corners = np.stack([vertex[:-1, :-1], vertex[1:, :-1], vertex[1:, 1:], vertex[:-1, 1:]], axis=-1).ravel()
    ends = [np.stack(pair, axis=-1).ravel() for pair in ((vertex[:, :-1], vertex[:, 1:]), (vertex[:-1], vertex[1:]))]

    mesh: Any = bpy.data.meshes.new(name)
    mesh.vertices.add(vertex.size)
    mesh.edges.add(2 * across.size)
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(corners) // 4)
    attributes = mesh.attributes
    attributes["position"].data.foreach_set("vector", np.dstack([(flat - 0.5) * np.float32(width), heights]).ravel())
    attributes[".edge_verts"].data.foreach_set("value", np.concatenate(ends))
    attributes[".corner_vert"].data.foreach_set("value", corners)
    attributes[".corner_edge"].data.foreach_set(
        "value", np.stack([down[:, :-1], across[1:], down[:, 1:], across[:-1]], -1).ravel()
    )
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 4, dtype=np.int32))
    uvs = flat.view(np.complex64).ravel()[corners].view(np.float32)
    attributes.new("UVMap", "FLOAT2", "CORNER").data.foreach_set("vector", uvs)
    return mesh


def add_shares(mesh: Any, name: str, values: np.ndarray) -> None:
    """A point attribute from 0 to 1, given as bytes."""
    mesh.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", values.ravel() * np.float32(1 / 255))


def add_colours(mesh: Any, colours: np.ndarray) -> None:
    """The active colour attribute, from (…, 3) sRGB bytes."""
    table = linear(np.arange(256, dtype=np.float32))
    values = np.ones((colours.size // 3, 4), np.float32)
    values[:, :3] = table[colours.reshape(-1, 3)]
    mesh.attributes.new("Colour", "FLOAT_COLOR", "POINT").data.foreach_set("color", values.ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = "Colour"
