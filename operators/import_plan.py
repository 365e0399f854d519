# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import StringProperty

from ..addon.job_operator import allowed
from ..addon.properties import settings_of
from ..addon.retrace import trace
from ..engine.maps.formats import SUFFIXES


class LEVELSMITH_OT_import_plan(bpy.types.Operator):
    """Trace the floor of a picture, SVG, GeoJSON or MovingAI map"""

    bl_idname = "levelsmith.import_plan"
    bl_label = "Trace Level Plan"

    filepath: StringProperty(name="Plan", subtype="FILE_PATH", options={"SKIP_SAVE"})
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SUFFIXES), options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).plan = self.filepath
        return trace(self, self.options.is_invoke)


class LEVELSMITH_FH_plan(bpy.types.FileHandler):
    bl_label = "Level Plan"
    bl_import_operator = LEVELSMITH_OT_import_plan.bl_idname
    bl_file_extensions = ";".join(SUFFIXES)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


def draw_menu_item(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator(LEVELSMITH_OT_import_plan.bl_idname, text="Level Plan (picture, .svg, .geojson, .map)")
