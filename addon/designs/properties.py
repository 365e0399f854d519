"""A design as Blender properties, in the one group `Object.levelsmith_design`.

A label is kept as it was typed, and the buttons for contents and locks only put words in it and take them out.
"""

# mypy: disable-error-code="valid-type, arg-type, misc"
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.model.design import ROOM_SHAPES, ROOM_SIZES, SIDES
from ...engine.model.labels import TREASURE, letters_in, relabelled
from ..stories import quest
from .changes import changed

AUTOMATIC = "auto"
EXACT = "exact"
_FOES = ("e", "b")
_EDITED: dict[str, Any] = {"update": changed, "options": set()}


def _has_word(letter: str, name: str, description: str) -> Any:
    def put(room: Any, is_there: bool) -> None:
        # A level has one start, and a room one foe.
        for other in room.id_data.levelsmith_design.rooms if is_there and letter == "s" else ():
            if "s" in letters_in(other.label, False):
                other.label = relabelled(other.label, False, without=["s"])
        without = _FOES if letter in _FOES and is_there else [letter]
        room.label = relabelled(room.label, False, without, [letter] if is_there else [])

    return BoolProperty(
        name=name,
        description=description,
        get=lambda room: letter in letters_in(room.label, False),
        set=put,
        options=set(),
    )


def _choice(name: str, description: str, usual: str, choices: dict[str, str]) -> Any:
    items = [(AUTOMATIC, "Any", usual), *((key, key.title(), about) for key, about in choices.items())]
    return EnumProperty(name=name, description=description, items=items, **_EDITED)


def _modules(room: Any, context: bpy.types.Context, text: str) -> list[str]:
    from ..dungeons.state import room_modules

    return room_modules(context.scene)


def _purposes(room: Any, context: bpy.types.Context, text: str) -> list[str]:
    from ..dungeons.state import room_purposes

    return room_purposes(context.scene)


def _follow_renaming(room: Any, context: bpy.types.Context) -> None:
    """The mission knows a room by its name, or by its id while it has none."""
    drawing, old, new = room.id_data.levelsmith_design, room.previous or room.id, room.name.strip() or room.id
    room.previous = room.name.strip()
    if all((other.name.strip() or other.id) != old for other in drawing.rooms):
        quest.rename_in(quest.entries_of(drawing.mission), old, new)
    changed()


class LEVELSMITH_PG_drawn_room(bpy.types.PropertyGroup):
    id: StringProperty(options={"HIDDEN"})
    is_numbered: BoolProperty(options={"HIDDEN"}, description="Whether its id is a number in its file")
    extras: StringProperty(options={"HIDDEN"}, description="What else its file had, as JSON")
    position: FloatVectorProperty(size=2, update=changed, options={"HIDDEN"})
    name: StringProperty(
        name="Name",
        description="The room's name. With a kit of tiles, the name chooses the furniture unless Purpose is set",
        update=_follow_renaming,
        options=set(),
    )
    previous: StringProperty(options={"HIDDEN"})
    label: StringProperty(
        name="Label", description="The room's contents, written as its label in a graph file", **_EDITED
    )
    is_start: _has_word("s", "Start", "The player begins here")
    is_goal: _has_word("t", "Goal", "The player wins here")
    has_enemy: _has_word("e", "Enemy", "There is a fight here")
    has_boss: _has_word("b", "Boss", "The boss is here")
    has_treasure: _has_word(TREASURE, "Treasure", "There is a reward here")
    use_floor: BoolProperty(
        name="Floor",
        description="Choose which floor the room is on. By default it is on the same floor as its neighbours",
        **_EDITED,
    )
    floor: IntProperty(
        name="Floor",
        description="The room's floor number. 0 is the lowest, and each floor is one flight of stairs higher",
        min=0,
        max=99,
        **_EDITED,
    )
    size: _choice(
        "Size",
        "The room's size, when built with a kit of tiles",
        "Choose a size that suits the room's purpose and doors",
        {size: f"A {size} room" for size in ROOM_SIZES} | {EXACT: "A width and a depth"},
    )
    metres: FloatVectorProperty(
        name="Metres", description="Its width and depth", size=2, default=(12, 12), min=0.1, max=200, **_EDITED
    )
    shape: _choice(
        "Shape",
        "The room's shape, when built with a kit of tiles",
        "Choose a shape that suits the room's purpose",
        {one: f"A room that is a {one}" for one in ROOM_SHAPES},
    )
    purpose: StringProperty(
        name="Purpose",
        description="The type of room to furnish, with a kit of tiles. If empty, the room's name decides",
        search=_purposes,
        **_EDITED,
    )
    modules: StringProperty(
        name="Module",
        description="The kit module to use for this room, or several to choose from, separated by commas",
        search=_modules,
        **_EDITED,
    )
    tags: StringProperty(name="Tags", description="Use only modules that have all of these tags", **_EDITED)
    entrance: _choice(
        "Entrance",
        "The side on which it is first entered",
        "Use whichever side fits the layout",
        {side: f"It is entered from the {side}" for side in SIDES},
    )


LEVELSMITH_PG_drawn_room.__annotations__.update(quest.ROOM_SETTINGS)


def _has_way_word(letter: str, name: str, description: str) -> Any:
    def put(passage: Any, is_there: bool) -> None:
        plus = [letter] if is_there else []
        passage.label, passage.label_back = (
            relabelled(one, True, [letter], plus) for one in (passage.label, passage.label_back)
        )

    def get(passage: Any) -> bool:
        return letter in letters_in(f"{passage.label},{passage.label_back}", True)

    return BoolProperty(name=name, description=description, get=get, set=put, options=set())


class LEVELSMITH_PG_drawn_passage(bpy.types.PropertyGroup):
    first: StringProperty(options={"HIDDEN"})
    second: StringProperty(options={"HIDDEN"})
    extras: StringProperty(options={"HIDDEN"})
    extras_back: StringProperty(options={"HIDDEN"})
    direction: EnumProperty(
        name="Direction",
        description="The directions in which the player can use this passage",
        items=[
            ("BOTH", "Both Ways", "There and back", "ARROW_LEFTRIGHT", 0),
            ("FORTH", "One Way", "Only from the first room to the second", "FORWARD", 1),
            ("BACK", "One Way Back", "Only from the second room to the first", "BACK", 2),
            ("WINDOW", "Window", "The rooms see each other, with no way between", "HIDE_OFF", 3),
        ],
        **_EDITED,
    )
    label: StringProperty(
        name="There",
        description="What the player needs to go from the first room to the second, written as a label in a graph file",
        **_EDITED,
    )
    label_back: StringProperty(
        name="Back", description="What the player needs to go from the second room back to the first", **_EDITED
    )
    is_secret: _has_way_word("b", "Secret", "It is hidden behind a cracked wall")
    is_shuttered: _has_way_word("l", "Shutter", "It opens once the room is cleared")
    modules: StringProperty(
        name="Modules", description="The corridor modules that this passage may use, separated by commas", **_EDITED
    )
    tags: StringProperty(name="Tags", description="Use only corridor modules that have all of these tags", **_EDITED)
    plug: StringProperty(
        name="Plug",
        description="The plug (connector type) that the doors at both ends of this passage must have",
        **_EDITED,
    )


class LEVELSMITH_PG_design(bpy.types.PropertyGroup):
    is_design: BoolProperty(options={"HIDDEN"})
    rooms: CollectionProperty(type=LEVELSMITH_PG_drawn_room)
    passages: CollectionProperty(type=LEVELSMITH_PG_drawn_passage)
    scale: FloatProperty(default=1, options={"HIDDEN"}, description="Metres in a unit of its rooms' positions")
    extras: StringProperty(options={"HIDDEN"}, description="Its counts, and what else its file had, as JSON")
    last_id: IntProperty(options={"HIDDEN"}, description="No id is used twice, so a new room takes over nothing")
    room: IntProperty(default=-1, options={"HIDDEN"}, description="The selected one")
    passage: IntProperty(default=-1, options={"HIDDEN"}, description="The selected one")
    awaited_key: StringProperty(options={"HIDDEN"}, description="The key that goes in the next room to be clicked")
    mission: PointerProperty(type=quest.LEVELSMITH_PG_quest)
    patrolling: IntProperty(default=-1, options={"HIDDEN"}, description="The guard whose patrol is being drawn")
    stops: StringProperty(options={"HIDDEN"}, description="The rooms clicked for that patrol so far")
    file: StringProperty(options={"HIDDEN"}, description="The graph's file that it saves to")
    plan: PointerProperty(type=bpy.types.Object, options={"HIDDEN"}, description="The traced map that it came from")
    plan_file: StringProperty(options={"HIDDEN"}, description="The plan's file that it came from")
    origin: StringProperty(options={"HIDDEN"}, description="A digest of what it came from, as last read or written")
    origin_doors: IntProperty(options={"HIDDEN"}, description="How many doors that had")
    is_of_story: BoolProperty(options={"HIDDEN"}, description="Whether it came from the rooms under Storyboard")


CLASSES = (*quest.CLASSES, LEVELSMITH_PG_drawn_room, LEVELSMITH_PG_drawn_passage, LEVELSMITH_PG_design)
