"""The `shortest` strategy: choose and order viewpoints on a roadmap, then slide the path off it."""

import itertools
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...progress import Progress
from ..places import Places
from ..seeing.sight import Sight
from ..seeing.witnesses import Witnesses
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import Roadmap
from .itinerary import Itinerary
from .pacing import pace
from .sliding import slid

MOST_TARGETS, _MOST_WORK = 6000, 3e8
_SLACKS = (0.6, 0.4, 0.25, 0.1, 0.0)
_TRIES_A_STOP, _MOST_TRIES, _MENDING_ROUNDS, _SLIDES = 3, 2500, 12, 9


@dataclass(frozen=True)
class Errand:
    """Nodes of a roadmap."""

    start: int
    end: int | None
    visits: Ints


def shortest_path(
    ground: Ground,
    sight: Sight,
    roadmap: Roadmap,
    errand: Errand,
    settings: TourSettings,
    seed: int,
    progress: Progress,
) -> Places:
    """Places that see the whole floor, with a straight walk from each to the next."""
    effort, nodes = settings.effort, sight.eyes(roadmap.places)
    may_stop = np.arange(len(nodes))
    if len(nodes) > min(MOST_TARGETS, _MOST_WORK / (1 + len(roadmap.edges))):
        order = np.concatenate([roadmap.cameras, roadmap.stops, may_stop])
        fixed = [errand.start, errand.start if errand.end is None else errand.end, *errand.visits]
        may_stop = np.unique([*fixed, *roadmap.cameras, *order[sight.unseen().helpful(nodes.among(order))]])
    progress(0, "Measuring the ways")
    witnesses = Witnesses(sight.unseen(), nodes, may_stop)
    witnesses.require(errand.visits)
    itinerary = Itinerary(roadmap, may_stop, errand.start, errand.end, seed)
    slacks = (
        _SLACKS[-2:] if witnesses.is_open else _SLACKS[::2] if nodes.is_limited or not sight.level.is_flat else _SLACKS
    )
    for turn in itertools.count():
        itinerary.set_witnesses(witnesses.seen_by)
        if turn < len(slacks):
            itinerary.reorder()
            tries = round(effort * min(_TRIES_A_STOP * len(itinerary.stops), _MOST_TRIES))
            for done in range(0, tries, 100):
                progress(0.1 + 0.65 * (turn + done / tries) / len(slacks), "Shortening the route")
                itinerary.improve(min(100, tries - done), slacks[turn])
        if turn == len(slacks) - 1 and settings.pacing != "even":
            progress(0.75, "Pacing the route")
            pace(itinerary, sight, nodes, settings.pacing == "early", effort, seed)
        route = np.array(itinerary.nodes())
        if turn >= len(slacks) + _MENDING_ROUNDS:
            witnesses.require(needed := witnesses.still_needed(np.unique(route)))
            if not len(needed):
                break
        elif not witnesses.add_unseen(np.unique(route)) and turn >= len(slacks) - 1:
            break
    path, fixed_at = roadmap.places[route], np.isin(route, errand.visits)
    path["at"], fixed_at[0], fixed_at[-1] = nodes.points[route], True, fixed_at[-1] or errand.end is not None
    slides = settings.roadmap == "shortest-path" and not witnesses.is_open and len(route) > 1
    passes = round(_SLIDES * effort**0.5) * slides
    for phase in range(passes):
        progress(0.75 + 0.25 * phase / passes, "Cutting corners")
        path = slid(ground, sight, path, np.flatnonzero(~fixed_at & (np.arange(len(path)) % 3 == (1 + phase) % 3)))
    return path
