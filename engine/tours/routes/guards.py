"""Sharing one walk among several guards, so that each walks about as far."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats, Mask
from ..places import Places, distances_along
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import way_to

_CUTS_A_GUARD = 24
Beat = tuple[Places, Mask]
"""The places that a guard looks from, and which of them the path bends or ends at."""


def beats(ground: Ground, walk: Beat, settings: TourSettings, interval: float) -> list[Beat]:
    """Between them they keep every station, and the first begins at the start."""
    stations, bends = walk
    walked, count = distances_along(stations), _CUTS_A_GUARD * settings.guards
    if settings.guards == 1 or not walked[-1]:
        return [walk] * settings.guards
    marks = np.linspace(0, walked[-1], count + 1)[1:-1]
    after = np.searchsorted(walked, marks)
    shares = (marks - walked[after - 1]) / (walked[after] - walked[after - 1])
    inner = ground.secured(ground.along(stations[after - 1], stations[after], shares))
    cuts, after = np.concatenate([stations[:1], inner, stations[-1:]]), np.concatenate([[1], after, [len(walked) - 1]])

    def stretch(first: int, last: int) -> Beat:
        own = slice(after[first], after[last])
        spots = np.concatenate([cuts[[first]], stations[own], cuts[[last]]])
        return spots, np.pad(bends[own], 1, constant_values=True)

    if not settings.loop:
        return [stretch(first, first + _CUTS_A_GUARD) for first in range(0, count, _CUTS_A_GUARD)]
    roadmap = ground.roadmap(settings.roadmap, ground.fisk_corners, cuts[:-1])
    distances, previous = roadmap.routes_from(roadmap.stops)

    def way_back(last: int, first: int) -> Beat:
        return ground.stations(roadmap.places[way_to(int(roadmap.stops[first]), previous[last % count])], interval)

    ends = _most_even(distances[:, roadmap.stops] * count / walked[-1], settings.guards)
    # The first guard's round is the one that the start is in.
    rounds = [[stretch(0, ends[0]), way_back(ends[0], ends[-1]), stretch(ends[-1], count)]]
    rounds += [[stretch(first, last), way_back(last, first)] for first, last in pairwise(ends)]
    return list(map(_closed, rounds))


def _closed(parts: list[Beat]) -> Beat:
    spots, bends = (np.concatenate([part[column][:-1] for part in parts]) for column in (0, 1))
    return np.append(spots, spots[:1]), np.append(bends, True)


def _most_even(ways_back: Floats, guards: int) -> list[int]:
    """Where to cut a loop, by dynamic programming. A high power of each round's length lets the longest decide.

    `ways_back` has the distance between each two cuts, in steps from one cut to the next.
    """
    count = len(ways_back)
    steps = np.arange(count) - np.arange(count)[:, None]
    costs = ((steps % count + ways_back) / count) ** 8
    onward, firsts = np.where(steps > 0, costs, np.inf), np.arange(0, min(2 * _CUTS_A_GUARD, count - guards), 2)
    best, choices = onward[firsts], []
    for _ in range(guards - 2):
        choices.append(np.array([(row[:, None] + onward).argmin(axis=0) for row in best]))
        best = np.take_along_axis(best, choices[-1], axis=1) + onward[choices[-1], np.arange(count)]
    row, last = np.unravel_index((best + costs.T[firsts]).argmin(), best.shape)
    ends = [int(last)]
    for choice in reversed(choices):
        ends.append(int(choice[row, ends[-1]]))
    return [int(firsts[row]), *ends[::-1]]
