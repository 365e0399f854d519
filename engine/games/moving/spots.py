"""Where a player stands to be at a marker."""

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, least_of_each
from ...meshes.rays import UP, Rays
from ..navigation.navmesh import NO_GATE
from .stances import Stances
from .waypoints import Waypoints

# In heights of the player.
_ARM = 0.25
"""How far beyond the body a thing is taken."""
_TABLE = 0.55
"""How far above the feet."""
_FLOATING = 1.2
"""How far above its floor a marker may hang, and still be touched."""
_SUNK = 0.3
_TABLE_TOP = 1.3
"""In square heights. A marker on a larger floor is reached only by getting onto that floor."""


class SpotFinder:
    def __init__(self, stances: Stances, waypoints: Waypoints, rays: Rays) -> None:
        self._stances = stances
        self._waypoints = waypoints
        self._rays = rays
        self._player = stances.space.player
        self._tree = cKDTree(waypoints.points[:, :2])
        self._areas = np.bincount(waypoints.zones, waypoints.counts) * stances.space.cell**2

    def touching(self, point: Floats) -> Ints:
        """The nearest stance of each floor from which it is touched, the likeliest first."""
        height = self._player.height
        found, feet = self._near(point, _FLOATING * height)
        if not len(found):
            return found
        zones = self._waypoints.zones[self._waypoints.of[found]]
        is_table = self._areas[zones[0]] < _TABLE_TOP * height**2
        is_afloat = point[2] - feet[0, 2] > _SUNK * height
        is_other_way = (is_table or is_afloat) & (
            point[2] - feet[:, 2] <= (_FLOATING if is_afloat else _TABLE) * height
        )
        return found[is_other_way | (zones == zones[0])]

    def arriving(self, point: Floats) -> Ints:
        """The one stance, or none, at which a player ends up who is put there."""
        deepest = max(self._player.safe_fall, _FLOATING * self._player.height)
        return self._near(point, deepest)[0][:1]

    def _near(self, point: Floats, deepest: float) -> tuple[Ints, Floats]:
        """The nearest stance of each zone, and its feet."""
        stances, waypoints, player = self._stances, self._waypoints, self._player
        reach = player.radius + _ARM * player.height + stances.space.cell
        around = self._tree.query_ball_point(point[:2], reach + 1.5 * waypoints.tile * stances.space.cell)
        found = waypoints.members(np.array(sorted(around), np.intp))
        feet = stances.points(found)
        apart = np.hypot(*(feet - point)[:, :2].T)
        below = point[2] - feet[:, 2]
        is_near = (apart <= reach) & (below > -_SUNK * player.height) & (below <= deepest)
        is_near &= stances.gates[found] == NO_GATE
        found, feet, apart, below = (values[is_near] for values in (found, feet, apart, below))

        # A marker is not reached through a wall or a floor. Its origin lies on a face, so the line ends above it.
        ends = np.column_stack([np.tile(point[:2], (len(feet), 1)), np.maximum(feet[:, 2], point[2])])
        ends = ends + 0.1 * player.height * UP
        is_clear = self._rays.are_clear(feet + 0.8 * player.height * UP, ends)
        costs = np.hypot(apart, np.where(below > 0, below, -2 * below))[is_clear]
        found, feet = found[is_clear], feet[is_clear]
        best = least_of_each(waypoints.zones[waypoints.of[found]], costs)
        best = best[np.argsort(costs[best], kind="stable")]
        return found[best], feet[best]
