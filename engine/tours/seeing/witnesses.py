"""Points that stand for the floor, and which of some candidate viewpoints see each.

Seeing every witness does not prove that all is seen. `add_unseen` checks exactly, and adds witnesses where it is not.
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

    for _, batch in batches(replace(viewers, reach=min(viewers.reach, targets.reach))):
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
        if batch.is_limited or targets.is_limited:
            offsets = targets.points[pairs[1]] - batch.points[pairs[0]]
            inside = _in_view(batch, pairs[0], offsets) & _in_view(targets, pairs[1], -offsets)
            pairs = pairs[0][inside], pairs[1][inside]
        parts.append(csr_array((np.ones(len(pairs[0]), bool), pairs), shape=(len(batch), len(targets))))
        total += parts[-1].nnz
        if total > MAX_SIGHTLINES:
            raise InputError(
                f"So many corners see each other that the search passes its limit of {MAX_SIGHTLINES:,} lines "
                "of sight; choose the cameras fisk and the strategy nearest."
            )
    return vstack(parts, format="csr")


def _in_view(eyes: Viewpoints, viewer: Ints, offsets: Points) -> Mask:
    near = np.abs(offsets) <= eyes.reach * SURE_REACH
    if eyes.headings is None:
        return near
    return near & (np.abs(np.angle(offsets * np.exp(-1j * eyes.headings)[viewer])) <= eyes.spread / 2)


class Witnesses:
    """`seen_by` has a row for each witness, and a column for each candidate."""

    def __init__(self, unseen: Coverage, candidates: Viewpoints, usable: Ints | None = None) -> None:
        """The `usable` candidates, by default all, must between them see what is `unseen`."""
        self._unseen, self._candidates, mesh = unseen, candidates, unseen.mesh
        self._usable = np.arange(len(candidates)) if usable is None else usable
        self.seen_by = csr_array((0, len(candidates)), dtype=bool)
        if unseen.is_whole:
            # What is hardest to see lies in the nooks: one witness is tucked into each corner, and one is mid-triangle.
            sides, middles = np.unique(mesh.tail, return_index=True)[1], mesh.corners[mesh.triangles].mean(axis=1)
            points = np.concatenate([mesh.corners + _TUCK * (middles[sides // 3] - mesh.corners), middles])
            self._add(Viewpoints(points, np.arange(len(points)), np.append(sides // 3, np.arange(len(middles)))))
        else:
            self._add_some(points_in(unseen, _TUCK), 2 * len(mesh.corners))
        if candidates.reach < np.inf:
            self._add(points_over(unseen, unseen.total_area / (candidates.reach / 3) ** 2))

        self.is_open = self.seen_by.nnz > _OPEN_SIGHTLINES and self.seen_by.nnz > _OPEN_SEERS * self.seen_by.shape[0]
        """Whether so many corners see each other that every exact check is slow, and there must be fewer."""

    def add_unseen(self, chosen: Ints) -> bool:
        """Whether the chosen candidates leave anything unseen."""
        left = self._unseen.after(self._candidates.among(chosen))
        if not left.complete:
            self._add_some(points_in(left, _TUCK), len(left.mesh.corners) // (4 if self.is_open else 1))
        return not left.complete

    def still_needed(self, chosen: Ints) -> Ints:
        """Candidates that see exactly what the chosen ones leave, for when that is too thin for a witness to tell."""
        left, usable = self._unseen.after(self._candidates.among(chosen)), self._candidates.among(self._usable)
        if left.complete:
            return chosen[:0]
        order = np.argsort(-sightlines(left.mesh, points_in(left, 0.5), usable).sum(axis=0), kind="stable")
        return self._usable[order[left.helpful(usable.among(order))]]

    def require(self, candidates: Ints) -> None:
        """For each, a witness that no other sees."""
        count = len(candidates)
        rows = csr_array((np.ones(count, bool), candidates, np.arange(count + 1)), (count, len(self._candidates)))
        self.seen_by = vstack([self.seen_by, rows], format="csr")

    def _add_some(self, found: Viewpoints, about: int) -> None:
        self._add(found.among(np.arange(0, len(found), 1 + len(found) // max(_FEWEST_ADDED, about))))

    def _add(self, witnesses: Viewpoints) -> None:
        seen = sightlines(self._unseen.mesh, witnesses, self._candidates)
        is_usable = np.isin(np.arange(len(self._candidates)), self._usable)
        self.seen_by = vstack([self.seen_by, seen[np.flatnonzero(seen @ is_usable)]], format="csr")
