"""The map that the panels are working on."""

from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Vector

from ..properties import settings_of
from ..scene.frame import Frame
from ..scene.results import Record, record_of, results_in


@dataclass(frozen=True)
class TracedMap:
    floor: bpy.types.Object
    collection: bpy.types.Collection
    record: Record

    def to_map(self, point: Vector) -> tuple[float, float]:
        """A point of the world in the map's metres, wherever the artist has moved the map."""
        local = self.floor.matrix_world.inverted_safe() @ point
        return Frame(**self.record.details["frame"]).to_map(local.x, local.y)

    def in_the_world(self, opening: dict[str, Any]) -> dict[str, Any]:
        """A door or a window as it was traced, in the world's metres."""
        frame, matrix = Frame(**self.record.details["frame"]), self.floor.matrix_world
        ends = [
            ((matrix @ Vector(end)).xy * frame.metres_per_unit).to_tuple() for end in frame.to_scene(opening["ends"])
        ]
        return opening | {"ends": ends, "depth": opening["depth"] * matrix.median_scale}


def current_map(scene: bpy.types.Scene) -> bpy.types.Object | None:
    """The chosen object or, failing that, the map that was traced last."""
    chosen = settings_of(scene).map_object
    if chosen is not None and scene.objects.get(chosen.name) == chosen:
        return chosen
    traced = (member for collection, _ in reversed(results_in(scene, "map")) for member in collection.objects)
    return next((member for member in traced if member.type in ("CURVE", "MESH")), None)


def traced_map(scene: bpy.types.Scene) -> TracedMap | None:
    """The current map, if it came from a plan."""
    floor = current_map(scene)
    for collection in floor.users_collection if floor else ():
        record = record_of(collection)
        if floor and record and record.kind == "map":
            return TracedMap(floor, collection, record)
    return None
