"""A map's rooms, doors and windows as objects, which the artist renames, moves, copies and deletes."""

import cmath
import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.colours import ROOM_TINTS
from ...engine.maps.result import PLAN_FILE, MapResult
from ...engine.model.plan import GAP_KINDS, Gap
from .frame import Frame
from .objects import add_object, from_hex, has, matrix_of, new_curve, new_mesh, paint, tag
from .results import new_result, record_for, remove, results_of

ROOM = "room"
_COLOURS = {"door": (0.85, 0.08, 0.06, 1.0), "window": (0.05, 0.6, 0.25, 1.0)}
_MADE = "levelsmith_shows_a_room"
_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_LIFT = 0.01
"""In widths of a door: the tints lie this far above the map, and the marks as far above those."""
_LEAST_DEPTH = 0.2


def mark_of(member: bpy.types.Object) -> Any:
    return member.levelsmith_mark  # type: ignore[attr-defined]


def marks_collection(scene: bpy.types.Scene, floor: bpy.types.Object | None) -> bpy.types.Collection | None:
    return next((collection for collection, _ in reversed(results_of(scene, "rooms", floor))), None) if floor else None


def stored_marks(folder: Path) -> dict[str, Any]:
    """Of the plan in this result's folder, without its floor."""
    document = json.loads((folder / PLAN_FILE).read_text(encoding="utf-8"))
    return {"rooms": document["rooms"], "openings": document["openings"]}


def place_marks(scene: bpy.types.Scene, folder: Path, result: MapResult, floor: bpy.types.Object, frame: Frame) -> None:
    """In place of the map's earlier marks, which this result was made from."""
    assert result.plan is not None
    marks = stored_marks(folder)
    gaps = [Gap(one["kind"], one["ends"], one["depth"], one["label"]) for one in marks["openings"]]
    door = float(np.median([gap.width for gap in gaps])) if gaps else result.floor.area**0.5 / 10
    earlier: Any = marks_collection(scene, floor)
    # What the artist did to the marks is in this result. Anything else that they put there keeps the collection.
    is_ours = earlier and all(has(one, _MADE) or mark_of(one).kind != "none" for one in earlier.all_objects)
    if is_ours and not earlier.levelsmith_keep:
        remove(earlier)
    record = record_for(
        "rooms", floor.name, MapResult(floor=result.floor, summary=[result.plan.summary], notes=result.notes)
    )
    with new_result(scene, f"{floor.name} Rooms", record, floor) as collection:
        for number, (room, outline) in enumerate(zip(marks["rooms"], result.plan.rooms, strict=True)):
            _add_tint(collection, outline.polygon["coordinates"], number, frame, _LIFT * door)
            member = add_object(collection, room["name"] or f"Room {room['id']}", None)
            member.location = frame.to_scene(room["at"], 2 * _LIFT * door)[0]
            member.empty_display_type, member.empty_display_size = "SPHERE", frame.length(door / 4)
            member.show_in_front = True
            tag(member)
            mark = mark_of(member)
            mark.kind, mark.id, mark.label, mark.purpose = ROOM, room["id"], room["label"], room["purpose"]
        for number, gap in enumerate(gaps, 1):
            add_gap(collection, gap, frame, 2 * _LIFT * door, number)


def add_gap(collection: bpy.types.Collection, gap: Gap, frame: Frame, lift: float, number: int) -> bpy.types.Object:
    """A rectangle whose X runs from jamb to jamb."""
    member = add_object(
        collection, f"{gap.kind.title()} {number}", new_mesh(gap.kind.title(), _SQUARE, [np.arange(4)[None]])
    )
    member.location = frame.to_scene([gap.middle.real, gap.middle.imag], lift)[0]
    member.rotation_euler.z = cmath.phase(gap.along)
    member.scale = frame.length(gap.width), frame.length(max(gap.depth, _LEAST_DEPTH * gap.width)), 1
    member.show_in_front = member.hide_render = True
    mark = mark_of(member)
    mark.kind, mark.label = gap.kind, gap.label
    return member


def repaint(member: Any) -> None:
    """In the colour of its kind."""
    if member.type == "MESH" and (kind := mark_of(member).kind) in GAP_KINDS:
        member.data.materials.clear()
        paint(member.data, kind.title(), _COLOURS[kind])
        member.color = _COLOURS[kind]


def read_marks(scene: bpy.types.Scene, collection: bpy.types.Collection) -> dict[str, Any]:
    """As a plan's file has them, in the world's metres."""
    scale, rooms, openings = scene.unit_settings.scale_length, list[dict[str, Any]](), []
    for member in sorted(collection.all_objects, key=lambda one: one.name):
        mark, matrix = mark_of(member), np.array(matrix_of(member))[:2] * scale
        if mark.kind in GAP_KINDS:
            ends = (matrix[:, 3] + np.outer([-0.5, 0.5], matrix[:, 0])).tolist()
            openings.append(
                {"kind": mark.kind, "ends": ends, "depth": float(np.hypot(*matrix[:, 1])), "label": mark.label}
            )
        elif mark.kind == ROOM:
            # A copy has its original's id.
            id_ = mark.id if mark.id and all(room["id"] != mark.id for room in rooms) else member.name
            name = "" if member.name.rstrip("0123456789.").strip() == "Room" else member.name
            rooms.append(
                {"id": id_, "at": matrix[:, 3].tolist(), "name": name, "label": mark.label, "purpose": mark.purpose}
            )
    return {"rooms": rooms, "openings": openings}


def _add_tint(collection: bpy.types.Collection, rings: Any, number: int, frame: Frame, lift: float) -> None:
    curve: Any = new_curve("Room Tint", [frame.to_scene(ring[:-1]) * [1, 1, 0] for ring in rings], closed=True)
    curve.dimensions, curve.fill_mode = "2D", "BOTH"
    shade = number % len(ROOM_TINTS)
    paint(curve, f"Room {shade + 1}", (*from_hex(ROOM_TINTS[shade])[:3], 0.45))
    tint = add_object(collection, f"Room Tint {number + 1}", curve)
    tint.location.z = frame.to_scene([0, 0], lift)[0, 2]
    tint.hide_select = tint.hide_render = tint[_MADE] = True
