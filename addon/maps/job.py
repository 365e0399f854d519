"""What the jobs that start from the map object share."""

import json
from pathlib import Path
from typing import Any

import bpy

from ...engine.errors import InputError
from ..jobs.job_operator import JobOperator, still_there
from ..scene.floors import write_floor
from ..scene.frame import Frame
from ..scene.plan_marks import marks_collection, read_marks
from .state import current_map, traced_map

_NO_MAP = "Trace a plan, or choose a closed curve or flat mesh as the Map"


def write_plan(context: bpy.types.Context, floor: bpy.types.Object, path: Path) -> Frame:
    """The floor, with the artist's marks on it; or else with the doors and windows that were traced."""
    scene, traced = context.scene, traced_map(context.scene)
    marks: dict[str, Any] = {}
    if collection := marks_collection(scene, floor):
        marks = read_marks(scene, collection)
    elif traced and traced.floor == floor:
        marks = {"openings": [traced.in_the_world(one) for one in traced.record.details.get("openings", [])]}
    return write_floor(context, floor, path, json.dumps(marks))


class MapJobOperator(JobOperator):
    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if current_map(context.scene) else _NO_MAP

    def write_map(self, context: bpy.types.Context, folder: Path) -> str:
        """Hand the map over as it now stands, and note its `frame` for the result."""
        floor = current_map(context.scene)
        if floor is None:
            raise InputError(f"{_NO_MAP}.")
        path = folder / "The map.npz"
        self._floor, self.frame = floor.session_uid, write_plan(context, floor, path)
        return str(path)

    def floor(self) -> bpy.types.Object:
        return still_there(bpy.data.objects, self._floor, "The map")
