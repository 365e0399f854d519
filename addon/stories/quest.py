"""A level of rooms as Blender properties, and as the tables of its file."""

# mypy: disable-error-code="valid-type, arg-type, misc"
import json
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty

from ...engine.stories.boards.lexicon import art_file
from ...engine.stories.rooms.names import pddl_name
from ...engine.stories.rooms.quest_file import QUEST_KEYS, QuestFile
from .state import ROOMS, board_of

_PAIRS = {"opens": ("first", "second"), "closes": ("first", "second"), "moves": ("thing", "second")}


def _quest_of(entry: Any) -> Any:
    return entry.id_data.levelsmith_story.quest


def _reference(label: str, description: str, *lists: str) -> Any:
    def names(entry: Any, context: bpy.types.Context, text: str) -> list[str]:
        members = [member for key in lists for member in getattr(_quest_of(entry), key)]
        return list(
            dict.fromkeys(filter(None, [one.name for one in members] + [getattr(one, "kind", "") for one in members]))
        )

    return StringProperty(name=label, description=description, search=names)


def _look(*kinds: str) -> Any:
    return StringProperty(
        name="Look",
        description="The bundled model. Without one, it is chosen by the name",
        search=lambda entry, context, text: [look for kind in kinds for look in art_file("words")[kind]],
    )


def _follow_renaming(entry: Any, context: bpy.types.Context) -> None:
    old, quest = entry.previous, _quest_of(entry)
    entry.previous = entry.name
    members = [member for key in QUEST_KEYS for member in getattr(quest, key)]
    if old and entry.name and all(member.name != old for member in members):
        if board := board_of(entry.id_data, ROOMS):
            board.rename(pddl_name(old), pddl_name(entry.name))
        for art in entry.id_data.levelsmith_story.art:
            art.target = pddl_name(entry.name) if pddl_name(art.target) == pddl_name(old) else art.target
        for member in members:
            for key in (
                "source",
                "to",
                "key",
                "switch",
                "within",
                "weakness",
                "wants",
                "what",
                "first",
                "second",
                "thing",
            ):
                if getattr(member, key, None) == old:
                    setattr(member, key, entry.name)


class _Named(bpy.types.PropertyGroup):
    name: StringProperty(
        name="Name",
        description="What it is called in captions. Its look follows from the name",
        update=_follow_renaming,
    )
    previous: StringProperty(options={"HIDDEN"})


class LEVELSMITH_PG_room(_Named):
    look: _look("sets")


class LEVELSMITH_PG_door(bpy.types.PropertyGroup):
    source: _reference("From", "The room on one side", "rooms")
    to: _reference("To", "The room on the other side", "rooms")
    key: _reference("Key", "The item, or kind of item, that unlocks it", "items")
    switch: _reference("Lever In", "The room of the lever that opens it", "rooms")
    one_way: BoolProperty(name="One Way", description="It cannot be passed backward", options=set())


class LEVELSMITH_PG_item(_Named):
    within: _reference(
        "In", "The room where it lies, or who has it. Without one, it is out of play", "rooms", "characters"
    )
    kind: StringProperty(name="Kind", description="Items of a kind stand in for each other, and as keys are used up")
    look: _look("props")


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
        ],
    )
    weakness: _reference("Weakness", "The item that defeats this enemy. Without one, bare hands do", "items")
    wants: _reference("Wants", "The item for which a friend trades, or an enemy stands aside", "items")
    look: _look("outfits", "creatures")


class LEVELSMITH_PG_event(_Named):
    effect: EnumProperty(
        name="Effect",
        description="What happens when the player waits",
        options=set(),
        items=[
            ("opens", "Opens a Door", "The door is barred until then"),
            ("closes", "Closes a Door", "The door is barred from then on"),
            ("moves", "Moves Something", "A character or an item goes to a room"),
        ],
    )
    first: _reference("From", "The room on one side of the door", "rooms")
    thing: _reference("What", "Who or what moves", "characters", "items")
    second: _reference("To", "The room on the other side, or the one moved to", "rooms")
    more: StringProperty(options={"HIDDEN"}, description="Further effects that a file gave it, as JSON")


class LEVELSMITH_PG_objective(bpy.types.PropertyGroup):
    do: EnumProperty(
        name="Do",
        description="What the player must do",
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
        QUEST_KEYS,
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
_FILE_KEYS = {"source": "from", "within": "in"}
_KEYS = {
    "rooms": ("name", "look"),
    "doors": ("source", "to", "key", "switch", "one_way"),
    "items": ("name", "within", "kind", "look"),
    "characters": ("name", "within", "role", "weakness", "wants", "look"),
    "events": ("name",),
    "objectives": ("do", "what"),
}
_REQUIRED = {"name", "source", "to", "what"}


class LEVELSMITH_PG_quest(bpy.types.PropertyGroup):
    title: StringProperty(
        name="Title",
        description="The heading of the storyboard",
    )
    shown: EnumProperty(
        name="List",
        description="Which part of the level is listed",
        items=[(key, key.title(), f"List the level's {key}") for key in QUEST_KEYS],
        options=set(),
    )
    row: IntProperty(name="Entry", description="The entry to edit", options=set())
    board: StringProperty(options={"HIDDEN"}, description="The other keys of the file that it came from, as JSON")


LEVELSMITH_PG_quest.__annotations__.update({key: CollectionProperty(type=kind) for key, kind in ENTRIES.items()})


def quest_table(quest: Any) -> dict[str, Any]:
    table = {"title": quest.title or "Level"} | json.loads(quest.board or "{}")
    for key, names in _KEYS.items():
        values = ([(name, getattr(entry, name)) for name in names] for entry in getattr(quest, key))
        table[key] = [
            {_FILE_KEYS.get(name, name): value for name, value in row if value or name in _REQUIRED} for row in values
        ]
    for row, event in zip(table["events"], quest.events, strict=True):
        pair = [getattr(event, name) for name in _PAIRS[event.effect]]
        row |= json.loads(event.more or "{}") | ({event.effect: pair} if any(pair) else {})
    return table


def fill_quest(quest: Any, level: QuestFile, board: dict[str, Any]) -> None:
    quest.title, quest.board = board.pop("title", ""), json.dumps(board)
    for key, names in _KEYS.items():
        getattr(quest, key).clear()
        for one in getattr(level, key):
            entry = getattr(quest, key).add()
            for name in names:
                setattr(entry, name, getattr(one, f"{_FILE_KEYS[name]}_" if name in _FILE_KEYS else name))
    for entry, event in zip(quest.events, level.events, strict=True):
        effects = {effect: pair for effect in _PAIRS if (pair := getattr(event, effect))}
        for effect in list(effects)[:1]:
            entry.effect = effect
            for name, value in zip(_PAIRS[effect], effects.pop(effect), strict=True):
                setattr(entry, name, value)
        entry.more = json.dumps(effects)
