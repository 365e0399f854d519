"""What each engine wants of a terrain: its sizes, the order of its rows, and its axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..result import TerrainExport
from ..settings import MAX_SIZE

STEPS = 65535
_UNREAL_STEPS_A_METRE = 128
"""At a Z scale of 100."""


@dataclass(frozen=True)
class TerrainTarget:
    title: str
    sizes: Sequence[int]
    axes: tuple[tuple[int, int, int], ...]
    """Its X, Y and Z, each in ours."""
    per_metre: float = 1.0
    is_south_first: bool = False
    """In its RAW file. Pictures have north at the top for every engine."""
    yaw: tuple[float, float] = (0.0, 1.0)
    """What an unturned model needs once the engine has imported it, in degrees; and the sense of a turn."""

    def size_for(self, size: int, tiles: int) -> int:
        """The next at which each tile has a size that it takes; or else the largest."""
        wholes = [whole for one in self.sizes if (whole := tiles * (one - 1) + 1) <= MAX_SIZE]
        return next((whole for whole in wholes if whole >= size), wholes[-1])

    def places(self, points: Floats) -> Floats:
        return points @ np.transpose(self.axes) * self.per_metre + 0.0

    def yaws(self, turns: Floats) -> Floats:
        return (self.yaw[0] + self.yaw[1] * np.degrees(turns)) % 360

    def z_scale(self, about: TerrainExport) -> float:
        span = about.high - about.low
        return 100 * span * _UNREAL_STEPS_A_METRE / STEPS if self.title == "Unreal" else span


_Y_UP = ((1, 0, 0), (0, 0, 1), (0, -1, 0))
_ANY_SIZE = range(2, MAX_SIZE + 1)
TARGETS = {
    "unreal": TerrainTarget(
        "Unreal", (127, 253, 505, 1009, 2017, 4033, 8129), ((1, 0, 0), (0, -1, 0), (0, 0, 1)), 100, yaw=(0, -1)
    ),
    # Its terrain has north along +Z, and it imports a model with north along -Z.
    "unity": TerrainTarget(
        "Unity",
        [2**power + 1 for power in range(5, 13)],
        ((1, 0, 0), (0, 0, 1), (0, 1, 0)),
        is_south_first=True,
        yaw=(180, -1),
    ),
    "godot": TerrainTarget("Godot", _ANY_SIZE, _Y_UP),
    "gltf": TerrainTarget("any engine", _ANY_SIZE, _Y_UP),
}
