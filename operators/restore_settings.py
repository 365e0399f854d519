# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.properties import settings_of
from ..addon.scene.results import results_in


class LEVELSMITH_OT_restore_settings(bpy.types.Operator):
    """Put the input, settings and seed that made this result back in the panel"""

    bl_idname = "levelsmith.restore_settings"
    bl_label = "Restore Settings"
    bl_options = {"UNDO", "INTERNAL"}

    collection: StringProperty(name="Result", description="The name of the result's collection")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        records = {collection.name: record for collection, record in results_in(context.scene)}
        if self.collection not in records:
            self.report({"ERROR"}, f"There is no result named {self.collection} in this scene.")
            return {"CANCELLED"}
        record, settings = records[self.collection], settings_of(context.scene)
        if record.kind == "map":
            settings.plan = record.source
            settings.map.write(record.settings)
            settings.walls.write(record.settings)
            return {"FINISHED"}
        settings.map_object = context.scene.objects.get(record.source) or settings.map_object
        settings.walls.write({"wall_height": record.settings["wall_height"]})
        if record.kind == "tour":
            settings.tour.write(record.settings)
            settings.tour_display.write(record.settings)
            settings.tour_seed.write({"seed": record.seed})
        return {"FINISHED"}
