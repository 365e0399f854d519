# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.audits.placing import AUDIT
from ..addon.dungeons.state import restore_dungeon
from ..addon.maps.retrace import restore_plan
from ..addon.properties import settings_of
from ..addon.scene.results import Record, made_from, record_of, results_in
from ..addon.terrain.state import restore_terrain
from ..addon.tours.state import restore_tour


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
        if record.kind == AUDIT:
            for group in (settings.floors, settings.moves, settings.tour):
                group.write(record.settings)
            return {"FINISHED"}
        if record.kind == "level":
            for group in (settings.proof, settings.floors, settings.moves):
                group.write(record.settings)
            dungeon = made_from(bpy.data.collections[self.collection])
            if dungeon and record_of(dungeon):
                restore_dungeon(context.scene, dungeon, record_of(dungeon))
            return {"FINISHED"}
        if record.kind.startswith(("terrain", "dungeon")):
            restore = restore_dungeon if record.kind == "dungeon" else restore_terrain
            restore(context.scene, bpy.data.collections[self.collection], record)
            return {"FINISHED"}
        if record.kind.startswith("grid"):
            return self._restore_grid(settings, record)
        collection = bpy.data.collections[self.collection]
        settings.walls.write({"wall_height": record.settings["wall_height"]})
        if record.kind != "tour":
            settings.map_object = made_from(collection) or settings.map_object
        else:
            restore_tour(context.scene, collection, record)
            if settings.tour_seed.seed != record.seed:
                self.report({"WARNING"}, f"The seed {record.seed} is too large for the panel.")
        return {"FINISHED"}

    def _restore_grid(self, settings: Any, record: Record) -> set[Any]:
        if "corridor" in record.settings:
            settings.grid_kind = record.source.upper() if record.source.upper() in ("ROOMS", "MAZE") else "RANDOM"
            settings.grid_seed.write({"seed": record.seed})
        elif "crop" in record.settings:
            settings.grid_kind, settings.grid_file = "FILE", record.details.get("typed", record.source)
        elif "spacing" in record.settings:
            settings.grid_kind = "TERRAIN" if record.source == "Terrain" else "TOUR"
        for group in (settings.grid, settings.grid_edit, settings.grid_convert, settings.floors):
            group.write(record.settings)
        return {"FINISHED"}
