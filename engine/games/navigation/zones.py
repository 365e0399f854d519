"""The design that a level really has. Its rooms are the zones of navmesh between doors, and links are doors too."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ...meshes.rays import UP, Rays
from ...model.design import Design, Door, Room, RoomId, door_ids
from ...model.labels import parse_room_label
from ...model.markers import DOOR_KINDS, FOE_KINDS
from ..assembly import UNLOCKED, Actor, Locks
from ..gates import Gate
from ..player import Player
from ..vocabulary import KEY_KINDS, key_of, label_of
from .navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from .off_mesh import OffMeshMove
from .paths import Spot

NO_ROOM = -1
_LABELS = {"start": "s", "goal": "t", "enemy": "e", "boss": "b"}


class Crossing(NamedTuple):
    """A way from one zone to another: through a gate, by a link and the marker that it leads to, or by a move."""

    zones: tuple[int, int]
    locks: Locks
    gate: int = NO_GATE
    link: tuple[Actor, Actor] | None = None
    move: OffMeshMove | None = None


@dataclass(frozen=True)
class Zones:
    design: Design
    crossings: list[Crossing]
    """For each door of the design."""
    rooms: Ints
    """For each triangle of the navmesh, its room in the design."""
    spots: dict[Actor, Spot]
    """Where each marker stands on the navmesh, if it does."""
    bypassed: list[int]
    """The gates whose two sides are one zone."""

    def room_of(self, actor: Actor) -> int:
        return int(self.rooms[self.spots[actor].triangle]) if actor in self.spots else NO_ROOM


def spots_of(actors: Sequence[Actor], navmesh: Navmesh, player: Player) -> dict[Actor, Spot]:
    """A marker may stand as far from the navmesh as the player can reach, such as on a table."""
    standing = [actor for actor in actors if actor.marker.kind not in (*DOOR_KINDS, "hazard")]
    is_outside_gates = navmesh.gates == NO_GATE
    spots = (Spot(*navmesh.nearest(np.array(one.marker.position), player.height, is_outside_gates)) for one in standing)
    return {actor: spot for actor, spot in zip(standing, spots, strict=True) if spot.triangle != NO_TRIANGLE}


def without_walled_off(spots: dict[Actor, Spot], rays: Rays, player: Player) -> dict[Actor, Spot]:
    """A thing is not taken through a wall, however near it is."""
    things = [actor for actor in spots if actor.marker.kind in ("goal", "pickup", *KEY_KINDS)]
    feet = np.reshape([spots[actor].point for actor in things], (-1, 3))
    aims = np.reshape([actor.marker.position for actor in things], (-1, 3)).astype(float)
    aims[:, 2] = np.maximum(aims[:, 2], feet[:, 2])
    is_clear = rays.are_clear(feet + 0.8 * player.height * UP, aims + 0.1 * player.height * UP)
    hidden = set(itertools.compress(things, ~is_clear))
    return {actor: spot for actor, spot in spots.items() if actor not in hidden}


def ends_of(move: OffMeshMove, navmesh: Navmesh, player: Player) -> list[Spot]:
    """Where it leaves the navmesh, and where it comes back."""
    return [Spot(*navmesh.nearest(end, player.height / 2, navmesh.gates == NO_GATE)) for end in move.path[[0, -1]]]


def zones_of(
    navmesh: Navmesh,
    gates: Sequence[Gate],
    actors: Sequence[Actor],
    player: Player,
    rays: Rays,
    moves: Sequence[OffMeshMove] = (),
) -> Zones:
    zones = navmesh.groups(navmesh.gates == NO_GATE)
    spots = without_walled_off(spots_of(actors, navmesh, player), rays, player)
    held: dict[int, list[Actor]] = defaultdict(list)
    for actor, spot in spots.items():
        held[int(zones[spot.triangle])].append(actor)
    crossings = [*_through_gates(navmesh, zones, gates), *_by_links(spots, zones)]
    bypassed = sorted({one.gate for one in crossings if one.zones[0] == one.zones[1]} - {NO_GATE})
    crossings += _by_moves(moves, navmesh, zones, gates, player)
    crossings = [one for one in crossings if one.zones[0] != one.zones[1] and one.locks != (None, None)]

    # An empty dead end, such as a sliver beside a door, is no room.
    ways = np.bincount([zone for one in crossings for zone in one.zones] or [0])
    kept = [*held, *(zone for zone in np.flatnonzero(ways > 1).tolist() if zone not in held)]
    number_of = {zone: number for number, zone in enumerate(kept)}
    crossings = [one for one in crossings if all(zone in number_of for zone in one.zones)]
    rooms = _with_distinct_ids([_room(held.get(zone, []), number) for number, zone in enumerate(kept)])

    ends = [(number_of[one.zones[0]], number_of[one.zones[1]]) for one in crossings]
    ids = door_ids((rooms[first].id, rooms[second].id) for first, second in ends)
    doors = tuple(_door(id_, pair, one.locks) for id_, pair, one in zip(ids, ends, crossings, strict=True))
    start = next((number for number, room in enumerate(rooms) if "start" in room.roles), 0)
    room_of_triangle = np.array([number_of.get(zone, NO_ROOM) for zone in zones.tolist()], np.intp)
    return Zones(Design(tuple(rooms), doors, start), crossings, room_of_triangle, spots, bypassed)


def _through_gates(navmesh: Navmesh, zones: Ints, gates: Sequence[Gate]) -> Iterator[Crossing]:
    """From each zone in front of a doorway's floor to each behind it."""
    floors = navmesh.groups(navmesh.gates != NO_GATE)
    sides: dict[tuple[int, int], tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    gaps: dict[frozenset[int], int] = {}
    for triangle in np.flatnonzero(navmesh.gates != NO_GATE).tolist():
        number = int(navmesh.gates[triangle])
        for edge, other in enumerate(navmesh.neighbours[triangle].tolist()):
            if other == NO_TRIANGLE or navmesh.gates[other] == number:
                continue
            ends = gates[number].local(navmesh.triangles[triangle, [edge, (edge + 1) % 3]])
            along, across, _ = ends[1] - ends[0]
            # An edge that runs along the heading is beside the door, where a second leaf or a gap may be.
            is_beside = abs(along) > abs(across)
            if navmesh.gates[other] == NO_GATE:
                zone = int(zones[other])
            elif not is_beside:
                # Two doors stand so near that there is no floor between them.
                zone = gaps.setdefault(frozenset((number, int(navmesh.gates[other]))), len(zones) + len(gaps))
            else:
                continue
            is_behind = ends[:, 0].mean() > 0 if is_beside else across > 0
            sides[number, int(floors[triangle])][int(is_behind)].add(zone)
    for (number, _), (fronts, backs) in sorted(sides.items()):
        for pair in itertools.product(sorted(fronts), sorted(backs)):
            yield Crossing(pair, gates[number].locks, number)


def _by_links(spots: dict[Actor, Spot], zones: Ints) -> Iterator[Crossing]:
    named = {actor.marker.name: actor for actor in reversed(spots)}
    for actor, spot in spots.items():
        if target := named.get(actor.marker.to or ""):
            pair = int(zones[spot.triangle]), int(zones[spots[target].triangle])
            yield Crossing(pair, actor.locks, link=(actor, target))


def _by_moves(
    moves: Sequence[OffMeshMove], navmesh: Navmesh, zones: Ints, gates: Sequence[Gate], player: Player
) -> list[Crossing]:
    """The first from each zone to each other, through each door and past all."""
    found: dict[tuple[int, int, int | None], Crossing] = {}
    for move in moves:
        tail, head = (int(zones[end.triangle]) for end in ends_of(move, navmesh, player))
        lock = UNLOCKED[0] if move.gate is None else gates[move.gate].locks[move.side]
        found.setdefault((tail, head, move.gate), Crossing((tail, head), (lock, None), move=move))
    return list(found.values())


def _room(actors: list[Actor], number: int) -> Room:
    markers = [actor.marker for actor in actors]
    words = list(dict.fromkeys(_LABELS[one.kind] for one in markers if one.kind in ("start", "goal", *FOE_KINDS)))
    words += [key_of(one) for one in markers if one.kind in KEY_KINDS]
    label = ",".join(words)
    meaning = parse_room_label(label)

    naming = sorted(actors, key=lambda actor: (actor.marker.kind != "room", actor.marker.room is None))
    id_: RoomId = f"area {number + 1}"
    name = str(id_)
    if naming and naming[0].marker.room is not None:
        id_ = naming[0].marker.room
        name = str(naming[0].extras.get("name", id_))
    elif naming:
        name = f'around "{naming[0].marker.name}"'
    return Room(
        id=id_,
        name=name,
        label=label,
        is_goal=meaning.is_goal,
        things=meaning.things,
        foe=meaning.foe,
        roles=meaning.roles,
    )


def _with_distinct_ids(rooms: list[Room]) -> list[Room]:
    """A door that the artist has added may cut a room in two."""
    distinct: dict[str, Room] = {}
    for room in rooms:
        while str(room.id) in distinct:
            room = dataclasses.replace(room, id=f"{room.id}'")
        distinct[str(room.id)] = room
    return list(distinct.values())


def _door(id_: str, ends: tuple[int, int], locks: Locks) -> Door:
    forth, back = (None if lock is None else label_of(lock) for lock in locks)
    return Door(id=id_, ends=ends, locks=locks, labels=(forth, back), is_labelled=bool(forth or back))
