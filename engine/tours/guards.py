"""Sharing one walk among several guards, so that each walks about as far."""

import numpy as np

from ..arrays import Floats, Mask
from .ground import Ground
from .places import Places, distances_along
from .roadmaps import way_to
from .settings import TourSettings

_CUTS_A_GUARD = 24
Beat = tuple[Places, Mask]
"""The places that a guard looks from, and which of them the path bends or ends at."""


def beats(ground: Ground, walk: Beat, settings: TourSettings, interval: float) -> list[Beat]:
    """Between them they keep every station. On a loop, each comes back by the shortest way."""
    stations, bends = walk
    walked = distances_along(stations)
    if settings.guards == 1 or not walked[-1]:
        return [walk] * settings.guards
    marks = np.linspace(0, walked[-1], _CUTS_A_GUARD * settings.guards + 1)[1:-1]
    after = np.searchsorted(walked, marks)
    shares = (marks - walked[after - 1]) / (walked[after] - walked[after - 1])
    cuts = np.concatenate([stations[:1], ground.along(stations[after - 1], stations[after], shares), stations[-1:]])
    cuts[1:-1] = ground.secured(cuts[1:-1])
    marks, after = np.concatenate([[0], marks, walked[-1:]]), np.concatenate([[1], after, [len(stations) - 1]])
    lengths = marks - marks[:, None]
    if settings.loop:
        roadmap = ground.roadmap(settings.roadmap, ground.fisk_corners, cuts)
        distances, previous = roadmap.routes_from(roadmap.stops)
        lengths += distances[:, roadmap.stops]
    shared = []
    for first, last in _most_even(lengths, settings.guards):
        inner = np.s_[after[first] : after[last]]
        parts = [(cuts[[first]], [True]), (stations[inner], bends[inner]), (cuts[[last]], [True])]
        if settings.loop:
            back = roadmap.places[way_to(int(roadmap.stops[first]), previous[last])]
            spots, turns = ground.stations(back, interval)
            parts.append((spots[1:], turns[1:]))
        spots, turns = map(np.concatenate, zip(*parts, strict=True))
        if settings.loop:
            spots[-1] = spots[0]
        shared.append((spots, turns.astype(bool)))
    return shared


def _most_even(lengths: Floats, count: int) -> list[tuple[int, int]]:
    """Runs from cut to cut, by dynamic programming. A high power of each length lets the longest decide."""
    costs = np.where(np.triu(np.ones(lengths.shape, bool), 1), (lengths / lengths.max()) ** 8, np.inf)
    best, choices = costs[0], []
    for _ in range(count - 1):
        totals = best[:, None] + costs
        choices.append(totals.argmin(axis=0))
        best = totals.min(axis=0)
    ends = [len(lengths) - 1]
    for choice in reversed(choices):
        ends.append(int(choice[ends[-1]]))
    return list(zip([0, *ends[:0:-1]], ends[::-1], strict=True))
