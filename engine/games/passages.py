"""A layout's passages in its game level: the bare openings between rooms, and links where the way is climbed."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np

from ..levels.marking import doorway_sizes
from ..levels.walking.passages import is_climbed
from ..model.geometry import Geometry
from ..model.layout import Layout
from ..model.markers import Marker
from ..model.transforms import yawed
from .assembly import Actor
from .from_layout import door_name
from .gates import Gate
from .navigation.navmesh import Navmesh
from .navigation.zones import NO_ROOM, Zones
from .player import Player
from .vocabulary import LINK_END, label_of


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


def climbing_links(layout: Layout, zones: Zones, navmesh: Navmesh, player: Player) -> Iterator[Actor]:
    """Two markers for each passage that has a hatch or a ladder. The first leads to the second."""
    rooms = _rooms_of(layout, zones)
    for number in unwalked_doors(layout, zones):
        door = layout.design.doors[number]
        if NO_ROOM in (rooms[end] for end in door.ends) or not is_climbed(layout, number, player.floors()):
            continue
        ends, (forth, back) = door.ends, door.locks
        if forth is None:
            ends, forth, back = ends[::-1], back, forth
        if forth is None:
            continue
        reach = float(np.ptp(layout.bounds, axis=0).max())
        markers = []
        for end, noun in zip(ends, ("link", "link_end"), strict=True):
            _, place = navmesh.nearest(layout.doorway(end, number).at, reach, zones.rooms == rooms[end])
            markers.append(Marker.at("link", door_name(door, noun), yawed(0, place), room=layout.design.rooms[end].id))
        link = dataclasses.replace(markers[0], label=label_of(forth), to=markers[1].name, two_way=back is not None)
        yield Actor(dataclasses.replace(link, door=number), locks=(forth, back))
        yield Actor(dataclasses.replace(markers[1], kind="socket", label=LINK_END))


def _rooms_of(layout: Layout, zones: Zones) -> list[int]:
    """For each room of the layout, the zone that its marker is in."""
    marked = {str(actor.marker.room): zones.room_of(actor) for actor in zones.spots if actor.marker.kind == "room"}
    return [marked.get(str(room.id), NO_ROOM) for room in layout.design.rooms]
