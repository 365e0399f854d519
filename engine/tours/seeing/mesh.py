"""A floor as triangles that know their neighbours."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Floats, Ints, Points, as_pairs, as_points, ranges
from ...errors import InputError
from ...maps.model import Area
from .predicates import rounding_bound, turn

WALL = -1
# A point this close to the floor, as a share of the map's size, was meant to be on its wall.
_WALL_REACH = 1e-6
_COMPASS = np.array([1, 1j, -1j, -1])


@dataclass(frozen=True)
class Viewpoints:
    """Points on the floor, and each (viewer, triangle) pair in which the triangle touches the point."""

    points: Points
    viewer: Ints
    triangle: Ints
    reach: float = math.inf
    spread: float = math.tau
    headings: Floats | None = None
    """In radians, like `spread`, the field of view. Without them, each looks all around."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def is_limited(self) -> bool:
        return self.reach < math.inf or self.headings is not None

    def among(self, chosen: Ints) -> "Viewpoints":
        first, last = np.searchsorted(self.viewer, [chosen, chosen + 1])
        return replace(
            self,
            points=self.points[chosen],
            viewer=np.repeat(np.arange(len(chosen)), last - first),
            triangle=self.triangle[ranges(first, last - first)],
            headings=None if self.headings is None else self.headings[chosen],
        )

    def facing(self, headings: Floats, spread: float) -> "Viewpoints":
        return replace(self, headings=headings, spread=spread) if spread < math.tau else self


class FloorMesh:
    """The constrained Delaunay triangulation of a valid area, or of several `sheets` that may lie over each other.

    Where rings touch, each wedge of floor has a corner of its own, so that neither sight nor a
    path slips through the point. Side `3 * t + i` of triangle `t` runs anticlockwise from its
    corner `i`.

    corners    (V,)    positions
    triangles  (T, 3)  corner numbers
    sheet      (T,)    which area each triangle is of
    tail, head (3T,)   the corners at the ends of each side; `apex` is the one across from it
    twin       (3T,)   the same side in the neighbouring triangle, or WALL
    before, after (V,) the neighbouring corners along the wall, with the floor on the left
    """

    def __init__(self, floor: Area, *sheets: Area) -> None:
        self.floor = floor
        left, bottom, right, top = shapely.total_bounds([floor, *sheets])
        self.extent = float(np.hypot(right - left, top - bottom))
        self.bound = rounding_bound(self.extent)

        shapes, self.sheet = shapely.get_parts(
            shapely.constrained_delaunay_triangles([floor, *sheets]), return_index=True
        )
        positions = as_points(shapely.get_coordinates(shapes)).reshape(-1, 4)[:, :3].copy()
        clockwise = turn(positions[:, 0], positions[:, 1], positions[:, 2], self.bound) < 0
        positions[clockwise] = positions[clockwise, ::-1]
        self.index = shapely.STRtree(shapes)

        sides = np.arange(positions.size)
        self.next_side = sides - sides % 3 + (sides + 1) % 3
        self.twin = _twins(positions.ravel(), np.repeat(self.sheet, 3), self.next_side)
        self.tail = _wedges(self.twin, self.next_side)
        self.head = self.tail[self.next_side]
        self.apex = self.head[self.next_side]
        self.triangles = self.tail.reshape(-1, 3)
        self.corners: Points = np.empty(self.tail.max() + 1, complex)
        self.corners[self.tail] = positions.ravel()

        walls = self.twin == WALL
        self.before, self.after = np.empty((2, len(self.corners)), np.intp)
        self.before[self.head[walls]] = self.tail[walls]
        self.after[self.tail[walls]] = self.head[walls]

    @cached_property
    def index(self) -> shapely.STRtree:
        """Only a mesh that comes from the cache has to build it again."""
        return shapely.STRtree(shapely.polygons(as_pairs(self.corners[self.triangles])))

    def __getstate__(self) -> dict[str, Any]:
        """The cache leaves out the index, which is built again sooner than it is read."""
        return {name: value for name, value in vars(self).items() if name != "index"}

    def corner_angles(self) -> Floats:
        """The angle of floor at each corner, in radians."""
        ahead, behind = self.corners[self.after] - self.corners, self.corners[self.before] - self.corners
        return np.angle(behind / ahead) % (2 * np.pi)

    def locate(self, points: Points, corners: Ints | None = None) -> Viewpoints:
        """Find the triangles under points. Those a rounding error outside a wall move onto the floor.

        `corners` names the corner that each point stands on, or -1; it picks the wedge where rings touch.
        """
        viewer, triangle = self.touching(points)
        missed = np.flatnonzero(np.bincount(viewer, minlength=len(points)) == 0)
        if len(missed):
            points = points.copy()
            points[missed] = self._onto_floor(points[missed])
            viewer, triangle = self.touching(points)
        if corners is not None:
            corner = corners[viewer]
            own = (corner < 0) | (self.triangles[triangle] == corner[:, None]).any(axis=1)
            viewer, triangle = viewer[own], triangle[own]
        return Viewpoints(points, viewer, triangle)

    def touching(self, points: Points) -> tuple[Ints, Ints]:
        """Each pair of a point and a triangle that holds it, on any sheet."""
        viewer, triangle = self.index.query(shapely.points(as_pairs(points)))
        inside = self._contains(triangle, points[viewer])
        return viewer[inside], triangle[inside]

    def _contains(self, triangle: Ints, points: Points) -> np.ndarray:
        positions = self.corners[self.triangles[triangle].T]
        return turn(points, positions, positions[[1, 2, 0]], self.bound).min(axis=0) >= 0

    def _onto_floor(self, points: Points) -> Points:
        shapes = shapely.points(as_pairs(points))
        triangle = self.index.nearest(shapes)
        links = shapely.shortest_line(self.index.geometries[triangle], shapes)
        nearest = as_points(shapely.get_coordinates(links)[::2])
        far = np.abs(nearest - points) > _WALL_REACH * self.extent + 4 * np.spacing(np.abs(points))
        if far.any():
            point = points[far][0]
            raise InputError(f"The point {point.real:.10g}, {point.imag:.10g} is outside the floor.")
        # Aim for the middle of the triangle. A sliver may hold no floating-point number, so try around it too.
        inward = np.exp(1j * np.angle(self.corners[self.triangles[triangle]].mean(axis=1) - nearest))
        directions = inward[:, None] * _COMPASS
        step = np.spacing(np.abs(nearest) + self.extent)[:, None]
        waiting = np.arange(len(points))
        while len(waiting):
            trials = (nearest[waiting, None] + step[waiting] * directions[waiting]).ravel()
            hits = np.unique(self.touching(trials)[0])
            placed, first = np.unique(hits // len(_COMPASS), return_index=True)
            nearest[waiting[placed]] = trials[hits[first]]
            waiting, step = np.delete(waiting, placed), 4 * step
            if len(waiting) and step[waiting].min() > self.extent:
                raise InputError("Part of the floor is too thin to stand in; remove its hairline cracks.")
        return nearest


def _twins(tails: Points, sheets: Ints, next_side: Ints) -> Ints:
    places, tail = np.unique(np.unique(tails, return_inverse=True)[1] + len(tails) * sheets, return_inverse=True)
    head = tail[next_side]
    forward, backward = tail * len(places) + head, head * len(places) + tail
    order = np.argsort(forward)
    match = order[np.searchsorted(forward, backward, sorter=order) % len(order)]
    return np.where(forward[match] == backward, match, WALL)


def _wedges(twin: Ints, next_side: Ints) -> Ints:
    """Number the tail of each side, so that a fan of triangles shares one number."""
    inner = np.flatnonzero(twin != WALL)
    same_tail = coo_array((np.ones(len(inner)), (inner, next_side[twin[inner]])), shape=(len(twin),) * 2)
    return connected_components(same_tail, directed=False)[1].astype(np.intp)
