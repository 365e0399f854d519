"""The way from where the player stands to the next key, or to the goal."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...model.labels import Lock
from ..assembly import Actor
from ..gates import Gate
from ..navigation.navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from ..navigation.off_mesh import OffMeshMove
from ..navigation.paths import Pathfinder, Spot
from ..vocabulary import KEY_KINDS
from .game import Game

_NO_FLIGHT = np.empty((0, 3))


class _Hop(NamedTuple):
    """A link, a jump or a drop."""

    entry: Spot
    exit: Spot
    flight: Floats
    door: tuple[Gate | Actor, Lock | None, str] | None
    """What must be opened first, its lock and its name."""


class Guide:
    def __init__(
        self, game: Game, navmesh: Navmesh, solution: Sequence[str], moves: Sequence[OffMeshMove] = ()
    ) -> None:
        """`solution` has the names of the markers that the proof goes to, in order."""
        self._game = game
        self._navmesh = navmesh
        self._finder = Pathfinder(navmesh)
        self._gate_of = navmesh.gates.tolist()
        self._middles = navmesh.triangles.mean(axis=1)
        self._solution = list(solution)
        self._gates = {number: self._gate_at(number) for number in set(self._gate_of) - {NO_GATE}}
        self._hops = [
            _Hop(
                self._spot(entry.marker.position),
                self._spot(exit_.marker.position),
                _NO_FLIGHT,
                (link, lock, link.marker.name),
            )
            for entry, exit_, link, lock in game.links
        ]
        for move in moves:
            # The navmesh numbers the game's doors first, and bare openings after them.
            gate = game.gates[move.gate] if move.gate is not None and move.gate < len(game.gates) else None
            door = None if gate is None else (gate, gate.locks[move.side], gate.name)
            self._hops.append(_Hop(self._spot(move.path[0]), self._spot(move.path[-1]), move.path, door))

    def _gate_at(self, number: int) -> Gate | None:
        """The game's own door in that doorway of the navmesh. A bare opening has none."""
        middle = self._middles[self._navmesh.gates == number].mean(axis=0)
        reach = self._game.player.height
        near = (gate for gate in self._game.gates if math.dist(gate.position, middle) < max(gate.width / 2, reach / 2))
        return min(near, key=lambda gate: math.dist(gate.position, middle), default=None)

    def way(self) -> tuple[Actor, Floats] | None:
        """What to fetch, and the (N, 3) way to it, or as far as the first link or jump."""
        game = self._game
        wanted = [actor for actor in game.assembly.of_kind("goal", *KEY_KINDS) if actor not in game.taken]
        order = {name: place for place, name in enumerate(self._solution)}

        def rank(actor: Actor) -> tuple[int, float]:
            distance = float(np.linalg.norm(actor.marker.position - game.body.feet))
            return order.get(actor.marker.name, len(order)), distance

        # A small key goes only into a lock of the solution, unless nothing is left to fetch otherwise.
        for is_thrifty in (True, False):
            floors = self._first_legs(is_thrifty)
            for actor in sorted(wanted, key=rank):
                end = self._spot(actor.marker.position)
                for hop in (hop for floor, hop in floors if end.triangle in floor):
                    walk = self._walk_to(hop.entry if hop else end, is_thrifty)
                    return actor, np.vstack([walk, hop.flight]) if hop else walk
        return None

    def _first_legs(self, is_thrifty: bool) -> list[tuple[set[int], _Hop | None]]:
        """Each floor that can be got to, fewest hops first, and the hop with which the way there begins."""
        here = self._spot(self._game.body.feet)
        hops = [hop for hop in self._hops if hop.door is None or self._may_open(*hop.door, is_thrifty)]
        hops.sort(key=lambda hop: math.dist(hop.entry.point, here.point))
        floors: list[tuple[set[int], _Hop | None]] = []
        waiting: list[tuple[Spot, _Hop | None]] = [(here, None)]
        for spot, first in waiting:
            if spot.triangle != NO_TRIANGLE and not any(spot.triangle in floor for floor, _ in floors):
                floor = self._finder.within_reach(spot, partial(self._may_step, is_thrifty=is_thrifty))
                floors.append((floor, first))
                waiting += [(hop.exit, first or hop) for hop in hops if hop.entry.triangle in floor]
        return floors

    def _spot(self, place: Sequence[float] | Floats) -> Spot:
        return Spot(*self._navmesh.nearest(np.array(place), self._game.player.height))

    def _walk_to(self, end: Spot, is_thrifty: bool) -> Floats:
        may_step = partial(self._may_step, is_thrifty=is_thrifty)
        path = self._finder.path(self._spot(self._game.body.feet), end, may_step)
        assert path is not None
        return path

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
