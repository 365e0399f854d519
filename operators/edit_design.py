"""Changes to one room or passage. A key acts on what is under the mouse, and a button on what is selected."""

# mypy: disable-error-code="valid-type"
import json
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..addon.designs import edits
from ..addon.designs.documents import doors_of_passages, drawing_of
from ..addon.designs.tool import redraw, use_tool
from ..addon.designs.undoing import UNDO_STEP
from ..addon.designs.view import DesignView, Target, pointing, room_places
from ..addon.dungeons.state import drawn_design_of
from ..addon.scene.setting_aside import hide_dungeon_of
from ..addon.scene.viewport import look_down_on
from ..engine.model.labels import Key

_NEXT_DIRECTION = {"BOTH": "FORTH", "FORTH": "BACK", "BACK": "BOTH", "WINDOW": "BOTH"}
_AROUND = 30
"""In metres: what is in view around a place that is shown."""
_LOCKS = [
    ("none", "No Lock", "Take the lock away"),
    ("key", "Small Key", "Lock it with a small key, which fits any such lock and is used up"),
    ("item", "Item", "Lock it with a new item, in a colour of its own"),
    ("switch", "Switch", "Lock it until a new switch is pulled"),
    ("boss-key", "Boss Key", "Lock it with the boss key"),
]


class _DesignEdit(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not drawn_design_of(context.scene):
            cls.poll_message_set("Draw or open a design first")
        return bool(drawn_design_of(context.scene))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if context.region and context.region.type == "WINDOW" and context.region_data:
            design = drawn_design_of(context.scene)
            kind, number = DesignView(context, design).target_at((event.mouse_region_x, event.mouse_region_y))
            if kind != "ground":
                edits.select(drawing_of(design), *((-1, number) if kind == "passage" else (number, -1)))
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        lacking = self.edit(context, drawing_of(drawn_design_of(context.scene)))
        redraw(context)
        if lacking:
            self.report({"WARNING"}, f"Select {lacking} first.")
        return {"CANCELLED"} if lacking else {"FINISHED"}

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        """Returns what would have had to be selected, if it is not."""
        raise NotImplementedError


class LEVELSMITH_OT_delete_drawn(_DesignEdit):
    """Delete the room, with its passages, or the passage"""

    bl_idname = "levelsmith.delete_drawn"
    bl_label = UNDO_STEP

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        if edits.selected_room(drawing):
            edits.delete_room(drawing, drawing.room)
        elif edits.selected_passage(drawing):
            edits.delete_passage(drawing, drawing.passage)
        else:
            return "a room or a passage"
        if not drawing.rooms:
            hide_dungeon_of(context.scene, drawing.id_data)
        pointing.hovered = Target("ground")
        return None


class LEVELSMITH_OT_toggle_drawn(_DesignEdit):
    """Toggle a setting of the selected room, or the selected passage's direction or Secret setting"""

    bl_idname = "levelsmith.toggle_drawn"
    bl_label = UNDO_STEP
    bl_options = {"UNDO", "INTERNAL"}

    setting: StringProperty(name="Setting", description="The name of its property")

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        is_of_passage = self.setting in ("direction", "is_secret")
        chosen = edits.selected_passage(drawing) if is_of_passage else edits.selected_room(drawing)
        if chosen is None:
            return "a passage" if is_of_passage else "a room"
        value = getattr(chosen, self.setting)
        setattr(chosen, self.setting, _NEXT_DIRECTION[value] if self.setting == "direction" else not value)
        return None


class LEVELSMITH_OT_lock_passage(_DesignEdit):
    """Lock the passage, and then click the room for its key"""

    bl_idname = "levelsmith.lock_passage"
    bl_label = UNDO_STEP

    kind: EnumProperty(name="Lock", description="What opens it", items=_LOCKS, default="key")
    key: StringProperty(name="Key", description="The label of a key that is there already", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        about = {kind: text for kind, _, text in _LOCKS}
        return f"Lock it with {Key(properties.key).definite} too" if properties.key else about[properties.kind]

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        if not (passage := edits.selected_passage(drawing)):
            return "a passage"
        key = Key(self.key) if self.key else None if self.kind == "none" else edits.new_key(drawing, self.kind)
        # The same key again takes the lock away.
        is_same = key and not self.key and [one.kind for one in edits.keys_for(passage)] == [key.kind]
        edits.set_lock(drawing, passage, None if is_same else key)
        if drawing.awaited_key:
            use_tool(context)
        return None


class LEVELSMITH_OT_put_key(_DesignEdit):
    """Put this key in the room, or take it out"""

    bl_idname = "levelsmith.put_key"
    bl_label = UNDO_STEP

    key: StringProperty(name="Key", description="Its label, such as k or S2", default="k")
    remove: BoolProperty(name="Remove", description="Take it out instead", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        key = Key(properties.key).definite
        return f"Take {key} out of this room" if properties.remove else f"Put {key} in this room"

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        if not (room := edits.selected_room(drawing)):
            return "a room"
        if self.remove:
            edits.take_key(room, Key(self.key))
        else:
            edits.add_key(drawing, room, Key(self.key))
        return None


class LEVELSMITH_OT_show_place(_DesignEdit):
    """Show where this is"""

    bl_idname = "levelsmith.show_place"
    bl_label = "Show"
    bl_options = {"INTERNAL"}

    about: StringProperty(name="About", description="The ids of its rooms and of its doors, as JSON")

    def edit(self, context: bpy.types.Context, drawing: Any) -> str | None:
        pointing.shown_rooms, pointing.shown_doors = json.loads(self.about)
        passages = [number for number, id_ in enumerate(doors_of_passages(drawing)) if id_ in pointing.shown_doors]
        ends = {end for number in passages for end in (drawing.passages[number].first, drawing.passages[number].second)}
        rooms = [number for number, room in enumerate(drawing.rooms) if room.id in {*pointing.shown_rooms, *ends}]
        if not rooms:
            return None
        if len(passages) == 1 and len(rooms) == 2:
            edits.select(drawing, passage=passages[0])
        else:
            first = next((one for one in rooms if drawing.rooms[one].id in pointing.shown_rooms[:1]), rooms[0])
            edits.select(drawing, room=first)
        places = room_places(context.scene, drawing.id_data)[rooms]
        around = np.array([_AROUND, _AROUND, 0]) / context.scene.unit_settings.scale_length
        look_down_on(
            [context.screen] if context.screen else [], np.array([places.min(0) - around, places.max(0) + around])
        )
        use_tool(context)
        return None


CLASSES = (
    LEVELSMITH_OT_delete_drawn,
    LEVELSMITH_OT_toggle_drawn,
    LEVELSMITH_OT_lock_passage,
    LEVELSMITH_OT_put_key,
    LEVELSMITH_OT_show_place,
)
