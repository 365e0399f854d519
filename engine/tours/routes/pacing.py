"""Reordering a route so that it reveals the map early or late, at some cost in length: random hill climbing."""

import random
from functools import cache, reduce
from itertools import pairwise
from operator import or_

import numpy as np

from ..seeing.mesh import Viewpoints
from ..seeing.samples import points_over
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines
from .itinerary import Itinerary, seen_bits
from .local_search import END

# The points that stand for the floor's area. Witnesses would not do, since they crowd into the nooks.
_SAMPLES = 1500
# A try costs the whole route, so a long route gets fewer: the budget is in tries times stops.
_BUDGET = 1_500_000
_MOST_TRIES = 30_000
# For an early reveal, a metre walked with everything unseen costs this many more.
_UNSEEN_COST = 15
# For a late one, the mean share seen is weighed against the length to this power, or the route would dawdle.
_LENGTH_POWER = 0.2

# The mix of moves. For an early reveal, this share of them change the vantage points: stops that are not needed to
# see all, but show much at once.
_VANTAGE_SHARE = 0.4
# One that meets a vantage point removes it this often, and then this often puts no other in its place.
_REMOVAL_SHARE = 0.7
_NO_REPLACEMENT_SHARE = 0.3
# Of the other moves, this share are 2-opt, and the rest Or-opt with a segment of at most so many stops.
_TWO_OPT_SHARE = 0.4
_LONGEST_SEGMENT = 12


def pace(itinerary: Itinerary, sight: Sight, nodes: Viewpoints, early: bool, effort: float, seed: int) -> None:
    """`nodes` are the roadmap's."""
    reveal = _Reveal(itinerary, sight, nodes, early)
    stops = itinerary.stops if early else itinerary.sufficient_stops()
    orders = [stops, reveal.greedy_order(stops)]
    backwards = [[first, *reversed(rest)] for first, *rest in orders]
    best = min(orders + backwards, key=reveal.cost)
    best_cost = reveal.cost(best)

    rng = random.Random(seed)
    needed = set(best)
    tries = round(effort * min(_BUDGET / len(best), _MOST_TRIES)) if len(best) > 2 else 0
    for _ in range(tries):
        index = rng.randrange(1, len(best))
        if early and rng.random() < _VANTAGE_SHARE:
            trial = _change_vantage(best, index, needed, len(itinerary.targets), rng)
        elif rng.random() < _TWO_OPT_SHARE:
            trial = _reverse_segment(best, index, rng)
        else:
            trial = _move_segment(best, index, rng)
        cost = reveal.cost(trial)
        if cost < best_cost:
            best = trial
            best_cost = cost
    itinerary.adopt(best)


class _Reveal:
    """How soon an order of stops shows the floor. Sets of samples are the bits of an integer."""

    def __init__(self, itinerary: Itinerary, sight: Sight, nodes: Viewpoints, early: bool) -> None:
        self._itinerary = itinerary
        self._points = nodes.points
        self._early = early
        samples = points_over(sight.unseen(), _SAMPLES)
        self._sample_count = max(len(samples), 1)
        self._seen_from_node = seen_bits(sightlines(sight.mesh, samples, nodes))
        self._seen_from_stop = [self._seen_from_node(node) for node in itinerary.targets.tolist()]
        self._leg = cache(self._measure_leg)

    def cost(self, stops: list[int]) -> float:
        leg = self._leg
        sample_count = self._sample_count
        seen = self._seen_from_stop[stops[0]]
        length = 0.0
        # The area under the curve of the share seen against the distance walked, by the midpoint rule.
        area = 0.0
        for first, last in pairwise([*stops, END]):
            leg_length, seen_by_halfway, seen_on_leg = leg(first, last)
            length += leg_length
            area += leg_length * (seen | seen_by_halfway).bit_count() / sample_count
            seen |= seen_on_leg
        if self._early:
            return length + _UNSEEN_COST * (length - area)
        return area / (length or 1) ** (1 - _LENGTH_POWER)

    def greedy_order(self, stops: list[int]) -> list[int]:
        """Always on to the stop that shows the most for the square of its distance."""
        start, *rest = stops
        order = [start]
        seen = self._seen_from_stop[start]
        while rest:
            # With half a sample each, the stops that show nothing new go nearest first.
            gains = np.array([(self._seen_from_stop[stop] & ~seen).bit_count() + 0.5 for stop in rest])
            distances = self._itinerary.distances_from(order[-1])[rest] + 1e-9
            stop = rest.pop(int((gains / distances**2).argmax()))
            _, _, seen_on_leg = self._leg(order[-1], stop)
            seen |= seen_on_leg
            order.append(stop)
        return order

    def _measure_leg(self, first: int, last: int) -> tuple[float, int, int]:
        """Its length, what is seen on its first half, and on all of it."""
        length = float(self._itinerary.distances_from(first)[last])
        if last == END:
            return length, 0, 0
        way = self._itinerary.way(first, last)
        along = np.append(0, np.cumsum(np.abs(np.diff(self._points[way]))))
        halfway = np.searchsorted(along, along[-1] / 2, side="right")
        seen = [self._seen_from_node(node) for node in way]
        return length, reduce(or_, seen[:halfway], 0), reduce(or_, seen, 0)


def _change_vantage(stops: list[int], index: int, needed: set[int], targets: int, rng: random.Random) -> list[int]:
    """A vantage point comes, goes or is replaced. The `needed` stops, which see the nooks, stay."""
    trial = stops.copy()
    if stops[index] not in needed and rng.random() < _REMOVAL_SHARE:
        del trial[index]
        if rng.random() < _NO_REPLACEMENT_SHARE:
            return trial
    trial.insert(index, rng.randrange(targets))
    return trial


def _reverse_segment(stops: list[int], first: int, rng: random.Random) -> list[int]:
    end = rng.randint(first + 1, len(stops))
    return [*stops[:first], *reversed(stops[first:end]), *stops[end:]]


def _move_segment(stops: list[int], first: int, rng: random.Random) -> list[int]:
    end = first + rng.randint(1, _LONGEST_SEGMENT)
    segment = stops[first:end]
    rest = stops[:first] + stops[end:]
    into = rng.randint(1, len(rest))
    if rng.choice((False, True)):
        segment.reverse()
    return rest[:into] + segment + rest[into:]
