"""Chains that end exactly on a port.

A table, keyed by the two ports' turns and the height between them, holds each short sequence of bends and stairs.
The straight runs between those are then two unknowns of a linear system, which whole or stretched pieces must fill.
"""

import bisect
import itertools
import math
from collections import defaultdict
from typing import NamedTuple

from ..kits.model import Vector
from .corridors import Corridors, Move
from .poses import Port, dot, minus, plus

_MOST_SKELETONS, _MOST_BENDS = 260, 3
_MOST_SUMS, _LONGEST_RUN = 1500, 200
_ZERO: Vector = (0.0, 0.0, 0.0)


class _Straights:
    """The lengths that the straight pieces of one port can add up to."""

    def __init__(self, corridors: Corridors, turn: int, plug: str) -> None:
        self._corridors, self._turn, self._fit = corridors, turn, corridors.poses.kit.fit / 2
        moves = [move for move in corridors.moves(turn, plug) if move.is_straight]
        self.exist = bool(moves)
        self._elastic = {move.stance.module: move for move in moves if move.stance.module.stretch}
        rigid = [(math.hypot(*move.shift), move) for move in moves if not move.stance.module.stretch]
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
                share = (length - self._totals[place]) * move.stance.stretch / math.hypot(*move.shift)
                count = max(math.ceil(share / most), min(math.floor(share / least), round(share / 1.4)), 1)
                if share / count >= least and count <= _LONGEST_RUN:
                    return self._runs[place], move, count, share / count
        return None

    def fill(self, length: float) -> list[Move]:
        rigid, move, count, stretch = self.plan(length) or ((), None, 0, 1.0)
        if move is None:
            return list(rigid)
        return [*rigid, *[self._corridors.move(move.stance.module, move.entry, move.exit, self._turn, stretch)] * count]


class _Skeleton(NamedTuple):
    """`runs` has the straights and their direction before, between and after the bends."""

    bends: tuple[Move, ...]
    runs: list[tuple[_Straights, Vector]]
    shift: Vector
    cost: float
    systems: list[tuple[int, int, Vector, Vector, Vector]]
    """Two runs, the vectors that give their lengths, and the normal of their plane."""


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

    def between(self, start: Port, end: Port) -> list[Closing]:
        """Cheapest first, whatever is in the way."""
        key = start.turn, start.plug, self._poses.flipped(end.turn), end.plug
        if key not in self._table:
            self._table[key] = self._skeletons(*key)
        table, fit, gap = self._table[key], self._fit, minus(end.at, start.at)
        found = []
        for skeleton in table.get(self._level(gap[2]), []) + table.get(None, []):
            rest = x, y, z = minus(gap, skeleton.shift)
            distance = math.hypot(x, y, z)
            if distance <= fit:
                found.append(Closing(skeleton.cost, skeleton, {}))
                continue
            for place, (straights, (a, b, c)) in enumerate(skeleton.runs):
                along = a * x + b * y + c * z
                if along > 0 and distance * distance - along * along <= fit * fit and straights.plan(along):
                    found.append(Closing(skeleton.cost + along, skeleton, {place: along}))
            for first, second, (a, b, c), (d, e, f), normal in skeleton.systems:
                one, two = a * x + b * y + c * z, d * x + e * y + f * z
                fits = one > fit and two > fit and abs(dot(normal, rest)) <= fit
                if fits and skeleton.runs[first][0].plan(one) and skeleton.runs[second][0].plan(two):
                    found.append(Closing(skeleton.cost + one + two, skeleton, {first: one, second: two}))
        found.sort(key=lambda closing: closing.cost)
        return found

    def _level(self, height: float) -> int:
        return math.floor(height / (16 * self._fit) + 0.437)

    def _skeletons(self, turn: int, plug: str, end_turn: int, end_plug: str) -> dict[int | None, list[_Skeleton]]:
        """By the height that they climb, or under None if a run can change that."""
        table: dict[int | None, list[_Skeleton]] = defaultdict(list)
        for bends in self._sequences_from(turn, plug).get((end_turn, end_plug), ()):
            states = [(turn, plug), *((move.turn, move.plug) for move in bends)]
            for state in states:
                if state not in self._straights:
                    self._straights[state] = _Straights(self._corridors, *state)
            runs = [(self._straights[state], self._poses.forwards[state[0]]) for state in states]
            usable = [(place, direction) for place, (straights, direction) in enumerate(runs) if straights.exist]
            systems = [
                (i, j, *duals) for (i, a), (j, b) in itertools.combinations(usable, 2) if (duals := _duals(a, b))
            ]
            shift = _ZERO
            for move in bends:
                shift = plus(shift, move.shift)
            is_level = all(abs(direction[2]) < 1e-6 for _, direction in usable)
            skeleton = _Skeleton(bends, runs, shift, sum(move.cost for move in bends), systems)
            table[self._level(shift[2]) if is_level else None].append(skeleton)
        return dict(table)

    def _sequences_from(self, turn: int, plug: str) -> dict[tuple[int, str], list[tuple[Move, ...]]]:
        if (turn, plug) not in self._sequences:
            layer: list[tuple[tuple[int, str], tuple[Move, ...]]] = [((turn, plug), ())]
            found = list(layer)
            for depth in range(_MOST_BENDS):
                layer = [
                    ((move.turn, move.plug), (*bends, move))
                    for state, bends in layer
                    for move in self._corridors.moves(*state)
                    if not move.is_straight
                ]
                layer.sort(key=lambda pair: sum(move.cost for move in pair[1]))
                layer = layer[: max(_MOST_SKELETONS - len(found), 0)] if depth else layer
                found += layer
            self._sequences[turn, plug] = defaultdict(list)
            for state, bends in found:
                self._sequences[turn, plug][state].append(bends)
        return self._sequences[turn, plug]


def _duals(a: Vector, b: Vector) -> tuple[Vector, Vector, Vector] | None:
    cosine = dot(a, b)
    area = 1 - cosine * cosine
    if area < 1e-3:
        return None
    first, second = (tuple((p - cosine * q) / area for p, q in zip(*pair, strict=True)) for pair in ((a, b), (b, a)))
    normal = tuple((a[i] * b[j] - a[j] * b[i]) / math.sqrt(area) for i, j in ((1, 2), (2, 0), (0, 1)))
    return first, second, normal  # type: ignore[return-value]
