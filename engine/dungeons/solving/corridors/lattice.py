"""Which ports rigid corridors could ever join.

From one port, all chains that end in the same rotation differ by a vector of one lattice. A port that is off it,
such as half a cell to the side or half a flight up, need not be searched for. The test is one-sided: a port that is
on the lattice may still be out of reach.
"""

import math
from functools import cached_property
from typing import NamedTuple

from ....model.kit import Module, Vector
from ....model.transforms import yawed
from ..masks import Masks, supported
from ..poses import UNROTATED, OrientedModule, Piece, Port, mate
from ..vectors import ZERO, minus, plus
from .moves import Corridors, State

# Bends at odd angles lead to ever more rotations. Past this many, any port is taken to be in reach.
_MOST_STATES = 200
# Height comes first, because it keeps to whole flights even where level pieces stretch.
_Z = 2
_AXES = (_Z, 0, 1)
# In fits of the kit: how far off the lattice a port may be, since errors add up along a chain.
_TOLERANCE = 3
# A step that is less than a unit of the kit over this, or less than so many fits, is no grid at all.
_MOST_STEPS_A_UNIT = 40
_LEAST_STEP_FITS = 8
# Just under a half, so that a port that is exactly half a step off always leaves the same remainder.
_ROUNDING = 0.49
_QUARTER_TURNS = [yawed(angle)[:3, :3].round() + 0.0 for angle in (0, 90, 180, 270)]

_Basis = list[tuple[int, Vector | None]]
"""In echelon form: each axis with the vector that steps along it, or None. An axis that is left out is free."""


class _Reach(NamedTuple):
    """The chains from one state: where one of them ends in each state, and the lattice by which the others differ."""

    offsets: dict[State, Vector]
    basis: _Basis


class Lattice:
    def __init__(self, corridors: Corridors) -> None:
        self._corridors = corridors
        self._poses = corridors.poses
        self._fit = corridors.poses.kit.fit
        self._reaches: dict[State, _Reach | None] = {}
        self._hosts: dict[tuple, bool] = {}

    def may_join(self, start: Port, end: Port) -> bool:
        last_exit = Port(self._poses.flipped(end.rotation), end.plug, end.at)
        remainder = self._remainder(start, last_exit)
        return remainder is not None and all(abs(part) <= _TOLERANCE * self._fit for part in remainder)

    def shift_to_join(self, start: Port, end: Port) -> Vector | None:
        """The least move of `end` after which they may join. None if no chain ends facing it."""
        remainder = self._remainder(start, Port(self._poses.flipped(end.rotation), end.plug, end.at))
        if remainder is None:
            return None
        reach = self._reach(start)
        off = dict(zip((axis for axis, _ in (reach.basis if reach else ())), remainder, strict=True))
        return -off.get(0, 0.0), -off.get(1, 0.0), -off.get(_Z, 0.0)

    def level_steps(self, start: Port) -> list[Vector]:
        """Up to two moves that keep a port in reach, and on its floor. Along a free axis, one is a unit long."""
        reach = self._reach(start)
        unit = self._corridors.unit
        steps: dict[int, Vector | None] = {0: (unit, 0.0, 0.0), 1: (0.0, unit, 0.0)}
        steps |= {axis: step for axis, step in (reach.basis if reach else ()) if axis != _Z}
        along_x, along_y = steps[0], steps[1]
        if along_x and along_y:
            along_x = _reduced(along_x, along_y, 1)
        found = [step for step in (along_x, along_y) if step]
        # A fine lattice is taken in strides, or a search would never get far.
        strides = [max(math.floor(unit / math.hypot(*step)), 1) for step in found]
        return [(x * stride, y * stride, 0.0) for (x, y, _), stride in zip(found, strides, strict=True)]

    def orientations(self, module: Module, start: Port | None) -> list[OrientedModule]:
        """The turns of a room in which a chain from this port may end at one of its doors; or else quarter turns."""
        poses = self._poses
        reach = self._reach(start) if start else None
        states = list(reach.offsets) if reach else []
        if start and not reach:
            states = [
                (poses.rotation_number(turn @ poses.bases[start.rotation]), start.plug) for turn in _QUARTER_TURNS
            ]
        found = {
            poses.facing(module, entry, rotation): None
            for rotation, plug in states
            for entry, kind in enumerate(poses.kinds[module])
            if kind == mate(poses.kind_of(rotation, plug))
        }
        return list(found) or [poses.oriented(module, poses.rotation_number(turn)) for turn in _QUARTER_TURNS]

    def may_host(self, module: Module, targets: list[Port]) -> bool:
        """Whether the room could stand anywhere such that each of these ports can reach a door of its own."""
        first, *others = targets
        key = module, first.rotation, first.plug, *(self._coset(first, other) for other in others)
        if key not in self._hosts:
            self._hosts[key] = self._may_host(module, targets)
        return self._hosts[key]

    @cached_property
    def splits_doors(self) -> bool:
        """Whether some room has doors that no corridor could join, so that the choice of doors decides a loop."""
        rooms = (self._poses.oriented(module, UNROTATED) for module in self._poses.kit.of_role("room"))
        return not all(self.may_join(room.ports[0], port) for room in rooms for port in room.ports[1:])

    def is_grid(self, start: Port) -> bool:
        """Whether the corridors from this port keep to a grid along every axis."""
        reach = self._reach(start)
        return reach is not None and len(reach.basis) == len(_AXES)

    def _may_host(self, module: Module, targets: list[Port]) -> bool:
        # Places that differ by a lattice vector are as good as each other, so one for each state is enough.
        first = targets[0]
        reach = self._reach(first)
        offsets = reach.offsets if reach else {(first.rotation, first.plug): ZERO}
        for (rotation, plug), offset in offsets.items():
            wanted = mate(self._poses.kind_of(rotation, plug))
            for entry, kind in enumerate(self._poses.kinds[module]):
                if kind == wanted:
                    room = self._poses.attach(module, entry, Port(rotation, plug, plus(first.at, offset)))
                    if supported(self._doors_in_reach(room, targets)) is not None:
                        return True
        return False

    def _doors_in_reach(self, room: Piece, targets: list[Port]) -> Masks:
        ports = list(enumerate(room.ports()))
        return tuple(sum(1 << door for door, port in ports if self.may_join(target, port)) for target in targets)

    def _coset(self, start: Port, other: Port) -> tuple:
        """Equal for ports that the same chains reach."""
        remainder = self._remainder(start, other)
        if remainder is None:
            return other.rotation, other.plug
        return tuple(round(part / (2 * _TOLERANCE * self._fit)) for part in remainder)

    def _remainder(self, start: Port, onward: Port) -> list[float] | None:
        """How far `onward` lies off the lattice, along each axis that is not free. None if no chain ends that way."""
        reach = self._reach(start)
        if reach is None:
            return []
        offset = reach.offsets.get((onward.rotation, onward.plug))
        if offset is None:
            return None
        rest = minus(minus(onward.at, start.at), offset)
        remainder = []
        for axis, step in reach.basis:
            if step:
                rest = _reduced(rest, step, axis)
            remainder.append(rest[axis])
        return remainder

    def _reach(self, start: Port) -> _Reach | None:
        state = start.rotation, start.plug
        if state not in self._reaches:
            self._reaches[state] = self._explore(state)
        return self._reaches[state]

    def _explore(self, start: State) -> _Reach | None:
        """A spanning tree of the states. Each move that is not in the tree closes a cycle; these span the lattice."""
        offsets = {start: ZERO}
        states = [start]
        cycles = []
        axes = list(_AXES)
        for state in states:  # Breadth first: the list grows as it is read.
            if len(states) > _MOST_STATES:
                return None
            for move in self._corridors.moves(*state):
                end = move.rotation, move.plug
                offset = plus(offsets[state], move.shift)
                if end not in offsets:
                    states.append(end)
                    offsets[end] = offset
                cycles.append(minus(offset, offsets[end]))
                if move.oriented.module.stretch:
                    # A piece that stretches frees X and Y, and the height too if it climbs.
                    climbs = abs(move.shift[_Z]) > self._fit
                    axes = [axis for axis in axes if axis == _Z and not climbs]
        return _Reach(offsets, self._echelon(cycles, axes))

    def _echelon(self, vectors: list[Vector], axes: list[int]) -> _Basis:
        """Euclid's algorithm along each axis in turn, as for a Hermite normal form."""
        least_step = max(self._corridors.unit / _MOST_STEPS_A_UNIT, _LEAST_STEP_FITS * self._fit)
        basis: _Basis = []
        for axis in axes:
            step = None
            rest = []
            for vector in vectors:
                while abs(vector[axis]) > self._fit / 2:
                    if abs(vector[axis]) < least_step:
                        return basis
                    remainder = _reduced(step, vector, axis) if step else ZERO
                    step = vector
                    vector = remainder
                rest.append(vector)
            basis.append((axis, step))
            vectors = rest
        return basis


def _reduced(vector: Vector, step: Vector, axis: int) -> Vector:
    """Less as many steps as bring it nearest to 0 along the axis."""
    times = math.floor(vector[axis] / step[axis] + _ROUNDING)
    return vector[0] - times * step[0], vector[1] - times * step[1], vector[2] - times * step[2]
