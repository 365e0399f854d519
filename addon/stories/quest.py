"""A level of rooms as Blender properties."""

# mypy: disable-error-code="valid-type, arg-type, misc"
import csv
from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...engine.stories.boards.lexicon import art_file
from ...engine.stories.rooms.names import pddl_name
from ...engine.stories.rooms.quest_file import QUEST_LISTS
from ..designs.changes import changed
from .state import ROOMS, board_of

_NAMING = ("source", "to", "key", "switch", "within", "weakness", "wants", "what", "first", "second", "thing")
LISTING = ("patrol", "fooled_by", "only_for")
"""These have one name, and these several with commas between."""


def names_in(text: str) -> list[str]:
    """A name with a comma of its own is in quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip()]


def text_of(names: Iterable[str]) -> str:
    return ", ".join('"{}"'.format(name.replace('"', '""')) if set(name) & set(',"') else name for name in names)


def is_mission(entry: Any) -> bool:
    """Whether it belongs to a drawn design, whose rooms and doors are those that are drawn."""
    return isinstance(entry.id_data, bpy.types.Object)


def _quest_of(entry: Any) -> Any:
    return entry.id_data.levelsmith_design.mission if is_mission(entry) else entry.id_data.levelsmith_story.quest


def _edited(entry: Any, context: bpy.types.Context) -> None:
    if is_mission(entry):
        changed()


def _names(entry: Any, lists: Iterable[str]) -> list[str]:
    members = [member for key in lists for member in getattr(_quest_of(entry), key)]
    names = [one.name for one in members] + [getattr(one, "kind", "") for one in members]
    if is_mission(entry) and "rooms" in lists:
        names += [room.name.strip() or room.id for room in entry.id_data.levelsmith_design.rooms]
    return list(dict.fromkeys(filter(None, names)))


def name_list(label: str, description: str, *lists: str) -> Any:
    """Its search offers the list as it is, with one more."""

    def longer(entry: Any, context: bpy.types.Context, text: str) -> list[str]:
        known = _names(entry, lists)
        return [text_of([*(name for name in names_in(text) if name in known), more]) for more in known]

    return StringProperty(name=label, description=description, search=longer, update=_edited)


def flag(label: str, description: str) -> Any:
    return BoolProperty(name=label, description=description, options=set(), update=_edited)


def rename_in(members: Iterable[Any], old: str, new: str) -> None:
    for member in members:
        for key in _NAMING:
            if getattr(member, key, None) == old:
                setattr(member, key, new)
        for key in LISTING:
            if old in (names := names_in(getattr(member, key, ""))):
                setattr(member, key, text_of(new if name == old else name for name in names))


def entries_of(quest: Any) -> list[Any]:
    return [member for key in QUEST_LISTS for member in getattr(quest, key)]


def _reference(label: str, description: str, *lists: str) -> Any:
    return StringProperty(
        name=label, description=description, search=lambda entry, context, text: _names(entry, lists), update=_edited
    )


def _look(*kinds: str) -> Any:
    return StringProperty(
        name="Look",
        description="The bundled model. Without one, it is chosen by the name",
        search=lambda entry, context, text: [look for kind in kinds for look in art_file("words")[kind]],
        update=_edited,
    )


def _follow_renaming(entry: Any, context: bpy.types.Context) -> None:
    old, quest = entry.previous, _quest_of(entry)
    entry.previous = entry.name
    members = entries_of(quest)
    _edited(entry, context)
    if old and entry.name and all(member.name != old for member in members):
        if is_mission(entry):
            rename_in([*members, *entry.id_data.levelsmith_design.rooms], old, entry.name)
            return
        if board := board_of(entry.id_data, ROOMS):
            board.rename(pddl_name(old), pddl_name(entry.name))
        for art in entry.id_data.levelsmith_story.art:
            art.target = pddl_name(entry.name) if pddl_name(art.target) == pddl_name(old) else art.target
        rename_in(members, old, entry.name)


class _Named(bpy.types.PropertyGroup):
    name: StringProperty(
        name="Name",
        description="What it is called in captions. Its look follows from the name",
        update=_follow_renaming,
    )
    previous: StringProperty(options={"HIDDEN"})


class LEVELSMITH_PG_room(_Named):
    look: _look("sets")


ROOM_SETTINGS = {
    "only_for": name_list("Only For", "The disguises that let the player into this room", "items"),
    "hiding": flag("Hiding Place", "The player can hide here while a guard passes"),
    "noisy": flag("Noisy Floor", "A guard next door hears the player come in, and comes to look"),
    "alarm_switch": flag("Alarm Switch", "The alarm can be cut here"),
}
"""A drawn room has these too."""
LEVELSMITH_PG_room.__annotations__.update(ROOM_SETTINGS)


class LEVELSMITH_PG_door(bpy.types.PropertyGroup):
    source: _reference("From", "The room on one side", "rooms")
    to: _reference("To", "The room on the other side", "rooms")
    key: _reference("Key", "The item, or kind of item, that unlocks it", "items")
    switch: _reference("Lever In", "The room of the lever that opens it", "rooms")
    one_way: BoolProperty(name="One Way", description="It cannot be passed backward", options=set())


class LEVELSMITH_PG_item(_Named):
    within: _reference(
        "In", "The room or character that has this item. If empty, the item is out of play", "rooms", "characters"
    )
    kind: StringProperty(
        name="Kind",
        description="Items of the same kind are interchangeable, and are used up when they unlock a door",
        update=_edited,
    )
    look: _look("props")
    disguise: flag("Disguise", "The player can put it on, which takes a turn")
    lure: flag("Lure", "It can be thrown into the next room, and guards nearby go to look")
    alarmed: flag("Alarmed", "Taking it rings the alarm, after which no disguise fools anyone")


class LEVELSMITH_PG_character(_Named):
    within: _reference("In", "The room where they begin", "rooms")
    role: EnumProperty(
        name="Role",
        description="What this character is to the player",
        options=set(),
        items=[
            ("friend", "Friend", "Talks, and hands over what they have"),
            ("enemy", "Enemy", "Holds a room until beaten, bribed or slipped past"),
            ("captive", "Captive", "A friend who must first be freed"),
            ("player", "Player", "Takes every action"),
            ("guard", "Guard", "Walks a patrol, and catches a player in the same room"),
        ],
        update=_edited,
    )
    weakness: _reference("Weakness", "The item that defeats this enemy, or knocks out this guard", "items")
    wants: _reference("Wants", "The item that this friend takes in trade, or that bribes this enemy", "items")
    look: _look("outfits", "creatures")
    patrol: name_list("Patrol", "The rooms of the guard's patrol, one for each turn, repeated in a loop", "rooms")
    fooled_by: name_list("Fooled By", "The disguises that fool this guard", "items")


class LEVELSMITH_PG_event(_Named):
    effect: EnumProperty(
        name="Effect",
        description="What happens",
        update=_edited,
        options=set(),
        items=[
            ("opens", "Opens a Door", "The door is barred until then"),
            ("closes", "Closes a Door", "The door is barred from then on"),
            ("moves", "Moves Something", "A character or an item goes to a room"),
        ],
    )
    first: _reference("From", "The room on one side of the door", "rooms")
    thing: _reference("What", "Who or what moves", "characters", "items")
    second: _reference(
        "To", "The room on the other side of the door, or the room that the character or item moves to", "rooms"
    )
    at: IntProperty(
        name="Turn",
        description="The event happens at the end of this turn. With 0, it happens when the player waits for it",
        min=0,
        options=set(),
        update=_edited,
    )
    more: StringProperty(options={"HIDDEN"}, description="Further effects that a file gave it, as JSON")


class LEVELSMITH_PG_objective(bpy.types.PropertyGroup):
    do: EnumProperty(
        name="Do",
        description="What the player must do",
        update=_edited,
        options=set(),
        items=[
            ("reach", "Reach", "End in a room"),
            ("get", "Get", "End with an item"),
            ("defeat", "Defeat", "Beat an enemy"),
            ("meet", "Meet", "Talk to a friend"),
            ("satisfy", "Satisfy", "Bring someone what they want"),
            ("free", "Free", "Set a captive free"),
        ],
    )
    what: _reference("What", "The room, item or character", "rooms", "items", "characters")


ENTRIES = dict(
    zip(
        QUEST_LISTS,
        (
            LEVELSMITH_PG_room,
            LEVELSMITH_PG_door,
            LEVELSMITH_PG_item,
            LEVELSMITH_PG_character,
            LEVELSMITH_PG_event,
            LEVELSMITH_PG_objective,
        ),
        strict=True,
    )
)


class LEVELSMITH_PG_quest(bpy.types.PropertyGroup):
    title: StringProperty(
        name="Title",
        description="The heading of the storyboard",
        update=_edited,
    )
    deadline: IntProperty(
        name="Deadline",
        description="How many turns the player has to meet the objectives. 0 means no deadline",
        min=0,
        options=set(),
        update=_edited,
    )
    shown: EnumProperty(
        name="List",
        description="Which part of the level is listed",
        items=[(key, key.title(), f"List the level's {key}") for key in QUEST_LISTS],
        options=set(),
    )
    row: IntProperty(name="Entry", description="The entry to edit", options=set())
    board: StringProperty(options={"HIDDEN"}, description="The other keys of the file that it came from, as JSON")


LEVELSMITH_PG_quest.__annotations__.update({key: CollectionProperty(type=kind) for key, kind in ENTRIES.items()})


CLASSES = (*ENTRIES.values(), LEVELSMITH_PG_quest)
