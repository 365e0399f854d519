"""The five ways to choose the next target, from Chowdhury and Verbrugge's study of exploration tours."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...networks import path_to
from ...progress import Progress
from ..seeing.coverage import Coverage
from ..seeing.sight import Sight
from ..settings import TourSettings
from ..walking.roadmaps import Roadmap
from ..walking.walker import Walker
from .gains import Gains


class Outlook:
    """What a strategy may ask about the targets. Costly answers are prepared when first asked for."""

    def __init__(self, sight: Sight, coverage: Coverage, roadmap: Roadmap, targets: Ints) -> None:
        self._sight = sight
        self._coverage = coverage
        self._roadmap = roadmap
        self._targets = targets

    @cached_property
    def _gains(self) -> Gains:
        return Gains(self._coverage, self._sight.eyes(self._roadmap.places[self._targets]))

    def gains(self) -> Floats:
        return self._gains.current()

    def in_sight(self, node: int, target: int) -> bool:
        return self._sight.is_between(self._roadmap.places[[node, self._targets[target]]])


Strategy = Callable[[Outlook, int, Ints, Floats], int]
"""Takes the walker's node, the unvisited targets and the distance to each; returns one of those targets."""


def nearest(outlook: Outlook, node: int, unvisited: Ints, distances: Floats) -> int:
    return int(unvisited[distances.argmin()])


def farthest(outlook: Outlook, node: int, unvisited: Ints, distances: Floats) -> int:
    return int(unvisited[distances.argmax()])


def nearest_non_visible(outlook: Outlook, node: int, unvisited: Ints, distances: Floats) -> int:
    by_distance = unvisited[np.argsort(distances, kind="stable")].tolist()
    return next((target for target in by_distance if not outlook.in_sight(node, target)), by_distance[0])


def max_union(outlook: Outlook, node: int, unvisited: Ints, distances: Floats) -> int:
    by_gain_then_distance = np.lexsort((distances, -outlook.gains()[unvisited]))
    return int(unvisited[by_gain_then_distance[0]])


def max_union_distance(outlook: Outlook, node: int, unvisited: Ints, distances: Floats) -> int:
    rates = outlook.gains()[unvisited] / np.maximum(distances, 1e-100)
    return int(unvisited[rates.argmax()])


STRATEGIES: dict[str, Strategy] = {
    "nearest": nearest,
    "farthest": farthest,
    "nearest-non-visible": nearest_non_visible,
    "max-union": max_union,
    "max-union-distance": max_union_distance,
}


def walk_greedily(walker: Walker, roadmap: Roadmap, start: int, settings: TourSettings, progress: Progress) -> None:
    """From target to target by the settings' strategy, until all is seen or none is left."""
    targets = roadmap.cameras if settings.target == "cameras" else np.arange(len(roadmap.points))
    coverage = walker.coverage
    outlook = Outlook(walker.sight, coverage, roadmap, targets)
    choose = STRATEGIES[settings.strategy]
    node = start
    visited = np.arange(len(roadmap.points)) == start
    walker.follow(roadmap.places[[start]])
    while not coverage.complete and len(unvisited := np.flatnonzero(~visited[targets])):
        finished = 1 - len(coverage.pieces) / len(coverage.mesh.triangles)
        # Squared, since the last triangles take the longest to reach.
        progress(finished**2, f"Walking, {np.floor(100 * coverage.share):.0f}% seen")
        distances, previous = roadmap.routes_from(node)
        target = choose(outlook, node, unvisited, distances[targets[unvisited]])
        route = path_to(int(targets[target]), previous)
        walker.follow(roadmap.places[route])
        visited[route] = True
        node = route[-1]
