# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import FloatProperty
from mathutils import Vector

from ..addon.jobs.job_operator import allowed
from ..addon.maps.click_operator import ClickOperator
from ..addon.maps.retrace import map_to_adjust, trace
from ..addon.maps.state import traced_map
from ..addon.properties import settings_of
from ..addon.scene.results import is_untouched


class LEVELSMITH_OT_measure_map(ClickOperator):
    """Set the scale: click two points of the map, then type how far apart they really are"""

    bl_idname = "levelsmith.measure_map"
    bl_label = "Measure"
    prompts = ("Click one end of a distance that you know", "Click its other end")

    def clicked(self, context: bpy.types.Context, points: list[Vector]) -> None:
        traced = traced_map(context.scene)
        if traced is not None:
            first, second = (complex(*traced.to_map(point)) for point in points)
            operators: Any = bpy.ops
            operators.levelsmith.set_scale(
                "INVOKE_DEFAULT",
                pixels=abs(second - first) / traced.record.settings["scale"],
                distance=(points[1] - points[0]).length,
            )


class LEVELSMITH_OT_set_scale(bpy.types.Operator):
    """Scale the map so that a measured line has its real length, and trace again"""

    bl_idname = "levelsmith.set_scale"
    bl_label = "Set Scale"
    bl_property = "distance"

    pixels: FloatProperty(name="Measured", description="The line's length in the plan's units", options={"HIDDEN"})
    distance: FloatProperty(
        name="Real Distance", description="How far apart the two points really are", subtype="DISTANCE", min=0
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if settings_of(context.scene).plan else "Choose a plan first")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if self.pixels <= 0 or self.distance <= 0:
            self.report({"ERROR"}, "Click two different points, and give a distance above zero.")
            return {"CANCELLED"}
        traced, settings = map_to_adjust(context.scene), settings_of(context.scene)
        before = settings.map.scale
        settings.map.scale = self.distance * context.scene.unit_settings.scale_length / self.pixels
        if traced and settings.map.use_pick and list(settings.map.read()["pick"]) != traced.record.settings["pick"]:
            settings.map.pick = Vector(settings.map.pick) * settings.map.scale / before
        if traced is None or is_untouched(traced.collection, traced.record):
            return trace(self, self.options.is_invoke)
        # Tracing again would leave the artist's corrections behind.
        traced.floor.scale = (settings.map.scale / traced.record.settings["scale"],) * 3
        bpy.ops.ed.undo_push(message=self.bl_label)
        self.report({"INFO"}, f"Scaled {traced.floor.name} with your changes; press Tour or Build Walls again")
        return {"FINISHED"}
