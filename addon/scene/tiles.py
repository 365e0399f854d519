"""The tiles of each room and corridor, as one collection, so that it is selected, moved and pinned as a module is."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.dungeons.scene_entries import PlacedTiles
from .objects import add_object

OWN_TILES = "levelsmith_tiles_from"
"""On a kit's collection: the artist's collection that it was made from."""
_HOLDS_TILES = "levelsmith_holds_tiles"


class SpareTiles:
    """The holders that no dungeon shows, and their tiles. Blender takes far longer to delete one than to change it."""

    def __init__(self) -> None:
        unused = _unused_holders()
        self._empty = [holder for holder in unused if not holder.objects]
        self._full = [holder for holder in unused if holder.objects]

    def holder(self, name: str) -> bpy.types.Collection:
        holder = self._empty.pop() if self._empty else bpy.data.collections.new(name)
        holder.name = name
        holder[_HOLDS_TILES] = True
        return holder

    def tile(self, holder: bpy.types.Collection, name: str) -> bpy.types.Object:
        while self._full:
            donor = self._full[-1]
            tile = donor.objects[0]
            donor.objects.unlink(tile)
            if not donor.objects:
                self._empty.append(self._full.pop())
            if not tile.users and tile.type == "EMPTY":
                tile.name = name
                holder.objects.link(tile)
                return tile
        return add_object(holder, name, None)


def new_holder(
    name: str, tiles: PlacedTiles, model_of: Callable[[str], Any], unit: float, scale: float, spares: SpareTiles
) -> bpy.types.Collection:
    holder = spares.holder(f"Module {name}")
    for number, (prop, digits) in enumerate(tiles, 1):
        # Blender is slow to number objects of one name, so each gets its own.
        tile = spares.tile(holder, f"Tile {prop[:36]} {holder.session_uid}-{number}")
        tile.instance_type, tile.instance_collection = "COLLECTION", model_of(prop)
        matrix = Matrix(np.frombuffer(bytes.fromhex(digits), "<f4").reshape(4, 4).tolist())
        matrix.translation /= scale
        tile.matrix_basis = matrix
        tile.empty_display_size = 0.001 * unit / scale
    return holder


def unused_holders() -> list[bpy.types.ID]:
    """Those that no dungeon shows any longer, with their tiles."""
    unused = _unused_holders()
    return [*(tile for holder in unused for tile in holder.objects if tile.users == 1), *unused]


def _unused_holders() -> list[Any]:
    return [holder for holder in bpy.data.collections if not holder.users and holder.get(_HOLDS_TILES)]
