"""The player's body and moves, from the settings that tours also go by."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..maps.geometry.settings import BodySettings, FloorSettings, MoveSettings

_USUAL_RADIUS = 1 / 6
"""In headrooms: 0.3 m for a person."""
_LEAST_STRIDE = 6
"""In radii: how far even a standing jump drifts, for a player who presses on."""


@dataclass(frozen=True)
class Player:
    """An upright cylinder. Lengths are metres, and the slope is degrees."""

    radius: float
    height: float
    eye_height: float
    step_height: float
    slope: float
    jump_height: float = 0.0
    jump_distance: float = 0.0
    drop: float = 0.0

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From a job's settings."""
        floors = FloorSettings.among(values)
        floors.check_combination()
        # A flat map is toured with a radius of 0, but no game has a player without a body.
        radius = BodySettings.among(values).radius or round(_USUAL_RADIUS * floors.headroom, 6)
        leaps = MoveSettings.among(values).leaps()
        return cls(radius, floors.headroom, floors.eye_height, floors.step_height, floors.slope, *leaps)

    @property
    def only_walks(self) -> bool:
        return not self.jump_height and self.drop <= self.step_height

    @property
    def safe_fall(self) -> float:
        """How far below the take-off a move may end."""
        return max(self.drop, self.step_height)

    @property
    def jump_stride(self) -> float:
        """How far the body can go forward in the time of a jump."""
        return max(self.jump_distance, _LEAST_STRIDE * self.radius)

    def floors(self, cell: float | None = None) -> FloorSettings:
        return FloorSettings(
            eye_height=self.eye_height, headroom=self.height, step_height=self.step_height, slope=self.slope, cell=cell
        )
