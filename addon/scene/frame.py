"""From the engine's metres to a scene's coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.arrays import Floats

# Blender keeps seven digits, so a map this many of its own sizes from the origin would lose its detail.
_FAR = 50


@dataclass(frozen=True)
class Frame:
    metres_per_unit: float
    origin: tuple[float, float] = (0.0, 0.0)
    """The point of the map, in metres, that lies at the scene's origin."""
    elevation: float = 0.0
    """The floor's height in the scene's units."""

    @classmethod
    def near(cls, bounds: Sequence[float], metres_per_unit: float) -> "Frame":
        left, bottom, right, top = bounds
        far = max(abs(left), abs(bottom)) > _FAR * max(right - left, top - bottom)
        return cls(metres_per_unit, (float(round(left)), float(round(bottom))) if far else (0.0, 0.0))

    def to_scene(self, points: Any, height: Any = 0.0) -> Floats:
        """(N, 2) points and their heights in metres, as (N, 3)."""
        flat = (np.reshape(points, (-1, 2)) - self.origin) / self.metres_per_unit
        return np.column_stack([flat, np.broadcast_to(self.elevation + self.length(height), len(flat))])

    def placed(self, points: Any, above: float = 0.0) -> Floats:
        """Points of two or three coordinates, raised by `above` metres, as (N, 3)."""
        points = np.asarray(points, float)
        return self.to_scene(points[..., :2], above + (points[..., 2].ravel() if points.shape[-1] == 3 else 0))

    def to_map(self, x: float, y: float) -> tuple[float, float]:
        return x * self.metres_per_unit + self.origin[0], y * self.metres_per_unit + self.origin[1]

    def length(self, metres: Any) -> Any:
        return metres / self.metres_per_unit
