"""Which jumps are worth trying: from each few metres of floor to each other floor within reach."""

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Floats, Ints, Mask, least_of_each, numbered, ranks
from ...progress import Progress
from ...threads import mapped
from ..navigation.navmesh import NO_GATE
from .arcs import flown, reach_of
from .moves import DASH, JUMP, Moves, air_time, moves
from .stances import Stances
from .waypoints import Waypoints

BLOCK = 2.2
"""In heights of the player. From each square of this size, one move is kept to each other floor."""
_NEAR = 1.5
"""In jump distances. Only a jump far down carries farther, and fewer places are tried for those."""
_ROUNDS = (4, 20, 90)
"""How many pairs of a block and a floor have been tried after each round. The first ones are the shortest."""
_SHORTEST = 10
_SOURCES_AT_ONCE = 1000
_NEAR_MISSES = 3


class JumpFinder:
    """A jump goes between two spots: places along the floors' edges, and the middles of waypoints."""

    def __init__(self, stances: Stances, waypoints: Waypoints) -> None:
        self._stances = stances
        self._waypoints = waypoints
        space = stances.space
        edges = edge_spots(stances, waypoints)
        self._spots = np.union1d(edges, waypoints.stances)
        self._is_edge = stances.is_edge[self._spots]
        self._zones = waypoints.zones[waypoints.of[self._spots]]
        self._places = stances.points(self._spots)
        self._heights = self._places[:, 2].copy()
        self._blocks = blocks_of(stances, waypoints, self._spots)
        self._spacing = waypoints.tile * space.cell
        # For the far jumps, one edge and one middle of each block stand for it.
        self._few = np.zeros(len(self._spots), bool)
        self._few[least_of_each(2 * self._blocks + self._is_edge, _shuffled(len(self._spots)))] = True
        self._tree = cKDTree(self._places[:, :2])
        self._tree_of_few = cKDTree(self._places[self._few, :2])

    def jumps_from(self, is_source: Mask, progress: Progress) -> Moves:
        """From these zones."""
        sources = np.flatnonzero(is_source[self._zones])
        sources = sources[np.argsort(self._blocks[sources], kind="stable")]
        batches = [sources[first : first + _SOURCES_AT_ONCE] for first in range(0, len(sources), _SOURCES_AT_ONCE)]
        found = mapped(lambda batch: self._between(*self._pairs(batch)), batches, progress, "Trying jumps and drops")
        return np.concatenate([moves(), *(some for batch in found for some in batch)])

    def _pairs(self, sources: Ints) -> tuple[Ints, Ints, Floats]:
        """Spots of different zones, of which one is at an edge; and how far apart they are."""
        player = self._stances.space.player
        near = _NEAR * player.jump_distance + self._spacing
        pairs = cKDTree(self._places[sources, :2]).sparse_distance_matrix(self._tree, near, output_type="ndarray")
        tails, heads, lengths = sources[pairs["i"]], pairs["j"], pairs["v"]

        deepest = min(player.safe_fall, self._places[sources, 2].max() - self._places[:, 2].min())
        farthest = player.jump_distance * float(air_time(player, JUMP, np.array(-deepest)))
        if farthest > near and len(brinks := sources[self._is_edge[sources]]):
            tree = cKDTree(self._places[brinks, :2])
            far = tree.sparse_distance_matrix(self._tree_of_few, farthest, output_type="ndarray")
            far = far[far["v"] > near]
            tails = np.append(tails, brinks[far["i"]])
            heads = np.append(heads, np.flatnonzero(self._few)[far["j"]])
            lengths = np.append(lengths, far["v"])
        is_wanted = (self._zones[tails] != self._zones[heads]) & (self._is_edge[tails] | self._is_edge[heads])
        is_wanted &= self._heights[heads] - self._heights[tails] < player.jump_height
        return tails[is_wanted], heads[is_wanted], lengths[is_wanted]

    def _between(self, tails: Ints, heads: Ints, lengths: Floats) -> list[Moves]:
        reach = reach_of(self._stances, JUMP, self._spots[tails], self._spots[heads])
        is_near = (reach > 0) & (lengths <= reach + self._spacing)
        tails, heads, lengths, reach = tails[is_near], heads[is_near], lengths[is_near], reach[is_near]
        groups = numbered(self._blocks[tails], self._zones[heads])
        tails, heads = self._spots[tails], self._spots[heads]

        # Two corners may be within reach of each other, though no two spots are.
        order = _within_groups(groups, lengths - reach)
        nearest = order[ranks(groups[order]) < _NEAR_MISSES]
        missed = nearest[lengths[nearest] > reach[nearest] - self._spacing]
        closer = nearest_edges(self._stances, self._waypoints, tails[missed], heads[missed])
        within = np.flatnonzero(lengths <= reach)
        tails = np.append(tails[within], closer[0])
        heads = np.append(heads[within], closer[1])
        lengths = np.append(lengths[within], lengths[missed])
        groups = np.append(groups[within], groups[missed])
        return self._tried(tails, heads, lengths, groups)

    def _tried(self, tails: Ints, heads: Ints, lengths: Floats, groups: Ints) -> list[Moves]:
        order = _within_groups(groups, lengths)
        turns = np.empty(len(groups), np.intp)
        turns[order] = ranks(groups[order])
        # If the shortest are all blocked, those much like them are too. So the rest are tried in no order.
        order = _within_groups(groups, np.where(turns < _SHORTEST, turns, _SHORTEST + _shuffled(len(turns))))
        turns[order] = ranks(groups[order])

        found = []
        is_solved = np.zeros(groups.max(initial=0) + 1, bool)
        for first, last in zip((0, *_ROUNDS), _ROUNDS, strict=False):
            for kind in (DASH, JUMP):
                chosen = np.flatnonzero((turns >= first) & (turns < last) & ~is_solved[groups])
                tried, is_possible = flown(self._stances, kind, tails[chosen], heads[chosen])
                found.append(tried[is_possible])
                # A way through a door does not settle whether there is one around it.
                needs_door = tried["gate"] != self._stances.gates[tried["tail"]]
                needs_door &= (tried["gate"] != NO_GATE) & (tried["gate"] != self._stances.gates[tried["head"]])
                is_solved[groups[chosen[is_possible & ~needs_door]]] = True
        return found


def edge_spots(stances: Stances, waypoints: Waypoints) -> Ints:
    """One stance at an edge, from each quarter of each waypoint."""
    edges = np.flatnonzero(stances.is_edge)
    rows, across = np.divmod(stances.space.cells[edges], stances.space.grid.width)
    quarters = 2 * (2 * (rows % waypoints.tile) // waypoints.tile) + 2 * (across % waypoints.tile) // waypoints.tile
    # A corner has the fewest links.
    links = (stances.links[:, edges] != stances.none).sum(axis=0)
    return edges[least_of_each(4 * waypoints.of[edges].astype(np.int64) + quarters, links)]


def blocks_of(stances: Stances, waypoints: Waypoints, spots: Ints) -> Ints:
    """A number for each, shared by those of one zone in one block."""
    squares = np.floor(stances.points(spots) / (BLOCK * stances.space.player.height)).astype(np.int64)
    return numbered(*squares.T, waypoints.zones[waypoints.of[spots]])


def nearest_edges(stances: Stances, waypoints: Waypoints, tails: Ints, heads: Ints) -> tuple[Ints, Ints]:
    """Each pair of stances, moved toward each other within their waypoints."""
    space = stances.space
    ends = [tails, heads]
    for turn in (0, 1, 0, 1):
        own = waypoints.of[ends[turn]]
        members = waypoints.members(own)
        pair = np.repeat(np.arange(len(own)), waypoints.counts[own])
        is_like = np.abs(stances.floors[members] - stances.floors[ends[turn]][pair]) <= space.step // 4
        is_choice = (stances.is_edge[members] & is_like) | (members == ends[turn][pair])
        members, pair = members[is_choice], pair[is_choice]
        apart = np.abs(space.grid.centres(space.cells[members]) - space.grid.centres(space.cells[ends[1 - turn]])[pair])
        ends[turn] = members[least_of_each(pair, apart)]
    return ends[0], ends[1]


def _within_groups(groups: Ints, values: Floats | Ints) -> Ints:
    """The order by group, and then by value. One sort is much quicker than two."""
    return np.argsort(groups * (2.0 * np.abs(values).max(initial=0) + 1) + values, kind="stable")


def _shuffled(count: int) -> Ints:
    """The same each time, since an audit has no seed."""
    return np.random.default_rng(0).permutation(count)
