from typing import Any

import bpy

from ..addon.stories.state import story_of
from .common import SidebarPanel


def _fields(kind: str, entry: Any) -> list[str]:
    if kind == "characters":
        return [
            "name",
            "role",
            "within",
            *["weakness"] * (entry.role == "enemy"),
            *["wants"] * (entry.role != "player"),
            "look",
        ]
    if kind == "events":
        return ["name", "effect", "thing" if entry.effect == "moves" else "first", "second"]
    lists = {
        "rooms": "name look",
        "doors": "source to key switch one_way",
        "items": "name within kind look",
        "objectives": "do what",
    }
    return lists[kind].split()


class LEVELSMITH_UL_quest(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, owner: Any, name: Any, index: Any
    ) -> None:
        if data.shown == "doors":
            text = f"{item.source} {'→' if item.one_way else '↔'} {item.to}"
            layout.label(text=text, icon="LOCKED" if item.key or item.switch else "BLANK1", translate=False)
        elif data.shown == "objectives":
            layout.label(text=f"{item.do.title()} {item.what}", translate=False)
        else:
            layout.prop(item, "name", text="", emboss=False)


class LEVELSMITH_PT_quest(SidebarPanel):
    bl_label = "Rooms"
    bl_parent_id = "LEVELSMITH_PT_story"
    bl_order = 1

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
        layout.grid_flow(row_major=True, columns=2, align=True).prop(quest, "shown", expand=True)
        row, entries = layout.row(), getattr(quest, quest.shown)
        row.template_list("LEVELSMITH_UL_quest", "", quest, quest.shown, quest, "row", rows=4)
        column = row.column(align=True)
        column.operator("levelsmith.edit_quest", text="", icon="ADD")
        column.operator("levelsmith.edit_quest", text="", icon="REMOVE").remove = True
        if 0 <= quest.row < len(entries):
            column = layout.column()
            column.use_property_split, column.use_property_decorate = True, False
            for name in _fields(quest.shown, entries[quest.row]):
                column.prop(entries[quest.row], name)


CLASSES = (LEVELSMITH_UL_quest, LEVELSMITH_PT_quest)
