"""Clear places on the navmesh for each room's marker, and for what lies in the room."""

import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ..arrays import Floats, Mask
from ..levels.walking.rooms import clear_spots
from ..maps.model import polygons_of
from ..meshes.cutting import normals_of
from ..meshes.nearby import NearbyTriangles
from ..model.markers import Marker
from ..model.transforms import yawed
from ..progress import silent
from ..threads import mapped
from .assembly import Actor, Assembly, RoomSite
from .gates import Gate, gates_of
from .hazards import hazards_of
from .navigation.baking import bake
from .navigation.navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from .player import Player

_CELLS_A_RADIUS = 2


def room_actors(sites: Sequence[RoomSite], navmesh: Navmesh, gates: Sequence[Gate], player: Player) -> Iterator[Actor]:
    """A room with no floor to stand on has them in its middle."""
    floors = _Floors(navmesh, player)
    sills = np.reshape([gate.position for gate in gates], (-1, 3))
    found = mapped(lambda site: floors.spots(site, max(len(site.contents), 1)), sites, silent, "")
    for site, spots in zip(sites, found, strict=True):
        name = {"name": site.name} if site.name != str(site.id) else {}
        yield Actor(Marker.at("room", f"room_{site.id}_spot", yawed(0, spots[0]), room=site.id), extras=name)
        for actor, spot in zip(site.contents, spots, strict=False):
            faced = sills if site.way_in is None else site.way_in[None]
            x, y, _ = faced[np.linalg.norm(faced - spot, axis=1).argmin()] - spot if len(faced) else (0, -1, 0)
            yield _moved(actor, yawed(math.degrees(math.atan2(y, x)), spot))


def with_rooms_marked(assembly: Assembly, player: Player) -> Assembly:
    """For a tool that bakes no navmesh of its own."""
    if not assembly.rooms:
        return assembly
    solids = assembly.solids()
    gates = gates_of(assembly.actors, NearbyTriangles(solids), player)
    navmesh = bake(solids, gates, hazards_of(assembly), player, player.radius / _CELLS_A_RADIUS, silent)
    actors = (*assembly.actors, *room_actors(assembly.rooms, navmesh, gates, player))
    return dataclasses.replace(assembly, actors=actors, rooms=())


def _moved(actor: Actor, matrix: Floats) -> Actor:
    """From the origin."""
    marker = Marker.at(actor.marker.kind, actor.marker.name, matrix, room=actor.marker.room, label=actor.marker.label)
    model = tuple(dataclasses.replace(part, matrix=matrix @ part.matrix) for part in actor.model)
    return dataclasses.replace(actor, marker=marker, model=model)


class _Floors:
    def __init__(self, navmesh: Navmesh, player: Player) -> None:
        self._navmesh = navmesh
        self._player = player
        self._zones = navmesh.groups(navmesh.gates == NO_GATE)
        self._shapes = shapely.polygons(navmesh.triangles[..., :2])
        self._index = shapely.STRtree(self._shapes)
        self._heights = navmesh.triangles[..., 2].mean(axis=1)
        self._faces: dict[int, tuple[shapely.STRtree, Floats]] = {}
        islands = navmesh.groups()
        self._island_areas = np.bincount(islands, navmesh.areas)[islands]

    def spots(self, site: RoomSite, count: int) -> Floats:
        """(count, 3)."""
        corners = np.array(np.meshgrid(*site.box.T)).reshape(3, -1).T @ site.matrix[:3, :3].T + site.matrix[:3, 3]
        footprint = shapely.multipoints(corners[:, :2]).convex_hull
        bottom, top = corners[:, 2].min(), corners[:, 2].max()
        middle = np.append(corners[:, :2].mean(axis=0), bottom)
        is_floor = self._floor_of(site, footprint, bottom, top)
        if not is_floor.any():
            return np.tile(middle, (count, 1))

        floor = shapely.intersection(shapely.union_all(self._shapes[is_floor]), footprint)
        middle[2] = self._heights[is_floor][self._navmesh.areas[is_floor].argmax()]
        spots = clear_spots(shapely.MultiPolygon(polygons_of(floor)), middle, count, self._player.eye_height)
        reach = top - bottom + self._player.height
        return np.array([self._navmesh.nearest(spot, reach, is_floor)[1] for spot in spots])

    def _lie_on(self, site: RoomSite, places: Floats) -> Mask:
        """Which of (N, 3) places have a face of the room's own module just under them."""
        if id(site.solid) not in self._faces:
            normals = normals_of(site.solid)
            flat = site.solid[np.abs(normals[:, 2]) > 0.5 * np.linalg.norm(normals, axis=1)]
            self._faces[id(site.solid)] = shapely.STRtree(shapely.polygons(flat[..., :2])), flat[..., 2]
        index, heights = self._faces[id(site.solid)]
        inverse = np.linalg.pinv(site.matrix)
        local = places @ inverse[:3, :3].T + inverse[:3, 3]
        place, face = index.query(shapely.points(local[:, :2]), "intersects")
        slack = self._player.step_height
        is_under = (heights[face].min(axis=1) - slack < local[place, 2]) & (
            local[place, 2] < heights[face].max(axis=1) + slack
        )
        return np.bincount(place[is_under], minlength=len(places)) > 0

    def _floor_of(self, site: RoomSite, footprint: shapely.Polygon, bottom: float, top: float) -> Mask:
        """The largest of its own floors, among those that lead out of it if any do. No roof is one."""
        height = self._player.height
        near = self._index.query(footprint)
        highest = max(top - height / 2, bottom + height / 2)
        is_within = (self._heights[near] > bottom - height / 4) & (self._heights[near] < highest)
        near = near[is_within & (self._zones[near] != NO_TRIANGLE)]
        # The roof of the room below may show in the corners of the box.
        is_own = self._lie_on(site, self._navmesh.triangles[near].mean(axis=1))
        near = near[np.isin(self._zones[near], self._zones[near[is_own]])] if is_own.any() else near
        areas = shapely.area(shapely.intersection(self._shapes[near], footprint))
        near, areas = near[areas > 0], areas[areas > 0]
        is_floor = np.zeros(len(self._zones), bool)
        if len(near):
            zone_areas = np.bincount(self._zones[near], areas)[self._zones[near]]
            leads_out = self._island_areas[near] > zone_areas + height**2
            # A neighbour's floor may reach a little way into the box.
            leads_out &= zone_areas > height**2 / 2
            best = near[np.lexsort((zone_areas, leads_out))[-1]]
            is_floor[near[self._zones[near] == self._zones[best]]] = True
        return is_floor
