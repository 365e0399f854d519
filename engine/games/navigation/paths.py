"""Short walks on a navmesh: Dijkstra's search over its triangles, and the funnel algorithm to pull the walk tight."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .navmesh import NO_TRIANGLE, Navmesh

_LEVEL = 0.05
"""Metres. Where the floor's height changes by more, the walk gets a point, so that it follows stairs."""


class Spot(NamedTuple):
    triangle: int
    point: Floats


class Pathfinder:
    def __init__(self, navmesh: Navmesh) -> None:
        self.navmesh = navmesh
        self._neighbours = navmesh.neighbours.tolist()
        self._edges = np.stack([navmesh.triangles, np.roll(navmesh.triangles, -1, axis=1)], axis=2).tolist()

    def path(self, start: Spot, end: Spot, may_step: Callable[[int, int], bool]) -> Floats | None:
        """(N, 3), or None if there is no way. `may_step` is asked about each step from a triangle to the next."""
        came_from = self._search(start, end, may_step)
        if end.triangle not in came_from:
            return None
        portals = []
        triangle = end.triangle
        while triangle != start.triangle:
            triangle, edge = came_from[triangle]
            portals.append(self._edges[triangle][edge])
        ends = [[start.point.tolist()] * 2, *portals[::-1], [end.point.tolist()] * 2]
        return _on_the_floor(np.array(ends))

    def within_reach(self, start: Spot, may_step: Callable[[int, int], bool]) -> set[int]:
        """The triangles that can be walked to."""
        return set(self._search(start, Spot(NO_TRIANGLE, start.point), may_step))

    def _search(self, start: Spot, end: Spot, may_step: Callable[[int, int], bool]) -> dict[int, tuple[int, int]]:
        """For each triangle that was entered, the one before it and the edge between. It is A* on nearest points."""
        goal = end.point.tolist()
        came_from: dict[int, tuple[int, int]] = {}
        waiting = [(0.0, 0.0, start.triangle, start.point.tolist(), (NO_TRIANGLE, 0))]
        while waiting and end.triangle not in came_from:
            _, walked, triangle, here, before = heapq.heappop(waiting)
            if triangle in came_from:
                continue
            came_from[triangle] = before
            for edge, other in enumerate(self._neighbours[triangle]):
                if other != NO_TRIANGLE and other not in came_from and may_step(triangle, other):
                    first, second = self._edges[triangle][edge]
                    there = _nearest_on(first, second, here)
                    farther = walked + math.dist(here, there)
                    heapq.heappush(waiting, (farther + math.dist(there, goal), farther, other, there, (triangle, edge)))
        return came_from


def _nearest_on(first: list[float], second: list[float], point: list[float]) -> list[float]:
    way = [to - at for at, to in zip(first, second, strict=True)]
    share = sum((aim - at) * part for aim, at, part in zip(point, first, way, strict=True)) / math.hypot(*way) ** 2
    return [at + min(max(share, 0), 1) * part for at, part in zip(first, way, strict=True)]


def _on_the_floor(portals: Floats) -> Floats:
    """The tight walk through (N, 2, 3) portals, each with its right end first."""
    plans = portals[..., 0] + 1j * portals[..., 1]
    corners = list(_funnel(plans.tolist()))
    points = [portals[0, 0]]
    for (first, first_end), (last, last_end) in itertools.pairwise(corners):
        start, way = plans[first, first_end], plans[last, last_end] - plans[first, first_end]
        right, left = ((plans[first + 1 : last].T - start) * way.conjugate()).imag
        shares = (right / np.where(right == left, 1, right - left)).clip(0, 1)[:, None]
        crossed = portals[first + 1 : last]
        leg = np.vstack([points[-1], crossed[:, 0] + shares * (crossed[:, 1] - crossed[:, 0]), portals[last, last_end]])
        is_slope = np.abs(np.diff(leg[:, 2])) > _LEVEL
        points += [*leg[1:-1][is_slope[:-1] | is_slope[1:]], leg[-1]]
    walk = np.array(points)
    return walk[np.append(True, np.abs(np.diff(walk, axis=0)).max(axis=1) > 1e-6)]


def _funnel(portals: list[list[complex]]) -> Iterator[tuple[int, int]]:
    """The corners of the walk, each as its portal and which end of it: 0 is right and 1 is left."""
    yield 0, 0
    apex = portals[0][0]
    sides = [0, 0]
    number = 1
    while number < len(portals):
        for end, inward in ((0, 1), (1, -1)):
            new = portals[number][end] - apex
            own, other = portals[sides[end]][end] - apex, portals[sides[1 - end]][1 - end] - apex
            if inward * (own.conjugate() * new).imag < 0:
                continue
            if not own or not other or inward * (other.conjugate() * new).imag <= 0:
                sides[end] = number
                continue
            # This side has crossed the other, whose end is therefore a corner.
            number = sides[1 - end]
            yield number, 1 - end
            apex = portals[number][1 - end]
            sides = [number, number]
            break
        number += 1
    yield len(portals) - 1, 0
