from typing import Any

import bpy

from ..addon.properties import settings_of
from ..addon.scene.walks import cameras_in
from ..addon.terrain.state import current_terrain
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_setting


class LEVELSMITH_PT_terrain(ToolPanel):
    bl_label = "Terrain"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        row = layout.row(align=True)
        row.prop(settings, "world", text="", icon="WORLD", placeholder="archipelago")
        row.operator_menu_enum("levelsmith.new_world", "template", text="", icon="ADD")
        row.operator("levelsmith.load_world", text="", icon="FILEBROWSER")
        row.operator("levelsmith.save_world", text="", icon="FILE_TICK")
        layout.operator("levelsmith.edit_world", icon="NODETREE")
        draw_setting(layout, settings.terrain, "size")
        row = layout.row(align=True)
        row.prop(settings.terrain_seed, "seed")
        row.operator("levelsmith.roll_terrain", text="", icon="FILE_REFRESH")
        row = layout.row(align=True)
        for part in ("graph", "layout"):
            locked = getattr(settings.terrain, f"use_{part}_seed")
            icon: Any = "LOCKED" if locked else "UNLOCKED"
            row.operator("levelsmith.lock_terrain", text=part.title(), icon=icon, depress=locked).part = part
        draw_button(layout, "levelsmith.generate_terrain", "RNDCURVE")
        if terrain := current_terrain(context):
            draw_figures(layout, context, terrain[1])
            row = layout.row(align=True)
            row.operator("levelsmith.scatter_terrain", icon="OUTLINER_OB_POINTCLOUD")
            row.operator("levelsmith.export_terrain", icon="EXPORT")
            column = layout.column(align=True)
            if cameras_in(terrain[0], walkers=True):
                column.operator("levelsmith.watch_walk", text="Ride the Roads", icon="PLAY").roads = True
            else:
                column.operator("levelsmith.add_road_camera", icon="VIEW_CAMERA")
            column.operator("levelsmith.terrain_story", icon="IMGDISPLAY")


class LEVELSMITH_PT_terrain_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        self.layout.operator("levelsmith.keep_drawing", icon="CURVE_NCIRCLE")
        for name in ("worlds", "no_erosion", "graph_seed", "layout_seed"):
            draw_setting(self.layout, settings.terrain, name)
        for name in ("scatter", "road_camera"):
            draw_setting(self.layout, settings.terrain_output, name)


class LEVELSMITH_PT_region_graph(SidebarPanel):
    bl_label = "Region Graph"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_terrain(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.scale_y = 0.85
        for depth, name, linked in current_terrain(context)[1].details["graph"]:
            roads = f"  ↔ {', '.join(linked)}" if linked else ""
            column.label(text="      " * depth + name + roads, translate=False)
