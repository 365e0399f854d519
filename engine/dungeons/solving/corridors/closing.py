"""Chains that end exactly on a port.

A table, keyed by the two ports' turns and the height between them, holds each short sequence of bends and stairs.
The straight runs between those are then two unknowns of a linear system, which whole or stretched pieces must fill.
"""

import bisect
import itertools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ....arrays import Floats
from ....model.kit import Vector
from ..poses import Port, dot, minus, plus
from .moves import Corridors, Move

_MOST_SKELETONS, _MOST_BENDS = 260, 3
_MOST_SUMS, _LONGEST_RUN = 1500, 200
_UNUSED = 1e30
_ZERO: Vector = (0.0, 0.0, 0.0)


class _Straights:
    """The lengths that the straight pieces of one port can add up to."""

    def __init__(self, corridors: Corridors, rotation: int, plug: str) -> None:
        self._corridors, self._rotation, self._fit = corridors, rotation, corridors.poses.kit.fit / 2
        moves = [move for move in corridors.moves(rotation, plug) if move.is_straight]
        self.exist = bool(moves)
        self._elastic = {move.oriented.module: move for move in moves if move.oriented.module.stretch}
        rigid = [(math.hypot(*move.shift), move) for move in moves if not move.oriented.module.stretch]
        rigid.sort(key=lambda pair: pair[1].cost / pair[0])
        sums: list[tuple[float, tuple[Move, ...]]] = [(0.0, ())]
        seen = {0}
        for total, run in sums:
            for length, move in rigid if len(sums) < _MOST_SUMS and len(run) < _LONGEST_RUN else ():
                if (key := round((total + length) / self._fit)) not in seen:
                    seen.add(key)
                    sums.append((total + length, (*run, move)))
        sums.sort(key=lambda pair: pair[0])
        self._totals, self._runs = zip(*sums, strict=True)

    def plan(self, length: float) -> tuple[tuple[Move, ...], Move | None, int, float] | None:
        """Rigid pieces, then a piece to repeat, how often, and how stretched."""
        if length < -self._fit:
            return None
        nearest = bisect.bisect_right(self._totals, length + self._fit) - 1
        if length - self._totals[nearest] <= self._fit:
            return self._runs[nearest], None, 0, 1.0
        for place in (0, nearest, max(nearest - 1, 0)) if self._elastic else ():
            for module, move in self._elastic.items():
                least, most = module.stretch or (1, 1)
                share = (length - self._totals[place]) * move.oriented.stretch / math.hypot(*move.shift)
                count = max(math.ceil(share / most), min(math.floor(share / least), round(share / 1.4)), 1)
                if share / count >= least and count <= _LONGEST_RUN:
                    return self._runs[place], move, count, share / count
        return None

    def fill(self, length: float) -> list[Move]:
        rigid, move, count, stretch = self.plan(length) or ((), None, 0, 1.0)
        if move is None:
            return list(rigid)
        return [
            *rigid,
            *[self._corridors.move(move.oriented.module, move.entry, move.exit, self._rotation, stretch)] * count,
        ]


class _Skeleton(NamedTuple):
    """`runs` has the straights and their direction before, between and after the bends."""

    bends: tuple[Move, ...]
    runs: list[tuple[_Straights, Vector]]
    shift: Vector
    cost: float


class Closing(NamedTuple):
    cost: float
    skeleton: _Skeleton
    lengths: dict[int, float]

    def moves(self) -> list[Move]:
        moves: list[Move] = []
        for place, (straights, _) in enumerate(self.skeleton.runs):
            moves += straights.fill(self.lengths.get(place, 0))
            moves += self.skeleton.bends[place : place + 1]
        return moves


class Closings:
    def __init__(self, corridors: Corridors) -> None:
        self._corridors, self._poses, self._fit = corridors, corridors.poses, corridors.poses.kit.fit
        self._straights: dict[tuple[int, str], _Straights] = {}
        self._sequences: dict[tuple[int, str], dict[tuple[int, str], list[tuple[Move, ...]]]] = {}
        self._table: dict[tuple, dict[int | None, list[_Skeleton]]] = {}
        self._equations: dict[tuple, tuple[Floats, list[tuple[_Skeleton, tuple[int, ...]]]]] = {}

    def between(self, start: Port, end: Port, count: int) -> list[Closing]:
        """The cheapest few, whatever is in the way."""
        key = start.rotation, start.plug, self._poses.flipped(end.rotation), end.plug
        gap, fit = minus(end.at, start.at), self._fit
        level = self._level(gap[2])
        if (key, level) not in self._equations:
            if key not in self._table:
                self._table[key] = self._skeletons(*key)
            self._equations[key, level] = _equations(self._table[key].get(level, []) + self._table[key].get(None, []))
        matrix, rows = self._equations[key, level]
        if not rows:
            return []
        one, two, a, b, c, cost = (matrix @ (*gap, 1.0)).reshape(6, -1)
        solved = np.flatnonzero((np.minimum(one, two) > fit) & (a * a + b * b + c * c <= fit * fit))
        found: list[Closing] = []
        for row in solved[cost[solved].argsort(kind="stable")].tolist():
            skeleton, places = rows[row]
            lengths = dict(zip(places, (float(one[row]), float(two[row])), strict=False))
            if all(skeleton.runs[place][0].plan(length) for place, length in lengths.items()):
                found.append(Closing(float(cost[row]), skeleton, lengths))
                if len(found) == count:
                    break
        return found

    def _level(self, height: float) -> int:
        return math.floor(height / (16 * self._fit) + 0.437)

    def _skeletons(self, rotation: int, plug: str, end_turn: int, end_plug: str) -> dict[int | None, list[_Skeleton]]:
        """By the height that they climb, or under None if a run can change that."""
        table: dict[int | None, list[_Skeleton]] = defaultdict(list)
        for bends in self._sequences_from(rotation, plug).get((end_turn, end_plug), ()):
            states = [(rotation, plug), *((move.rotation, move.plug) for move in bends)]
            for state in states:
                if state not in self._straights:
                    self._straights[state] = _Straights(self._corridors, *state)
            runs = [(self._straights[state], self._poses.forwards[state[0]]) for state in states]
            usable = [(place, direction) for place, (straights, direction) in enumerate(runs) if straights.exist]
            shift = _ZERO
            for move in bends:
                shift = plus(shift, move.shift)
            is_level = all(abs(direction[2]) < 1e-6 for _, direction in usable)
            skeleton = _Skeleton(bends, runs, shift, sum(move.cost for move in bends))
            table[self._level(shift[2]) if is_level else None].append(skeleton)
        return dict(table)

    def _sequences_from(self, rotation: int, plug: str) -> dict[tuple[int, str], list[tuple[Move, ...]]]:
        if (rotation, plug) not in self._sequences:
            layer: list[tuple[tuple[int, str], tuple[Move, ...]]] = [((rotation, plug), ())]
            found = list(layer)
            for depth in range(_MOST_BENDS):
                layer = [
                    ((move.rotation, move.plug), (*bends, move))
                    for state, bends in layer
                    for move in self._corridors.moves(*state)
                    if not move.is_straight
                ]
                layer.sort(key=lambda pair: sum(move.cost for move in pair[1]))
                layer = layer[: max(_MOST_SKELETONS - len(found), 0)] if depth else layer
                found += layer
            self._sequences[rotation, plug] = defaultdict(list)
            for state, bends in found:
                self._sequences[rotation, plug][state].append(bends)
        return self._sequences[rotation, plug]


def _equations(skeletons: list[_Skeleton]) -> tuple[Floats, list[tuple[_Skeleton, tuple[int, ...]]]]:
    """A row for each skeleton with none, one or two of its runs in use.

    Applied to a gap, the matrix gives each row's two lengths, the three parts of what is left over, and its cost.
    """
    rows, directions = [], []
    for skeleton in skeletons:
        usable = [place for place, (straights, _) in enumerate(skeleton.runs) if straights.exist]
        for places in (places for size in range(3) for places in itertools.combinations(usable, size)):
            pair = [*(skeleton.runs[place][1] for place in places), _ZERO, _ZERO][:2]
            if abs(dot(*pair)) < 0.9995:
                rows.append((skeleton, places))
                directions.append(pair)
    if not rows:
        return np.empty((0, 4)), rows
    runs = np.array(directions)
    unused = np.abs(runs).sum(axis=2) == 0
    lengths = np.linalg.solve(runs @ runs.transpose(0, 2, 1) + unused[:, None] * np.eye(2), runs)
    left_over = np.eye(3) - runs.transpose(0, 2, 1) @ lengths
    linear = np.concatenate([lengths, left_over, lengths.sum(axis=1, keepdims=True)], axis=1)
    constant = -(linear @ np.array([skeleton.shift for skeleton, _ in rows])[..., None])
    constant[:, :2, 0][unused] = _UNUSED
    constant[:, 5, 0] += [skeleton.cost for skeleton, _ in rows]
    return np.concatenate([linear, constant], axis=2).transpose(1, 0, 2).reshape(-1, 4).copy(), rows
