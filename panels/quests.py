from typing import Any

import bpy

from ..addon.designs.documents import drawing_of
from ..addon.designs.edits import selected_room, title_of
from ..addon.designs.missions import MISSION_LISTS
from ..addon.dungeons.state import drawn_design_of
from ..addon.stories.quest import ROOM_SETTINGS, is_mission
from ..addon.stories.state import story_of
from .common import SidebarPanel, draw_button

_FIELDS = {
    "rooms": f"name look {' '.join(ROOM_SETTINGS)}",
    "doors": "source to key switch one_way",
    "items": "name within kind look disguise lure alarmed",
    "objectives": "do what",
    "player": "name role within look",
    "enemy": "name role within weakness wants look",
    "guard": "name role patrol fooled_by weakness look",
}


def _fields(kind: str, entry: Any) -> list[str]:
    if kind == "events":
        return ["name", "at", "effect", "thing" if entry.effect == "moves" else "first", "second"]
    names = _FIELDS.get(entry.role if kind == "characters" else kind, "name role within wants look").split()
    return [*names, "within"] if "patrol" in names and not entry.patrol else names


def _draw_list(layout: bpy.types.UILayout, quest: Any, shown: str) -> Any:
    """With the fields of its selected entry, which is returned."""
    row, entries = layout.row(), getattr(quest, shown)
    row.template_list("LEVELSMITH_UL_quest", "", quest, shown, quest, "row", rows=4)
    column = row.column(align=True)
    for icon in ("ADD", "REMOVE"):
        button = column.operator("levelsmith.edit_quest", text="", icon=icon)
        button.remove, button.of_design = icon == "REMOVE", is_mission(quest)
    entry = entries[quest.row] if 0 <= quest.row < len(entries) else None
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in _fields(shown, entry) if entry else ():
        column.prop(entry, name)
    return entry


class LEVELSMITH_UL_quest(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, name: Any, index: Any
    ) -> None:
        if hasattr(item, "source"):
            text = f"{item.source} {'→' if item.one_way else '↔'} {item.to}"
            layout.label(text=text, icon="LOCKED" if item.key or item.switch else "BLANK1", translate=False)
        elif hasattr(item, "do"):
            layout.label(text=f"{item.do.title()} {item.what}", translate=False)
        else:
            layout.prop(item, "name", text="", emboss=False)


class LEVELSMITH_PT_quest(SidebarPanel):
    bl_label = "Rooms"
    bl_parent_id = "LEVELSMITH_PT_story"
    bl_order = 1
    page = "story-levels"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return story_of(context.scene).kind == "ROOMS"

    def draw(self, context: bpy.types.Context) -> None:
        layout, quest = self.layout, story_of(context.scene).quest
        row = layout.row(align=True)
        row.prop(quest, "title", text="", placeholder="Title")
        row.operator("levelsmith.load_quest", text="", icon="FILEBROWSER")
        row.operator("levelsmith.save_quest", text="", icon="FILE_TICK")
        if not quest.rooms:
            layout.operator("levelsmith.load_quest", text="Start from the Sample", icon="PRESET").filepath = "quest"
        layout.prop(quest, "deadline")
        layout.grid_flow(row_major=True, columns=2, align=True).prop(quest, "shown", expand=True)
        _draw_list(layout, quest, quest.shown)


class LEVELSMITH_PT_mission(SidebarPanel):
    bl_label = "Mission"
    bl_parent_id = "LEVELSMITH_PT_design"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 5
    page = "story-levels"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return drawn_design_of(context.scene) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, drawing = self.layout, drawing_of(drawn_design_of(context.scene))
        mission = drawing.mission
        layout.prop(mission, "title", text="", placeholder="Title")
        layout.prop(mission, "deadline")
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        for key in MISSION_LISTS:
            grid.prop_enum(mission, "shown", key)
        entry = _draw_list(layout, mission, mission.shown if mission.shown in MISSION_LISTS else MISSION_LISTS[0])
        if getattr(entry, "role", "") == "guard":
            layout.operator("levelsmith.draw_patrol", icon="GREASEPENCIL", depress=drawing.patrolling >= 0)
        if room := selected_room(drawing):
            column = layout.box().column(align=True)
            column.label(text=title_of(room), icon="MESH_PLANE", translate=False)
            for name in ROOM_SETTINGS:
                column.prop(room, name)
        draw_button(layout, "levelsmith.tell_mission", "RENDERLAYERS")


CLASSES = (LEVELSMITH_UL_quest, LEVELSMITH_PT_quest, LEVELSMITH_PT_mission)
