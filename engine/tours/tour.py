"""Cameras that see a map, and a tour that does."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import shapely

from ..arrays import Floats, Ints
from ..maps.model import Area, Map, corner_count
from ..notes import Note
from ..progress import Progress, portion, silent
from ..words import figure
from .cameras.lookouts import lookouts
from .cameras.placing import Cameras, place_cameras
from .limits import check_corners
from .places import Places, coordinates, places
from .routes.guards import split_walk
from .routes.network import build_network, turning_corners
from .routes.patrols import Patrol, make_patrols, reveal_curve
from .routes.shortest import shortest_path
from .routes.stops import asked_places, required_stops
from .routes.strategies import walk_greedily
from .seeing.coverage import Coverage
from .seeing.mesh import FloorMesh
from .seeing.sight import Sight
from .settings import TourSettings
from .walking.ground import Ground, with_body
from .walking.roadmaps import Roadmap
from .walking.walker import Walker, look_interval


@dataclass(frozen=True)
class Tour:
    """`path`, `observations` and `length` are the first guard's. Points are (N, 2), or (N, 3) with heights."""

    patrols: list[Patrol]
    reveal: Floats
    """(distance, coverage) for each observation of any guard."""
    unseen: list[Area]
    """For each layer."""
    fixed_cameras: Cameras
    visits: Places
    notes: list[Note]
    spread: float
    """The field of view, in radians."""
    ground: Ground
    sight: Sight
    roadmap: Roadmap

    @property
    def mesh(self) -> FloorMesh:
        return self.sight.mesh

    @property
    def path(self) -> Floats:
        return self.points(self.patrols[0].path)

    @property
    def observations(self) -> Floats:
        return self.points(self.patrols[0].looks)

    @property
    def length(self) -> float:
        return self.patrols[0].length

    @property
    def coverage(self) -> float:
        return float(self.reveal[-1, 1])

    @property
    def cameras(self) -> Floats:
        """Positions that together see the whole map, whether or not the tour visits them."""
        return self.points(self.fixed_cameras.places)

    @property
    def camera_bound(self) -> int | None:
        return self.fixed_cameras.bound

    @property
    def camera_angles(self) -> Floats:
        """What each camera takes in, in degrees: the angle of its corner, or the field of view."""
        return np.degrees(self.fixed_cameras.angles)

    @property
    def camera_headings(self) -> Floats:
        """The middle of that angle, in degrees anticlockwise from +X."""
        return np.degrees(self.fixed_cameras.headings) % 360

    def points(self, spots: Places) -> Floats:
        return coordinates(spots, not self.sight.level.is_flat)


class Course(Protocol):
    """What plans the route in place of a strategy, such as a level's locks."""

    def stops(self, ground: Ground) -> Places:
        """The places that the roadmap must have."""

    def route(
        self, sight: Sight, roadmap: Roadmap, stops: Ints, effort: float, seed: int, progress: Progress
    ) -> Places:
        """`stops` are those places' nodes."""


class _Viewer(NamedTuple):
    """The walker or the fixed cameras, which differ if the walker has a body."""

    ground: Ground
    lookouts: Places
    """The places to look from besides corners."""
    sight: Sight
    """Without the floor that cannot be seen from this ground."""


def plan_tour(
    level: Map | shapely.Polygon,
    settings: TourSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    course: Course | None = None,
) -> Tour:
    """Place cameras, then walk from target to target until no part of the floor that can be seen is unseen."""
    settings = settings or TourSettings()
    level = level if isinstance(level, Map) else Map.flat(level)
    # A course plans a few rooms at a time, and so takes a level of any size.
    if course is None:
        check_corners(sum(corner_count(layer.walk) for layer in level.layers), level.is_flat)
    settings.check_combination()
    spread = math.radians(settings.fov)
    notes: list[Note] = []

    progress(0, "Placing cameras")
    sight = Sight(level, settings.range)
    # On level geometry the layers already leave room for the body. Cameras on a flat map need none.
    radius = (settings.radius or 0.0) if level.is_flat else 0.0
    camera_ground = Ground(level, sight.mesh)
    ground = Ground(with_body(level, radius, settings.start), sight.mesh) if radius else camera_ground
    asked = asked_places(ground, sight, settings, notes)
    corners = turning_corners(ground, settings)
    body = _viewer(ground, sight, corners, radius)
    mounted = _viewer(camera_ground, sight, camera_ground.fisk_corners, 0) if radius else body
    cameras = _cameras(mounted, settings, spread, portion(progress, 0.02, 0.2))

    progress(0.2, "Building the roadmap")
    is_planned = settings.strategy == "shortest"
    viewpoints = _viewpoints(body, cameras, settings, radius)
    course_stops = course.stops(ground) if course else places()
    # A course heads for the cameras. With every corner too it has twice the edges to search, and is no shorter.
    turns = corners if is_planned and (course is None or radius) else None
    network = build_network(ground, settings.roadmap, asked, course_stops, viewpoints, turns)
    roadmap = network.roadmap
    required = required_stops(roadmap, network.asked, settings, cameras.places, seed)

    stage = portion(progress, 0.25, 0.97)
    interval = look_interval(ground, roadmap, settings.granularity)
    walker = Walker(ground, body.sight, interval, goes_on=required.end is not None or bool(settings.visit or course))
    if course:
        walker.follow(course.route(body.sight, roadmap, network.course_stops, settings.effort, seed, stage))
    elif is_planned:
        walker.follow(shortest_path(ground, body.sight, roadmap, required, settings, seed, stage))
    else:
        walk_greedily(walker, roadmap, required.start, settings, stage)

    patrols = make_patrols(ground, body.sight, split_walk(ground, walker.stations(), settings, interval), spread)
    left, reveal = _measure(sight, walker, patrols, spread)
    unseen = sight.areas(left)
    if not left.complete:
        notes.append(_unseen_note(unseen, settings, radius))
    visits = roadmap.places[required.visits]
    return Tour(patrols, reveal, unseen, cameras, visits, notes, spread, ground, sight, roadmap)


def _viewer(ground: Ground, sight: Sight, corners: list[Ints], radius: float) -> _Viewer:
    return _Viewer(ground, *lookouts(ground, sight, ground.corners(corners), radius))


def _cameras(viewer: _Viewer, settings: TourSettings, spread: float, progress: Progress) -> Cameras:
    return place_cameras(viewer.ground, viewer.sight, viewer.lookouts, settings.cameras, spread, progress)


def _viewpoints(body: _Viewer, cameras: Cameras, settings: TourSettings, radius: float) -> Places:
    """The places for the walker to head for. With a radius, it cannot get to the fixed cameras."""
    if settings.strategy == "shortest":
        return body.lookouts if radius else np.concatenate([body.lookouts, cameras.places])
    # A greedy walk heads for nothing else, so these must see all, and it looks all around from each.
    if radius or math.radians(settings.fov) < math.tau:
        return _cameras(body, settings, math.tau, silent).places
    return cameras.places


def _measure(sight: Sight, walker: Walker, patrols: list[Patrol], spread: float) -> tuple[Coverage, Floats]:
    """What the patrols leave unseen of the whole floor, and the tour's `reveal`."""
    # The walker has measured just this, if nothing was excused and it is the only guard and sees all around.
    if walker.sight is sight and len(patrols) == 1 and spread == math.tau:
        return walker.coverage, np.column_stack([patrols[0].distances, walker.shares])
    left = sight.unseen()
    return left, reveal_curve(left, sight, patrols, spread)


def _unseen_note(unseen: list[Area], settings: TourSettings, radius: float) -> Note:
    area = f"{figure(sum(part.area for part in unseen))} m², shown in red,"
    if not radius:
        return Note("unseen", f"{area} cannot be seen from anywhere that the walker can stand.")
    advice = "lower the radius or raise the range" if settings.range else "lower the radius"
    return Note("unseen", f"{area} is out of sight from where the body fits; {advice}.")
