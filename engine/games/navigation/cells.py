"""The cells of a fine grid on which the player's middle can be. A large level is measured tile by tile."""

import dataclasses
import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...maps.geometry.columns import columns_of
from ...maps.geometry.footing import Footing
from ...meshes.cutting import between, normals_of
from ...meshes.nearby import NearbyTriangles
from ...model.geometry import Geometry
from ...progress import Progress, silent
from ...threads import mapped
from ...words import figure
from ..player import Player

_CELLS_A_RADIUS = (6, 4, 3, 2)
"""The finest is taken that the level's size allows. A doorway loses up to one cell on each side."""
_USUAL_CELLS = 1e6
MOST_CELLS = 60e6
"""Of surfaces that face up, roofs included. The most takes about 4 GB."""
_TILE = 512
_TILE_MARGIN = 6
"""Cells beyond the player's radius, for the cracks and bevels that `Footing` looks across."""
_HEIGHT_BITS = 24
_MOST_COLUMNS = 2**19
_NO_CELLS: tuple[Ints, Ints, Floats] = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)


class TooLargeToBake(InputError):
    """The level has too much floor for a navmesh."""


@dataclass(frozen=True)
class WalkableCells:
    """Sorted by row, column and height. Cell (0, 0) has its low corner at `origin`."""

    origin: Floats
    size: float
    columns: Ints
    rows: Ints
    heights: Floats
    step: float

    def __len__(self) -> int:
        return len(self.heights)

    def centres(self, cells: Ints) -> Floats:
        """(N, 3)."""
        plan = self.origin[:2] + self.size * (np.column_stack([self.columns[cells], self.rows[cells]]) + 0.5)
        return np.column_stack([plan, self.heights[cells]])

    def around(self, point: Floats, reach: float) -> Ints:
        """Those in a square about it, at any height."""
        column, row = (point[:2] - self.origin[:2]) / self.size
        cells = reach / self.size + 1
        first, last = np.searchsorted(self.rows, np.array([row - cells, row + cells]).astype(self.rows.dtype))
        return first + np.flatnonzero(np.abs(self.columns[first:last] - column) <= cells)

    def only(self, kept: Mask | Ints) -> "WalkableCells":
        return dataclasses.replace(self, columns=self.columns[kept], rows=self.rows[kept], heights=self.heights[kept])

    @cached_property
    def keys(self) -> Ints:
        return (self.rows.astype(np.int64) * _MOST_COLUMNS + self.columns) << _HEIGHT_BITS | self._levels(self.heights)

    @cached_property
    def links(self) -> Ints:
        """(4, N + 1): the cell to the east, north, west and south. The last stands for none."""
        count = len(self)
        links = np.full((4, count + 1), count, np.int32)
        keys = np.append(self.keys, np.iinfo(np.int64).max)
        step = self._levels(self.origin[2:] + self.step)[0] + 1
        for side, offset in enumerate((1, _MOST_COLUMNS)):
            wanted = self.keys + (offset << _HEIGHT_BITS)
            other = np.searchsorted(keys, wanted - step)
            joined = np.flatnonzero(keys[other] <= wanted + step)
            links[side, joined] = other[joined]
            links[side + 2, other[joined]] = joined
        return links

    def _levels(self, heights: Floats) -> Ints:
        return ((heights - self.origin[2]) * (50 / self.size)).astype(np.int64)


def walkable_cells(solids: Geometry, player: Player, cell: float | None, progress: Progress = silent) -> WalkableCells:
    """Without a `cell` size, one is chosen."""
    nearby = NearbyTriangles(solids)
    low, high = nearby.bounds
    size = _cell_size(solids, high - low, player, cell)
    clearance = max(player.radius / size, 1.5)
    margin = math.ceil(clearance) + _TILE_MARGIN
    origin = np.floor(low) - [size / 2, size / 2, 2 * player.height]

    def cells_in(tile: tuple[int, ...]) -> tuple[Ints, Ints, Floats]:
        first = np.array(tile) * _TILE - margin
        corner = origin + np.append(first * size, 0)
        side = (_TILE + 2 * margin) * size
        triangles = nearby.within(corner, np.append(corner[:2] + side, high[2] + 1)) - np.append(corner[:2], 0)
        triangles = between(between(triangles, 0, 0, side), 1, 0, side)
        if not normals_of(triangles).any():
            return _NO_CELLS
        columns, rows, heights = _cells_of_tile(triangles, player, size, clearance)
        is_own = (np.minimum(columns, rows) >= margin) & (np.maximum(columns, rows) < margin + _TILE)
        return columns[is_own] + np.int32(first[0]), rows[is_own] + np.int32(first[1]), heights[is_own]

    tiles = _tiles_under(solids, origin, _TILE * size)
    found = [_NO_CELLS, *mapped(cells_in, tiles, progress, "Finding where the player can walk")]
    columns, rows, heights = map(np.concatenate, zip(*found, strict=True))
    cells = WalkableCells(origin, size, columns, rows, heights, player.step_height)
    return cells.only(np.argsort(cells.keys, kind="stable"))


def _cell_size(solids: Geometry, extent: Floats, player: Player, cell: float | None) -> float:
    area = 0.0
    for number, mesh in enumerate(solids.meshes):
        # A face's shadow is its normal's Z, and a matrix takes normals by its cofactors.
        linear = solids.matrices[solids.placed == number, :3, :3]
        ups = np.cross(linear[:, 0], linear[:, 1])
        # A solid has as much underside as top.
        area += float((np.abs(ups) @ np.abs(normals_of(mesh)).sum(axis=0)).sum()) / 4
    sizes = [cell] if cell else [player.radius / count for count in _CELLS_A_RADIUS]
    size = next((size for size in sizes if area / size**2 <= _USUAL_CELLS), sizes[-1])
    if area / size**2 > MOST_CELLS or extent[:2].max() / size > _MOST_COLUMNS / 2 or extent[2] / size > 2**18:
        raise TooLargeToBake(
            f"The level, {figure(extent[0])} × {figure(extent[1])} × {figure(extent[2])} m, is too large for a navmesh "
            f"with cells of {figure(size)} m; check its scale, leave out the sky and far ground, or set a cell size."
        )
    return size


def _tiles_under(solids: Geometry, origin: Floats, side: float) -> list[tuple[int, ...]]:
    if not len(solids.placed):
        return []
    spans = np.unique(((solids.boxes[:, :, :2] - origin[:2]) // side).astype(np.intp), axis=0)
    ranges = ([range(first, last + 1) for first, last in span.T] for span in spans)
    return sorted({tile for columns_and_rows in ranges for tile in itertools.product(*columns_and_rows)})


def _cells_of_tile(triangles: Floats, player: Player, size: float, clearance: float) -> tuple[Ints, Ints, Floats]:
    """For triangles whose X and Y are from the tile's corner."""
    # A grid is laid with a cell's middle on the level's least corner. A point at the tile's keeps all grids in line.
    anchor = np.tile([0, 0, triangles[0, 0, 2]], (1, 3, 1))
    shifted = np.concatenate([anchor, np.maximum(triangles - [size / 2, size / 2, 0], [0, 0, -np.inf])])
    settings = player.floors(size)
    columns = columns_of(shifted, settings, silent)
    footing = Footing(columns, settings, clearance + 1e-9)
    treads = np.flatnonzero(footing.room)
    places = columns.grid.centres(footing.cells[treads]) / size
    heights = columns.metres(footing.heights[treads])
    return np.rint(places.real).astype(np.int32), np.rint(places.imag).astype(np.int32), heights
