"""What an artist can choose about finding the floor of level geometry."""

from dataclasses import dataclass

from ...errors import InputError
from ...settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class MeshFileSettings(Settings):
    up: str = setting(
        "y",
        "Up Axis",
        "Which axis is up in a glTF or OBJ level",
        choices={"y": "As glTF requires, and as most programs write OBJ", "z": "As 3ds Max and CAD programs may"},
    )


@dataclass(frozen=True, kw_only=True)
class BodySettings(Settings):
    radius: float | None = setting(
        None,
        "Body Radius",
        "How far the walker keeps from walls. Otherwise 0 on a flat map, and enough to pass a door on level geometry",
        minimum=0,
        unit="m",
        suggestion=0.3,
    )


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

    def check_combination(self) -> None:
        if self.eye_height >= self.headroom:
            raise InputError(f"The eye height must be under the headroom, {self.headroom:g} m; change one of them.")
        highest = min(self.headroom / 3, self.eye_height / 2)
        if self.step_height > highest * (1 + 1e-6):
            raise InputError(f"For a walker of this size, the step height must be {highest:.3g} m or less.")
