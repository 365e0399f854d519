"""What is to be seen on a map, and how far an eye sees."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from ...arrays import as_pairs
from ...maps.model import Area, Map, polygons_of
from ..places import Places
from .bulk_clipping import PieceArray, fused, triangles_of, within_all
from .coverage import TOLERANCE, Coverage
from .mesh import FloorMesh, Viewpoints

_SEAM = 1e-8
"""Pieces grow by this share of the map's size, so that rounding leaves no cracks between them."""


class Sight:
    """`mesh` has a sheet for each layer. An eye looks through every layer whose band holds its feet."""

    def __init__(self, level: Map, reach: float | None = None) -> None:
        self.level, self.reach = level, reach or math.inf
        self.mesh = FloorMesh(*(layer.see for layer in level.layers))
        self.bands = np.array([layer.band for layer in level.layers])
        self._unseen = Coverage(self.mesh) if level.is_flat else self.of([layer.floor for layer in level.layers])

    def unseen(self) -> Coverage:
        """All that is to be seen, ready to be looked at."""
        return self._unseen.copy()

    def without(self, areas: Sequence[Area]) -> "Sight":
        """With this part of each layer excused."""
        origin, pieces = self._unseen.origin, PieceArray.of(self._unseen.pieces)
        shapes = pieces._replace(corners=pieces.corners + origin).polygons()
        excused = np.array(areas, object)[self.mesh.sheet[pieces.owners]]
        shapely.prepare(excused)
        is_touched = shapely.intersects(excused, shapes)
        # Rounding may dent a piece that has next to no area; its hull is always valid.
        left = triangles_of(shapely.difference(shapely.convex_hull(shapes[is_touched]), excused[is_touched]))
        left = PieceArray(left.corners - origin, left.counts, pieces.owners[is_touched][left.owners])
        other = copy.copy(self)
        other._unseen = Coverage(self.mesh, PieceArray.join([pieces.take(~is_touched), left]).by_owner())
        return other

    def eyes(self, spots: Places) -> Viewpoints:
        if self.level.is_flat:
            return replace(self.mesh.locate(spots["at"], spots["corner"]), reach=self.reach)
        viewer, triangle = self.mesh.touching(spots["at"])
        low, high = self.bands[self.mesh.sheet[triangle]].T
        valid = (low <= spots["z"][viewer]) & (spots["z"][viewer] <= high)
        return Viewpoints(spots["at"], viewer[valid], triangle[valid], self.reach)

    def is_between(self, pair: Places) -> bool:
        """Whether these two places see each other."""
        line = shapely.LineString(as_pairs(pair["at"]))
        for layer in self.level.layers if line.length <= self.reach else ():
            shapely.prepare(layer.see)
            if layer.band[0] <= min(pair["z"]) and max(pair["z"]) <= layer.band[1] and layer.see.covers(line):
                return True
        return False

    def of(self, areas: Sequence[Area]) -> Coverage:
        """A coverage of this part of each layer."""
        mesh, origin = self.mesh, self.mesh.corners[0]
        wanted = triangles_of(areas)
        part, triangle = mesh.index.query(wanted.polygons())
        same = wanted.owners[part] == mesh.sheet[triangle]
        parts = wanted.take(part[same])
        parts = PieceArray(parts.corners - origin, parts.counts, triangle[same])
        pieces = within_all(parts, mesh.corners[mesh.triangles] - origin, TOLERANCE * mesh.extent)
        return Coverage(mesh, fused(pieces).by_owner())

    def areas(self, coverage: Coverage) -> list[Area]:
        """What is unseen in each layer."""
        shapes: list[list[shapely.Geometry]] = [[] for _ in self.level.layers]
        for triangle, pieces in coverage.pieces.items():
            shapes[self.mesh.sheet[triangle]] += [
                shapely.multipoints(as_pairs(np.array(piece) + coverage.origin)) for piece in pieces
            ]
        seam = _SEAM * self.mesh.extent + 8 * np.spacing(abs(coverage.origin))
        grown = (shapely.buffer(shapely.convex_hull(np.array(group, object)), seam, quad_segs=1) for group in shapes)
        return [shapely.MultiPolygon(polygons_of(shapely.union_all(group))) for group in grown]
