"""The waypoints that have been explored, joined by walks, moves and links."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, Mask, least_of_each
from ...networks import network
from ..navigation.navmesh import NO_GATE
from .mobility import Barrier, Mobility
from .moves import HOP, JUMP

WALK = -1
NO_BARRIER = -1
Passage = tuple[int, int]
"""A barrier's number, and which of its two locks holds."""
# In heights of the player, on top of a move's length. A route then walks where that is not much longer.
_JUMP_COST = 4
_DROP_COST = 1.5
_LINK_COST = 2


class WayGraph:
    """Each array has an entry for each edge. A walk has an edge in each direction.

    tails, heads  waypoints
    costs         metres
    means         WALK, or the number of a move; the links' rides are numbered on after the moves
    barriers      the one that must be opened, or NO_BARRIER
    sides         from which side
    """

    def __init__(self, mobility: Mobility) -> None:
        self.mobility = mobility
        self.count = len(mobility.waypoints)
        links = dict.fromkeys(
            ride.link for ride in mobility.rides if any(lock and lock.keys for lock in ride.link.locks)
        )
        self.barrier_list = [Barrier(gate.name, gate.locks, gate.position) for gate in mobility.gates]
        self._link_numbers = {link: number for number, link in enumerate(links, len(self.barrier_list))}
        self.barrier_list += [Barrier(one.marker.name, one.locks, np.array(one.marker.position)) for one in links]

        fields = zip(self._walks(), self._moves(), self._rides(), strict=True)
        tails, heads, costs, means, barriers, sides = map(np.concatenate, fields)
        is_possible = np.ones(len(tails), bool)
        for edge in np.flatnonzero(barriers != NO_BARRIER).tolist():
            is_possible[edge] = self.barrier_list[int(barriers[edge])].locks[int(sides[edge])] is not None
        self.costs = costs[is_possible]
        whole = (values[is_possible].astype(np.intp) for values in (tails, heads, means, barriers, sides))
        self.tails, self.heads, self.means, self.barriers, self.sides = whole

    def open_edges(self, passages: Collection[Passage] | None) -> Ints:
        """The cheapest edge between each two waypoints, with only these barriers open; or else all."""
        is_open: Mask = np.ones(len(self.tails), bool)
        if passages is not None:
            is_passed = np.isin(2 * self.barriers + self.sides, [2 * barrier + side for barrier, side in passages])
            is_open = (self.barriers == NO_BARRIER) | is_passed
        edges = np.flatnonzero(is_open)
        return edges[least_of_each(self.tails[edges] * self.count + self.heads[edges], self.costs[edges])]

    def network_of(self, edges: Ints) -> csr_array:
        return network(self.count, self.tails[edges], self.heads[edges], self.costs[edges])

    @cached_property
    def neighbours(self) -> csr_array:
        """Which waypoints of one zone touch."""
        waypoints = self.mobility.waypoints
        first, second = waypoints.pairs
        is_kept = (waypoints.zones[first] == waypoints.zones[second]) & self.mobility.is_explored[
            waypoints.zones[first]
        ]
        one_way = network(self.count, first[is_kept], second[is_kept])
        return one_way + one_way.T

    def _walks(self) -> tuple[np.ndarray, ...]:
        waypoints = self.mobility.waypoints
        pairs = waypoints.pairs[:, self.mobility.is_explored[waypoints.zones[waypoints.pairs[0]]]]
        tails, heads = np.concatenate([pairs, pairs[::-1]], axis=1)
        gates = np.where(waypoints.gates[heads] == waypoints.gates[tails], NO_GATE, waypoints.gates[heads])

        # Where both ways around a corner are open, so is the diagonal.
        twice = (self.neighbours @ self.neighbours).tocoo()
        is_diagonal = (twice.data >= 2) & (twice.row != twice.col)
        tails = np.append(tails, twice.row[is_diagonal])
        heads = np.append(heads, twice.col[is_diagonal])
        gates = np.append(gates, np.full(is_diagonal.sum(), NO_GATE))
        costs = np.linalg.norm(waypoints.points[heads] - waypoints.points[tails], axis=1)
        return tails, heads, costs, np.full(len(tails), WALK), gates, self._sides(gates, waypoints.points[tails])

    def _moves(self) -> tuple[np.ndarray, ...]:
        mobility, moves = self.mobility, self.mobility.moves
        starts = mobility.stances.points(moves["tail"])
        lengths = np.linalg.norm(mobility.stances.points(moves["head"]) - starts, axis=1)
        costs = lengths + mobility.player.height * np.where(np.isin(moves["kind"], (JUMP, HOP)), _JUMP_COST, _DROP_COST)
        # One who stands in a doorway has opened its door.
        gates = np.where(mobility.stances.gates[moves["tail"]] == moves["gate"], NO_GATE, moves["gate"])
        ends = mobility.waypoints.of[moves["tail"]], mobility.waypoints.of[moves["head"]]
        return *ends, costs, np.arange(len(moves)), gates, self._sides(gates, starts)

    def _rides(self) -> tuple[np.ndarray, ...]:
        mobility, rides = self.mobility, self.mobility.rides
        rows = [(ride.tail, ride.head, self._link_numbers.get(ride.link, NO_BARRIER), ride.side) for ride in rides]
        tails, heads, barriers, sides = np.array(rows, np.intp).reshape(-1, 4).T
        costs = np.full(len(rides), _LINK_COST * mobility.player.height)
        means = len(mobility.moves) + np.arange(len(rides))
        return mobility.waypoints.of[tails], mobility.waypoints.of[heads], costs, means, barriers, sides

    def _sides(self, gates: Ints, starts: Floats) -> Ints:
        sides = np.zeros(len(gates), np.intp)
        for number in np.unique(gates[gates != NO_GATE]).tolist():
            own = np.flatnonzero(gates == number)
            sides[own] = self.mobility.gates[number].sides(starts[own])
        return sides
