"""Which layers of the material cover the ground, by slope, height, water and sediment, and by the regions' colours."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ....arrays import Floats
from ...grid import blurred, smoothstep
from ..land import DRY, Land
from .fine_mesh import FineMesh
from .waters import BANK_WIDTH
from .ways import VERGE, is_borne

LAYER_COLOURS = {
    "soil": (138, 112, 76),
    "sand": (226, 204, 152),
    "scree": (150, 144, 132),
    "rock": (132, 127, 120),
    "snow": (243, 246, 252),
    "road": (178, 148, 104),
}
"""sRGB, for where no material is drawn."""
_SHALLOWS = np.array([104, 190, 178])
_DEEPS = np.array([30, 104, 132])
_SHALLOWEST = 0.06
"""Metres. At the water's very edge the colour is the land's, or it would run up the bank."""
_CLIFF = 0.78
"""The rise for each metre at which rock begins to show."""
_SEDIMENT_REACH = 40.0
"""Metres: the size of the hollows in which sediment settles."""
_ROAD_EDGE = 1.6
"""Metres over which a road fades into its verge."""


@dataclass(frozen=True)
class GroundCover:
    """Each array has a value for each sample, or for each vertex of the fine mesh."""

    colours: Floats
    """sRGB from 0 to 255."""
    layers: dict[str, Floats]
    """How far each but the lowest hides those under it, from 0 to 1."""
    depth: Floats
    """Of the water over it, in metres; -1 on dry land."""


def land_colours(land: Land) -> np.ndarray:
    """The samples' colours, with those of the nearest plain ground in place of roads, rivers and water."""
    is_hidden = land.is_marked | (land.waters != DRY)
    if is_hidden.all():
        return land.colours
    rows, columns = ndimage.distance_transform_edt(is_hidden, return_distances=False, return_indices=True)
    return land.colours[rows, columns]


def grid_cover(land: Land, colours: np.ndarray) -> GroundCover:
    """A region whose colour is not green is bare: sand if that is warm and light, scree if grey, and otherwise soil."""
    grid, slope = land.grid, land.slope
    red, green, blue = (colours[..., channel].astype(np.float32) for channel in range(3))
    is_wet = land.waters != DRY
    bare = smoothstep((red - green - 2) / 16)
    rock = _rock(slope)
    reach = max(_SEDIMENT_REACH / grid.cell, 1)
    hollow = smoothstep((blurred(land.height, reach) - land.height) / (0.12 * reach * grid.cell))
    under_cliffs = smoothstep(2.5 * blurred(rock, reach / 2)) * smoothstep((slope - 0.3) / 0.3)
    above_snow = (land.height - land.world.climate.snow_line) / (0.012 * grid.extent)
    layers = {
        "soil": np.maximum(bare, 0.42 * np.maximum(hollow * (slope < 0.3), smoothstep((slope - 0.55) / 0.35))),
        "sand": np.maximum(smoothstep((red - 160) / 30) * smoothstep((red - blue - 30) / 20), is_wet),
        "scree": np.maximum(bare * smoothstep((42 - red + blue) / 16), under_cliffs * (0.3 + 0.6 * hollow)),
        "rock": rock,
        "snow": smoothstep(above_snow - 1.2 * slope + 1) * ~is_wet,
        "road": np.zeros_like(slope),
    }
    depth = np.where(is_wet, land.levels[land.waters] - land.height, np.float32(-1))
    return GroundCover(colours, layers, depth)


def fine_cover(fine: FineMesh, coarse: GroundCover) -> GroundCover:
    """On the rim it is the grid's."""
    land, watered, way = fine.land, fine.watered, fine.way
    places = fine.points[:, :2]
    before = {name: land.grid.sample(values, places) for name, values in coarse.layers.items()}
    depth = fine.depths.copy()
    bank = 1 - smoothstep(watered.river.edge / BANK_WIDTH)
    road = road_cover(way.edge) * is_borne(way) * (depth < 0)
    verge = (1 - smoothstep((way.edge - VERGE) / VERGE)) * is_borne(way)
    layers = {
        "soil": np.maximum(before["soil"] * (1 - 0.5 * verge), 0.7 * bank),
        "sand": np.maximum(before["sand"] * (watered.river.edge > 0), fine.waters.beach(fine.points, watered.shore)),
        "scree": np.maximum(before["scree"] * (1 - verge), (watered.river.edge <= 0.1) & ~watered.is_still),
        "rock": _rock(fine.slopes) * (1 - verge),
        "snow": before["snow"] * (depth < 0),
        "road": road,
    }
    layers["sand"] = np.maximum(layers["sand"], watered.is_still)
    colours = _fine_colours(fine, coarse, depth)
    rim = fine.samples[fine.is_rim[: len(fine.samples)]]
    for name, values in layers.items():
        values[fine.is_rim] = before[name][fine.is_rim]
    depth[fine.is_rim] = coarse.depth.ravel()[rim]
    colours += (LAYER_COLOURS["road"] - colours) * road[:, None]
    colours[fine.is_rim] = plain_colours(land, coarse).reshape(-1, 3)[rim]
    return GroundCover(colours, layers, depth)


def plain_colours(land: Land, cover: GroundCover) -> np.ndarray:
    """The samples' own, without the wide marks of roads and rivers."""
    return np.where((land.waters == DRY)[..., None], cover.colours, land.colours)


def road_cover(edge: Floats, softness: float = _ROAD_EDGE) -> Floats:
    """By the distance beyond its edge."""
    return np.clip((VERGE - edge) / softness, 0, 1)


def blended_colours(cover: GroundCover) -> Floats:
    """As the layers show, for a file that has no material but its vertices' colours."""
    colours = cover.colours.astype(np.float32)
    for name in ("sand", "rock", "snow"):
        share = cover.layers[name] * (cover.depth <= 0) * (1 - cover.layers["road"])
        colours += (np.array(LAYER_COLOURS[name], np.float32) - colours) * 0.5 * share[..., None]
    return colours


def _rock(slope: Floats) -> Floats:
    return smoothstep((slope - _CLIFF) / 0.35)


def _fine_colours(fine: FineMesh, coarse: GroundCover, depth: Floats) -> Floats:
    """Water shows the colour of its bed, which turns to that of the samples further out."""
    land, places = fine.land, fine.points[:, :2]

    def sampled(colours: np.ndarray) -> Floats:
        return np.column_stack([land.grid.sample(colours[..., one], places, np.float32) for one in range(3)])

    bed = _SHALLOWS + (_DEEPS - _SHALLOWS) * smoothstep(depth / 2.5)[:, None]
    off_shore = smoothstep(-fine.watered.shore.middle / land.grid.cell - 0.5)
    bed += (sampled(land.colours) - bed) * off_shore[:, None]
    return np.where((depth > _SHALLOWEST)[:, None], bed, sampled(coarse.colours))
