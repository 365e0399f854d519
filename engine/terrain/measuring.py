"""How regions lie to each other on a terrain's rasters. A region includes what lies in it."""

import functools

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ..arrays import Floats, Ints, Mask
from .grid import SampleGrid, Window
from .ground.cells import among
from .rules.graph import RegionGraph
from .world import TOUCHING


def touching_distance(grid: SampleGrid) -> float:
    return max(TOUCHING, 2 * grid.cell) * (1 + 1e-9)


class RegionMeasures:
    def __init__(self, grid: SampleGrid, graph: RegionGraph, ids: Ints) -> None:
        self._grid, self._graph, self._ids = grid, graph, ids
        self._boxes = ndimage.find_objects(ids + 1, len(graph.regions))
        self.centroid = functools.cache(self._centroid)
        self._rim = functools.cache(self._rim_of)

    def cells(self, region: int, is_whole: bool = True) -> tuple[Window, Mask]:
        """Unless `is_whole`, only its own ground."""
        inner = self._graph.within(region) if is_whole else range(region, region + 1)
        boxes = [box for box in self._boxes[inner.start : inner.stop] if box]
        rows, columns = (
            slice(min(box[axis].start for box in boxes), max(box[axis].stop for box in boxes)) for axis in (0, 1)
        )
        return (rows, columns), among(self._ids[rows, columns], inner)

    def median(self, region: int, height: Floats) -> float:
        window, inside = self.cells(region)
        return float(np.median(height[window][inside]))

    def gap(self, first: int, second: int, is_literal: bool = True) -> float:
        """In metres. Unless `is_literal`, one that lies in the other is measured to the other's own ground."""
        is_nested = self._graph.are_nested(first, second)
        if is_nested and is_literal:
            return 0.0
        outer, inner = sorted((first, second))
        return float(self._rim(outer, not is_nested).query(self._rim(inner, True).data)[0].min()) * self._grid.cell

    def distance_to(self, region: int, cells: Ints) -> float:
        """From the nearest of these cells."""
        if among(self._ids[tuple(cells.T)], self._graph.within(region)).any() and region:
            return 0.0
        return float(self._rim(region, bool(region)).query(cells)[0].min()) * self._grid.cell

    def _centroid(self, region: int) -> complex:
        window, inside = self.cells(region)
        x, y = self._grid.axes(window)
        return complex(x @ inside.sum(axis=0), y @ inside.sum(axis=1)) / int(inside.sum())

    def _rim_of(self, region: int, is_whole: bool) -> KDTree:
        window, inside = self.cells(region, is_whole)
        return KDTree(
            np.argwhere(inside & ~ndimage.minimum_filter(inside, 3, mode="constant"))
            + np.array([window[0].start, window[1].start])
        )
