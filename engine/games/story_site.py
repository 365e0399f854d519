"""An artist's own meshes as the site of a story: markers say where its rooms are, and the player finds the ways."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import shapely

from ..arrays import Floats, Ints, vector
from ..errors import InputError
from ..maps.model import polygons_of
from ..model.markers import DOOR_KINDS
from ..progress import Progress
from ..stories.boards.model import Art
from ..stories.pictures.site import SiteDoor, SiteFloor, SiteWay, StorySite
from ..stories.rooms.names import pddl_name
from ..words import listed
from .assembly import Actor, Assembly
from .moving.graph import WayGraph
from .moving.mobility import Mobility
from .moving.starting import explored
from .moving.tracks import TrackFinder
from .player import Player

_SAMPLE = 0.15
_DOOR_REACH = 1.0
"""A door marker this near to a way is that way's door."""
_WIDEST_DOORWAY = 4.0
_STOREY = 2.0
_PLAN_DETAIL = 0.3


def site_in(
    assembly: Assembly, art: Art, places: Collection[str], pairs: Collection[tuple[str, str]], progress: Progress
) -> StorySite:
    """`pairs` are the places that are next to each other. A place with no marker is left out."""
    markers = _room_markers(assembly, places)
    if not markers:
        raise InputError(
            f'The set "{assembly.name}" has no room marker for {listed(sorted(places)[:3])} or any other place; '
            "put one on the floor of each room, and give it that room's name."
        )
    start = next(iter(markers.values())).marker.position
    mobility = explored(assembly, Player.of({}), None, start, progress).mobility
    for actor in markers.values():
        if not len(mobility.spots.get(actor, ())):
            raise InputError(
                f'There is no room to stand at the marker "{actor.marker.name[:60]}"; put it on a clear floor.'
            )
    stances = {place: mobility.spots[actor][:1] for place, actor in markers.items()}
    rooms = {place: vector(mobility.stances.points(stance)[0]) for place, stance in stances.items()}

    router = TrackFinder(WayGraph(mobility))
    trips = {
        pair: router.trip(int(stances[pair[0]][0]), stances[pair[1]]) for pair in pairs if rooms.keys() >= set(pair)
    }
    found = {pair: trip for pair, trip in trips.items() if trip}
    tracks = router.tracks([[trip] for trip in found.values()])
    doors = [one for one in assembly.actors if one.marker.kind in DOOR_KINDS]
    ways = (_way(pair, track.points, mobility, doors) for pair, track in zip(found, tracks, strict=True))
    return StorySite(rooms, tuple(ways), tuple(_plan(mobility, router, stances)), sets=dict.fromkeys(rooms, art))


def _room_markers(assembly: Assembly, places: Collection[str]) -> dict[str, Actor]:
    found: dict[str, Actor] = {}
    for actor in assembly.of_kind("room"):
        names = (
            actor.marker.room,
            actor.marker.name,
            actor.marker.name.removeprefix("room "),
        )
        if place := next((pddl_name(str(name)) for name in names if pddl_name(str(name)) in places), None):
            found.setdefault(place, actor)
    return found


def _way(ends: tuple[str, str], line: Floats, mobility: Mobility, doors: list[Actor]) -> SiteWay:
    """Its doorway is at a door marker, or else where it is narrowest."""
    marks = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    along = np.arange(0, marks[-1], _SAMPLE)
    if len(along) < 5:
        return SiteWay(ends, tuple(map(vector, line)))
    points = np.column_stack([np.interp(along, marks, axis) for axis in line.T])
    headings = np.angle(np.gradient(points[:, :2] @ (1, 1j)))
    # A way may cross a doorway at a slant, so each point is measured in several directions.
    turns = np.radians(np.arange(-60, 61, 15))
    angles = headings[:, None] + turns
    lefts = np.stack([-np.sin(angles), np.cos(angles), np.zeros(angles.shape)], axis=-1).reshape(-1, 3)
    eyes = np.repeat(points + np.array([0, 0, mobility.player.eye_height]), len(turns), axis=0)
    left, right = (mobility.rays.distances(eyes, side * lefts, 2 * _WIDEST_DOORWAY) for side in (1, -1))
    widths = (left + right).reshape(angles.shape)
    near = [(door, np.linalg.norm(points - door.marker.position, axis=1)) for door in doors]
    door, apart = min(near, key=lambda one: one[1].min(), default=(None, np.full(1, np.inf)))
    has_marker = door is not None and apart.min() < _DOOR_REACH
    # In a corridor, each room's doorway is the narrow place that is nearest to it.
    narrow = np.flatnonzero(widths.min(axis=1) < min(1.15 * widths.min(), _WIDEST_DOORWAY))
    chosen = [int(apart.argmin())] * 2 if has_marker else narrow[[0, -1]].tolist() if len(narrow) else []
    found = {}
    for room, sample, is_back in zip(ends, chosen, (False, True), strict=False):
        turn = int(widths[sample].argmin())
        ray = sample * len(turns) + turn
        middle = points[sample] + lefts[ray] * np.clip((left[ray] - right[ray]) / 2, -1, 1)
        heading = round(float(np.degrees(angles[sample, turn])) + 180 * is_back, 1)
        found[room] = SiteDoor(vector(middle), heading, has_marker and bool(door and door.model))
    return SiteWay(ends, tuple(map(vector, line)), found)


def _plan(mobility: Mobility, router: TrackFinder, stances: Mapping[str, Ints]) -> Iterator[SiteFloor]:
    """Each piece of floor belongs to the room whose marker is the shortest walk away."""
    waypoints = mobility.waypoints
    owners = router.nearest_of(waypoints.of[np.concatenate(list(stances.values()))])
    half = waypoints.tile * mobility.space.cell / 2 + mobility.player.radius / 2
    storeys = np.round(waypoints.points[:, 2] / _STOREY)
    for number, place in enumerate(stances):
        for storey in np.unique(storeys[owners == number]):
            x, y, z = waypoints.points[(owners == number) & (storeys == storey)].T
            area = shapely.union_all(shapely.box(x - half, y - half, x + half, y + half))
            for polygon in polygons_of(shapely.simplify(area, _PLAN_DETAIL)):
                outline = tuple(map(tuple, shapely.get_coordinates(polygon.exterior).round(2).tolist()))
                yield SiteFloor(place, round(float(np.median(z)), 2), outline)
