"""Searches through a level's situations: for a way to win, the shortest one, and the ways to be stranded."""

import heapq
import itertools
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...errors import OutOfBudget
from ...model.design import Arc, Design
from ...progress import Progress
from .estimating import MovesLeft
from .play import Play, Situation, Sweep
from .reaching import free_zones, has_key_for_each_lock, possible_rooms

_BLIND_SITUATIONS = 3000
"""Most levels are solved within so many, which is sooner than a heuristic could be made."""
_ROOMS_A_SITUATION = 5
"""Sweeping this many rooms costs about as much as one step from room to room."""


@dataclass(frozen=True)
class Trap:
    way: list[Arc]
    """From the start. Until its last arc the level can be finished, and after it never."""
    is_shortest: bool


def _way_to(end: Any, parents: dict[Any, Any]) -> list[Arc]:
    way = []
    while parents[end]:
        end, arc = parents[end]
        way.append(arc)
    return way[::-1]


class LockSearch:
    """Each public search has the whole budget."""

    def __init__(self, play: Play, budget: int, progress: Progress) -> None:
        self._play, self._budget, self._left, self._progress = play, budget, budget, progress
        self.lost: set[Sweep] = set()
        """Sweeps from which the level is known to be lost."""
        self._onward: dict[Sweep, tuple[Arc, Sweep] | None] = {}
        self._sweeps: dict[Situation, Sweep] = {}

    def solution(self) -> list[Arc] | None:
        """Any way to win, or None if there is none."""
        self._left, leaps = self._budget, []
        if not self._can_win(swept := self._sweep(self._play.start)):
            return None
        while onward := self._onward[swept]:
            leap, swept = onward
            leaps.append(leap)
        return self._play.walk(leaps, to_goal=True)

    def shortest_solution(self) -> list[Arc]:
        """Through the fewest doors, in a level that can be finished."""
        self._left = min(self._budget, _BLIND_SITUATIONS)
        with suppress(OutOfBudget):
            return self._shortest(lambda now: 0)
        self._left = self._budget - _BLIND_SITUATIONS
        return self._shortest(MovesLeft(self._play))

    def _shortest(self, moves_left: Callable[[Situation], float]) -> list[Arc]:
        """By A*. Of situations that promise as much, the one that has come farthest is first."""
        play, age = self._play, itertools.count()
        waiting = [(0.0, 0, next(age), play.start)]
        parents: dict[Situation, Any] = {play.start: None}
        moves = {play.start: 0}
        while not play.design.rooms[(now := heapq.heappop(waiting)[-1]).room].is_goal:
            self._spend(1)
            count = moves[now] + 1
            for arc, after in play.steps(now):
                if count < moves.get(after, math.inf):
                    moves[after] = count
                    parents[after] = now, arc
                    heapq.heappush(waiting, (count + moves_left(after), -count, next(age), after))
        return _way_to(now, parents)

    def traps(self) -> tuple[list[Trap], bool]:
        """One for each arc that can strand the player, and whether there are surely no more."""
        if not _has_drops(self._play.design) and has_key_for_each_lock(self._play.design):
            return [], True
        found: dict[Arc, Trap] = {}
        for search in (self._traps_between_regions, self._traps_between_rooms):
            self._left = self._budget
            try:
                search(found)
            except OutOfBudget:
                is_exhaustive = False
            else:
                is_exhaustive = True
                # Only by a way with no return can a player leave a region too early.
                if not found and not _has_drops(self._play.design):
                    break
        return sorted(found.values(), key=lambda trap: len(trap.way)), is_exhaustive

    def _traps_between_regions(self, found: dict[Arc, Trap]) -> None:
        waiting = deque([self._sweep(self._play.start)])
        parents: dict[Sweep, Any] = {waiting[0]: None}
        while waiting:
            if self._play.is_won(swept := waiting.popleft()):
                continue
            for arc, after in self._play.leaps(swept, wasteful=True):
                if self._can_win(following := self._sweep(after)):
                    if following not in parents:
                        parents[following] = swept, arc
                        waiting.append(following)
                elif arc not in found:
                    found[arc] = Trap(self._play.walk([*_way_to(swept, parents), arc], to_goal=False), False)

    def _traps_between_rooms(self, found: dict[Arc, Trap]) -> None:
        play, waiting = self._play, deque([self._play.start])
        parents: dict[Situation, Any] = {play.start: None}
        while waiting:
            self._spend(1)
            if play.design.rooms[(now := waiting.popleft()).room].is_goal:
                continue
            for arc, after in play.steps(now):
                if after in parents:
                    continue
                is_undone = after.opened == now.opened and play.is_open(after, play.design.back(arc))
                if is_undone or self._can_win(self._sweep(after)):
                    parents[after] = now, arc
                    waiting.append(after)
                elif arc not in found or not found[arc].is_shortest:
                    found[arc] = Trap([*_way_to(now, parents), arc], True)

    def _can_win(self, start: Sweep) -> bool:
        if start in self.lost:
            return False
        waiting, parents = [start], dict[Sweep, Any]({start: None})
        while waiting:
            swept = waiting.pop()
            if swept in self._onward or self._play.is_won(swept):
                self._onward.setdefault(swept, None)
                while parents[swept]:
                    before, arc = parents[swept]
                    self._onward[before], swept = (arc, swept), before
                return True
            for arc, after in self._play.leaps(swept):
                if (following := self._sweep(after)) not in parents and following not in self.lost:
                    parents[following] = swept, arc
                    waiting.append(following)
        self.lost.update(parents)
        return False

    def _sweep(self, now: Situation) -> Sweep:
        if now not in self._sweeps:
            self._sweeps[now] = self._play.sweep(now)
            self._spend(1 + len(self._sweeps[now].rooms) // _ROOMS_A_SITUATION)
        return self._sweeps[now]

    def _spend(self, work: int) -> None:
        if self._left % 4096 < work:
            self._progress(1 - self._left / self._budget, "Trying the locks")
        self._left -= work
        if self._left < 0:
            raise OutOfBudget


def _has_drops(design: Design) -> bool:
    """Whether some arc may have no way back: by its own door, or by doors that are open by the time it is taken."""
    zone_of = {room: zone for zone in free_zones(design) for room in zone}
    for arc in design.arcs:
        back = design.back(arc)
        returns = back is not None and back.needs <= arc.needs and back.is_locked <= arc.is_locked
        if returns or arc.head in zone_of[arc.tail]:
            continue
        # If the player must have passed the zone where it lands, the way from there is open, and can be gone again.
        if arc.tail in possible_rooms(design, avoided=zone_of[arc.head]):
            return True
    return False
