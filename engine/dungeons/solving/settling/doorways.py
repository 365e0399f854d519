"""Which of a room's connectors each passage takes, once the room and its neighbours have their places.

A door costs by the square of its angle from the way to its neighbour. The cheapest assignment then keeps the passages
in the order in which they go round the room, so that they need not cross.
"""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Hashable

from ..corridors.escape import doorstep
from ..domains import Domains
from ..poses import HATCH_Z, Piece, Port
from ..rooms.doors import IMPOSSIBLE, cheapest_doors
from ..rooms.partial_layout import PartialLayout
from ..vectors import minus, plus

# In units of the kit: a door that is a radian off the way to its neighbour,
_ANGLE_COST = 0.9
# each corridor that has to be routed again,
RIP_UP_COST = 3.0
# and each time that no corridor was found from this door.
_FAILURE_COST = 5.0
# In units of the kit: a door's bearing is that of a point this far in front of it.
_BEARING_REACH = 1.5
# In units of the kit: the corridor to a new room that has no anchor.
_GAP = 1.0
# What a metre of corridor counts, beside the angles.
_CHAIN_WEIGHT = 0.4

Places = Callable[[int], complex | None]
"""Where a room is, or belongs, if that is known."""


class DoorChooser:
    """`failed` counts the corridors that were not found, by (edge, node, connector)."""

    def __init__(self, partial: PartialLayout, domains: Domains, place_of: Places) -> None:
        self.failed = Counter[tuple[int, int, int]]()
        self._partial = partial
        self._problem = partial.problem
        self._domains = domains
        self._place_of = place_of
        self._unit = partial.problem.kit.unit

    def guess(self, node: int, room: Piece) -> tuple[dict[int, int], float] | None:
        """By the angles alone, with what those cost."""
        return self._assign(node, room, {}, lambda edge, other, door, port: self._angle_cost(room, other, port))

    def choose(self, node: int, room: Piece) -> dict[int, int] | None:
        """With what is in the way. A passage that has its corridor keeps its door."""
        assignment = self._partial.assignment
        links = self._problem.design.links[node]
        routed = {edge: assignment.doors[edge, node] for edge, _ in links if edge in assignment.chains}
        own = self._partial.clearances.of_room(node) | {("caps", node)}

        def cost(edge: int, other: int, door: int, port: Port) -> float:
            total = _FAILURE_COST * self._unit * self.failed[edge, node, door]
            if (edge, other) in assignment.doors:
                router, target = self._problem.routers[edge], assignment.port(edge, other)
                if self._problem.poses.joins(port, target) and not self._problem.wants_corridor(edge):
                    return total
                if not router.lattice.may_join(port, target):
                    return IMPOSSIBLE
                total += _CHAIN_WEIGHT * router.estimate(port, target)
            elif self._place_of(other) is None:
                total += self._crowding(other, port, own)
            blocking = self.on_doorstep(edge, port, own)
            if not all(map(is_chain, blocking)):
                return IMPOSSIBLE
            return total + self._angle_cost(room, other, port) + RIP_UP_COST * self._unit * len(blocking)

        found = self._assign(node, room, routed, cost)
        return None if found is None else found[0]

    def on_doorstep(self, edge: int, port: Port, ignored: set[Hashable]) -> list[Hashable]:
        """The owners of what stands right in front of a door."""
        step = doorstep(self._problem.routers[edge], port)
        return [owner for move, at in step.back() for owner in self._partial.space.obstacles(move.shape, at, ignored)]

    def ahead_of(self, port: Port, node: int) -> complex:
        """The middle of this room, if it stood just beyond the door."""
        x, y, _ = self._problem.poses.forwards[port.rotation]
        return complex(*port.at[:2]) + complex(x, y) * (self._partial.modules[node].radius + _GAP * self._unit)

    def _crowding(self, node: int, port: Port, ignored: set[Hashable]) -> float:
        middle = self.ahead_of(port, node)
        oriented = self._problem.poses.oriented(self._partial.modules[node], 0)
        at = minus((middle.real, middle.imag, port.at[2]), oriented.centre)
        obstacles = self._partial.space.obstacles(oriented.shape, at, ignored)
        return self._unit * (RIP_UP_COST * len(obstacles) + self._partial.rng.random())

    def _angle_cost(self, room: Piece, other: int, port: Port) -> float:
        forward = self._problem.poses.forwards[port.rotation]
        goal = self._place_of(other)
        if abs(forward[2]) > HATCH_Z:
            # A hatch leads to nothing that is beside the room, so it is the last resort.
            return _ANGLE_COST * self._unit * math.pi**2
        if goal is None:
            return 0.0
        reach = _BEARING_REACH * self._unit
        x, y, _ = plus(port.at, (reach * forward[0], reach * forward[1], 0))
        centre = complex(*room.centre[:2])
        return _ANGLE_COST * self._unit * cmath.phase((complex(x, y) - centre) * (goal - centre).conjugate()) ** 2

    def _assign(
        self, node: int, room: Piece, fixed: dict[int, int], cost: Callable[[int, int, int, Port], float]
    ) -> tuple[dict[int, int], float] | None:
        links = [(edge, other) for edge, other in self._problem.design.links[node] if edge not in fixed]
        ports = room.ports()
        costs = [[IMPOSSIBLE] * len(ports) for _ in links]
        for row, (edge, other) in zip(costs, links, strict=True):
            for door in self._domains.connectors(node, room.oriented.module, edge):
                if door not in fixed.values() and self._problem.faces_its_side(node, edge, ports[door].rotation):
                    row[door] = cost(edge, other, door, ports[door])
        chosen = cheapest_doors(costs)
        if chosen is None:
            return None
        doors = {edge: door for (edge, _), door in zip(links, chosen, strict=True)}
        return fixed | doors, sum(row[door] for row, door in zip(costs, chosen, strict=True))


def is_chain(owner: Hashable) -> bool:
    """Whether this owner of a shape is a corridor that may be routed again."""
    return isinstance(owner, tuple) and owner[0] == "chain"
