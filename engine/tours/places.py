"""Places on a level, as one array that can be cut, joined and compared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, as_pairs

NO_CORNER = -1
Places = NDArray[np.void]
"""`at` is the point of the plan and `z` the floor's height. `corner` picks the wedge where two walls touch."""
_PLACE = np.dtype([("at", complex), ("z", float), ("corner", np.intp)])


def places(at: Any = (), z: Any = 0.0, corner: Any = NO_CORNER) -> Places:
    made = np.empty(np.shape(at), _PLACE)
    made["at"], made["z"], made["corner"] = at, z, corner
    return made


def coordinates(spots: Places, has_heights: bool = True) -> Floats:
    pairs = as_pairs(spots["at"])
    return np.column_stack([pairs, spots["z"]]) if has_heights else pairs


def with_heights(points: Floats) -> Floats:
    """(N, 3), from points that may be those of a flat map."""
    return np.pad(points, ((0, 0), (0, 3 - points.shape[1]))) if len(points) else np.empty((0, 3))


def distances_along(path: Places) -> Floats:
    return np.append(0, np.cumsum(np.hypot(np.abs(np.diff(path["at"])), np.diff(path["z"]))))
