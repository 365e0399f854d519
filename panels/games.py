from typing import Any

import bpy

from ..addon.audits.marking import MARKER_KEYS
from ..addon.games.runs import summary_of
from ..addon.games.state import last_export, last_run
from ..addon.jobs.running import runner
from ..addon.properties import settings_of
from ..addon.stories.state import board_of, source_of
from ..engine.games.vocabulary import kind_of
from .common import SidebarPanel, ToolPanel, draw_button, draw_figures, draw_note, draw_setting


class LEVELSMITH_PT_game(ToolPanel):
    bl_label = "Play, Audit and Export"
    bl_options = set()
    page = "game-engines"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(context.scene.objects)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        layout.prop(settings, "game_level", text="", placeholder="The whole scene")
        draw_button(layout, "levelsmith.play_level", "PLAY")
        if run := last_run.of(context.scene):
            column = layout.box().column(align=True)
            column.label(text=summary_of(run), translate=False)
            row = column.row(align=True)
            row.operator("levelsmith.keep_run_camera", icon="CAMERA_DATA")
            row.operator("levelsmith.keep_run_heat", icon="COLOR")
            if runner.busy and runner.owner == "levelsmith.tell_run":
                column.progress(factor=runner.share, text=runner.step)
            else:
                row = column.row(align=True)
                row.operator("levelsmith.tell_run", icon="SEQUENCE")
                if board_of(context.scene, source_of(context.scene)):
                    row.operator("levelsmith.view_story", text="Board", icon="IMGDISPLAY").view = "BOARD"

        layout.separator()
        draw_setting(layout, settings.game_export, "engine")
        layout.prop(settings, "export_folder", text="", placeholder="Folder for exports")
        draw_button(layout, "levelsmith.export_level", "EXPORT")
        if record := last_export(context.scene):
            draw_figures(layout, context, record)


class LEVELSMITH_PT_markers(SidebarPanel):
    bl_label = "Markers"
    bl_parent_id = "LEVELSMITH_PT_game"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.prop(settings_of(context.scene).audit, "marker_kind", text="")
        column.operator("levelsmith.place_marker", icon="CURSOR")
        column.operator("levelsmith.mark_selected", icon="RESTRICT_SELECT_OFF")
        member: Any = context.object
        if not member or not (kind := kind_of(member)):
            return
        box = self.layout.box()
        row = box.row()
        row.label(text=f"{member.name} ({kind})", translate=False)
        row.operator("levelsmith.unmark_selected", text="", icon="X")
        for key in (key for key in MARKER_KEYS if key in member):
            if key == "to" and isinstance(member[key], str):
                box.prop_search(member, '["to"]', context.scene, "objects", text=MARKER_KEYS[key])
            else:
                box.prop(member, f'["{key}"]', text=MARKER_KEYS[key])


class LEVELSMITH_PT_player(SidebarPanel):
    bl_label = "Player"
    bl_parent_id = "LEVELSMITH_PT_game"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        draw_setting(self.layout, settings.tour, "radius")
        for name in ("headroom", "eye_height", "step_height", "slope"):
            draw_setting(self.layout, settings.floors, name)
        for name in ("player", "jump_height", "jump_distance", "drop"):
            draw_setting(self.layout, settings.moves, name)
        draw_note(self.layout, context, "The headroom is the player's height. Tours use the same body.")
