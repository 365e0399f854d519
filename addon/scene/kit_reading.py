"""A kit as the artist has left its handles and markers."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.json_files import names
from ...engine.model.kit import Connector, Kit, Module, Prop, Socket
from ..dungeons.kit_parts import part_of

_CUBE = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True)
class SceneKit:
    kit: Kit
    handles: dict[Module | Prop, bpy.types.Object]
    markers: dict[tuple[int, str], list[bpy.types.Object]]
    """By the module's number and their kind, in the module's own order."""


def read_scene_kit(scene: bpy.types.Scene, collection: bpy.types.Collection) -> SceneKit:
    scale, children = scene.unit_settings.scale_length, defaultdict(list)
    for member in bpy.data.objects:
        if member.parent and member.users_collection:
            children[member.parent, part_of(member).kind].append(member)
    handles = [member for member in collection.all_objects if part_of(member).kind == "handle"]
    modules: dict[Module, bpy.types.Object] = {}
    props: dict[Prop, bpy.types.Object] = {}
    markers: dict[tuple[int, str], list[bpy.types.Object]] = {}
    for handle, name in zip(handles, _names_of(handles), strict=True):
        part = part_of(handle)
        shared: dict[str, Any] = {"weight": _rounded(part.weight), "tags": names(part.tags, "")}
        if part.role == "prop":
            angle = round(math.degrees(part.angle), 3)
            props[Prop(name, plug=part.plug.strip() or None, angle=angle, **shared)] = handle
            continue
        doors, hulls, sockets = (children[handle, kind] for kind in ("connector", "hull", "socket"))
        markers |= {(len(modules), "connector"): doors, (len(modules), "hull"): hulls}
        labels = _names_of(doors)
        module = Module(
            name,
            part.role,
            tuple(_corners(hull, scale) for hull in hulls),
            tuple(_connector(door, label, scale) for door, label in zip(doors, labels, strict=True)),
            stretch=_rounded(sorted(part.stretch)) if part.use_stretch and part.role == "corridor" else None,
            count=(min(part.count), max(part.count)) if part.use_count and part.role == "room" else None,
            sockets=tuple(_socket(socket, scale) for socket in sockets),
            entrance=next(
                (label for door, label in zip(doors, labels, strict=True) if part_of(door).is_entrance), None
            ),
            **shared,
        )
        modules[module] = handle
    kit = Kit(tuple(modules), tuple(props), collection.name)
    return SceneKit(kit, dict(itertools.chain(modules.items(), props.items())), markers)


def _names_of(members: list[bpy.types.Object]) -> list[str]:
    """A duplicate gets a number."""
    taken: list[str] = []
    for member in members:
        label = " ".join(part_of(member).label.split()) or member.name
        options = (f"{label} {number}" if number > 1 else label for number in itertools.count(1))
        taken.append(next(name for name in options if name not in taken))
    return taken


def _rounded(value: Any) -> Any:
    """Blender keeps 0.05 as 0.0500000007."""
    rounded = (np.round(np.asarray(value, float), 6) + 0.0).tolist()
    return tuple(rounded) if isinstance(rounded, list) else rounded


def _frame(marker: bpy.types.Object) -> Any:
    return marker.matrix_parent_inverse @ marker.matrix_basis


def _connector(marker: bpy.types.Object, name: str, scale: float) -> Connector:
    position, turn, _ = _frame(marker).decompose()
    forward, _, up = map(_rounded, turn.to_matrix().col)
    return Connector(name, _rounded(np.array(position) * scale), forward, up, part_of(marker).plug.strip() or "door")


def _socket(marker: bpy.types.Object, scale: float) -> Socket:
    frame, part = _frame(marker), part_of(marker)
    angle = round(math.degrees(frame.to_euler().z), 3) % 360
    return Socket(
        part.tags.strip() or "prop", _rounded(np.array(frame.translation) * scale), angle, _rounded(part.chance)
    )


def _corners(marker: Any, scale: float) -> Floats:
    is_mesh = marker.type == "MESH" and len(marker.data.vertices)
    points = np.array([vertex.co for vertex in marker.data.vertices]) if is_mesh else _CUBE * marker.empty_display_size
    frame = np.array(_frame(marker))
    return np.round((points @ frame[:3, :3].T + frame[:3, 3]) * scale, 6)
