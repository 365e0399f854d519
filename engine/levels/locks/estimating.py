"""How many doors are still to go, at least: the heuristic of the search for the shortest solution.

It is a pattern database (Culberson and Schaeffer, 1998). In the pattern, the only locks are those of a few keys that
no solution can do without. A player who is short of small keys must also go round by one of the rooms that have them.
"""

import heapq
import math
from collections import defaultdict

from ...model.labels import SMALL_KEY
from .play import Play, Situation
from .reaching import possible_rooms

_MOST_ENTRIES = 60_000
"""In all tables. Each key of the pattern doubles them."""
_Place = tuple[int, int]
"""A room, and a bit for each key of the pattern that is held."""


class MovesLeft:
    def __init__(self, play: Play) -> None:
        design = play.design
        self._play = play

        def is_needed(doors: set[int]) -> bool:
            return possible_rooms(design, doors).isdisjoint(design.goals)

        small_locks = {arc.door for arc in design.arcs if arc.is_locked}
        # A door that is locked on one side only may be needed, and yet take no key.
        both_ways = {door for door in small_locks if all(lock.is_locked for lock in design.doors[door].locks if lock)}
        self._needed_locks = sum(1 << door for door in both_ways if is_needed({door}))
        holders = design.holding(SMALL_KEY) if self._needed_locks else []
        if len(design.rooms) * len(holders) > _MOST_ENTRIES:
            holders, self._needed_locks = [], 0

        lasting = sorted({key for arc in design.arcs for key in arc.needs})
        pattern = [key for key in lasting if is_needed({arc.door for arc in design.arcs if key in arc.needs})]
        most = int(math.log2(max(_MOST_ENTRIES / len(design.rooms) / (1 + len(holders)), 1)))
        self._bits = {key: 1 << bit for bit, key in enumerate(pattern[:most])}
        self._before = self._steps_back()
        masks = range(1 << len(self._bits))
        self._to_goal = self._distances({(goal, mask): 0 for goal in design.goals for mask in masks})
        self._by_holder = {
            room: self._distances({(room, mask): self._to_goal.get((room, mask), math.inf) for mask in masks})
            for room in holders
        }

    def __call__(self, now: Situation) -> float:
        play = self._play
        place = now.room, self._mask(play.held(now.taken)[1])
        short = (self._needed_locks & ~now.opened).bit_count() - play.keys(now)
        if short <= 0:
            return self._to_goal.get(place, math.inf)
        detours = sorted(
            table.get(place, math.inf)
            for room, table in self._by_holder.items()
            if not now.taken >> room & 1
            for key in play.design.rooms[room].things
            if key == SMALL_KEY
        )
        return detours[short - 1] if short <= len(detours) else math.inf

    def _mask(self, keys: frozenset | tuple) -> int:
        return sum(bit for key, bit in self._bits.items() if key in keys)

    def _steps_back(self) -> dict[_Place, list[_Place]]:
        design = self._play.design
        before: dict[_Place, list[_Place]] = defaultdict(list)
        for arc in design.arcs:
            needs, finds = self._mask(arc.needs), self._mask(design.rooms[arc.head].things)
            for mask in range(1 << len(self._bits)):
                if mask & needs == needs:
                    before[arc.head, mask | finds].append((arc.tail, mask))
        return before

    def _distances(self, ends: dict[_Place, float]) -> dict[_Place, float]:
        """From each place to one of these, with what is left to go from there."""
        distances: dict[_Place, float] = {}
        waiting = sorted((distance, place) for place, distance in ends.items() if distance < math.inf)
        while waiting:
            distance, place = heapq.heappop(waiting)
            if place not in distances:
                distances[place] = distance
                for earlier in self._before.get(place, ()):
                    if earlier not in distances:
                        heapq.heappush(waiting, (distance + 1, earlier))
        return distances
