"""Jumps and running drops: parabolas between two stances, followed cell by cell with the whole body."""

import itertools

import numpy as np

from ...arrays import Floats, Ints, Mask, as_pairs
from ..navigation.navmesh import NO_GATE
from .moves import DASH, JUMP, Moves, air_time, lift, moves, with_gate
from .obstacles import DEADLY
from .stances import Stances

_SHORTEST_DASH = 3
"""In radii. A slower body would still be sliding off the edge."""


def reach_of(stances: Stances, kind: int, tails: Ints, heads: Ints) -> Floats:
    """The farthest that such a move carries, given the heights of its two ends. It is 0 if they rule it out."""
    space, player = stances.space, stances.space.player
    rises = (space.rests[heads] - stances.floors[tails]) * space.tick
    falls = (stances.floors[tails] - stances.floors[heads]) * space.tick
    # A stance's middle may be half a cell past the true edge. With fine cells, the round foot still holds there.
    overhang = max(space.cell - player.radius / 2, 0)
    reach = player.jump_distance * air_time(player, kind, rises) - overhang
    return np.where(falls <= player.safe_fall + space.tick / 2, reach.clip(0), 0)


def flown(stances: Stances, kind: int, tails: Ints, heads: Ints) -> tuple[Moves, Mask]:
    """The move between each pair of stances, and whether it can be made."""
    flights = _Flights(stances, kind, tails, heads)
    flying, gates = flights.followed(flights.without_walls(flights.within_reach()))
    is_possible = np.zeros(len(tails), bool)
    is_possible[flying] = True
    rise = round(stances.space.player.jump_height / stances.space.tick) if kind == JUMP else 0
    return moves(tails, heads, kind, gates, stances.floors[tails] + rise), is_possible


class _Flights:
    """Each arc is looked at once in each cell. Methods take and return the numbers of those that are still possible."""

    def __init__(self, stances: Stances, kind: int, tails: Ints, heads: Ints) -> None:
        self._stances = stances
        self._space = space = stances.space
        self._kind = kind
        self._tails = tails
        self._heads = heads
        self._starts = space.grid.centres(space.cells[tails])
        self._ways = space.grid.centres(space.cells[heads]) - self._starts
        self._floors = stances.floors[tails]
        self._times = air_time(space.player, kind, (space.rests[heads] - self._floors) * space.tick)
        self._counts = np.ceil(np.abs(self._ways) / space.cell).clip(1)

    def within_reach(self) -> Ints:
        lengths = np.abs(self._ways)
        shortest = _SHORTEST_DASH * self._space.player.radius if self._kind == DASH else 0
        reach = reach_of(self._stances, self._kind, self._tails, self._heads)
        return np.flatnonzero((lengths > shortest) & (lengths <= reach))

    def without_walls(self, flying: Ints) -> Ints:
        """Most arcs run into a wall. A widened wall is as thick as the body, so a few looks find it."""
        space = self._space
        kept = []
        for back in itertools.count(space.radius, 2 * space.radius):
            is_done = self._counts[flying] - back <= space.radius + 1
            kept.append(flying[is_done])
            if not len(flying := flying[~is_done]):
                break
            shares = 1 - back / self._counts[flying]
            feet = np.rint(self._heights(flying, shares)).astype(np.int64)
            under, ceilings = space.at(space.grid.numbers(self._starts[flying] + self._ways[flying] * shares), feet)
            flying = flying[(space.rests[under] <= feet) & (feet + space.headroom <= ceilings + 1)]
        return np.sort(np.concatenate(kept))

    def followed(self, flying: Ints) -> tuple[Ints, Ints]:
        """Those that are clear all the way; and for every arc, the door that it passes."""
        space = self._space
        gates = np.full(len(self._tails), NO_GATE, np.int32)
        earlier = self._floors.astype(np.int64)
        landed = [flying[:0]]
        for look in itertools.count():
            if not len(flying):
                break
            count = self._counts[flying]
            lows, highs = self._range(flying, look)
            highs = np.maximum(highs, earlier[flying])
            earlier[flying] = lows

            places = self._starts[flying] + self._ways[flying] * look / count
            under, ceilings = space.at(space.grid.numbers(places), lows)
            feet = np.column_stack([as_pairs(places), space.columns.metres(lows)])
            gates[flying] = with_gate(gates[flying], self._stances.obstacles.met(feet, (highs - lows) * space.tick))
            is_clear = (space.rests[under] <= lows) & (highs + space.headroom <= ceilings) & (gates[flying] != DEADLY)
            landed.append(flying[is_clear & (count == look) & (under == self._heads[flying])])
            flying = flying[is_clear & (count > look)]
        return np.concatenate(landed), gates

    def _range(self, flying: Ints, look: int) -> tuple[Ints, Floats]:
        """The lowest and the highest that the feet are, from half a look before this one to half a look after."""
        space, count = self._space, self._counts[flying]
        early = max(look - 0.5, 0) / count
        late = np.minimum(look + 0.5, count) / count
        peak = 0.5 / self._times[flying] if self._kind == JUMP else 0.0
        lows = np.rint(np.minimum(self._heights(flying, early), self._heights(flying, late))).astype(np.int64)
        if look <= space.radius + 1:
            # The rim is still over what it rested on, and a round foot clears an edge that it has sunk a little past.
            sink = space.player.radius / space.tick if self._kind == DASH else 0
            is_leaving = lows >= self._floors[flying] - sink
            lows = np.where(is_leaving, np.maximum(lows, space.rests[self._tails[flying]]), lows)
        return lows, np.maximum(self._heights(flying, np.clip(peak, early, late)), lows)

    def _heights(self, flying: Ints, shares: Floats) -> Floats:
        """Of the feet, in ticks."""
        return (
            self._floors[flying] + lift(self._space.player, self._kind, shares * self._times[flying]) / self._space.tick
        )
