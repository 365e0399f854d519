"""The way from where the player stands to the next key, or to the goal."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...model.labels import Lock
from ..assembly import Actor
from ..gates import Gate
from ..navigation.navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from ..navigation.paths import Pathfinder, Spot
from ..vocabulary import KEY_KINDS
from .game import Game


class Guide:
    def __init__(self, game: Game, navmesh: Navmesh, solution: Sequence[str]) -> None:
        """`solution` has the names of the markers that the proof goes to, in order."""
        self._game = game
        self._navmesh = navmesh
        self._finder = Pathfinder(navmesh)
        self._gate_of = navmesh.gates.tolist()
        self._middles = navmesh.triangles.mean(axis=1)
        self._solution = list(solution)
        self._gates = {number: self._gate_at(number) for number in set(self._gate_of) - {NO_GATE}}

    def _gate_at(self, number: int) -> Gate | None:
        """The game's own door in that doorway of the navmesh. A bare opening has none."""
        middle = self._middles[self._navmesh.gates == number].mean(axis=0)
        reach = self._game.player.height
        near = (gate for gate in self._game.gates if math.dist(gate.position, middle) < max(gate.width / 2, reach / 2))
        return min(near, key=lambda gate: math.dist(gate.position, middle), default=None)

    def way(self) -> tuple[Actor, Floats] | None:
        """What to fetch, and the (N, 3) walk to it or to the first link on the way."""
        game = self._game
        wanted = [actor for actor in game.assembly.of_kind("goal", *KEY_KINDS) if actor not in game.taken]
        order = {name: place for place, name in enumerate(self._solution)}

        def rank(actor: Actor) -> tuple[int, float]:
            distance = float(np.linalg.norm(actor.marker.position - game.body.feet))
            return order.get(actor.marker.name, len(order)), distance

        # A small key goes only into a lock of the solution, unless nothing is left to fetch otherwise.
        for is_thrifty in (True, False):
            for actor in sorted(wanted, key=rank):
                if (path := self._by_links(actor, is_thrifty)) is not None:
                    return actor, path
        return None

    def _by_links(self, target: Actor, is_thrifty: bool) -> Floats | None:
        game = self._game
        links = [one for one in game.links if self._may_open(one.link, one.lock, one.link.marker.name, is_thrifty)]
        waiting: list[tuple[Floats, Floats | None]] = [(game.body.feet, None)]
        for place, first_walk in waiting:
            if (path := self._walk(place, target, is_thrifty)) is not None:
                return path if first_walk is None else first_walk
            for link in list(links):
                if (path := self._walk(place, link.entry, is_thrifty)) is not None:
                    links.remove(link)
                    waiting.append((np.array(link.exit.marker.position), path if first_walk is None else first_walk))
        return None

    def _walk(self, start: Floats, target: Actor, is_thrifty: bool) -> Floats | None:
        reach = self._game.player.height
        ends = [Spot(*self._navmesh.nearest(np.array(place), reach)) for place in (start, target.marker.position)]
        if NO_TRIANGLE in (ends[0].triangle, ends[1].triangle):
            return None
        return self._finder.path(ends[0], ends[1], lambda here, there: self._may_step(here, there, is_thrifty))

    def _may_step(self, here: int, there: int, is_thrifty: bool) -> bool:
        number = self._gate_of[there]
        if number == NO_GATE or number == self._gate_of[here]:
            return True
        if (gate := self._gates[number]) is None:
            return True
        return self._may_open(gate, gate.locks[bool(gate.local(self._middles[here])[0] > 0)], gate.name, is_thrifty)

    def _may_open(self, door: Gate | Actor, lock: Lock | None, name: str, is_thrifty: bool) -> bool:
        inventory = self._game.inventory
        if lock is None or inventory.lacking(lock, door):
            return False
        return not (is_thrifty and inventory.costs_a_key(lock, door) and name not in self._solution)
