"""Points that stand for the floor, and which of some candidate viewpoints see each.

Seeing every witness does not prove that all is seen. `add_unseen` checks exactly, and adds witnesses where it is not.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Ints, Points, cross, ranges
from ..errors import InputError
from .coverage import Coverage
from .expansion import Expansion, batches
from .limits import MAX_SIGHTLINES
from .mesh import FloorMesh, Viewpoints

_OPEN_SIGHTLINES, _OPEN_SEERS, _FEWEST_ADDED = 500_000, 150, 1000
_TUCK = 0.02
"""How far a witness is moved from a corner of its piece toward the middle."""


def sightlines(mesh: FloorMesh, viewers: Viewpoints, targets: Viewpoints) -> csr_array:
    """Which targets each viewer sees. A line that grazes a corner may count or not."""
    order = np.argsort(targets.triangle, kind="stable")
    listed, starts = targets.viewer[order], np.searchsorted(targets.triangle[order], np.arange(len(mesh.triangles) + 1))
    counts, parts, total = np.diff(starts), [csr_array((0, len(targets)), dtype=bool)], 0

    def within(triangles: Ints) -> tuple[Ints, Ints]:
        return np.repeat(np.arange(len(triangles)), counts[triangles]), listed[
            ranges(starts[triangles], counts[triangles])
        ]

    for _, batch in batches(viewers):
        pair, target = within(batch.triangle)
        rows, columns = [batch.viewer[pair]], [target]
        for cones, _, _ in Expansion(mesh).sweep(batch):
            pair, target = within(cones.side // 3)
            eyes = batch.points[cones.viewer]
            offsets = targets.points[target] - eyes[pair]
            right, left = ((mesh.corners[limit] - eyes)[pair] for limit in (cones.right, cones.left))
            inside = (cross(right, offsets) >= -mesh.bound) & (cross(left, offsets) <= mesh.bound)
            rows.append(cones.viewer[pair[inside]])
            columns.append(target[inside])
        pairs = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
        parts.append(csr_array((np.ones(len(pairs[0]), bool), pairs), shape=(len(batch), len(targets))))
        total += parts[-1].nnz
        if total > MAX_SIGHTLINES:
            raise InputError(
                f"So many corners see each other that the search passes its limit of {MAX_SIGHTLINES:,} lines "
                "of sight; choose the cameras fisk and the strategy nearest."
            )
    return vstack(parts, format="csr")


def left_unseen(mesh: FloorMesh, viewpoints: Viewpoints) -> Coverage:
    coverage = Coverage(mesh)
    for _, batch in batches(viewpoints):
        list(coverage.look(batch))
    return coverage


def points_in(coverage: Coverage, tuck: float = _TUCK) -> Viewpoints:
    """One near each corner of each unseen piece."""
    points, triangles = [], []
    for triangle, pieces in coverage.pieces.items():
        for piece in pieces:
            middle = sum(piece) / len(piece)
            points += [corner + tuck * (middle - corner) for corner in piece]
            triangles += [triangle] * len(piece)
    return Viewpoints(np.array(points, complex) + coverage.origin, np.arange(len(points)), np.array(triangles, np.intp))


class Witnesses:
    """`seen_by` has a row for each witness, and a column for each candidate."""

    def __init__(self, mesh: FloorMesh, candidates: Viewpoints, anchors: Ints) -> None:
        """`anchors` has, for each triangle, a candidate that stands on it and so sees all of it."""
        self.mesh, self.candidates, self.anchors = mesh, candidates, anchors
        self.seen_by = csr_array((0, len(candidates)), dtype=bool)
        shapes = mesh.corners[mesh.triangles]
        # What is hardest to see lies in the nooks: one witness is tucked into each corner, and one is mid-triangle.
        sides = np.unique(mesh.tail, return_index=True)[1]
        middles = shapes.mean(axis=1)
        tucked = mesh.corners + _TUCK * (middles[sides // 3] - mesh.corners)
        self._add(np.concatenate([tucked, middles]), np.concatenate([sides // 3, np.arange(len(shapes))]))

        self.is_open = self.seen_by.nnz > _OPEN_SIGHTLINES and self.seen_by.nnz > _OPEN_SEERS * self.seen_by.shape[0]
        """Whether so many corners see each other that every exact check is slow, and there must be fewer."""

    def add_unseen(self, chosen: Ints, insist: bool = False) -> bool:
        """Whether the chosen candidates leave anything unseen. With `insist`, only its anchor will do for it."""
        coverage = left_unseen(self.mesh, self.candidates.among(chosen))
        if coverage.complete:
            return False
        if insist:
            anchors = np.unique(self.anchors[list(coverage.pieces)])
            rows = csr_array(
                (np.ones(len(anchors), bool), anchors, np.arange(len(anchors) + 1)),
                (len(anchors), len(self.candidates)),
            )
            self.seen_by = vstack([self.seen_by, rows], format="csr")
        else:
            found = points_in(coverage)
            stride = 1 + len(found) // max(_FEWEST_ADDED, len(self.mesh.corners) // (4 if self.is_open else 1))
            self._add(found.points[::stride], found.triangle[::stride])
        return True

    def _add(self, points: Points, triangles: Ints) -> None:
        rows, count = np.arange(len(points)), len(self.candidates)
        anchored = csr_array((np.ones(len(points), bool), (rows, self.anchors[triangles])), shape=(len(points), count))
        seen = sightlines(self.mesh, Viewpoints(points, rows, triangles), self.candidates) + anchored
        self.seen_by = vstack([self.seen_by, seen], format="csr")
