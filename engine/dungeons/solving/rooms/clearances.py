"""The way out of a door whose corridor is still to come, which nothing else may build over."""

import heapq
import itertools
import math
from collections.abc import Container, Hashable

from ....arrays import Floats
from ....model.kit import Vector
from ..collision import Space
from ..corridors.moves import Move
from ..corridors.routing import ChainStep, Router
from ..poses import Port, plus
from ..problem import Problem
from ..site import Assignment
from ..sketching.sketch import crossing_edges

_STEPS_FOR_A_FLIGHT = 40
_REACH = 2.5
"""In units of the kit: how far from a door its way out is kept."""
_SHORT_CHAIN = 8
"""With no more pieces than this between rooms, there is no space for more than a doorstep."""


class DoorClearances:
    """The ways out of a layout's waiting doors, owned in its space by ("clearance", edge).

    Each leads toward the other room's place in the sketch. Where the sketch has a passage cross another, its ways
    out also go to a clear floor.
    """

    def __init__(self, problem: Problem, layout: Assignment, space: Space, places: Floats | None) -> None:
        self._problem, self._layout, self._space = problem, layout, space
        self._places: list[Vector] = [] if places is None else list(map(tuple, places.tolist()))
        self._crossings = set() if places is None else crossing_edges(problem, places)
        self._possible: dict[tuple, bool] = {}

    def of(self, node: int) -> set[Hashable]:
        return {("clearance", edge) for edge, _ in self._problem.design.links[node]}

    def is_clear(self, edge: int, port: Port, ignored: set[Hashable]) -> bool:
        porch = doorstep(self._problem.routers[edge], port)
        return all(self._space.is_free(move.shape, at, ignored) for move, at in porch.back())

    def reserve(self, edge: int, deep: bool = True) -> bool:
        """False if a door is walled in. Only its doorstep is then kept."""
        self._space.remove(("clearance", edge))
        router, ends, is_open = self._problem.routers[edge], self._problem.design.doors[edge].ends, True
        if edge in self._layout.chains or edge in self._problem.pinned.chains:
            return True
        for node, other in (ends, ends[::-1]):
            if (edge, node) in self._layout.doors:
                port, porch = self._layout.port(edge, node), None
                if deep and router.max_chain > _SHORT_CHAIN:
                    porch = self._way_out(edge, port, other, self._space)
                    is_open &= porch is not None or not self._is_possible(edge, port, other)
                for move, at in (porch or doorstep(router, port)).back():
                    self._space.add(("clearance", edge), move.shape, at)
        return is_open

    def _way_out(self, edge: int, port: Port, other: int, space: Space) -> ChainStep | None:
        router, site, height = self._problem.routers[edge], self._problem.site, port.at[2]
        if edge in self._crossings:
            climb = router.corridors.flights_to_cross * router.corridors.flight[0]
            height = next((z for z in (height - climb, height + climb) if site.has_floor_at(z)), height)
        reach = _REACH * self._problem.kit.unit
        return way_out(router, port, self._places[other], height, space, {("clearance", edge)}, reach)

    def _is_possible(self, edge: int, port: Port, other: int) -> bool:
        """Whether the kit could lead out of such a door in empty space; some plugs have no corridors."""
        key = self._problem.routers[edge], port.rotation, port.plug, edge in self._crossings
        if key not in self._possible:
            self._possible[key] = self._way_out(edge, port, other, Space(self._problem.poses.cell, None)) is not None
        return self._possible[key]


def doorstep(router: Router, port: Port) -> ChainStep:
    """The straight piece that is nearest to a unit long, or else the cheapest piece."""
    moves, unit = router.corridors.moves(port.rotation, port.plug), router.corridors.unit
    if not moves:
        return ChainStep(port)
    return ChainStep(port).then(min(moves, key=lambda move: (not move.is_straight, abs(move.cost - unit))))


def way_out(
    router: Router,
    start: Port,
    goal: Vector,
    height: float,
    space: Space,
    ignored: Container[Hashable],
    reach: float = 0.0,
) -> ChainStep | None:
    """Toward the goal, to a step that is at this height, is `reach` from the door, and has a way on."""
    (rise, run), unit, order = router.corridors.flight, router.corridors.unit, itertools.count()
    heap: list[tuple[float, int, ChainStep, Move]] = []
    seen = set()

    def flights(z: float) -> int:
        return round(abs(z - height) / rise) if rise else 0

    def expand(step: ChainStep) -> None:
        for move in router.corridors.moves(step.port.rotation, step.port.plug) if step.depth < router.max_chain else ():
            at = plus(step.port.at, move.shift)
            left = 4 * (run + 2 * unit) * flights(at[2]) + 2 * max(reach - math.dist(at, start.at), 0)
            heapq.heappush(
                heap, (step.cost + move.cost + left + 0.7 * math.dist(at[:2], goal[:2]), next(order), step, move)
            )

    expand(ChainStep(start))
    for _ in range(_STEPS_FOR_A_FLIGHT * (1 + flights(start.at[2]))):
        if not heap:
            break
        _, _, step, move = heapq.heappop(heap)
        key = router.place_key(Port(move.rotation, move.plug, plus(step.port.at, move.shift)))
        if key not in seen and (onward := router.advance(step, move, space, ignored)):
            if not flights(step.port.at[2]) and math.dist(step.port.at, start.at) >= reach:
                return step
            seen.add(key)
            expand(onward)
    return None
