"""What the body must also keep out of: hazards, which kill, and the doors that are not open to everyone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...model.transforms import rigid_part
from ..gates import Gate
from ..hazards import BELOW_THE_FEET, Hazard
from ..navigation.navmesh import NO_GATE
from ..player import Player

DEADLY = -2
"""In place of a gate's number."""
_ANKLE = 0.08
"""In heights of the player. Lava that is level with a path does not kill one whose elbow is over it."""


@dataclass(frozen=True)
class _Box:
    centre: Floats
    axes: Floats
    """(3, 3), a unit vector in each column."""
    halves: Floats

    @classmethod
    def around(cls, corners: Floats, axes: Floats) -> "_Box":
        local = corners @ axes
        return cls(axes @ (local.min(axis=0) + local.max(axis=0)) / 2, axes, np.ptp(local, axis=0) / 2)

    def meets(self, places: Floats, lows: Floats, highs: Floats, radius: float) -> Mask:
        """Whether upright cylinders do, at (N, 2) places. Near the box's edges it errs toward yes."""
        middles = np.column_stack([places, (lows + highs) / 2]) - self.centre
        rises = np.abs(self.axes[2])
        reaches = np.outer((highs - lows) / 2, rises) + radius * np.sqrt((1 - rises**2).clip(0))
        is_level = np.abs(middles[:, 2]) <= (highs - lows) / 2 + rises @ self.halves
        return is_level & (np.abs(middles @ self.axes) <= self.halves + reaches).all(axis=1)


class Obstacles:
    def __init__(self, gates: Sequence[Gate], hazards: Sequence[Hazard], player: Player, cell: float) -> None:
        self.gates = list(gates)
        self.hazards = list(hazards)
        self.lowest = min((float(one.corners[:, 2].min()) for one in hazards), default=0.0)
        self._player = player
        # A body is looked at once in each cell, and must not slip through a door between two looks.
        self._reach = player.radius + cell
        self._boxes = [_leaf_of(gate) for gate in gates]
        self._boxes += [_Box.around(one.corners, rigid_part(one.matrix)[:3, :3]) for one in hazards]

    def met(self, feet: Floats, sweep: Floats | float = 0.0) -> Ints:
        """For a body at each of (N, 3) places, which also rises by `sweep`: a gate's number, DEADLY or NO_GATE."""
        found = np.full(len(feet), NO_GATE, np.int32)
        if not self._boxes or not len(feet):
            return found
        height = self._player.height
        heads = feet[:, 2] + sweep + height
        order = np.argsort(feet[:, 1], kind="stable")
        ys = feet[order, 1]
        for number, box in enumerate(self._boxes):
            reach = np.abs(box.axes[:2]) @ box.halves + 1.5 * self._reach
            first, last = np.searchsorted(ys, [box.centre[1] - reach[1], box.centre[1] + reach[1]])
            near = order[first:last]
            near = near[np.abs(feet[near, 0] - box.centre[0]) <= reach[0]]
            if not len(near):
                continue
            places, soles = feet[near, :2], feet[near, 2]
            if number < len(self.gates):
                found[near[box.meets(places, soles, heads[near], self._reach)]] = number
                continue
            is_in = box.meets(places, soles - BELOW_THE_FEET * height, heads[near], 0)
            is_in |= box.meets(places, soles + _ANKLE * height, heads[near], self._reach)
            found[near[is_in]] = DEADLY
        return found


def _leaf_of(gate: Gate) -> _Box:
    """The doorway's rectangle, and as thick as the door that fills it."""
    corners = [gate.position + gate.matrix[:3, 1] * gate.width / 2 * side for side in (-1, 1)]
    corners.append(gate.position + np.array([0, 0, gate.height]))
    if gate.is_shut:
        corners += [corner for part in gate.leaves for corner in part.solid.reshape(-1, 3)]
    return _Box.around(np.array(corners), gate.matrix[:3, :3])
