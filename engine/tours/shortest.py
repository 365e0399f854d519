"""The `shortest` strategy: choose and order viewpoints on a roadmap, then slide the path off it."""

import itertools

import numpy as np

from ..arrays import Ints, Points
from ..progress import Progress
from .itinerary import Itinerary
from .mesh import FloorMesh
from .roadmaps import Roadmap
from .settings import TourSettings
from .sliding import slid
from .witnesses import Witnesses

MOST_TARGETS, _MOST_WORK = 6000, 3e8
_SLACKS = (0.6, 0.4, 0.25, 0.1, 0.0)
_TRIES_A_STOP, _MOST_TRIES, _MENDING_ROUNDS, _SLIDES = 3, 2500, 12, 9


def shortest_path(
    mesh: FloorMesh,
    roadmap: Roadmap,
    start: int,
    end: int | None,
    settings: TourSettings,
    seed: int,
    progress: Progress,
) -> tuple[Points, Ints]:
    """Points, with the corner under each, that see the whole floor. Each sees the next."""
    effort, slides = settings.effort, settings.roadmap == "shortest-path"
    nodes = mesh.locate(roadmap.points, roadmap.corners)
    anchors = np.full(len(mesh.triangles), -1)
    on_camera = np.isin(nodes.viewer, roadmap.cameras)
    anchors[nodes.triangle[on_camera]] = nodes.viewer[on_camera]
    assert anchors.min() >= 0, "each triangle has one of the roadmap's cameras"
    may_stop = (
        np.arange(len(nodes))
        if len(nodes) <= min(MOST_TARGETS, _MOST_WORK / (1 + len(roadmap.edges)))
        else np.append(anchors, [start, start if end is None else end])
    )
    progress(0, "Measuring the ways")
    witnesses, itinerary = Witnesses(mesh, nodes, anchors), Itinerary(roadmap, np.unique(may_stop), start, end, seed)
    slacks = _SLACKS[-2:] if witnesses.is_open else _SLACKS
    for turn in itertools.count():
        itinerary.set_witnesses(witnesses.seen_by)
        if turn < len(slacks):
            itinerary.reorder()
            tries = round(effort * min(_TRIES_A_STOP * len(itinerary.stops), _MOST_TRIES))
            for done in range(0, tries, 100):
                progress(0.1 + 0.65 * (turn + done / tries) / len(slacks), "Shortening the route")
                itinerary.improve(min(100, tries - done), slacks[turn])
        route = np.array(itinerary.nodes())
        # What outlasts the mending is too thin for a witness to tell, and gets a stop on its own triangle.
        is_short = witnesses.add_unseen(np.unique(route), insist=turn >= len(slacks) + _MENDING_ROUNDS)
        if not is_short and turn >= len(slacks) - 1:
            break
    points, corners, passes = (
        nodes.points[route],
        roadmap.corners[route],
        round((0 if witnesses.is_open else _SLIDES) * effort**0.5) * slides,
    )
    for phase in range(passes if len(route) > 1 else 0):
        progress(0.75 + 0.25 * phase / passes, "Cutting corners")
        points, corners = slid(mesh, points, corners, phase, end is not None)
    return points, corners
