"""How well places on the artist's own ground suit a region, so that it is put where the ground need not change."""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Points, as_pairs
from ..grid import SampleGrid, blurred
from ..ties import Tie
from ..world import RegionType

_SIGHT_SAMPLES = 48
_EYE, _MAST = 2.0, 10.0


class Sites:
    """Each answer is in metres across the map, as a sketch weighs them."""

    def __init__(self, grid: SampleGrid, height: Floats) -> None:
        self._grid, self._height = grid, height
        self._relief = max(float(np.ptp(height)), 1e-6 * grid.extent)
        self._tables: dict[tuple[str, int], Floats] = {}

    def unfitness(self, kind: RegionType, radius: float, points: Points) -> Floats:
        key = kind.name, max(1, round(radius / self._grid.cell))
        if key not in self._tables:
            self._tables[key] = self._table(kind, key[1])
        return 0.1 * self._grid.extent * self._at(self._tables[key], points)

    def shortfall(self, tie: Tie, first: Points, second: Points) -> Floats:
        """For `above` and `sees`."""
        heights = self._at(self._height, first), self._at(self._height, second)
        if tie.relation == "above":
            lack = tie.amount - (heights[0] - heights[1])
        else:
            along = np.linspace(0.08, 0.92, _SIGHT_SAMPLES)[:, None]
            line = (heights[0] + _EYE) * (1 - along) + (heights[1] + _MAST) * along
            lack = (self._at(self._height, first + along * (second - first)) - line).max(axis=0)
        lack = lack if tie.holds else -lack
        return (lack / self._relief + 0.02 * (tie.relation == "above")) * self._grid.extent

    def _at(self, table: Floats, points: Points) -> Floats:
        return self._grid.sample(table, as_pairs(points.ravel())).reshape(points.shape)

    def _table(self, kind: RegionType, cells: int) -> Floats:
        """From 0 for the best place, to about 1."""
        height, window = self._height, 2 * cells + 1
        own = blurred(height, cells / 2)
        rise = (own - blurred(height, 3 * cells)) / self._relief
        if kind.relief.water or kind.relief.level or kind.traits.form == "flat":
            unevenness = (
                ndimage.maximum_filter(height, window) - ndimage.minimum_filter(height, window)
            ) / self._relief
            table = 3 * unevenness + (-4 if kind.traits.is_perched else 4 if kind.relief.water else 0) * rise
            if kind.landform == "sea":
                table = (own - own.min()) / self._relief
        elif kind.traits.is_highland:
            table = -own / self._relief - 3 * rise
        elif kind.traits.form == "trough":
            table = own / self._relief + 3 * rise
        elif kind.traits.form == "saddle":
            down, across = np.gradient(own)
            (along_rows, twist), along_columns = np.gradient(down), np.gradient(across, axis=1)
            saddle = twist**2 - along_rows * along_columns
            table = -saddle / max(saddle.max(), 1e-12) - own / self._relief
        else:
            table = np.zeros_like(height)
        return table - table.min()
