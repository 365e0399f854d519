"""A level as a game sees it: solid parts, the markers that the game acts on, and lights. Lengths are metres; Z is up.

A layout, a file of meshes and a Blender scene all become one. Play and every export start from it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..meshes.model import FileMesh
from ..model.design import RoomId
from ..model.geometry import Geometry, transformed
from ..model.labels import Lock
from ..model.markers import Marker

Locks = tuple[Lock | None, Lock | None]
"""What it takes to go along a door's heading, and against it. None is a way that cannot be taken."""
UNLOCKED: Locks = Lock(), Lock()


@dataclass(frozen=True, eq=False)
class AssetMesh:
    name: str
    mesh: FileMesh
    matrix: Floats
    """(4, 4), into its asset."""
    is_solid: bool = True

    @property
    def triangles(self) -> Floats:
        return transformed(self.mesh.triangles, self.matrix)


@dataclass(frozen=True, eq=False)
class Lamp:
    name: str
    matrix: Floats
    """It shines along its own -Z."""
    light: Mapping[str, Any]
    """Its keys, as glTF has them."""


@dataclass(frozen=True, eq=False)
class Asset:
    """A module, a prop or a mesh. It is held once, however often it stands in the level."""

    name: str
    drawn: tuple[AssetMesh, ...]
    own_collision: tuple[AssetMesh, ...] = ()
    """What the artist modelled as its collision, which then stands in for all that is drawn."""

    @cached_property
    def solid(self) -> Floats:
        """(T, 3, 3): what stops the player."""
        meshes = self.own_collision or [one for one in self.drawn if one.is_solid]
        return np.concatenate([np.empty((0, 3, 3)), *(one.triangles for one in meshes)])

    @cached_property
    def box(self) -> Floats:
        """(2, 3), around what is solid."""
        points = np.ascontiguousarray(self.solid.reshape(-1, 3).T) if len(self.solid) else np.zeros((3, 1))
        return np.array([points.min(axis=1), points.max(axis=1)])

    @cached_property
    def size(self) -> int:
        """In drawn triangles."""
        return sum(len(one.mesh.triangles) for one in self.drawn)


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    asset: Asset
    matrix: Floats
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The artist's own properties, which are passed on."""

    @property
    def solid(self) -> Floats:
        return transformed(self.asset.solid, self.matrix)


@dataclass(frozen=True, eq=False)
class Actor:
    """A marker with what shows it. The marker's `name` is the node's."""

    marker: Marker
    model: tuple[Part, ...] = ()
    """A key's looks, a door's leaf or a hazard's volume."""
    locks: Locks = UNLOCKED
    """Of a door or a link."""
    knows_heading: bool = True
    """An artist's door may be turned any way, and its doorway is then measured."""
    extras: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class RoomSite:
    """A room that still needs its `room` marker: where to look for its floor."""

    id: RoomId
    name: str
    matrix: Floats
    box: Floats
    """(2, 3), in its module's own space."""
    solid: Floats
    """(T, 3, 3): its module's own triangles, in the same space."""
    contents: tuple[Actor, ...] = ()
    """What is still to be put on its floor. Until then, each stands at the origin."""
    way_in: Floats | None = None
    """The doorway that those face. Otherwise they face the nearest."""


@dataclass(frozen=True)
class Assembly:
    name: str
    parts: tuple[Part, ...]
    actors: tuple[Actor, ...] = ()
    lamps: tuple[Lamp, ...] = ()
    rooms: tuple[RoomSite, ...] = ()

    def of_kind(self, *kinds: str) -> list[Actor]:
        return [actor for actor in self.actors if actor.marker.kind in kinds]

    def solids(self) -> Geometry:
        """What stops the player while every door is open, as it was modelled."""
        return geometry_of((part.asset.solid, part.matrix) for part in self.parts)


def geometry_of(instances: Iterable[tuple[Floats, Floats]]) -> Geometry:
    """From triangles with their matrices. The same array is the same mesh."""
    instances = [(triangles, matrix) for triangles, matrix in instances if len(triangles)]
    meshes = {id(triangles): triangles for triangles, _ in instances}
    numbers = {identity: number for number, identity in enumerate(meshes)}
    placed = np.array([numbers[id(triangles)] for triangles, _ in instances], np.intp)
    return Geometry(tuple(meshes.values()), placed, np.reshape([matrix for _, matrix in instances], (-1, 4, 4)))
