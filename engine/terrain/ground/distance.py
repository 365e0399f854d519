"""Signed distance to an outline, on any grid."""

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from ...arrays import Floats
from ..grid import SampleGrid, Window, resample, smoothstep
from .cells import covered

_LATTICE = 112
_DEPTH_AT_EDGE = 0.38


class Distance:
    """Metres from an outline, positive inside, out to `reach` beyond it. `depth` is the greatest."""

    def __init__(self, outline: shapely.Polygon, reach: float, extent: float, has_crest: bool = False) -> None:
        """With `has_crest`, a region that runs off the map is deepest some way inside it, and not at its edge."""
        self.outline, self.reach = outline, reach
        left, bottom, right, top = outline.bounds
        self._lattice = SampleGrid(int(_LATTICE * extent / (max(right - left, top - bottom) + 2 * reach)) + 2, extent)
        self._window = self._lattice.window(outline.bounds, reach + 2 * self._lattice.cell)
        inside = covered(outline, self._lattice, self._window)
        signed = np.where(
            inside, ndimage.distance_transform_edt(inside) - 0.5, 0.5 - ndimage.distance_transform_edt(~inside)
        )
        if has_crest:
            x, y = self._lattice.axes(self._window)
            to_edge = (extent / 2 - np.maximum(np.abs(x), np.abs(y[:, None]))) / self._lattice.cell
            signed = np.minimum(signed, 0.8 * to_edge + _DEPTH_AT_EDGE * signed.max())
        self._table = ndimage.gaussian_filter(signed * self._lattice.cell, 1.0)
        self.depth = max(float(self._table.max()), self._lattice.cell)

    def on(self, grid: SampleGrid, exact_edge: bool) -> tuple[Window, Floats]:
        """With `exact_edge`, zero falls on the outline itself, as a shore needs."""
        window = grid.window(self.outline.bounds, self.reach)
        ratio = grid.cell / self._lattice.cell
        rows, columns = (
            np.arange(part.start, part.stop) * ratio - origin.start
            for part, origin in zip(window, self._window, strict=True)
        )
        distance = resample(self._table, rows, columns)
        if exact_edge:
            band = 1.6 * self._lattice.cell
            near = np.nonzero(np.abs(distance) < band)
            points = grid.to_metres(np.column_stack(near) + np.array([window[0].start, window[1].start]))
            shore = shapely.get_coordinates(shapely.segmentize(self.outline.simplify(grid.cell / 4), grid.cell))
            exact = KDTree(shore, 32, balanced_tree=False).query(points, eps=0.05)[0]
            exact *= np.where(covered(self.outline, grid, window)[near], 1, -1)
            distance[near] += (exact - distance[near]) * smoothstep(1.6 - 1.6 * np.abs(distance[near]) / band)
        return window, distance
