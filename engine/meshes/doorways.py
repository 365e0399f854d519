"""How large an opening the meshes leave around a door."""

import numpy as np

from ..arrays import Floats
from ..model.transforms import yawed
from .cutting import between
from .nearby import NearbyTriangles

_DEPTH = 0.08
"""In heights of the doorway: a jamb this near to the door's plane is the door's own."""
_WAIST = (0.2, 0.45)
"""In heights of the doorway. The sill is below that, and an arch springs above it."""
_HEAD = 0.3


def opening_at(
    solids: NearbyTriangles, at: Floats, heading: float, widest: float, tallest: float
) -> tuple[float, float]:
    """The width and height that a door needs, whose sill has its middle here. Where nothing is met, the most given."""
    reach = np.array([widest / 2, widest / 2, 0])
    near = solids.within(at - reach - _DEPTH * tallest, at + reach + np.array([0, 0, tallest]) + _DEPTH * tallest)
    local = ((near.reshape(-1, 3) - at) @ yawed(heading)[:3, :3]).reshape(-1, 3, 3)
    # Most of what is near lies wholly before or behind the door, and cutting is slow.
    depths = np.ascontiguousarray(local[..., 0].T)
    local = local[(depths.min(axis=0) < _DEPTH * tallest) & (depths.max(axis=0) > -_DEPTH * tallest)]
    frame = between(local, 0, -_DEPTH * tallest, _DEPTH * tallest)

    middle = between(between(frame, 1, -0.02 * widest, 0.02 * widest), 2, _HEAD * tallest, tallest)
    height = float(middle[..., 2].min(initial=tallest))
    # The widest of several bands, since a hinge or a torch may stand proud of the jamb.
    half = 0.0
    for low in np.linspace(*_WAIST, 3) * height:
        across = between(frame, 2, low, low + 0.02 * height)[..., 1]
        half = max(half, across[across > 0].min(initial=widest / 2), -across[across < 0].max(initial=-widest / 2))
    return 2 * float(half), height
