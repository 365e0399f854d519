"""Cutting many convex pieces of floor at once, each with a line of its own. `clipping` cuts one at a time."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, Points, as_pairs, as_points, cross, previous_in_rings, ranges
from .clipping import Piece

_ROUNDING = 1e-12
"""Pieces that lack less than this share of their hull fill it."""


class PieceArray(NamedTuple):
    """`corners` has those of one piece after another. The others are (pieces,): how many, and where each lies."""

    corners: Points
    counts: Ints
    owners: Ints

    @classmethod
    def of(cls, by_owner: dict[int, list[Piece]]) -> "PieceArray":
        pieces = list(chain.from_iterable(by_owner.values()))
        owners = np.repeat(np.fromiter(by_owner, np.intp), np.fromiter(map(len, by_owner.values()), np.intp))
        return cls(np.fromiter(chain.from_iterable(pieces), complex), np.fromiter(map(len, pieces), np.intp), owners)

    @classmethod
    def of_polygons(cls, polygons: np.ndarray, owners: Ints) -> "PieceArray":
        points = as_points(shapely.get_coordinates(shapely.orient_polygons(polygons)))
        counts = shapely.get_num_coordinates(polygons)
        # A ring ends with its first corner again.
        return cls(np.delete(points, np.cumsum(counts) - 1), counts - 1, owners)

    @classmethod
    def join(cls, parts: Iterable["PieceArray"]) -> "PieceArray":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def firsts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def take(self, which: Ints | Mask) -> "PieceArray":
        counts = self.counts[which]
        return PieceArray(self.corners[ranges(self.firsts[which], counts)], counts, self.owners[which])

    def by_owner(self) -> dict[int, list[Piece]]:
        corners, found = self.corners.tolist(), dict[int, list[Piece]]()
        spans = pairwise([0, *np.cumsum(self.counts).tolist()])
        for owner, (first, last) in zip(self.owners.tolist(), spans, strict=True):
            found.setdefault(owner, []).append(corners[first:last])
        return found

    def polygons(self) -> np.ndarray:
        return np.asarray(shapely.polygons(shapely.linearrings(as_pairs(self.corners), indices=self.numbers())))

    def areas(self) -> Floats:
        offsets = self.corners - np.repeat(self.corners[self.firsts], self.counts)
        before = offsets[previous_in_rings(self.counts)]
        return np.bincount(self.numbers(), cross(before, offsets), len(self.counts)) / 2

    def numbers(self) -> Ints:
        """The piece of each corner."""
        return np.repeat(np.arange(len(self.counts)), self.counts)


def split_all(
    pieces: PieceArray, through: Points, rotations: Points, tolerance: float
) -> tuple[PieceArray, PieceArray]:
    """The parts inside and outside, as `clipping.split` gives them. Each piece is cut by the line of its owner."""
    numbers, count = pieces.numbers(), len(pieces.counts)
    lines = pieces.owners[numbers]
    depths = ((pieces.corners - through[lines]) * rotations[lines]).imag
    reaches_out = np.bincount(numbers[depths < -tolerance], minlength=count) > 0
    reaches_in = np.bincount(numbers[depths > tolerance], minlength=count) > 0
    # A piece that is not cut lies wholly on one side, whatever rounding says of its corners.
    is_cut = (reaches_in & reaches_out)[numbers]
    depths = np.where(is_cut, depths, np.where(reaches_out, -1.0, 1.0)[numbers])

    previous = previous_in_rings(pieces.counts)
    crosses = depths * depths[previous] < 0
    head, tail = np.flatnonzero(crosses), previous[crosses]
    # Each corner comes after the crossing, if any, on the side that leads to it.
    points = np.repeat(pieces.corners, 2)
    share = depths[tail] / (depths[tail] - depths[head])
    points[2 * head] = pieces.corners[tail] + (pieces.corners[head] - pieces.corners[tail]) * share

    def side(has_corner: Mask) -> PieceArray:
        kept = np.flatnonzero(np.column_stack([crosses, has_corner]))
        counts = np.bincount(numbers[kept // 2], minlength=count)
        return PieceArray(points[kept], counts[counts > 0], pieces.owners[counts > 0])

    return side(depths >= 0), side(depths <= 0)


def without_runs(
    pieces: PieceArray, cones: Points, ends: Ints, tolerance: float, fewest: int
) -> tuple[PieceArray, Floats, Ints]:
    """Each piece loses a run of the (3, N) cones, one a round: from its owner up to that cone's entry in `ends`.

    It stops when under `fewest` pieces have cones to come. Returns what is left, the area that each cone took,
    and the cones that were not come to.
    """
    finished, taken = [], np.zeros(len(ends))
    while len(pieces.owners) >= fewest:
        pieces, seen = _without_cones(pieces, cones, tolerance)
        np.add.at(taken, seen.owners, seen.areas())
        is_last = pieces.owners + 1 == ends[pieces.owners]
        finished.append(pieces.take(is_last))
        pieces = pieces.take(~is_last)
        pieces = pieces._replace(owners=pieces.owners + 1)
    waiting = np.unique(pieces.owners)
    return PieceArray.join([*finished, pieces]), taken, ranges(waiting, ends[waiting] - waiting)


def _without_cones(pieces: PieceArray, limits: Points, tolerance: float) -> tuple[PieceArray, PieceArray]:
    """The parts of each piece outside and inside its owner's cone. One that the cone misses stays whole."""
    (eyes, rights, lefts), cones = limits, pieces.owners
    inside, beyond_right = split_all(
        pieces._replace(owners=np.arange(len(cones))), eyes[cones], rights[cones], tolerance
    )
    inside, beyond_left = split_all(inside, eyes[cones], lefts[cones], tolerance)
    is_touched = np.zeros(len(cones), bool)
    is_touched[inside.owners] = True
    cut = PieceArray.join([beyond_right, beyond_left])
    cut = cut.take(is_touched[cut.owners])
    left = PieceArray.join([pieces.take(~is_touched), cut._replace(owners=cones[cut.owners])])
    return left, inside._replace(owners=cones[inside.owners])


def within_all(pieces: PieceArray, triangles: Points, tolerance: float) -> PieceArray:
    """The part of each piece that lies in its owner, among (N, 3) anticlockwise triangles."""
    sides = np.roll(triangles, -1, axis=1) - triangles
    rotations = (sides / np.abs(sides).clip(1e-300)).conjugate()
    for starts, turns in zip(triangles.T, rotations.T, strict=True):
        pieces, _ = split_all(pieces, starts, turns, tolerance)
    return pieces


def fused(pieces: PieceArray) -> PieceArray:
    """An owner's pieces become one where together they are convex. Every look then has fewer to cut."""
    pieces = pieces.take(np.argsort(pieces.owners, kind="stable"))
    owners, group = np.unique(pieces.owners, return_inverse=True)
    outlines = shapely.linestrings(as_pairs(pieces.corners), indices=np.repeat(group, pieces.counts))
    hulls = shapely.convex_hull(outlines)
    areas = shapely.area(hulls)
    is_convex = (areas > 0) & (np.bincount(group, pieces.areas()) >= (1 - _ROUNDING) * areas)
    whole = PieceArray.of_polygons(hulls[is_convex], owners[is_convex])
    return PieceArray.join([whole, pieces.take(~is_convex[group])])


def triangles_of(areas: Sequence[shapely.Geometry] | np.ndarray) -> PieceArray:
    """Each triangle's owner is the area that it is part of."""
    parts, owners = shapely.get_parts(shapely.constrained_delaunay_triangles(areas), return_index=True)
    return PieceArray.of_polygons(parts, owners)
