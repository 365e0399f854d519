"""Sharing one walk among several guards, so that each walks about as far: route first, cluster second."""

from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...networks import path_to
from ..places import Places, distances_along
from ..settings import TourSettings
from ..walking.ground import Ground

# The walk may be cut at so many evenly spaced points for each guard. More share a loop more evenly, and take longer.
_CUTS_A_GUARD = 24
# The sum of the loops' lengths to this power is minimised. It is high, so that the longest decides.
_LENGTH_POWER = 8
# A loop has no first cut, so several are tried: every so many, as far as so many guards' shares from the start.
_FIRST_CUT_STRIDE = 2
_FIRST_CUT_SHARES = 2

Stations = tuple[Places, Mask]
"""The places that a guard looks from, and which of them the path bends or ends at."""


def split_walk(ground: Ground, walk: Stations, settings: TourSettings, interval: float) -> list[Stations]:
    """A part for each guard. Between them they keep every station, and the first begins at the start."""
    stations, bends = walk
    walked = distances_along(stations)
    if settings.guards == 1 or not walked[-1]:
        return [walk] * settings.guards
    count = _CUTS_A_GUARD * settings.guards
    cuts, next_station = _even_cuts(ground, stations, walked, count)

    def between(first: int, last: int) -> Stations:
        own = slice(next_station[first], next_station[last])
        spots = np.concatenate([cuts[[first]], stations[own], cuts[[last]]])
        return spots, np.pad(bends[own], 1, constant_values=True)

    if not settings.loop:
        return [between(first, first + _CUTS_A_GUARD) for first in range(0, count, _CUTS_A_GUARD)]

    # Each guard has to walk back as well, so equal parts would not make equal loops.
    roadmap = ground.roadmap(settings.roadmap, ground.fisk_corners, cuts[:-1])
    distances, previous = roadmap.routes_from(roadmap.stops)

    def way_back(last: int, first: int) -> Stations:
        nodes = path_to(int(roadmap.stops[first]), previous[last % count])
        return ground.stations(roadmap.places[nodes], interval)

    chosen = _most_even_cuts(distances[:, roadmap.stops] * count / walked[-1], settings.guards)
    # The first guard's loop is the one that the start is in.
    loops = [[between(0, chosen[0]), way_back(chosen[0], chosen[-1]), between(chosen[-1], count)]]
    loops += [[between(first, last), way_back(last, first)] for first, last in pairwise(chosen)]
    return list(map(_closed, loops))


def _even_cuts(ground: Ground, stations: Places, walked: Floats, count: int) -> tuple[Places, Ints]:
    """(count + 1,) places from the start of the walk to its end, and the station that comes after each."""
    marks = np.linspace(0, walked[-1], count + 1)[1:-1]
    after = np.searchsorted(walked, marks)
    shares = (marks - walked[after - 1]) / (walked[after] - walked[after - 1])
    inner = ground.secured(ground.along(stations[after - 1], stations[after], shares))
    return np.concatenate([stations[:1], inner, stations[-1:]]), np.concatenate([[1], after, [len(walked) - 1]])


def _closed(parts: list[Stations]) -> Stations:
    """One loop from parts that each end where the next begins."""
    spots = np.concatenate([spots[:-1] for spots, _ in parts])
    bends = np.concatenate([bends[:-1] for _, bends in parts])
    return np.append(spots, spots[:1]), np.append(bends, True)


def _most_even_cuts(ways_back: Floats, guards: int) -> list[int]:
    """Where to cut a loop, by dynamic programming for all first cuts at once.

    `ways_back`, (cuts, cuts), has the distance between each two, in steps from one cut to the next.
    """
    count = len(ways_back)
    every_cut = np.arange(count)
    steps = every_cut - every_cut[:, None]
    # Of a guard who walks from the row's cut to the column's and back. Only one guard passes the start.
    costs = ((steps % count + ways_back) / count) ** _LENGTH_POWER
    onward_costs = np.where(steps > 0, costs, np.inf)

    firsts = np.arange(0, min(_FIRST_CUT_SHARES * _CUTS_A_GUARD, count - guards), _FIRST_CUT_STRIDE)
    # (firsts, cuts): the least cost of the guards so far, from a first cut to a latest one.
    best = onward_costs[firsts]
    predecessors = []
    for _ in range(guards - 2):
        previous = np.array([(row[:, None] + onward_costs).argmin(axis=0) for row in best])
        best = np.take_along_axis(best, previous, axis=1) + onward_costs[previous, every_cut]
        predecessors.append(previous)
    totals = best + costs.T[firsts]

    row, last = np.unravel_index(totals.argmin(), totals.shape)
    cuts = [int(last)]
    for previous in reversed(predecessors):
        cuts.append(int(previous[row, cuts[-1]]))
    return [int(firsts[row]), *reversed(cuts)]
