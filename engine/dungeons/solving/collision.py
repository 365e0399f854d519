"""Convex parts in a spatial hash. Boxes are compared by their bounds, and the rest by separating axes."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator
from math import floor, inf
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from ...arrays import Floats
from ...model.kit import Vector

Box = tuple[float, float, float, float, float, float]
OUTSIDE = ("outside",)
_MOST_EDGE_PAIRS = 3000


class Hull(NamedTuple):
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
        is_box = hull.volume > (1 - 1e-6) * np.ptp(points, axis=0).prod()
        return cls(points[hull.vertices], _directions(normals), _directions(creases), is_box)


def _directions(vectors: Floats) -> Floats:
    """Unit vectors, with parallel and opposite ones as one."""
    lengths = np.linalg.norm(vectors, axis=1)
    units = vectors[lengths > 1e-6] / lengths[lengths > 1e-6, None]
    units *= np.sign(units @ [1, 0.0173, 0.000291])[:, None]
    return np.array(list({tuple(key): unit for key, unit in zip(units.round(6).tolist(), units, strict=True)}.values()))


class Part:
    """A hull, turned and stretched but not yet moved. `box` is its bounds, drawn in by half the slack."""

    __slots__ = ("_gaps", "_hull", "_matrix", "_slack", "box", "corners", "is_box")

    def __init__(self, hull: Hull, matrix: Floats, is_square: bool, slack: float) -> None:
        self._hull, self._matrix, self._slack = hull, matrix, slack
        self.corners = hull.corners @ matrix.T
        self.box: Box = (*(self.corners.min(0) + slack / 2).tolist(), *(self.corners.max(0) - slack / 2).tolist())
        self.is_box = hull.is_box and is_square
        self._gaps: dict[Part, list[list[float]]] = {}

    def moved(self, offset: Vector) -> "Part":
        hull = self._hull._replace(corners=self._hull.corners + np.linalg.solve(self._matrix, offset))
        return Part(hull, self._matrix, self.is_box, self._slack)

    def overlaps(self, other: "Part", x: float, y: float, z: float) -> bool:
        """Whether it overlaps the other, which lies at this offset."""
        if other not in self._gaps:
            self._gaps[other] = self._separating_axes(other)
        for a, b, c, low, high in self._gaps[other]:  # noqa: SIM110
            if not low < a * x + b * y + c * z < high:
                return False
        return True

    def _separating_axes(self, other: "Part") -> list[list[float]]:
        """Each axis, with the offsets along it between which the two overlap."""
        axes = [part._hull.normals @ np.linalg.inv(part._matrix) for part in (self, other)]
        mine, theirs = (part._hull.edges @ part._matrix.T for part in (self, other))
        # Leaving out the edges of two very round parts can only find them closer than they are.
        if len(mine) * len(theirs) <= _MOST_EDGE_PAIRS:
            turned = mine[:, None, [1, 2, 0]] * theirs[:, [2, 0, 1]] - mine[:, None, [2, 0, 1]] * theirs[:, [1, 2, 0]]
            axes.append(turned.reshape(-1, 3))
        units = _directions(np.concatenate(axes))
        here, there = self.corners @ units.T, other.corners @ units.T
        low, high = here.min(0) - there.max(0) + self._slack, here.max(0) - there.min(0) - self._slack
        return np.column_stack([units, low, high]).tolist()


class Shape:
    """A module's parts, turned and stretched."""

    __slots__ = ("box", "parts")

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        sides = list(zip(*(part.box for part in parts), strict=True)) or [[inf]] * 3 + [[-inf]] * 3
        self.box: Box = (*map(min, sides[:3]), *map(max, sides[3:]))


def shapes_overlap(first: Shape, here: Vector, second: Shape, there: Vector) -> bool:
    x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
    return _boxes_overlap(first.box, second.box, x, y, z) and any(
        _boxes_overlap(mine.box, theirs.box, x, y, z)
        and ((mine.is_box and theirs.is_box) or mine.overlaps(theirs, x, y, z))
        for mine in first.parts
        for theirs in second.parts
    )


def _boxes_overlap(a: Box, b: Box, x: float, y: float, z: float) -> bool:
    return (
        a[0] < b[3] + x
        and b[0] + x < a[3]
        and a[1] < b[4] + y
        and b[1] + y < a[4]
        and a[2] < b[5] + z
        and b[2] + z < a[5]
    )


class Space:
    """What stands where. `blame` counts the collisions with each owner."""

    def __init__(self, cell: float, bounds: Box | None = None) -> None:
        self._scale, self._bounds = 1 / cell, bounds
        self._cells: defaultdict[tuple[int, int, int], list[tuple]] = defaultdict(list)
        self._owned: defaultdict[Hashable, list[tuple]] = defaultdict(list)
        self.conflicts: Counter = Counter()
        self.collisions = 0

    def add(self, owner: Hashable, shape: Shape, at: Vector) -> None:
        x, y, z = at
        for part in shape.parts:
            a, b, c, d, e, f = part.box
            entry = (a + x, b + y, c + z, d + x, e + y, f + z, owner, part, at)
            self._owned[owner].append(entry)
            for key in self._keys(entry):
                self._cells[key].append(entry)

    def remove(self, owner: Hashable) -> None:
        for entry in self._owned.pop(owner, ()):
            for key in self._keys(entry):
                self._cells[key].remove(entry)

    def is_free(self, shape: Shape, at: Vector, ignored: Container[Hashable] = ()) -> bool:
        owner = self.obstacle(shape, at, ignored)
        if owner is not None:
            self.conflicts[owner] += 1
            self.collisions += 1
        return owner is None

    def obstacle(self, shape: Shape, at: Vector, ignored: Container[Hashable] = ()) -> Hashable | None:
        # This is the solver's inner loop, and is written flat for speed.
        x, y, z = at
        scale, cells, bounds = self._scale, self._cells, self._bounds
        for part in shape.parts:
            a, b, c, d, e, f = part.box
            a, b, c, d, e, f = a + x, b + y, c + z, d + x, e + y, f + z
            if bounds and (
                a < bounds[0] or b < bounds[1] or c < bounds[2] or d > bounds[3] or e > bounds[4] or f > bounds[5]
            ):
                return OUTSIDE
            for i in range(floor(a * scale), floor(d * scale) + 1):
                for j in range(floor(b * scale), floor(e * scale) + 1):
                    for k in range(floor(c * scale + 0.3), floor(f * scale + 0.3) + 1):
                        for other in cells.get((i, j, k), ()):
                            if (
                                a < other[3]
                                and other[0] < d
                                and b < other[4]
                                and other[1] < e
                                and c < other[5]
                                and other[2] < f
                            ) and other[6] not in ignored:
                                there = other[8]
                                if (part.is_box and other[7].is_box) or part.overlaps(
                                    other[7], there[0] - x, there[1] - y, there[2] - z
                                ):
                                    return other[6]
        return None

    def _keys(self, box: tuple) -> Iterator[tuple[int, int, int]]:
        # Cells are shifted in height so that a floor slab does not straddle two.
        i, j, k = (
            range(floor(box[axis] * self._scale + shift), floor(box[axis + 3] * self._scale + shift) + 1)
            for axis, shift in enumerate((0, 0, 0.3))
        )
        return ((a, b, c) for a in i for b in j for c in k)
