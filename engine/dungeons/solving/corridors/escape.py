"""The first few pieces out of a door, to open space or to another floor: escape routing, as on a circuit board."""

import heapq
import itertools
import math
from collections.abc import Container, Hashable

from ....model.kit import Vector
from ..poses import Port
from ..space import Space
from ..vectors import plus
from .chains import ChainStep
from .moves import Move
from .routing import Router

# The moves to try before a door counts as walled in, and as many again for each flight to climb.
_MOVES_A_FLIGHT = 40
# The heuristic's weights. Getting to the right floor comes first, then getting clear of the door. The pull of the
# goal is weaker than the cost of a piece, so it only picks the direction.
_CLIMB_WEIGHT = 4
_CLEAR_WEIGHT = 2
_GOAL_WEIGHT = 0.7
# In units of the kit: what a flight is taken to cost beyond its run.
_FLIGHT_COST = 2


def doorstep(router: Router, port: Port) -> ChainStep:
    """One piece: a straight one if there is any, and as near as can be to a unit long."""
    moves = router.corridors.moves(port.rotation, port.plug)
    if not moves:
        return ChainStep(port)
    unit = router.corridors.unit
    return ChainStep(port).then(min(moves, key=lambda move: (not move.is_straight, abs(move.cost - unit))))


def escape(
    router: Router,
    start: Port,
    goal: Vector,
    height: float,
    space: Space,
    ignored: Container[Hashable],
    reach: float = 0.0,
) -> ChainStep | None:
    """Weighted A* toward the goal, to a step that is at this height, is `reach` from the door, and has a way on."""
    corridors = router.corridors
    rise = corridors.stair_rise
    flight_cost = _CLIMB_WEIGHT * (corridors.stair_run + _FLIGHT_COST * corridors.unit)
    frontier: list[tuple[float, int, ChainStep, Move]] = []
    tie_break = itertools.count()
    seen = set()

    def flights_left(z: float) -> int:
        return round(abs(z - height) / rise) if rise else 0

    def expand(step: ChainStep) -> None:
        if step.depth >= router.max_chain:
            return
        for move in corridors.moves(step.port.rotation, step.port.plug):
            at = plus(step.port.at, move.shift)
            to_go = flight_cost * flights_left(at[2]) + _CLEAR_WEIGHT * max(reach - math.dist(at, start.at), 0)
            priority = step.cost + move.cost + to_go + _GOAL_WEIGHT * math.dist(at[:2], goal[:2])
            heapq.heappush(frontier, (priority, next(tie_break), step, move))

    expand(ChainStep(start))
    for _ in range(_MOVES_A_FLIGHT * (1 + flights_left(start.at[2]))):
        if not frontier:
            break
        _, _, step, move = heapq.heappop(frontier)
        state = router.state_after(step, move)
        if state not in seen and (onward := router.advance(step, move, space, ignored)):
            # The goal test is on `step`, since `onward` is the proof that it is no dead end.
            if not flights_left(step.port.at[2]) and math.dist(step.port.at, start.at) >= reach:
                return step
            seen.add(state)
            expand(onward)
    return None
