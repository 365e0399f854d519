"""The shapes of a terrain that was stored without them, estimated from its regions' cells and its rivers' paths."""

import math

import numpy as np
import shapely
from scipy import ndimage

from ..arrays import Floats, Ints
from ..maps.contours import contours
from .grid import SampleGrid, Window, smoothstep
from .ground.distance import Distance
from .result import RiverCourse
from .rules.graph import RegionGraph
from .shapes import TerrainShapes
from .world import World

_EDGE_REACH = 0.6
"""How far outside a region its soft edge is looked for, in radii. The edge has faded well before."""
# A river's width as a share of the extent, from the length of all the channels upstream, also as a share.
# Fitted to the bundled worlds, where half of the widths come within 7%.
_SOURCE_WIDTH = 0.00064
_WIDENING = 0.00445


def estimate_shapes(
    world: World, graph: RegionGraph, grid: SampleGrid, regions: Ints, rivers: list[RiverCourse]
) -> TerrainShapes:
    """Every region but the root must have cells in `regions`."""
    half = grid.extent / 2
    outlines = [shapely.box(-half, -half, half, half)]
    for region, window in enumerate(ndimage.find_objects(regions), 1):
        outlines.append(_outline(grid, regions, graph.within(region), window))
    covers = {region: _cover(grid, outlines[region]) for region in _painting_order(world, graph)}
    return TerrainShapes(outlines, covers, _river_widths(grid, rivers))


def _outline(grid: SampleGrid, regions: Ints, ids: range, window: Window) -> shapely.Polygon:
    """Halfway between the cells of these regions and the others. A region rings its children, so `window` holds all."""
    inside = (regions[window] >= ids.start) & (regions[window] < ids.stop)
    # A contour's x is the column and its y the row, both from the corner of the first cell.
    corner = np.array([window[0].start, window[1].start]) - 0.5
    rings = [shapely.Polygon(grid.to_metres(outer[:, ::-1] + corner)) for outer, *_ in contours(inside)]
    return max(rings, key=lambda ring: ring.area)


def _painting_order(world: World, graph: RegionGraph) -> list[int]:
    """Parents before children, and hills before the towns and lakes that are levelled into them."""
    depths = [0]
    for region in graph.regions[1:]:
        depths.append(depths[region.parent or 0] + 1)
    reliefs = [world.types[region.type].relief for region in graph.regions]
    return sorted(range(1, len(depths)), key=lambda one: (depths[one], reliefs[one].water or reliefs[one].level))


def _cover(grid: SampleGrid, outline: shapely.Polygon) -> tuple[Window, np.ndarray]:
    """As soft as a generated edge, but not broken by noise."""
    field = Distance(outline, _EDGE_REACH * math.sqrt(outline.area / math.pi), grid.extent)
    window, distance = field.on(grid, exact_edge=False)
    return window, (255 * smoothstep(0.5 + 2 * distance / field.depth)).astype(np.uint8)


def _river_widths(grid: SampleGrid, rivers: list[RiverCourse]) -> list[Floats]:
    cells_upstream = np.zeros((grid.size, grid.size), np.int32)
    for river in rivers:
        cells_upstream[tuple(river.path.T)] += np.minimum(np.arange(len(river.path)) + 1, river.joins_at)
    lengths = [cells_upstream[tuple(river.path[: river.joins_at].T)] / (grid.size - 1) for river in rivers]
    return [grid.extent * (_SOURCE_WIDTH + _WIDENING * np.sqrt(length)) for length in lengths]
