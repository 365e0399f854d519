"""Points that stand for the floor, and which of some candidate viewpoints see each.

Seeing every witness does not prove that all is seen. `add_unseen` checks exactly, and adds witnesses where it is not:
constraint generation, as in exact solvers of the art gallery problem.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from ...arrays import Ints, Mask, Points, cross, ranges
from ...errors import InputError
from ..limits import MAX_SIGHTLINES
from .clipping import SURE_REACH
from .coverage import Coverage
from .expansion import Expansion, batches
from .mesh import FloorMesh, Viewpoints
from .samples import points_in, points_over

# A map is open if it has more lines of sight than this in all, and more than this to a witness.
_OPEN_SIGHTLINES = 500_000
_OPEN_SEERS = 150
# The share of the way from a corner of its piece to the middle at which a witness stands. Near the corner is what
# is hardest to see, and on it a line of sight would only graze.
_INSET = 0.02
# For telling which candidates see most of a piece, well inside is better.
_DEEP_INSET = 0.5
# With a range, witnesses also lie all over the floor, so many to the length of that range.
_WITNESSES_A_RANGE = 3
# The witnesses added at once, for each corner of the map: at first, after a check, and after one on an open map.
# More mean fewer checks, but slow all that is done between them. Up to _FEWEST_ADDED are never thinned out.
_FIRST_ADDED_A_CORNER = 0.6
_ADDED_A_CORNER = 1
_OPEN_ADDED_A_CORNER = 0.25
_FEWEST_ADDED = 1000


def sightlines(mesh: FloorMesh, viewers: Viewpoints, targets: Viewpoints) -> csr_array:
    """(viewers, targets): which targets each viewer sees. A line that grazes a corner may count or not."""
    by_triangle = _ByTriangle(mesh, targets)
    parts = [csr_array((0, len(targets)), dtype=bool)]
    total = 0
    for _, batch in batches(replace(viewers, reach=min(viewers.reach, targets.reach))):
        viewer, target = _unobstructed(mesh, batch, targets, by_triangle)
        if batch.is_limited or targets.is_limited:
            offsets = targets.points[target] - batch.points[viewer]
            in_view = _in_view(batch, viewer, offsets) & _in_view(targets, target, -offsets)
            viewer = viewer[in_view]
            target = target[in_view]
        parts.append(csr_array((np.ones(len(viewer), bool), (viewer, target)), shape=(len(batch), len(targets))))
        total += parts[-1].nnz
        if total > MAX_SIGHTLINES:
            raise InputError(
                f"So many corners see each other that the search passes its limit of {MAX_SIGHTLINES:,} lines "
                "of sight; choose the cameras fisk and the strategy nearest."
            )
    return vstack(parts, format="csr")


class _ByTriangle:
    """Points, listed by the triangles that they touch."""

    def __init__(self, mesh: FloorMesh, points: Viewpoints) -> None:
        order = np.argsort(points.triangle, kind="stable")
        self._points = points.viewer[order]
        self._starts = np.searchsorted(points.triangle[order], np.arange(len(mesh.triangles) + 1))
        self._counts = np.diff(self._starts)

    def within(self, triangles: Ints) -> tuple[Ints, Ints]:
        """Each pair of an index into `triangles` and a point in that triangle."""
        counts = self._counts[triangles]
        return np.repeat(np.arange(len(triangles)), counts), self._points[ranges(self._starts[triangles], counts)]


def _unobstructed(
    mesh: FloorMesh, viewers: Viewpoints, targets: Viewpoints, by_triangle: _ByTriangle
) -> tuple[Ints, Ints]:
    """Each (viewer, target) pair with no wall between: in one triangle, or within a cone of the viewer's."""
    own, target = by_triangle.within(viewers.triangle)
    rows = [viewers.viewer[own]]
    columns = [target]
    for cones, _, _ in Expansion(mesh).sweep(viewers):
        cone, target = by_triangle.within(cones.side // 3)
        eyes = viewers.points[cones.viewer]
        offsets = targets.points[target] - eyes[cone]
        right = (mesh.corners[cones.right] - eyes)[cone]
        left = (mesh.corners[cones.left] - eyes)[cone]
        inside = (cross(right, offsets) >= -mesh.bound) & (cross(left, offsets) <= mesh.bound)
        rows.append(cones.viewer[cone[inside]])
        columns.append(target[inside])
    return np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)


def _in_view(eyes: Viewpoints, viewer: Ints, offsets: Points) -> Mask:
    """Whether each offset is within its viewer's range and field of view."""
    near = np.abs(offsets) <= eyes.reach * SURE_REACH
    if eyes.headings is None:
        return near
    return near & (np.abs(np.angle(offsets * np.exp(-1j * eyes.headings)[viewer])) <= eyes.spread / 2)


class Witnesses:
    """`seen_by` has a row for each witness, and a column for each candidate."""

    def __init__(self, unseen: Coverage, candidates: Viewpoints, usable: Ints | None = None) -> None:
        """The `usable` candidates, by default all, must between them see what is `unseen`."""
        self._unseen = unseen
        self._candidates = candidates
        self._usable = np.arange(len(candidates)) if usable is None else usable
        self.seen_by = csr_array((0, len(candidates)), dtype=bool)
        if unseen.is_whole:
            self._add(_in_corners_and_triangles(unseen.mesh))
        else:
            self._add_some(points_in(unseen, _INSET), _FIRST_ADDED_A_CORNER)
        if candidates.reach < np.inf:
            self._add(points_over(unseen, unseen.total_area / (candidates.reach / _WITNESSES_A_RANGE) ** 2))

        self.is_open = self.seen_by.nnz > _OPEN_SIGHTLINES and self.seen_by.nnz > _OPEN_SEERS * self.seen_by.shape[0]
        """Whether so many corners see each other that every exact check is slow, and there must be fewer."""

    def add_unseen(self, chosen: Ints) -> bool:
        """Whether the chosen candidates leave anything unseen."""
        left = self._unseen.after(self._candidates.among(chosen))
        if not left.complete:
            self._add_some(points_in(left, _INSET), _OPEN_ADDED_A_CORNER if self.is_open else _ADDED_A_CORNER)
        return not left.complete

    def still_needed(self, chosen: Ints) -> Ints:
        """Candidates that see exactly what the chosen ones leave, for when that is too thin for a witness to tell."""
        left = self._unseen.after(self._candidates.among(chosen))
        if left.complete:
            return np.empty(0, chosen.dtype)
        usable = self._candidates.among(self._usable)
        seen_counts = sightlines(left.mesh, points_in(left, _DEEP_INSET), usable).sum(axis=0)
        order = np.argsort(-seen_counts, kind="stable")
        return self._usable[order[left.helpful(usable.among(order))]]

    def require(self, candidates: Ints) -> None:
        """Force these to be chosen, by giving each a witness that no other sees."""
        count = len(candidates)
        rows = csr_array((np.ones(count, bool), candidates, np.arange(count + 1)), (count, len(self._candidates)))
        self.seen_by = vstack([self.seen_by, rows], format="csr")

    def _add_some(self, found: Viewpoints, for_a_corner: float) -> None:
        most = max(_FEWEST_ADDED, int(for_a_corner * len(self._unseen.mesh.corners)))
        self._add(found.among(np.arange(0, len(found), 1 + len(found) // most)))

    def _add(self, witnesses: Viewpoints) -> None:
        seen = sightlines(self._unseen.mesh, witnesses, self._candidates)
        is_usable = np.isin(np.arange(len(self._candidates)), self._usable)
        # A witness that no usable candidate sees would make every cover impossible.
        coverable = np.flatnonzero(seen @ is_usable)
        self.seen_by = vstack([self.seen_by, seen[coverable]], format="csr")


def _in_corners_and_triangles(mesh: FloorMesh) -> Viewpoints:
    """What is hardest to see lies in the nooks: one witness is set into each corner, and one is mid-triangle."""
    middles = mesh.corners[mesh.triangles].mean(axis=1)
    _, first_sides = np.unique(mesh.tail, return_index=True)
    triangle_at_corner = first_sides // 3
    in_corners = mesh.corners + _INSET * (middles[triangle_at_corner] - mesh.corners)
    points = np.concatenate([in_corners, middles])
    return Viewpoints(points, np.arange(len(points)), np.append(triangle_at_corner, np.arange(len(middles))))
