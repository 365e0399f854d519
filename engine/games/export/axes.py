"""Each engine's units and axes, as they are once it has imported our files."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...meshes.gltf.writing import decomposed


@dataclass(frozen=True)
class EngineSpace:
    unit: str
    per_metre: float
    up: str
    handedness: str
    axes: tuple[tuple[int, int, int], ...]
    """Its X, Y and Z, each in ours."""

    def direction(self, vector: ArrayLike) -> list[float]:
        return ((np.asarray(vector) @ np.transpose(self.axes)).round(6) + 0.0).tolist()

    def place(self, points: ArrayLike) -> list[float]:
        """One point, or a list of them."""
        return ((np.asarray(points) @ np.transpose(self.axes) * self.per_metre).round(4) + 0.0).tolist()

    def length(self, metres: float) -> float:
        return round(metres * self.per_metre, 4)

    def transform(self, matrix: Floats) -> dict[str, list[float]]:
        """Of a mesh that was itself turned into these axes."""
        rotation, scale = decomposed(np.array(self.axes) @ matrix[:3, :3] @ np.transpose(self.axes))
        parts = {"rotation": rotation, "scale": scale}
        return {"position": self.place(matrix[:3, 3])} | {
            key: (one.round(8) + 0.0).tolist() for key, one in parts.items()
        }


_GLTF = EngineSpace("m", 1, "y", "right", ((1, 0, 0), (0, 0, 1), (0, -1, 0)))
SPACES = {
    "gltf": _GLTF,
    "godot": _GLTF,
    "unity": EngineSpace("m", 1, "y", "left", ((-1, 0, 0), (0, 0, 1), (0, -1, 0))),
    "unreal": EngineSpace("cm", 100, "z", "left", ((1, 0, 0), (0, -1, 0), (0, 0, 1))),
}
