"""A layer for each band of height."""

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Ints, Mask
from ...threads import in_slices
from ..contours import cell_areas
from ..heights import Heights
from ..model import Layer, polygons_of
from .bands import Band
from .footing import Footing
from .fragments import TOP
from .outlines import CORNER_CUT, outline_of

_LAP, _LEAST_COLLAR = 6, 9
"""In cells: a layer's floor ends before the first, and can be walked at least as far as the second."""
_COLLAR, _BLOCK, _DETAIL = 0.5, 2.5, 1 / 18
"""As shares of the headroom."""


def walk_tolerance(headroom_in_cells: float) -> float:
    """How many cells the outline of the floor may stray from its cells."""
    return float(np.clip(0.8 * _DETAIL * headroom_in_cells, 0.8, 1.6))


class Layering:
    def __init__(self, footing: Footing, reached: Mask, eye: int, bands: list[Band]) -> None:
        self._footing, self._reached, self._eye = footing, reached, eye
        columns, treads = footing.columns, np.flatnonzero(reached)
        self._headroom = footing.headroom * columns.tick / columns.grid.cell
        self._by_height = treads[np.argsort(footing.heights[treads].astype(np.uint16), kind="stable")]
        self._heights = footing.heights[self._by_height]
        self._block = max(round(_BLOCK * self._headroom), 2 * _LEAST_COLLAR)
        self._tolerance = walk_tolerance(self._headroom)
        # Most spans are floors and ceilings that reach into no band's slab of air.
        is_air = np.zeros(TOP + 2, bool)
        for band in bands:
            is_air[max(band.lowest_eye + eye - 1, 0) : band.high + eye + 4] = True
        below = np.cumsum(is_air, dtype=np.int32)

        def in_the_air(some: slice) -> Ints:
            return some.start + np.flatnonzero(below[1:][columns.highs[some]] > below[columns.lows[some]])

        spans = np.concatenate(in_slices(in_the_air, len(columns.cells)))
        self._blocking = columns.cells[spans], columns.lows[spans], columns.highs[spans]

    def layer(self, band: Band) -> tuple[Layer, Ints]:
        """The layer, and the treads that are next to its own."""
        footing, columns, grid = self._footing, self._footing.columns, self._footing.columns.grid
        first, last = np.searchsorted(self._heights, [band.low, band.high + 1])
        treads, hops = self._with_collar(self._by_height[first:last], band)
        cells = footing.cells[treads]
        walk = outline_of(cells, grid, self._tolerance)
        see = self._clear_at_eye_height(cells, band)
        see = shapely.MultiPolygon([part for part in polygons_of(see) if part.intersects(walk)])
        elsewhere = outline_of(cells[hops >= _LAP], grid, 0.8).buffer(2 * grid.cell, join_style="mitre")
        floor = shapely.MultiPolygon(polygons_of((walk - elsewhere) & see))
        heights = Heights(grid, cells, columns.metres(footing.heights[treads]))
        feet = float(columns.metres(band.lowest_eye - 0.5)), float(columns.metres(band.high + 0.5))
        return Layer(walk, see, floor, heights, feet), treads[hops == 1]

    def _with_collar(self, own: Ints, band: Band) -> tuple[Ints, Ints]:
        """These treads and those a short way on, above and below, in order; and how many cells away each is."""
        footing, margin = self._footing, max(self._footing.headroom // 3 - 1, self._footing.step)
        found, hops = [own], np.zeros(len(self._reached), np.int16)
        hops[own] = 1
        for hop in range(max(round(_COLLAR * self._headroom), _LEAST_COLLAR)):
            beside = footing.links[:, found[-1]].ravel()
            beside = np.unique(beside[hops[beside] == 0])
            heights = footing.heights[beside]
            found.append(
                beside[self._reached[beside] & (heights >= band.low - margin) & (heights <= band.high + margin)]
            )
            hops[found[-1]] = hop + 2
        treads = np.sort(np.concatenate(found), kind="stable")
        return treads, hops[treads] - 1

    def _clear_at_eye_height(self, cells: Ints, band: Band) -> shapely.Geometry:
        """Near these cells, the plan less everything that reaches into the slab of air that the band's eyes are in."""
        columns, grid, block = self._footing.columns, self._footing.columns.grid, self._block
        near = np.zeros((columns.cells[-1] // grid.width // block + 3, grid.width // block + 3), bool)
        rows = cells // grid.width
        near[rows // block + 1, (cells - rows * grid.width) // block + 1] = True
        near = ndimage.binary_dilation(near, np.ones((3, 3), bool))
        corner = np.array([grid.origin.real, grid.origin.imag])
        plan = shapely.transform(
            shapely.union_all(cell_areas(near)), lambda points: corner + (points - 1) * block * grid.cell
        )

        solid, lows, highs = self._blocking
        solid = solid[(highs >= band.lowest_eye + self._eye - 2) & (lows <= band.high + self._eye + 2)]
        rows = solid // grid.width
        blocks = (rows // block + 1) * near.shape[1] + (solid - rows * grid.width) // block + 1
        solid = solid[near.take(blocks) & np.append(True, solid[1:] > solid[:-1])[: len(solid)]]
        # What simplifying may cut off is given back, within the room that the body leaves beside a wall.
        tolerance = float(
            np.clip(
                (self._footing.clearance - self._tolerance - 1 - CORNER_CUT) / 2,
                0.5,
                max(_DETAIL * self._headroom, 0.5),
            )
        )
        walls = outline_of(solid, grid, tolerance)
        return plan - walls.buffer((tolerance + CORNER_CUT) * grid.cell, join_style="mitre", mitre_limit=1.2)
