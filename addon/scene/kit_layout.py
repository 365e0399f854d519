"""A kit laid out for editing: a handle that shows each module, with its markers as children."""

import math
from collections.abc import Mapping

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.arrays import Floats
from ...engine.model.kit import Kit, Module, Prop
from ..dungeons.kit_parts import part_of
from .kit_geometry import hull_mesh
from .objects import add_object

KIT, FAULTS = "levelsmith_kit", "levelsmith_faults"
DISTANCE = 30
"""In units of the kit, south of the origin, where dungeons are built."""


def place_kit(
    scene: bpy.types.Scene, kit: Kit, geometry: Mapping[Module | Prop, bpy.types.Collection | None]
) -> tuple[bpy.types.Collection, Floats]:
    """The kit's collection, and two opposite corners of it."""
    scale, collection = scene.unit_settings.scale_length, bpy.data.collections.new(f"{kit.name} Kit")
    collection[KIT], collection.hide_render = True, True
    unit, boxes = kit.unit / scale, [module.box / scale for module in kit.modules]
    boxes += [np.array([[-unit / 2] * 3, [unit / 2] * 3])] * len(kit.props)
    width = 1.4 * math.sqrt(sum((np.ptp(box, axis=0)[:2] + unit).prod() for box in boxes))
    earlier = sum(KIT in other for other in scene.collection.children_recursive)
    left, top = width * (1.3 * earlier - 0.5), -DISTANCE * unit
    x, y, depth = 0.0, top, 0.0
    items: list[Module | Prop] = [*kit.modules, *kit.props]
    for item, (low, high) in sorted(zip(items, boxes, strict=True), key=lambda pair: pair[1][0, 1] - pair[1][1, 1]):
        if x and x + high[0] - low[0] > width:
            x, y, depth = 0, y - depth - unit, 0
        handle = _add_handle(collection, item, geometry[item], unit)
        handle.location = left + x - low[0], y - high[1], 0
        x, depth = x + high[0] - low[0] + unit, max(depth, high[1] - low[1])
        if isinstance(item, Module):
            _add_markers(collection, handle, item, unit, scale)
    scene.collection.children.link(collection)
    return collection, np.array([[left, y - depth, 0], [left + width, top, unit]])


def add_marker(collection: bpy.types.Collection, handle: bpy.types.Object, kind: str, size: float) -> bpy.types.Object:
    marker = add_object(collection, f"{part_of(handle).label} {kind}", None)
    marker.parent, marker.empty_display_size, marker.show_in_front = handle, size, kind == "connector"
    marker.empty_display_type = "ARROWS" if kind == "connector" else "CUBE" if kind == "hull" else "SPHERE"
    part = part_of(marker)
    part.kind, part.label, part.plug = kind, kind, "door"
    return marker


def _add_handle(
    collection: bpy.types.Collection, item: Module | Prop, geometry: bpy.types.Collection | None, unit: float
) -> bpy.types.Object:
    handle = add_object(collection, item.name, None)
    handle.instance_type, handle.instance_collection, handle.empty_display_size = "COLLECTION", geometry, unit / 20
    part = part_of(handle)
    part.kind, part.label, part.weight, part.tags = "handle", item.name, item.weight, ", ".join(item.tags)
    if isinstance(item, Prop):
        part.role, part.plug, part.angle = "prop", item.plug or "", math.radians(item.angle)
    else:
        part.role, part.use_stretch, part.use_count = item.role, bool(item.stretch), bool(item.count)
        part.stretch = item.stretch or part.stretch
        part.count = [min(limit, 2**31 - 1) for limit in item.count or part.count]
    return handle


def _add_markers(
    collection: bpy.types.Collection, handle: bpy.types.Object, module: Module, unit: float, scale: float
) -> None:
    for connector in module.connectors:
        marker = add_marker(collection, handle, "connector", 0.3 * unit)
        marker.name, marker.location = f"{module.name} {connector.name}", Vector(connector.position) / scale
        marker.rotation_euler = Matrix(connector.frame.tolist()).to_euler()
        part_of(marker).label, part_of(marker).plug = connector.name, connector.plug
        part_of(marker).is_entrance = connector.name == module.entrance
    for socket in module.sockets:
        marker = add_marker(collection, handle, "socket", 0.05 * unit)
        marker.location, marker.rotation_euler.z = Vector(socket.position) / scale, math.radians(socket.angle)
        part_of(marker).tags, part_of(marker).chance = socket.tag, socket.chance
    for hull in module.hulls:
        low, high = hull.min(axis=0), hull.max(axis=0)
        if ((hull == low) | (hull == high)).all() and len(np.unique(hull, axis=0)) == 8:
            marker = add_marker(collection, handle, "hull", 1)
            marker.location, marker.scale = (low + high) / 2 / scale, (high - low) / 2 / scale
        else:
            marker = add_object(collection, f"{module.name} hull", hull_mesh(f"{module.name} hull", [hull / scale]))
            marker.parent, marker.display_type, part_of(marker).kind = handle, "WIRE", "hull"
