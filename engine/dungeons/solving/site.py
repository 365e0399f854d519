"""What every search shares: the space and its limits, the layout so far, and the work done."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ...errors import OutOfBudget
from ..settings import DungeonSettings
from .collision import Box, Space
from .poses import Piece, Port, Poses


@dataclass
class Effort:
    """An iteration is one piece tried in one place. Seconds are reported, and never steer the search."""

    limit: int
    iterations: int = 0
    fit_failures: int = 0
    collisions: int = 0
    backtracks: int = 0
    restarts: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _phase: str = "setting up"
    _since: float = field(default_factory=time.perf_counter)

    def spend(self) -> None:
        if self.iterations >= self.limit:
            raise OutOfBudget
        self.iterations += 1

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer = self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, name: str) -> str:
        now, before = time.perf_counter(), self._phase
        self.seconds[before] += now - self._since
        self._phase, self._since = name, now
        return before


@dataclass
class Assignment:
    """`doors` has the connector for each (edge, node), and each chain runs from its edge's first end."""

    rooms: dict[int, Piece] = field(default_factory=dict)
    doors: dict[tuple[int, int], int] = field(default_factory=dict)
    chains: dict[int, list[Piece]] = field(default_factory=dict)
    caps: dict[int, dict[int, Piece]] = field(default_factory=dict)

    def port(self, edge: int, node: int) -> Port:
        return self.rooms[node].port(self.doors[edge, node])


class BuildingSite:
    """`ground` is the height of the doors on the lowest floor. `floors` is None without a limit.

    It takes `flights` of stairs to climb over a room.
    """

    def __init__(self, poses: Poses, settings: DungeonSettings, rise: float) -> None:
        self.poses, self.size = poses, settings.bounds
        rooms = poses.kit.of_role("room")
        self.ground = float(np.median([room.centre[2] for room in rooms]))
        self.room_height = float(np.median([np.ptp(room.box[:, 2]) for room in rooms]))
        self.storey = rise or max(self.room_height, poses.kit.fit)
        self.flights = max(math.ceil(self.room_height / self.storey - 1e-3), 1)
        self.floors = settings.floors
        self._bounds: Box | None = None
        self._heights = (-math.inf, math.inf)
        if self.floors:
            self._heights = (self.ground - poses.kit.fit, self.ground + (self.floors - 1) * self.storey + poses.kit.fit)
        if self.size:
            x, y, z = self.size
            low = min(float(room.box[0, 2] - room.centre[2]) for room in rooms) + self.ground
            self._bounds = (-x / 2, -y / 2, low, x / 2, y / 2, low + z)
            self.floors = min(self.floors or 10**6, max(int((z - self.room_height) / self.storey + 1e-6), 0) + 1)

    def new_space(self) -> Space:
        return Space(self.poses.cell, self._bounds)

    def allows(self, rotation: int, height: float) -> bool:
        """Whether a port keeps to the limit on floors. One in a floor or ceiling is on no floor."""
        return self._heights[0] <= height <= self._heights[1] or abs(self.poses.forwards[rotation][2]) > 0.9

    def has_floor_at(self, height: float) -> bool:
        return not self.floors or -0.01 < (height - self.ground) / self.storey < self.floors - 0.99

    def allows_room(self, piece: Piece) -> bool:
        """A room is on the floor of its lowest door or, if it has only hatches, of its middle."""
        if not self.floors:
            return True
        doors = (port.at[2] for port in piece.oriented.ports if abs(self.poses.forwards[port.rotation][2]) <= 0.9)
        return self._heights[0] <= piece.at[2] + min(doors, default=piece.oriented.centre[2]) <= self._heights[1]
