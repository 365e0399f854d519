"""A short route on a roadmap whose nodes see every witness: a covering salesman problem.

It is solved by ruin and recreate (Schrimpf and others, 2000), a large neighbourhood search. Each try takes some stops
out, repairs the route by cheapest insertion until all is seen again, and prunes the stops that this made needless.
"""

import random
from collections.abc import Callable
from functools import cache, reduce
from itertools import pairwise
from operator import or_

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints
from ...networks import path_to
from ..walking.roadmaps import Roadmap
from .local_search import END, local_search

# The most stops that one try takes out. More can reshape more of the route, and make each try slower and less likely
# to be accepted.
_MOST_RUINED = 9
# The share of tries that take out the stops nearest to one, rather than a string of the route.
_RADIAL_SHARE = 0.5
# The share of tries that also reorder the route. It is the slowest step.
_REORDERED_SHARE = 0.4
# A repair divides a detour by what it newly sees, to one of these powers, and scales it by noise of up to this.
# Both vary the repairs, which would otherwise put back what was taken out.
_GAIN_POWERS = (0, 0.3, 0.7)
_MOST_NOISE = 1.3
# Counting what a stop newly sees is slow, so it is done only for so many of the shortest detours.
_SHORTLIST = 12


def seen_bits(seen_by: csr_array) -> Callable[[int], int]:
    """A column's rows as the bits of an integer. Most columns are never asked for, so each is packed on first use."""
    by_column = seen_by.tocsc()

    @cache
    def bits_of(column: int) -> int:
        bits = np.zeros(seen_by.shape[0], bool)
        bits[by_column.indices[by_column.indptr[column] : by_column.indptr[column + 1]]] = True
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    return bits_of


class Itinerary:
    """`stops` are joined by shortest ways, and what is seen from the nodes on the way counts. The first stop stays.

    Stops are numbered among `targets`, the sorted nodes that may be one. Sets of witnesses are the bits of an integer.
    `_distances` is (targets + 1, targets + 1). Its last row and column are for END, and are 0 if the route may end
    anywhere. Few targets ever become stops, so a row is measured only when its target does.
    """

    def __init__(self, roadmap: Roadmap, targets: Ints, start: int, end: int | None, seed: int) -> None:
        self.targets = targets
        self._roadmap = roadmap
        self._node_of = targets.tolist()
        self._stop_at = {node: stop for stop, node in enumerate(self._node_of)}
        self._rng = random.Random(seed)
        self._array_rng = np.random.default_rng(seed)
        self._may_prune = True

        self._distances = np.zeros((len(targets) + 1, len(targets) + 1), np.float32)
        self._previous: dict[int, Ints] = {}
        self._end = None if end is None else self._stop_at[end]
        if self._end is not None:
            self._distances[END] = self._distances[:, END] = self.distances_from(self._end).copy()
        self.stops = [self._stop_at[start]]
        self.distances_from(self.stops[0])

    def distances_from(self, stop: int) -> Floats:
        """To each target, and last to END."""
        if stop not in self._previous:
            distances, self._previous[stop] = self._roadmap.routes_from(self._node_of[stop])
            self._distances[stop, :END] = distances[self.targets]
        return self._distances[stop]

    def set_witnesses(self, seen_by: csr_array) -> None:
        """`seen_by` is (witnesses, nodes of the roadmap). The route is repaired to see them all."""
        self._seers = seen_by[:, self.targets].tocsr()
        self._all = (1 << seen_by.shape[0]) - 1
        self._seen_from_node = seen_bits(seen_by)
        self._seen_on_leg: dict[tuple[int, int], int] = {}
        self.stops = self._repair(self.stops)
        if self._may_prune:
            self.stops = self._prune(self.stops)

    def nodes(self) -> list[int]:
        """Every node of the roadmap that the route passes, in order."""
        stops = self.stops if self._end is None else [*self.stops, self._end]
        nodes = [int(self.targets[stops[0]])]
        for leg in pairwise(stops):
            nodes += self.way(*leg)[1:]
        return nodes

    def way(self, first: int, last: int) -> list[int]:
        """The nodes from one stop to another: the same in either direction, where several ways are as short."""
        if first > last:
            return self.way(last, first)[::-1]
        self.distances_from(first)
        return path_to(int(self.targets[last]), self._previous[first])

    def sufficient_stops(self) -> list[int]:
        """With those nodes on the way that the route relies on, so that they may be put in any order."""
        passed = [self._stop_at[node] for node in dict.fromkeys(self.nodes()) if node in self._stop_at]
        kept = set(self.stops)
        unseen = self._all & ~reduce(or_, (self._seen_from_stop(stop) for stop in kept))
        while True:
            gains = [(unseen & self._seen_from_stop(stop)).bit_count() for stop in passed]
            if not any(gains):
                return [stop for stop in passed if stop in kept]
            best = passed[gains.index(max(gains))]
            kept.add(best)
            unseen &= ~self._seen_from_stop(best)

    def adopt(self, stops: list[int]) -> None:
        """These stops, repaired. They were not chosen for length, so new witnesses will prune none of them."""
        for stop in stops:
            self.distances_from(stop)
        self.stops = self._repair(stops)
        self._may_prune = False

    def reorder(self) -> None:
        """Local search over the whole route. Other legs see other things, so it then needs repair."""
        reordered = local_search(self._distances, self.stops, around=self.stops)
        self._accept(self._prune(self._repair(reordered)), threshold=0)

    def improve(self, tries: int, slack: float) -> None:
        """Threshold accepting: a route is taken if it is worse by less than a random part of `slack` of a mean leg."""
        if len(self.stops) == 1:
            return
        best = self.stops
        for _ in range(tries):
            stops = self._repair(self._ruin(self.stops))
            if self._rng.random() < _REORDERED_SHARE:
                stops = self._repair(local_search(self._distances, stops, around=_changed(self.stops, stops)))
            threshold = slack * self._rng.random() * self._length(best) / len(best)
            self._accept(self._prune(stops, among=set(_changed(self.stops, stops))), threshold)
            best = min(best, self.stops, key=self._length)
        self.stops = best

    def _accept(self, stops: list[int], threshold: float) -> None:
        if self._length(stops) <= self._length(self.stops) + threshold:
            self.stops = stops

    def _length(self, stops: list[int]) -> float:
        return float(self._distances[stops, [*stops[1:], END]].sum(dtype=float))

    def _seen_from_stop(self, stop: int) -> int:
        return self._seen_from_node(self._node_of[stop])

    def _seen_on(self, leg: tuple[int, int]) -> int:
        if leg not in self._seen_on_leg:
            self._seen_on_leg[leg] = reduce(or_, map(self._seen_from_node, self.way(*leg)))
        return self._seen_on_leg[leg]

    def _unseen(self, stops: list[int]) -> int:
        return self._all & ~reduce(or_, map(self._seen_on, pairwise(stops)), self._seen_from_stop(stops[0]))

    def _ruin(self, stops: list[int]) -> list[int]:
        """Without a few stops that are near each other, on the map or along the route."""
        # An earlier try may have left only the first stop.
        centre = self._rng.randrange(1, max(len(stops), 2))
        count = self._rng.randint(1, _MOST_RUINED)
        if self._rng.random() < _RADIAL_SHARE and centre < len(stops):
            removable = stops[1:]
            nearest = np.argsort(self._distances[stops[centre], removable])[:count]
            removed = {removable[index] for index in nearest}
        else:
            removed = set(stops[centre : centre + count])
        return [stop for stop in stops if stop not in removed]

    def _repair(self, stops: list[int]) -> list[int]:
        """With a stop inserted for one unseen witness after another."""
        stops = stops.copy()
        gain_power = self._rng.choice(_GAIN_POWERS)
        # An insertion replaces a leg, and what only that leg saw is lost. The outer loop finds such witnesses.
        while unseen := self._unseen(stops):
            while unseen:
                index, stop = self._cheapest_insertion(stops, _random_bit(unseen, self._rng), unseen, gain_power)
                self.distances_from(stop)
                stops.insert(index, stop)
                unseen &= ~self._seen_from_stop(stop)
        return stops

    def _cheapest_insertion(self, stops: list[int], witness: int, unseen: int, gain_power: float) -> tuple[int, int]:
        """Where to insert which stop: one that sees the witness, and adds the least length for all that it shows."""
        starts = self._seers.indptr
        seers = self._seers.indices[starts[witness] : starts[witness + 1]]
        route = np.array([*stops, END])
        to_route = self._distances[route[:, None], seers].T
        detours = to_route[:, :-1] + to_route[:, 1:] - self._distances[route[:-1], route[1:]]  # (seers, legs)
        costs = detours.min(axis=1).clip(0) * self._array_rng.uniform(1, _MOST_NOISE, len(seers))
        shortlist = np.argsort(costs)[:_SHORTLIST].tolist()
        gains = [(self._seen_from_stop(seers[seer]) & unseen).bit_count() for seer in shortlist]
        best = shortlist[int((costs[shortlist] / np.power(gains, gain_power)).argmin())]
        return int(detours[best].argmin()) + 1, int(seers[best])

    def _prune(self, stops: list[int], among: set[int] | None = None) -> list[int]:
        """Without the stops, by default any, that are made needless by what is seen on the way."""
        seen_after = [0] * (len(stops) + 1)
        for index in reversed(range(len(stops) - 1)):
            seen_after[index] = seen_after[index + 1] | self._seen_on((stops[index], stops[index + 1]))
        kept = [stops[0]]
        seen_before = self._seen_from_stop(stops[0])
        for index, stop in enumerate(stops[1:], 1):
            if among is None or stop in among:
                on_shortcut = self._seen_on((kept[-1], stops[index + 1])) if index + 1 < len(stops) else 0
                if seen_before | on_shortcut | seen_after[index + 1] == self._all:
                    continue
            seen_before |= self._seen_on((kept[-1], stop))
            kept.append(stop)
        return kept


def _changed(before: list[int], after: list[int]) -> list[int]:
    """The stops at the ends of the legs that are new."""
    new_legs = set(pairwise(after)).difference(pairwise(before))
    return sorted({stop for leg in new_legs for stop in leg})


def _random_bit(bits: int, rng: random.Random) -> int:
    """The first bit that is set from a random place on. That is not uniform, but needs no list of the bits."""
    start = rng.randrange(bits.bit_length())
    above = bits >> start
    lowest = above & -above
    return start + lowest.bit_length() - 1
