from pathlib import Path

import bpy

from ..addon.jobs.job_operator import JobOperator
from ..addon.paths import plan_path
from ..addon.properties import settings_of
from ..addon.scene.maps import place_map, place_walls
from ..addon.scene.results import results_of
from ..addon.scene.viewport import look_down_on, select_only
from ..engine.commands.job import Request
from ..engine.maps.result import MapResult


class LEVELSMITH_OT_trace_plan(JobOperator):
    """Find the floor in the plan, and add it as a curve that you can edit"""

    bl_idname = "levelsmith.trace_plan"
    bl_label = "Trace"

    @classmethod
    def obstacle(cls, context: bpy.types.Context) -> str | None:
        return None if settings_of(context.scene).plan else "Choose a plan first"

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        settings = settings_of(context.scene)
        plan, self._typed = plan_path(settings.plan), settings.plan
        values = settings.map.read() | settings.walls.read()
        # Points that were chosen on the last tracing of this plan follow a change of scale.
        earlier = [record.settings for _, record in results_of(context.scene, "map", plan)]
        self._growth = values["scale"] / earlier[-1]["scale"] if earlier else 1.0
        self._moves_pick = bool(earlier and values["pick"] and list(values["pick"]) == earlier[-1]["pick"])
        if self._moves_pick:
            values["pick"] = [float(f"{self._growth * part:.7g}") for part in values["pick"]]
        return Request("map", plan, values, preview=False, for_scene=True)

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        result, settings = MapResult.read(folder), settings_of(scene)
        floor, frame = place_map(scene, folder, result, result.input, typed=self._typed)
        place_walls(scene, folder, result, floor, frame)
        settings.tour.start = [self._growth * part for part in settings.tour.start]
        if self._moves_pick:
            settings.map.write({"pick": result.settings["pick"]})
        settings.map_object = floor
        select_only(scene, floor)
        screens = [window.screen for window in bpy.context.window_manager.windows if window.scene == scene]
        look_down_on(screens, frame.to_scene(result.floor.bounds))
        settings_of(scene).tour_kind = "MAP"
        return f"Traced {floor.name}: {'; '.join(result.summary)}"
