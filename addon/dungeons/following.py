"""What the next dungeon takes over from the one in the scene: its pins, and as much else as it can."""

from typing import Any

import bpy
import numpy as np

from ...engine.dungeons.settings import DungeonSettings
from ..scene.as_built import built_rooms
from ..scene.dungeon import pinned_rooms, pins_of
from ..scene.dungeon_objects import KEY
from ..scene.hand_work import earlier_work
from ..scene.layout import stored_graph
from ..scene.results import Record
from .drawing import renumbered


def has_same_search(record: Record, values: dict[str, Any], seed: int) -> bool:
    """Whether the artist has changed nothing that asks for another layout."""
    return record.seed == seed and DungeonSettings.among(record.settings) == DungeonSettings.among(values)


def followed(
    scene: bpy.types.Scene, dungeon: bpy.types.Collection, keeps_places: bool, is_same_graph: bool
) -> dict[str, Any] | None:
    """As a result to follow. Unless it `keeps_places`, it has only the rooms that are pinned or worked on."""
    scale = scene.unit_settings.scale_length
    pinned = pinned_rooms(dungeon)
    rooms, rolled = list(pinned), []
    if keeps_places:
        keys = {room.key for room in built_rooms(dungeon).values()}
        # Of a room and its duplicate, the older counts.
        rooms += sorted((one for one in dungeon.all_objects if one.get(KEY) in keys), key=lambda one: one.session_uid)
    elif (is_same_graph or pinned) and (work := earlier_work(scene, dungeon)):
        pinned += [work.objects[key] for key in work.moved & work.rooms.keys() if _is_rigid(work.matrices[key])]
        rolled = [work.objects[key] for key in work.worked_rooms & work.objects.keys()]
        rooms = pinned + rolled
    if not rooms:
        return None
    document = pins_of(dungeon, rooms, scale)
    document |= {"pinned": [room["node"] for room in pinned], "rolled": [room["node"] for room in rolled]}
    if keeps_places:
        document["graph"] = graph = stored_graph(dungeon)
        # Rooms that join directly have no corridor to say so.
        joined = {frozenset(edge["nodes"]) for edge in document["edges"]}
        pairs = ([str(first), str(second)] for first, second, *_ in graph["edges"])
        document["edges"] += [{"nodes": pair, "placements": []} for pair in pairs if frozenset(pair) not in joined]
    return document


def _is_rigid(matrix: np.ndarray) -> bool:
    return bool(np.allclose(matrix[:3, :3].T @ matrix[:3, :3], np.eye(3), atol=1e-4) and np.linalg.det(matrix) > 0)


def with_new_numbers(document: dict[str, Any], record: Record, mesh: bpy.types.Object) -> dict[str, Any]:
    """For a graph that is a mesh."""
    ids = renumbered(record.details.get("vertices", []), mesh)
    for item in document["placements"]:
        item["node"] = ids.get(item["node"])
    for edge in document["edges"]:
        edge["nodes"] = [ids.get(str(node)) for node in edge["nodes"]]
    return document | {key: [ids[node] for node in document[key] if node in ids] for key in ("pinned", "rolled")}
