"""Which ports rigid corridors could ever join.

From one port, all chains that end in the same turn differ by a vector of one lattice. A port that is off it,
such as half a cell to the side or half a flight up, need not be searched for.
"""

from ..kits.model import Vector
from .corridors import Corridors
from .poses import Port, minus, plus

_MOST_STATES = 200
_AXES = (2, 0, 1)
State = tuple[int, str]
Basis = list[tuple[int, Vector | None]]
"""In echelon form: each axis with the vector that steps along it, or None. An axis that is left out is free."""


class Lattice:
    def __init__(self, corridors: Corridors) -> None:
        self._corridors, self._fit = corridors, corridors.poses.kit.fit
        self._from: dict[State, tuple[dict[State, Vector], Basis] | None] = {}

    def may_join(self, start: Port, end: Port) -> bool:
        return self.may_reach(start, Port(self._corridors.poses.flipped(end.turn), end.plug, end.at))

    def may_reach(self, start: Port, onward: Port) -> bool:
        """Whether a chain from `start` might have its exit at `onward`."""
        if start[:2] not in self._from:
            self._from[start[:2]] = self._explore(start[:2])
        known = self._from[start[:2]]
        if known is None:
            return True
        if onward[:2] not in known[0]:
            return False
        rest = minus(minus(onward.at, start.at), known[0][onward[:2]])
        for axis, step in known[1]:
            rest = _reduced(rest, step, axis) if step else rest
            if abs(rest[axis]) > 3 * self._fit:
                return False
        return True

    def is_coarse(self, start: Port) -> bool:
        """Whether the corridors from this port keep to a grid."""
        known = self._explore(start[:2])
        return known is not None and len(known[1]) == len(_AXES)

    def _explore(self, start: State) -> tuple[dict[State, Vector], Basis] | None:
        offsets: dict[State, Vector] = {start: (0, 0, 0)}
        states, cycles, axes = [start], [], list(_AXES)
        for state in states:
            if len(states) > _MOST_STATES:
                return None
            for move in self._corridors.moves(*state):
                end, offset = (move.turn, move.plug), plus(offsets[state], move.shift)
                if end not in offsets:
                    states.append(end)
                cycles.append(minus(offset, offsets.setdefault(end, offset)))
                if move.stance.module.stretch:
                    axes = axes[: 0 if abs(move.shift[2]) > self._fit else 1]
        return offsets, self._echelon(cycles, axes)

    def _echelon(self, vectors: list[Vector], axes: list[int]) -> Basis:
        """Euclid's algorithm along each axis in turn."""
        basis: Basis = []
        for axis in axes:
            step, rest = None, []
            for vector in vectors:
                while abs(vector[axis]) > self._fit / 2:
                    if abs(vector[axis]) < max(self._corridors.unit / 40, 8 * self._fit):
                        return basis
                    step, vector = vector, _reduced(step, vector, axis) if step else (0, 0, 0)
                rest.append(vector)
            basis.append((axis, step))
            vectors = rest
        return basis


def _reduced(vector: Vector, step: Vector, axis: int) -> Vector:
    times = round(vector[axis] / step[axis])
    return vector[0] - times * step[0], vector[1] - times * step[1], vector[2] - times * step[2]
