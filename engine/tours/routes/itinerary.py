"""A short route on a roadmap whose nodes see every witness, by tearing parts out and mending them."""

import random
from functools import reduce
from itertools import pairwise
from operator import or_

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Ints
from ..walking.roadmaps import Roadmap, way_to

_MOST_TORN = 9


def seen_bits(seen_by: csr_array) -> list[int]:
    """For each column, its rows as the bits of an integer."""
    sees, sights = seen_by.tocsc(), []
    for witnesses in np.split(sees.indices, sees.indptr[1:-1]):
        bits = np.zeros(seen_by.shape[0], bool)
        bits[witnesses] = True
        sights.append(int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little"))
    return sights


class Itinerary:
    """`stops` are joined by shortest ways, and what is seen from the nodes on the way counts. The first stop stays.

    Stops are numbered among `targets`, the nodes that may be one. Sets of witnesses are the bits of an integer.
    """

    def __init__(self, roadmap: Roadmap, targets: Ints, start: int, end: int | None, seed: int) -> None:
        self.targets, self._chance, self._noise = targets, random.Random(seed), np.random.default_rng(seed)
        # The last row and column stand for the end of the route. They are zeros if it may end anywhere.
        self.distances = np.zeros((len(targets) + 1,) * 2, np.float32)
        self._previous = np.empty((len(targets), len(roadmap.points)), np.int32)
        for first in range(0, len(targets), 256):
            rows = np.s_[first : min(first + 256, len(targets))]
            distances, self._previous[rows] = roadmap.routes_from(targets[rows])
            self.distances[rows, :-1] = distances[:, targets]
        self.stops, self._end = [int(np.searchsorted(targets, start))], list[int]()
        self._is_adopted, self._numbers = False, {node: stop for stop, node in enumerate(targets.tolist())}
        if end is not None:
            self._end = [int(np.searchsorted(targets, end))]
            self.distances[-1] = self.distances[:, -1] = self.distances[self._end[0]].copy()

    def set_witnesses(self, seen_by: csr_array) -> None:
        self._seers = seen_by[:, self.targets].tocsr()
        self._sights, self._legs, self._all = (
            seen_bits(seen_by),
            dict[tuple[int, int], int](),
            (1 << seen_by.shape[0]) - 1,
        )
        self._target_sights = [self._sights[node] for node in self.targets]
        self.stops = self._thinned(self._mended(self.stops), set() if self._is_adopted else None)

    def nodes(self) -> list[int]:
        return [
            int(self.targets[self.stops[0]]),
            *(node for leg in pairwise(self.stops + self._end) for node in self.way(*leg)[1:]),
        ]

    def sufficient_stops(self) -> list[int]:
        """With those nodes on the way that the route relies on, so that they may be put in any order."""
        passed = [node for node in dict.fromkeys(self.nodes()) if node in self._numbers]
        kept = set(self.stops)
        unseen = self._all & ~reduce(or_, (self._target_sights[stop] for stop in kept))
        while unseen & self._sights[best := max(passed, key=lambda node: (unseen & self._sights[node]).bit_count())]:
            kept.add(self._numbers[best])
            unseen &= ~self._sights[best]
        return [self._numbers[node] for node in passed if self._numbers[node] in kept]

    def adopt(self, stops: list[int]) -> None:
        """These stops, with whatever they leave unseen made good. From now on, none is dropped as needless."""
        self.stops, self._is_adopted = self._mended(stops), True

    def reorder(self) -> None:
        self._offer(self._thinned(self._mended(self._untangled(self.stops, self.stops)), None), 0)

    def improve(self, tries: int, slack: float) -> None:
        """A worse route is taken if it is worse by less than a random part of `slack` of a mean leg."""
        best, chance = self.stops, self._chance
        for _ in range(tries if len(self.stops) > 1 else 0):
            stops = self.stops
            centre, count = chance.randrange(1, max(len(stops), 2)), chance.randint(1, _MOST_TORN)
            if chance.random() < 0.5 and centre < len(stops):
                torn = {stops[1:][index] for index in np.argsort(self.distances[stops[centre], stops[1:]])[:count]}
            else:
                torn = set(stops[centre : centre + count])
            mended = self._mended([stop for stop in stops if stop not in torn])
            changed = self._touched(stops, mended)
            if chance.random() < 0.4:
                mended = self._mended(self._untangled(mended, changed))
            allowance = slack * chance.random() * self._length(best) / len(best)
            self._offer(self._thinned(mended, set(self._touched(stops, mended))), allowance)
            best = min(best, self.stops, key=self._length)
        self.stops = best

    def _offer(self, stops: list[int], allowance: float) -> None:
        if self._length(stops) <= self._length(self.stops) + allowance:
            self.stops = stops

    def _length(self, stops: list[int]) -> float:
        return float(self.distances[stops, [*stops[1:], -1]].sum(dtype=float))

    def _touched(self, before: list[int], after: list[int]) -> list[int]:
        """The ends of the legs that are new."""
        return sorted({stop for leg in set(pairwise(after)).difference(pairwise(before)) for stop in leg})

    def way(self, first: int, last: int) -> list[int]:
        """The same nodes in either direction, where several ways are as short."""
        if first > last:
            return self.way(last, first)[::-1]
        return way_to(int(self.targets[last]), self._previous[first])

    def _seen_on(self, leg: tuple[int, int]) -> int:
        if leg not in self._legs:
            self._legs[leg] = reduce(or_, (self._sights[node] for node in self.way(*leg)))
        return self._legs[leg]

    def _unseen(self, stops: list[int]) -> int:
        return self._all & ~reduce(or_, map(self._seen_on, pairwise(stops)), self._target_sights[stops[0]])

    def _mended(self, stops: list[int]) -> list[int]:
        """For one unseen witness after another, the stop that sees it and adds the least for what it shows."""
        stops, greed, distances = stops[:], self._chance.choice((0, 0.3, 0.7)), self.distances
        while unseen := self._unseen(stops):
            while unseen:
                above = unseen >> (shift := self._chance.randrange(unseen.bit_length()))
                witness = shift + (above & -above).bit_length() - 1
                seers = self._seers.indices[self._seers.indptr[witness] : self._seers.indptr[witness + 1]]
                ends = np.array([*stops, -1])
                reach = distances[seers[:, None], ends]
                detours = reach[:, :-1] + reach[:, 1:] - distances[ends[:-1], ends[1:]]
                costs = detours.min(axis=1).clip(0) * self._noise.uniform(1, 1.3, len(seers))
                nearest = np.argsort(costs)[:12].tolist()
                gains = [(self._target_sights[seers[one]] & unseen).bit_count() for one in nearest]
                choice = nearest[int((costs[nearest] / np.power(gains, greed)).argmin())]
                stops.insert(int(detours[choice].argmin()) + 1, int(seers[choice]))
                unseen &= ~self._target_sights[seers[choice]]
        return stops

    def _thinned(self, stops: list[int], among: set[int] | None) -> list[int]:
        """Without the stops that are made needless by what is seen on the way."""
        after = [0] * (len(stops) + 1)
        for index in reversed(range(len(stops) - 1)):
            after[index] = after[index + 1] | self._seen_on((stops[index], stops[index + 1]))
        kept, seen = stops[:1], self._target_sights[stops[0]]
        for index, stop in enumerate(stops[1:], 1):
            if among is None or stop in among:
                bridge = self._seen_on((kept[-1], stops[index + 1])) if index + 1 < len(stops) else 0
                if seen | bridge | after[index + 1] == self._all:
                    continue
            seen |= self._seen_on((kept[-1], stop))
            kept.append(stop)
        return kept

    def _untangled(self, stops: list[int], around: list[int]) -> list[int]:
        """2-opt, and moves of whole stretches, at these stops and then wherever a move has changed something."""
        route, waiting, distances = np.array([*stops, -1]), dict.fromkeys(around), self.distances
        while waiting:
            at = int(np.argmax(route == waiting.popitem()[0]))
            tails, heads = route[:-1], route[1:]
            legs = distances[tails, heads]
            for cut in range(max(at - 1, 0), min(at + 1, len(legs))):
                gains = legs[cut] + legs - distances[tails[cut], tails] - distances[heads[cut], heads]
                gains[cut] = 0
                other = int(gains.argmax())
                first, last = sorted((cut, other))
                better: Ints | None = np.concatenate([route[: first + 1], route[last:first:-1], route[last + 1 :]])
                if gains[other] <= 1e-5 * (legs[cut] + legs[other]):
                    better = self._with_stretch_moved(route, legs, cut)
                if better is not None:
                    waiting |= dict.fromkeys(self._new_ends(route, better))
                    route = better
                    break
        return route[:-1].tolist()

    def _with_stretch_moved(self, route: Ints, legs: np.ndarray, cut: int) -> Ints | None:
        """Or-opt of any length: the stretch after `cut` goes, either way round, into a leg near its first stop."""
        distances, tails, heads, first = self.distances, route[:-1], route[1:], route[cut + 1]
        if cut + 1 == len(legs):
            return None
        lasts = np.arange(cut + 1, len(legs))
        closing = legs[cut] + legs[lasts] - distances[tails[cut], heads[lasts]]
        into = np.argsort(np.minimum(distances[first, tails], distances[first, heads]) - legs)[:8, None]
        forward = distances[first, tails[into]] + distances[heads[into], tails[lasts]]
        backward = distances[first, heads[into]] + distances[tails[into], tails[lasts]]
        gains = np.where((into < cut) | (into > lasts), closing + legs[into] - np.minimum(forward, backward), 0)
        row, column = np.unravel_index(gains.argmax(), gains.shape)
        leg, last = int(into[row, 0]), int(lasts[column])
        if gains[row, column] <= 1e-5 * (legs[cut] + legs[last] + legs[leg]):
            return None
        stretch = route[cut + 1 : last + 1][:: 1 if forward[row, column] <= backward[row, column] else -1]
        rest = np.delete(route, np.s_[cut + 1 : last + 1])
        return np.insert(rest, leg + 1 - len(stretch) * (leg > last), stretch)

    def _new_ends(self, before: Ints, after: Ints) -> list[int]:
        size = len(self.distances)
        old, new = (
            np.minimum(route[:-1] % size, route[1:] % size) * size + np.maximum(route[:-1] % size, route[1:] % size)
            for route in (before, after)
        )
        fresh = np.flatnonzero(~np.isin(new, old))
        return [stop for stop in (*after[fresh].tolist(), *after[fresh + 1].tolist()) if stop >= 0]
