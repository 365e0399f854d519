"""The player's body, from the settings that tours also go by."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..maps.geometry.settings import BodySettings, FloorSettings

_USUAL_RADIUS = 1 / 6
"""In headrooms: 0.3 m for a person."""


@dataclass(frozen=True)
class Player:
    """An upright cylinder. Lengths are metres, and the slope is degrees."""

    radius: float
    height: float
    eye_height: float
    step_height: float
    slope: float

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From a job's settings."""
        floors = FloorSettings.among(values)
        floors.check_combination()
        # A flat map is toured with a radius of 0, but no game has a player without a body.
        radius = BodySettings.among(values).radius or round(_USUAL_RADIUS * floors.headroom, 6)
        return cls(radius, floors.headroom, floors.eye_height, floors.step_height, floors.slope)

    def floors(self, cell: float | None = None) -> FloorSettings:
        return FloorSettings(
            eye_height=self.eye_height, headroom=self.height, step_height=self.step_height, slope=self.slope, cell=cell
        )
