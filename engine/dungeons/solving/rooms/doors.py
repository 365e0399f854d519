"""Which of a room's connectors each of its edges takes: a linear assignment problem.

An edge to a placed neighbour costs the corridor that it would need. An edge that is still waiting for its neighbour
costs more the farther its door faces from where that neighbour belongs.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment

from ....model.kit import Vector
from ..poses import Piece, Port
from ..vectors import minus, plus
from .attempt import ROUTING_TRIES, RoomAttempt

# Finite, since the assignment solver raises if it cannot avoid an infinite cost.
IMPOSSIBLE = 1e15
# In units of the kit: a waiting door at right angles to its neighbour's goal. Facing away costs twice this.
_FACING_COST = 1.6
# In units of the kit: a loop that leaves by a door off the lattice of the one it entered by. A later room has to
# make up the difference.
_OFF_LATTICE_COST = 3.0
# It is this many times worse if no module of the next room could.
_STRANDING_FACTOR = 20
# In units of the kit: a door whose chain is this short may have its neighbour's room where its doorstep would be.
_NEAR = 3
# In units of the kit: the random cost for each failure, so that the next try takes other doors.
_NOISE = 2
_MOST_NOISY_FAILURES = 4


class DoorChoice(NamedTuple):
    connectors: dict[int, int]
    """For each edge."""
    waiting_cost: float
    """Of the edges whose neighbours are not placed yet."""


def guess_doors(attempt: RoomAttempt, room: Piece, entry_edge: int, shift: Vector) -> DoorChoice | None:
    """Quickly and without looking at obstacles, as if the room stood `shift` farther on."""

    def cost(edge: int, other: int, port: Port) -> float:
        at = plus(port.at, shift)
        if edge in attempt.targets:
            return attempt.estimate(edge, Port(port.rotation, port.plug, at))
        return _waiting_cost(attempt, room, entry_edge, edge, other, port, at)

    return _assign(attempt, room, entry_edge, cost)


def choose_doors(attempt: RoomAttempt, room: Piece, entry_edge: int | None) -> dict[int, int] | None:
    """The connector for each edge, with the room where it is and with what is in the way."""
    failures = attempt.failures
    if attempt.routing_tries < ROUTING_TRIES:
        failures += 1
    failures = min(failures, _MOST_NOISY_FAILURES)

    def cost(edge: int, other: int, port: Port) -> float:
        if edge in attempt.targets:
            own = attempt.closing_cost(edge, port, room)
            needs_doorstep = own >= _NEAR * attempt.unit
        else:
            own = _waiting_cost(attempt, room, entry_edge, edge, other, port, port.at)
            needs_doorstep = True
        own += attempt.rng.random() * attempt.unit * failures * _NOISE
        if needs_doorstep and not attempt.partial.clearances.doorstep_is_free(edge, port, attempt.own_clearances):
            return IMPOSSIBLE
        return own

    choice = _assign(attempt, room, entry_edge, cost)
    return None if choice is None else choice.connectors


def _assign(
    attempt: RoomAttempt, room: Piece, entry_edge: int | None, cost: Callable[[int, int, Port], float]
) -> DoorChoice | None:
    """`cost` takes an edge, the neighbour that it leads to, and a door. None if some edge can have no door."""
    problem = attempt.problem
    node = attempt.node
    connectors = {} if entry_edge is None else {entry_edge: room.entry}
    links = [(edge, other) for edge, other in attempt.links if edge != entry_edge]
    if not links:
        return DoorChoice(connectors, 0.0)

    ports = room.ports()
    pinned = {edge: problem.pinned.doors[edge, node] for edge, _ in attempt.links if edge in problem.pinned.chains}
    taken = {room.entry, *pinned.values()}
    costs = [[IMPOSSIBLE] * len(ports) for _ in links]
    for row, (edge, other) in zip(costs, links, strict=True):
        if edge in pinned:
            row[pinned[edge]] = 0
            continue
        lattice = problem.routers[edge].lattice
        target = attempt.targets.get(edge)
        for door in attempt.domains.connectors(node, room.oriented.module, edge):
            is_open = door not in taken and problem.faces_its_side(node, edge, ports[door].rotation)
            if is_open and (target is None or lattice.may_join(ports[door], target)):
                row[door] = cost(edge, other, ports[door])

    chosen = cheapest_doors(costs)
    if chosen is None:
        return None
    waiting_costs = []
    for row, (edge, _), door in zip(costs, links, chosen, strict=True):
        connectors[edge] = door
        if edge not in attempt.targets:
            waiting_costs.append(row[door])
    return DoorChoice(connectors, sum(waiting_costs))


def cheapest_doors(costs: list[list[float]]) -> list[int] | None:
    """A different column for each row. None if one of them is IMPOSSIBLE."""
    # One edge alone is common, and not worth the solver's overhead.
    chosen = linear_sum_assignment(costs)[1].tolist() if len(costs) > 1 else [row.index(min(row)) for row in costs]
    return None if any(row[door] >= IMPOSSIBLE for row, door in zip(costs, chosen, strict=True)) else chosen


def _waiting_cost(
    attempt: RoomAttempt, room: Piece, entry_edge: int | None, edge: int, other: int, port: Port, at: Vector
) -> float:
    """Of `port` as the door to `other`, which is not placed yet. Which way it faces is judged from `at`."""
    problem = attempt.problem
    x, y, _ = minus(attempt.goals[other], at)
    forward_x, forward_y, _ = problem.poses.forwards[port.rotation]
    cosine = (forward_x * x + forward_y * y) / (math.hypot(x, y) + 1e-9)
    cost = _FACING_COST * attempt.unit * (1 - cosine)

    lattice = problem.routers[edge].lattice
    if edge in problem.loop_edges and lattice.splits_doors:
        faults = 0
        if entry_edge in problem.loop_edges and not lattice.may_join(port, room.port(room.entry)):
            faults += 1
        if _strands(attempt, edge, other, port):
            faults += _STRANDING_FACTOR
        cost += _OFF_LATTICE_COST * attempt.unit * faults
    return cost


def _strands(attempt: RoomAttempt, edge: int, other: int, port: Port) -> bool:
    """Forward checking: whether `other` could not reach both this door and those that already wait for it."""
    assignment = attempt.partial.assignment
    waiting = [
        assignment.port(its_edge, neighbour)
        for its_edge, neighbour in attempt.problem.design.links[other]
        if neighbour in assignment.rooms and neighbour != attempt.node
    ]
    if not waiting:
        return False
    lattice = attempt.problem.routers[edge].lattice
    return not any(lattice.may_host(module, [*waiting, port]) for module in attempt.domains.of[other])
