# mypy: disable-error-code="valid-type"
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..addon.jobs.job_operator import allowed, run_job
from ..addon.stories.state import board_of
from ..engine.stories.rooms.names import pddl_name
from .tell_story import NO_BOARD


def _names(*lists: str) -> Any:
    def search(operator: Any, context: bpy.types.Context, text: str) -> list[str]:
        board = board_of(context.scene)
        return [name for key in lists for name in board.stage.get(key, ())] if board else []

    return search


class LEVELSMITH_OT_change_world(bpy.types.Operator):
    """Change the world just before this panel, and tell the story on from there"""

    bl_idname = "levelsmith.change_world"
    bl_label = "What If"

    change: EnumProperty(
        name="Change",
        description="What is changed",
        items=[
            ("PUT", "Move", "Put an item or a character somewhere else"),
            ("ADD", "Add", "Bring a new item or character into the level"),
            ("REMOVE", "Remove", "Take an item or a character out of play"),
            ("SET", "Make True", "Make a fact true"),
            ("UNSET", "Make False", "Make a fact false"),
            ("REORDER", "Move Panel", "Take this panel's action at another time"),
            ("LOCK", "Lock a Door", "Lock the door between two rooms"),
            ("DELAY", "Delay a Guard", "Keep a guard where they are for some turns"),
            ("SOONER", "Bring the Deadline Forward", "Leave the player fewer turns"),
        ],
    )
    thing: StringProperty(name="What", description="An item or a character", search=_names("things"))
    kind: StringProperty(
        name="Type", description="Its type in the level. Without one, it is guessed", search=_names("types")
    )
    where: StringProperty(name="Where", description="A place, or who gets it", search=_names("places", "people"))
    fact: StringProperty(name="Fact", description="Such as (open vault)", search=_names("facts"))
    panel: IntProperty(name="To Panel", description="The panel before which it happens", min=1, default=1)
    door: StringProperty(name="Door", description="The door that is locked", search=_names("doors"))
    guard: StringProperty(name="Guard", description="The guard who is late", search=_names("guards"))
    turns: IntProperty(name="Turns", description="By how many turns", min=1, max=999, default=1)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, None if board_of(context.scene) else NO_BOARD)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        board: Any = board_of(context.scene)
        self.where, self.panel = board.result.panels[board.index].place, board.index + 1
        doors = [door for door in board.stage.get("doors", ()) if board.result.panels[board.index].where in door]
        self.door, self.guard = "".join(doors[:1]), "".join(board.stage.get("guards", [])[:1])
        return context.window_manager.invoke_props_dialog(self, title=f"What if, before panel {board.index + 1}")

    def draw(self, context: bpy.types.Context) -> None:
        shown = {
            "PUT": ("thing", "where"),
            "ADD": ("thing", "kind", "where"),
            "REMOVE": ("thing",),
            "REORDER": ("panel",),
            "LOCK": ("door",),
            "DELAY": ("guard", "turns"),
            "SOONER": ("turns",),
        }
        for name in ("change", *shown.get(self.change, ("fact",))):
            self.layout.prop(self, name)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        board: Any = board_of(context.scene)
        thing, where = (
            name if name in board.stage["things"] | board.stage["places"] else pddl_name(name)
            for name in (self.thing, self.where)
        )
        order = {
            "PUT": f"put {thing} in {where}",
            "ADD": f"add {thing}{f' as {self.kind}' * bool(self.kind)} to {where}",
            "REMOVE": f"remove {thing}",
            "REORDER": f"move to {self.panel}",
            "LOCK": f"lock the door between {self.door.replace(';', ' ')}",
            "DELAY": f"delay {pddl_name(self.guard)} by {self.turns}",
            "SOONER": f"bring the deadline forward by {self.turns}",
        }.get(self.change, f"{self.change.lower()} {self.fact}")
        return run_job(self, "update_story", self.options.is_invoke, what_if=f"{board.index + 1}: {order}")


CLASSES = (LEVELSMITH_OT_change_world,)
