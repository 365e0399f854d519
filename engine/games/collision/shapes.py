"""The simplest convex shape around some triangles: a box that is turned to fit, with corners or slopes cut off."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...meshes.extrusion import hull_triangles

_SKIN = 0.012
"""Metres, on the sides and below. Shapes that meet then overlap, and so do those of modules that are joined."""
_WORTH_A_CORNER = 0.035
"""The share of the plan that a cut must save."""
_WORTH_A_SLOPE = 0.1
"""In metres: how far a sloping plane must dip below the flat one."""
_STEEPEST = 1.5
_GENTLEST = 0.04
_PIVOTS = 8
_DIAGONALS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) / math.sqrt(2)
_AXES = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])


@dataclass(frozen=True)
class Convex:
    """All that is within its sides, under each of its roofs and over each of its floors.

    sides          (K, 3)  a, b, c of ax + by <= c, where (a, b) has the length 1. The first four are the box's.
    roofs, floors  (K, 3)  a, b, c of z = ax + by + c. The first is flat.
    """

    sides: Floats
    roofs: Floats
    floors: Floats
    inside: Floats
    """A point in it."""

    def top_at(self, plan: Floats) -> Floats:
        """Over (2, N) places."""
        return (self.roofs[:, :2] @ plan + self.roofs[:, 2:]).min(axis=0)

    def holds(self, points: Floats, slack: float) -> Mask:
        """Which of (3, N) points are in it, or within `slack` of it."""
        return self._meets(points[:2], points[2] - slack, points[2] + slack, slack)

    def meets(self, stretches: Floats, reach: float = 0) -> Mask:
        """Which of (4, N) upright stretches, each this thick, reach into it."""
        return self._meets(stretches[:2], stretches[2], stretches[3], reach)

    def _meets(self, plan: Floats, bottoms: Floats, tops: Floats, reach: float) -> Mask:
        near = np.flatnonzero((bottoms < self.roofs[0, 2]) & (tops > self.floors[0, 2]))
        near = near[(self.sides[:, :2] @ plan[:, near] <= self.sides[:, 2:] + reach).all(axis=0)]
        floors = (self.floors[:, :2] @ plan[:, near] + self.floors[:, 2:]).max(axis=0)
        meets = np.zeros(len(tops), bool)
        meets[near] = np.minimum(self.top_at(plan[:, near]), tops[near]) > np.maximum(floors, bottoms[near])
        return meets

    def triangles(self) -> Floats:
        """(N, 3, 3), facing outward."""
        if len(self.roofs) == len(self.floors) == 1:
            return self._prism()
        from scipy.spatial import HalfspaceIntersection

        sides = np.insert(self.sides * [1, 1, -1], 2, 0, axis=1)
        roofs = np.insert(-self.roofs, 2, 1, axis=1)
        floors = np.insert(self.floors, 2, -1, axis=1)
        points = HalfspaceIntersection(np.vstack([sides, roofs, floors]), self.inside).intersections
        return hull_triangles(np.unique(points.round(4) + 0.0, axis=0))

    def _prism(self) -> Floats:
        """Most shapes are upright, and need no call to Qhull."""
        sides = self.sides[np.arctan2(self.sides[:, 1], self.sides[:, 0]).argsort()]
        pairs = np.stack([sides, np.roll(sides, -1, axis=0)], axis=1)
        plan = np.linalg.solve(pairs[..., :2], pairs[..., 2:])[..., 0].round(4) + 0.0
        count = len(plan)
        corners = np.column_stack([np.tile(plan, (2, 1)), np.repeat([self.floors[0, 2], self.roofs[0, 2]], count)])
        return corners[_prism_faces(count)]


@cache
def _prism_faces(count: int) -> Ints:
    """For a ring of corners at the bottom, anticlockwise, and then one at the top."""
    faces = []
    for corner in range(count):
        after = (corner + 1) % count
        faces += [(corner, after, after + count), (corner, after + count, corner + count)]
    for corner in range(1, count - 1):
        faces += [(0, corner + 1, corner), (count, count + corner, count + corner + 1)]
    return np.array(faces)


def shape_around(points: Floats, heading: float, slope: float = 0.0, is_plain: bool = False) -> Convex:
    """Of (3, N) points, with its box turned by this many radians.

    With a `slope`, it lies between two planes that rise so along the heading. A plain one has no slopes of its own.
    """
    turn = np.array([[math.cos(heading), math.sin(heading)], [-math.sin(heading), math.cos(heading)]])
    directions = np.vstack([_AXES, _DIAGONALS]) @ turn
    spread = directions @ points[:2]
    reaches = spread.max(axis=1) + _SKIN
    area = (reaches[0] + reaches[2]) * (reaches[1] + reaches[3])
    # How far each corner of the box lies beyond its diagonal side.
    beyond = (reaches[:4] + reaches[[1, 2, 3, 0]]) / math.sqrt(2) - reaches[4:]
    is_kept = np.append(np.ones(4, bool), beyond**2 > max(_WORTH_A_CORNER * area, 0.002))
    sides = np.column_stack([directions, reaches])[is_kept]

    roofs = _roofs(directions[:2], spread[:2], points[2], is_plain or bool(slope))
    floors = -_roofs(directions[:2], spread[:2], -points[2], is_plain or bool(slope))
    if slope:
        over = points[2] - slope * spread[0]
        roofs = np.vstack([roofs, [*(slope * directions[0]), over.max()]])
        floors = np.vstack([floors, [*(slope * directions[0]), over.min()]])
    floors[:, 2] -= _SKIN
    return Convex(sides, roofs, floors, points.mean(axis=1, dtype=float) - [0, 0, _SKIN / 2])


def _roofs(directions: Floats, spread: Floats, heights: Floats, is_plain: bool) -> Floats:
    """The flat plane over all the points, and the slopes that lie on them from each side."""
    top = float(heights.max())
    roofs = [[0.0, 0.0, top]]
    if is_plain or top - heights.min() < _WORTH_A_SLOPE:
        return np.array(roofs)
    on_top = spread[:, heights > top - _WORTH_A_SLOPE / 4]
    for direction, along, summit in zip(directions, spread, on_top, strict=True):
        for end, crest in ((along.min(), summit.min()), (along.max(), summit.max())):
            if abs(end - crest) < _WORTH_A_SLOPE:
                continue
            slope, offset = _resting_line(along, heights, (end + crest) / 2)
            if _GENTLEST < abs(slope) < _STEEPEST and top - (slope * end + offset) > _WORTH_A_SLOPE:
                roofs.append([*(slope * direction), offset])
    return np.array(roofs)


def _resting_line(along: Floats, heights: Floats, middle: float) -> tuple[float, float]:
    """The slope and offset of the line over all points that is lowest at `middle`, as a plank would come to rest."""
    is_left = along < middle
    left = np.where(is_left, heights, -np.inf).argmax()
    right = np.where(is_left, -np.inf, heights).argmax()
    for _ in range(_PIVOTS):
        slope = (heights[right] - heights[left]) / (along[right] - along[left])
        raised = heights - slope * along
        highest = raised.argmax()
        if raised[highest] < raised[left] + 1e-4:
            break
        left, right = (highest, right) if is_left[highest] else (left, highest)
    return float(slope), float(raised[highest])


def best_heading(triangles: Floats, normals: Floats) -> float:
    """In radians: the way that most of the walls face; or, without walls, that most edges run."""
    ways = normals[:, 0] + 1j * normals[:, 1]
    weights = np.abs(ways)
    if weights.sum() < 0.02 * np.abs(normals[:, 2]).sum():
        edges = (triangles - np.roll(triangles, 1, axis=1)).reshape(-1, 3)
        ways = edges[:, 0] + 1j * edges[:, 1]
        weights = np.abs(ways)
    angles = np.angle(ways)
    degrees = np.round(np.degrees(angles)).astype(np.intp) % 90
    votes = np.bincount(degrees, weights, 90)
    # A cut leaves slanted edges, so the axes win unless they are clearly beaten.
    votes[0] *= 1.5
    chosen = np.flatnonzero(degrees == votes.argmax())
    return float(angles[chosen[weights[chosen].argmax()]] % (math.pi / 2)) if len(chosen) else 0.0
