"""Level geometry, written out for the engine as it stands: with modifiers, instances and transforms applied."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.dungeons.scene_entries import START
from ...engine.errors import InputError
from ...engine.meshes.limits import check_count
from ...engine.model.labels import parse_room_label
from ...engine.model.layout import DOOR_TAG
from .floors import mesh_arrays
from .results import results_in

DOOR_MARK = "levelsmith_is_door"
GUIDE_MARK = "levelsmith_is_guide"
"""Plain custom properties, which a child Blender reads without the extension. A guide, such as a pin, is not solid."""
SOLID_TYPES, _GUIDES = ("MESH", "CURVE", "SURFACE", "FONT", "META"), ("WIRE", "BOUNDS")


def is_passed_through(member: Any) -> bool:
    """Whether it is a door or a guide of ours. Its children, such as a door's handle, go with it."""
    if member is None:
        return False
    is_marked = member.get("tag") == DOOR_TAG or member.get(DOOR_MARK) or member.get(GUIDE_MARK)
    return bool(is_marked) or is_passed_through(member.parent)


def write_level(context: bpy.types.Context, chosen: Collection[bpy.types.Object], path: Path) -> None:
    """Each mesh is written once, with a matrix for each place where it stands."""
    marks, cutters = tour_marks(context.scene), cutters_in_use()
    wanted = {member for member in chosen if member not in marks and not is_passed_through(member)}
    scale = context.scene.unit_settings.scale_length
    numbers, meshes, placed, matrices, count = dict[Any, int](), list[np.ndarray](), [], [], 0
    for instance in context.evaluated_depsgraph_get().object_instances:
        solid: Any = instance.object
        owner = (instance.parent if instance.is_instance else solid).original
        if owner not in wanted or solid.type not in SOLID_TYPES or not _is_solid(instance) or solid.original in cutters:
            continue
        key = solid.data.as_pointer() if solid.type == "MESH" else solid.original.as_pointer()
        if key not in numbers:
            points, triangles, _ = mesh_arrays(solid)
            numbers[key] = len(meshes)
            meshes.append(points.astype(np.float32)[triangles])
        count += len(meshes[numbers[key]])
        check_count("The level", count)
        placed.append(numbers[key])
        matrices.append(np.array(instance.matrix_world) * [[scale], [scale], [scale], [1]])
    if not count:
        raise InputError("There are no visible faces to tour; choose the level's meshes, and unhide them.")
    starts = sorted(filter(_is_start, wanted), key=lambda member: (not member.get(START), member.name))
    entrances = [np.array(member.matrix_world)[:3, 3] * scale for member in starts]
    sizes = list(map(len, meshes))
    np.savez(
        path,
        triangles=np.concatenate(meshes),
        sizes=sizes,
        placed=placed,
        matrices=matrices,
        entrances=np.reshape(entrances, (-1, 3)),
    )


def surface_under(context: bpy.types.Context, origin: Any, ray: Any) -> Any:
    """Where a ray first meets anything but the marks of a tour, or None."""
    scene: Any = context.scene
    graph, marks = context.evaluated_depsgraph_get(), tour_marks(scene)
    while True:
        is_hit, point, _, _, member, _ = scene.ray_cast(graph, origin, ray)
        if not is_hit or member.original not in marks:
            return point if is_hit else None
        origin = point + ray * 1e-4 * max(1, point.length)


def _is_start(member: bpy.types.Object) -> bool:
    """A dungeon of the first release has only its rooms' labels to tell by."""
    return bool(member.get(START) or (member.get("node") and parse_room_label(str(member.get("label"))).is_start))


def tour_marks(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    return {member for collection, _ in results_in(scene, "tour") for member in collection.all_objects}


def cutters_in_use() -> set[bpy.types.Object]:
    """What booleans cut with. Their holes are in the objects that they cut."""
    modifiers: list[Any] = [modifier for member in bpy.data.objects for modifier in member.modifiers]
    cuts = [one for one in modifiers if one.type == "BOOLEAN" and one.show_viewport and one.operation != "UNION"]
    groups = [one.collection.all_objects for one in cuts if one.operand_type == "COLLECTION" and one.collection]
    return {one.object for one in cuts if one.operand_type == "OBJECT"}.union(*groups)


def _is_solid(instance: Any) -> bool:
    """Not a door, a guide, or an emitter that only its instances show."""
    original = instance.object.original
    return instance.show_self and not is_wire_guide(original) and not is_passed_through(original)


def is_wire_guide(member: bpy.types.Object) -> bool:
    """As artists make their own guides."""
    return member.display_type in _GUIDES and member.hide_render
