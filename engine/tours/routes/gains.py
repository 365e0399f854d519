"""How much unseen floor each target would reveal.

This is an estimate that only guides the choice of the next target. Every unseen piece, however
small, carries at least one witness point, weighted by area and placed anew when the piece is cut.
"""

import numpy as np

from ...arrays import Floats, Ints, Mask, Points, cross, ranges
from ..limits import MAX_TARGET_CONES, too_open
from ..seeing.clipping import SURE_REACH
from ..seeing.coverage import Coverage
from ..seeing.expansion import Cones, Expansion, batches
from ..seeing.mesh import Viewpoints
from ..seeing.samples import scattered

# More witnesses estimate the gains more closely, and slow every step of the walk.
_WITNESSES_PER_TRIANGLE = 4
_FEWEST_WITNESSES = 4000
# Whole-number weights add and subtract without drift, so a target with nothing to see has exactly 0.
_TOTAL_WEIGHT = 2.0**44
# Each cone is tested against each witness of its triangle, in groups of about this many to bound the memory.
_TESTS_AT_ONCE = 500_000
# A target's own triangle has a cone with no limits, which holds every point.
_NO_LIMIT = -1


class Gains:
    """Keeps the gain of every cone of sight of every target, and updates those in the triangles that have changed."""

    def __init__(self, coverage: Coverage, targets: Viewpoints) -> None:
        self._coverage = coverage
        mesh = coverage.mesh
        self._reach = targets.reach * SURE_REACH
        self._eyes = targets.points - coverage.origin
        self._corners = mesh.corners - coverage.origin
        self._cones = _cones_by_triangle(Expansion(mesh), targets)
        self._cone_starts = np.searchsorted(self._cones.side, np.arange(len(mesh.triangles) + 1))
        self._cone_gains = np.zeros(len(self._cones.side))
        self._gains = np.zeros(len(targets))
        witnesses = max(_FEWEST_WITNESSES, _WITNESSES_PER_TRIANGLE * len(mesh.triangles))
        self._area_per_witness = coverage.total_area / witnesses

    def current(self) -> Floats:
        """For each target, the share of the whole floor that it would add."""
        changed = np.array(self._coverage.take_changed(), np.intp)
        # The counts and starts are for each changed triangle.
        witnesses, weights, witness_counts = self._witnesses(changed)
        witness_starts = np.cumsum(witness_counts) - witness_counts
        cone_starts = self._cone_starts[changed]
        cone_counts = self._cone_starts[changed + 1] - cone_starts
        group_numbers = np.cumsum(cone_counts * np.maximum(witness_counts, 1)) // _TESTS_AT_ONCE
        for group in np.split(np.arange(len(changed)), np.flatnonzero(np.diff(group_numbers)) + 1):
            cones = ranges(cone_starts[group], cone_counts[group])
            tests_a_cone = np.repeat(witness_counts[group], cone_counts[group])
            # Each test is of one cone and one witness.
            cone = np.repeat(np.arange(len(cones)), tests_a_cone)
            witness = ranges(np.repeat(witness_starts[group], cone_counts[group]), tests_a_cone)
            seen = self._holds(self._cones.take(cones), cone, witnesses[witness])
            gains = np.bincount(cone, weights[witness] * seen, len(cones))
            self._gains += np.bincount(self._cones.viewer[cones], gains - self._cone_gains[cones], len(self._gains))
            self._cone_gains[cones] = gains
        return self._gains / _TOTAL_WEIGHT

    def _holds(self, cones: Cones, cone: Ints, points: Points) -> Mask:
        """Whether each point is within the cone that `cone` pairs it with."""
        eyes = self._eyes[cones.viewer]
        is_limited = cones.right != _NO_LIMIT
        rights = np.where(is_limited, self._corners[cones.right] - eyes, 0)
        lefts = np.where(is_limited, self._corners[cones.left] - eyes, 0)
        offsets = points - eyes[cone]
        within = (cross(rights[cone], offsets) >= 0) & (cross(lefts[cone], offsets) <= 0)
        return within & (np.abs(offsets) <= self._reach) if self._reach < np.inf else within

    def _witnesses(self, triangles: Ints) -> tuple[Points, Floats, Ints]:
        """Points in the unseen pieces of these triangles, their weights, and how many each triangle has."""
        points, areas, owners = scattered(self._coverage, triangles.tolist(), self._area_per_witness)
        weights = 1 + np.floor(areas / self._coverage.total_area * _TOTAL_WEIGHT)
        return points, weights, np.bincount(owners, minlength=len(triangles))


def _cones_by_triangle(expansion: Expansion, targets: Viewpoints) -> Cones:
    """Every cone of every target, sorted by the triangle that it lights, whose number is in `side`."""
    unlimited = np.full(len(targets.viewer), _NO_LIMIT)
    parts = [Cones(*np.array([targets.viewer, targets.triangle, unlimited, unlimited], np.int32))]
    total = 0
    for first, batch in batches(targets):
        for (viewer, side, right, left), _, _ in expansion.sweep(batch):
            parts.append(Cones(*np.array([viewer + first, side // 3, right, left], np.int32)))
            total += len(viewer)
            if total > MAX_TARGET_CONES:
                raise too_open(f"{MAX_TARGET_CONES:,} cones of sight")
    cones = Cones.join(parts)
    del parts  # Sorting makes another copy, and these can be most of the memory.
    return cones.take(np.argsort(cones.side, kind="stable"))
