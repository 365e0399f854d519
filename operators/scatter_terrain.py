"""Towns and plants on the terrain as it stands, and cameras to see them by."""

# mypy: disable-error-code="valid-type"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ..addon.jobs.job_operator import JobOperator, JobShortcut, allowed, run_job, still_there
from ..addon.properties import settings_of
from ..addon.scene.terrain_edits import ground_of
from ..addon.scene.terrain_snapshot import write_snapshot
from ..addon.scenery.handing import write_assets
from ..addon.scenery.renewing import renew_scenery
from ..addon.scenery.slot_objects import add_mask
from ..addon.scenery.views import look_from, views_in
from ..addon.terrain.state import current_terrain
from ..engine.commands.job import Request
from ..engine.terrain.result import TerrainResult
from ..engine.terrain.scenery.slots import SLOTS
from ..engine.terrain.settings import NO_ENGINE


def _lack_of_ground(context: bpy.types.Context) -> str | None:
    terrain = current_terrain(context)
    return None if terrain and getattr(ground_of(terrain[0]), "type", "") == "MESH" else "Generate a terrain first"


class LEVELSMITH_OT_scatter_terrain(JobOperator):
    """Build towns, and scatter plants and rocks, on this terrain as you have sculpted it and on the next ones"""

    bl_idname = "levelsmith.scatter_terrain"
    bl_label = "Scatter"

    obstacle = staticmethod(_lack_of_ground)

    def request(self, context: bpy.types.Context, folder: Path) -> Request:
        collection, record = current_terrain(context)
        self._terrain = collection.session_uid
        has_views = settings_of(context.scene).terrain_output.views or bool(views_in(collection))
        values = record.settings | {
            "export": False,
            "engine": NO_ENGINE,
            "scatter": True,
            "views": has_views,
            "assets": "",
        }
        snapshot = write_snapshot(context.scene, collection, record, folder)
        assets = write_assets(context, folder)
        return Request("terrain", str(snapshot), values, record.seed, False, True, further_inputs=[assets])

    def place(self, scene: bpy.types.Scene, folder: Path) -> str:
        collection = still_there(bpy.data.collections, self._terrain, "The terrain")
        had_views = bool(views_in(collection))
        for note in renew_scenery(scene, collection, folder, TerrainResult.read(folder)):
            self.report({"WARNING"}, note.text)
        settings_of(scene).terrain_output.scatter = True
        if not had_views and (views := views_in(collection)):
            look_from(scene, next(iter(views.values())))
        return f"Scattered {collection.name}"


class LEVELSMITH_OT_add_views(JobShortcut):
    """Scatter, and add cameras at eye height on a road, in a town, on a shore and at a summit"""

    bl_idname = "levelsmith.add_views"
    bl_label = "Views"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, _lack_of_ground(context))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).terrain_output.views = True
        return run_job(self, "scatter_terrain", self.options.is_invoke)


class LEVELSMITH_OT_look_from(bpy.types.Operator):
    """Look through this camera, and render from it"""

    bl_idname = "levelsmith.look_from"
    bl_label = "Look From"
    bl_options = {"UNDO", "INTERNAL"}

    view: StringProperty(name="View", description="Road, Town, Shore or Summit")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        terrain = current_terrain(context)
        camera = views_in(terrain[0]).get(self.view) if terrain else None
        if camera is None:
            self.report({"ERROR"}, f"The terrain has no view called {self.view}; press Views.")
            return {"CANCELLED"}
        look_from(context.scene, camera)
        return {"FINISHED"}


class LEVELSMITH_OT_paint_slot(bpy.types.Operator):
    """Paint where these stand: white for more, and black for none. Grey leaves it to the regions"""

    bl_idname = "levelsmith.paint_slot"
    bl_label = "Paint Mask"
    bl_options = {"UNDO"}

    slot: EnumProperty(
        name="Slot",
        description="The kind of thing that is painted",
        items=[(name, name.title(), slot.description) for name, slot in SLOTS.items()],
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, _lack_of_ground(context))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        collection, _ = current_terrain(context)
        ground = ground_of(collection)
        if not ground.visible_get():
            self.report({"ERROR"}, "The ground is hidden; show it first.")
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        ground.data.color_attributes.active_color = add_mask(ground, self.slot)
        context.view_layer.objects.active = ground
        ground.select_set(True)
        bpy.ops.object.mode_set(mode="VERTEX_PAINT")
        return {"FINISHED"}


class LEVELSMITH_OT_finish_painting(bpy.types.Operator):
    """Go back to Object Mode, and show the ground's own colours"""

    bl_idname = "levelsmith.finish_painting"
    bl_label = "Done"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, _lack_of_ground(context))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        colours = ground_of(current_terrain(context)[0]).data.color_attributes
        colours.active_color = colours.get("Colour", colours.active_color)
        return {"FINISHED"}


CLASSES = (
    LEVELSMITH_OT_scatter_terrain,
    LEVELSMITH_OT_add_views,
    LEVELSMITH_OT_look_from,
    LEVELSMITH_OT_paint_slot,
    LEVELSMITH_OT_finish_painting,
)
