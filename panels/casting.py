"""The table in which the designer corrects what was guessed about someone else's PDDL."""

from typing import Any

import bpy

from ..addon.stories.corrections import AS_GUESSED
from ..addon.stories.state import board_of, story_of
from .common import draw_note
from .stories import StoryPanel

_ICONS = {"character": "USER", "place": "HOME", "item": "MESH_CUBE", "other": "HIDE_ON"}


class LEVELSMITH_UL_casting(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, name: Any, index: Any
    ) -> None:
        if hasattr(item, "kind"):
            layout.label(text=item.name, icon=_ICONS[_kind_of(item)], translate=False)
            layout.label(text=item.look or item.guessed_look, translate=False)
        else:
            layout.label(text=item.name, translate=False)
            layout.label(text=item.template or item.guessed_template, translate=False)

    def filter_items(self, context: Any, data: Any, name: Any) -> Any:
        """Each level has its own rows."""
        board = board_of(context.scene)
        wanted = self.filter_name.lower()
        rows = getattr(data, name)
        return [
            self.bitflag_filter_item * bool(board and row.source == board.source and wanted in row.name) for row in rows
        ], []


def _kind_of(role: Any) -> str:
    return str(role.guessed_kind if role.kind == AS_GUESSED else role.kind)


class LEVELSMITH_PT_casting(StoryPanel):
    bl_label = "Casting"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 7
    page = "boards"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        board = board_of(context.scene)
        return board is not None and "casting" in board.stage

    def draw(self, context: bpy.types.Context) -> None:
        layout, story = self.layout, story_of(context.scene)
        layout.template_list("LEVELSMITH_UL_casting", "roles", story, "roles", story, "role", rows=4)
        if story.role < len(story.roles):
            role, column = story.roles[story.role], layout.column(align=True)
            column.prop(role, "kind", text="")
            column.prop(role, "label", text="", placeholder=role.guessed_label)
            column.prop(role, "look", text="", placeholder=role.guessed_look or "Look")
        layout.template_list("LEVELSMITH_UL_casting", "cues", story, "cues", story, "cue", rows=4)
        if story.cue < len(story.cues):
            cue, column = story.cues[story.cue], layout.column(align=True)
            column.prop(cue, "template", text="", placeholder=cue.guessed_template or "Template")
            column.prop(cue, "caption", text="", placeholder="Caption")
            if cue.parameters:
                draw_note(column, context, f"A caption may use {cue.parameters}.")
        row = layout.row(align=True)
        row.operator("levelsmith.update_story", icon="FILE_REFRESH")
        row.operator("levelsmith.save_casting", icon="FILE_TICK")


CLASSES = (LEVELSMITH_UL_casting, LEVELSMITH_PT_casting)
