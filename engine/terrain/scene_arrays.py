"""What a Blender scene needs of a terrain's ground, as plain arrays."""

from typing import Any

import numpy as np

from .grid import picked, resized
from .model import Terrain
from .scenery.slots import PAINT_PREFIX, UNPAINTED
from .settings import LARGEST_MESH
from .surface import Surface


def scene_arrays(terrain: Terrain, surface: Surface) -> dict[str, Any]:
    size = min(terrain.grid.size, LARGEST_MESH)
    arrays: dict[str, Any] = {"height": resized(terrain.height, size), "colours": picked(surface.colours, size)}
    arrays["masks"] = np.stack([picked(mask, size) for mask in surface.masks.values()])
    arrays["mask_names"] = list(surface.masks)
    for name, paint in terrain.layers.paints.items() if terrain.layers else ():
        if name.startswith(PAINT_PREFIX):
            arrays[name] = paint.over(np.full((size, size), UNPAINTED, np.uint8))
    return arrays
