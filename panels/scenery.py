"""What stands on a terrain, what covers it, and how it is exported."""

import bpy

from ..addon.properties import settings_of
from ..addon.scenery.shading import HAZE_REACH
from ..addon.terrain.state import current_terrain
from ..engine.terrain.scenery.slots import LAYERS, SLOTS
from .common import SidebarPanel, draw_note, draw_setting


class LEVELSMITH_PT_terrain_slots(SidebarPanel):
    bl_label = "Plants and Buildings"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}
    page = "scenery"

    def draw(self, context: bpy.types.Context) -> None:
        layout, scenery = self.layout, settings_of(context.scene).scenery
        layout.grid_flow(row_major=True, columns=3, align=True).prop(scenery, "slot", expand=True)
        slot = getattr(scenery, scenery.slot)
        column = layout.column(align=True)
        column.prop(slot, "collection", text="", placeholder="Your collection")
        if not slot.collection:
            column.prop(slot, "folder", text="", placeholder="Or a folder of glTF")
        column = layout.column(align=True)
        column.prop(slot, "density")
        row = column.row(align=True)
        row.prop(slot, "size", index=0, text="Size")
        row.prop(slot, "size", index=1, text="to")
        column.prop(slot, "slope")
        column.prop(slot, "clumping")
        if context.mode == "PAINT_VERTEX":
            layout.operator("levelsmith.finish_painting", icon="CHECKMARK")
        else:
            layout.operator("levelsmith.paint_slot", icon="BRUSH_DATA").slot = scenery.slot
        if SLOTS[scenery.slot].is_building or scenery.slot == "grass":
            draw_note(layout, context, "Press Scatter again after raising the size or painting the mask.")


class LEVELSMITH_PT_terrain_layers(SidebarPanel):
    bl_label = "Materials"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}
    page = "scenery"

    def draw(self, context: bpy.types.Context) -> None:
        column, scenery = self.layout.column(), settings_of(context.scene).scenery
        for name in LAYERS:
            layer = getattr(scenery, f"{name}_layer")
            split = column.split(factor=0.25, align=True)
            split.label(text=name.title())
            own = split.column(align=True)
            own.prop(layer, "material", text="", placeholder="Bundled")
            if layer.material:
                own.prop(layer, "tile")
        if context.scene.get(HAZE_REACH) is not None:
            self.layout.prop(context.scene, f'["{HAZE_REACH}"]', text="Haze At")


class LEVELSMITH_PT_terrain_export(SidebarPanel):
    bl_label = "Export"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    page = "terrain-export"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_terrain(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        output = settings_of(context.scene).terrain_output
        self.layout.prop(output, "engine")
        if output.engine != "none":
            draw_setting(self.layout, output, "tiles")
        self.layout.operator("levelsmith.export_terrain", icon="EXPORT")


CLASSES = (LEVELSMITH_PT_terrain_slots, LEVELSMITH_PT_terrain_layers, LEVELSMITH_PT_terrain_export)
