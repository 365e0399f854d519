"""What a dungeon's objects were when they were generated. Whatever differs from that is the artist's work."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.model.layout import Layout
from .dungeon_entries import SceneEntry

_OBJECTS = "levelsmith_as_built"
_ROOMS = "levelsmith_rooms_as_built"


class BuiltObject(NamedTuple):
    owner: str
    group: str
    kind: str
    looks: str
    matrix: Floats


class BuiltRoom(NamedTuple):
    """In metres."""

    key: str
    name: str
    box: list[list[float]]
    """Its least and greatest corner, about its own origin."""
    centre: list[float]
    position: list[float] | None
    """Where it had been drawn."""


@dataclass
class AsBuilt:
    objects: dict[str, BuiltObject]
    scale: float
    bystanders: dict[str, list[float]] = field(default_factory=dict)
    """The artist's objects that were not put in a room, though one may now stand around them. With their locations."""

    @classmethod
    def of(cls, entries: list[SceneEntry], scale: float) -> "AsBuilt":
        return cls(
            {one.key: BuiltObject(one.owner, one.group, one.kind, one.looks, one.matrix) for one in entries}, scale
        )

    @classmethod
    def stored_in(cls, dungeon: bpy.types.Collection) -> "AsBuilt | None":
        """None for a dungeon of the first release."""
        if (text := dungeon.get(_OBJECTS)) is None:
            return None
        stored = json.loads(text)
        matrices = np.frombuffer(bytes.fromhex(stored["matrices"]), "<f4").reshape(-1, 4, 4).astype(float)
        rows = zip(stored["objects"], matrices, strict=True)
        objects = {
            key: BuiltObject(owner, group, kind, looks, matrix) for (key, owner, group, kind, looks), matrix in rows
        }
        return cls(objects, stored["scale"], stored["bystanders"])

    def store(self, dungeon: bpy.types.Collection, layout: Layout) -> None:
        matrices = np.array([one.matrix for one in self.objects.values()], "<f4").tobytes().hex()
        rows = [[key, *one[:-1]] for key, one in self.objects.items()]
        stored = {"objects": rows, "matrices": matrices, "scale": self.scale, "bystanders": self.bystanders}
        dungeon[_OBJECTS] = json.dumps(stored)
        dungeon[_ROOMS] = json.dumps(rooms_of(layout))


def rooms_of(layout: Layout) -> dict[str, BuiltRoom]:
    """By id."""
    rooms = zip(layout.design.rooms, layout.placements, layout.placement_ids, strict=False)
    return {
        str(room.id): BuiltRoom(
            key,
            room.name,
            placement.module.box.tolist(),
            placement.centre.tolist(),
            room.position and list(room.position),
        )
        for room, placement, key in rooms
    }


def built_rooms(dungeon: bpy.types.Collection | None) -> dict[str, BuiltRoom]:
    """Shared, and so not to be changed."""
    return _parsed_rooms(dungeon.get(_ROOMS, "{}")) if dungeon else {}


@lru_cache(4)
def _parsed_rooms(text: str) -> dict[str, BuiltRoom]:
    stored: dict[str, Any] = json.loads(text)
    return {id_: BuiltRoom(*fields) for id_, fields in stored.items()}
