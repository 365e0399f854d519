"""Between a level of rooms in Blender's properties and the tables of its file."""

import json
from collections.abc import Iterable
from typing import Any

from ...engine.stories.rooms.quest_file import QuestFile
from .quest import LISTING, ROOM_SETTINGS, names_in, text_of

_PAIRS = {"opens": ("first", "second"), "closes": ("first", "second"), "moves": ("thing", "second")}
_FILE_KEYS = {"source": "from", "within": "in"}
_KEYS = {
    "rooms": ("name", "look", *ROOM_SETTINGS),
    "doors": ("source", "to", "key", "switch", "one_way"),
    "items": ("name", "within", "kind", "look", "disguise", "lure", "alarmed"),
    "characters": ("name", "within", "role", "weakness", "wants", "look", "patrol", "fooled_by"),
    "events": ("name", "at"),
    "objectives": ("do", "what"),
}
_REQUIRED = {"name", "source", "to", "what"}


def row_of(entry: Any, names: Iterable[str]) -> dict[str, Any]:
    """What only another role would use is left out."""
    unused = {"guard": ("wants",)}.get(getattr(entry, "role", "guard"), ("patrol", "fooled_by"))
    values = {name: getattr(entry, name) for name in names if name not in unused}
    values = {name: names_in(value) if name in LISTING else value for name, value in values.items()}
    return {_FILE_KEYS.get(name, name): value for name, value in values.items() if value or name in _REQUIRED}


def fill_entry(entry: Any, source: Any, names: Iterable[str]) -> None:
    for name in names:
        value = getattr(source, f"{_FILE_KEYS[name]}_" if name in _FILE_KEYS else name)
        if value is not None:
            setattr(entry, name, text_of(value) if name in LISTING else value)


def quest_table(quest: Any) -> dict[str, Any]:
    table = {"title": quest.title or "Level"} | json.loads(quest.board or "{}")
    for key, names in _KEYS.items():
        table[key] = [row_of(entry, names) for entry in getattr(quest, key)]
    table |= {"deadline": quest.deadline} if quest.deadline else {}
    for row, event in zip(table["events"], quest.events, strict=True):
        pair = [getattr(event, name) for name in _PAIRS[event.effect]]
        row |= json.loads(event.more or "{}") | ({event.effect: pair} if any(pair) else {})
    return table


def fill_quest(quest: Any, level: QuestFile, board: dict[str, Any]) -> None:
    quest.title, quest.board = board.pop("title", ""), json.dumps(board)
    for key, names in _KEYS.items():
        getattr(quest, key).clear()
        for one in getattr(level, key):
            fill_entry(getattr(quest, key).add(), one, names)
    quest.deadline = level.deadline or 0
    for entry, event in zip(quest.events, level.events, strict=True):
        effects = {effect: pair for effect in _PAIRS if (pair := getattr(event, effect))}
        for effect in list(effects)[:1]:
            entry.effect = effect
            for name, value in zip(_PAIRS[effect], effects.pop(effect), strict=True):
                setattr(entry, name, value)
        entry.more = json.dumps(effects)
