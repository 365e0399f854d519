"""The search with corridors: rooms follow a sketch, loops close first, and a jam is ripped up and built again."""

import math
import random
from collections import Counter

import numpy as np

from ....model.kit import Vector
from ....progress import Progress
from ..domains import Domains
from ..poses import minus, plus
from ..problem import Problem
from ..site import Assignment
from ..sketching.sketch import sketch
from .module_choice import choose_modules
from .partial_layout import PartialLayout
from .placing import RoomPlacer

_MOST_JAMS, _MOST_JAMS_ON_THE_FLAT = 9, 3
"""At one room, before starting again from a looser sketch. On the flat, a wrong turn can seldom be mended."""
_FOLLOW_NEIGHBOURS = 0.5


def grow(problem: Problem, domains: Domains, rng: random.Random, failures: Counter, progress: Progress) -> Assignment:
    """Runs until it succeeds or the budget ends. `trouble` counts the failures at each room."""
    effort, attempt = problem.effort, 0
    while True:
        with effort.phase("sketching"):
            modules = choose_modules(problem, domains, rng)
            if problem.site.size:
                _slim(problem, domains, modules, attempt, rng)
            places = sketch(problem, modules, _gap(problem, attempt), np.random.default_rng(rng.getrandbits(64)))
        growth = _Growth(PartialLayout(problem, modules, rng, places), domains, list(map(tuple, places.tolist())))
        try:
            with effort.phase("placing rooms"):
                if growth.run(progress):
                    return growth.partial.layout
        finally:
            failures += growth.jams
            effort.collisions += growth.partial.space.collisions
        effort.restarts += 1
        attempt += 1


def _gap(problem: Problem, attempt: int) -> float:
    design = problem.design
    tangle = max(len(design.doors) / len(design.rooms) - 1.15, 0)
    looser = (attempt % 4) * (-0.3 if problem.site.size and attempt % 8 < 4 else 0.8)
    corridors = problem.corridors
    stairs = max(corridors.flights_to_cross * corridors.flight[1] / problem.kit.unit - 2, 0)
    passing = (1.2 * stairs if problem.can_cross else 2) * min(5 * tangle, 1)
    units = max(0.2 + 5 * problem.settings.spread + min(2.5 * tangle, 2) + looser + passing, 0)
    return min(units * problem.kit.unit, 0.4 * problem.max_chain * problem.corridors.longest)


def _slim(problem: Problem, domains: Domains, modules: list, attempt: int, rng: random.Random) -> None:
    """In a box that has proved tight, more and more rooms take their smallest module."""
    for node, domain in enumerate(domains.of):
        if modules[node] not in problem.counts and rng.random() < attempt / 3:
            modules[node] = min(
                (module for module in domain if module not in problem.counts), key=lambda module: module.radius
            )


class _Growth:
    def __init__(self, partial: PartialLayout, domains: Domains, places: list[Vector]) -> None:
        self.partial, self.jams = partial, Counter[int]()
        self._domains, self._places, self._problem = domains, places, partial.problem
        self._links, self._rooms = partial.problem.design.links, partial.layout.rooms
        on_loops = {node for edge in partial.problem.loop_edges for node in partial.problem.design.doors[edge].ends}
        middle = np.mean([places[node] for node in on_loops or range(len(places))], axis=0)
        delay = 5 * float(np.mean([module.radius for module in partial.modules]))
        self._rank = [
            math.dist(place[:2], middle[:2]) + delay * (node not in on_loops) for node, place in enumerate(places)
        ]
        self._serial: dict[int, int] = {}

    def run(self, progress: Progress) -> bool:
        count, effort = len(self._places), self._problem.effort
        waiting, frontier = set(range(count)), set(self._problem.pinned.rooms)
        while waiting:
            progress(max(1 - len(waiting) / count, effort.iterations / effort.limit), "Placing rooms")
            node = min(frontier, key=self._urgency) if frontier else min(waiting, key=self._rank.__getitem__)
            self.partial.space.conflicts.clear()
            effort.spend()
            if RoomPlacer(self.partial, self._domains, node, self._wanted(node), self.jams[node]).run():
                self._serial[node] = effort.iterations
                waiting.remove(node)
                frontier = (frontier - {node}) | waiting.intersection(other for _, other in self._links[node])
                continue
            self.jams[node] += 1
            effort.backtracks += 1
            if self.jams[node] > (_MOST_JAMS if self._problem.can_cross else _MOST_JAMS_ON_THE_FLAT):
                return False
            waiting |= self._rip_up(node)
            pinned = self._problem.pinned.rooms
            frontier = {
                room
                for room in waiting
                if room in pinned or any(other in self._rooms for _, other in self._links[room])
            }
        return True

    def _urgency(self, node: int) -> tuple:
        placed = sum(other in self._rooms for _, other in self._links[node])
        return node not in self._problem.pinned.rooms, -self.jams[node], placed < 2, self._rank[node], node

    def _wanted(self, node: int) -> dict[int, Vector]:
        """The sketch around this room, shifted part of the way after the neighbours that have strayed from it."""
        strays = [
            minus(plus(room.at, room.oriented.centre), self._places[other])
            for _, other in self._links[node]
            if (room := self._rooms.get(other))
        ]
        share = _FOLLOW_NEIGHBOURS if self._problem.max_chain > 5 else 0.8
        x, y = (share * sum(stray[axis] for stray in strays) / max(len(strays), 1) for axis in (0, 1))
        wanted = {other: plus(self._places[other], (x, y, 0)) for _, other in [(0, node), *self._links[node]]}
        shake = min(self.jams[node], 4) * 0.5 * self._problem.kit.unit
        wanted[node] = plus(wanted[node], (self.partial.rng.gauss(0, shake), self.partial.rng.gauss(0, shake), 0))
        return wanted

    def _rip_up(self, node: int) -> set[int]:
        """Take out a neighbour, whose door may face the wrong way, and what was most often in the way."""
        jams, rng, design = self.jams[node], self.partial.rng, self._problem.design
        neighbours = [other for _, other in self._links[node] if other in self._rooms]
        doomed = rng.sample(neighbours, min(len(neighbours), 1 + jams // 4))
        culprits = []
        for (kind, *which), _ in self.partial.space.conflicts.most_common(12):
            suspects = (
                design.doors[which[0]].ends
                if kind in ("chain", "clearance")
                else which
                if kind in ("room", "caps")
                else ()
            )
            if placed := [room for room in suspects if room in self._rooms]:
                culprits.append(max(placed, key=self._serial.__getitem__))
        doomed += [room for room in dict.fromkeys(culprits) if room not in neighbours][: jams // 2]
        # A branch goes with the room that it hangs from; putting that room back would be a loop to close.
        for room in doomed:
            doomed += [
                other
                for edge, other in self._links[room]
                if edge not in self._problem.loop_edges
                and other in self._rooms
                and other not in self._problem.pinned.rooms
                if self._serial[other] > self._serial[room] and other not in doomed
            ]
        for room in doomed:
            self.partial.remove_room(room)
        return set(doomed)
