"""The search with corridors: rooms go in one by one, near their places in a sketch, and those on loops first.

It is rip-up and reroute, as in circuit layout: when a room cannot be placed, what hinders it is taken out and placed
again. When one room fails too often, the search restarts from a new sketch.
"""

import math
import random
from collections import Counter

import numpy as np

from ....arrays import Floats
from ....model.kit import Module, Vector
from ....progress import Progress
from ..assignment import Assignment
from ..domains import Domains
from ..problem import Problem
from ..sketching.sketch import sketch
from ..sketching.spacing import room_gap
from ..vectors import minus, plus
from .attempt import RoomAttempt
from .module_choice import choose_modules
from .partial_layout import PartialLayout
from .placing import place_room
from .rip_up import rooms_to_rip_up

# The failures at one room before a restart. Where corridors cannot cross, a wrong turn can seldom be repaired.
_MOST_FAILURES = 9
_MOST_FAILURES_ON_THE_FLAT = 3
# Within bounds, rooms take their smallest module ever more often, and always after this many restarts.
_RESTARTS_TO_SHRINK = 3
# A branch can go where there is space, and a loop cannot. So a room on no loop waits as if it stood this many
# radii of a room farther from the middle.
_BRANCH_DELAY = 5
# The share of its neighbours' drift from the sketch that a room follows. More shortens its corridors, and less keeps
# the space that the sketch left for later rooms. Short chains cannot make up much of a difference.
_DRIFT_FOLLOWED = 0.5
_DRIFT_FOLLOWED_BY_SHORT_CHAINS = 0.8
_SHORT_CHAIN = 5
# In units of the kit: each failure moves a room's goal by about this much, so that it does not fail the same way.
_JITTER = 0.5
_MOST_JITTERS = 4


def grow(
    problem: Problem, domains: Domains, rng: random.Random, failures: Counter[int], progress: Progress
) -> Assignment:
    """Runs until it succeeds or the budget ends. `failures` counts those at each room."""
    effort = problem.effort
    restarts = 0
    while True:
        with effort.phase("sketching"):
            modules = choose_modules(problem, domains, rng)
            if problem.site.size:
                _shrink(problem, domains, modules, restarts / _RESTARTS_TO_SHRINK, rng)
            places = sketch(problem, modules, room_gap(problem, restarts), np.random.default_rng(rng.getrandbits(64)))
        growth = _Growth(PartialLayout(problem, modules, rng, places), domains, places)
        try:
            with effort.phase("placing rooms"):
                if growth.run(progress):
                    return growth.partial.assignment
        finally:
            failures += growth.failures
            effort.collisions += growth.partial.space.collisions
        effort.restarts += 1
        restarts += 1


def _shrink(problem: Problem, domains: Domains, modules: list[Module], share: float, rng: random.Random) -> None:
    """Give about this share of the rooms their smallest module. Counted modules are left alone."""
    for node, domain in enumerate(domains.of):
        if modules[node] not in problem.counts and rng.random() < share:
            uncounted = (module for module in domain if module not in problem.counts)
            modules[node] = min(uncounted, key=lambda module: module.radius)


class _Growth:
    """From one restart to the next."""

    def __init__(self, partial: PartialLayout, domains: Domains, places: Floats) -> None:
        self.partial = partial
        self.failures = Counter[int]()
        self._domains = domains
        self._places: list[Vector] = list(map(tuple, places.tolist()))
        self._problem = partial.problem
        self._links = partial.problem.design.links
        self._rooms = partial.assignment.rooms
        self._remoteness = self._measure_remoteness()
        # The iteration at which each room was last placed.
        self._placed_at: dict[int, int] = {}

    def run(self, progress: Progress) -> bool:
        """False when it is time to restart."""
        effort = self._problem.effort
        pinned = self._problem.pinned.rooms
        most_failures = _MOST_FAILURES if self._problem.can_cross else _MOST_FAILURES_ON_THE_FLAT
        count = len(self._places)
        waiting = set(range(count))
        frontier = set(pinned)
        while waiting:
            progress(max(1 - len(waiting) / count, effort.iterations / effort.limit), "Placing rooms")
            node = min(frontier, key=self._priority) if frontier else min(waiting, key=self._remoteness.__getitem__)
            self.partial.space.conflicts.clear()
            effort.spend()
            if place_room(RoomAttempt(self.partial, self._domains, node, self._goals(node), self.failures[node])):
                self._placed_at[node] = effort.iterations
                waiting.remove(node)
                frontier.discard(node)
                frontier |= waiting.intersection(other for _, other in self._links[node])
                continue

            self.failures[node] += 1
            effort.backtracks += 1
            if self.failures[node] > most_failures:
                return False
            ripped = rooms_to_rip_up(self.partial, node, self.failures[node], self._placed_at)
            for room in ripped:
                self.partial.remove_room(room)
            waiting |= set(ripped)
            frontier = {room for room in waiting if room in pinned or self.partial.placed_neighbours(room)}
        return True

    def _measure_remoteness(self) -> list[float]:
        """How far each room is from the middle of the loops, out from which the dungeon grows."""
        on_loops = {node for edge in self._problem.loop_edges for node in self._problem.design.doors[edge].ends}
        x, y, _ = np.mean([self._places[node] for node in on_loops or range(len(self._places))], axis=0)
        delay = _BRANCH_DELAY * float(np.mean([module.radius for module in self.partial.modules]))
        distances = [math.dist(place[:2], (x, y)) for place in self._places]
        return [distance if node in on_loops else distance + delay for node, distance in enumerate(distances)]

    def _priority(self, node: int) -> tuple[bool, int, bool, float, int]:
        """Fail first: pinned rooms, then those that have failed most, then those that close a loop, then the inner."""
        is_pinned = node in self._problem.pinned.rooms
        closes_loop = len(self.partial.placed_neighbours(node)) >= 2
        return not is_pinned, -self.failures[node], not closes_loop, self._remoteness[node], node

    def _goals(self, node: int) -> dict[int, Vector]:
        """Where the room and its neighbours belong: the sketch, shifted after the placed ones that have left it."""
        neighbours = self.partial.placed_neighbours(node)
        drifts = [minus(self._rooms[other].centre, self._places[other]) for other in neighbours]
        share = _DRIFT_FOLLOWED if self._problem.max_chain > _SHORT_CHAIN else _DRIFT_FOLLOWED_BY_SHORT_CHAINS
        x, y = (share * sum(drift[axis] for drift in drifts) / max(len(drifts), 1) for axis in (0, 1))
        around = [node, *(other for _, other in self._links[node])]
        goals = {room: plus(self._places[room], (x, y, 0)) for room in around}

        rng = self.partial.rng
        jitter = min(self.failures[node], _MOST_JITTERS) * _JITTER * self._problem.kit.unit
        goals[node] = plus(goals[node], (rng.gauss(0, jitter), rng.gauss(0, jitter), 0))
        return goals
