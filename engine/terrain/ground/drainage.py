"""Flow routing that finds the way out of every hollow (Cordonnier and others, 2019), with fastscapelib."""

import fastscapelib
import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid


class Drainage:
    """Water runs to the lowest of eight neighbours, and ends in `water`, or at the map's edges if they are open."""

    def __init__(self, grid: SampleGrid, water: Mask, has_open_edges: bool = True) -> None:
        self.grid = grid
        self.outlets = water.copy()
        if has_open_edges:
            self.outlets[[0, -1]] = self.outlets[:, [0, -1]] = True
        self._raster = fastscapelib.RasterGrid([grid.size] * 2, [grid.cell] * 2, fastscapelib.NodeStatus.FIXED_VALUE)
        self._flow = fastscapelib.FlowGraph(
            self._raster, [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()]
        )
        # Open water takes no part, which halves the work on a map of islands.
        open_water = ndimage.minimum_filter(self.outlets, 3)
        self._flow.mask = open_water
        self._flow.base_levels = np.flatnonzero(self.outlets & ~open_water).tolist()

    def route(self, height: Floats, generator: np.random.Generator) -> Floats:
        """The share of the map that drains through each sample."""
        # On an even slope, eight directions make straight gullies; a little noise lets water wander.
        slope = np.hypot(*np.gradient(height))
        jitter = (0.3 * slope + 1e-3 * self.grid.cell) * generator.uniform(-1, 1, height.shape)
        self._flow.update_routes(height + jitter)
        return self._flow.accumulate(1.0) / self.grid.extent**2

    def receivers(self) -> Ints:
        """For each sample, flattened, the one that it drains to."""
        return self._flow.impl().receivers[:, 0].astype(np.intp)
