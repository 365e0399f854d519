"""Regions as cells of a grid, such that nesting and separation hold cell by cell."""

import math

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Ints, Mask, ranges
from ...errors import InputError
from ..grid import SampleGrid, Window
from ..rules.graph import RegionGraph
from ..settings import MAX_SIZE

_FEWEST_CELLS = 4


def covered(outline: shapely.Polygon, grid: SampleGrid, window: Window) -> Mask:
    """The samples inside an outline, by counting its crossings along each row."""
    cells = grid.to_cells(shapely.get_coordinates(outline.exterior)) - [window[0].start, window[1].start]
    height, width = (part.stop - part.start for part in window)
    tail, head = cells[:-1], cells[1:]
    first, last = np.clip(np.ceil(np.sort([tail[:, 0], head[:, 0]], axis=0)), 0, height).astype(int)
    edge, rows = np.repeat(np.arange(len(tail)), last - first), ranges(first, last - first)
    share = (rows - tail[edge, 0]) / (head[edge, 0] - tail[edge, 0])
    columns = np.clip(np.ceil(tail[edge, 1] + share * (head[edge, 1] - tail[edge, 1])), 0, width).astype(int)
    crossings = np.zeros((height, width + 1), bool)
    np.logical_xor.at(crossings, (rows, columns), True)
    return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def region_cells(graph: RegionGraph, outlines: list[shapely.Polygon], grid: SampleGrid) -> Ints:
    """The innermost region of each sample. Each is one piece, ringed by its parent's own cells."""
    ids = np.zeros((grid.size, grid.size), np.int32)
    for region in graph.regions[1:]:
        window = grid.window(outlines[region.id].bounds, 2 * grid.cell)
        leaves_map = max(map(abs, outlines[region.id].bounds)) >= grid.extent / 2
        on_map = outlines[region.id] & outlines[0] if leaves_map else outlines[region.id]
        free = ndimage.minimum_filter(ids[window] == region.parent, 3, mode="nearest" if leaves_map else "constant")
        labels, count = ndimage.label(covered(outlines[region.id], grid, window) & free)
        sizes = np.bincount(labels.ravel(), minlength=2)[1:]
        if not count or sizes.max() < max(_FEWEST_CELLS, 0.4 * on_map.area / grid.cell**2):
            raise too_coarse(grid, outlines, f"{region.name} would be lost")
        around = ndimage.label(labels != sizes.argmax() + 1)[0]
        body = ~np.isin(around, np.setdiff1d(np.concatenate([*around[[0, -1]], *around.T[[0, -1]]]), 0))
        if (body & ~free).any():
            raise too_coarse(grid, outlines, f"{region.name} would close around its neighbour")
        ids[window][body] = region.id
    if not (ids == 0).any():
        raise too_coarse(grid, outlines, f"{graph.regions[0].name} would be lost")
    return ids


def rough_cells(outlines: list[shapely.Polygon], grid: SampleGrid) -> Ints:
    """The same on a grid that may be too coarse. Neighbours may meet, and a tiny region takes its nearest cell."""
    ids = np.zeros((grid.size, grid.size), np.int32)
    for region, outline in list(enumerate(outlines))[1:]:
        window = grid.window(outline.bounds, grid.cell)
        inside = covered(outline, grid, window)
        ids[window][inside] = region
        if not inside.any():
            cell = grid.to_cells(shapely.get_coordinates(outline.representative_point())).round()
            ids[tuple(cell.clip(0, grid.size - 1).astype(int)[0])] = region
    return ids


def among(ids: Ints, regions: range) -> Mask:
    return (ids >= regions.start) & (ids < regions.stop)


def too_coarse(grid: SampleGrid, outlines: list[shapely.Polygon], consequence: str) -> InputError:
    needed = max(7 * grid.extent / math.sqrt(min(shapely.area(outlines))), 1.5 * grid.size)
    size = 2 ** math.ceil(math.log2(needed)) + 1
    advice = f"use a size of {size} or more" if size <= MAX_SIZE else "make the smallest regions larger"
    return InputError(f"The resolution is too low: at {grid.size} samples {consequence}; {advice}.")


def innermost_cell(ids: Ints, region: int, window: Window) -> tuple[int, int]:
    """The region's own cell that lies deepest within it, or near enough."""
    stride = max(1, max(part.stop - part.start for part in window) // 128)
    own = ids[window][::stride, ::stride] == region
    if not own.any():
        stride, own = 1, ids[window] == region
    depth = ndimage.distance_transform_edt(np.pad(own, 1))[1:-1, 1:-1]
    row, column = np.unravel_index(depth.argmax(), own.shape)
    return window[0].start + stride * int(row), window[1].start + stride * int(column)
