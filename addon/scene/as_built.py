"""What a dungeon's objects were when they were generated. Whatever differs from that is the artist's work."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ...engine.dungeons.scene_entries import SceneEntry
from ...engine.dungeons.scene_listing import BuiltRoom, DungeonListing

SET_ASIDE = "levelsmith_set_aside"
"""On a result that was hidden for another. A dungeon has the names of the artist's objects in it, as JSON."""
_OBJECTS = "levelsmith_as_built"
_ROOMS = "levelsmith_rooms_as_built"


@dataclass
class AsBuilt:
    """The entries have no names or properties here."""

    objects: dict[str, SceneEntry]
    scale: float
    bystanders: dict[str, list[float]]
    """The artist's objects that were not put in a room, though one may now stand around them. With their locations."""

    @classmethod
    def stored_in(cls, dungeon: bpy.types.Collection) -> "AsBuilt | None":
        """None for a dungeon of the first release."""
        if (text := dungeon.get(_OBJECTS)) is None:
            return None
        stored = json.loads(text)
        matrices = np.frombuffer(bytes.fromhex(stored["matrices"]), "<f4").reshape(-1, 4, 4).astype(float)
        objects = {
            key: SceneEntry(key, owner, group, "", model, looks, {}, matrix)
            for (key, owner, group, model, looks), matrix in zip(stored["objects"], matrices, strict=True)
        }
        return cls(objects, stored["scale"], stored["bystanders"])


def keep_as_built(
    dungeon: bpy.types.Collection, listing: DungeonListing, scale: float, bystanders: Iterable[Any]
) -> None:
    stored = {
        "objects": [[one.key, one.owner, one.group, one.model, one.looks] for one in listing.entries],
        "matrices": np.array([one.matrix for one in listing.entries], "<f4").tobytes().hex(),
        "scale": scale,
        "bystanders": {one.name: location_of(one) for one in bystanders},
    }
    dungeon[_OBJECTS] = json.dumps(stored)
    dungeon[_ROOMS] = json.dumps(listing.rooms)


def keep_bystanders(dungeon: bpy.types.Collection, bystanders: Iterable[Any]) -> None:
    places = {one.name: location_of(one) for one in bystanders}
    dungeon[_OBJECTS] = json.dumps(json.loads(dungeon[_OBJECTS]) | {"bystanders": places})


def location_of(member: Any) -> list[float]:
    return [round(part, 3) for part in member.location]


def built_rooms(dungeon: bpy.types.Collection | None) -> dict[str, BuiltRoom]:
    """Shared, and so not to be changed."""
    return _parsed_rooms(dungeon.get(_ROOMS, "{}")) if dungeon else {}


@lru_cache(4)
def _parsed_rooms(text: str) -> dict[str, BuiltRoom]:
    stored: dict[str, Any] = json.loads(text)
    return {id_: BuiltRoom(*fields) for id_, fields in stored.items()}
