from pathlib import Path

import bpy

from ..addon.job_operator import JobOperator
from ..addon.properties import settings_of
from ..addon.scene.maps import place_map, place_walls
from ..addon.scene.viewport import look_down_on, select_only
from ..engine.commands.job import Request
from ..engine.results import read_result
from ..engine.templates import templates


class LEVELSMITH_OT_trace_plan(JobOperator):
    """Find the floor in the plan, and add it as a curve that you can edit"""

    bl_idname = "levelsmith.trace_plan"
    bl_label = "Trace"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if settings_of(context.scene).plan else "Choose a plan first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        plan = settings.plan
        if plan not in templates():
            plan = str(Path(bpy.path.abspath(plan)).resolve())
        return Request("map", plan, settings.map.read() | settings.walls.read(), preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result = read_result(folder)
        floor, frame = place_map(scene, folder, result, result["input"])
        place_walls(scene, folder, result, floor.name, frame)
        settings_of(scene).map_object = floor
        select_only(scene, floor)
        screens = [window.screen for window in bpy.context.window_manager.windows if window.scene == scene]
        look_down_on(screens, frame.to_scene(result["bounds"]))
        return f"Traced {floor.name}: {'; '.join(result['summary'])}"
