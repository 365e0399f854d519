"""Chains that end exactly on a port, found with no search and with no regard for obstacles.

A table, keyed by the two ports' rotations and the height between them, holds each short sequence of bends and stairs:
a skeleton. The lengths of up to two straight runs between those are then the unknowns of a linear system, and whole or
stretched pieces must fill them.
"""

import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ....arrays import Floats
from ....model.kit import Vector
from ..poses import Port
from ..vectors import ZERO, dot, minus, plus
from .moves import Corridors, Move, State
from .straights import Straights

# Skeletons multiply with each bend. More of them close more gaps in one go, and slow every look-up.
_MOST_BENDS = 3
_MOST_SKELETONS = 260
# The cheapest may be blocked, but each one that is offered costs a round of collision tests.
_CLOSINGS_OFFERED = 3
# The table's heights are in bins of this many times the kit's fit, so that a gap that is a little off finds its bin.
_HEIGHT_BIN = 16
# Keeps round heights off the edges of the bins.
_BIN_OFFSET = 0.437
# The lengths of two runs that are more nearly parallel than this cosine cannot be told apart.
_PARALLEL = 0.9995
# The length given to a run that is not in use, so that it passes the test for a positive length.
_UNUSED = 1e30


class _Skeleton(NamedTuple):
    """`runs` has the straights and their direction before, between and after the bends. The rest is for the bends."""

    bends: tuple[Move, ...]
    runs: list[tuple[Straights, Vector]]
    shift: Vector
    cost: float


_Row = tuple[_Skeleton, tuple[int, ...]]
"""A skeleton, and the none, one or two of its runs that are in use."""


class Closing(NamedTuple):
    """`lengths` has the runs that are in use, by their number in the skeleton."""

    cost: float
    skeleton: _Skeleton
    lengths: dict[int, float]

    def moves(self) -> list[Move]:
        moves: list[Move] = []
        bends = self.skeleton.bends
        for run, (straights, _) in enumerate(self.skeleton.runs):
            if run in self.lengths:
                moves += straights.fill(self.lengths[run])
            if run < len(bends):
                moves.append(bends[run])
        return moves


class Closings:
    """Each part of the table is filled when it is first asked for."""

    def __init__(self, corridors: Corridors) -> None:
        self._corridors = corridors
        self._poses = corridors.poses
        self._fit = corridors.poses.kit.fit
        self._straights: dict[State, Straights] = {}
        self._sequences: dict[State, dict[State, list[tuple[Move, ...]]]] = {}
        self._skeletons: dict[tuple[State, State], dict[int | None, list[_Skeleton]]] = {}
        self._equations: dict[tuple[State, State, int], tuple[Floats, list[_Row]]] = {}

    def between(self, start: Port, end: Port) -> list[Closing]:
        """The cheapest few."""
        gap = minus(end.at, start.at)
        key = (start.rotation, start.plug), (self._poses.flipped(end.rotation), end.plug), self._height_bin(gap[2])
        if key not in self._equations:
            self._equations[key] = _equations(self._skeletons_for(*key))
        matrix, rows = self._equations[key]
        if not rows:
            return []
        first, second, miss_x, miss_y, miss_z, costs = (matrix @ (*gap, 1.0)).reshape(6, -1)
        fit = self._fit
        arrives = miss_x * miss_x + miss_y * miss_y + miss_z * miss_z <= fit * fit
        solved = np.flatnonzero((np.minimum(first, second) > fit) & arrives)
        found: list[Closing] = []
        for row in solved[costs[solved].argsort(kind="stable")].tolist():
            skeleton, used = rows[row]
            lengths = dict(zip(used, (float(first[row]), float(second[row])), strict=False))
            if all(skeleton.runs[run][0].plan(length) for run, length in lengths.items()):
                found.append(Closing(float(costs[row]), skeleton, lengths))
                if len(found) == _CLOSINGS_OFFERED:
                    break
        return found

    def _height_bin(self, height: float) -> int:
        return math.floor(height / (_HEIGHT_BIN * self._fit) + _BIN_OFFSET)

    def _skeletons_for(self, start: State, end: State, height_bin: int) -> list[_Skeleton]:
        if (start, end) not in self._skeletons:
            # By the height that they climb, or under None if a run that is not level can change that.
            by_height: dict[int | None, list[_Skeleton]] = defaultdict(list)
            if start not in self._sequences:
                self._sequences[start] = self._bend_sequences(start)
            for bends in self._sequences[start].get(end, ()):
                skeleton = self._skeleton(start, bends)
                is_level = all(abs(direction[2]) < 1e-6 for straights, direction in skeleton.runs if straights.exist)
                by_height[self._height_bin(skeleton.shift[2]) if is_level else None].append(skeleton)
            self._skeletons[start, end] = by_height
        by_height = self._skeletons[start, end]
        return by_height.get(height_bin, []) + by_height.get(None, [])

    def _skeleton(self, start: State, bends: tuple[Move, ...]) -> _Skeleton:
        runs = []
        for rotation, plug in [start, *((move.rotation, move.plug) for move in bends)]:
            if (rotation, plug) not in self._straights:
                self._straights[rotation, plug] = Straights(self._corridors, rotation, plug)
            runs.append((self._straights[rotation, plug], self._poses.forwards[rotation]))
        shift = ZERO
        for move in bends:
            shift = plus(shift, move.shift)
        return _Skeleton(bends, runs, shift, sum(move.cost for move in bends))

    def _bend_sequences(self, start: State) -> dict[State, list[tuple[Move, ...]]]:
        """By the state that they end in: every single bend, and the cheapest of the longer sequences."""
        layer: list[tuple[State, tuple[Move, ...]]] = [(start, ())]
        found = list(layer)
        for count in range(1, _MOST_BENDS + 1):
            layer = [
                ((move.rotation, move.plug), (*bends, move))
                for state, bends in layer
                for move in self._corridors.moves(*state)
                if not move.is_straight
            ]
            layer.sort(key=lambda sequence: sum(move.cost for move in sequence[1]))
            if count > 1:
                layer = layer[: max(_MOST_SKELETONS - len(found), 0)]
            found += layer
        by_end = defaultdict(list)
        for state, bends in found:
            by_end[state].append(bends)
        return by_end


def _equations(skeletons: list[_Skeleton]) -> tuple[Floats, list[_Row]]:
    """A (6 × R, 4) matrix that solves all R rows at once, and those rows.

    Applied to a gap (x, y, z, 1), it gives six blocks of R: the first run's length, the second's, the X, Y and Z by
    which the chain misses, and its cost. All are affine in the gap, because a least-squares solution is.
    """
    rows: list[_Row] = []
    pairs = []
    for skeleton in skeletons:
        usable = [run for run, (straights, _) in enumerate(skeleton.runs) if straights.exist]
        for count in (0, 1, 2):
            for used in itertools.combinations(usable, count):
                pair = [skeleton.runs[run][1] for run in used] + [ZERO] * (2 - count)
                if abs(dot(*pair)) < _PARALLEL:
                    rows.append((skeleton, used))
                    pairs.append(pair)
    if not rows:
        return np.empty((0, 4)), rows

    directions = np.array(pairs)  # (R, 2, 3)
    transposed = directions.transpose(0, 2, 1)
    unused = np.abs(directions).sum(axis=2) == 0  # (R, 2)
    # The normal equations. A 1 on the diagonal keeps them solvable where a run is unused.
    lengths = np.linalg.solve(directions @ transposed + unused[:, None] * np.eye(2), directions)  # (R, 2, 3)
    misses = np.eye(3) - transposed @ lengths  # (R, 3, 3)
    linear = np.concatenate([lengths, misses, lengths.sum(axis=1, keepdims=True)], axis=1)  # (R, 6, 3)
    # The runs have to cover only what the bends leave of the gap.
    constant = -(linear @ np.array([skeleton.shift for skeleton, _ in rows])[..., None])  # (R, 6, 1)
    constant[:, :2, 0][unused] = _UNUSED
    constant[:, 5, 0] += [skeleton.cost for skeleton, _ in rows]
    affine = np.concatenate([linear, constant], axis=2)  # (R, 6, 4)
    return affine.transpose(1, 0, 2).reshape(-1, 4).copy(), rows
