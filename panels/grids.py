import bpy

from ..addon import work
from ..addon.properties import settings_of
from ..addon.scene.grids import current_grid
from ..addon.scene.results import results_of
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_setting

_MAIN = {"ROOMS": "room", "MAZE": "corridor", "RANDOM": "blocked"}
_FOLDED = {"ROOMS": ("doors",), "MAZE": ("switch",), "RANDOM": ()}


class LEVELSMITH_PT_grid(ToolPanel):
    bl_label = "Grid"
    page = "grids"
    works = (work.MAP,)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        layout.prop(settings, "grid_kind", text="")
        if settings.grid_kind in _MAIN:
            draw_setting(layout, settings.grid, _MAIN[settings.grid_kind])
            draw_setting(layout, settings.grid_seed, "seed")
        elif settings.grid_kind == "FILE":
            layout.prop(settings, "grid_file", text="", placeholder="MovingAI .map")
        elif settings.grid_kind == "TOUR":
            draw_setting(layout, settings.grid_convert, "spacing")
        else:
            draw_setting(layout, settings.floors, "slope")
        draw_button(layout, "levelsmith.make_grid", "MESH_GRID")
        if not (grid := current_grid(context.scene)):
            return
        draw_figures(layout, context, grid[1])
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("levelsmith.measure_grid")
        row.operator("levelsmith.export_grid")
        column.operator("levelsmith.export_scenarios")
        column = layout.column(align=True)
        column.prop(settings, "grid_start", text="", placeholder="Start")
        column.prop(settings, "grid_goal", text="", placeholder="Goal")
        column.operator("levelsmith.grid_path", icon="CON_FOLLOWPATH")
        if paths := results_of(context.scene, "grid path", grid[0]):
            column.row(align=True).prop(settings, "grid_heat", expand=True)
            draw_figures(layout, context, paths[-1][1])


class LEVELSMITH_PT_grid_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_grid"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return settings_of(context.scene).grid_kind != "TERRAIN"

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        if settings.grid_kind in _MAIN:
            group, names = settings.grid, ["width", "height", *_FOLDED[settings.grid_kind]]
        elif settings.grid_kind == "FILE":
            group, names = settings.grid_edit, ["crop", "simplify", "size", "largest"]
        else:
            group, names = settings.grid_convert, ["storey"]
        for name in names:
            draw_setting(self.layout, group, name)
