import json
from typing import Any

import bpy

from ..addon.dungeons.kit_parts import MARKERS, part_of
from ..addon.properties import settings_of
from ..addon.scene.kit_layout import FAULTS
from ..addon.scene.tile_kit import tiles_of
from .common import SidebarPanel, draw_button, draw_note

_FAULTS_SHOWN = 6


class LEVELSMITH_MT_asset_libraries(bpy.types.Menu):
    """Make a kit from the assets of one of your libraries"""

    bl_label = "From Asset Library"

    def draw(self, context: bpy.types.Context) -> None:
        for library in context.preferences.filepaths.asset_libraries:
            self.layout.operator("levelsmith.make_kit", text=library.name, translate=False).path = library.path


class LEVELSMITH_PT_kit(SidebarPanel):
    bl_label = "Kit"
    bl_parent_id = "LEVELSMITH_PT_dungeon"
    bl_options = {"DEFAULT_CLOSED"}
    page = "kits"

    def draw(self, context: bpy.types.Context) -> None:
        layout, kit, active = self.layout, settings_of(context.scene).kit, context.view_layer.objects.active
        draw_button(layout, "levelsmith.make_kit", "OUTLINER_COLLECTION")
        layout.prop(settings_of(context.scene).kit_reading, "pieces")
        if context.preferences.filepaths.asset_libraries:
            layout.menu("LEVELSMITH_MT_asset_libraries", icon="ASSET_MANAGER")
        if tiles_of(kit):
            return
        layout.operator("levelsmith.check_kit", icon="CHECKMARK")
        faults = json.loads(kit.get(FAULTS, "[]")) if kit else []
        for name, message, is_fatal in faults[:_FAULTS_SHOWN]:
            column = layout.box().column(align=True)
            if name:
                icon: Any = "CANCEL" if is_fatal else "ERROR"
                column.operator("levelsmith.show_object", text=name, icon=icon, translate=False).target = name
            draw_note(column, context, message)
        if len(faults) > _FAULTS_SHOWN:
            layout.label(text=f"And {len(faults) - _FAULTS_SHOWN} more")
        if active and part_of(active).kind != "none":
            _draw_part(layout.box().column(), part_of(active))
            row = layout.row(align=True)
            for kind in MARKERS:
                row.operator("levelsmith.add_marker", text="Door" if kind == "connector" else kind.title()).kind = kind


def _draw_part(layout: bpy.types.UILayout, part: Any) -> None:
    if part.kind == "hull":
        layout.label(text="Convex part")
        return
    shown = {"connector": ["label", "plug", "is_entrance"], "socket": ["tags", "chance"]}.get(part.kind)
    for name in shown or ["label", "role", "tags", "weight", *["plug", "angle"] * (part.role == "prop")]:
        layout.prop(part, name)
    limit = None if shown else {"room": "count", "corridor": "stretch"}.get(part.role)
    if limit:
        layout.prop(part, f"use_{limit}")
        if getattr(part, f"use_{limit}"):
            layout.row(align=True).prop(part, limit, text="")
