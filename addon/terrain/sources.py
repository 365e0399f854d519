"""The artist's own mesh as a world's ground. The engine reads files, so the mesh is written beside the world."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.errors import InputError
from ...engine.meshes.archive import ARCHIVE_SUFFIX
from ..scene.floors import mesh_arrays


def ground_file_of(mesh: bpy.types.Object) -> str:
    return bpy.path.clean_name(mesh.name) + ARCHIVE_SUFFIX


def ground_mesh_named(file: str) -> bpy.types.Object | None:
    return next((one for one in bpy.data.objects if one.type == "MESH" and ground_file_of(one) == file), None)


def write_ground_mesh(context: bpy.types.Context, tree: Any, folder: Path) -> None:
    """With its modifiers and its transform, if the world has one."""
    mesh = getattr(tree, "ground_mesh", None)
    if mesh is None:
        return
    evaluated = mesh.evaluated_get(context.evaluated_depsgraph_get())
    points, triangles, _ = mesh_arrays(evaluated)
    if not len(triangles):
        raise InputError(f"{mesh.name} has no faces to be the ground; choose another mesh under Terrain > Ground.")
    scale = context.scene.unit_settings.scale_length
    np.savez(
        folder / ground_file_of(mesh),
        triangles=points.astype(np.float32)[triangles],
        sizes=[len(triangles)],
        placed=[0],
        matrices=np.array(evaluated.matrix_world) * [[scale], [scale], [scale], [1]],
        entrances=np.empty((0, 3)),
    )
