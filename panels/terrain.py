from typing import Any

import bpy

from ..addon import work
from ..addon.properties import settings_of
from ..addon.scene.terrain_edits import HAS_LAYERS
from ..addon.scene.walks import cameras_in
from ..addon.scenery.views import views_in
from ..addon.terrain.state import current_terrain
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_note, draw_setting


class LEVELSMITH_PT_terrain(ToolPanel):
    bl_label = "Terrain"
    bl_options = set()
    page = "terrain"
    works = (work.TERRAIN,)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        row = layout.row(align=True)
        row.prop(settings, "world", text="", icon="WORLD", placeholder="archipelago")
        row.operator_menu_enum("levelsmith.new_world", "template", text="", icon="ADD")
        row.operator("levelsmith.load_world", text="", icon="FILEBROWSER")
        row.operator("levelsmith.save_world", text="", icon="FILE_TICK")
        row = layout.row(align=True)
        row.operator("levelsmith.edit_world", icon="NODETREE")
        row.operator_menu_enum("levelsmith.draw_world", "kind", icon="GREASEPENCIL")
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
            row.operator("levelsmith.add_views", icon="OUTLINER_OB_CAMERA")
            row.operator("levelsmith.play_level", icon="PLAY")
            row = layout.row(align=True)
            for name, camera in views_in(terrain[0]).items():
                row.operator("levelsmith.look_from", text=name, depress=camera == context.scene.camera).view = name
            column = layout.column(align=True)
            if cameras_in(terrain[0], walkers=True):
                column.operator("levelsmith.watch_walk", text="Ride the Roads", icon="PLAY").roads = True
            else:
                column.operator("levelsmith.add_road_camera", icon="VIEW_CAMERA")
            column.operator("levelsmith.terrain_story", icon="IMGDISPLAY")


class LEVELSMITH_PT_terrain_edits(SidebarPanel):
    bl_label = "Your Sculpting"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    page = "own-ground"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_terrain(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.operator("levelsmith.check_sculpt", icon="CHECKMARK")
        column.operator("levelsmith.settle_terrain", icon="MOD_SHRINKWRAP")
        if current_terrain(context)[1].details.get(HAS_LAYERS):
            column.operator("levelsmith.generate_terrain", text="Generate Without It", icon="X").keeps_edits = False


class LEVELSMITH_PT_terrain_ground(SidebarPanel):
    bl_label = "Your Own Ground or Map"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}
    page = "own-ground"

    def draw(self, context: bpy.types.Context) -> None:
        layout, world = self.layout, settings_of(context.scene).world
        layout.operator("levelsmith.paint_world", icon="IMAGE_DATA")
        if world is None:
            draw_note(layout, context, "To start from a height map or a mesh, first choose a world above.")
            return
        layout.prop(world.climate, "map", text="", placeholder="Painted map")
        layout.separator()
        layout.prop(world, "ground_mesh", text="", placeholder="Ground from a mesh")
        if not world.ground_mesh:
            layout.prop(world.ground, "file", text="", placeholder="Ground from a height map")
        if world.ground.file and not world.ground_mesh:
            draw_setting(layout, world.ground, "low")
            draw_setting(layout, world.ground, "high")
        if world.ground.file or world.ground_mesh:
            draw_setting(layout, world.ground, "sea_level")
            draw_setting(layout, world.ground, "erode")


class LEVELSMITH_PT_terrain_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_terrain"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        self.layout.operator("levelsmith.keep_drawing", icon="CURVE_NCIRCLE")
        self.layout.operator_menu_enum("levelsmith.keep_line", "kind", icon="CURVE_NCURVE")
        for name in ("worlds", "no_erosion", "settle", "graph_seed", "layout_seed"):
            draw_setting(self.layout, settings.terrain, name)
        for name in ("scatter", "views", "road_camera"):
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
