import bpy
from mathutils import Vector

from ..addon.jobs.job_operator import allowed
from ..addon.maps.click_operator import ClickOperator
from ..addon.properties import settings_of
from ..addon.tours.state import add_place


class _PlaceOperator(ClickOperator):
    bl_options = {"UNDO"}
    needs_traced_map = False

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None) if cls.is_on_surfaces(context) else super().poll(context)

    @classmethod
    def is_on_surfaces(cls, context: bpy.types.Context) -> bool:
        return settings_of(context.scene).tour_kind != "MAP"


class LEVELSMITH_OT_pick_start(_PlaceOperator):
    """Click where the tour begins"""

    bl_idname = "levelsmith.pick_start"
    bl_label = "Pick Start"
    prompts = ("Click where the tour begins",)

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        settings = settings_of(context.scene).tour
        settings.start, settings.use_start = points[0], True


class LEVELSMITH_OT_pick_end(_PlaceOperator):
    """Click where the tour ends"""

    bl_idname = "levelsmith.pick_end"
    bl_label = "Pick End"
    prompts = ("Click where the tour ends",)

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        settings = settings_of(context.scene).tour
        settings.end, settings.use_end, settings.loop = points[0], True, False


class LEVELSMITH_OT_add_visit(_PlaceOperator):
    """Click a place that the tour must pass. It becomes an empty, which you can move or delete"""

    bl_idname = "levelsmith.add_visit"
    bl_label = "Add Place"
    prompts = ("Click a place to visit",)

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        add_place(context.scene, points[0])
