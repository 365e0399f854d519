"""A grid in the scene: a blockout that carries its cells, and a path with heat maps on it."""

import base64
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.arrays import Floats, Ints
from ...engine.commands.grid import BLOCKOUT_FILE
from ...engine.commands.grid_path import HEAT_FILE
from ...engine.grids.result import GRID_FILE, GridResult, PathResult
from ...engine.grids.settings import TERRAINS
from ...engine.results import SCENE_FOLDER
from .objects import add_object, from_hex, has, matrix_of, new_curve, new_mesh, paint, paint_heat, show_only
from .results import Record, made_from, new_result, record_for, remove, replaceable, results_in

HEAT_MAPS = {
    "distance": ("Distance", "How far each cell is from the start: yellow is near"),
    "chokes": ("Chokes", "Where many shortest paths squeeze through: yellow is the most"),
    "none": ("None", "The bare floor"),
}
_CELLS, _HEAT = "levelsmith_grid", "levelsmith_heat"
_WALL_CELLS, _WALL_SHARE = 2.0, 1 / 150
"""Walls are this many cells tall, or this share of the map's side if that is more."""


def current_grid(scene: bpy.types.Scene) -> tuple[bpy.types.Object, Record] | None:
    """The active blockout, or else the last that was made."""
    grids = [
        (one, record)
        for collection, record in results_in(scene, "grid")
        for one in collection.objects
        if has(one, _CELLS)
    ]
    active = bpy.context.view_layer.objects.active
    return next((pair for pair in grids if pair[0] == active), grids[-1] if grids else None)


def place_grid(
    scene: bpy.types.Scene, folder: Path, result: GridResult, name: str, source: str, **details: Any
) -> bpy.types.Object:
    """A unit of the mesh is a cell, and the object's scale gives its size. Its origin is the top left corner."""
    with np.load(folder / SCENE_FOLDER / BLOCKOUT_FILE) as arrays:
        faces, kinds = arrays["faces"], arrays["kinds"]
    for earlier in replaceable(scene, "grid", source):
        for path, _ in results_in(scene, "grid path"):
            if made_from(path) in earlier.objects.values() and path in replaceable(scene, "grid path", made_from(path)):
                remove(path)
    scale, side = scene.unit_settings.scale_length, max(result.width, result.height)
    cell = result.cell_size or 1.0
    left, top = result.top_left or (-cell * result.width / 2, cell * result.height / 2)
    with new_result(scene, f"{name} Grid", record_for("grid", source, result, side=side, **details)) as collection:
        mesh = _quads(f"{name} Grid", faces * np.array([1, 1, max(_WALL_CELLS, _WALL_SHARE * side)], np.float32), kinds)
        for terrain in TERRAINS:
            paint(mesh, f"Grid {terrain.name}", from_hex(terrain.colour))
        blockout = add_object(collection, mesh.name, mesh)
        blockout.location, blockout.scale = (left / scale, top / scale, 0), (cell / scale,) * 3
        blockout[_CELLS] = base64.b64encode(zlib.compress((folder / GRID_FILE).read_bytes(), 1)).decode()
    return blockout


def map_bytes(blockout: bpy.types.Object) -> bytes:
    """Its `.map` file, as it was made."""
    return zlib.decompress(base64.b64decode(blockout[_CELLS]))


def cell_frame(blockout: Any, side: int) -> Matrix:
    """From cells to the mesh's own space. They are the same until its scale or place is applied."""
    points = np.empty(3 * len(blockout.data.vertices), np.float32)
    blockout.data.vertices.foreach_get("co", points)
    low, high = (limit(points.reshape(-1, 3), axis=0) for limit in (np.min, np.max))
    return Matrix.Translation((low[0], high[1], min(low[2], 0))) @ Matrix.Scale(max((high - low)[:2]) / side, 4)


def cell_under(frame: Matrix, marker: bpy.types.Object) -> tuple[int, int]:
    local = frame.inverted_safe() @ matrix_of(marker).translation
    return int(local.x // 1), int(-local.y // 1)


def ground_corners(blockout: bpy.types.Object, result: GridResult, height: float = 0) -> Floats:
    """Two opposite corners, the second this many cells up."""
    corners = (0, -result.height, 0), (result.width, 0, height)
    return np.array([matrix_of(blockout) @ Vector(corner) for corner in corners])


def place_path(scene: bpy.types.Scene, folder: Path, result: PathResult, blockout: bpy.types.Object, side: int) -> None:
    with np.load(folder / SCENE_FOLDER / HEAT_FILE) as file:
        arrays = dict(file)
    with new_result(
        scene, f"{blockout.name} Path", record_for("grid path", blockout.name, result), blockout
    ) as collection:
        cells, width = np.array(result.path) + 0.5, max(0.25, side / 500)
        curve = new_curve(
            "Path", [np.column_stack([cells[:, 0], -cells[:, 1], np.full(len(cells), 2 * width)])], closed=False
        )
        curve.bevel_depth, curve.bevel_resolution = width, 1
        paint(curve, "Grid Path", (0.85, 0.02, 0.02, 1.0))
        parts = [add_object(collection, collection.name, curve)]
        for kind in ("distance", "chokes"):
            mesh = _quads(
                f"{blockout.name} {HEAT_MAPS[kind][0]}",
                arrays[kind] + np.array([0, 0, width / 2]),
                arrays[f"{kind}_shades"],
            )
            paint_heat(mesh)
            parts.append(add_object(collection, mesh.name, mesh))
            parts[-1][_HEAT] = kind
        for part in parts:
            part.parent, part.matrix_parent_inverse = blockout, cell_frame(blockout, side)


def show_heat_map(scene: bpy.types.Scene, kind: str) -> None:
    show_only(scene, _HEAT, kind)


def _quads(name: str, faces: Floats, materials: Ints) -> bpy.types.Mesh:
    mesh = new_mesh(name, faces.reshape(-1, 3), [np.arange(4 * len(faces)).reshape(-1, 4)])
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", materials.astype(np.int32))  # type: ignore[attr-defined]
    return mesh
