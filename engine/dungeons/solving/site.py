"""Where a dungeon may be built: its bounds and its floors."""

import math

import numpy as np

from ..settings import DungeonSettings
from .collision import Box
from .poses import HATCH_Z, Piece, Poses
from .space import Space

_ON_ITS_FLOOR = 0.25
"""In storeys."""


class BuildingSite:
    """The limits in the settings, measured in the kit's own heights.

    size     of the bounds, or None
    floors   how many there may be, or None
    ground   the height of the doors on the lowest floor
    storey   from one floor to the next: the `rise` of the stairs, or a room's height if the kit has none
    asked    the floor of each room that asks for one
    flights  how many floors it takes to climb over a room
    """

    def __init__(self, poses: Poses, settings: DungeonSettings, rise: float, asked: dict[int, int]) -> None:
        self._poses = poses
        rooms = poses.kit.of_role("room")
        fit = poses.kit.fit
        self.ground = float(np.median([room.centre[2] for room in rooms]))
        self.room_height = float(np.median([np.ptp(room.box[:, 2]) for room in rooms]))
        self.storey = rise or max(self.room_height, fit)
        self.flights = max(math.ceil(self.room_height / self.storey - 1e-3), 1)

        self.floors = settings.floors
        self.asked = asked
        self._lowest_door = self.ground - fit if asked else -math.inf
        self._highest_door = math.inf
        if self.floors:
            self._lowest_door = self.ground - fit
            self._highest_door = self.ground + (self.floors - 1) * self.storey + fit

        self.size = settings.bounds
        self._bounds: Box | None = None
        if self.size:
            x, y, z = self.size
            bottom = min(float(room.box[0, 2] - room.centre[2]) for room in rooms) + self.ground
            self._bounds = (-x / 2, -y / 2, bottom, x / 2, y / 2, bottom + z)
            floors_in_bounds = max(int((z - self.room_height) / self.storey + 1e-6), 0) + 1
            self.floors = min(self.floors or floors_in_bounds, floors_in_bounds)

    def new_space(self) -> Space:
        return Space(self._poses.cell, self._bounds)

    def allows(self, rotation: int, height: float) -> bool:
        """Whether a port keeps to the limit on floors. A hatch is on no floor."""
        return self._lowest_door <= height <= self._highest_door or abs(self._poses.forwards[rotation][2]) > HATCH_Z

    def has_floor_at(self, height: float) -> bool:
        """To within a hundredth of a storey."""
        lowest = -0.01 if self.floors or self.asked else -math.inf
        return lowest < (height - self.ground) / self.storey < (self.floors or math.inf) - 0.99

    def nearest_floor(self, height: float) -> float:
        """The height itself, unless that is beyond the floors that are allowed."""
        if self.has_floor_at(height):
            return height
        return self.ground + self.storey * (self.floors - 1) if self.floors and height > self.ground else self.ground

    def allows_room(self, node: int, room: Piece) -> bool:
        """A room is on the floor of its lowest door or, if it has only hatches, of its middle."""
        if not self.floors and not self.asked:
            return True
        forwards = self._poses.forwards
        doors = (port.at[2] for port in room.oriented.ports if abs(forwards[port.rotation][2]) <= HATCH_Z)
        height = room.at[2] + min(doors, default=room.oriented.centre[2])
        if node in self.asked:
            return abs((height - self.ground) / self.storey - self.asked[node]) < _ON_ITS_FLOOR
        return self._lowest_door <= height <= self._highest_door
