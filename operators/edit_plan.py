# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..addon.jobs.job_operator import allowed
from ..addon.maps.job import MapJobOperator
from ..addon.maps.state import current_map
from ..addon.properties import settings_of
from ..addon.scene.frame import Frame
from ..addon.scene.plan_marks import add_gap, marks_collection, place_marks, read_marks
from ..addon.scene.viewport import select_only
from ..engine.commands.job import Request
from ..engine.maps.result import MapResult
from ..engine.model.plan import GAP_KINDS, Gap


class LEVELSMITH_OT_find_rooms(MapJobOperator):
    """Split the map into rooms at its doors and windows. Press it again after you have moved, added or deleted some"""

    bl_idname = "levelsmith.find_rooms"
    bl_label = "Split into Rooms"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        return Request("map", self.write_map(context, folder), {}, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = MapResult.read(folder)
        place_marks(scene, folder, result, self.floor(), self.frame)
        settings_of(scene).graph_kind = "PLAN"
        return f"Found {result.summary[-1]}"


class LEVELSMITH_OT_add_opening(bpy.types.Operator):
    """Add a door or a window at the 3D cursor. Turn and scale it so that it runs from jamb to jamb"""

    bl_idname = "levelsmith.add_opening"
    bl_label = "Add Opening"
    bl_options = {"UNDO"}

    kind: EnumProperty(
        name="Kind", description="What to add", items=[(kind, kind.title(), f"A {kind}") for kind in GAP_KINDS]
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_marks = marks_collection(context.scene, current_map(context.scene))
        return allowed(cls, None if has_marks else "Split the map into rooms first")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        scene, floor = context.scene, current_map(context.scene)
        collection = marks_collection(scene, floor)
        gaps = [Gap(one["kind"], one["ends"]) for one in read_marks(scene, collection)["openings"]]
        width = sorted(gap.width for gap in gaps)[len(gaps) // 2] if gaps else 1.0
        frame = Frame(scene.unit_settings.scale_length, elevation=floor.matrix_world.translation.z)
        middle = complex(*frame.to_map(*scene.cursor.location[:2]))
        gap = Gap.between(self.kind, middle - width / 2, middle + width / 2)
        select_only(scene, add_gap(collection, gap, frame, width / 50, len(gaps) + 1))
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_find_rooms, LEVELSMITH_OT_add_opening)
