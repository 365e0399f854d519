"""How thickly the world's regions ask for each kind of thing, and what the artist has painted over that."""

import numpy as np

from ...arrays import Floats
from ..grid import SampleGrid, smoothstep
from .assets import FilledSlot
from .ground.cover import GroundCover
from .land import Land
from .slots import PAINT_PREFIX, UNPAINTED

_TREE_LINE = 0.03
"""How far below the snow line trees end, as a share of the extent."""
_UNDERGROWTH = {"trees": 0.35, "palms": 0.4, "houses": 0.4}
_THICKER = 1.7
"""Trees of true size are small on a map, and need to be so much thicker to read as woods."""
_OPEN_BUSHES = 0.08
_DRY_GRASS = 0.1


def region_density(land: Land, thing: str) -> Floats:
    """Of a key that a region's type has, such as `trees`."""
    density = np.zeros_like(land.height)
    for name, mask in land.masks.items():
        if amount := getattr(land.world.types[name].relief, thing):
            density += mask * np.float32(amount / 255)
    return density


def plant_densities(land: Land, cover: GroundCover) -> dict[str, Floats]:
    """From 0 to 1 at each sample. Grass is then kept to where a player is likely to walk."""
    asked = {thing: region_density(land, thing) for thing in ("trees", "palms", "rocks", "houses")}
    layers = cover.layers
    snow_free = 1 - smoothstep(3 * layers["snow"])
    green = (1 - layers["sand"]) * (1 - layers["scree"]) * (1 - layers["rock"]) * snow_free
    green *= 1 - smoothstep(2 * layers["soil"] - 1)
    below_snow = (land.world.climate.snow_line - land.height) / (_TREE_LINE * land.grid.extent)
    bushes = sum(share * asked[thing] for thing, share in _UNDERGROWTH.items()) + _OPEN_BUSHES
    return {
        "trees": np.minimum(_THICKER * asked["trees"], 1)
        * smoothstep(below_snow - 0.5)
        * (1 - layers["sand"] * (not land.is_dry)),
        "palms": asked["palms"],
        "bushes": bushes * np.maximum(green, 0.15 * snow_free * land.is_dry),
        "grass": np.maximum(green, _DRY_GRASS * snow_free),
        "rocks": np.maximum(asked["rocks"] + 0.4 * layers["scree"] * (1 - asked["houses"]), 0.02).clip(0, 1),
    }


def painted(land: Land, name: str, slot: FilledSlot) -> Floats | None:
    """From -1 for black to 1 for white at each sample, or None if nothing is painted."""
    paints = [paint for paint in (slot.mask, land.edits.paints.get(PAINT_PREFIX + name)) if paint]
    if not paints:
        return None
    values = np.full(land.height.shape, UNPAINTED, np.uint8)
    for paint in paints:
        values = paint.over(values)
    return ((values.astype(np.float32) - UNPAINTED) / (255 - UNPAINTED)).clip(-1, 1)


def clump_noise(land: Land, purpose: int, wavelength: float) -> tuple[SampleGrid, Floats]:
    """Evenly spread from 0 to 1, on a grid of its own that is fine enough for it."""
    from scipy.special import ndtr

    from ..noise import fractal

    grid = SampleGrid(int(np.clip(16 * land.grid.extent / wavelength, 17, 769)), land.grid.extent)
    return grid, ndtr(fractal(*grid.axes(grid.whole), land.rng(purpose), wavelength, 4, 0.62))
