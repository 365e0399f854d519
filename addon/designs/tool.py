"""The editor as a tool of the viewport, with its keys in the status bar."""

# mypy: disable-error-code="arg-type"
from typing import Any

import bpy

from ..dungeons.state import drawn_design_of
from .documents import drawing_of
from .view import TOOL, is_drawing, pointing

_PRESS = {"value": "PRESS"}
_ROOM_KEYS = {"S": "is_start", "G": "is_goal", "E": "has_enemy", "B": "has_boss", "T": "has_treasure"}
_LOCK_KEYS = {"K": "key", "I": "item", "W": "switch", "L": "boss-key"}
_HINTS = {
    "ground": (("MOUSE_LMB", "Add Room"),),
    "room": (
        ("MOUSE_LMB_DRAG", "Move; from the ring, Add Passage"),
        ("EVENT_F2", "Name"),
        *((f"EVENT_{key}", name.partition("_")[2].title()) for key, name in _ROOM_KEYS.items()),
        ("EVENT_X", "Delete"),
    ),
    "passage": (
        ("EVENT_K", "Small-Key Lock"),
        ("EVENT_I", "Item Lock"),
        ("EVENT_W", "Switch Lock"),
        ("EVENT_L", "Boss Lock"),
        ("EVENT_O", "One Way"),
        ("EVENT_C", "Secret"),
        ("EVENT_X", "Delete"),
    ),
    "key": (("MOUSE_LMB", "Put the Key in a Room"), ("EVENT_ESC", "Not Now")),
    "patrol": (("MOUSE_LMB", "Next Room of the Patrol; the same again, Stay a Turn"), ("EVENT_ESC", "Done")),
    "typing": (("EVENT_RETURN", "Done"), ("EVENT_TAB", "Next Room"), ("EVENT_ESC", "Cancel")),
    "dragging": (("EVENT_ESC", "Cancel"),),
}
_WIDE_KEYS = ("EVENT_ESC", "EVENT_TAB")
_handlers: list[Any] = []


class DesignTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = TOOL
    bl_label = "Draw Level"
    bl_description = "Draw rooms and passages over the dungeon"
    bl_icon = "ops.curve.draw"
    bl_keymap = (
        (
            "levelsmith.name_room",
            {"type": "LEFTMOUSE", "value": "DOUBLE_CLICK"},
            {"properties": [("is_clicked", True)]},
        ),
        ("levelsmith.draw_design", {"type": "LEFTMOUSE", **_PRESS}, None),
        ("levelsmith.point_at_design", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
        ("levelsmith.point_at_design", {"type": "ESC", **_PRESS}, None),
        ("levelsmith.name_room", {"type": "F2", **_PRESS}, None),
        *(("levelsmith.delete_drawn", {"type": key, **_PRESS}, None) for key in ("X", "DEL")),
        *(
            ("levelsmith.toggle_drawn", {"type": key, **_PRESS}, {"properties": [("setting", name)]})
            for key, name in (_ROOM_KEYS | {"O": "direction", "C": "is_secret"}).items()
        ),
        *(
            ("levelsmith.lock_passage", {"type": key, **_PRESS}, {"properties": [("kind", kind)]})
            for key, kind in _LOCK_KEYS.items()
        ),
    )


def use_tool(context: bpy.types.Context) -> None:
    """In the first viewport of the window, if there is one."""
    for area in [area for area in (context.screen.areas if context.screen else ()) if area.type == "VIEW_3D"][:1]:
        with context.temp_override(area=area):
            if context.mode == "OBJECT":
                bpy.ops.wm.tool_set_by_id(name=TOOL)


def put_tool_away(window: Any) -> None:
    """For a scene in which a click must select, and not add a room."""
    tool = window.workspace.tools.from_space_view3d_mode("OBJECT")
    for area in [area for area in window.screen.areas if area.type == "VIEW_3D"][: bool(tool and tool.idname == TOOL)]:
        with bpy.context.temp_override(window=window, area=area):
            bpy.ops.wm.tool_set_by_id(name="builtin.select_box")


def redraw(context: bpy.types.Context) -> None:
    """The viewport with its sidebar, and the status bar."""
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            area.tag_redraw()
    if context.workspace and not bpy.app.background:
        context.workspace.status_text_set_internal(None)


def hints(scene: bpy.types.Scene) -> tuple[tuple[str, str], ...]:
    """For what a key would act on: that under the mouse, or else what is selected."""
    design = drawn_design_of(scene)
    drawing = design and drawing_of(design)
    if pointing.typed is not None or pointing.dragged:
        return _HINTS["dragging" if pointing.dragged else "typing"]
    if drawing and drawing.awaited_key:
        return _HINTS["key"]
    if drawing and drawing.patrolling >= 0:
        return _HINTS["patrol"]
    if pointing.hovered.kind != "ground":
        return _HINTS["passage" if pointing.hovered.kind == "passage" else "room"]
    selected = "room" if drawing and drawing.room >= 0 else "passage" if drawing and drawing.passage >= 0 else None
    return _HINTS["ground"] + (_HINTS[selected] if selected else ())


def _draw_status(header: Any, context: bpy.types.Context) -> None:
    is_played = any(one.bl_idname == "LEVELSMITH_OT_play_level" for one in context.window.modal_operators)
    if is_drawing(context) and not is_played:
        row = header.layout.row(align=True)
        for icon, text in hints(context.scene):
            row.label(text=f"  {text}" if icon in _WIDE_KEYS else text, icon=icon)
            row.separator(factor=1.5)


def _draw_overlay() -> None:
    context = bpy.context
    space: Any = context.space_data
    if is_drawing(context) and space.overlay.show_overlays:
        from .overlay import draw_design

        draw_design(context, drawn_design_of(context.scene))


def register() -> None:
    bpy.utils.register_tool(DesignTool, separator=True)
    bpy.types.STATUSBAR_HT_header.prepend(_draw_status)
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw_overlay, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    bpy.types.STATUSBAR_HT_header.remove(_draw_status)
    bpy.utils.unregister_tool(DesignTool)
    if not bpy.app.background:
        from ..painting import forget_textures

        forget_textures()
