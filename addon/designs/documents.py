"""A drawn design as a graph's JSON, and from one."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy

from ...engine.dungeons.graphs.extras import keys_of
from ...engine.dungeons.graphs.node_link import parse_graph
from ...engine.dungeons.graphs.passages import DOOR_KEY
from ...engine.model.design import Design, Door, Room, door_ids
from ...engine.model.labels import WINDOW, parse_door_label
from .changes import changed, revision
from .missions import fill_mission, mission_keys
from .properties import AUTOMATIC, EXACT

_texts: dict[tuple[int, ...], str] = {}


def is_design(member: Any) -> bool:
    return isinstance(member, bpy.types.Object) and bool(drawing_of(member).is_design)


def drawing_of(design: Any) -> Any:
    return design.levelsmith_design


def new_design(name: str) -> bpy.types.Object:
    """It is in no scene, so that deleting all that one sees does not delete it."""
    design = bpy.data.objects.new(name, None)
    design.use_fake_user = drawing_of(design).is_design = True
    return design


def design_text(design: bpy.types.Object) -> str:
    drawing = drawing_of(design)
    key = design.session_uid, revision(), len(drawing.rooms), len(drawing.passages)
    if key not in _texts:
        _texts.clear()
        _texts[key] = json.dumps(_document(drawing))
    return _texts[key]


def design_in(design: bpy.types.Object) -> Design:
    """Its rooms are in the drawing's order."""
    return _parsed(design_text(design), design.name)


@lru_cache(2)
def _parsed(text: str, name: str) -> Design:
    return parse_graph(json.loads(text), Path(name))


def doors_of_passages(drawing: Any) -> list[str | None]:
    """The id of each passage's door. A window has none."""
    doors = [one for one in drawing.passages if not _is_window(one)]
    ids = iter(door_ids((one.first, one.second) for one in doors))
    return [None if _is_window(one) else next(ids) for one in drawing.passages]


def _is_window(passage: Any) -> bool:
    return all(parse_door_label(label).lock is None for _, label, _ in _ways(passage))


def _document(drawing: Any) -> dict[str, Any]:
    ids = {room.id: int(room.id) if room.is_numbered else room.id for room in drawing.rooms}
    edges = []
    for number, passage in enumerate(drawing.passages):
        shared = _given(plug=passage.plug, modules=passage.modules, tags=passage.tags) | {DOOR_KEY: number}
        shared["one_way"] = passage.direction in ("FORTH", "BACK")
        for (tail, head), label, extras in _ways(passage):
            edges.append([ids[tail], ids[head], keys_of(extras) | shared | {"label": label}])
    nodes = [_node(room) | {"id": ids[room.id]} for room in drawing.rooms]
    graph = {"nodes": nodes, "edges": edges, "metres": _as_typed(drawing.scale)}
    return keys_of(drawing.extras) | graph | mission_keys(drawing)


def _ways(passage: Any) -> list[tuple[tuple[str, str], str, str]]:
    """The ends, label and extras of each edge that it is."""
    ends = passage.first, passage.second
    forth, back = (ends, passage.label, passage.extras), (ends[::-1], passage.label_back, passage.extras_back)
    if passage.direction == "WINDOW":
        return [(ends, WINDOW, "")]
    return {"BOTH": [forth, back], "FORTH": [forth], "BACK": [back]}[passage.direction]


def _node(room: Any) -> dict[str, Any]:
    choices = {name: value for name in ("size", "shape", "entrance") if (value := getattr(room, name)) != AUTOMATIC}
    if room.size == EXACT:
        choices["size"] = list(map(_as_typed, room.metres))
    keys = _given(name=room.name, label=room.label, purpose=room.purpose, modules=room.modules, tags=room.tags)
    keys |= {"floor": room.floor} if room.use_floor else {}
    return keys_of(room.extras) | keys | choices | {"position": list(map(_as_typed, room.position))}


def _given(**keys: str) -> dict[str, Any]:
    return {name: text for name, text in keys.items() if text.strip()}


def _as_typed(number: float) -> float:
    """Blender keeps 0.05 as 0.0500000007."""
    return float(f"{number:.7g}")


def fill_design(design: bpy.types.Object, source: Design) -> None:
    drawing = drawing_of(design)
    drawing.scale = source.scale or 1.0
    drawing.extras = json.dumps(keys_of(source.extras) | ({"counts": dict(source.counts)} if source.counts else {}))
    for room in source.rooms:
        _fill_room(drawing.rooms.add(), room)
    for door in source.doors:
        _fill_passage(drawing.passages.add(), door, source)
    for pair in source.windows:
        passage = drawing.passages.add()
        passage.first, passage.second = map(str, source.ids(pair))
        passage.direction = "WINDOW"
    fill_mission(drawing, source)
    changed()


def _fill_room(drawn: Any, room: Room) -> None:
    drawn.id, drawn.is_numbered = str(room.id), isinstance(room.id, int)
    drawn.name = "" if room.name == str(room.id) else room.name
    drawn.label, drawn.purpose, drawn.extras = room.label, room.purpose, room.extras
    drawn.position = room.position or (0, 0)
    drawn.use_floor, drawn.floor = room.floor is not None, room.floor or 0
    drawn.shape, drawn.entrance = room.shape or AUTOMATIC, room.entrance or AUTOMATIC
    drawn.modules, drawn.tags = ", ".join(room.modules), ", ".join(room.tags)
    if isinstance(room.size, str):
        drawn.size = room.size or AUTOMATIC
    else:
        drawn.size, drawn.metres = EXACT, room.size


def _fill_passage(drawn: Any, door: Door, source: Design) -> None:
    drawn.first, drawn.second = map(str, source.ids(door.ends))
    forth, back = door.labels
    drawn.direction = "BACK" if forth is None else "FORTH" if back is None else "BOTH"
    # The way that is not there gets the other's lock, should the artist open it.
    drawn.label = (back or "") if forth is None else forth
    drawn.label_back = drawn.label if back is None else back
    drawn.extras, drawn.extras_back = door.extras
    drawn.modules, drawn.tags, drawn.plug = ", ".join(door.modules), ", ".join(door.tags), door.plug or ""
