"""Placing one room: at the end of a corridor from one neighbour, and joined to every other placed one."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from ..corridors.bidirectional import find_chain
from ..corridors.chains import Chain, ChainStep, chain_to
from ..corridors.flyover import fly_over
from ..poses import Piece, Port
from ..vectors import minus
from .attempt import RoomAttempt
from .candidates import CandidateSearch
from .doors import choose_doors
from .partial_layout import PartialLayout

# A pinned room cannot move, but its doors are drawn at random, so another try may work.
_PINNED_TRIES = 4

# The first room of a part of the graph tries so many places on open ground, and changes its module now and then.
_OPEN_GROUND_TRIES = 400
_TRIES_A_MODULE = 20
# The places scatter by a further unit of the kit in so many tries.
_TRIES_A_UNIT = 8
# They keep to a grid of whole units at first. In the second half, a finer one lets the room into tight bounds.
_FINE_STEPS_A_UNIT = 64
_QUARTER_TURNS = [(1, 0), (0, 1), (-1, 0), (0, -1)]

# The budget of a search for a chain: a base, and more for each unit of its estimated cost. A larger one finds longer
# ways round, and wastes more where there is none. Each failure of the room adds as much again, up to a limit.
_ROUTING_BUDGET = 100
_ROUTING_BUDGET_A_UNIT = 14
_MOST_EXTRA_BUDGETS = 5
# A search for a chain of at most so many pieces soon runs out of moves, and counts as only a share of a try.
_SHORT_CHAIN = 8
_SHORT_CHAIN_TRY = 0.1


def place_room(attempt: RoomAttempt) -> bool:
    """Add the room to the layout with all its corridors, or add nothing and return False."""
    pinned = attempt.problem.pinned.rooms.get(attempt.node)
    if pinned:
        return any(_build(attempt, pinned) for _ in range(_PINNED_TRIES))
    if not attempt.targets:
        return any(_build(attempt, room) for room in _on_open_ground(attempt))

    edge = _entry_edge(attempt)
    neighbour = dict(attempt.links)[edge]
    for room, step in CandidateSearch(attempt, edge).candidates():
        attempt.partial.add_chain(edge, neighbour, chain_to(step))
        if _build(attempt, room, edge):
            return True
        if attempt.routing_tries <= 0:
            break
    return False


def _entry_edge(attempt: RoomAttempt) -> int:
    """The edge whose door is nearest to the room's goal; after failures, ever more at random."""
    goal = attempt.goals[attempt.node]

    def noisy_distance(edge: int) -> float:
        return math.dist(attempt.targets[edge].at, goal) * (1 + attempt.failures * attempt.rng.random())

    return min(attempt.targets, key=noisy_distance)


def _on_open_ground(attempt: RoomAttempt) -> Iterator[Piece]:
    """For a room with no placed neighbour: at its goal, or else ever farther off."""
    poses = attempt.problem.poses
    rng = attempt.rng
    unit = attempt.unit
    goal_x, goal_y, goal_z = attempt.goals[attempt.node]
    modules = list(attempt.draw_modules())
    for tried in range(_OPEN_GROUND_TRIES):
        module = modules[tried // _TRIES_A_MODULE % len(modules)]
        cos, sin = rng.choice(_QUARTER_TURNS)
        rotation = poses.rotation_number(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]]))
        oriented = poses.oriented(module, rotation)
        scatter = tried / _TRIES_A_UNIT
        centre = goal_x + rng.gauss(0, scatter) * unit, goal_y + rng.gauss(0, scatter) * unit, goal_z
        x, y, z = minus(centre, oriented.centre)
        grid = unit if tried < _OPEN_GROUND_TRIES / 2 or attempt.problem.kit.grid else unit / _FINE_STEPS_A_UNIT
        room = Piece(oriented, (round(x / grid) * grid, round(y / grid) * grid, z))
        if attempt.has_space(room):
            yield room


def _build(attempt: RoomAttempt, room: Piece, entry_edge: int | None = None) -> bool:
    """The chain of `entry_edge` is in the layout already. On failure it is taken out with the rest."""
    partial = attempt.partial
    doors = choose_doors(attempt, room, entry_edge)
    if doors is not None and partial.add_room(attempt.node, room, doors) and _close_loops(attempt):
        partial.switch_module(attempt.node, room.oriented.module)
        return True
    partial.remove_room(attempt.node)
    return False


def _close_loops(attempt: RoomAttempt) -> bool:
    """Route to each placed neighbour that is not yet joined, the nearest first."""
    partial = attempt.partial
    problem = attempt.problem
    assignment = partial.assignment
    ports = {edge: assignment.port(edge, attempt.node) for edge in attempt.targets if edge not in assignment.chains}
    for edge in sorted(ports, key=lambda edge: attempt.estimate(edge, ports[edge])):
        if edge in problem.pinned.chains:
            partial.add_pinned_chain(edge)
            continue
        chain = route(partial, edge, ports[edge], attempt.targets[edge], attempt.failures, set())
        if chain is None or (not chain and problem.wants_corridor(edge)):
            attempt.routing_tries -= 1 if problem.max_chain > _SHORT_CHAIN else _SHORT_CHAIN_TRY
            return False
        partial.add_chain(edge, attempt.node, chain)
    return True


def route(
    partial: PartialLayout, edge: int, start: Port, end: Port, failures: int, ignored: set[Hashable]
) -> Chain | None:
    """The edge's chain between two ports, as if the `ignored` owners were not there."""
    router = partial.problem.routers[edge]
    space = partial.space
    ignored = ignored | partial.clearances.of_edge(edge)
    base_budget = _ROUTING_BUDGET + _ROUTING_BUDGET_A_UNIT * router.estimate(start, end) / router.corridors.unit
    budget = int(base_budget * (1 + min(failures, _MOST_EXTRA_BUDGETS)))
    with partial.problem.effort.phase("closing loops"):
        chain = find_chain(router, ChainStep(start), ChainStep(end), space, ignored, budget)
        if chain is None:
            chain = fly_over(router, start, end, space, ignored, budget)
    return chain
