from typing import Any

import bpy

from ..addon import work
from ..addon.dungeons.state import current_dungeon
from ..addon.properties import settings_of
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_setting


def draw_graph_and_kit(layout: bpy.types.UILayout, settings: Any, can_roll: bool) -> None:
    column = layout.column(align=True)
    column.grid_flow(row_major=True, columns=3, even_columns=True, align=True).prop(settings, "graph_kind", expand=True)
    row = column.row(align=True)
    if settings.graph_kind == "RANDOM":
        row.prop(settings.random_graph, "rooms")
    elif settings.graph_kind == "RECIPE":
        row.prop(settings.recipe, "main_path")
    elif settings.graph_kind == "FILE":
        row.prop(settings, "graph_file", text="", placeholder="Graphviz, GraphML, JSON")
    elif settings.graph_kind == "PLAN":
        row.prop(settings, "map_object", text="", placeholder="The last traced map")
    elif settings.graph_kind == "MESH":
        row.prop(settings, "graph_object", text="", placeholder="Graph")
        row.operator("levelsmith.draw_graph", text="", icon="ADD")
    if settings.graph_kind == "DRAWN":
        row.prop(settings, "design", text="", placeholder="Design")
        row.operator("levelsmith.new_design", text="", icon="ADD")
    else:
        row.operator("levelsmith.open_design", text="", icon="GREASEPENCIL").source = "CHOSEN"
    draw_kit_and_seed(layout, settings, can_roll)


def draw_recipe(layout: bpy.types.UILayout, settings: Any) -> None:
    column = layout.column(align=True)
    for name in ("main_path", "lock_cycles", "two_ways", "shortcuts", "returns", "side_rooms"):
        column.prop(settings.recipe, name)
    draw_setting(layout, settings.recipe, "boss")


def draw_kit_and_seed(layout: bpy.types.UILayout, settings: Any, can_roll: bool) -> None:
    row = layout.row(align=True)
    row.prop(settings, "kit", text="", placeholder="crypt")
    row.operator_menu_enum("levelsmith.new_kit", "template", text="", icon="ADD")
    row.operator("levelsmith.load_kit", text="", icon="FILEBROWSER")
    row.operator("levelsmith.save_kit", text="", icon="FILE_TICK")
    row = layout.row(align=True)
    row.prop(settings.dungeon_seed, "seed")
    if can_roll:
        row.operator("levelsmith.roll_dungeon", text="", icon="FILE_REFRESH")


class LEVELSMITH_PT_dungeon(ToolPanel):
    bl_label = "Dungeon"
    page = "dungeons"
    works = (work.LEVEL,)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        draw_graph_and_kit(layout, settings, can_roll=True)
        layout.prop(settings.furnishing, "density", slider=True)
        draw_button(layout, "levelsmith.generate_dungeon", "MOD_BUILD")
        if dungeon := current_dungeon(context.scene):
            draw_figures(layout, context, dungeon[1])
            column = layout.column(align=True)
            row = column.row(align=True)
            row.operator("levelsmith.pin_rooms", icon="PINNED")
            row.operator("levelsmith.show_ceilings", depress=settings.dungeon_display.ceilings)
            column.operator("levelsmith.make_dungeon_real", icon="OUTLINER_OB_MESH")


class LEVELSMITH_PT_dungeon_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_dungeon"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        own = {"RANDOM": ("loops", "branches", "locks", "graph_seed"), "PLAN": ("locks",), "RECIPE": ("graph_seed",)}
        if settings.graph_kind == "RECIPE":
            draw_recipe(self.layout, settings)
        for name in own.get(settings.graph_kind, ()):
            draw_setting(self.layout, settings.random_graph, name)
        for name in ("spread", "corridors", "floors", "bounds", "tilt", "iterations", "method"):
            draw_setting(self.layout, settings.dungeon, name)


class LEVELSMITH_PT_snapping(SidebarPanel):
    bl_label = "Snap by Hand"
    bl_parent_id = "LEVELSMITH_PT_dungeon"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator("levelsmith.show_connectors", icon="SPHERE")
        row = self.layout.row(align=True)
        row.operator("levelsmith.attach_module", icon="SNAP_ON")
        row.operator("levelsmith.cycle_module", text="", icon="TRIA_LEFT").step = -1
        row.operator("levelsmith.cycle_module", text="", icon="TRIA_RIGHT").step = 1
