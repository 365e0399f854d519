"""The part of a floor that nobody has seen yet, kept exactly.

Each triangle holds its unseen part as convex pieces. A cone of sight is two half-planes, so taking
it from a convex piece leaves at most two convex pieces, and no polygon library is needed.
"""

import copy
import math
from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np

from ..arrays import Mask, Points, cross
from .expansion import Cones, Expansion
from .mesh import FloorMesh, Viewpoints

Piece = list[complex]
Sight = tuple[list[int], list[tuple[int, complex, complex]]]
"""The triangles that a viewer stands on, and each cone's triangle and limits."""
Memory = dict[tuple[complex, int], Sight]
_MOST_REMEMBERED = 20_000
# Unseen floor thinner than this share of the map's size is rounding error.
TOLERANCE = 1e-12
_ALMOST_ALL = math.nextafter(1, 0)


class Coverage:
    """pieces: the unseen pieces of each triangle that has any, measured from `origin`."""

    def __init__(self, mesh: FloorMesh, memory: Memory | None = None) -> None:
        """Many walks on one mesh may share a `memory` of what is seen from where."""
        self.mesh, self._memory = mesh, memory
        self.origin = complex(mesh.corners[0])
        self._expansion = Expansion(mesh)
        self._tolerance = TOLERANCE * mesh.extent
        shapes = mesh.corners[mesh.triangles] - self.origin
        self.pieces: dict[int, list[Piece]] = {index: [shape] for index, shape in enumerate(shapes.tolist())}
        self._areas = (cross(shapes[:, 1] - shapes[:, 0], shapes[:, 2] - shapes[:, 0]) / 2).tolist()
        self.total_area = math.fsum(self._areas)
        self._seen_area = 0.0
        self._open = np.ones(len(shapes), bool)
        self._changed = set(self.pieces)

    @property
    def complete(self) -> bool:
        return not self.pieces

    @property
    def share(self) -> float:
        """The share of the floor seen so far: 1 only when no piece is left, however small."""
        return 1.0 if self.complete else min(self._seen_area / self.total_area, _ALMOST_ALL)

    def copy(self) -> "Coverage":
        other = copy.copy(self)
        other.pieces, other._areas = self.pieces.copy(), self._areas.copy()
        other._open, other._changed = self._open.copy(), self._changed.copy()
        return other

    def take_changed(self) -> list[int]:
        """The triangles whose pieces have changed since this was last called."""
        changed, self._changed = sorted(self._changed), set()
        return changed

    def look(self, viewpoints: Viewpoints) -> Iterator[float]:
        """Look from each viewpoint in turn, and yield the share seen after each."""
        sights = (
            self._sights(viewpoints, self._open) if self._memory is None else self._recalled(viewpoints, self._memory)
        )
        for eye, (own, cones) in zip((viewpoints.points - self.origin).tolist(), sights, strict=True):
            for triangle in own:
                if triangle in self.pieces:
                    self._replace(triangle, [])
            for triangle, right, left in cones:
                if triangle in self.pieces:
                    self._subtract(triangle, eye, right, left)
            yield self.share

    def _sights(self, viewpoints: Viewpoints, wanted: Mask) -> Iterator[Sight]:
        steps = self._expansion.sweep(viewpoints)
        cones = Cones.join([step.entering.take(wanted[step.entering.side // 3].nonzero()[0]) for step in steps])
        cones = cones.take(np.argsort(cones.viewer, kind="stable"))
        viewers = np.arange(len(viewpoints) + 1)
        cone_starts = np.searchsorted(cones.viewer, viewers).tolist()
        own_starts = np.searchsorted(viewpoints.viewer, viewers).tolist()
        own, triangles = viewpoints.triangle.tolist(), (cones.side // 3).tolist()
        eyes = viewpoints.points[cones.viewer]
        rights = _unit(self.mesh.corners[cones.right] - eyes).conjugate().tolist()
        lefts = _unit(eyes - self.mesh.corners[cones.left]).conjugate().tolist()
        for mine, span in zip(pairwise(own_starts), starmap(slice, pairwise(cone_starts)), strict=True):
            yield own[slice(*mine)], list(zip(triangles[span], rights[span], lefts[span], strict=True))

    def _recalled(self, viewpoints: Viewpoints, memory: Memory) -> list[Sight]:
        first = viewpoints.triangle[np.searchsorted(viewpoints.viewer, np.arange(len(viewpoints)))]
        keys = list(zip(viewpoints.points.tolist(), first.tolist(), strict=True))
        if len(memory) > _MOST_REMEMBERED:
            memory.clear()
        if new := [index for index, key in enumerate(keys) if key not in memory]:
            sights = self._sights(viewpoints.among(np.array(new)), np.ones_like(self._open))
            memory.update(zip((keys[index] for index in new), sights, strict=True))
        return [memory[key] for key in keys]

    def _subtract(self, triangle: int, eye: complex, right: complex, left: complex) -> None:
        """`right` and `left` turn a vector from the eye so that its y is its depth inside that limit."""
        tolerance = self._tolerance
        remaining, touched = [], False
        for piece in self.pieces[triangle]:
            inside, beyond_right = _split(piece, eye, right, tolerance)
            if inside:
                inside, beyond_left = _split(inside, eye, left, tolerance)
            if inside:
                touched = True
                remaining += [part for part in (beyond_right, beyond_left) if part]
            else:
                remaining.append(piece)
        if touched:
            self._replace(triangle, remaining)

    def _replace(self, triangle: int, pieces: list[Piece]) -> None:
        area = sum(map(_area, pieces))
        self._seen_area += max(self._areas[triangle] - area, 0.0)
        self._areas[triangle] = area
        self._changed.add(triangle)
        if pieces:
            self.pieces[triangle] = pieces
        else:
            del self.pieces[triangle]
            self._open[triangle] = False


def _unit(vectors: Points) -> Points:
    return vectors / np.abs(vectors)


def _area(piece: Piece) -> float:
    first, twice = piece[0], 0.0
    for index in range(2, len(piece)):
        twice += ((piece[index - 1] - first).conjugate() * (piece[index] - first)).imag
    return twice / 2


def _split(piece: Piece, eye: complex, rotation: complex, tolerance: float) -> tuple[Piece, Piece]:
    """The parts of a convex piece inside and outside a line through the eye. Either may be empty."""
    depths = [((point - eye) * rotation).imag for point in piece]
    if min(depths) >= -tolerance:
        return piece, []
    if max(depths) <= tolerance:
        return [], piece
    inside, outside = [], []
    previous, previous_depth = piece[-1], depths[-1]
    for point, depth in zip(piece, depths, strict=True):
        if depth * previous_depth < 0:
            crossing = previous + (point - previous) * (previous_depth / (previous_depth - depth))
            inside.append(crossing)
            outside.append(crossing)
        if depth >= 0:
            inside.append(point)
        if depth <= 0:
            outside.append(point)
        previous, previous_depth = point, depth
    return inside, outside
