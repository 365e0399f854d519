"""A quest as a PDDL problem: the one way from rooms and doors to PDDL.

There are two libraries of actions, since the rules of play differ. In a story, an enemy holds its room and the player
talks, trades and sneaks; in a graph with locks, the player runs past foes, and doors may need several things at once.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...model.design import Arc, Design
from ...model.labels import Key
from ...model.markers import FOE_KINDS
from ...templates import FOLDER
from ..pddl.model import Fact, written
from .heist import heist_facts
from .names import numbered_door, numbered_room, pddl_name, power_name, things_in
from .quest import HERO, Quest

LIBRARY = FOLDER / "stories" / "library"
_TYPES = {"key": "key", "boss-key": "prize", "item": "prize", "switch": "switch", "goal": "treasure"}
_ACHIEVED = {"defeat": "defeated", "meet": "met", "satisfy": "satisfied", "free": "freed"}


@dataclass(frozen=True)
class Rules:
    """One library of actions."""

    name: str
    domain: Path
    board: Path
    way: str
    """Its predicate for a way from one room to another."""


STORY_RULES = Rules("quest", LIBRARY / "domain.pddl", LIBRARY / "board.toml", "door")
LOCK_RULES = Rules("locks", LIBRARY / "locks.pddl", LIBRARY / "locks.toml", "way")


def rules_of(quest: Quest) -> Rules:
    return STORY_RULES if quest.objectives else LOCK_RULES


def problem_text(quest: Quest, name: str = "level") -> str:
    problem = _Problem(quest)
    facts = list(dict.fromkeys(problem.facts()))
    objects = "".join(f"\n    {name} - {kind}" for name, kind in problem.objects(facts).items())
    start = "".join(f"\n    {written(fact)}" for fact in facts)
    goals = "".join(f"\n    {written(fact)}" for fact in dict.fromkeys(problem.goals()))
    goals += "\n    (not (lost))" * quest.is_timed
    return (
        f"(define (problem {pddl_name(name) or 'level'}) (:domain {rules_of(quest).name})\n"
        f"  (:objects{objects})\n  (:init{start})\n  (:goal (and{goals})))\n"
    )


def is_shut_until_cleared(design: Design, arc: Arc) -> bool:
    """A boss shuts every door of its room."""
    return arc.is_shuttered or design.rooms[arc.tail].foe == "boss"


class _Problem:
    """A quest has only some of these things. What it lacks gives no facts."""

    def __init__(self, quest: Quest) -> None:
        self._quest = quest
        self._design = quest.design
        self._is_story = rules_of(quest) is STORY_RULES
        rooms = quest.design.rooms
        self._rooms = [pddl_name(room.name) if self._is_story else numbered_room(n) for n, room in enumerate(rooms)]
        self._player = quest.player
        self._things = (
            [] if self._is_story else [(n, one) for n in range(len(rooms)) for one in things_in(quest.design, n)]
        )

    def objects(self, facts: list[Fact]) -> dict[str, str]:
        """Each with its type."""
        quest = self._quest
        types = dict.fromkeys(self._rooms, "room")
        for kind, members in (("item", quest.items), ("character", quest.characters), ("event", quest.events)):
            types |= {pddl_name(one.name): kind for one in members}
        if not self._is_story:
            types |= {HERO: "player", "blade": "item"}
        types |= {thing.name: _TYPES.get(thing.mark.kind, "foe") for _, thing in self._things}
        types |= {fact[-1]: "power" for fact in facts if fact[0] in ("gives", "needs")}
        types |= {fact[1]: "door" for fact in facts if fact[0] == "joins"}
        # What events touch has a second type, which keeps the library's wait from ranging over every pair of rooms.
        second = {name: "gated" for fact in facts if fact[0] in ("bars", "unbars") for name in fact[2:]}
        second |= {fact[2]: "mover" for fact in facts if fact[0] == "brings"}
        return {name: f"(either {kind} {second[name]})" if name in second else kind for name, kind in types.items()}

    def facts(self) -> Iterator[Fact]:
        if self._is_story:
            yield "player", self._player
        else:
            yield "at", HERO, self._rooms[self._design.start]
            yield "has", HERO, "blade"
        for arc in self._design.arcs:
            yield from self._way(arc)
        yield from itertools.chain(self._contents(), self._items(), self._characters(), self._events())
        yield from heist_facts(self._quest)

    def goals(self) -> Iterator[Fact]:
        if not self._is_story:
            yield ("won",)
        for objective in self._quest.objectives:
            target = pddl_name(objective.what)
            if objective.do in _ACHIEVED:
                yield _ACHIEVED[objective.do], target
            else:
                yield "at" if objective.do == "reach" else "has", self._player, target

    def _way(self, arc: Arc) -> Iterator[Fact]:
        design = self._design
        ends = self._rooms[arc.tail], self._rooms[arc.head]
        back = design.back(arc)
        yield rules_of(self._quest).way, *ends
        if arc.is_locked or arc.opened_by or arc.lever is not None:
            yield "locked", *ends
        yield from (("opens", item, *ends) for item in self._quest.any_of(arc.opened_by))
        if arc.lever is not None:
            # A lever opens both ways at once, and is told by the door's own direction.
            yield "lever", self._rooms[arc.lever], *(self._rooms[end] for end in design.doors[arc.door].ends)
        if arc.keys:
            yield "joins", numbered_door(arc.door), *ends
        if arc.needs:
            yield "barred", *ends
        if arc.needs and back and back.needs == arc.needs:
            yield "barred-alike", *ends
        yield from (("needs", *ends, power_name(key)) for key in sorted(arc.needs))
        if arc.is_walled:
            yield "walled", *ends
        if is_shut_until_cleared(design, arc):
            yield "shutter", *ends

    def _contents(self) -> Iterator[Fact]:
        for room, thing in self._things:
            yield "at", thing.name, self._rooms[room]
            if thing.mark.kind in FOE_KINDS:
                yield "guarded", self._rooms[room]
            elif thing.mark.kind in ("boss-key", "item", "switch"):
                yield "gives", thing.name, power_name(Key(thing.mark.label))

    def _items(self) -> Iterator[Fact]:
        rooms = set(self._rooms)
        for item in self._quest.items:
            name, holder = pddl_name(item.name), pddl_name(item.in_)
            if item.kind:
                yield "single-use", name
            if item.in_:
                yield ("at", name, holder) if holder in rooms else ("has", holder, name)

    def _characters(self) -> Iterator[Fact]:
        for one in self._quest.characters:
            name = pddl_name(one.name)
            if one.role == "player":
                yield "at", name, self._rooms[self._design.start]
            elif one.in_ and one.role != "guard":
                yield "at", name, pddl_name(one.in_)
            if one.role == "enemy":
                yield "hostile", name
                yield "enemy", name
            if one.role == "enemy" and not one.weakness:
                yield "weak", name
            if one.role == "captive":
                yield "captive", name
            yield from (("beats", item, name) for item in self._quest.any_of(one.weakness))
            yield from (("wants", name, item) for item in self._quest.any_of(one.wants))
            if one.wants:
                yield "asking", name

    def _events(self) -> Iterator[Fact]:
        events = sorted(self._quest.events, key=lambda event: event.at or 0)
        names = [pddl_name(event.name) for event in events]
        awaited = [name for name, event in zip(names, events, strict=True) if not event.at]
        yield from (("due", name) for name in awaited[:1])
        yield from (("follows", later, earlier) for earlier, later in itertools.pairwise(awaited))
        yield from (("scheduled", name) for name in names[len(awaited) :])
        ways = {(self._rooms[arc.tail], self._rooms[arc.head]) for arc in self._design.arcs}

        def between(rooms: tuple[str, str] | None) -> list[tuple[str, str]]:
            ends = tuple(map(pddl_name, rooms or ()))
            return sorted(ways & {ends, ends[::-1]})

        closed_before: set[tuple[str, str]] = set()
        for name, event in zip(names, events, strict=True):
            yield from (("unbars", name, *way) for way in between(event.opens))
            # A door that an event opens is barred from the start, unless an earlier event bars it.
            yield from (("barred", *way) for way in between(event.opens) if way not in closed_before)
            yield from (("bars", name, *way) for way in between(event.closes))
            closed_before.update(between(event.closes))
            if event.moves:
                thing, room = map(pddl_name, event.moves)
                yield "disturbs", name, thing
                yield "brings", name, thing, room
