"""A chain that crosses over or under everything between its ends.

A plain search floods its own floor before it tries stairs that lead away from the goal, and the more so the more
flights a crossing takes. Here each end first climbs to a floor that is clear.
"""

import math
from collections.abc import Container, Hashable

from ..poses import Port
from ..space import Space
from ..vectors import minus
from .bidirectional import find_chain
from .chains import Chain, ChainStep
from .escape import escape
from .routing import Router

# The owner of the two climbs while the rest of the chain is sought.
_CLIMB = ("climb",)
# Each floor that is tried costs a whole search.
_FLOORS_TRIED = 2
# How far above and below the two ends to look for a floor, in rooms' heights.
_ROOMS_BEYOND = 3
# A floor is probed along the straight line, at every so many units of the kit, in a bounded number of steps.
_PROBE_SPACING = 2
_FEWEST_PROBE_STEPS = 3
_MOST_PROBE_STEPS = 23
# A floor that is blocked all the way is as bad as climbing the height of this many rooms.
_BLOCKED_COST = 24


def fly_over(
    router: Router, start: Port, end: Port, space: Space, ignored: Container[Hashable], budget: int
) -> Chain | None:
    for height in _clearest_floors(router, start, end, space)[:_FLOORS_TRIED]:
        try:
            first = _climb(router, start, end, height, space, ignored)
            if first is None:
                continue
            second = _climb(router, end, start, height, space, ignored)
            if second is None:
                continue
            chain = find_chain(router, first, second, space, ignored, budget)
            if chain is not None:
                return chain
        finally:
            space.remove(_CLIMB)
    return None


def _climb(
    router: Router, start: Port, goal: Port, height: float, space: Space, ignored: Container[Hashable]
) -> ChainStep | None:
    """Its pieces go into the space, so that the rest of the chain keeps clear of them."""
    top = escape(router, start, goal.at, height, space, ignored)
    if top is not None:
        for move, origin in top.back():
            space.add(_CLIMB, move.shape, origin)
    return top


def _clearest_floors(router: Router, start: Port, end: Port, space: Space) -> list[float]:
    """Heights, best first, by the stairs that lead there and what would be in the way."""
    site = router.site
    rise = router.corridors.stair_rise
    moves = router.corridors.moves(start.rotation, start.plug)
    if not rise or not moves:
        return []
    probe = moves[0]
    x, y, z = start.at
    gap_x, gap_y, gap_z = minus(end.at, start.at)
    steps = _FEWEST_PROBE_STEPS + int(math.hypot(gap_x, gap_y) / router.corridors.unit / _PROBE_SPACING)
    steps = min(steps, _MOST_PROBE_STEPS)
    line = [(x + gap_x * step / steps, y + gap_y * step / steps) for step in range(steps + 1)]

    # Floors are counted from the start's.
    low, high = sorted((0, round(gap_z / rise)))
    beyond = _ROOMS_BEYOND * site.flights
    costs = {}
    for floor in range(low - beyond, high + beyond + 1):
        height = z + floor * rise
        # The plain search has tried the floor that both ends are on.
        if low == floor == high or not site.allows(start.rotation, height):
            continue
        blocked = sum(space.obstacle(probe.shape, (*point, height + probe.origin[2])) is not None for point in line)
        flights = abs(floor - low) + abs(floor - high)
        costs[height] = flights / site.flights + _BLOCKED_COST * blocked / len(line)
    return sorted(costs, key=costs.__getitem__)
