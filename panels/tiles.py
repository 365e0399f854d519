import json
from typing import Any

import bpy

from ..addon.dungeons.thumbnails import icon_of
from ..addon.properties import settings_of
from ..addon.scene.tile_kit import tiles_of
from .common import SidebarPanel, draw_button, draw_note

_THUMBNAIL_SCALE = 3.2
_PIXELS_A_COLUMN = 78


class _TilePanel(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_dungeon"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return tiles_of(settings_of(context.scene).kit) is not None


class LEVELSMITH_PT_tiles(_TilePanel):
    bl_label = "Tiles"
    page = "tiles"

    def draw(self, context: bpy.types.Context) -> None:
        layout, group = self.layout, tiles_of(settings_of(context.scene).kit)
        summary, notes = json.loads(group.report or "[[], []]")
        box = layout.box().column(align=True)
        for line in (*summary[1:], *notes):
            draw_note(box, context, line, dim=line not in summary)
        row = layout.row(align=True)
        row.prop(group, "use_scale")
        if group.use_scale:
            row.prop(group, "scale", text="")
        row.operator("levelsmith.read_kit_again", text="", icon="FILE_REFRESH")

        layout.prop(group, "role")
        if 0 <= group.tile_index < len(group.tiles):
            _draw_tile(layout.box().column(), context, group.tiles[group.tile_index])
        columns = max(int((context.region.width / context.preferences.system.ui_scale - 40) / _PIXELS_A_COLUMN), 1)
        grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, even_rows=True)
        shown = [(number, tile) for number, tile in enumerate(group.tiles) if tile.role == group.role]
        for number, tile in shown:
            cell = grid.column(align=True)
            cell.active = bool(tile.weight) and not tile.refusal
            cell.template_icon(icon_of(tile.thumbnail), scale=_THUMBNAIL_SCALE)
            cell.operator(
                "levelsmith.choose_tile", text=tile.name, translate=False, depress=number == group.tile_index
            ).index = number
        if not shown:
            draw_note(layout, context, "No piece has this role.")


def _draw_tile(layout: bpy.types.UILayout, context: bpy.types.Context, tile: Any) -> None:
    layout.label(text=tile.name, translate=False)
    layout.prop(tile, "role", text="")
    layout.row(align=True).prop(tile, "turn", expand=True)
    layout.prop(tile, "weight")
    if reason := tile.refusal or ("" if tile.weight else tile.remark):
        draw_note(layout, context, f"{reason}.")


class LEVELSMITH_PT_purposes(_TilePanel):
    bl_label = "Furnishing"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, group = self.layout, tiles_of(settings_of(context.scene).kit)
        row = layout.row()
        row.template_list("UI_UL_list", "levelsmith_purposes", group, "purposes", group, "purpose_index", rows=5)
        row.operator("levelsmith.add_purpose", text="", icon="ADD")
        if 0 <= group.purpose_index < len(group.purposes):
            purpose = group.purposes[group.purpose_index]
            layout.prop(purpose, "gets", text="")
            draw_note(layout, context, purpose.gets)
        draw_button(layout, "levelsmith.sample_kit", "HOME")


CLASSES = (LEVELSMITH_PT_tiles, LEVELSMITH_PT_purposes)
