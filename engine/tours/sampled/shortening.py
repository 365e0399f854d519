"""A route through cameras, cut short wherever what they see is also seen on the way."""

import itertools
from collections import Counter
from collections.abc import Collection

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints
from ...networks import path_to
from ...progress import Progress
from .ground import spread_over
from .lookout import UNSEEN, Lookout

_LOOK_EVERY = 4
"""In nodes of the way."""
_LOOKS_TRIED = 120
"""So many of the nearest are asked whether they see what a short cut would lose."""
_NODES_TRIED = 500
_NEEDS_TRIED = 40
_LEAST_SAVING = 0.02
"""As a share of the two legs at a stop."""
_THRIFT = 3
"""A short cut may spend so many times its share of the floor that need not be seen, and more in each pass."""


class SampledRoute:
    """Each sample that is seen has one `seer`: a node of the route from which it is looked at.

    A leg is the nodes from one stop to the next.
    """

    def __init__(self, lookout: Lookout, stops: list[int], fixed: Collection[int], has_end: bool, share: float) -> None:
        """The `fixed` stops stay. Without a `share` under 1, all that is seen now stays so."""
        self._lookout = lookout
        self._ground = ground = lookout.ground
        self._backward = ground.network.T.tocsr()
        self._fixed = set(fixed)
        self._has_end = has_end
        self._thrift = _THRIFT
        self.legs = [np.array(stops[:1]), *itertools.starmap(self._shortest, itertools.pairwise(stops))]
        self._costs = list(map(self._cost, self.legs))
        self._looks = Counter(look for leg in self.legs for look in _looks_on(leg))
        looks = np.array([*stops, *self._looks])
        self.seers = np.append(looks, UNSEEN)[lookout.first_seers(looks, np.arange(len(ground.samples)))]
        at_stops = ground.samples.areas[np.isin(self.seers, stops)].sum()
        self._spare = float(ground.samples.areas[self.seers != UNSEEN].sum() - at_stops) if share < 1 else 0.0

    def shorten(self, passes: int, progress: Progress) -> None:
        for done in range(passes):
            self._thrift = _THRIFT ** (done + 1)
            before, place = sum(self._costs), len(self.legs) - 1 - self._has_end
            for leg in range(place, 0, -1):
                progress((done + 1 - leg / place) / passes, "Shortening the route")
                if self.legs[leg][-1] not in self._fixed:
                    self._shorten_at(leg)
            if sum(self._costs) > (1 - _LEAST_SAVING / 2) * before and not self._spare:
                break

    def needed_legs(self) -> list[Ints]:
        """The route, cut at each stop and at each look that sees something of its own."""
        needed, parts = set(self.seers.tolist()), []
        for leg in self.legs[1:]:
            cuts = [0, *(place for place in range(1, len(leg) - 1) if leg[place] in needed), len(leg) - 1]
            needed.difference_update(leg.tolist())
            parts += [leg[first : last + 1] for first, last in itertools.pairwise(cuts) if last > first]
        return parts or self.legs[:1]

    def _shorten_at(self, place: int) -> None:
        """Leave out the stop at which this leg ends, or move it to where it costs less."""
        old = slice(place, place + 2)
        is_last = place == len(self.legs) - 1
        tail, head, cost = int(self.legs[place][0]), int(self.legs[old][-1][-1]), sum(self._costs[old])
        limit = cost * (1 + 1e-9)
        costs, before = dijkstra(self._ground.network, indices=tail, return_predecessors=True, limit=limit)
        lost = self._try(old, [] if is_last else [np.array(path_to(head, before))])
        if lost is None:
            return
        if not is_last:
            onward, after = dijkstra(self._backward, indices=head, return_predecessors=True, limit=limit)
            costs = costs + onward
        for node in self._seeing_all(lost, costs, (1 - _LEAST_SAVING) * cost):
            legs = [path_to(node, before), *([] if is_last else [path_to(node, after)[::-1]])]
            if self._try(old, list(map(np.array, legs))) is None:
                return

    def _seeing_all(self, samples: Ints, costs: Floats, most: float) -> list[int]:
        """Of the nodes that cost less than this and see these samples: the cheapest, and one that is safer."""
        ground = self._ground
        nodes = np.flatnonzero(costs < most)
        nodes = nodes[spread_over(ground.nodes[nodes], _NODES_TRIED, -costs[nodes])]
        samples = samples[spread_over(ground.samples.points[samples], _NEEDS_TRIED)]
        for some in np.array_split(samples, 4):
            nodes = nodes[self._lookout.table(nodes, some).all(axis=1)]
        nodes = nodes[np.argsort(costs[nodes])]
        return list(dict.fromkeys(nodes[[0, len(nodes) // 2]].tolist())) if len(nodes) else []

    def _try(self, old: slice, legs: list[Ints]) -> Ints | None:
        """Put these legs in place of the old ones. If too much would go unseen, return that instead."""
        ground, looks = self._ground, self._looks.copy()
        looks.subtract(look for leg in self.legs[old] for look in _looks_on(leg))
        new = [look for leg in legs for look in _looks_on(leg)]
        looks.update(new)
        orphans = np.flatnonzero(np.isin(self.seers, [look for look, count in looks.items() if not count]))
        looks = +looks
        others = np.fromiter(looks, np.intp)
        distances = np.linalg.norm(ground.nodes[others] - ground.nodes[self.legs[old][0][-1]], axis=1)
        tried = np.array([*new, *others[np.argsort(distances)[:_LOOKS_TRIED]]], np.intp)
        seers = np.append(tried, UNSEEN)[self._lookout.first_seers(tried, orphans)]

        costs = list(map(self._cost, legs))
        saved = (sum(self._costs[old]) - sum(costs)) / (sum(self._costs) or 1)
        lost = orphans[seers == UNSEEN]
        if (area := ground.samples.areas[lost].sum()) > self._spare * min(self._thrift * max(saved, 0), 1):
            return lost
        self.legs[old], self._costs[old], self._looks = legs, costs, looks
        self.seers[orphans] = seers
        self._spare -= area
        return None

    def _shortest(self, tail: int, head: int) -> Ints:
        # Most legs are little longer than a straight line, and a short search is a quick one.
        near = 3 * float(np.linalg.norm(self._ground.nodes[head] - self._ground.nodes[tail]))
        for limit in (near, np.inf):
            costs, before = dijkstra(self._ground.network, indices=tail, return_predecessors=True, limit=limit)
            if np.isfinite(costs[head]):
                break
        return np.array(path_to(head, before))

    def _cost(self, leg: Ints) -> float:
        return float(self._ground.network[leg[:-1], leg[1:]].sum()) if len(leg) > 1 else 0.0


def _looks_on(leg: Ints) -> list[int]:
    """Its last node is one, and its first belongs to the leg before."""
    return leg[:0:-_LOOK_EVERY].tolist() or leg.tolist()
