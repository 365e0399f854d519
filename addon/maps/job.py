"""What the jobs that start from the map object share."""

from pathlib import Path

import bpy

from ...engine.errors import InputError
from ..jobs.job_operator import JobOperator, still_there
from ..scene.floors import write_floor
from .state import current_map

_NO_MAP = "Trace a plan, or choose a closed curve or flat mesh as the Map"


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
        self._floor, self.frame = floor.session_uid, write_floor(context, floor, path)
        return str(path)

    def floor(self) -> bpy.types.Object:
        return still_there(bpy.data.objects, self._floor, "The map")
