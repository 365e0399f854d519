"""The part of a floor that nobody has seen yet, kept exactly.

Each triangle holds its unseen part as convex pieces. A cone of sight is two half-planes, so taking
it from a convex piece leaves at most two convex pieces, and no polygon library is needed.
"""

import copy
import math
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise, starmap

import numpy as np

from ...arrays import Floats, Ints, Mask, Points
from .bulk_clipping import PieceArray, without_runs
from .clipping import Piece, area_of, split, unseen_parts, wedges
from .expansion import Cones, Expansion, batches
from .mesh import FloorMesh, Viewpoints

_Sight = tuple[list[int], list[tuple[int, complex, complex]]]
"""The triangles that a viewer stands on, and each cone's triangle and limits."""
Memory = dict[tuple[complex, int], _Sight]
_MOST_REMEMBERED = 20_000
# Unseen floor thinner than this share of the map's size is rounding error.
TOLERANCE = 1e-12
_FEWEST_IN_BULK = 60
"""Fewer pieces are cut more quickly one at a time than in arrays."""
_ALMOST_ALL = math.nextafter(1, 0)


class Coverage:
    """pieces: the unseen pieces of each triangle that has any, measured from `origin`."""

    def __init__(self, mesh: FloorMesh, pieces: dict[int, list[Piece]] | None = None) -> None:
        """Without `pieces`, the whole mesh is to be seen."""
        self.mesh = mesh
        self.memory: Memory | None = None
        """Many walks on one mesh may share what is seen from where."""
        self.origin = complex(mesh.corners[0])
        self._expansion = Expansion(mesh)
        self._tolerance = TOLERANCE * mesh.extent
        self.is_whole = pieces is None
        if pieces is None:
            shapes = (mesh.corners[mesh.triangles] - self.origin).tolist()
            pieces = {index: [shape] for index, shape in enumerate(shapes)}
        self.pieces = pieces
        every = PieceArray.of(pieces)
        self._areas: list[float] = np.bincount(every.owners, every.areas(), len(mesh.triangles)).tolist()
        self.total_area = math.fsum(self._areas)
        self._seen_area = 0.0
        self._open = np.isin(np.arange(len(mesh.triangles)), list(pieces))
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

    def after(self, viewpoints: Viewpoints) -> "Coverage":
        """What would be left."""
        other = self.copy()
        if viewpoints.is_limited:
            other.helpful(viewpoints)
        else:
            for _, batch in batches(viewpoints):
                other._look_at_once(batch)
        return other

    def helpful(self, viewpoints: Viewpoints) -> Ints:
        """Look from each in turn, and return those that saw anything new."""
        self._changed, found = set(), []
        for first, batch in batches(viewpoints):
            if not self.complete:
                found += [first + index for index, _ in enumerate(self.look(batch)) if self.take_changed()]
        return np.array(found, np.intp)

    def take_changed(self) -> list[int]:
        """The triangles whose pieces have changed since this was last called."""
        changed, self._changed = sorted(self._changed), set()
        return changed

    def look(self, viewpoints: Viewpoints) -> Iterator[float]:
        """Look from each viewpoint in turn, and yield the share seen after each."""
        sights = (
            self._sights(viewpoints, self._open) if self.memory is None else self._recalled(viewpoints, self.memory)
        )
        is_limited, reach, headings = viewpoints.is_limited, viewpoints.reach, viewpoints.headings
        for viewer, (eye, (own, cones)) in enumerate(
            zip((viewpoints.points - self.origin).tolist(), sights, strict=True)
        ):
            if is_limited:
                for wedge in [()] if headings is None else wedges(float(headings[viewer]), viewpoints.spread):
                    for triangle in own:
                        self._subtract_limited(triangle, eye, wedge, reach)
                    for triangle, right, left in cones:
                        self._subtract_limited(triangle, eye, (*wedge, right, left), reach)
            else:
                for triangle in own:
                    if triangle in self.pieces:
                        self._replace(triangle, [])
                for triangle, right, left in cones:
                    if triangle in self.pieces:
                        self._subtract(triangle, eye, right, left)
            yield self.share

    def shares_after(self, viewpoints: Viewpoints) -> Floats:
        """As `look`, but at once, for those who need every share and see all around without limit."""
        own, firsts = np.unique(viewpoints.triangle, return_index=True)
        cones = self._cones(viewpoints, self._open)
        # To stand on a triangle is to see it all, as a cone would whose limits have no direction.
        is_open = self._open[own]
        viewers = np.append(viewpoints.viewer[firsts[is_open]], cones.viewer)
        triangles = np.append(own[is_open], cones.side // 3)
        limits = np.hstack([np.zeros((3, is_open.sum())), self._limits(viewpoints, cones)])
        order = np.lexsort((viewers, triangles))
        before = self._seen_area
        gains = self._subtract_all(triangles[order], limits[:, order])
        seen = before + np.cumsum(np.bincount(viewers[order], gains, len(viewpoints)))
        shares = np.minimum(seen / (self.total_area or 1), _ALMOST_ALL)
        if self.complete:
            shares[viewers[order][gains > 0].max(initial=0) :] = 1
        return shares

    def _look_at_once(self, viewpoints: Viewpoints) -> None:
        """When the order is free, the cones that light most of their triangle go first, and leave less to cut."""
        self._clear(viewpoints.triangle)
        cones = self._cones(viewpoints, self._open)
        triangles, limits = cones.side // 3, self._limits(viewpoints, cones)
        offsets = [self.mesh.corners[corner[triangles]] - self.origin - limits[0] for corner in self.mesh.triangles.T]
        outside = np.zeros(len(triangles))
        for limit in limits[1:]:
            depths = [(offset * limit).imag for offset in offsets]
            least, most = reduce(np.minimum, depths), reduce(np.maximum, depths)
            outside += (-least - self._tolerance).clip(0) / (most - least).clip(1e-300)
        self._clear(triangles[outside == 0])
        rest = np.flatnonzero(self._open[triangles])
        rest = rest[np.lexsort((outside[rest], triangles[rest]))]
        self._subtract_all(triangles[rest], limits[:, rest])

    def _limits(self, viewpoints: Viewpoints, cones: Cones) -> Points:
        """(3, cones): the eye, and the rotations of the right and the left limit."""
        eyes, corners = viewpoints.points[cones.viewer], self.mesh.corners
        rights, lefts = _unit(corners[cones.right] - eyes), _unit(eyes - corners[cones.left])
        return np.stack([eyes - self.origin, rights.conjugate(), lefts.conjugate()])

    def _subtract_all(self, triangles: Ints, limits: Points) -> Floats:
        """The cones are sorted by their triangles. Returns the area that each newly sees."""
        gains, rest = self._subtract_in_bulk(triangles, limits)
        cuts = limits[:, rest].T.tolist()
        for cone, triangle, cut in zip(rest.tolist(), triangles[rest].tolist(), cuts, strict=True):
            if triangle in self.pieces:
                before = self._areas[triangle]
                self._subtract(triangle, *cut)
                gains[cone] = max(before - self._areas[triangle], 0)
        return gains

    def _subtract_in_bulk(self, triangles: Ints, limits: Points) -> tuple[Floats, Ints]:
        """For as long as arrays are quicker. Returns each cone's gain so far, and the cones that are left to do."""
        lit, first_cones, cone_counts = np.unique(triangles, return_index=True, return_counts=True)
        if len(lit) < _FEWEST_IN_BULK:
            return np.zeros(len(triangles)), np.arange(len(triangles))

        # A piece's owner is the next cone to cut it, from its triangle's first cone to its last.
        own_pieces = [self.pieces[triangle] for triangle in lit.tolist()]
        unseen = PieceArray.of(dict(zip(first_cones.tolist(), own_pieces, strict=True)))
        ends = np.repeat(first_cones + cone_counts, cone_counts)
        left, gains, rest = without_runs(unseen, limits, ends, self._tolerance, _FEWEST_IN_BULK)

        left = left._replace(owners=triangles[left.owners])
        self._clear(np.setdiff1d(lit, left.owners))
        for triangle, pieces in left.by_owner().items():
            self._replace(triangle, pieces)
        return gains, rest

    def _clear(self, triangles: Ints) -> None:
        """These are seen whole. It does what `_replace` does with no pieces, for thousands at once."""
        seen = np.unique(triangles[self._open[triangles]])
        self._open[seen] = False
        self._changed.update(cleared := seen.tolist())
        self.is_whole &= not cleared
        for triangle in cleared:
            self._seen_area += self._areas[triangle]
            self._areas[triangle] = 0.0
            del self.pieces[triangle]

    def _cones(self, viewpoints: Viewpoints, wanted: Mask) -> Cones:
        steps = (step.entering for step in self._expansion.sweep(viewpoints))
        return Cones.join([entering.take(wanted[entering.side // 3].nonzero()[0]) for entering in steps])

    def _sights(self, viewpoints: Viewpoints, wanted: Mask) -> Iterator[_Sight]:
        cones = self._cones(viewpoints, wanted)
        cones = cones.take(np.argsort(cones.viewer, kind="stable"))
        viewers = np.arange(len(viewpoints) + 1)
        cone_starts = np.searchsorted(cones.viewer, viewers).tolist()
        own_starts = np.searchsorted(viewpoints.viewer, viewers).tolist()
        own, triangles = viewpoints.triangle.tolist(), (cones.side // 3).tolist()
        rights, lefts = self._limits(viewpoints, cones)[1:].tolist()
        for mine, span in zip(pairwise(own_starts), starmap(slice, pairwise(cone_starts)), strict=True):
            yield own[slice(*mine)], list(zip(triangles[span], rights[span], lefts[span], strict=True))

    def _recalled(self, viewpoints: Viewpoints, memory: Memory) -> list[_Sight]:
        first = viewpoints.triangle[np.searchsorted(viewpoints.viewer, np.arange(len(viewpoints)))]
        keys = list(zip(viewpoints.points.tolist(), first.tolist(), strict=True))
        if len(memory) > _MOST_REMEMBERED:
            memory.clear()
        if new := [index for index, key in enumerate(keys) if key not in memory]:
            sights = self._sights(viewpoints.among(np.array(new)), np.ones_like(self._open))
            memory.update(zip((keys[index] for index in new), sights, strict=True))
        return [memory[key] for key in keys]

    def _subtract(self, triangle: int, eye: complex, right: complex, left: complex) -> None:
        tolerance = self._tolerance
        remaining, touched = [], False
        for piece in self.pieces[triangle]:
            inside, beyond_right = split(piece, eye, right, tolerance)
            if inside:
                inside, beyond_left = split(inside, eye, left, tolerance)
            if inside:
                touched = True
                remaining += [part for part in (beyond_right, beyond_left) if part]
            else:
                remaining.append(piece)
        if touched:
            self._replace(triangle, remaining)

    def _subtract_limited(self, triangle: int, eye: complex, limits: tuple[complex, ...], reach: float) -> None:
        pieces = self.pieces.get(triangle, [])
        remaining = [part for piece in pieces for part in unseen_parts(piece, eye, limits, reach, self._tolerance)]
        if remaining != pieces:
            self._replace(triangle, remaining)

    def _replace(self, triangle: int, pieces: list[Piece]) -> None:
        area = sum(map(area_of, pieces))
        self._seen_area += max(self._areas[triangle] - area, 0.0)
        self._areas[triangle] = area
        self._changed.add(triangle)
        self.is_whole = False
        if pieces:
            self.pieces[triangle] = pieces
        else:
            del self.pieces[triangle]
            self._open[triangle] = False


def _unit(vectors: Points) -> Points:
    return vectors / np.abs(vectors)
