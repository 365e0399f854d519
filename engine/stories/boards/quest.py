"""A level as rooms, doors, items, characters, events and objectives, which needs no PDDL."""

from dataclasses import dataclass, fields
from typing import Literal


@dataclass(frozen=True)
class Room:
    name: str
    look: str = ""


@dataclass(frozen=True)
class Door:
    from_: str
    to: str
    key: str = ""
    """An item, or a kind of item."""
    switch: str = ""
    """The room of the lever that opens it."""
    one_way: bool = False


@dataclass(frozen=True)
class Item:
    name: str
    in_: str = ""
    """A room or a character. Without one, it is out of play."""
    kind: str = ""
    """Items of a kind stand in for each other, and as keys are used up."""
    look: str = ""


@dataclass(frozen=True)
class Character:
    name: str
    in_: str = ""
    role: Literal["player", "friend", "enemy", "captive"] = "friend"
    weakness: str = ""
    """The item that defeats an enemy."""
    wants: str = ""
    """The item for which a friend trades, or an enemy stands aside."""
    look: str = ""


@dataclass(frozen=True)
class Event:
    name: str
    opens: tuple[str, str] | None = None
    closes: tuple[str, str] | None = None
    moves: tuple[str, str] | None = None
    """A character or an item, and the room that it goes to."""


@dataclass(frozen=True)
class Objective:
    do: Literal["reach", "get", "defeat", "meet", "satisfy", "free"]
    what: str


@dataclass(frozen=True)
class Quest:
    rooms: tuple[Room, ...] = ()
    doors: tuple[Door, ...] = ()
    items: tuple[Item, ...] = ()
    characters: tuple[Character, ...] = ()
    events: tuple[Event, ...] = ()
    objectives: tuple[Objective, ...] = ()


QUEST_KEYS = tuple(field.name for field in fields(Quest))
