"""The situations that a player can be in. Whatever lies in a room is taken on entering it.

Taking never hurts, and a door that is open both ways stays so. A player who roams a *region*, the rooms behind such
doors, therefore loses nothing, and a search may go from one swept region to the next rather than room by room.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...model.design import Arc, Design
from ...model.labels import SMALL_KEY, Key


class Situation(NamedTuple):
    room: int
    taken: int
    """A bit for each room whose keys are held."""
    opened: int
    """A bit for each door on which a small key was spent."""


class Sweep(NamedTuple):
    """The situation once all of a region has been visited, told from its first room."""

    situation: Situation
    rooms: tuple[int, ...]


class Play:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.exits = design.exits
        wanted = {key for arc in design.arcs for key in arc.keys}
        self._bits = [bool(wanted.intersection(room.things)) << number for number, room in enumerate(design.rooms)]
        self.start = Situation(design.start, self._bits[design.start], 0)
        self._holders = [number for number, bit in enumerate(self._bits) if bit]
        self._two_way_exits = [list(self._two_way(exits)) for exits in design.exits]
        self.held = lru_cache(50_000)(self._held)

    def _two_way(self, exits: Iterable[Arc]) -> Iterator[tuple[int, int, frozenset[Key]]]:
        """Where each leads, its door's bit if it takes a small key, and all that it needs in either direction."""
        for arc in exits:
            if back := self.design.back(arc):
                yield arc.head, (arc.is_locked or back.is_locked) << arc.door, arc.needs | back.needs

    def _held(self, taken: int) -> tuple[int, frozenset[Key]]:
        """How many small keys were found, and the labels of all that was."""
        things = [word for room in self._holders if taken >> room & 1 for word in self.design.rooms[room].things]
        return things.count(SMALL_KEY), frozenset(things)

    def keys(self, now: Situation) -> int:
        return self.held(now.taken)[0] - now.opened.bit_count()

    def takes_key(self, now: Situation, arc: Arc) -> bool:
        return arc.is_locked and not now.opened >> arc.door & 1

    def is_open(self, now: Situation, arc: Arc | None) -> bool:
        return arc is not None and not self.takes_key(now, arc) and arc.needs <= self.held(now.taken)[1]

    def is_two_way(self, now: Situation, arc: Arc) -> bool:
        return self.is_open(now, arc) and self.is_open(now, self.design.back(arc))

    def through(self, now: Situation, arc: Arc) -> Situation | None:
        spends = self.takes_key(now, arc)
        if (spends and not self.keys(now)) or (arc.needs and not arc.needs <= self.held(now.taken)[1]):
            return None
        return Situation(arc.head, now.taken | self._bits[arc.head], now.opened | spends << arc.door)

    def steps(self, now: Situation) -> Iterator[tuple[Arc, Situation]]:
        return ((arc, after) for arc in self.exits[now.room] if (after := self.through(now, arc)))

    def sweep(self, now: Situation) -> Sweep:
        """The region is the one that is open on arrival. What is found in it may open more."""
        rooms, seen, taken = [now.room], {now.room}, now.taken
        held, shut = self.held(now.taken)[1], ~now.opened
        # This is `is_two_way` written out, since a search spends most of its time here.
        for room in rooms:
            taken |= self._bits[room]
            for head, lock, needs in self._two_way_exits[room]:
                if head not in seen and not lock & shut and needs <= held:
                    rooms.append(head)
                    seen.add(head)
        return Sweep(Situation(min(rooms), taken, now.opened), tuple(sorted(rooms)))

    def leaps(self, swept: Sweep, wasteful: bool = False) -> Iterator[tuple[Arc, Situation]]:
        """The ways out of a region; and, if `wasteful`, the locked doors inside it."""
        inside = set(swept.rooms)
        for arc in (arc for room in swept.rooms for arc in self.exits[room]):
            is_leap = arc.head not in inside or (wasteful and self.takes_key(swept.situation, arc))
            if is_leap and (after := self.through(swept.situation, arc)):
                yield arc, after

    def is_won(self, swept: Sweep) -> bool:
        return any(self.design.rooms[room].is_goal for room in swept.rooms)

    def walk(self, leaps: list[Arc], to_goal: bool) -> list[Arc]:
        """Room by room: all that lies in each region, the nearest first, and then the leap out of it."""
        return self.walk_to(leaps, set(self.design.goals) if to_goal else None)

    def walk_to(self, leaps: list[Arc], rooms: set[int] | None) -> list[Arc]:
        """The same, and then on to the nearest of these rooms."""
        now, way = self.start, list[Arc]()
        for leap in [*leaps, None] if rooms else leaps:
            arrival = now
            while leap and (more := self._nearest(arrival, now.room, lambda room: bool(self._bits[room] & ~now.taken))):  # noqa: B023
                now, way = self.after(more, now), way + more
            ends = {leap.tail} if leap else rooms or set()
            more = self._nearest(arrival, now.room, ends.__contains__) + ([leap] if leap else [])
            now, way = self.after(more, now), way + more
        return way

    def after(self, way: list[Arc], now: Situation) -> Situation:
        for arc in way:
            following = self.through(now, arc)
            assert following is not None
            now = following
        return now

    def _nearest(self, arrival: Situation, start: int, is_wanted: Callable[[int], bool]) -> list[Arc]:
        ways, waiting = {start: list[Arc]()}, deque([start])
        while waiting and not is_wanted(waiting[0]):
            for arc in self.exits[waiting.popleft()]:
                if arc.head not in ways and self.is_two_way(arrival, arc):
                    ways[arc.head] = [*ways[arc.tail], arc]
                    waiting.append(arc.head)
        return ways[waiting[0]] if waiting else []
