"""A level's layout: its design, placed as the modules of a kit with their doorways and furniture."""

import dataclasses
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints
from .design import Design
from .kit import Connector, Kit, Module, Prop

DOOR_TAG = "door"
"""Of a prop that stands in a doorway."""
_TOUCHING = 0.1
"""In units of the kit: a module's corner this near to a doorway's plane lies in it."""


@dataclass(frozen=True)
class Placement:
    module: Module
    node: int | None
    """The room that it is, by its place in the design; None for a corridor or a cap."""
    matrix: Floats
    floor: int = 0
    """From 0 at the bottom. Stairs are on the floor that they rise from."""

    def at(self, points: Floats) -> Floats:
        """The module's points, where they lie in the level."""
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def connector(self, name: str) -> Connector:
        return next(connector for connector in self.module.connectors if connector.name == name)

    @cached_property
    def hulls(self) -> list[Floats]:
        return [self.at(hull) for hull in self.module.hulls]

    @cached_property
    def centre(self) -> Floats:
        return self.at(self.module.centre)

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the least and greatest corner of its convex parts."""
        corners = np.concatenate(self.hulls) if self.hulls else self.centre[None]
        return np.array([corners.min(axis=0), corners.max(axis=0)])


class Joint(NamedTuple):
    """Two placements that meet, each with the name of its connector."""

    first: int
    first_connector: str
    second: int
    second_connector: str

    def reversed(self) -> "Joint":
        return Joint(self.second, self.second_connector, self.first, self.first_connector)


@dataclass(frozen=True)
class Furnishing:
    """What stands in a socket or a doorway. Without a `prop`, it is only a place, such as a light's."""

    tag: str
    prop: Prop | None
    placement: int
    matrix: Floats
    door: int | None = None
    """The design's door that it is, if it stands in a doorway."""


@dataclass(frozen=True)
class Tiling:
    """Every place where one tile stands.

    matrices    (N, 4, 4)
    placements  (N,)       the room or corridor that each belongs to
    """

    role: str
    prop: Prop
    matrices: Floats
    placements: Ints


@dataclass(frozen=True)
class Doorway:
    """Where a joint leads out of a placement. `at` is the middle of its sill."""

    at: Floats
    outward: Floats
    across: tuple[float, float]
    """How far the opening may run to the left of `at`, from and to."""
    height: float

    @property
    def is_upright(self) -> bool:
        """Whether it is in a wall. One in a floor or a ceiling is a hatch."""
        return bool(abs(self.outward[2]) < 0.5)

    @property
    def heading(self) -> float:
        """Outward, in degrees."""
        return float(np.degrees(np.arctan2(self.outward[1], self.outward[0])))

    def points(self, left: Floats, out: Floats | float) -> Floats:
        """(…, 3): at the height of the sill, this far to the left and this far outward."""
        offsets = (out + 1j * left) * np.exp(1j * np.radians(self.heading))
        return self.at + np.stack([offsets.real, offsets.imag, np.zeros(offsets.shape)], axis=-1)


@dataclass(frozen=True)
class Layout:
    """The first placements are the rooms, in the design's order. A passage's door stands at its second room."""

    design: Design
    kit: Kit
    placements: list[Placement]
    joints: list[Joint]
    passages: list[list[int]]
    """For each door, its joints from the first end to the second."""
    props: list[Furnishing]
    tiles: list[Tiling] = dataclasses.field(default_factory=list, kw_only=True)

    @property
    def used_props(self) -> list[Prop]:
        """Each once, tiles too."""
        return list(dict.fromkeys([*(one.prop for one in self.tiles), *(one.prop for one in self.props if one.prop)]))

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3): the least and greatest corner."""
        corners = np.concatenate([hull for placement in self.placements for hull in placement.hulls])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def placement_ids(self) -> list[str]:
        """They outlast changes elsewhere. A room goes by its id, a cap by its doorway, and a corridor by its place."""
        ids = [
            f"{one.module.name} at {(one.matrix[:3].round(2) + 0.0).ravel().tolist()}"
            if one.node is None
            else f"room {self.design.rooms[one.node].id}"
            for one in self.placements
        ]
        for joint in self.joints:
            if self.placements[joint.second].module.role == "cap":
                ids[joint.second] = f"{joint.first_connector} of {ids[joint.first]}"
        return ids

    @cached_property
    def open_connectors(self) -> list[frozenset[str]]:
        """For each placement, the names of its connectors that lead somewhere."""
        names: list[set[str]] = [set() for _ in self.placements]
        for joint in (self.joints[number] for passage in self.passages for number in passage):
            names[joint.first].add(joint.first_connector)
            names[joint.second].add(joint.second_connector)
        return list(map(frozenset, names))

    @cached_property
    def owners(self) -> list[int]:
        """For each placement, the room from which it is entered without passing a door."""
        owners = list(range(len(self.placements)))
        for number, door in enumerate(self.design.doors):
            for corridor in self.corridors(number):
                owners[corridor] = door.ends[0]
        for joint in self.joints:
            if self.placements[joint.second].module.role == "cap":
                owners[joint.second] = owners[joint.first]
        return owners

    @cached_property
    def doorways(self) -> list[Doorway]:
        """For each door, the doorway in which it stands, facing out of its second room."""
        return [self.doorway(door.ends[1], number) for number, door in enumerate(self.design.doors)]

    def without_doors_at(self, doors: Collection[int]) -> Self:
        """A lock is its doorway's one door, so the kit's plain door does not stand there too."""
        return dataclasses.replace(self, props=[one for one in self.props if one.door not in doors])

    def opened(self, room: int) -> Self:
        """With this room empty and open to the sky. Its tiled walls stay, since its neighbours share them."""
        caps = {
            one.second for one in self.joints if one.first == room and self.placements[one.second].module.role == "cap"
        }
        placements = list(self.placements)
        for number in {room, *caps}:
            if not (module := placements[number].module).is_tiled:
                unseen = dataclasses.replace(module, name="", is_tiled=True, geometry=None, components=())
                placements[number] = dataclasses.replace(placements[number], module=unseen)
        tiles = []
        for one in self.tiles:
            is_kept = (one.placements != room) | (one.role != "ceiling")
            tiles.append(dataclasses.replace(one, matrices=one.matrices[is_kept], placements=one.placements[is_kept]))
        doors = {door for door, _ in self.design.links[room]}
        props = [one for one in self.props if one.placement not in {room, *caps} and one.door not in doors]
        return dataclasses.replace(self, placements=placements, props=props, tiles=tiles)

    def corridors(self, door: int) -> list[int]:
        """The placements between its two rooms, from the first to the second."""
        return [self.joints[joint].second for joint in self.passages[door][:-1]]

    def doorway(self, room: int, door: int) -> Doorway:
        """Where this passage leaves this room."""
        if room == self.design.doors[door].ends[0]:
            return self.opening(self.joints[self.passages[door][0]])
        return self.opening(self.joints[self.passages[door][-1]].reversed())

    def way_in(self, room: int) -> Doorway | None:
        door = self.design.entrance_door(room)
        return None if door is None else self.doorway(room, door)

    def opening(self, joint: Joint) -> Doorway:
        """Out of its first placement. It is taken to be as large as where the two modules touch."""
        host, unit = self.placements[joint.first], self.kit.unit
        connector = host.connector(joint.first_connector)
        at = host.at(np.array(connector.position))
        frame = host.matrix[:3, :3] @ connector.frame
        frame /= np.linalg.norm(frame, axis=0)
        if connector.size:
            width, height = connector.size
            return Doorway(at, frame[:, 0], (-width / 2, width / 2), height)
        spans = []
        for placement in (host, self.placements[joint.second]):
            corners = (np.concatenate([np.empty((0, 3)), *placement.hulls]) - at) @ frame
            _, left, up = corners[np.abs(corners[:, 0]) < _TOUCHING * unit].T
            if len(left) and left.min() < 0 < left.max():
                spans.append((-left.min(), left.max(), up.max()))
        to_right, to_left, height = np.min(spans or [(unit / 2, unit / 2, unit)], axis=0).tolist()
        return Doorway(at, frame[:, 0], (-to_right, to_left), max(height, unit / 2))
