"""The walls of each room, as straight runs that are seen from within."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from .cells import ALONG_X, CellPlan, Edge, Spot, edges_around

_INWARD = (-1 + 0j, -1j, 1 + 0j, 1j)
"""From a cell's east, north, west and south edges."""


@dataclass(frozen=True)
class WallRun:
    """Points are x + iy, in cells."""

    edges: list[Edge]
    inward: complex

    @cached_property
    def start(self) -> complex:
        return complex(self.edges[0].x, self.edges[0].y)

    @cached_property
    def along(self) -> complex:
        return 1 + 0j if self.edges[0].axis == ALONG_X else 1j

    def at(self, distance: float) -> complex:
        return self.start + self.along * distance

    def edges_over(self, start: float, end: float) -> list[Edge]:
        return self.edges[max(int(start), 0) : int(end - 1e-9) + 1]


def runs_of(cells: list[Spot], plan: CellPlan) -> list[WallRun]:
    sides: dict[complex, set[Edge]] = defaultdict(set)
    for cell in cells:
        for inward, edge in zip(_INWARD, edges_around(cell), strict=True):
            if edge in plan.bays:
                sides[inward].add(edge)
    runs = []
    for inward in _INWARD:
        for edge in sorted(sides[inward]):
            if _stepped(edge, -1) not in sides[inward]:
                edges = [edge]
                while _stepped(edges[-1], 1) in sides[inward]:
                    edges.append(_stepped(edges[-1], 1))
                runs.append(WallRun(edges, inward))
    return runs


def _stepped(edge: Edge, step: int) -> Edge:
    x, y, floor, axis = edge
    return Edge(x + step, y, floor, axis) if axis == ALONG_X else Edge(x, y + step, floor, axis)
