from typing import Any

import bpy

from ..addon.stories.state import board_of, story_of
from .common import draw_note
from .stories import StoryPanel, draw_question

_ROWS_SHOWN = 30


def _left(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    row = layout.row()
    row.alignment = "LEFT"
    return row


class LEVELSMITH_PT_story_steps(StoryPanel):
    bl_label = "Step by Step"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        board: Any = board_of(context.scene)
        layout, story, result = self.layout, story_of(context.scene), board.result
        layout.prop(story, "stepwise")
        row = layout.row(align=True)
        draw_question(row, "node 0", "Start", "REW")
        if story.stepwise:
            draw_question(row, "back", "Back", "PLAY_REVERSE")
        is_at_end = story.stepwise and result.verdict != "solved"
        moment, prefix = (result.end, "") if is_at_end else (result.panels[board.index], f"{board.index + 1}: ")
        layout.label(text="Next, with estimates" if is_at_end else f"In place of panel {board.index + 1}")
        column = layout.column(align=True)
        for option in moment.options:
            row = column.row()
            row.active, row.alert = option.in_style, option.estimate is None
            estimate = "Dead" if option.estimate is None else f"{option.estimate:g}"
            draw_question(row, f"{prefix}do {option.action}", f"{estimate}  {option.caption}")
        layout.label(text="The tree so far")
        column = layout.box().column(align=True)
        for depth, node, text in result.outline()[-_ROWS_SHOWN:]:
            icon = "RADIOBUT_ON" if node == result.node else "DOT"
            draw_question(_left(column), f"node {node}", "  " * min(depth, 8) + text, icon, emboss=False)


class LEVELSMITH_PT_story_analysis(StoryPanel):
    bl_label = "Analysis"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        board: Any = board_of(context.scene)
        layout, result = self.layout, board.result
        column = layout.box().column(align=True)
        for one in result.subplans[:_ROWS_SHOWN]:
            column.label(text=f"{one.first}–{one.last}  {one.heading}", translate=False)
        for number, one in enumerate(result.solutions or [], 1):
            column = layout.box().column(align=True)
            draw_question(
                column,
                f"node {one.node}",
                f"Solution {number}: {one.steps} steps",
                depress=one.node == result.node,
            )
            draw_note(column, context, "; ".join(one.own[:6]))
        layout.operator("levelsmith.update_story", text="Find Weak Points", icon="VIEWZOOM").analyse = True
        for one in result.styles or []:
            figures = f"{one.steps} steps, {one.subplans} subplans" if one.steps is not None else one.verdict
            layout.label(text=f"{one.style}: {figures}", translate=False)
        column = layout.column(align=True)
        for one in (result.fragile or [])[: 2 * _ROWS_SHOWN]:
            icon = {"dead end": "CANCEL", "solved": "CHECKMARK"}.get(one.verdict, "QUESTION")
            draw_question(_left(column), one.question, f"{one.step}  {one.text}", icon, emboss=False)


class LEVELSMITH_PT_story_warnings(StoryPanel):
    bl_label = "Warnings"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        board = board_of(context.scene)
        return board is not None and bool(board.result.warnings)

    def draw(self, context: bpy.types.Context) -> None:
        board: Any = board_of(context.scene)
        for one in board.result.warnings[:_ROWS_SHOWN]:
            column = self.layout.box().column(align=True)
            column.label(text=one.file + f", line {one.line}" * bool(one.line), icon="ERROR", translate=False)
            draw_note(column, context, one.message)


CLASSES = (LEVELSMITH_PT_story_steps, LEVELSMITH_PT_story_analysis, LEVELSMITH_PT_story_warnings)
