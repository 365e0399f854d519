import bpy
from mathutils import Vector

from ..addon.maps.click_operator import ClickOperator
from ..addon.maps.retrace import map_to_adjust, trace
from ..addon.properties import settings_of


class LEVELSMITH_OT_pick_floor(ClickOperator):
    """Click the floor that you want, and trace again"""

    bl_idname = "levelsmith.pick_floor"
    bl_label = "Pick Floor"
    prompts = ("Click the floor to keep",)

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        traced, settings = map_to_adjust(context.scene), settings_of(context.scene).map
        if traced is not None:
            # The scale may have been typed anew since the map was traced.
            growth = settings.read()["scale"] / traced.record.settings["scale"]
            settings.write({"pick": [growth * part for part in traced.to_map(points[0])]})
            trace(self, interactive=True)
