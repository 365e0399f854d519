"""An artist's own meshes as the site of a story: markers say where its rooms are, and the player finds the ways."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import shapely

from ..arrays import Ints, vector
from ..errors import InputError
from ..maps.model import polygons_of
from ..model.markers import DOOR_KINDS
from ..progress import Progress
from ..stories.boards.model import Art
from ..stories.pictures.site import SiteFloor, StorySite
from ..stories.rooms.names import pddl_name
from ..words import listed
from .assembly import Actor, Assembly
from .moving.graph import WayGraph
from .moving.mobility import Mobility
from .moving.starting import explored
from .moving.tracks import TrackFinder
from .player import Player
from .story_ways import way_along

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
    ways = (way_along(pair, track.points, mobility, doors) for pair, track in zip(found, tracks, strict=True))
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
