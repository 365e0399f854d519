"""The tiles of each room and corridor, as one collection, so that it is selected, moved and pinned as a module is."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.model.layout import Layout
from .objects import add_object

OWN_TILES = "levelsmith_tiles_from"
"""On a kit's collection: the artist's collection that it was made from."""
_HOLDS_TILES = "levelsmith_holds_tiles"


def tile_holders(layout: Layout, models: Mapping[Any, Any], scale: float) -> list[bpy.types.Collection | None]:
    """For each placement. Those with the same tiles, as many corridors have, share one."""
    inverses = np.linalg.inv([placement.matrix for placement in layout.placements])
    contents: list[list[tuple[int, bytes]]] = [[] for _ in layout.placements]
    for number, tiling in enumerate(layout.tiles):
        local = (inverses[tiling.placements] @ tiling.matrices).round(5) + 0.0
        local[:, :3, 3] /= scale
        for placement, matrix in zip(tiling.placements.tolist(), local, strict=True):
            contents[placement].append((number, matrix.tobytes()))

    holders: dict[frozenset[tuple[int, bytes]], bpy.types.Collection] = {}
    count = 0
    for placement, own in zip(layout.placements, contents, strict=True):
        if not own or frozenset(own) in holders:
            continue
        holder = holders[frozenset(own)] = bpy.data.collections.new(
            f"Module {placement.module.name} {len(holders) + 1}"
        )
        holder[_HOLDS_TILES] = True
        for number, matrix_bytes in own:
            tiling, count = layout.tiles[number], count + 1
            # Blender is slow to number objects of one name, so each gets its own.
            tile = add_object(holder, f"Tile {tiling.prop.name[:40]} {count}", None)
            tile.instance_type, tile.instance_collection = "COLLECTION", models[tiling.prop]
            tile.matrix_basis = Matrix(np.frombuffer(matrix_bytes).reshape(4, 4).tolist())
            tile.empty_display_size = 0.001 * layout.kit.unit / scale
    return [holders.get(frozenset(own)) for own in contents]


def remove_unused() -> None:
    """Those that no dungeon shows any longer."""
    unused = [holder for holder in bpy.data.collections if not holder.users and holder.get(_HOLDS_TILES)]
    if unused:
        bpy.data.batch_remove([*(tile for holder in unused for tile in holder.objects if tile.users == 1), *unused])
