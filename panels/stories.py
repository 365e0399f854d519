from typing import Any

import bpy

from ..addon import work
from ..addon.jobs.running import runner
from ..addon.stories.cast import is_rig
from ..addon.stories.state import BOARD, board_of, home_of, story_of, takes_problem
from .common import SidebarPanel, draw_button, draw_note, draw_setting, work_of

_CHARACTERS_SHOWN = 12
_MISSION_QUESTIONS: tuple[tuple[str, str, Any, str], ...] = (
    ("LOCK", "Lock a Door", "LOCKED", "doors"),
    ("DELAY", "Delay a Guard", "PAUSE", "guards"),
    ("SOONER", "Bring the Deadline Forward", "TIME", "has_deadline"),
)


class StoryPanel(SidebarPanel):
    """Shown once there is a board."""

    bl_parent_id = "LEVELSMITH_PT_story"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return board_of(context.scene) is not None


def draw_question(layout: bpy.types.UILayout, what_if: str, text: str, icon: Any = "NONE", **options: Any) -> None:
    layout.operator("levelsmith.update_story", text=text, icon=icon, translate=False, **options).what_if = what_if


class LEVELSMITH_UL_story_panels(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, name: Any, index: Any
    ) -> None:
        board: Any = board_of(context.scene)
        panel, row = board.result.panels[index], layout.row()
        row.alert = panel.mark is not None
        row.label(
            text=f"{index + 1}  {item.caption}",
            icon_value=item.image.preview_ensure().icon_id if item.image else 0,
            translate=False,
        )
        if panel.mark is not None or panel.changes or panel.is_new:
            row.label(icon="CANCEL" if panel.mark is not None else "QUESTION" if panel.changes else "ADD")


class LEVELSMITH_PT_story(SidebarPanel):
    bl_label = "Storyboard"
    page = "stories"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return home_of(context.scene) != context.scene or work_of(context) == work.STORY

    def draw(self, context: bpy.types.Context) -> None:
        layout, story, board = self.layout, story_of(context.scene), board_of(context.scene)
        column = layout.column(align=True)
        column.row(align=True).prop(story, "kind", expand=True)
        if story.kind == "FILE":
            column.prop(story, "level", text="", placeholder="casino, heist, quest, or a file")
        if takes_problem(story):
            column.prop(story, "problem", text="", placeholder="Problem")
        layout.prop(story, "style", text="", placeholder="Style")
        draw_button(layout, "levelsmith.generate_story", "RENDERLAYERS")
        views = {"BOARD": "Board", "STAGE": "Stage", "ANIMATIC": "Play"} if board else {}
        row = layout.row(align=True)
        for view, text in views.items():
            row.operator(
                "levelsmith.view_story", text=text, depress=view == "STAGE" and bool(context.scene.get(BOARD))
            ).view = view
        if context.scene != home_of(context.scene):
            row.operator("levelsmith.view_story", text="" if board else "Leave", icon="LOOP_BACK").view = "HOME"
        if board is None:
            return
        column = layout.box().column(align=True)
        for line in board.result.summary:
            column.label(text=line, translate=False)
        for note in filter(None, [*board.result.notes, board.own.trouble]):
            draw_note(column, context, note, dim=False)
        layout.template_list("LEVELSMITH_UL_story_panels", "", board.own, "rows", board.own, "row", rows=5)
        row = layout.row(align=True)
        if runner.busy and runner.owner in ("levelsmith.update_story", "levelsmith.write_story"):
            row.progress(factor=runner.share, text=runner.step)
        else:
            row.operator("levelsmith.update_story", icon="FILE_REFRESH")
            row.operator("levelsmith.export_story", icon="EXPORT")


class LEVELSMITH_PT_story_panel(StoryPanel):
    bl_label = "Panel"

    def draw(self, context: bpy.types.Context) -> None:
        board: Any = board_of(context.scene)
        layout, own, panel, number = (
            self.layout,
            board.own.rows[board.index],
            board.result.panels[board.index],
            board.index + 1,
        )
        if own.image:
            layout.template_icon(own.image.preview_ensure().icon_id, scale=8)
        row = layout.row(align=True)
        row.prop(own, "caption", text="")
        if own.name in board.direction:
            row.operator("levelsmith.reset_panel", text="", icon="X")
        row = layout.row(align=True)
        row.operator("levelsmith.change_world", text="What If").change = "PUT"
        draw_question(row, f"{number}: wait", "Wait")
        for target, icon in ((number - 1, "TRIA_UP"), (number + 1, "TRIA_DOWN")):
            if 1 <= target <= board.result.steps:
                draw_question(row, f"{number}: move to {target}", "", icon)
        column = layout.column(align=True)
        for change, text, icon, key in _MISSION_QUESTIONS:
            if board.stage.get(key):
                column.operator("levelsmith.change_world", text=text, icon=icon).change = change
        for text in [f"What if: {change}" for change in panel.changes]:
            draw_note(layout, context, text)
        if needs := [f"{need.fact} ({need.panel})" for need in panel.needs]:
            draw_note(layout, context, f"Needs that {'; '.join(needs[:6])}.")


class LEVELSMITH_PT_story_characters(StoryPanel):
    bl_label = "Characters"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        board: Any = board_of(context.scene)
        self.layout.label(text=f"As panel {board.index + 1} begins")
        for one in board.result.panels[board.index].characters[:_CHARACTERS_SHOWN]:
            column = self.layout.box().column(align=True)
            column.label(text=f"{one.label}: {one.location or 'nowhere'}", icon="USER", translate=False)
            lists = {"Is": one.state, "Has": one.belongings, "Beliefs:": one.beliefs, "Goals:": one.goals}
            for label, items in lists.items():
                if items:
                    draw_note(column, context, f"{label} {'; '.join(items)}", dim=False)


class LEVELSMITH_PT_story_art(SidebarPanel):
    bl_label = "Art"
    bl_parent_id = "LEVELSMITH_PT_story"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 8
    page = "cast-and-sets"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(story_of(context.scene), "set")
        for index, art in enumerate(story_of(context.scene).art):
            column = self.layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(art, "target", text="", placeholder="For")
            row.operator("levelsmith.edit_story_art", text="", icon="X").remove = index
            sources = ("rig", "collection", "model", "image")
            for name in [name for name in sources if getattr(art, name)][:1] or sources:
                column.prop(art, name, text="", placeholder={"model": "glTF file"}.get(name, name.title()))
            if not art.clips:
                column.prop(art, "pose", text="", placeholder="Any pose")
            if is_rig(art):
                column.operator("levelsmith.match_clips", depress=bool(art.clips), icon="ACTION").entry = index
                for row in art.clips:
                    column.prop(row, "clip", text=row.name.title())
        self.layout.operator("levelsmith.edit_story_art", icon="ADD")


class LEVELSMITH_PT_story_options(SidebarPanel):
    bl_label = "Options"
    bl_parent_id = "LEVELSMITH_PT_story"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 9

    def draw(self, context: bpy.types.Context) -> None:
        story = story_of(context.scene)
        self.layout.prop(story, "board", text="", placeholder="Board file")
        for name in ("search", "solutions", "steps", "states"):
            draw_setting(self.layout, story.search, name)
        draw_setting(self.layout, story.chance, "seed")
        for name in ("look", "width", "seconds", "paper", "every_step"):
            draw_setting(self.layout, story.pictures, name)


CLASSES = (
    LEVELSMITH_UL_story_panels,
    LEVELSMITH_PT_story,
    LEVELSMITH_PT_story_panel,
    LEVELSMITH_PT_story_characters,
    LEVELSMITH_PT_story_art,
    LEVELSMITH_PT_story_options,
)
