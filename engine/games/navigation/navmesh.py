"""A navigation mesh: the triangles on which the player's middle can be. It needs only numpy, so Play uses it too."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import Floats, Ints, Mask

NO_GATE = -1
NO_TRIANGLE = -1
_ABOVE_COST = 0.3
"""A marker is more often set above its floor than beside or under it."""


@dataclass(frozen=True)
class Navmesh:
    """points (V, 3); corners (T, 3), anticlockwise from above; gates (T,), the gate in which each triangle lies."""

    points: Floats
    corners: Ints
    gates: Ints

    @classmethod
    def empty(cls) -> Self:
        return cls(np.empty((0, 3)), np.empty((0, 3), np.intp), np.empty(0, np.intp))

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["points"], stored["corners"], stored["gates"])

    def write(self, path: Path) -> None:
        np.savez(path, points=self.points, corners=self.corners, gates=self.gates)

    @cached_property
    def triangles(self) -> Floats:
        return self.points[self.corners]

    @cached_property
    def areas(self) -> Floats:
        first, second = (self.triangles[:, 1:, :2] - self.triangles[:, :1, :2]).transpose(1, 2, 0)
        return (first[0] * second[1] - first[1] * second[0]) / 2

    @cached_property
    def neighbours(self) -> Ints:
        """(T, 3): the triangle beyond the edge from each corner to the next."""
        tails, heads = self.corners.ravel().astype(np.int64), np.roll(self.corners, -1, axis=1).ravel().astype(np.int64)
        keys, wanted = tails << 32 | heads, heads << 32 | tails
        order = np.argsort(keys)
        twins = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
        return np.where(keys[twins] == wanted, twins // 3, NO_TRIANGLE).reshape(-1, 3)

    def groups(self, is_open: Mask | None = None) -> Ints:
        """A number for each triangle, shared by those that can be walked between over open ones."""
        is_passable = [True] * len(self.corners) if is_open is None else is_open.tolist()
        neighbours = self.neighbours.tolist()
        groups = [NO_TRIANGLE] * len(neighbours)
        count = 0
        for seed in range(len(groups)):
            if groups[seed] != NO_TRIANGLE or not is_passable[seed]:
                continue
            groups[seed] = count
            waiting = [seed]
            while waiting:
                for other in neighbours[waiting.pop()]:
                    if other != NO_TRIANGLE and groups[other] == NO_TRIANGLE and is_passable[other]:
                        groups[other] = count
                        waiting.append(other)
            count += 1
        return np.array(groups, np.intp)

    def only(self, kept: Mask) -> "Navmesh":
        used, corners = np.unique(self.corners[kept], return_inverse=True)
        return Navmesh(self.points[used], corners.reshape(-1, 3), self.gates[kept])

    def nearest(self, point: Floats, reach: float, among: Mask | None = None) -> tuple[int, Floats]:
        """The triangle and the place on it that are nearest to this point; NO_TRIANGLE if none is within reach."""
        lows, highs = self._boxes
        is_near = ((lows < point[:, None] + reach) & (highs > point[:, None] - reach)).all(axis=0)
        near = np.flatnonzero(is_near if among is None else is_near & among)
        if not len(near):
            return NO_TRIANGLE, point
        places = _nearest_places(self.triangles[near], point)
        offsets = places - point
        rises = np.maximum(offsets[:, 2], -_ABOVE_COST * offsets[:, 2])
        distances = np.hypot(np.hypot(offsets[:, 0], offsets[:, 1]), rises)
        best = distances.argmin()
        if distances[best] > reach or abs(offsets[best, 2]) > reach:
            return NO_TRIANGLE, point
        return int(near[best]), places[best]

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        corners = np.ascontiguousarray(self.triangles.transpose(1, 2, 0))
        return corners.min(axis=0), corners.max(axis=0)


def _nearest_places(triangles: Floats, point: Floats) -> Floats:
    """(N, 3): on each triangle, the place that is nearest to the point as seen from above."""
    edges = np.roll(triangles, -1, axis=1) - triangles
    offsets = point[:2] - triangles[..., :2]
    shares = (offsets * edges[..., :2]).sum(axis=2) / (edges[..., :2] ** 2).sum(axis=2).clip(1e-30)
    on_edges = triangles + shares.clip(0, 1)[..., None] * edges
    nearest = ((on_edges[..., :2] - point[:2]) ** 2).sum(axis=2).argmin(axis=1)
    # The area between an edge and the point is the weight of the corner opposite.
    weights = np.roll(edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0], -1, axis=1)
    is_inside = (weights > 0).all(axis=1, keepdims=True)
    inside = (weights[..., None] * triangles).sum(axis=1) / weights.sum(axis=1, keepdims=True).clip(1e-30)
    return np.where(is_inside, inside, on_edges[np.arange(len(triangles)), nearest])
