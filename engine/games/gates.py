"""Doors, as the rectangles that they close. All the markers in one doorway are one gate."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from ..arrays import Floats, Ints
from ..meshes.cutting import between
from ..meshes.doorways import opening_at
from ..meshes.nearby import NearbyTriangles
from ..model.design import RoomId
from ..model.markers import DOOR_KINDS, LOCK_KINDS, Kind
from ..model.transforms import yawed
from .assembly import UNLOCKED, Actor, Locks, Part
from .player import Player
from .vocabulary import both

# In heights of the player.
_SAME_DOORWAY = 0.1
_WIDEST = 5.0
_TALLEST = 2.5
_THINNEST = 0.03
_FLAT = 2.5
"""A hatch is at least so many times as wide and as long as it is thick."""
HINGE_END = 0.15
"""As a share of a leaf's width: an origin this near to its edge is its hinge."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Gate:
    """Its front is the side from which one comes along its heading."""

    position: Floats
    """The middle of its sill."""
    heading: float
    width: float
    height: float
    locks: Locks = UNLOCKED
    actors: tuple[Actor, ...] = ()
    """The first is the door that is seen. A bare opening between two rooms has none."""
    is_shut: bool = False
    """Whether its meshes bar the way, unlike those of a door that was modelled standing open."""
    edge: int | None = None
    """The design's door that it is, if the level has a layout."""
    hatch_length: float = 0.0
    """Along its heading, if it is a hatch in a floor. Its front is then above, and its height is its thickness."""

    @property
    def name(self) -> str:
        return self.actors[0].marker.name if self.actors else ""

    @property
    def room(self) -> RoomId | None:
        return self.actors[0].marker.room if self.actors else None

    @property
    def kind(self) -> Kind:
        """That of its first lock. What needs no key, such as a cracked wall, is a plain door."""
        keys = [key for lock in self.locks if lock for key in lock.keys]
        return LOCK_KINDS[min(keys, key=lambda key: (key.kind != "key", key)).kind] if keys else "door"

    @property
    def leaves(self) -> list[Part]:
        return [part for actor in self.actors for part in actor.model]

    @property
    def is_barrier(self) -> bool:
        """Whether anything stands in the way until it is opened."""
        return self.is_shut or any(lock is None or lock.keys or lock.is_walled for lock in self.locks)

    @cached_property
    def matrix(self) -> Floats:
        return yawed(self.heading, self.position)

    def sides(self, feet: Floats) -> Ints:
        """For (…, 3) places, 0 in front of it and 1 behind."""
        local = self.local(feet)
        return (local[..., 2] < -self.height if self.hatch_length else local[..., 0] > 0).astype(np.intp)

    def local(self, points: Floats) -> Floats:
        """(…, 3): how far along its heading, to its left and above its sill."""
        return (points - self.position) @ self.matrix[:3, :3]


def gates_of(actors: Sequence[Actor], solids: NearbyTriangles, player: Player) -> list[Gate]:
    doors = [actor for actor in actors if actor.marker.kind in DOOR_KINDS]
    places = np.reshape([actor.marker.position for actor in doors], (-1, 3))
    doorways: dict[int, list[Actor]] = {}
    for actor, place in zip(doors, places, strict=True):
        # Doors whose transforms were applied all have their origin in one place, and each has its own mesh.
        is_near = np.abs(places - place).max(axis=1) < _SAME_DOORWAY * player.height
        first = int(is_near.argmax()) if _is_at_origin(actor, player) else -1 - len(doorways)
        doorways.setdefault(first, []).append(actor)
    gates: list[Gate] = []
    for gate in (_gate(together, solids, player) for together in doorways.values()):
        twin = next((one for one in gates if gate.edge is None and _is_other_leaf(one, gate, player)), None)
        if twin:
            gates[gates.index(twin)] = _double(twin, gate)
        else:
            gates.append(gate)
    return gates


def _is_other_leaf(first: Gate, second: Gate, player: Player) -> bool:
    """Whether two doors of one kind stand side by side and touch."""
    slack = _SAME_DOORWAY * player.height
    if first.hatch_length or second.hatch_length:
        return False
    if math.dist(first.position, second.position) > (first.width + second.width) / 2 + slack:
        return False
    along, _, up = np.abs(first.local(second.position))
    is_parallel = abs(first.matrix[:3, 0] @ second.matrix[:3, 0]) > 0.99
    return bool(max(along, up) < slack and is_parallel and set(first.locks) == set(second.locks))


def _double(first: Gate, second: Gate) -> Gate:
    across = first.local(second.position)[1]
    right, left = min(-first.width / 2, across - second.width / 2), max(first.width / 2, across + second.width / 2)
    middle = first.position + first.matrix[:3, 1] * (left + right) / 2
    actors = first.actors + second.actors
    return dataclasses.replace(
        first, position=middle, width=float(left - right), actors=actors, is_shut=first.is_shut or second.is_shut
    )


def _leaf_of(actors: Sequence[Actor]) -> Floats:
    return np.concatenate([np.empty((0, 3, 3)), *(part.solid for actor in actors for part in actor.model)])


def _is_at_origin(actor: Actor, player: Player) -> bool:
    """Whether its meshes, if it has any, are around its origin."""
    offsets = _leaf_of([actor]).reshape(-1, 3) - actor.marker.position
    if not len(offsets) or actor.knows_heading:
        return True
    return bool(np.maximum(offsets.min(axis=0), -offsets.max(axis=0)).max() < 1.5 * player.height)


def _gate(actors: list[Actor], solids: NearbyTriangles, player: Player) -> Gate:
    actors = sorted(actors, key=lambda actor: (not actor.model, DOOR_KINDS.index(actor.marker.kind)))
    leaf = _leaf_of(actors)
    if hatch := _hatch(actors, leaf, player):
        return hatch
    position, heading = _pose(actors, leaf, solids, player)
    locks = [_locks_along(actor, heading) for actor in actors]
    forth, back = (reduce(both, ways) for ways in zip(*locks, strict=True))
    if forth is None and back is not None:
        # A one-way door faces the way that it lets through.
        forth, back, heading = back, forth, heading + 180

    local = (leaf - position) @ yawed(heading)[:3, :3]
    is_shut = _bars_the_middle(local, player)
    marker = next((actor.marker for actor in actors if actor.marker.width), actors[0].marker)
    if marker.width and marker.height:
        width, height = marker.width, marker.height
    elif is_shut:
        width, height = 2 * float(np.abs(local[..., 1]).max()), float(local[..., 2].max())
    else:
        width, height = opening_at(solids, position, heading, _WIDEST * player.height, _TALLEST * player.height)
    return Gate(
        position=position,
        heading=heading % 360,
        width=width,
        height=height,
        locks=(forth, back),
        actors=tuple(actors),
        is_shut=is_shut,
        edge=actors[0].marker.door,
    )


def _hatch(actors: list[Actor], leaf: Floats, player: Player) -> Gate | None:
    """If its leaf lies flat."""
    if not len(leaf):
        return None
    turn = yawed(actors[0].marker.heading)[:3, :3]
    local = leaf.reshape(-1, 3) @ turn
    length, width, thickness = np.ptp(local, axis=0).tolist()
    if min(length, width) < max(2 * player.radius, _FLAT * thickness):
        return None
    middle = np.append((local.min(axis=0) + local.max(axis=0))[:2] / 2, local[:, 2].min())
    forth, back = (reduce(both, ways) for ways in zip(*(actor.locks for actor in actors), strict=True))
    return Gate(
        position=turn @ middle,
        heading=actors[0].marker.heading,
        width=width,
        height=max(thickness, _THINNEST * player.height),
        locks=(forth, back),
        actors=tuple(actors),
        is_shut=True,
        hatch_length=length,
    )


def _pose(actors: list[Actor], leaf: Floats, solids: NearbyTriangles, player: Player) -> tuple[Floats, float]:
    """The middle of the sill, and the way through."""
    if known := next((actor.marker for actor in actors if actor.knows_heading), None):
        return np.array(known.position), known.heading
    position = np.array(actors[0].marker.position)
    headings = [actors[0].marker.heading, actors[0].marker.heading + 90]
    if len(leaf):
        frames = [(leaf.reshape(-1, 3) - position) @ yawed(heading)[:3, :3] for heading in headings]
        thinner = int(np.ptp(frames[1][:, 0]) < np.ptp(frames[0][:, 0]))
        low, high = frames[thinner].min(axis=0), frames[thinner].max(axis=0)
        slack = HINGE_END * (high[1] - low[1])
        # Artists put a shut leaf's origin in its middle, at its hinge, or nowhere near it.
        is_in_plane = low[0] - slack < 0 < high[0] + slack and low[2] < player.step_height
        if is_in_plane or not _is_at_origin(actors[0], player):
            middle = np.append((low + high)[:2] / 2, low[2])
            return position + yawed(headings[thinner])[:3, :3] @ middle, headings[thinner]
    widths = [
        opening_at(solids, position, one, _WIDEST * player.height, _TALLEST * player.height)[0] for one in headings
    ]
    return position, headings[int(widths[1] < widths[0])]


def _locks_along(actor: Actor, heading: float) -> Locks:
    is_against = np.cos(np.radians(actor.marker.heading - heading)) < -0.5
    return (actor.locks[1], actor.locks[0]) if is_against else actor.locks


def _bars_the_middle(leaf: Floats, player: Player) -> bool:
    """`leaf` is in the gate's own space."""
    body = between(leaf, 2, player.step_height, 0.8 * player.height)
    return bool(len(between(between(body, 1, -player.radius, player.radius), 0, -player.height, player.height)))
