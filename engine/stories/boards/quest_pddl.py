"""A level of rooms as a PDDL problem for the bundled library of actions."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...json_files import suggestion
from ..pddl.model import Fact, Level, written
from ..pddl.reading import read_level
from ..pddl.syntax import folded, read_source
from .quest import Character, Quest

_GOALS = {
    "reach": ("at", "room"),
    "get": ("has", "item"),
    "defeat": ("defeated", "character"),
    "meet": ("met", "character"),
    "satisfy": ("satisfied", "character"),
    "free": ("freed", "character"),
}
_LIMITS = {"rooms": 1000, "doors": 4000, "items": 1000, "characters": 150, "events": 50}


def pddl_name(name: str) -> str:
    """Whatever the artist types stays one name."""
    return re.sub(r"[\s()?;:\0\ufffd-]+", "-", folded(name)).strip("-")


def quest_level(quest: Quest, domain: Path, file: str) -> Level:
    level = read_level(read_source(domain), quest_problem(quest, file), domain.name, file)
    return dataclasses.replace(level, is_generated=True)


def quest_problem(quest: Quest, file: str) -> str:
    problem = _Problem(_with_player(quest), file)
    start = list(problem.facts())
    # What events touch has a second type, which keeps the library's wait from ranging over every pair of rooms.
    second = {name: "gated" for fact in start if fact[0] in ("bars", "unbars") for name in fact[2:]}
    second |= {fact[2]: "mover" for fact in start if fact[0] == "brings"}
    kinds = {
        name: f"(either {kind} {second[name]})" if name in second else kind for name, kind in problem.kinds.items()
    }
    objects = "".join(f"\n    {name} - {kind}" for name, kind in kinds.items())
    facts, goals = (
        "".join(f"\n    {written(fact)}" for fact in dict.fromkeys(part)) for part in (start, problem.goals())
    )
    return (
        f"(define (problem {pddl_name(Path(file).stem) or 'level'}) (:domain quest)\n"
        f"  (:objects{objects})\n  (:init{facts})\n  (:goal (and{goals})))\n"
    )


def quest_board(quest: Quest) -> dict[str, Any]:
    """The cast, with names as they were typed."""
    quest, cast = _with_player(quest), {}
    for kind, members in (("place", quest.rooms), ("item", quest.items), ("character", quest.characters)):
        for one in members:
            label = one.name if one.name != one.name.lower() or not one.name.isascii() else ""
            cast[pddl_name(one.name)] = {"kind": kind, "label": label, "look": one.look}
    cast |= {pddl_name(event.name): {"kind": "other", "label": event.name} for event in quest.events}
    return {"cast": cast, "hero": next(pddl_name(one.name) for one in quest.characters if one.role == "player")}


def _with_player(quest: Quest) -> Quest:
    if any(one.role == "player" for one in quest.characters):
        return quest
    return dataclasses.replace(quest, characters=(Character("hero", role="player"), *quest.characters))


class _Problem:
    def __init__(self, quest: Quest, file: str) -> None:
        self._quest, self._file = quest, file
        self.kinds: dict[str, str] = {}
        lists: dict[str, tuple[Any, ...]] = {
            "room": quest.rooms,
            "item": quest.items,
            "character": quest.characters,
            "event": quest.events,
        }
        for key, most in _LIMITS.items():
            if len(getattr(quest, key)) > most:
                raise InputError(f"{file} is past the limit of {most:,} {key}.")
        for kind, members in lists.items():
            for one in members:
                if not pddl_name(one.name) or pddl_name(one.name) in self.kinds:
                    raise InputError(f'{file}: the {kind} "{one.name}" needs a name that nothing else has.')
                self.kinds[pddl_name(one.name)] = kind
        players = [one for one in quest.characters if one.role == "player"]
        if len(players) > 1 or not quest.rooms or not quest.objectives:
            raise InputError(f"{file} needs at least one room and one objective, and at most one player.")
        self._player = pddl_name(players[0].name)

    def facts(self) -> Iterator[Fact]:
        yield "player", self._player
        yield from itertools.chain(self._doors(), self._items(), self._characters(), self._events())

    def goals(self) -> Iterator[Fact]:
        for objective in self._quest.objectives:
            predicate, kind = _GOALS[objective.do]
            target = self._named(objective.what, f'the objective "{objective.do}"', kind)
            yield (predicate, self._player, target) if objective.do in ("reach", "get") else (predicate, target)

    def _named(self, name: str, owner: str, *kinds: str) -> str:
        if self.kinds.get(pddl_name(name)) not in kinds:
            known = [other for other, kind in self.kinds.items() if kind in kinds]
            raise InputError(
                f'{self._file}: {owner} names "{name}", which is no {" or ".join(kinds)}; {suggestion(name, known)}'
            )
        return pddl_name(name)

    def _any_of(self, name: str, owner: str) -> list[str]:
        """The item of this name, or those of this kind."""
        of_kind = [
            pddl_name(item.name) for item in self._quest.items if item.kind and pddl_name(item.kind) == pddl_name(name)
        ]
        return of_kind or ([self._named(name, owner, "item")] if name else [])

    def _doors(self) -> Iterator[Fact]:
        for door in self._quest.doors:
            owner = f"the door from {door.from_} to {door.to}"
            ends = self._named(door.from_, owner, "room"), self._named(door.to, owner, "room")
            for way in (ends,) if door.one_way else (ends, ends[::-1]):
                yield "door", *way
                yield from [("locked", *way)] * bool(door.key or door.switch)
                yield from (("opens", key, *way) for key in self._any_of(door.key, owner))
            if door.switch:
                yield "lever", self._named(door.switch, owner, "room"), *ends

    def _items(self) -> Iterator[Fact]:
        for item in self._quest.items:
            name = pddl_name(item.name)
            yield from [("single-use", name)] * bool(item.kind)
            if item.in_:
                holder = self._named(item.in_, f'"{item.name}"', "room", "character")
                yield ("at", name, holder) if self.kinds[holder] == "room" else ("has", holder, name)

    def _characters(self) -> Iterator[Fact]:
        for one in self._quest.characters:
            name, owner = pddl_name(one.name), f'"{one.name}"'
            if room := one.in_ or (self._quest.rooms[0].name if one.role == "player" else ""):
                yield "at", name, self._named(room, owner, "room")
            if one.role == "enemy":
                yield from [("hostile", name), ("enemy", name), *[("weak", name)] * (not one.weakness)]
            yield from [("captive", name)] * (one.role == "captive")
            yield from (("beats", item, name) for item in self._any_of(one.weakness, owner))
            yield from (("wants", name, item) for item in self._any_of(one.wants, owner))
            yield from [("asking", name)] * bool(one.wants)

    def _events(self) -> Iterator[Fact]:
        names = [pddl_name(event.name) for event in self._quest.events]
        yield from (("due", name) for name in names[:1])
        yield from (("follows", later, earlier) for earlier, later in itertools.pairwise(names))
        doors = {fact[1:] for fact in self._doors() if fact[0] == "door"}
        for name, event in zip(names, self._quest.events, strict=True):
            owner = f'the event "{event.name}"'
            for predicate, rooms in (("unbars", event.opens), ("bars", event.closes)):
                ends = tuple(self._named(room, owner, "room") for room in rooms or ())
                ways = sorted(doors & {ends, ends[::-1]})
                if ends and not ways:
                    raise InputError(f"{self._file}: {owner} needs a door between {ends[0]} and {ends[1]}; add one.")
                yield from ((predicate, name, *way) for way in ways)
                closed_before = any(
                    set(map(pddl_name, one.closes or ())) == set(ends)
                    for one in self._quest.events[: names.index(name)]
                )
                yield from (("barred", *way) for way in ways if predicate == "unbars" and not closed_before)
            if event.moves:
                thing, room = event.moves
                yield "disturbs", name, pddl_name(thing)
                yield "brings", name, self._named(thing, owner, "character", "item"), self._named(room, owner, "room")
