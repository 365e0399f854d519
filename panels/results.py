import bpy

from ..addon.scene.results import results_in
from ..addon.scene.setting_aside import is_set_aside
from .common import ToolPanel


class LEVELSMITH_PT_results(ToolPanel):
    bl_label = "Results"
    bl_order = 100
    page = "blender"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(results_in(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        for collection, record in reversed(results_in(context.scene)):
            column = self.layout.box().column(align=True)
            row = column.row()
            row.label(text=collection.name, icon="OUTLINER_COLLECTION", translate=False)
            if is_set_aside(collection):
                row.operator("levelsmith.show_result", text="", icon="HIDE_ON").collection = collection.name
            row = column.row()
            row.prop(collection, "levelsmith_keep")
            if record.settings:
                button = row.operator("levelsmith.restore_settings", text="Settings", icon="LOOP_BACK")
                button.collection = collection.name
