"""Rectangles on the ground, which buildings and walls take up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from ...arrays import Floats, Points, as_pairs, as_points

_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
_NEIGHBOURS = 4


@dataclass(frozen=True)
class GroundPlots:
    middles: Points
    axes: Points
    """The way of each one's own X, of length 1."""
    halves: Floats
    """(N, 2): half of its length along its own X and Y."""

    @classmethod
    def joined(cls, parts: Sequence["GroundPlots"]) -> "GroundPlots":
        return cls(
            np.concatenate([np.empty(0, complex), *(part.middles for part in parts)]),
            np.concatenate([np.empty(0, complex), *(part.axes for part in parts)]),
            np.concatenate([np.empty((0, 2)), *(part.halves for part in parts)]),
        )

    def at(self, shares: Floats, margin: float = 0.0) -> Floats:
        """(N, K, 2): places in each, from (K, 2) shares that go from -1 to 1."""
        offsets = (self.halves[:, None] + margin) * shares @ [1, 1j]
        return as_pairs(self.middles[:, None] + self.axes[:, None] * offsets)

    def outlines(self, margin: float) -> np.ndarray:
        return shapely.polygons(self.at(_CORNERS, margin))

    def room(self, places: Floats, reach: float) -> Floats:
        """The distance from the nearest, up to `reach`; 0 inside one."""
        room = np.full(len(places), reach)
        radii = np.hypot(*self.halves.T)
        in_towns = np.flatnonzero(_is_near(places, as_pairs(self.middles), reach + radii.max(initial=0)))
        # The nearest middle is not the nearest wall, if a large building stands among small ones.
        sizes = np.floor(np.log2(radii + 1))
        for group in (np.flatnonzero(sizes == size) for size in np.unique(sizes)):
            middles = as_pairs(self.middles[group])
            near = in_towns[_is_near(places[in_towns], middles, reach + radii[group].max())]
            nearest = group[KDTree(middles).query(places[near], _NEIGHBOURS)[1] % len(group)]
            local = (as_points(places[near])[:, None] - self.middles[nearest]) / self.axes[nearest]
            beyond = np.maximum(np.abs(as_pairs(local)) - self.halves[nearest], 0)
            room[near] = np.minimum(room[near], np.linalg.norm(beyond, axis=-1).min(axis=1))
        return room


def _is_near(places: Floats, others: Floats, bound: float) -> np.ndarray:
    """Roughly, by squares of that size. Most of a million places are far from any town."""

    def keys(points: Floats) -> np.ndarray:
        squares = np.floor(points / bound).astype(np.int64)
        return (squares[:, 0] & 1023) << 10 | squares[:, 1] & 1023

    is_taken = np.zeros(1 << 20, bool)
    for step in np.ndindex(3, 3):
        is_taken[keys(others + (np.array(step) - 1) * bound)] = True
    return is_taken[keys(places)]
