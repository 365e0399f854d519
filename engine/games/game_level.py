"""A level made ready for a game: its collision, its doors, its navmesh, its jumps, and the way through it."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError, NoSolutionError
from ..levels import stages
from ..levels.settings import ProofSettings
from ..meshes.limits import check_count
from ..meshes.nearby import NearbyTriangles
from ..meshes.rays import Rays
from ..model.design import Arc, Design, RoomId
from ..model.geometry import Geometry
from ..model.layout import Layout
from ..model.markers import FOE_KINDS, Marker, marks_in_room
from ..model.transforms import yawed
from ..networks import reached_from
from ..notes import Note
from ..progress import Progress, portion, silent
from . import findings
from .assembly import UNLOCKED, Actor, Assembly, Part, geometry_of
from .collision.fitting import Collision
from .collision.placing import collisions_of
from .gates import Gate, gates_of
from .hazards import hazards_of
from .ladders import without_doors_at
from .moving.bridging import off_mesh_moves
from .moving.graph import WayGraph
from .moving.mobility import Mobility
from .navigation.baking import bake
from .navigation.cells import TooLargeToBake
from .navigation.main_floor import main_floor_spot
from .navigation.navmesh import Navmesh
from .navigation.off_mesh import OffMeshMove
from .navigation.route import RouteStep, route_of
from .navigation.zones import NO_ROOM, Zones, ends_of, spots_of, zones_of
from .passages import climbed_doors, climbing_links, has_every_room, unwalked_doors, with_openings
from .player import Player
from .spots import room_actors
from .vocabulary import KEY_KINDS

_TABLE_TOP = 1.3
"""In square heights of the player. What stands on a larger floor is reached only by getting onto it."""


@dataclass(frozen=True, kw_only=True)
class GameLevel:
    assembly: Assembly
    player: Player
    collisions: dict[Part, Collision]
    gates: list[Gate]
    navmesh: Navmesh
    moves: list[OffMeshMove]
    zones: Zones
    finishable: bool | None
    """None without a start, a goal or a navmesh."""
    solution: list[Arc]
    """Through the design of the zones."""
    route: list[RouteStep]
    notes: list[Note]

    def is_as_designed(self, design: Design) -> bool:
        """Whether its start, goals, keys and locks are those of this design."""
        markers = [actor for actor in self.assembly.actors if actor.marker.kind in ("start", "goal", *KEY_KINDS)]
        found = Counter((str(self.room_of(actor)), actor.marker.kind) for actor in markers)
        marks = (
            (str(room.id), mark.kind) for at, room in enumerate(design.rooms) for mark in marks_in_room(design, at)
        )
        ways = [*(gate.locks for gate in self.gates), *(link.locks for link in self.assembly.of_kind("link"))]
        locks = Counter(key for both in ways for key in {key for lock in both if lock for key in lock.keys})
        has_its_locks = locks == Counter(key for door in design.doors for key in set(door.keys))
        return has_its_locks and found == Counter(mark for mark in marks if mark[1] not in FOE_KINDS)

    def room_of(self, actor: Actor) -> RoomId | None:
        """That in which it stands, if that has a marker; or else that which it names."""
        ids = self._rooms_by_zone.get(self.zones.room_of(actor))
        return ids[0] if ids and str(actor.marker.room) not in map(str, ids) else actor.marker.room

    @cached_property
    def _rooms_by_zone(self) -> dict[int, list[RoomId | None]]:
        rooms: dict[int, list[RoomId | None]] = {}
        for actor in self.assembly.of_kind("room"):
            if (zone := self.zones.room_of(actor)) != NO_ROOM:
                rooms.setdefault(zone, []).append(actor.marker.room)
        return rooms


def game_level(
    assembly: Assembly,
    player: Player,
    cell: float | None = None,
    layout: Layout | None = None,
    progress: Progress = silent,
) -> GameLevel:
    """With the `layout` that the assembly was built from, the navmesh is checked against its design."""
    modelled = assembly.solids()
    if not len(modelled.placed):
        raise InputError("The level has no solid faces; choose meshes that do.")
    check_count("The level", sum(len(mesh) for mesh in modelled.meshes))
    gates = gates_of(assembly.actors, NearbyTriangles(modelled), player)
    if layout:
        gates = with_openings(gates, layout, modelled, player)
    open_leaves = [part for gate in gates if not gate.is_barrier for part in gate.leaves]
    collisions = collisions_of([*assembly.parts, *open_leaves], player, portion(progress, 0, 0.45))
    # A door that stands open may stay so, and then the player walks around its leaf.
    solids = geometry_of((collision.triangles, part.matrix) for part, collision in collisions.items())

    notes: list[Note] = []
    try:
        navmesh = bake(solids, gates, hazards_of(assembly), player, cell, portion(progress, 0.45, 0.85))
    except TooLargeToBake as error:
        navmesh = Navmesh.empty()
        notes.append(Note("no-navmesh", str(error)))

    progress(0.85, "Finding the way through")
    actors = [*assembly.actors, *room_actors(assembly.rooms, navmesh, gates, player)]
    if len(navmesh.corners) and not any(actor.marker.kind == "start" for actor in actors):
        actors.append(_guessed_start(actors, solids, navmesh, player))
        notes.append(findings.NO_START)
    moves: list[OffMeshMove] = []
    if len(navmesh.corners) and not player.only_walks:
        mobility = Mobility(solids, gates, hazards_of(assembly), player, cell, portion(progress, 0.85, 0.9), True)
        mobility.place_markers(actors)
        mobility.explore(np.empty(0, np.intp), portion(progress, 0.9, 0.95))
        moves = off_mesh_moves(WayGraph(mobility), navmesh)
    rays = Rays(solids.triangles())
    navmesh, moves = _where_markers_stand(navmesh, moves, actors, player)
    zones = zones_of(navmesh, gates, actors, player, rays)
    # Without the rooms' own objects, there is nothing to check the design against.
    layout = layout if layout and has_every_room(layout, actors) else None
    if layout and (climbed := climbed_doors(layout, zones, player)):
        actors = [*without_doors_at(actors, layout, climbed, player), *climbing_links(layout, climbed, zones, navmesh)]
        gates = [dataclasses.replace(one, actors=(), locks=UNLOCKED) if one.edge in climbed else one for one in gates]
        zones = zones_of(navmesh, gates, actors, player, rays)
    if moves:
        zones = zones_of(navmesh, gates, actors, player, rays, moves)

    if len(navmesh.corners):
        notes += findings.about_markers(actors, zones)
        notes += findings.about_gates(gates, zones, navmesh)
        notes += findings.about_passages(layout, unwalked_doors(layout, zones), player) if layout else []
    elif not notes:
        notes.append(findings.no_floor(player))
    level = GameLevel(
        assembly=dataclasses.replace(assembly, actors=tuple(actors), rooms=()),
        player=player,
        collisions=collisions,
        gates=gates,
        navmesh=navmesh,
        moves=moves,
        zones=zones,
        finishable=None,
        solution=[],
        route=[],
        notes=notes,
    )
    return _proved(level)


def _guessed_start(actors: Sequence[Actor], solids: Geometry, navmesh: Navmesh, player: Player) -> Actor:
    """In the first room; or else on the floor that a tour would take, which is no roof and no sky box."""
    if room := next((actor for actor in actors if actor.marker.kind == "room"), None):
        return Actor(dataclasses.replace(room.marker, kind="start", name="start", label="s"))
    return Actor(Marker.at("start", "start", yawed(0, main_floor_spot(solids, navmesh, player)), label="s"))


def _where_markers_stand(
    navmesh: Navmesh, moves: Sequence[OffMeshMove], actors: Sequence[Actor], player: Player
) -> tuple[Navmesh, list[OffMeshMove]]:
    """Without the roofs, table tops and insides of walls that no move leads to."""
    # A socket counts only if a link leads to it.
    targets = {actor.marker.to for actor in actors}
    standing = [actor for actor in actors if actor.marker.kind != "socket" or actor.marker.name in targets]
    islands = navmesh.groups()
    # A key on a table is taken from the floor, so the floors of the markers that one stands on are tried first.
    stood_on = [actor for actor in standing if actor.marker.kind in ("start", "room", "link", "socket")]
    kept = [islands[spot.triangle] for spot in spots_of(stood_on, navmesh, player).values()]
    ends = [[spot.triangle for spot in ends_of(move, navmesh, player)] for move in moves]
    tails, heads = islands[np.array(ends, np.intp).reshape(-1, 2)].T

    def with_landings(chosen: list[int]) -> list[int]:
        return np.flatnonzero(reached_from(len(islands), tails, heads, np.array(chosen, np.intp))).tolist()

    kept = with_landings(kept)
    within_reach = spots_of(standing, navmesh.only(np.isin(islands, kept)), player)
    is_large = np.bincount(islands, navmesh.areas) > _TABLE_TOP * player.height**2
    own = {actor: islands[spot.triangle] for actor, spot in spots_of(standing, navmesh, player).items()}
    kept = with_landings([*kept, *(one for actor, one in own.items() if is_large[one] or actor not in within_reach)])
    return navmesh.only(np.isin(islands, kept)), list(itertools.compress(moves, np.isin(tails, kept)))


def _proved(level: GameLevel) -> GameLevel:
    zones = level.zones
    kinds = {actor.marker.kind for actor in zones.spots}
    if not level.assembly.of_kind("goal") or not len(level.navmesh.corners):
        return level
    if not {"start", "goal"} <= kinds:
        return dataclasses.replace(level, finishable=False)
    try:
        solution = stages.prove_design(zones.design, ProofSettings()).solution
    except NoSolutionError as error:
        finishable, note = findings.unfinished(error, level.player)
        return dataclasses.replace(level, finishable=finishable, notes=[note, *level.notes])
    route = route_of(solution, zones, level.navmesh, level.gates, level.player)
    return dataclasses.replace(level, finishable=True, solution=solution, route=route)
