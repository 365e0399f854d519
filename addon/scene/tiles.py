"""The tiles of each room and corridor, as one collection, so that it is selected, moved and pinned as a module is."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.model.layout import Layout
from .objects import add_object

PlacedTiles = tuple[tuple[str, bytes], ...]
"""The name of each tile's prop, with its matrix within its room or corridor."""
OWN_TILES = "levelsmith_tiles_from"
"""On a kit's collection: the artist's collection that it was made from."""
_HOLDS_TILES = "levelsmith_holds_tiles"


def tiles_by_placement(layout: Layout) -> list[PlacedTiles]:
    """Those with the same tiles, as many corridors have, are equal."""
    inverses = np.linalg.inv([placement.matrix for placement in layout.placements])
    contents: list[list[tuple[str, bytes]]] = [[] for _ in layout.placements]
    for tiling in layout.tiles:
        local = (inverses[tiling.placements] @ tiling.matrices).round(4) + 0.0
        for placement, matrix in zip(tiling.placements.tolist(), local, strict=True):
            contents[placement].append((tiling.prop.name, matrix.tobytes()))
    return [tuple(sorted(own)) for own in contents]


def new_holder(
    name: str, tiles: PlacedTiles, model_of: Callable[[str], Any], unit: float, scale: float
) -> bpy.types.Collection:
    holder = bpy.data.collections.new(f"Module {name}")
    holder[_HOLDS_TILES] = True
    for number, (prop, matrix_bytes) in enumerate(tiles, 1):
        # Blender is slow to number objects of one name, so each gets its own.
        tile = add_object(holder, f"Tile {prop[:36]} {holder.session_uid}-{number}", None)
        tile.instance_type, tile.instance_collection = "COLLECTION", model_of(prop)
        matrix = Matrix(np.frombuffer(matrix_bytes).reshape(4, 4).tolist())
        matrix.translation /= scale
        tile.matrix_basis = matrix
        tile.empty_display_size = 0.001 * unit / scale
    return holder


def remove_unused() -> None:
    """Those that no dungeon shows any longer."""
    unused = [holder for holder in bpy.data.collections if not holder.users and holder.get(_HOLDS_TILES)]
    if unused:
        bpy.data.batch_remove([*(tile for holder in unused for tile in holder.objects if tile.users == 1), *unused])
