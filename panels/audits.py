"""The audit, whose rows each show their place when they are clicked."""

from typing import Any

import bpy

from ..addon.audits.placing import AUDIT
from ..addon.properties import settings_of
from ..addon.scene.results import results_in
from ..engine.maps.geometry.settings import MoveSettings
from .common import SidebarPanel, draw_button, draw_figures, draw_note, draw_setting

_MOST_ROWS = 7
_ICONS: dict[str, Any] = {
    "returns": "CHECKMARK",
    "one-way": "FORWARD",
    "unreached": "CANCEL",
    "choke": "FULLSCREEN_EXIT",
    "sight-line": "HIDE_OFF",
}


class LEVELSMITH_UL_audit_rows(bpy.types.UIList):
    def draw_item(self, context, layout, data, item, icon, active_data, active_property, index=0, flt_flag=0):  # type: ignore[no-untyped-def]
        if item.kind in _ICONS:
            layout.label(text=item.name, icon=_ICONS[item.kind], translate=False)
            return
        title = layout.row()
        title.active = not item.accepted
        title.label(text=f"{index + 1}  {item.name}", translate=False)
        layout.prop(item, "accepted", text="")


def _draw_rows(layout: bpy.types.UILayout, context: bpy.types.Context, name: str) -> None:
    audit = settings_of(context.scene).audit
    rows, chosen = getattr(audit, f"{name}s"), getattr(audit, name)
    count = min(len(rows), _MOST_ROWS)
    layout.template_list("LEVELSMITH_UL_audit_rows", name, audit, f"{name}s", audit, name, rows=count, maxrows=count)
    if 0 <= chosen < len(rows):
        text = f"{rows[chosen].name}. {rows[chosen].text}"
        draw_note(layout.box(), context, text, dim=False, is_spaced=False)


class LEVELSMITH_PT_audit(SidebarPanel):
    bl_label = "Audit"
    bl_parent_id = "LEVELSMITH_PT_game"
    bl_options = {"DEFAULT_CLOSED"}
    page = "audits"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        draw_setting(layout, settings.moves, "player")
        draw_note(layout, context, f"{MoveSettings.among(settings.moves.read()).leaps().in_words}.", is_spaced=False)
        draw_button(layout, "levelsmith.audit_level", "VIEWZOOM")
        for _, record in results_in(context.scene, AUDIT)[-1:]:
            if settings.audit.findings:
                _draw_rows(layout, context, "finding")
            draw_figures(layout, context, record)
            layout.row().prop(settings.audit, "floor", expand=True)
            row = layout.row(align=True)
            row.operator("levelsmith.open_audit", icon="URL")
            row.operator("levelsmith.save_accepted", icon="FILE_TICK")


class _AuditPart(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_audit"
    bl_options = {"DEFAULT_CLOSED"}


class LEVELSMITH_PT_audit_routes(_AuditPart):
    bl_label = "Routes to Markers"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(settings_of(context.scene).audit.markers and results_in(context.scene, AUDIT))

    def draw(self, context: bpy.types.Context) -> None:
        _draw_rows(self.layout, context, "marker")


class LEVELSMITH_PT_audit_sight(_AuditPart):
    bl_label = "Choke Points and Sight"

    def draw(self, context: bpy.types.Context) -> None:
        layout, audit = self.layout, settings_of(context.scene).audit
        if audit.measures and results_in(context.scene, AUDIT):
            _draw_rows(layout, context, "measure")
        column = layout.column(align=True)
        column.prop(audit, "viewer", text="", placeholder="Who looks")
        column.prop(audit, "target", text="", placeholder="At whom")
        column.operator("levelsmith.check_sight", icon="HIDE_OFF")
        if audit.sight:
            draw_note(layout, context, audit.sight, dim=False, is_spaced=False)


CLASSES = (LEVELSMITH_UL_audit_rows, LEVELSMITH_PT_audit, LEVELSMITH_PT_audit_routes, LEVELSMITH_PT_audit_sight)
