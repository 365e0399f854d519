"""A solution as the steps of a player on its way: where to walk, and what to do there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats
from ...model.design import Arc
from ...model.labels import SMALL_KEY
from ..assembly import Actor
from ..gates import Gate
from ..player import Player
from ..vocabulary import KEY_KINDS, key_of
from .navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from .off_mesh import OffMeshMove
from .paths import Pathfinder, Spot
from .zones import Zones, ends_of

Action = Literal["take", "open", "use", "move", "finish"]
_BEFORE_A_DOOR = 2.5
"""In radii of the player: where one stands to open it."""


@dataclass(frozen=True)
class RouteStep:
    action: Action
    target: Actor | Gate | OffMeshMove
    path: Floats
    """(N, 3): the walk there, from where the last step ended."""
    arrival: Floats | None = None
    """Where a link or a move puts the player."""


def route_of(
    solution: Sequence[Arc], zones: Zones, navmesh: Navmesh, gates: Sequence[Gate], player: Player
) -> list[RouteStep]:
    """Only the keys that the solution needs are fetched, each on first entering its room."""
    walker = _Walker(zones, navmesh, gates, player)
    wanted = Counter[str]({key: 1 for arc in solution for key in arc.needs})
    wanted[SMALL_KEY] = len({arc.door for arc in solution if arc.is_locked})
    steps: list[RouteStep] = []
    for arc in solution:
        steps += walker.fetch(arc.tail, wanted)
        steps += walker.through(arc)
    last = solution[-1].head if solution else zones.design.start
    return [*steps, walker.to("finish", walker.nearest(last, ("goal",))[0])]


class _Walker:
    def __init__(self, zones: Zones, navmesh: Navmesh, gates: Sequence[Gate], player: Player) -> None:
        self._zones = zones
        self._navmesh = navmesh
        self._gates = gates
        self._player = player
        self._finder = Pathfinder(navmesh)
        self._gate_of = navmesh.gates.tolist()
        self._taken: set[Actor] = set()
        self._passed: set[int] = set()
        """The gates that the walk to the next step goes through."""
        self._here = next(spot for actor, spot in zones.spots.items() if actor.marker.kind == "start")

    def nearest(self, room: int, kinds: Sequence[str]) -> list[Actor]:
        """The markers of these kinds in the room, nearest first."""
        spots = self._zones.spots
        found = [actor for actor in spots if actor.marker.kind in kinds and self._zones.room_of(actor) == room]
        return sorted(found, key=lambda actor: float(np.linalg.norm(spots[actor].point - self._here.point)))

    def fetch(self, room: int, wanted: Counter[str]) -> Iterator[RouteStep]:
        while keys := [one for one in self.nearest(room, KEY_KINDS) if self._is_wanted(one, wanted)]:
            self._taken.add(keys[0])
            wanted[key_of(keys[0].marker)] -= 1
            yield self.to("take", keys[0])

    def through(self, arc: Arc) -> Iterator[RouteStep]:
        crossing = self._zones.crossings[arc.door]
        is_forward = self._zones.design.doors[arc.door].ends[0] == arc.tail
        if move := crossing.move:
            start, end = ends_of(move, self._navmesh, self._player)
            if move.gate is not None and self._gates[move.gate].actors:
                yield RouteStep("open", self._gates[move.gate], self._walk(start))
            yield RouteStep("move", move, self._walk(start), end.point)
            self._here = end
            return
        if crossing.link:
            entry, exit_ = crossing.link if is_forward else crossing.link[::-1]
            path = self._walk(self._zones.spots[entry])
            self._here = self._zones.spots[exit_]
            yield RouteStep("use", entry, path, self._here.point)
            return
        gate = self._gates[crossing.gate]
        if gate.actors:
            yield RouteStep("open", gate, self._walk(self._before(gate, arc.tail, is_forward)))
        self._passed.add(crossing.gate)

    def to(self, action: Action, actor: Actor) -> RouteStep:
        return RouteStep(action, actor, self._walk(self._zones.spots[actor]))

    def _is_wanted(self, actor: Actor, wanted: Counter[str]) -> bool:
        return actor not in self._taken and wanted[key_of(actor.marker)] > 0

    def _before(self, gate: Gate, room: int, is_forward: bool) -> Spot:
        back = _BEFORE_A_DOOR * self._player.radius * gate.matrix[:3, 0]
        point = gate.position - back if is_forward else gate.position + back
        spot = Spot(*self._navmesh.nearest(point, gate.width + self._player.height, self._zones.rooms == room))
        # Between two doors that touch, there is nowhere to stand.
        return self._here if spot.triangle == NO_TRIANGLE else spot

    def _walk(self, end: Spot) -> Floats:
        if end is self._here:
            return end.point[None]
        passable = self._passed | {NO_GATE}
        path = self._finder.path(self._here, end, lambda _, triangle: self._gate_of[triangle] in passable)
        # The two leaves of a double door share their floor.
        path = self._finder.path(self._here, end, lambda *_: True) if path is None else path
        assert path is not None
        self._here = end
        self._passed = set()
        return path
