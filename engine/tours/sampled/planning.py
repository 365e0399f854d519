"""Cameras and a route with true sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints
from ...errors import InputError
from ...notes import Note
from ...progress import Progress, portion
from ...words import figure
from ..settings import SightSettings, TourSettings
from .covering import Covering, Vista
from .ground import SampledGround, Trail
from .lookout import Lookout
from .ordering import OFF_THE_CHAIN, in_order, stages_of
from .shortening import SampledRoute

_SHARE_OF_LAND = 0.95
_SMALL_LAND = 80_000
"""In square eye heights: 20 ha for a person. All of less is seen."""
_PASSES = 3


@dataclass(frozen=True)
class SampledTour:
    lookout: Lookout
    cameras: Ints
    vistas: list[Vista]
    trail: Trail
    looks: Ints
    """The nodes from which the walker looks, in order."""
    look_points: Ints
    """Where each is on the trail."""
    visits: Ints
    share: float
    """Of what can be seen, how much it set out to see."""
    is_stranded: bool
    """Whether some floor can be entered but is left out, for there would be no way on from it."""
    notes: list[Note]

    @property
    def ground(self) -> SampledGround:
        return self.lookout.ground


def plan_sampled_tour(
    ground: SampledGround, settings: TourSettings, sight: SightSettings, seed: int, progress: Progress
) -> SampledTour:
    settings.check_combination()
    settings.check_for_true_sight()
    is_vast = ground.is_open and ground.samples.areas.sum() > _SMALL_LAND * ground.eye_height**2
    share = sight.see / 100 if sight.see else _SHARE_OF_LAND if is_vast else 1.0
    notes: list[Note] = []
    visits = np.array([_node_at(ground, point, "place to visit", notes) for point in settings.visit], np.intp)
    end = _node_at(ground, settings.end, "end", notes) if settings.end else None
    start = _node_at(ground, settings.start, "start", notes) if settings.start else ground.start

    progress(0, "Casting rays")
    lookout = Lookout(ground, settings.range)
    covering = Covering(lookout, np.array([*visits, *(node for node in (start, end) if node is not None)], np.intp))
    vistas = covering.vistas()
    stops = cameras = covering.cameras(np.ones(len(ground.nodes), bool), share, portion(progress, 0.2, 0.55))
    if start is None:
        # The farthest from any one is at an end of the floor, from where a route need not double back.
        costs = dijkstra(ground.network, indices=np.random.default_rng(seed).choice(cameras))
        start = int(cameras[costs[cameras].argmax()])
    end = start if settings.loop else end

    progress(0.55, "Ordering the stops")
    stages = stages_of(ground.network, covering, start, visits, end)
    is_stranded = bool((stages[cameras] == OFF_THE_CHAIN).any())
    if is_stranded:
        stops = covering.cameras(stages != OFF_THE_CHAIN, share)
    order = in_order(ground.network, stages, start, np.append(stops, visits), end)
    route = SampledRoute(lookout, order if end is None else [*order, end], visits.tolist(), end is not None, share)
    route.shorten(math.ceil(_PASSES * min(settings.effort, 3)), portion(progress, 0.65, 0.95))

    progress(0.95, "Straightening the route")
    legs = route.needed_legs()
    trail = ground.trail_through(legs)
    looks = np.array([start, *(leg[-1] for leg in legs)])
    return SampledTour(
        lookout, cameras, vistas, trail, looks, np.append(0, trail.ends), visits, share, is_stranded, notes
    )


def _node_at(ground: SampledGround, point: Sequence[float], name: str, notes: list[Note]) -> int:
    """Without a Z, the lowest floor is meant. Land has only one."""
    apart = np.hypot(*(ground.nodes[:, :2] - point[:2]).T)
    heights: Floats = ground.nodes[:, 2]
    rises = heights - point[2] if len(point) > 2 and not ground.is_open else 0.2 * (heights - heights.min())
    # A point is more often set above its floor than under it.
    misses = np.hypot(apart, 0 if ground.is_open else np.maximum(rises, -rises / 3))
    reach = ground.eye_height + 2 * ground.spacing
    node = int(np.where(apart <= reach, misses, misses.max() + apart).argmin())
    subject = f"{name} {', '.join(f'{part:.10g}' for part in point)}"
    if not ground.is_open and (apart[node] > reach or (len(point) > 2 and misses[node] > reach)):
        nearest = ", ".join(f"{part:.6g}" for part in ground.nodes[node])
        raise InputError(f"The {subject} cannot be reached; choose a point such as {nearest}.")
    if apart[node] > reach:
        notes.append(Note("moved-point", f"Moved the {subject} by {figure(apart[node])} m, to where the tour can go."))
    return node
