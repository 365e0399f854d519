"""Stances grouped into waypoints of about a square metre, which are few enough to search quickly."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, least_of_each, ranges
from ...networks import components
from .stances import Stances

_TILE = 0.55
"""In heights of the player."""
NO_WAYPOINT = -1


class Waypoints:
    """A waypoint is the stances of one square tile that can be walked between within it.

    of       for each span, its waypoint
    stances  (W,)    the one that is nearest to each waypoint's middle
    points   (W, 3)  that stance's feet
    counts   (W,)    how many stances it has
    gates    (W,)    the door that it is in
    zones    (W,)    a number shared by all that can be walked between without entering or leaving a door
    steps    (2, S)  the pairs of stances, one step apart, that are of different waypoints
    pairs    (2, P)  the waypoints that such steps join, each pair once
    """

    def __init__(self, stances: Stances) -> None:
        space = stances.space
        self.tile = max(round(_TILE * space.player.height / space.cell), 2)
        """In cells."""
        self._group(stances)
        self.points = stances.points(self.stances)
        self.gates = stances.gates[self.stances]
        first, second = self.pairs
        self.zones = components(len(self), *self.pairs[:, self.gates[first] == self.gates[second]])
        self.zone_count = int(self.zones.max(initial=-1)) + 1

    def __len__(self) -> int:
        return len(self.counts)

    def members(self, waypoints: Ints) -> Ints:
        """All the stances of these."""
        return self._members[ranges(self._firsts[waypoints], self.counts[waypoints])]

    def _group(self, stances: Stances) -> None:
        space = stances.space
        firm = np.flatnonzero(stances.is_firm)
        rows, across = np.divmod(space.cells[firm], space.grid.width)
        own = np.arange(len(firm), dtype=np.int32)
        numbers = np.cumsum(stances.is_firm, dtype=np.int32) - 1
        ends, steps = [], []
        for link, along in zip(stances.links[:2, firm], (across, rows), strict=True):
            is_linked = link != stances.none
            is_within = is_linked & ((along + 1) % self.tile > 0) & (stances.gates[link] == stances.gates[firm])
            ends.append(np.where(is_within, numbers[link], own))
            steps.append(np.array([firm[is_linked & ~is_within], link[is_linked & ~is_within]]))
        starts = np.arange(0, 2 * len(firm) + 1, 2, dtype=np.int32)
        graph = csr_array((np.ones(2 * len(firm)), np.column_stack(ends).ravel(), starts), shape=(len(firm),) * 2)
        groups = connected_components(graph, directed=False)[1]

        self.of = np.full(stances.none + 1, NO_WAYPOINT, np.int32)
        self.of[firm] = groups
        self.counts = np.bincount(groups)
        self._firsts = np.cumsum(self.counts) - self.counts
        east, north = (axis - (np.bincount(groups, axis) / self.counts)[groups] for axis in (across, rows))
        off_centre = east**2 + north**2
        # One sort of whole numbers is much quicker than sorting by two keys.
        self._members = firm[np.argsort(groups.astype(np.int64) << 24 | (4 * off_centre).astype(np.int64))]
        self.stances = self._members[self._firsts]
        self.steps = np.concatenate(steps, axis=1)
        tails, heads = self.of[self.steps].astype(np.int64)
        self.pairs = self.of[self.steps[:, least_of_each(tails * len(self.counts) + heads, tails)]]
