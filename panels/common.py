"""The pattern of every panel: input, a few settings, one button, the result's figures, the rest folded."""

import textwrap
from typing import Any

import bpy

from ..addon.jobs.running import runner
from ..addon.scene.results import Record
from ..addon.stories.state import home_of
from ..addon.work import LEVEL, MAP, TERRAIN, work_in

_PIXELS_PER_LETTER = 6.4


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Levelsmith"
    page = ""
    """Of the manual, which a button in its header opens."""

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if self.page:
            self.layout.operator("levelsmith.open_manual", text="", icon="QUESTION", emboss=False).page = self.page


class ToolPanel(SidebarPanel):
    """Shown only for its kinds of work, and never in a storyboard's own scenes."""

    bl_options = {"DEFAULT_CLOSED"}
    works: tuple[str, ...] = (LEVEL, TERRAIN, MAP)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return home_of(context.scene) == context.scene and work_of(context) in cls.works


def work_of(context: bpy.types.Context) -> str:
    return work_in(context.scene, context.view_layer.objects.active)


def draw_setting(layout: bpy.types.UILayout, group: Any, name: str, picker: str | None = None) -> None:
    """A setting, with its switch if it is optional, and an operator that sets it by clicks."""
    setting = group.declared.declarations()[name]
    column = layout.column(align=True)
    if setting.choices:
        column.label(text=setting.label)
        column.prop(group, name, text="")
        return
    row = column.row(align=True)
    if setting.default is not None:
        row.prop(group, name)
    else:
        row.prop(group, f"use_{name}")
    if picker:
        row.operator(picker, text="", icon="EYEDROPPER")
    if setting.default is None and getattr(group, f"use_{name}"):
        if not setting.parts:
            column.prop(group, name, text="")
        for index, part in enumerate(setting.parts):
            row = column.row(align=True) if index % 2 == 0 else row
            row.prop(group, name, index=index, text=part)


def draw_button(layout: bpy.types.UILayout, operator: str, icon: Any) -> None:
    row = layout.row()
    row.scale_y = 1.5
    if runner.busy and runner.owner == operator:
        row.progress(factor=runner.share, text=runner.step)
    else:
        row.operator(operator, icon=icon)


def draw_figures(layout: bpy.types.UILayout, context: bpy.types.Context, record: Record) -> None:
    column = layout.box().column(align=True)
    for line in record.summary:
        column.label(text=line, translate=False)
    for note in record.notes:
        draw_note(column, context, note)


def draw_note(
    layout: bpy.types.UILayout,
    context: bpy.types.Context,
    note: str,
    dim: bool = True,
    indent: int = 0,
    is_spaced: bool = True,
) -> None:
    """`indent` is the pixels that something beside it takes."""
    letters = int((context.region.width / context.preferences.system.ui_scale - 60 - indent) / _PIXELS_PER_LETTER)
    if is_spaced:
        layout.separator()
    paragraph = layout.column(align=True)
    paragraph.active, paragraph.scale_y = not dim, 0.8
    for line in textwrap.wrap(note, max(letters, 10)):
        paragraph.label(text=line, translate=False)
