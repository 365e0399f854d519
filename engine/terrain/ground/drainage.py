"""Flow routing and stream-power erosion (Braun and Willett, 2013), with fastscapelib."""

import fastscapelib
import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid


class Drainage:
    """Water runs to the nearest of eight neighbours, and ends in `water` or at the map's edge."""

    def __init__(self, grid: SampleGrid, water: Mask) -> None:
        self.grid = grid
        self.outlets = water.copy()
        self.outlets[[0, -1]] = self.outlets[:, [0, -1]] = True
        self._raster = fastscapelib.RasterGrid([grid.size] * 2, [grid.cell] * 2, fastscapelib.NodeStatus.FIXED_VALUE)
        self._flow = fastscapelib.FlowGraph(
            self._raster, [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()]
        )
        # Open water takes no part, which halves the work on a map of islands.
        open_water = ndimage.minimum_filter(self.outlets, 3)
        self._flow.mask = open_water
        self._flow.base_levels = np.flatnonzero(self.outlets & ~open_water).tolist()

    def route(self, height: Floats, generator: np.random.Generator) -> tuple[Floats, Floats]:
        """The heights with their hollows filled, and the share of the map that drains through each sample."""
        # On an even slope, eight directions make straight gullies; a little noise lets water wander.
        slope = np.hypot(*np.gradient(height))
        jitter = (0.3 * slope + 1e-3 * self.grid.cell) * generator.uniform(-1, 1, height.shape)
        filled = self._flow.update_routes(height + jitter) - jitter
        return filled, self._flow.accumulate(1.0) / self.grid.extent**2

    def receivers(self) -> Ints:
        """For each sample, flattened, the one that it drains to."""
        return self._flow.impl().receivers[:, 0].astype(np.intp)

    def erode(self, height: Floats, strength: Floats, steps: int, generator: np.random.Generator) -> Floats:
        """`strength` is how readily each sample gives way. Hollows silt up, and sharp edges creep."""
        height = height.astype(float)
        eroder = fastscapelib.SPLEroder(self._flow, strength.astype(float), 0.4, 1.0, 1e-5)
        loose = np.minimum(strength / max(strength.max(), 1e-12), 1)
        for _ in range(steps):
            filled, drained = self.route(height, generator)
            height += 0.5 * loose * np.clip(ndimage.gaussian_filter(filled - height, 1.5), 0, 2e-4 * self.grid.extent)
            cut = eroder.erode(height, drained, self.grid.extent)
            height -= 0.35 * cut + 0.65 * ndimage.gaussian_filter(cut, 0.9) * loose
        return height.astype(np.float32)
