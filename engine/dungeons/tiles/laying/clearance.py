"""The space of one room: what is taken, and what must stay clear to walk through. Lengths are metres."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .cells import ALONG_X, ALONG_Y, CellPlan, Edge, Spot, edges_from

_Knot = tuple[int, int]
"""In half cells: the middle of a cell or of an edge, or a corner."""
_WALL_COST = 2.0
_TURN_COST = 0.6
"""In steps, for a way that runs beside a wall, where furniture belongs, and for one that turns."""
_STEPS = (1, 0), (0, 1), (-1, 0), (0, -1)


class Block(NamedTuple):
    """An upright box."""

    west: float
    south: float
    east: float
    north: float
    bottom: float
    top: float

    @classmethod
    def around(cls, first: complex, second: complex, margin: float, bottom: float, top: float) -> "Block":
        west, east = sorted((first.real, second.real))
        south, north = sorted((first.imag, second.imag))
        return cls(west - margin, south - margin, east + margin, north + margin, bottom, top)

    def grown(self, margin: float) -> "Block":
        return Block(
            self.west - margin, self.south - margin, self.east + margin, self.north + margin, self.bottom, self.top
        )

    def meets_any(self, others: Iterable["Block"]) -> bool:
        west, south, east, north, bottom, top = self
        for left, near, right, far, low, high in others:
            if left < east and right > west and near < north and far > south and low < top and high > bottom:
                return True
        return False


@dataclass
class RoomSpace:
    walls: list[Block] = field(default_factory=list)
    things: list[Block] = field(default_factory=list)
    """Posts and pillars too."""
    ways: list[Block] = field(default_factory=list)

    def holds(self, block: Block, margin: float = 0.0) -> bool:
        """With this much around it that is free of walls and things."""
        wide = block.grown(margin) if margin else block
        return not (block.meets_any(self.ways) or wide.meets_any(self.things) or wide.meets_any(self.walls))


def ways_through(
    cells: list[Spot], doorways: list[Edge], plan: CellPlan
) -> tuple[complex, list[tuple[complex, complex]]]:
    """The room's most open place, and straight stretches that join each doorway to it. Points are in cells."""
    costs = _costs(cells, plan)
    centre = sum(complex(2 * x + 1, 2 * y + 1) for x, y, _ in cells) / len(cells)
    hub = min(costs, key=lambda knot: (costs[knot], round(abs(complex(*knot) - centre), 6), knot))
    onward = _tree_to(hub, costs)
    stretches: list[tuple[complex, complex]] = []
    own = set(cells)
    for edge in doorways:
        x, y, _ = next(cell for cell in edge.cells if cell in own)
        knot: _Knot | None = 2 * x + 1, 2 * y + 1
        points = [complex(*edge.middle)]
        while knot is not None:
            points.append(complex(*knot) / 2)
            knot = onward.get(knot)
        turns = [
            now
            for before, now, after in zip(points, points[1:], points[2:], strict=False)
            if now - before != after - now
        ]
        stretches += pairwise([points[0], *turns, points[-1]])
    return complex(*hub) / 2, stretches


def _costs(cells: list[Spot], plan: CellPlan) -> dict[_Knot, float]:
    """For each knot that is free."""
    floor = cells[0][2]
    free = set()
    for x, y, _ in cells:
        free.add((2 * x + 1, 2 * y + 1))
        if Edge(x, y, floor, ALONG_X) not in plan.bays:
            free.add((2 * x + 1, 2 * y))
        if Edge(x, y, floor, ALONG_Y) not in plan.bays:
            free.add((2 * x, 2 * y + 1))
        if (x, y, floor) not in plan.pillars and not any(edge in plan.bays for edge in edges_from((x, y, floor))):
            free.add((2 * x, 2 * y))
    return {(x, y): 1 + _WALL_COST * any((x + dx, y + dy) not in free for dx, dy in _STEPS) for x, y in sorted(free)}


def _tree_to(hub: _Knot, costs: dict[_Knot, float]) -> dict[_Knot, _Knot | None]:
    """The next knot from each, by Dijkstra's search."""
    onward: dict[_Knot, _Knot | None] = {}
    queue: list[tuple[float, _Knot, _Knot]] = [(0.0, hub, (0, 0))]
    while queue:
        cost, (x, y), came = heapq.heappop(queue)
        if (x, y) in onward:
            continue
        onward[x, y] = None if (x, y) == hub else (x - came[0], y - came[1])
        for step in _STEPS:
            knot = x + step[0], y + step[1]
            if knot in costs and knot not in onward:
                heapq.heappush(queue, (cost + costs[knot] + _TURN_COST * (step != came), knot, step))
    return onward
