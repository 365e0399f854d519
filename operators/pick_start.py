import bpy
from mathutils import Vector

from ..addon.click_operator import ClickOperator
from ..addon.properties import settings_of


class LEVELSMITH_OT_pick_start(ClickOperator):
    """Click where the tour begins"""

    bl_idname = "levelsmith.pick_start"
    bl_label = "Pick Start"
    bl_options = {"UNDO"}
    prompts = ("Click where the tour begins",)
    needs_traced_map = False

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        settings = settings_of(context.scene).tour
        settings.start, settings.use_start = points[0].xy, True
