from typing import Any

import bpy

from ..addon.jobs.job_operator import allowed
from ..addon.terrain.state import current_world
from ..addon.terrain.world_nodes import WORLD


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
