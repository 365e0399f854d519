"""A layout's passages in its game level: the bare openings between rooms, and links where the way is climbed."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from ..levels.marking import doorway_sizes
from ..levels.walking.climbing import is_climbed
from ..model.geometry import Geometry
from ..model.layout import Layout
from .assembly import Actor
from .gates import Gate
from .ladders import link_through
from .navigation.navmesh import Navmesh
from .navigation.zones import NO_ROOM, Zones
from .player import Player


def with_openings(gates: Sequence[Gate], layout: Layout, solids: Geometry, player: Player) -> list[Gate]:
    """Every passage then has a gate, so that each room of the design is a zone of its own."""
    gates = list(gates)
    sills = np.reshape([gate.position for gate in gates], (-1, 3))
    bare = []
    for number, doorway in enumerate(layout.doorways):
        standing = np.flatnonzero(np.linalg.norm(sills - doorway.at, axis=1) < 2 * player.radius)
        for index in standing.tolist():
            gates[index] = dataclasses.replace(gates[index], edge=number)
        if not len(standing):
            bare.append(number)
    for number, (width, height) in doorway_sizes(layout, solids, bare).items():
        doorway = layout.doorways[number]
        gates.append(Gate(position=doorway.at, heading=doorway.heading, width=width, height=height, edge=number))
    return gates


def unwalked_doors(layout: Layout, zones: Zones) -> list[int]:
    """The design's doors whose two rooms the navmesh does not join."""
    rooms = _rooms_of(layout, zones)
    joined = {frozenset(door.ends) for door in zones.design.doors}
    pairs = (frozenset(rooms[end] for end in door.ends) for door in layout.design.doors)
    return [number for number, pair in enumerate(pairs) if NO_ROOM in pair or (len(pair) == 2 and pair not in joined)]


def climbed_doors(layout: Layout, zones: Zones, player: Player) -> list[int]:
    """The passages that the navmesh does not join, since they have a hatch or a ladder."""
    rooms = _rooms_of(layout, zones)
    has_floors = [NO_ROOM not in (rooms[end] for end in door.ends) for door in layout.design.doors]
    return [
        one for one in unwalked_doors(layout, zones) if has_floors[one] and is_climbed(layout, one, player.floors())
    ]


def climbing_links(layout: Layout, doors: Sequence[int], zones: Zones, navmesh: Navmesh) -> Iterator[Actor]:
    rooms, reach = _rooms_of(layout, zones), float(np.ptp(layout.bounds, axis=0).max())
    for door in doors:
        ends = layout.design.doors[door].ends
        places = [navmesh.nearest(layout.doorway(end, door).at, reach, zones.rooms == rooms[end])[1] for end in ends]
        yield from link_through(layout, door, places)


def has_every_room(layout: Layout, actors: Sequence[Actor]) -> bool:
    marked = {str(actor.marker.room) for actor in actors if actor.marker.kind == "room"}
    return all(str(room.id) in marked for room in layout.design.rooms)


def _rooms_of(layout: Layout, zones: Zones) -> list[int]:
    """For each room of the layout, the zone that its marker is in."""
    marked = {str(actor.marker.room): zones.room_of(actor) for actor in zones.spots if actor.marker.kind == "room"}
    return [marked.get(str(room.id), NO_ROOM) for room in layout.design.rooms]
