"""Where the player, keys, enemies and locks stand in a dungeon."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats, as_pairs
from ..maps.model import Map
from ..tours.walking.ground import lattice
from .locks.model import SMALL_KEY, Arc, Locks, noun
from .looks import LOOKS
from .site import Site

KINDS = {"k": "key", "K": "boss-key", "I": "item", "S": "switch"}
_ENOUGH_ROOM, _APART = 1.3, 0.9
"""In eye heights: the clearance past which a spot is no better, and the distance between two."""


class RoomFloor:
    """The part of a room on which one can walk. A room that the walker never comes to has its whole footprint."""

    def __init__(self, site: Site, room: int, level: Map) -> None:
        self._level, self._centre, footprint = level, site.centre(room), site.footprints[room]
        self.eye = level.eye_height
        near = [
            layer
            for layer in level.layers
            if layer.band[0] - self.eye <= self._centre[2] <= layer.band[1] + self.eye / 2
        ]
        walks = [shapely.clip_by_rect(layer.walk, *footprint.bounds) for layer in near] if footprint.area else []
        walk = shapely.union_all([shapely.make_valid(one) & footprint for one in walks])
        self.is_walked = walk.area > max(0.05 * footprint.area, self.eye**2 / 4)
        self.area = walk if self.is_walked else footprint
        shapely.prepare(self.area)

    def spots(self, count: int) -> Floats:
        """(count, 3): the most open place, and others around it."""
        points = lattice(self.area, max(self.eye / 3, math.sqrt(self.area.area / 600)))
        if not len(points):
            return np.tile(self._centre, (count, 1))
        clearance = shapely.distance(shapely.points(as_pairs(points)), self.area.boundary) / self.eye
        focus, chosen, crowding = complex(*self._centre[:2]), list[complex](), np.zeros(len(points))
        for _ in range(count):
            enough = _ENOUGH_ROOM / (1 + 2 * bool(chosen))
            merits = np.minimum(clearance, enough) - 0.03 * np.abs(points - focus) / self.eye - crowding
            chosen.append(points[merits.argmax()])
            focus, crowding = chosen[0], crowding + 3 * (_APART - np.abs(points - chosen[-1]) / self.eye).clip(0)
        spots = [(point.real, point.imag, self._centre[2]) for point in chosen]
        return np.array([self._level.nearest(spot)[1] for spot in spots] if self.is_walked else spots)


def pieces_of(site: Site, spots: list[Floats]) -> list[dict[str, Any]]:
    """Each has a `kind`, `name`, `room`, `position` and `heading` in degrees; a door's also has its `edge`."""
    return [*_in_rooms(site, spots), *(piece for edge in range(len(site.ends)) for piece in _at_door(site, edge))]


def contents(locks: Locks, room: int) -> list[tuple[str, str]]:
    """The kind and label of each piece in a room."""
    own = locks.rooms[room]
    kinds = [("start", "s")] * (room == locks.start) + [("goal", "t")] * own.is_goal
    return kinds + [(KINDS[word[0]], word) for word in own.things] + [(own.foe, own.foe[:1])] * bool(own.foe)


def _in_rooms(site: Site, spots: list[Floats]) -> Iterator[dict[str, Any]]:
    for room, node in enumerate(site.locks.graph.nodes):
        doorways = [site.doorway(room, edge).at for edge, _ in site.locks.graph.links[room]]
        for (kind, label), spot in zip(contents(site.locks, room), spots[room], strict=False):
            x, y, _ = doorways[0] - spot if doorways else (0, -1, 0)
            name = noun(label) if kind in KINDS.values() else kind
            yield _piece(kind, name, label, node.id, spot, math.degrees(math.atan2(y, x)))


def barriers(locks: Locks, first: int, second: int) -> list[tuple[str, str]]:
    """The kind and label of each piece in the passage between two rooms."""
    arcs: list[Arc] = list(filter(None, map(locks.between.get, ((first, second), (second, first)))))
    words = [SMALL_KEY] * any(arc.is_locked for arc in arcs) + sorted({word for arc in arcs for word in arc.needs})
    marks = [(f"{KINDS[word[0]]}-lock", word) for word in words] + [("wall", "b")] * any(arc.is_walled for arc in arcs)
    return marks + [("shutter", "l")] * any(arc.is_shuttered for arc in arcs) + [("one-way", "")] * (len(arcs) == 1)


def _at_door(site: Site, edge: int) -> Iterator[dict[str, Any]]:
    """A door's heading is out of its room, and a one-way mark's is the way that it lets through."""
    ends, door = site.ends[edge], site.door(edge)
    for kind, label in barriers(site.locks, *ends):
        name = f"{noun(label)} lock" if kind.endswith("lock") else LOOKS[kind].title.lower()
        heading = door.heading + 180 * (kind == "one-way" and ends in site.locks.between)
        keys = {"edge": site.result["edges"].index(site.passage(edge))}
        yield _piece(kind, name, label, site.locks.graph.nodes[ends[1]].id, door.at, heading) | keys


def _piece(kind: str, name: str, label: str, room: Any, position: Floats, heading: float) -> dict[str, Any]:
    place = {"position": (position.round(4) + 0.0).tolist(), "heading": round(heading % 360, 2)}
    return {"kind": kind, "name": name, "label": label, "room": room} | place
