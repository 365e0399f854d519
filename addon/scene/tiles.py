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


def new_holder(
    name: str, tiles: PlacedTiles, model_of: Callable[[str], Any], unit: float, scale: float
) -> bpy.types.Collection:
    holder = bpy.data.collections.new(f"Module {name}")
    holder[_HOLDS_TILES] = True
    for number, (prop, digits) in enumerate(tiles, 1):
        # Blender is slow to number objects of one name, so each gets its own.
        tile = add_object(holder, f"Tile {prop[:36]} {holder.session_uid}-{number}", None)
        tile.instance_type, tile.instance_collection = "COLLECTION", model_of(prop)
        matrix = Matrix(np.frombuffer(bytes.fromhex(digits), "<f4").reshape(4, 4).tolist())
        matrix.translation /= scale
        tile.matrix_basis = matrix
        tile.empty_display_size = 0.001 * unit / scale
    return holder


def unused_holders() -> list[bpy.types.ID]:
    """Those that no dungeon shows any longer, with their tiles."""
    unused = [holder for holder in bpy.data.collections if not holder.users and holder.get(_HOLDS_TILES)]
    return [*(tile for holder in unused for tile in holder.objects if tile.users == 1), *unused]
