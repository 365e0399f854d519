"""A map in the scene: an editable curve over its picture, and its walls."""

import dataclasses
import hashlib
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.maps.result import MAP_ARRAYS, PLAN_FILE, MapResult
from ...engine.notes import Note
from ...engine.results import SCENE_FOLDER
from ..properties import settings_of
from .frame import Frame
from .kit_geometry import show_ceilings
from .objects import add_object, new_curve, new_mesh, paint
from .plan_marks import stored_marks
from .results import (
    is_untouched,
    made_from,
    new_result,
    record_for,
    record_of,
    remove,
    replaceable,
    results_in,
    set_made_from,
)

_TRACING = (0.35, 0.75, 1.0, 0.6)
_FLOOR = (0.8, 0.76, 0.68, 1.0)
_WALL = (0.42, 0.45, 0.5, 1.0)
_MOST_OPENINGS_KEPT = 300
"""In a map's record, which every redraw of the panel reads."""
_UNDER_THE_MAP = 0.001
"""As a share of the height. The floor would otherwise flicker with the map."""


def map_arrays(folder: Path) -> dict[str, Any]:
    with np.load(folder / SCENE_FOLDER / MAP_ARRAYS) as arrays:
        return dict(arrays)


def place_map(
    scene: bpy.types.Scene,
    folder: Path,
    result: MapResult,
    source: str,
    with_picture: bool = True,
    typed: str = "",
) -> tuple[bpy.types.Object, Frame]:
    arrays = map_arrays(folder)
    frame = Frame.near(result.floor.bounds, scene.unit_settings.scale_length)
    outline = hashlib.sha256(frame.to_scene(arrays["points"]).tobytes()).hexdigest()
    details: dict[str, Any] = {"frame": dataclasses.asdict(frame), "outline": outline, "typed": typed or source}
    if "to_source" in arrays:
        details["to_source"] = arrays["to_source"].tolist()
    if (folder / PLAN_FILE).is_file():
        details["openings"] = stored_marks(folder)["openings"][:_MOST_OPENINGS_KEPT]
    if any(frame.origin):
        moved = f"Moved the point {frame.origin[0]:.0f}, {frame.origin[1]:.0f} to the origin, to keep the detail."
        result = dataclasses.replace(result, notes=[*result.notes, Note("moved-to-origin", moved)])
    heirs = _remove_outdated(scene, source, outline)

    name = Path(result.input).stem[:40]
    with new_result(scene, f"{name} Map", record_for("map", source, result, **details)) as collection:
        rings = np.split(frame.to_scene(arrays["points"]), np.cumsum(arrays["ring_sizes"])[:-1])
        curve: Any = new_curve(name, rings, closed=True)
        curve.dimensions, curve.fill_mode = "2D", "BOTH"
        over_picture = with_picture and "picture_size" in arrays
        paint(curve, *(("Tracing", _TRACING) if over_picture else ("Floor", _FLOOR)))
        floor = add_object(collection, name, curve)
        if over_picture:
            size = frame.length(arrays["picture_size"] * result.settings["scale"])
            _add_picture(collection, floor, folder / SCENE_FOLDER / "picture.png", size, frame)
    for heir in heirs:
        set_made_from(heir, floor)
    return floor, frame


def place_walls(scene: bpy.types.Scene, folder: Path, result: MapResult, floor: bpy.types.Object, frame: Frame) -> None:
    """Add the walls, if the job was asked for them."""
    arrays = map_arrays(folder)
    if "wall_points" not in arrays:
        return
    height = float(arrays["height"])
    record = record_for("walls", floor.name, dataclasses.replace(result, summary=[f"{height:.3g} m tall"], notes=[]))
    with new_result(scene, f"{floor.name} Walls", record, floor) as collection:
        parts = {"wall": f"{floor.name} Walls", "floor": f"{floor.name} Floor", "ceiling": f"Ceiling of {floor.name}"}
        for part, name in parts.items():
            metres = arrays[f"{part}_points"]
            points = frame.to_scene(metres[:, :2], metres[:, 2] - (_UNDER_THE_MAP * height if part == "floor" else 0))
            mesh = new_mesh(name, points, [arrays[f"{part}_triangles"], arrays[f"{part}_quads"]])
            _add_uvs(mesh, metres - np.array([*frame.origin, 0]))
            paint(mesh, *(("Floor", _FLOOR) if part == "floor" else ("Wall", _WALL)))
            add_object(collection, name, mesh)
        show_ceilings([collection], settings_of(scene).dungeon_display.ceilings)


def _add_uvs(mesh: Any, points: np.ndarray) -> None:
    """A unit is a metre, along each wall and up it, and across the floor."""
    corners, normals = np.empty(len(mesh.loops), np.int32), np.empty((len(mesh.loops), 3), np.float32)
    mesh.loops.foreach_get("vertex_index", corners)
    mesh.corner_normals.foreach_get("vector", normals.ravel())
    x, y, z = points[corners].T
    is_level = np.abs(normals[:, 2]) > 0.5
    uvs = np.column_stack([np.where(is_level, x, y * normals[:, 0] - x * normals[:, 1]), np.where(is_level, y, z)])
    mesh.uv_layers.new().uv.foreach_set("vector", uvs.astype(np.float32).ravel())


def _remove_outdated(scene: bpy.types.Scene, source: str, outline: str) -> list[bpy.types.Collection]:
    """Untouched walls and tours go with a map that is replaced by a different one. Returns those that stay."""
    staying = []
    for collection in replaceable(scene, "map", source):
        changed = record_of(collection).details["outline"] != outline
        for dependant, record in results_in(scene):
            if made_from(dependant) not in collection.objects.values():
                continue
            if changed and is_untouched(dependant, record):
                remove(dependant)
            else:
                staying.append(dependant)
    return staying


def _add_picture(
    collection: bpy.types.Collection, floor: bpy.types.Object, path: Path, size: np.ndarray, frame: Frame
) -> None:
    # Unpacking writes the picture under the name that it was packed from, so that must be its own.
    path = path.rename(path.with_stem(f"plan-{zlib.crc32(path.read_bytes()):08x}"))
    image = bpy.data.images.load(str(path))
    image.pack()
    image.name, image.filepath_raw = f"{floor.name} Picture", f"//{path.name}"
    picture: Any = add_object(collection, image.name, None)
    picture.empty_display_type, picture.data = "IMAGE", image
    # The display size stops at 1000, so the scale carries the size.
    picture.scale, picture.empty_image_offset = (float(size.max()),) * 3, (0, 0)
    picture.empty_image_depth = "BACK"
    x, y, _ = frame.to_scene([0, 0])[0]
    picture.location, picture.parent, picture.hide_select = (x, y, 0), floor, True
