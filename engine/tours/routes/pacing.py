"""Reordering a route so that it reveals the map early or late, at some cost in length."""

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

_SAMPLES, _WORK, _MOST_TRIES, _MOST_MOVED = 1500, 1_500_000, 30_000, 12
_HASTE = 15
"""For an early reveal, a metre walked with everything unseen costs this many more."""
_THRIFT = 0.2
"""For a late one, the mean share seen is weighed against the length to this power."""


def pace(itinerary: Itinerary, sight: Sight, nodes: Viewpoints, early: bool, effort: float, seed: int) -> None:
    samples = points_over(sight.unseen(), _SAMPLES)
    sights, chance = seen_bits(sightlines(sight.mesh, samples, nodes)), random.Random(seed)
    distances, count = itinerary.distances, max(len(samples), 1)

    @cache
    def leg(first: int, last: int) -> tuple[float, int, int]:
        """Its length, what is seen on its first half, and on all of it."""
        way = itinerary.way(first, last) if last >= 0 else []
        along = np.append(0, np.cumsum(np.abs(np.diff(nodes.points[way]))))
        halfway, shown = (
            reduce(or_, (sights[node] for node in part), 0)
            for part in (way[: np.searchsorted(along, along[-1] / 2, side="right")], way)
        )
        return float(distances[first, last]), halfway, shown

    def cost(stops: list[int]) -> float:
        seen, length, dwelling = sights[itinerary.targets[stops[0]]], 0.0, 0.0
        for ends in pairwise([*stops, -1]):
            span, halfway, shown = leg(*ends)
            length, dwelling = length + span, dwelling + span * (seen | halfway).bit_count() / count
            seen |= shown
        return length + _HASTE * (length - dwelling) if early else dwelling / (length or 1) ** (1 - _THRIFT)

    def eagerly(stops: list[int]) -> list[int]:
        """Always on to the stop that shows the most for each metre; and then the nearest."""
        order, rest, seen = stops[:1], stops[1:], sights[itinerary.targets[stops[0]]]
        while rest:
            gains = np.array([(sights[itinerary.targets[stop]] & ~seen).bit_count() + 0.5 for stop in rest])
            order.append(rest.pop(int((gains / (distances[order[-1], rest] + 1e-9) ** 2).argmax())))
            seen |= leg(*order[-2:])[2]
        return order

    orders = [stops := itinerary.stops if early else itinerary.sufficient_stops(), eagerly(stops)]
    best = min([*orders, *(order[:1] + order[:0:-1] for order in orders)], key=cost)
    lowest, needed = cost(best), set(best)
    for _ in range(round(effort * min(_WORK / len(best), _MOST_TRIES)) if len(best) > 2 else 0):
        first = chance.randrange(1, len(best))
        if early and chance.random() < 0.4:
            # A vantage point comes or goes. The stops that see the nooks stay.
            spare = best[first] not in needed and chance.random() < 0.7
            vantage = [] if spare and chance.random() < 0.3 else [chance.randrange(len(itinerary.targets))]
            trial = best[:first] + vantage + best[first + spare :]
        elif chance.random() < 0.4:
            last = chance.randint(first + 1, len(best))
            trial = best[:first] + best[first:last][::-1] + best[last:]
        else:
            last = first + chance.randint(1, _MOST_MOVED)
            trial = best[:first] + best[last:]
            into = chance.randint(1, len(trial))
            trial[into:into] = best[first:last][:: chance.choice((1, -1))]
        if (trial_cost := cost(trial)) < lowest:
            best, lowest = trial, trial_cost
    itinerary.adopt(best)
