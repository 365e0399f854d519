"""Cameras that see a map, and a tour that does."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely

from ..arrays import Floats, Ints, as_points
from ..errors import InputError
from ..maps.model import Area, Map, corner_count
from ..notes import Note
from ..progress import Progress, portion, silent
from ..words import figure
from .cameras.lookouts import lookouts
from .cameras.placing import Cameras, place_cameras
from .limits import check_corners
from .places import NO_CORNER, Places, coordinates, places
from .routes.guards import beats
from .routes.patrols import Patrol, patrols, revealed
from .routes.shortest import MOST_TARGETS, Errand, shortest_path
from .routes.strategies import walk_greedily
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
    progress(0, "Placing cameras")
    whole, spread, is_planned = (
        Sight(level, settings.range),
        math.radians(settings.fov),
        settings.strategy == "shortest",
    )
    # On level geometry the layers already leave room for the body. Cameras on a flat map need none.
    radius = (settings.radius or 0.0) if level.is_flat else 0.0
    notes: list[Note] = []
    mounts = Ground(level, whole.mesh)
    ground = Ground(with_body(level, radius, settings.start), whole.mesh) if radius else mounts
    asked = [("start", settings.start), ("end", settings.end), *(("place to visit", at) for at in settings.visit)]
    stops = np.concatenate([places(), *(_standing(ground, whole, name, at, notes) for name, at in asked if at)])

    turns = _turning_corners(ground, settings)
    extra, sight = lookouts(ground, whole, ground.corners(turns), radius)
    seats, camera_sight = lookouts(mounts, whole, mounts.corners(mounts.fisk_corners), 0) if radius else (extra, sight)
    cameras = place_cameras(mounts, camera_sight, seats, settings.cameras, spread, portion(progress, 0.02, 0.2))
    progress(0.2, "Building the roadmap")
    if is_planned:
        posts = np.concatenate([extra, cameras.places[: 0 if radius else None]])
    elif radius or spread < math.tau:
        posts = place_cameras(ground, sight, extra, settings.cameras, math.tau, silent).places
    else:
        posts = cameras.places
    own = course.stops(ground) if course else places()
    roadmap = _roadmap(ground, settings.roadmap, turns if is_planned else None, stops, np.concatenate([own, posts]))
    start = int(roadmap.stops[0]) if settings.start else _chosen_start(roadmap, cameras.places, seed)

    interval, stage = look_interval(ground, roadmap, settings.granularity), portion(progress, 0.25, 0.97)
    end = int(roadmap.stops[1 if settings.start else 0]) if settings.end else start if settings.loop else None
    visits = roadmap.stops[len(stops) - len(settings.visit) : len(stops)]
    walker = Walker(ground, sight, interval, goes_on=end is not None or bool(settings.visit or course))
    if course:
        walker.follow(
            course.route(sight, roadmap, roadmap.stops[len(stops) :][: len(own)], settings.effort, seed, stage)
        )
    elif is_planned:
        walker.follow(shortest_path(ground, sight, roadmap, Errand(start, end, visits), settings, seed, stage))
    else:
        walk_greedily(walker, roadmap, start, settings, stage)

    team = patrols(ground, sight, beats(ground, walker.stations(), settings, interval), spread)
    if sight is whole and len(team) == 1 and spread == math.tau:
        left, reveal = walker.coverage, np.column_stack([team[0].distances, walker.shares])
    else:
        left = whole.unseen()
        reveal = revealed(left, whole, team, spread)
    unseen = whole.areas(left)
    if not left.complete:
        notes.append(Note("unseen", _unseen_note(unseen, settings, radius)))
    return Tour(team, reveal, unseen, cameras, roadmap.places[visits], notes, spread, ground, whole, roadmap)


def _turning_corners(ground: Ground, settings: TourSettings) -> list[Ints]:
    """Where a planned route may turn back: a corner of each triangle, and every jutting one if the map is not huge."""
    if settings.roadmap != "shortest-path" or sum(len(mesh.corners) for mesh in ground.meshes) > MOST_TARGETS:
        return ground.fisk_corners
    jutting = (np.flatnonzero(mesh.corner_angles() >= np.pi) for mesh in ground.meshes)
    return [np.union1d(*pair) for pair in zip(ground.fisk_corners, jutting, strict=True)]


def _roadmap(ground: Ground, kind: str, turns: list[Ints] | None, stops: Places, posts: Places) -> Roadmap:
    """Its `stops` begin with these. Its `cameras` are the posts and the turning corners."""
    on_corner = posts["corner"] != NO_CORNER
    corners = [
        np.union1d(posts["corner"][on_corner], some) for some in turns or [np.empty(0, np.intp)] * len(ground.meshes)
    ]
    guests = np.concatenate([stops, posts[~on_corner]])
    _, firsts, number = np.unique(guests, return_index=True, return_inverse=True)
    made = ground.roadmap(kind, corners, guests[firsts])
    nodes = made.stops[number]
    return dataclasses.replace(made, cameras=np.union1d(made.cameras, nodes[len(stops) :]), stops=nodes)


def _chosen_start(roadmap: Roadmap, cameras: Places, seed: int) -> int:
    """At a camera, or as near as the body comes, and on the lowest storey that has one."""
    lowest = cameras[cameras["z"] <= np.quantile(cameras["z"], 0.25)]
    camera, spots = lowest[np.random.default_rng(seed).integers(len(lowest))], roadmap.places[roadmap.cameras]
    apart = np.hypot(np.abs(spots["at"] - camera["at"]), 10 * (spots["z"] - camera["z"]))
    return int(roadmap.cameras[apart.argmin()])


def _standing(ground: Ground, sight: Sight, name: str, point: tuple[float, ...], notes: list[Note]) -> Places:
    """Where the body stands to be at this point."""
    level, written = sight.level, ", ".join(f"{part:.10g}" for part in point[: 2 if sight.level.is_flat else 3])
    try:
        spot = places(sight.mesh.locate(as_points(point[:2])).points) if level.is_flat else None
    except InputError:
        inside = level.floor.point_on_surface()
        raise InputError(
            f"The {name} {written} is outside the floor; choose a point on it, such as {inside.x:.8g}, {inside.y:.8g}."
        ) from None
    if spot is not None and ground.touches_walls:
        return spot
    spot = ground.nearest(point[:2] if level.is_flat else point)
    moved, drop = abs(spot["at"][0] - complex(*point[:2])), point[2] - spot["z"][0] if point[2:] else 0
    if level.is_flat:
        link = shapely.LineString([point[:2], coordinates(spot, False)[0]])
        is_reached = level.floor.buffer(1e-6 * ground.extent).covers(link)
    else:
        is_reached = moved <= level.eye_height and -level.eye_height / 2 <= drop <= 1.5 * level.eye_height
    if not is_reached:
        nearest = ", ".join(f"{part:.6g}" for part in coordinates(spot, not level.is_flat)[0])
        advice = "lower the radius, or choose" if level.is_flat else "choose"
        raise InputError(f"The {name} {written} cannot be walked to; {advice} a point such as {nearest}.")
    if moved > 1e-6 * ground.extent:
        notes.append(Note("moved-point", f"Moved the {name} {written} by {figure(moved)} m, to where the body fits."))
    return spot


def _unseen_note(unseen: list[Area], settings: TourSettings, radius: float) -> str:
    area = f"{figure(sum(part.area for part in unseen))} m², shown in red,"
    if not radius:
        return f"{area} cannot be seen from anywhere that the walker can stand."
    advice = "lower the radius" + " or raise the range" * bool(settings.range)
    return f"{area} is out of sight from where the body fits; {advice}."
