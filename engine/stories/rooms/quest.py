"""A design with what happens in it: items, characters, events and objectives. It needs no PDDL."""

from dataclasses import dataclass
from typing import Any, Literal

from ...model.design import Design
from .names import pddl_name

TARGETS = {
    "reach": "room",
    "get": "item",
    "defeat": "character",
    "meet": "character",
    "satisfy": "character",
    "free": "character",
}
"""What each kind of objective names."""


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
    """Without objectives, the design's own keys, foes and goals are all that there is to play."""

    design: Design
    items: tuple[Item, ...] = ()
    characters: tuple[Character, ...] = ()
    events: tuple[Event, ...] = ()
    objectives: tuple[Objective, ...] = ()

    def board_tables(self) -> dict[str, Any]:
        """Its cast, with names as they were typed, to lay under the artist's own board."""
        cast = {}
        for kind, members in (("place", self.design.rooms), ("item", self.items), ("character", self.characters)):
            for one in members:
                is_plain = one.name == one.name.lower() and one.name.isascii()
                cast[pddl_name(one.name)] = {"kind": kind, "label": "" if is_plain else one.name, "look": one.look}
        cast |= {pddl_name(event.name): {"kind": "other", "label": event.name} for event in self.events}
        return {"cast": cast, "hero": next(pddl_name(one.name) for one in self.characters if one.role == "player")}
