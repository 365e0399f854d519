"""A design with what happens in it: items, characters, events and objectives. It needs no PDDL."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from ...model.design import Design
from .names import label_for, pddl_name

HERO = "hero"
"""The player of a level that names none."""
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
class RoomEntry:
    name: str
    look: str = ""
    only_for: tuple[str, ...] = ()
    """The disguises without which the player is not let in."""
    hiding: bool = False
    noisy: bool = False
    """A guard next door hears the player come in."""
    alarm_switch: bool = False


@dataclass(frozen=True)
class Item:
    name: str
    in_: str = ""
    """A room or a character. Without one, it is out of play."""
    kind: str = ""
    """Items of a kind stand in for each other, and as keys are used up."""
    look: str = ""
    disguise: bool = False
    lure: bool = False
    """It can be thrown into the next room, to draw guards there."""
    alarmed: bool = False


@dataclass(frozen=True)
class Character:
    name: str
    in_: str = ""
    role: Literal["player", "friend", "enemy", "captive", "guard"] = "friend"
    weakness: str = ""
    """The item that defeats an enemy, or knocks out a guard."""
    wants: str = ""
    """The item for which a friend trades, or an enemy stands aside."""
    look: str = ""
    patrol: tuple[str, ...] = ()
    fooled_by: tuple[str, ...] = ()

    @property
    def round(self) -> tuple[str, ...]:
        """A guard with no patrol stands still."""
        return self.patrol or (self.in_,)


@dataclass(frozen=True)
class Event:
    name: str
    opens: tuple[str, str] | None = None
    closes: tuple[str, str] | None = None
    moves: tuple[str, str] | None = None
    """A character or an item, and the room that it goes to."""
    at: int | None = None
    """The turn at whose end it comes. Without one, it comes when the player waits for it."""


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
    rooms: tuple[RoomEntry, ...] = ()
    deadline: int | None = None

    @property
    def player(self) -> str:
        return next((pddl_name(one.name) for one in self.characters if one.role == "player"), HERO)

    @property
    def guards(self) -> list[Character]:
        return [one for one in self.characters if one.role == "guard"]

    @property
    def is_timed(self) -> bool:
        """Whether it has anything of a heist, so that each step is a turn."""
        return (
            self.deadline is not None
            or bool(self.guards)
            or any(event.at for event in self.events)
            or any(item.disguise or item.alarmed for item in self.items)
        )

    def any_of(self, *names: str) -> list[str]:
        """For each name, the items of that kind, or else the item so called."""
        found = []
        for name in filter(None, map(pddl_name, names)):
            found += [pddl_name(item.name) for item in self.items if pddl_name(item.kind) == name] or [name]
        return found

    def board_tables(self) -> dict[str, Any]:
        """Its cast, with names as they were typed, to lay under the artist's own board."""
        cast = {}
        for kind, members in (("place", self.design.rooms), ("item", self.items), ("character", self.characters)):
            for one in members:
                # A character's plain name may be a noun or a proper name, which the lexicon tells apart.
                is_plain = kind == "character" and one not in self.guards and re.fullmatch("[a-z0-9 ]+", one.name)
                label = "" if is_plain else label_for(one.name)
                if isinstance(one, Item) and one.kind and re.fullmatch(rf"{re.escape(one.kind)} \d+", one.name):
                    label = label_for(one.kind)
                cast[pddl_name(one.name)] = {"kind": kind, "label": label, "name": one.name, "look": one.look}
        cast |= {pddl_name(event.name): {"kind": "other", "label": event.name} for event in self.events}
        return {"cast": cast, "hero": self.player}
