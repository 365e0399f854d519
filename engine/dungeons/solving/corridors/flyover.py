"""A chain that crosses over or under everything between its ends.

A plain search floods its own floor before it tries stairs that lead away from the goal, and the more so the more
flights a crossing takes. Here each end first climbs to a floor that is clear.
"""

import math
from collections.abc import Container, Hashable

from ..collision import Space
from ..poses import Port
from ..rooms.clearances import way_out
from ..site import BuildingSite
from .routing import Chain, ChainStep, Router

_CLIMB = ("climb",)
_FLOORS_TRIED = 2


def fly_over(
    router: Router,
    site: BuildingSite,
    start: Port,
    end: Port,
    space: Space,
    ignored: Container[Hashable],
    patience: int,
) -> Chain | None:
    for height in _clear_floors(router, site, start, end, space)[:_FLOORS_TRIED]:
        tips: list[ChainStep] = []
        try:
            for port, goal in ((start, end), (end, start)):
                if (tip := way_out(router, port, goal.at, height, space, ignored)) is None:
                    break
                tips.append(tip)
                for move, origin in tip.back():
                    space.add(_CLIMB, move.shape, origin)
            else:
                if (chain := router.join(tips[0], tips[1], space, ignored, patience)) is not None:
                    return chain
        finally:
            space.remove(_CLIMB)
    return None


def _clear_floors(router: Router, site: BuildingSite, start: Port, end: Port, space: Space) -> list[float]:
    """Heights, by the stairs that lead there and what would be in the way."""
    rise, moves = router.corridors.flight[0], router.corridors.moves(start.rotation, start.plug)
    if not rise or not moves:
        return []
    probe, costs = moves[0], {}
    (x, y, z), (far_x, far_y, far_z) = start.at, end.at
    count = 3 + min(int(math.hypot(far_x - x, far_y - y) / router.corridors.unit / 2), 20)
    line = [(x + (far_x - x) * step / count, y + (far_y - y) * step / count) for step in range(count + 1)]
    beyond = 3 * site.flights
    low, high = sorted((0, round((far_z - z) / rise)))
    for floor in range(low - beyond, high + beyond + 1):
        height = z + floor * rise
        if site.allows(start.rotation, height) and not low == floor == high:
            blocked = sum(space.obstacle(probe.shape, (*point, height + probe.origin[2])) is not None for point in line)
            costs[height] = (abs(floor - low) + abs(floor - high)) / site.flights + 24 * blocked / len(line)
    return sorted(costs, key=costs.__getitem__)
