"""A curve or flat mesh, written out for the engine."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.errors import InputError
from .frame import Frame

_FLATNESS = 0.01
"""How much of its own size a floor may rise."""


def write_floor(context: bpy.types.Context, floor: bpy.types.Object, path: Path, marks: str = "{}") -> Frame:
    """Write the object in world space, with its modifiers; return the frame that puts results back on it."""
    graph = context.evaluated_depsgraph_get()
    enabled = any(block.original == floor for block in graph.ids)
    if not enabled and (floor.parent or floor.modifiers or floor.constraints):
        raise InputError(f"{floor.name} is disabled in this view layer; enable it, so that its shape is known.")
    evaluated = floor.evaluated_get(graph) if enabled else floor
    matrix = np.array(evaluated.matrix_world if enabled else floor.matrix_basis)
    if floor.type == "CURVE" and not any(modifier.show_viewport for modifier in floor.modifiers):
        points, triangles, edges = _outline(floor)
    else:
        points, triangles, edges = mesh_arrays(evaluated)
    if not len(points):
        raise InputError(f"{floor.name} is empty; draw a closed outline in it, or choose another map.")
    points = points @ matrix[:3, :3].T + matrix[:3, 3]
    *extent, rise = np.ptp(points, axis=0)
    if rise > _FLATNESS * max(extent):
        raise InputError(
            f"{floor.name} is not flat, so it is no map; tour it under Selected, or choose one that lies level."
        )
    metres = context.scene.unit_settings.scale_length
    np.savez(path, points=points[:, :2] * metres, triangles=triangles, edges=edges, marks=marks)
    return Frame(metres, elevation=float(points[:, 2].max()))


def _outline(floor: bpy.types.Object) -> tuple[np.ndarray, ...]:
    """The splines alone. Blender's own fill goes wrong where they cross, as hand-drawn ones do."""
    bare: Any = floor.data.copy()
    bare.dimensions, bare.bevel_mode = "3D", "ROUND"
    bare.bevel_depth = bare.extrude = bare.offset = 0
    holder = bpy.data.objects.new("Outline", bare)
    try:
        return mesh_arrays(holder)
    finally:
        bpy.data.batch_remove([holder, bare])


def mesh_arrays(source: bpy.types.Object) -> tuple[np.ndarray, ...]:
    mesh = source.to_mesh()
    if mesh is None:
        return np.empty((0, 3)), np.empty((0, 3), int), np.empty((0, 2), int)
    points = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    edges = np.empty((len(mesh.edges), 2), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    mesh.edges.foreach_get("vertices", edges.ravel())
    source.to_mesh_clear()
    return points.astype(float), triangles, edges


def spline_points(context: bpy.types.Context, curve: bpy.types.Object, closes: bool = False) -> list[np.ndarray]:
    """For each spline, (N, 2) metres in world space, in order. With `closes`, a closed one ends where it began."""
    context.view_layer.update()
    if curve.mode == "EDIT":
        curve.update_from_editmode()
    matrix = np.array(curve.matrix_world)
    points, _, edges = _outline(curve)
    flat = (points @ matrix[:3, :3].T + matrix[:3, 3])[:, :2] * context.scene.unit_settings.scale_length
    edges = np.sort(edges, axis=1)
    # Blender lists a spline's points in a row, and joins each to the next.
    last_points = np.setdiff1d(np.arange(len(points)), edges[edges[:, 1] - edges[:, 0] == 1, 0])
    closing = set(edges[edges[:, 1] - edges[:, 0] > 1, 1].tolist()) if closes else set()
    splines = zip(np.split(flat, last_points + 1), last_points.tolist(), strict=False)
    return [np.vstack([line, line[:1]]) if last in closing else line for line, last in splines if len(line) > 1]
