"""Jumps and running drops: parabolas between two stances, followed cell by cell with the whole body."""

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
    space, player = stances.space, stances.space.player
    starts = space.grid.centres(space.cells[tails])
    ways = space.grid.centres(space.cells[heads]) - starts
    lengths = np.abs(ways)
    is_possible = (lengths <= reach_of(stances, kind, tails, heads)) & (lengths > 0)
    if kind == DASH:
        is_possible &= lengths >= _SHORTEST_DASH * player.radius
    floors = stances.floors[tails]
    times = air_time(player, kind, (space.rests[heads] - floors) * space.tick)
    counts = np.ceil(lengths / space.cell).clip(1)
    gates = np.full(len(tails), NO_GATE, np.int32)
    peak = 0.5 if kind == JUMP else 0.0
    sink = player.radius / space.tick if kind == DASH else 0
    earlier = floors.astype(np.int64)

    flying = np.flatnonzero(is_possible)
    look = 0
    while len(flying):
        # Each look stands for the stretch of the arc from half a look before it to half a look after.
        count = counts[flying]
        early = times[flying] * max(look - 0.5, 0) / count
        late = times[flying] * np.minimum(look + 0.5, count) / count
        lowest = floors[flying] + np.minimum(lift(player, kind, early), lift(player, kind, late)) / space.tick
        highest = floors[flying] + lift(player, kind, np.clip(peak, early, late)) / space.tick
        lows = np.rint(lowest).astype(np.int64)
        if look <= space.radius + 1:
            # The rim is still over what it rested on, and a round foot clears an edge that it has sunk a little past.
            is_leaving = lows >= floors[flying] - sink
            lows = np.where(is_leaving, np.maximum(lows, space.rests[tails[flying]]), lows)
        highs = np.maximum(np.maximum(highest, lows), earlier[flying])
        earlier[flying] = lows

        places = starts[flying] + ways[flying] * look / count
        under, ceilings = space.at(space.grid.numbers(places), lows)
        is_clear = (space.rests[under] <= lows) & (highs + space.headroom <= ceilings)
        feet = np.column_stack([as_pairs(places), space.columns.metres(lows)])
        gates[flying] = with_gate(gates[flying], stances.obstacles.met(feet, (highs - lows) * space.tick))
        is_clear &= (gates[flying] != DEADLY) & ((count > look) | (under == heads[flying]))
        is_possible[flying[~is_clear]] = False
        flying = flying[is_clear & (count > look)]
        look += 1
    apexes = floors + (round(player.jump_height / space.tick) if kind == JUMP else 0)
    return moves(tails, heads, kind, gates, apexes), is_possible
