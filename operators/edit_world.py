# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.jobs.job_operator import allowed
from ..addon.terrain.state import current_world
from ..addon.terrain.world_nodes import WORLD, type_names
from ..addon.terrain.worlds import add_outline


class LEVELSMITH_OT_edit_world(bpy.types.Operator):
    """Open the world's region types and rules in a node editor below the viewport"""

    bl_idname = "levelsmith.edit_world"
    bl_label = "Edit World"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if context.area else "Run this from a window")

    def execute(self, context: bpy.types.Context) -> set[Any]:
        editor: Any = next((area for area in context.screen.areas if area.ui_type == WORLD), None)
        if editor is None:
            before = set(context.screen.areas)
            bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.48)
            editor = next(iter(set(context.screen.areas) - before), context.area)
            editor.ui_type = WORLD
        editor.spaces.active.node_tree, editor.spaces.active.show_region_ui = current_world(context.scene), True
        window = context.window

        def frame_nodes() -> None:
            """Nodes have a size, and tabs exist, only once they have been drawn."""
            if window in bpy.context.window_manager.windows.values() and editor in window.screen.areas.values():
                regions = {region.type: region for region in editor.regions}
                with bpy.context.temp_override(window=window, area=editor, region=regions["WINDOW"]):
                    if bpy.ops.node.view_all.poll():  # type: ignore[call-arg]
                        bpy.ops.node.view_all()
                if not regions["UI"].is_property_readonly("active_panel_category"):
                    regions["UI"].active_panel_category = "Levelsmith"

        bpy.app.timers.register(frame_nodes, first_interval=0.4)
        return {"FINISHED"}


class LEVELSMITH_OT_keep_drawing(bpy.types.Operator):
    """Make the active closed curve the outline of a region, such as a coastline"""

    bl_idname = "levelsmith.keep_drawing"
    bl_label = "Use Curve as Region"
    bl_options = {"UNDO"}

    region_type: StringProperty(
        name="Type",
        description="The type of the region that you drew",
        search=lambda operator, context, text: type_names(current_world(context.scene)),
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        is_curve = context.active_object is not None and context.active_object.type == "CURVE"
        return allowed(cls, None if is_curve else "Select a closed curve first")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        world = current_world(context.scene)
        self.region_type = next((name for name in type_names(world) if name != world.root), "")
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        world = current_world(context.scene)
        if self.region_type not in type_names(world):
            self.report({"ERROR"}, f"Choose one of the types {', '.join(type_names(world))}.")
            return {"CANCELLED"}
        add_outline(world, self.region_type, context.active_object)
        return {"FINISHED"}
