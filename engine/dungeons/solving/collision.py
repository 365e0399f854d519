"""Whether two modules overlap: the narrow phase. Each is a few convex parts.

Two boxes that stand square are compared by their bounds, and other parts by the separating axis theorem.
"""

from math import inf
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from ...arrays import Floats
from ...model.kit import Vector

Box = tuple[float, float, float, float, float, float]
"""The least X, Y and Z, and then the greatest."""

# Each pair of edges is an axis to test. Leaving them out for two very round parts can only find the parts closer
# than they are.
_MOST_EDGE_PAIRS = 3000
# No usual direction is at right angles to this one, so it tells a direction from its opposite.
_SKEW = [1, 0.0173, 0.000291]


class Hull(NamedTuple):
    """corners (N, 3); normals (F, 3) and edges (E, 3), the distinct directions of its faces and creases."""

    corners: Floats
    normals: Floats
    edges: Floats
    is_box: bool

    @classmethod
    def around(cls, points: Floats) -> "Hull | None":
        """None if the points are flat, and so cannot overlap anything."""
        try:
            hull = ConvexHull(points)
        except (QhullError, ValueError):
            return None
        normals = hull.equations[:, :3]
        creases = np.cross(normals[:, None], normals[hull.neighbors]).reshape(-1, 3)
        fills_bounds = hull.volume > (1 - 1e-6) * np.ptp(points, axis=0).prod()
        return cls(points[hull.vertices], _directions(normals), _directions(creases), fills_bounds)


def _directions(vectors: Floats) -> Floats:
    """Unit vectors, with parallel and opposite ones as one."""
    lengths = np.linalg.norm(vectors, axis=1)
    has_length = lengths > 1e-6
    units = vectors[has_length] / lengths[has_length, None]
    units *= np.sign(units @ _SKEW)[:, None]
    distinct = {tuple(key): unit for key, unit in zip(units.round(6).tolist(), units, strict=True)}
    return np.array(list(distinct.values()))


class HullPart:
    """A hull, rotated and stretched but not yet moved. `box` is its bounds, drawn in by half the slack."""

    __slots__ = ("_axes", "_hull", "_matrix", "_slack", "box", "corners", "is_box")

    def __init__(self, hull: Hull, matrix: Floats, is_square: bool, slack: float) -> None:
        self._hull = hull
        self._matrix = matrix
        self._slack = slack
        self.corners = hull.corners @ matrix.T
        low = self.corners.min(0) + slack / 2
        high = self.corners.max(0) - slack / 2
        self.box: Box = (*low.tolist(), *high.tolist())
        self.is_box = hull.is_box and is_square
        # The axes of two parts are the same wherever the parts stand, so they are worked out once for each pair.
        self._axes: dict[HullPart, list[list[float]]] = {}

    def moved(self, offset: Vector) -> "HullPart":
        hull = self._hull._replace(corners=self._hull.corners + np.linalg.solve(self._matrix, offset))
        return HullPart(hull, self._matrix, self.is_box, self._slack)

    def overlaps(self, other: "HullPart", x: float, y: float, z: float) -> bool:
        """Whether it overlaps the other, which lies at this offset."""
        if other not in self._axes:
            self._axes[other] = self._separating_axes(other)
        # A plain loop is faster here than `all`.
        for axis_x, axis_y, axis_z, low, high in self._axes[other]:
            if not low < axis_x * x + axis_y * y + axis_z * z < high:
                return False
        return True

    def _separating_axes(self, other: "HullPart") -> list[list[float]]:
        """(axes, 5): each axis, and the offsets along it between which the two overlap."""
        # Under a stretch, normals go by the inverse transpose.
        axes = [part._hull.normals @ np.linalg.inv(part._matrix) for part in (self, other)]
        mine, theirs = (part._hull.edges @ part._matrix.T for part in (self, other))
        if len(mine) * len(theirs) <= _MOST_EDGE_PAIRS:
            yzx, zxy = [1, 2, 0], [2, 0, 1]
            cross_products = mine[:, None, yzx] * theirs[:, zxy] - mine[:, None, zxy] * theirs[:, yzx]
            axes.append(cross_products.reshape(-1, 3))
        units = _directions(np.concatenate(axes))
        here = self.corners @ units.T
        there = other.corners @ units.T
        low = here.min(0) - there.max(0) + self._slack
        high = here.max(0) - there.min(0) - self._slack
        return np.column_stack([units, low, high]).tolist()


class Shape:
    """A module's parts, rotated and stretched, and the `box` around them all."""

    __slots__ = ("box", "parts")

    def __init__(self, parts: list[HullPart]) -> None:
        self.parts = parts
        # With no parts, the box is inside out and overlaps nothing.
        self.box: Box = (inf, inf, inf, -inf, -inf, -inf)
        if parts:
            sides = list(zip(*(part.box for part in parts), strict=True))
            self.box = (*map(min, sides[:3]), *map(max, sides[3:]))


def shapes_overlap(first: Shape, here: Vector, second: Shape, there: Vector) -> bool:
    x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
    return _boxes_overlap(first.box, second.box, x, y, z) and any(
        _boxes_overlap(mine.box, theirs.box, x, y, z)
        and ((mine.is_box and theirs.is_box) or mine.overlaps(theirs, x, y, z))
        for mine in first.parts
        for theirs in second.parts
    )


def _boxes_overlap(a: Box, b: Box, x: float, y: float, z: float) -> bool:
    """With `b` at this offset."""
    return (
        a[0] < b[3] + x
        and b[0] + x < a[3]
        and a[1] < b[4] + y
        and b[1] + y < a[4]
        and a[2] < b[5] + z
        and b[2] + z < a[5]
    )
