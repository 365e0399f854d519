"""Which ports rigid corridors could ever join.

From one port, all chains that end in the same turn differ by a vector of one lattice. A port that is off it,
such as half a cell to the side or half a flight up, need not be searched for.
"""

import math
from functools import cached_property

from ....model.kit import Module, Vector
from ..domains import supported
from ..poses import Piece, Port, mate, minus, plus
from .moves import Corridors

_MOST_STATES = 200
_AXES = (2, 0, 1)
State = tuple[int, str]
Basis = list[tuple[int, Vector | None]]
"""In echelon form: each axis with the vector that steps along it, or None. An axis that is left out is free."""


class Lattice:
    def __init__(self, corridors: Corridors) -> None:
        self._corridors, self._fit = corridors, corridors.poses.kit.fit
        self._from: dict[State, tuple[dict[State, Vector], Basis] | None] = {}
        self._hosts: dict[tuple, bool] = {}

    def may_join(self, start: Port, end: Port) -> bool:
        return self.may_reach(start, Port(self._corridors.poses.flipped(end.rotation), end.plug, end.at))

    def may_reach(self, start: Port, onward: Port) -> bool:
        """Whether a chain from `start` might have its exit at `onward`."""
        rest = self._remainder(start, onward)
        return rest is not None and all(abs(part) <= 3 * self._fit for part in rest)

    def may_host(self, module: Module, targets: list[Port]) -> bool:
        """Whether the room could stand anywhere such that each of these ports can reach a door of its own."""
        first, poses = targets[0], self._corridors.poses
        phases = [self._phase(first, target) for target in targets[1:]]
        key = module, first[:2], *phases
        if key not in self._hosts:
            rooms = (
                poses.attach(module, entry, Port(rotation, plug, plus(first.at, offset)))
                for (rotation, plug), offset in (self._known(first) or ({first[:2]: (0, 0, 0)}, []))[0].items()
                for entry, kind in enumerate(poses.kinds[module])
                if kind == mate(poses.kind_of(rotation, plug))
            )
            self._hosts[key] = any(supported(self._doors_for(room, targets)) is not None for room in rooms)
        return self._hosts[key]

    def _doors_for(self, room: Piece, targets: list[Port]) -> tuple[int, ...]:
        ports = list(enumerate(map(room.port, range(len(room.oriented.ports)))))
        return tuple(sum(1 << door for door, port in ports if self.may_join(target, port)) for target in targets)

    def _phase(self, start: Port, other: Port) -> tuple:
        """Equal for ports that the same chains reach."""
        rest = self._remainder(start, other)
        return other[:2] if rest is None else tuple(round(part / (6 * self._fit)) for part in rest)

    def _remainder(self, start: Port, onward: Port) -> list[float] | None:
        """How far `onward` lies off the lattice, along each axis that is not free. None if no chain ends so turned."""
        known = self._known(start)
        if known is None:
            return []
        if onward[:2] not in known[0]:
            return None
        rest, parts = minus(minus(onward.at, start.at), known[0][onward[:2]]), []
        for axis, step in known[1]:
            rest = _reduced(rest, step, axis) if step else rest
            parts.append(rest[axis])
        return parts

    def _known(self, start: Port) -> tuple[dict[State, Vector], Basis] | None:
        if start[:2] not in self._from:
            self._from[start[:2]] = self._explore(start[:2])
        return self._from[start[:2]]

    @cached_property
    def splits_doors(self) -> bool:
        """Whether some room has doors that no corridor could join, so that the choice of doors decides a loop."""
        poses = self._corridors.poses
        rooms = (poses.oriented(module, 0) for module in poses.kit.of_role("room"))
        return not all(self.may_join(room.ports[0], port) for room in rooms for port in room.ports[1:])

    def is_coarse(self, start: Port) -> bool:
        """Whether the corridors from this port keep to a grid."""
        known = self._known(start)
        return known is not None and len(known[1]) == len(_AXES)

    def _explore(self, start: State) -> tuple[dict[State, Vector], Basis] | None:
        offsets: dict[State, Vector] = {start: (0, 0, 0)}
        states, cycles, axes = [start], [], list(_AXES)
        for state in states:
            if len(states) > _MOST_STATES:
                return None
            for move in self._corridors.moves(*state):
                end, offset = (move.rotation, move.plug), plus(offsets[state], move.shift)
                if end not in offsets:
                    states.append(end)
                cycles.append(minus(offset, offsets.setdefault(end, offset)))
                if move.oriented.module.stretch:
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
    times = math.floor(vector[axis] / step[axis] + 0.49)
    return vector[0] - times * step[0], vector[1] - times * step[1], vector[2] - times * step[2]
