import bpy
import numpy as np
from mathutils import Vector

from ..addon.jobs.job_operator import allowed
from ..addon.maps.click_operator import ClickOperator
from ..addon.maps.retrace import map_to_adjust, trace
from ..addon.maps.state import traced_map
from ..addon.properties import settings_of


class LEVELSMITH_OT_correct_view(ClickOperator):
    """Straighten an isometric or perspective screenshot: click four corners of a rectangle on its ground"""

    bl_idname = "levelsmith.correct_view"
    bl_label = "Click Four Corners"
    prompts = (
        "Click the near left corner of a rectangle on the ground",
        "Click its near right corner",
        "Click its far right corner",
        "Click its far left corner",
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        traced = traced_map(context.scene)
        return allowed(cls, None if traced and "to_source" in traced.record.details else "Trace a picture first")

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        traced, settings = map_to_adjust(context.scene), settings_of(context.scene)
        if traced is not None:
            shown = np.array([traced.to_map(point) for point in points]) / traced.record.settings["scale"]
            source = np.column_stack([shown, np.ones(4)]) @ np.transpose(traced.record.details["to_source"])
            settings.map.write({"corners": (source[:, :2] / source[:, 2:]).ravel(), "pick": None})
            settings.tour.use_start = False
            trace(self, interactive=True)
