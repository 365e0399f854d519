"""Where a walk passes from one layer to the next, and which pieces of the layers that joins into one level."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Ints, Points, as_pairs, as_points
from ...errors import InputError
from ..model import Layer, Map, Patch, Portal, polygons_of

NO_PIECE = -1
_MOST_PORTALS = 1500
_SPACING = 1.0
"""Between portals, in eye heights."""
_SMALLEST_PATCH = 0.1
"""In square eye heights. Less is a sliver that an outline has shed."""


@dataclass(frozen=True)
class Layered:
    """Layers, before it is known which of their pieces can be walked to.

    seams  (N,)    points where one layer's floor meets another's
    sides  (N, 2)  those two layers
    """

    layers: tuple[Layer, ...]
    seams: Points
    sides: Ints


class Pieces:
    """The connected parts of the layers' `walk`. Each array has an entry for each piece.

    shapes  its polygon
    layer   the layer that it is of
    group   a number that it shares with all pieces to which one can walk
    """

    def __init__(self, layered: Layered) -> None:
        self._layers = layered.layers
        walks = np.array([layer.walk for layer in layered.layers], object)
        self.shapes, self.layer = shapely.get_parts(walks, return_index=True)
        # For each side of each seam, the piece that holds it.
        held = np.full(layered.sides.shape, NO_PIECE)
        piece, seam = shapely.STRtree(shapely.points(as_pairs(layered.seams))).query(self.shapes, "contains_properly")
        for side in (0, 1):
            is_own = self.layer[piece] == layered.sides[seam, side]
            held[seam[is_own], side] = piece[is_own]
        is_joint = held.min(axis=1) != NO_PIECE
        self.seams = layered.seams[is_joint]
        self.seam_pieces = np.sort(held[is_joint])
        links = coo_array((np.ones(len(self.seams)), tuple(self.seam_pieces.T)), shape=(len(self.shapes),) * 2)
        self.group = connected_components(links, directed=False)[1] if len(self.shapes) else np.empty(0, np.intp)

    @cached_property
    def index(self) -> shapely.STRtree:
        shapely.prepare(self.shapes)
        return shapely.STRtree(self.shapes)

    def holding(self, points: Floats, reach: float) -> tuple[Ints, Ints, Floats]:
        """Each pair of one of (N, 3) points and a piece with floor within `reach` of it; and that floor's height."""
        point, piece = self.index.query(shapely.points(points[:, :2]))
        is_inside = shapely.contains_xy(self.shapes[piece], points[point, 0], points[point, 1])
        order = np.argsort(piece[is_inside], kind="stable")
        point, piece = point[is_inside][order], piece[is_inside][order]
        heights = np.empty(len(point))
        layers, firsts = np.unique(self.layer[piece], return_index=True)
        for layer, pairs in zip(layers, np.split(np.arange(len(point)), firsts[1:]), strict=False):
            floor = self._layers[layer].heights
            assert floor is not None
            heights[pairs] = floor.at(as_points(points[point[pairs], :2]))
        is_near = np.abs(heights - points[point, 2]) <= reach
        return point[is_near], piece[is_near], heights[is_near]

    def groups_under(self, points: Floats, reach: float) -> tuple[Ints, Floats]:
        """For each of (N, 3) points, the group of its floor, or NO_PIECE; and the floor's height."""
        groups, heights = np.full(len(points), NO_PIECE), points[:, 2].copy()
        point, piece, found = self.holding(points, reach)
        groups[point] = self.group[piece]
        heights[point] = found
        return groups, heights


def joined(layered: Layered, eye_height: float, start: Sequence[float] | None = None) -> tuple[Map, list[Patch]]:
    """The pieces to which one can walk from near `start`, or else the largest such set; and the other floor."""
    pieces = Pieces(layered)
    if start is None:
        group = np.bincount(pieces.group, shapely.area(pieces.shapes), minlength=1).argmax()
    else:
        walked = [index for index, layer in enumerate(layered.layers) if not layer.walk.is_empty]
        nearest, (x, y, _) = Map(tuple(layered.layers[index] for index in walked), (), eye_height).nearest(start)
        own = np.flatnonzero(pieces.layer == walked[nearest])
        group = pieces.group[own[shapely.distance(pieces.shapes[own], shapely.Point(x, y)).argmin()]]
    is_kept = pieces.group == group

    numbers: dict[int, int] = {}
    kept: list[Layer] = []
    lost: list[Patch] = []
    for index, layer in enumerate(layered.layers):
        gone = shapely.MultiPolygon(list(pieces.shapes[(pieces.layer == index) & ~is_kept]))
        if not gone.is_empty:
            parts = polygons_of(layer.floor & gone)
            lost += [(part, _height_of(part, layer)) for part in parts if part.area > _SMALLEST_PATCH * eye_height**2]
            walk = shapely.MultiPolygon(list(pieces.shapes[(pieces.layer == index) & is_kept]))
            layer = dataclasses.replace(layer, walk=walk, floor=shapely.MultiPolygon(polygons_of(layer.floor & walk)))
        if not layer.walk.is_empty:
            numbers[index] = len(kept)
            kept.append(layer)
    if not any(layer.floor.area for layer in kept):
        raise InputError("The only floor with room to stand is too small to tour; check the level's scale.")

    is_used = is_kept[pieces.seam_pieces[:, 0]]
    seams, held = pieces.seams[is_used], pieces.seam_pieces[is_used]
    spacing = _SPACING * eye_height
    chosen = _middles(seams, held, spacing)
    if len(chosen) > _MOST_PORTALS:
        chosen = _middles(seams, held, spacing * len(chosen) / _MOST_PORTALS)
    portals = (
        Portal((numbers[first], numbers[second]), at)
        for (first, second), at in zip(pieces.layer[held[chosen]].tolist(), seams[chosen].tolist(), strict=True)
    )
    return Map(tuple(kept), tuple(portals), eye_height), lost


def _height_of(part: shapely.Polygon, layer: Layer) -> float:
    assert layer.heights is not None
    height = layer.heights.at(as_points(part.point_on_surface().coords))[0]
    return layer.band[1] if np.isnan(height) else float(height)


def _middles(seams: Points, held: Ints, spacing: float) -> Ints:
    """For each two pieces, the middle one of their points in each square of this size."""
    squares = np.floor(as_pairs(seams) / spacing).astype(np.int64)
    group = np.unique(np.column_stack([held, squares]), axis=0, return_inverse=True)[1].ravel()
    counts = np.bincount(group)
    centres = (np.bincount(group, seams.real) + 1j * np.bincount(group, seams.imag)) / counts
    return np.lexsort((np.abs(seams - centres[group]), group))[np.cumsum(counts) - counts]
