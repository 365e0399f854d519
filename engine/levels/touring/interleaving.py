"""Opening locked doors in passing.

`explore` roams all of a region before it opens the next door, and so crosses a large level again for each lock.
Here the same doors are opened when the walker comes by with a key, wherever that leaves keys for all the others.
"""

from collections.abc import Iterator
from functools import cache

from ...model.design import Arc
from ..locks.exploring import Leg
from ..locks.play import Play, Situation

_LEAST_SAVING = 0.05
"""Of the doors passed. A route is planned better through a whole region, so a small saving would be lost again."""


def interleaved(play: Play, legs: list[Leg]) -> list[Leg]:
    """Legs that come to the same rooms, spend the same keys, and end in the same situation."""
    found, now = list[Leg](), play.start
    for run in _nested_runs(legs):
        found += _shortened(play, now, run)
        now = _after(play, now, run)
    return found


def _shortened(play: Play, now: Situation, run: list[Leg]) -> list[Leg]:
    # One leg has no door to open sooner.
    if len(run) == 1:
        return run
    plain = _Run(play, now, run).walk(is_eager=False)
    eager = _Run(play, now, run).walk(is_eager=True)
    if plain and eager and len(eager) < (1 - _LEAST_SAVING) * len(plain):
        return list(_legs_of(play, now, eager, run[-1].exit))
    return run


def _nested_runs(legs: list[Leg]) -> Iterator[list[Leg]]:
    """A run ends where there is no way back."""
    run: list[Leg] = []
    for leg in legs:
        if run and not set(run[-1].rooms).issubset(leg.rooms):
            yield run
            run = []
        run.append(leg)
    yield run


def _after(play: Play, now: Situation, legs: list[Leg]) -> Situation:
    """Once all in each leg is taken, and its exit is passed."""
    for leg in legs:
        now = play.after([leg.exit] if leg.exit else [], play.sweep(now).situation)
    return now


class _Run:
    """A walk that always heads for the nearest room that it has not been to, and takes dead ends first."""

    def __init__(self, play: Play, start: Situation, legs: list[Leg]) -> None:
        self._play = play
        self._start = start
        self._legs = legs
        self._leaps = [leg.exit for leg in legs[:-1] if leg.exit]
        self._opened_at_last = _after(play, start, legs[:-1]).opened
        self._unvisited = set(legs[-1].rooms) - {start.room}
        self._can_finish = cache(self._leaves_enough_keys)

    def walk(self, is_eager: bool) -> list[Arc] | None:
        """None if it gets stuck. Unless it `is_eager`, it finishes each leg's rooms before the next's."""
        now, way = self._start, list[Arc]()
        for leg in self._legs[-1:] if is_eager else self._legs:
            while wanted := self._unvisited.intersection(leg.rooms):
                # The goal comes last, where it can.
                more = self._way(now, wanted.difference(self._play.design.goals)) or self._way(now, wanted)
                if not more:
                    return None
                now, way = self._play.after(more, now), way + more
                self._unvisited.difference_update(arc.head for arc in more)
        if (last := self._legs[-1].exit) and last.tail != now.room:
            if not (more := self._way(now, {last.tail})):
                return None
            now, way = self._play.after(more, now), way + more
        return way if now.opened == self._opened_at_last else None

    def _way(self, now: Situation, wanted: set[int]) -> list[Arc]:
        """To the nearest of these rooms, and through no other that is unvisited."""
        ways, front = {now.room: list[Arc]()}, [now]
        while front and wanted:
            reached = []
            for here in front:
                for arc, there in self._play.steps(here):
                    if arc.head not in ways and self._may_pass(here, arc, there):
                        ways[arc.head] = [*ways[arc.tail], arc]
                        reached.append(there)
            if nearest := wanted.intersection(there.room for there in reached):
                return ways[min(sorted(nearest), key=self._rooms_beyond)]
            front = [there for there in reached if there.room not in self._unvisited]
        return []

    def _may_pass(self, here: Situation, arc: Arc, there: Situation) -> bool:
        if arc.door not in self._legs[-1].open or not self._play.is_two_way(there, arc):
            return False
        return there.opened == here.opened or self._can_finish(there.opened)

    def _leaves_enough_keys(self, opened: int) -> bool:
        """Whether the doors can still be opened in their first order, once these have taken a key each."""
        now = self._swept(self._start._replace(opened=opened))
        for leap in self._leaps:
            if self._play.keys(now) < 0:
                return False
            if not self._play.is_two_way(now, leap):
                if not (beyond := self._play.through(now, leap)):
                    return False
                now = self._swept(beyond)
        return self._play.keys(now) >= 0

    def _swept(self, now: Situation) -> Situation:
        """What is found in a region may open more of it."""
        while (swept := self._play.sweep(now).situation).taken != now.taken:
            now = swept
        return swept

    def _rooms_beyond(self, room: int) -> int:
        """How many unvisited rooms hang together with it."""
        rooms, known = [room], {room}
        for room in rooms:
            for arc in self._play.exits[room]:
                if arc.head in self._unvisited and arc.head not in known and arc.door in self._legs[-1].open:
                    known.add(arc.head)
                    rooms.append(arc.head)
        return len(rooms)


def _legs_of(play: Play, now: Situation, way: list[Arc], last: Arc | None) -> Iterator[Leg]:
    """A leg ends at each door that was not open when it began, since its own rooms may be taken in any order."""
    arrival, rooms = now._replace(taken=now.taken & ~(1 << now.room)), {now.room}
    for arc in way:
        before, now = now, play.after([arc], now)
        if play.is_two_way(arrival, arc):
            rooms.add(arc.head)
            continue
        yield _leg(play, arrival, rooms, arc)
        # What lies in the room beyond is not held until the next leg has walked up to it.
        arrival, rooms = now._replace(taken=before.taken), {now.room}
    yield _leg(play, arrival, rooms, last)


def _leg(play: Play, arrival: Situation, rooms: set[int], onward: Arc | None) -> Leg:
    arcs = (arc for room in rooms for arc in play.exits[room] if arc.head in rooms)
    return Leg(tuple(sorted(rooms)), frozenset(arc.door for arc in arcs if play.is_two_way(arrival, arc)), onward)
