"""The floor under a tour's preview, storey by storey."""

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import LightSource, LinearSegmentedColormap, to_rgba
from scipy import ndimage

from ...arrays import Floats, Ints
from ...colours import FLOOR, INK, RED
from ...maps.model import Layer, Patch, polygons_of
from ...maps.preview import draw_areas
from ...maps.storeys import StoreyCuts
from ..tour import Tour
from ..touring import SampledFloor, Toured

OUT_OF_REACH = "#9c5bd6"
_OTHER_STOREY = "#d5d9de"
_LEVEL_SHADES = LinearSegmentedColormap.from_list("level", ["#cdbb98", FLOOR])
_LAND_SHADES = LinearSegmentedColormap.from_list("land", ["#a9c795", "#ddd6a6", "#c2a784", "#f4f1ea"])
_MOST_POINTS = 200_000


def storeys_of(tour: Tour | SampledFloor) -> StoreyCuts:
    if isinstance(tour, SampledFloor):
        return tour.storeys
    level = tour.sight.level
    if level.is_flat:
        return StoreyCuts(np.zeros((1, 3)), np.ones(1), 1, 1)
    spacing = max(level.eye_height / 2, (sum(layer.floor.area for layer in level.layers) / _MOST_POINTS) ** 0.5)
    points = np.vstack([_points_on(layer, spacing) for layer in level.layers])
    return StoreyCuts(points, np.full(len(points), spacing**2), spacing, 1.1 * level.eye_height)


def draw_floor(axes: Axes, toured: Toured, storeys: StoreyCuts, storey: int, line_width: float) -> None:
    if isinstance(toured.tour, Tour):
        _draw_layers(axes, toured.tour, toured.unreached, storeys, storey, line_width)
    else:
        _draw_samples(axes, toured.tour, storey)


def _height_of(layer: Layer) -> float:
    return 0.0 if layer.heights is None else float(np.median(layer.heights.values))


def _points_on(layer: Layer, spacing: float) -> Floats:
    """About `spacing` apart, and all at the layer's one height."""
    assert layer.heights is not None
    places = layer.heights.grid.centres(layer.heights.cells)
    squares = np.unique(np.floor(places.real / spacing) + 1j * np.floor(places.imag / spacing))
    middles = spacing * (squares + 0.5 + 0.5j)
    is_floor = shapely.contains_xy(layer.floor, middles.real, middles.imag)
    middles = middles[is_floor] if is_floor.any() else middles[:1]
    return np.column_stack([middles.real, middles.imag, np.full(len(middles), _height_of(layer))])


def _draw_layers(
    axes: Axes, tour: Tour, unreached: list[Patch], storeys: StoreyCuts, storey: int, line_width: float
) -> None:
    level = tour.sight.level
    layers, heights = level.layers, np.array(list(map(_height_of, level.layers)))
    own = np.flatnonzero(storeys.of(heights) == storey)
    if not level.is_flat:
        everything = polygons_of(shapely.union_all([layer.floor for layer in layers]))
        draw_areas(axes, everything, facecolor=_OTHER_STOREY, linewidth=0)
    patches = [patch for patch, height in unreached if storeys.of(height) == storey]
    draw_areas(axes, patches, facecolor=OUT_OF_REACH + "80", linewidth=0)
    floor = polygons_of(shapely.union_all([layers[index].floor for index in own]))
    draw_areas(axes, floor, facecolor=FLOOR, linewidth=0)
    for index in own[np.abs(heights[own] - storeys.heights[storey]) > level.eye_height / 6]:
        draw_areas(axes, polygons_of(layers[index].floor), facecolor="#b89a6450", linewidth=0)
    unseen = [part for index in own for part in polygons_of(tour.unseen[index])]
    draw_areas(axes, unseen, facecolor=RED + "99", edgecolor=RED, linewidth=0.6)
    draw_areas(axes, floor, facecolor="none", edgecolor=INK, linewidth=line_width)


def _draw_samples(axes: Axes, floor: SampledFloor, storey: int) -> None:
    """A pixel for each square. Lower floor is darker, and land is shaded as a relief."""
    corners = np.concatenate([floor.samples.corners, floor.unreached.corners])[..., :2]
    side, low = corners[0, 2, 0] - corners[0, 0, 0], corners.min(axis=(0, 1))
    cells: Ints = np.rint((corners[:, 0] - low) / side).astype(np.intp)[:, ::-1]
    reached, beyond = np.split(cells, [len(floor.samples)])
    heights = floor.samples.points[:, 2]
    own = np.flatnonzero(floor.storeys.of(heights) == storey)
    own = own[np.argsort(heights[own])]

    relief = np.full(cells.max(axis=0) + 1, np.nan)
    relief[tuple(reached[own].T)] = heights[own]
    is_floor = np.isfinite(relief)
    relief = relief[tuple(ndimage.distance_transform_edt(~is_floor, return_distances=False, return_indices=True))]
    shares = 1 - (relief.max() - relief) / max(np.ptp(relief), 4 * side)
    colours = (_LAND_SHADES if floor.is_open else _LEVEL_SHADES)(shares)
    if floor.is_open and min(relief.shape) > 1:
        colours[..., :3] *= 0.7 + 0.35 * LightSource(225).hillshade(relief, dx=side, dy=side)[..., None]

    pixels = np.zeros_like(colours)
    pixels[tuple(reached.T)] = to_rgba(_OTHER_STOREY)
    pixels[tuple(beyond[floor.storeys.of(floor.unreached.points[:, 2]) == storey].T)] = to_rgba(OUT_OF_REACH, 0.5)
    pixels[is_floor] = colours[is_floor].clip(0, 1)
    unseen = tuple(reached[own[floor.is_unseen[own]]].T)
    pixels[unseen] = 0.4 * pixels[unseen] + 0.6 * np.array(to_rgba(RED))
    right, top = low + side * np.array(relief.shape[::-1])
    limits = axes.get_xlim(), axes.get_ylim()
    axes.imshow(pixels, origin="lower", extent=(low[0], right, low[1], top), interpolation="nearest")
    axes.set(xlim=limits[0], ylim=limits[1])
