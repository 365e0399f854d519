"""What an artist can choose about finding the floor of level geometry."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ...errors import InputError
from ...settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class MeshFileSettings(Settings):
    up: str = setting(
        "y",
        "Up Axis",
        "Which axis is up in a glTF or OBJ level",
        choices={
            "y": "Y is up, as in glTF and most OBJ files",
            "z": "Z is up, as in some files from 3ds Max and CAD programs",
        },
    )


@dataclass(frozen=True, kw_only=True)
class BodySettings(Settings):
    radius: float | None = setting(
        None,
        "Body Radius",
        "How far the walker keeps from walls. By default 0 on a flat map, and small enough for doors on level geometry",
        minimum=0,
        unit="m",
        suggestion=0.3,
    )


class Leaps(NamedTuple):
    """In metres."""

    jump_height: float
    jump_distance: float
    drop: float

    @property
    def in_words(self) -> str:
        jumps = f"Jumps {self.jump_height:g} m up and {self.jump_distance:g} m across" if self.jump_height else "Walks"
        return f"{jumps}, and drops {self.drop:g} m" if self.drop else "Only walks"


PRESETS = {"walker": Leaps(0, 0, 0), "shooter": Leaps(1.1, 4, 6), "platformer": Leaps(2.5, 6, 30)}
_DISTANCE_A_HEIGHT = 3
"""For a walker who is given only one of the two."""


@dataclass(frozen=True, kw_only=True)
class MoveSettings(Settings):
    player: str = setting(
        "walker",
        "Moves",
        "A preset for how the player jumps and drops. Jump Height, Jump Distance and Safe Drop override it",
        choices={name: leaps.in_words for name, leaps in PRESETS.items()},
    )
    jump_height: float | None = setting(
        None,
        "Jump Height",
        "How far a jump lifts the feet. Otherwise as the preset says",
        minimum=0,
        maximum=1000,
        unit="m",
        suggestion=PRESETS["shooter"].jump_height,
    )
    jump_distance: float | None = setting(
        None,
        "Jump Distance",
        "How far a running jump carries the body's middle on level ground. Otherwise as the preset says",
        minimum=0,
        maximum=1000,
        unit="m",
        suggestion=PRESETS["shooter"].jump_distance,
    )
    drop: float | None = setting(
        None,
        "Safe Drop",
        "How far below the take-off the player can land unharmed. Otherwise as the preset says",
        minimum=0,
        maximum=100_000,
        unit="m",
        suggestion=PRESETS["shooter"].drop,
    )

    def leaps(self) -> Leaps:
        """What is not set is the preset's. A walker who is given a jump gets the rest in proportion."""
        preset = PRESETS[self.player]
        height, distance, drop = self.jump_height, self.jump_distance, self.drop
        if height is None:
            height = preset.jump_height or (distance or 0) / _DISTANCE_A_HEIGHT
        if distance is None:
            distance = preset.jump_distance or height * _DISTANCE_A_HEIGHT
        if drop is None:
            drop = max(preset.drop, height)
        # A jump that does not leave the ground carries nowhere.
        return Leaps(float(height), float(distance) if height else 0.0, float(drop))


@dataclass(frozen=True, kw_only=True)
class FloorSettings(Settings):
    eye_height: float = setting(
        1.6,
        "Eye Height",
        "How far above the floor of level geometry the walker looks from",
        minimum=0.01,
        maximum=1000,
        unit="m",
    )
    headroom: float = setting(
        1.8, "Headroom", "The lowest ceiling that the walker passes under", minimum=0.01, maximum=1000, unit="m"
    )
    step_height: float = setting(
        0.45, "Step Height", "The highest ledge that the walker steps onto", minimum=0.001, maximum=1000, unit="m"
    )
    slope: float = setting(
        50.0, "Slope", "The steepest floor that can be walked, in degrees", minimum=0, maximum=80, unit="°"
    )
    cell: float | None = setting(
        None,
        "Cell Size",
        "How finely level geometry is measured. Otherwise as finely as its size allows, down to 5 cm",
        minimum=0.001,
        maximum=1000,
        unit="m",
        suggestion=0.1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        # Whoever sets only a low headroom means a smaller player, whose eyes are lower too.
        if math.isclose(self.eye_height, FloorSettings.eye_height, rel_tol=1e-6) and self.eye_height >= self.headroom:
            share = FloorSettings.eye_height / FloorSettings.headroom
            object.__setattr__(self, "eye_height", round(share * self.headroom, 6))

    def check_combination(self) -> None:
        if self.eye_height >= self.headroom:
            raise InputError(f"The eye height must be under the headroom, {self.headroom:g} m; change one of them.")

    @property
    def has_low_step(self) -> bool:
        return self.step_height <= self._low_step * (1 + 1e-6)

    def with_low_step(self) -> Self:
        """Exact sight cuts the floor into bands of height, and a step must fit in one."""
        return self if self.has_low_step else replace(self, step_height=self._low_step)

    @property
    def _low_step(self) -> float:
        return min(self.headroom / 3, self.eye_height / 2)
