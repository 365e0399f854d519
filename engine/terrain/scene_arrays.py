"""What a Blender scene needs of a terrain, as plain arrays."""

from typing import Any

import numpy as np
import shapely

from ..arrays import Floats
from .grid import SampleGrid, picked, resized
from .ground.grading import ROAD_WIDTH
from .ground.lines import smoothed
from .layout.free_space import largest_body
from .model import Terrain
from .settings import LARGEST_MESH
from .surface import Surface, densities


def scene_arrays(terrain: Terrain, surface: Surface) -> dict[str, Any]:
    """Lines are (N, 4): x, y, z and half-width. They lie end to end, with their lengths beside them."""
    grid, size = terrain.grid, min(terrain.grid.size, LARGEST_MESH)
    arrays: dict[str, Any] = {"height": resized(terrain.height, size), "colours": picked(surface.colours, size)}
    arrays["masks"] = np.stack([picked(mask, size) for mask in surface.masks.values()])
    arrays["mask_names"] = list(surface.masks)
    for thing, density in densities(terrain, surface).items():
        if density.any():
            arrays[f"density_{thing}"] = (255 * picked(density, size).clip(0, 1)).astype(np.uint8)

    lift = 2e-4 * grid.extent
    lines: dict[str, list[Floats]] = {"roads": [], "bridges": [], "rivers": [], "waters": []}
    for number, road in enumerate(terrain.roads):
        half_width = ROAD_WIDTH * grid.extent / 2.6
        # Ribbons that coincide render black where roads share a way.
        lines["roads"].append(_draped(terrain, road.path, lift * (1 + number % 16 / 20), half_width))
        for first, last in road.bridges:
            margin = int(2.5 * half_width / grid.cell) + 1
            deck = _draped(terrain, road.path[max(first - margin, 0) : last + margin + 1], lift, 1.3 * half_width)
            along = np.linspace(0, 1, len(deck))
            deck[:, 2] = (
                np.interp(along, [0, 1], deck[[0, -1], 2]) + (1 + number % 16 / 20 + 3 * np.sin(np.pi * along)) * lift
            )
            lines["bridges"].append(deck)
    for river in terrain.rivers:
        line = _draped(terrain, river.path[: river.own + 1], lift / 2, 0)
        line[:, 2] = np.minimum.accumulate(line[:, 2])
        line[:, 3] = np.interp(np.linspace(0, 1, len(line)), np.linspace(0, 1, river.own), river.widths / 2)
        lines["rivers"].append(line)
    surfaces = [region for region in terrain.levels if terrain.graph.regions[region].parent not in terrain.levels]
    for region in surfaces:
        outline = terrain.layout.outlines[region]
        if region:
            wider = outline.buffer(0.6 * grid.cell, quad_segs=2).simplify(grid.cell / 4)
            outline = largest_body(wider & terrain.layout.outlines[0]) or outline
        ring = shapely.get_coordinates(shapely.orient_polygons(outline).exterior)[:-1]
        lines["waters"].append(np.column_stack([ring, np.full(len(ring), terrain.levels[region]), np.zeros(len(ring))]))
    arrays["water_regions"] = surfaces
    for name, listed in lines.items():
        arrays[name], arrays[f"{name}_lengths"] = np.concatenate([np.empty((0, 4)), *listed]), list(map(len, listed))
    return arrays


def _draped(terrain: Terrain, path: np.ndarray, lift: float, half_width: float) -> Floats:
    grid: SampleGrid = terrain.grid
    step = max(grid.cell, grid.extent / 1024)
    points = smoothed(grid.to_metres(path), step, step)
    return np.column_stack([points, grid.sample(terrain.height, points) + lift, np.full(len(points), half_width)])
