# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.dungeon_state import restore_dungeon
from ..addon.properties import settings_of
from ..addon.retrace import restore_plan
from ..addon.scene.results import made_from, results_in
from ..addon.terrain_state import restore_terrain
from ..addon.tour_state import SELECTION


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
            restore_plan(context.scene, record)
            return {"FINISHED"}
        if record.kind.startswith(("terrain", "dungeon")):
            restore = restore_dungeon if record.kind == "dungeon" else restore_terrain
            restore(context.scene, bpy.data.collections[self.collection], record)
            return {"FINISHED"}
        source = made_from(bpy.data.collections[self.collection])
        if record.details.get("is_flat", True):
            settings.tour_kind, settings.map_object = "MAP", source or settings.map_object
        else:
            settings.tour_kind, settings.level = (
                "SELECTED" if record.source == SELECTION and not source else "LEVEL",
                source,
            )
            settings.floors.write(record.settings)
        settings.walls.write({"wall_height": record.settings["wall_height"]})
        if record.kind == "tour":
            settings.tour.write(record.settings)
            settings.walk.write({"speed": record.settings["speed"]})
            settings.tour_display.write(record.settings)
            settings.tour_seed.write({"seed": record.seed})
            if settings.tour_seed.seed != record.seed:
                self.report({"WARNING"}, f"The seed {record.seed} is too large for the panel.")
        return {"FINISHED"}
