import bpy

from ..addon import work
from ..addon.batches.variants import current_run, folder_of, runs_of
from ..addon.dungeons.state import current_level
from ..addon.properties import settings_of
from ..engine.commands.batches.ledger import read_run
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_note, draw_setting
from .dungeons import draw_graph_and_kit


class LEVELSMITH_PT_level(ToolPanel):
    bl_label = "Whole Level"
    bl_options = set()
    page = "whole-levels"
    works = (work.LEVEL,)

    def draw(self, context: bpy.types.Context) -> None:
        draw_graph_and_kit(self.layout, settings_of(context.scene), can_roll=False)
        draw_button(self.layout, "levelsmith.build_level", "KEY_HLT")
        if not bpy.data.filepath and not current_level(context.scene):
            draw_note(self.layout, context, "Save first, and the report is kept beside your file.")
        if level := current_level(context.scene):
            draw_figures(self.layout, context, level[1])
            row = self.layout.row(align=True)
            row.operator("levelsmith.open_report", icon="URL")
            row.operator("levelsmith.view_story", text="Board", icon="IMGDISPLAY").view = "BOARD"


class LEVELSMITH_PT_level_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_level"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        if settings.graph_kind in ("RANDOM", "PLAN"):
            draw_setting(self.layout, settings.random_graph, "locks")
        self.layout.prop(settings, "level_walk")
        draw_setting(self.layout, settings.proof, "situations")
        self.layout.prop(settings, "level_folder", text="", placeholder="Folder for reports")
        draw_note(self.layout, context, "The options of Dungeon, Tour's floor and Storyboard's panels also apply.")


class LEVELSMITH_PT_batch(ToolPanel):
    bl_label = "Batch"
    page = "batches"

    def draw(self, context: bpy.types.Context) -> None:
        layout, batch = self.layout, settings_of(context.scene).batch
        layout.prop(batch, "folder", text="", placeholder="A batch's folder")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(batch, "sort", text="", placeholder="Sort by", icon="SORTSIZE")
        row.prop(batch, "descending", text="", icon="SORT_DESC" if batch.descending else "SORT_ASC")
        column.prop(batch, "filter", text="", placeholder="floors=2 corridors<30", icon="FILTER")
        if run := current_run(batch):
            layout.template_icon_view(batch, "picture", show_labels=True, scale=8, scale_popup=7)
            layout.prop(batch, "number", text=f"Run, of {len(runs_of(batch)):,}")
        else:
            advice = (
                "No finished run here passes the filter."
                if batch.folder
                else "Run `levelsmith batch`, and choose its folder."
            )
            draw_note(layout, context, advice)
        draw_button(layout, "levelsmith.load_variant", "IMPORT")
        if run:
            column = layout.box().column(align=True)
            own = [
                f"{name.removeprefix('set_')} {value}"
                for name, value in run.items()
                if value and (name.startswith("set_") or name in ("seed", batch.sort))
            ]
            for line in (
                run["job"],
                ", ".join(own),
                *(read_run(folder_of(batch) / run["run"]) or {}).get("summary", ()),
            ):
                column.label(text=line, translate=False)
