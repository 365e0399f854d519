"""Points that stand for what is still unseen."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints, Points, cross, ranges
from .bulk_clipping import PieceArray
from .coverage import Coverage
from .mesh import Viewpoints

# The R2 sequence spreads any number of points evenly.
_SPREAD = (0.7548776662466927, 0.5698402909980532)


def points_in(coverage: Coverage, tuck: float) -> Viewpoints:
    """One near each corner of each piece, `tuck` of the way to its middle."""
    pieces = PieceArray.of(coverage.pieces)
    numbers = pieces.numbers()
    middles = np.add.reduceat(pieces.corners, pieces.firsts) / pieces.counts
    points = pieces.corners + tuck * (middles[numbers] - pieces.corners)
    return Viewpoints(points + coverage.origin, np.arange(len(points)), pieces.owners[numbers])


def points_over(coverage: Coverage, count: float) -> Viewpoints:
    """About this many, each of which stands for an equal share of the coverage's total area."""
    triangles, share = list(coverage.pieces), coverage.total_area / max(count, 1)
    points, areas, owners = scattered(coverage, triangles, share)
    kept = np.flatnonzero(np.diff(np.cumsum(areas) // share, prepend=0))
    return Viewpoints(points[kept] + coverage.origin, np.arange(len(kept)), np.array(triangles, np.intp)[owners[kept]])


def scattered(coverage: Coverage, triangles: Sequence[int], share: float) -> tuple[Points, Floats, Ints]:
    """Points in every piece of these triangles; the area of each, at most `share`; and its place in `triangles`."""
    owners, fans = [], []
    for owner, triangle in enumerate(triangles):
        for piece in coverage.pieces.get(triangle, ()):
            for index in range(2, len(piece)):
                owners.append(owner)
                fans.append((piece[0], piece[index - 1], piece[index]))
    base, second, third = np.array(fans, complex).reshape(-1, 3).T
    areas = np.abs(cross(second - base, third - base)) / 2
    counts = 1 + (areas / share).astype(np.intp)
    fan = np.repeat(np.arange(len(counts)), counts)
    rank = ranges(np.zeros_like(counts), counts)
    along, across = ((1 / 3 + rank * step) % 1 for step in _SPREAD)
    folded = along + across > 1
    along, across = np.where(folded, 1 - along, along), np.where(folded, 1 - across, across)
    points = base[fan] + along * (second - base)[fan] + across * (third - base)[fan]
    return points, (areas / counts)[fan], np.array(owners, np.intp)[fan]
