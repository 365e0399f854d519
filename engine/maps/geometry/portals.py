"""Where a walk passes from one layer to the next, and which pieces of the layers that joins into one level."""

import dataclasses

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, Points, as_pairs
from ...errors import InputError
from ..model import Layer, Map, Portal, polygons_of

_MOST_PORTALS, _SPACING = 1500, 1.0
"""The second is in eye heights."""


def joined(
    layers: list[Layer], seams: Points, sides: Ints, eye_height: float
) -> tuple[Map, list[tuple[shapely.Polygon, float]]]:
    """The largest set of pieces that portals join, and the floor of the rest, which a thin outline has cut off.

    `seams` are points where one layer's own floor meets another's, and `sides` has those two layers for each.
    """
    pieces, owner = shapely.get_parts([layer.walk for layer in layers], return_index=True)
    held = np.full(sides.shape, -1)
    for index in range(len(layers)):
        seam, side = np.nonzero(sides == index)
        own = np.flatnonzero(owner == index)
        piece, point = shapely.STRtree(shapely.points(as_pairs(seams[seam]))).query(pieces[own], "contains_properly")
        held[seam[point], side[point]] = own[piece]
    seams, held = seams[held.min(axis=1) >= 0], np.sort(held[held.min(axis=1) >= 0])
    links = coo_array((np.ones(len(held)), tuple(held.T)), shape=(len(pieces),) * 2)
    groups = connected_components(links, directed=False)[1]
    is_kept = groups == np.bincount(groups, shapely.area(pieces)).argmax()

    numbers, kept, lost = dict[int, int](), list[Layer](), []
    for index, layer in enumerate(layers):
        gone = shapely.MultiPolygon(list(pieces[(owner == index) & ~is_kept]))
        if not gone.is_empty:
            lost += [
                (part, layer.band[1]) for part in polygons_of(layer.floor & gone) if part.area > eye_height**2 / 10
            ]
            walk = shapely.MultiPolygon(list(pieces[(owner == index) & is_kept]))
            layer = dataclasses.replace(layer, walk=walk, floor=shapely.MultiPolygon(polygons_of(layer.floor & walk)))
        if not layer.walk.is_empty:
            numbers[index] = len(kept)
            kept.append(layer)
    if not any(layer.floor.area for layer in kept):
        raise InputError("The only floor with room to stand is too small to tour; check the level's scale.")
    seams, held = seams[is_kept[held[:, 0]]], held[is_kept[held[:, 0]]]
    spacing = _SPACING * eye_height
    chosen = _middles(seams, held, spacing)
    if len(chosen) > _MOST_PORTALS:
        chosen = _middles(seams, held, spacing * len(chosen) / _MOST_PORTALS)
    portals = (
        Portal((numbers[owner[a]], numbers[owner[b]]), at)
        for (a, b), at in zip(held[chosen], seams[chosen].tolist(), strict=True)
    )
    return Map(tuple(kept), tuple(portals), eye_height), lost


def _middles(seams: Points, held: Ints, spacing: float) -> Ints:
    """For each two pieces, the middle one of their points in each square of this size."""
    squares = np.floor(as_pairs(seams) / spacing).astype(np.int64)
    group = np.unique(np.column_stack([held, squares]), axis=0, return_inverse=True)[1].ravel()
    counts = np.bincount(group)
    centres = (np.bincount(group, seams.real) + 1j * np.bincount(group, seams.imag)) / counts
    return np.lexsort((np.abs(seams - centres[group]), group))[np.cumsum(counts) - counts]
