"""The `shortest` strategy, a heuristic for the watchman route: choose and order stops, then cut corners."""

import numpy as np

from ...arrays import Ints, Mask
from ...progress import Progress
from ..places import Places
from ..seeing.mesh import Viewpoints
from ..seeing.sight import Sight
from ..seeing.witnesses import Witnesses
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import Roadmap
from .itinerary import Itinerary
from .pacing import pace
from .sliding import slide_bends
from .stops import RequiredStops

# An itinerary searches the whole roadmap from each target, and keeps the distance between each two. These bound its
# memory, and its time in targets times edges.
MOST_TARGETS = 6000
_MOST_EDGE_VISITS = 3e8

# Each round of the search accepts worse routes by less than the last, as in annealing, and ends with an exact check of
# what is seen. There are fewer where that check is slow, with a range or with heights, and fewest on an open map.
_SLACKS = (0.6, 0.4, 0.25, 0.1, 0.0)
_QUICK_SLACKS = (0.6, 0.25, 0.0)
_OPEN_SLACKS = (0.1, 0.0)
# The tries in a round at an effort of 1. More find a shorter route, with ever less to gain.
_TRIES_A_STOP = 3
_MOST_TRIES = 2500
# After so many, progress is reported and the search goes back to its best route.
_TRIES_AT_ONCE = 100
# Later rounds only repair. After this many, what is left is too thin for witnesses, and its seers are required.
_REPAIR_ROUNDS = 12

# The passes of sliding at an effort of 1. Each moves every third bend, since neighbours cannot move together.
_SLIDING_PASSES = 9
_SLIDING_STRIDE = 3


def shortest_path(
    ground: Ground,
    sight: Sight,
    roadmap: Roadmap,
    required: RequiredStops,
    settings: TourSettings,
    seed: int,
    progress: Progress,
) -> Places:
    """Places that see the whole floor, with a straight walk from each to the next."""
    nodes = sight.eyes(roadmap.places)
    targets = _targets(sight, roadmap, nodes, required)
    progress(0, "Measuring the ways")
    witnesses = Witnesses(sight.unseen(), nodes, targets)
    witnesses.require(required.visits)
    itinerary = Itinerary(roadmap, targets, required.start, required.end, seed)
    route = _search(itinerary, witnesses, sight, nodes, settings, seed, progress)

    path = roadmap.places[route]
    path["at"] = nodes.points[route]
    if settings.roadmap != "shortest-path" or witnesses.is_open or len(route) == 1:
        return path
    is_fixed = np.isin(route, required.visits)
    is_fixed[0] = True
    if required.end is not None:
        is_fixed[-1] = True
    return _cut_corners(ground, sight, path, is_fixed, settings.effort, progress)


def _targets(sight: Sight, roadmap: Roadmap, nodes: Viewpoints, required: RequiredStops) -> Ints:
    """The nodes that may be stops: all, or on a large roadmap the cameras and enough others to see everything."""
    every_node = np.arange(len(nodes))
    if len(nodes) <= min(MOST_TARGETS, _MOST_EDGE_VISITS / (1 + len(roadmap.edges))):
        return every_node
    order = np.concatenate([roadmap.cameras, roadmap.stops, every_node])
    helpful = order[sight.unseen().helpful(nodes.among(order))]
    ends = [required.start] if required.end is None else [required.start, required.end]
    return np.unique([*ends, *required.visits, *roadmap.cameras, *helpful])


def _search(
    itinerary: Itinerary,
    witnesses: Witnesses,
    sight: Sight,
    nodes: Viewpoints,
    settings: TourSettings,
    seed: int,
    progress: Progress,
) -> Ints:
    """The nodes of the route. Each round adds witnesses where the last one's route left floor unseen."""
    slacks: tuple[float, ...] = _SLACKS
    if witnesses.is_open:
        slacks = _OPEN_SLACKS
    elif nodes.is_limited or not sight.level.is_flat:
        slacks = _QUICK_SLACKS

    for done, slack in enumerate(slacks):
        itinerary.set_witnesses(witnesses.seen_by)
        itinerary.reorder()
        tries = round(settings.effort * min(_TRIES_A_STOP * len(itinerary.stops), _MOST_TRIES))
        for tried in range(0, tries, _TRIES_AT_ONCE):
            progress(0.1 + 0.65 * (done + tried / tries) / len(slacks), "Shortening the route")
            itinerary.improve(min(_TRIES_AT_ONCE, tries - tried), slack)
        if done == len(slacks) - 1 and settings.pacing != "even":
            progress(0.75, "Pacing the route")
            pace(itinerary, sight, nodes, settings.pacing == "early", settings.effort, seed)
        misses_some = witnesses.add_unseen(np.unique(itinerary.nodes()))

    repairs = 0
    while misses_some:
        itinerary.set_witnesses(witnesses.seen_by)
        passed = np.unique(itinerary.nodes())
        if repairs < _REPAIR_ROUNDS:
            misses_some = witnesses.add_unseen(passed)
        else:
            needed = witnesses.still_needed(passed)
            witnesses.require(needed)
            misses_some = len(needed) > 0
        repairs += 1
    return np.array(itinerary.nodes())


def _cut_corners(
    ground: Ground, sight: Sight, path: Places, is_fixed: Mask, effort: float, progress: Progress
) -> Places:
    passes = round(_SLIDING_PASSES * effort**0.5)
    groups = np.arange(len(path)) % _SLIDING_STRIDE
    for done in range(passes):
        progress(0.75 + 0.25 * done / passes, "Cutting corners")
        moving = np.flatnonzero(~is_fixed & (groups == (1 + done) % _SLIDING_STRIDE))
        path = slide_bends(ground, sight, path, moving)
    return path
