"""A Delaunay triangulation of many points, and the triangle under any place."""

from functools import cached_property

import numpy as np
from scipy.spatial import Delaunay, KDTree

from ....arrays import Floats, Ints, as_points, cross
from ....progress import silent
from ....threads import mapped

_STRIP = 30_000
"""About so many points are triangulated at once. Qhull is quicker on several strips, and threads can share them."""
_LONGEST_WALK = 200
_JITTER = 0.001
"""Metres. Qhull is slow on a grid, where four points lie on each circle."""


class Triangulation:
    """No triangle that matters has an edge longer than `longest`."""

    def __init__(self, places: Floats, longest: float) -> None:
        self._places = places
        count = len(places) // _STRIP + 1
        self._cuts = np.quantile(places[:, 0], np.arange(1, count) / count) if count > 1 else np.empty(0)
        jittered = places + np.random.default_rng(0).uniform(-1, 1, places.shape) * _JITTER
        # A point on the border stays on it, or a sliver would cut it off.
        is_border = np.abs(places) >= np.abs(places).max(initial=0)
        jittered = np.where(is_border, places, jittered)
        limits = [-np.inf, *self._cuts, np.inf]

        def strip(number: int) -> "_Strip":
            is_near = np.abs(places[:, 0] - places[:, 0].clip(limits[number], limits[number + 1])) < 3 * longest
            return _Strip(np.flatnonzero(is_near), jittered)

        self._strips = mapped(strip, range(count if len(places) else 0), silent, "")

    def triangles(self) -> Ints:
        """(T, 3), anticlockwise. They also span the gaps between the points."""
        found = [np.empty((0, 3), np.intp)]
        for number, strip in enumerate(self._strips):
            triangles = strip.numbers[strip.delaunay.simplices]
            # Summed in one order, so that both strips agree on whose a triangle is.
            middles = self._places[np.sort(triangles, axis=1), 0].mean(axis=1)
            found.append(triangles[np.searchsorted(self._cuts, middles) == number])
        return np.concatenate(found)

    def under(self, places: Floats) -> Ints:
        """(N, 3): the corners of the triangle at each place."""
        corners = np.empty((len(places), 3), np.intp)
        owners = np.searchsorted(self._cuts, places[:, 0])
        for number in np.unique(owners):
            corners[owners == number] = self._strips[number].under(places[owners == number])
        return corners


class _Strip:
    def __init__(self, numbers: Ints, places: Floats) -> None:
        self.numbers = numbers
        self.delaunay = Delaunay(places[numbers], qhull_options="Qbb Qc Qz Q12 Q5")

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.delaunay.points, balanced_tree=False, compact_nodes=False)

    def under(self, places: Floats) -> Ints:
        """Each place walks from its nearest vertex toward its triangle. scipy's own search is far slower to set up."""
        delaunay = self.delaunay
        plan, targets = as_points(delaunay.points), as_points(places)
        found = delaunay.vertex_to_simplex[self._tree.query(places)[1]]
        walking = np.arange(len(places))
        for _ in range(_LONGEST_WALK):
            rays = plan[delaunay.simplices[found[walking]]] - targets[walking, None]
            areas = cross(rays[:, [1, 2, 0]], rays[:, [2, 0, 1]])
            onward = delaunay.neighbors[found[walking], areas.argmin(axis=1)]
            moves = (areas.min(axis=1) < -1e-9) & (onward >= 0)
            walking = walking[moves]
            found[walking] = onward[moves]
            if not len(walking):
                break
        return self.numbers[delaunay.simplices[found]]
