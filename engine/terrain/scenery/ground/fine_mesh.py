"""The finer mesh that takes the place of the grid's cells along roads, rivers and shores.

Rows of vertices follow each of those lines, and a Delaunay triangulation joins them to the grid's own. No new vertex
comes within half a cell of the rim, so the rim's edges are among the triangulation's, and the two meshes meet exactly.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, Mask, as_points, cross
from ..land import Land
from .tracks import Beside, Tracks
from .triangulation import Triangulation
from .waters import BANK_WIDTH, Waters
from .ways import SIDE_SLOPE, VERGE, is_borne, way_rows, with_ways

WET = 0.005
"""Metres of depth."""
_APART = 0.25
"""Metres. Of two vertices that are nearer than this, one is left out."""
_SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


@dataclass(frozen=True)
class Hole:
    """A square that is left open."""

    middle: complex
    facing: complex
    half_width: float

    def outline(self) -> Floats:
        shares = np.linspace(0, 1, 6, endpoint=False)[:, None]
        ring = self.middle + self.facing * self.half_width * (_SQUARE + shares * (np.roll(_SQUARE, -1) - _SQUARE))
        return np.column_stack([ring.real.ravel(), ring.imag.ravel()])

    def beyond(self, places: Floats) -> Floats:
        """How far outside it each is."""
        local = (as_points(places) - self.middle) / self.facing
        return np.maximum(np.abs(local.real), np.abs(local.imag)) - self.half_width


class Underfoot(NamedTuple):
    """The faces at some places."""

    height: Floats
    slope: Floats
    touches_water: Mask


class FineMesh:
    """`points` (V, 3) and `triangles` (T, 3) fill the cells that are marked in `is_fine` (size - 1, size - 1)."""

    def __init__(self, land: Land, waters: Waters, ways: Tracks, holes: list[Hole]) -> None:
        self.land = land
        self.waters = waters
        self._ways = ways
        self._holes = holes
        self._reach = VERGE + max(waters.fade, 2 * SIDE_SLOPE)
        rows = self._rows()
        self.is_fine = self._cells_around(rows)
        self.samples, is_rim = self._samples()
        """The grid's vertices that it has too, which are its first."""
        places = _without_twins(np.concatenate([self._places_of(self.samples), rows]), len(self.samples))
        self.is_rim = np.append(is_rim, np.zeros(len(places) - len(is_rim), bool))
        self.watered = waters.at(places, self._reach)
        self.way = ways.beside(places, self._reach)
        height = with_ways(self.watered, self.way, waters.fade)
        height[self.is_rim] = land.height.ravel()[self.samples[is_rim]]
        self.points = np.column_stack([places, height])
        self._triangulation = Triangulation(places, 2 * land.grid.cell + 4)
        self.triangles = self._kept_triangles()

    @cached_property
    def depths(self) -> Floats:
        """Of the water over each vertex. Beside water it is negative, down to -1 m."""
        depth = self.watered.level - self.points[:, 2]
        return np.where(self.watered.room < 0, depth, np.where(depth > WET, -1, depth)).clip(-1)

    @cached_property
    def slopes(self) -> Floats:
        """The rise for each metre, at each vertex."""
        corners = self.points[self.triangles]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        x, y, z = (np.bincount(self.triangles.ravel(), np.repeat(own, 3), len(self.points)) for own in normals.T)
        return np.hypot(x, y) / np.maximum(z, 1e-9)

    def surface(self, places: Floats) -> Underfoot:
        """At (N, 2) places, whether the faces there are the grid's or these."""
        grid = self.land.grid
        rows, down = self._along(-places[:, 1])
        columns, across = self._along(places[:, 0])
        # Each cell is split from north-west to south-east.
        is_upper = across > down
        first = self.land.height[rows, columns]
        last = self.land.height[rows + 1, columns + 1]
        third = self.land.height[rows + ~is_upper, columns + is_upper]
        height = first + (third - first) * np.maximum(down, across) + (last - third) * np.minimum(down, across)
        slope = np.hypot(third - first, last - third) / grid.cell
        fine = np.flatnonzero(self.is_fine[rows, columns])
        touches_water = np.zeros(len(places), bool)
        if len(fine):
            height[fine], slope[fine], touches_water[fine] = self._on_triangles(places[fine])
        return Underfoot(height, slope, touches_water)

    def room(self, places: Floats, reach: float) -> Floats:
        """The distance from the nearest water or way, up to `reach`."""
        land = self.land
        # Every edge lies in a fine cell, so only the places near those need measuring.
        cells = int(np.ceil((reach - BANK_WIDTH) / land.grid.cell - 0.5).clip(0))
        is_near = ndimage.maximum_filter(self.is_fine, 2 * cells + 1) if cells else self.is_fine
        room = np.where(land.nearest(land.waters, places) < 0, reach, -1.0)
        near = np.flatnonzero(is_near[self._cells_at(places)])
        water = self.waters.room(places[near], reach)
        room[near] = np.minimum(np.minimum(water, self._ways.beside(places[near], reach).edge), reach)
        return room

    def _along(self, metres: Floats) -> tuple[Ints, Floats]:
        """Which cell each is in, counted from the west or the north, and how far into it."""
        grid = self.land.grid
        cells = (metres / grid.cell + (grid.size - 1) / 2).clip(0, grid.size - 1)
        whole = np.minimum(cells.astype(np.intp), grid.size - 2)
        return whole, cells - whole

    def _cells_at(self, places: Floats) -> tuple[Ints, Ints]:
        return self._along(-places[:, 1])[0], self._along(places[:, 0])[0]

    def _rows(self) -> Floats:
        """Where lines overlap, a hole's vertices come before a way's, those before a river's, and a shore's last."""
        on_shores, on_rivers = self.waters.rows()
        on_ways, edges = way_rows(self._ways.all)
        on_ways = on_ways[(edges < 0) | (self._ways.beside(on_ways, self._reach).edge > edges - 0.2)]
        on_shores = on_shores[self.waters.rivers.beside(on_shores, BANK_WIDTH).edge > 0]
        on_waters = np.concatenate([on_rivers, on_shores])
        on_waters = on_waters[~_is_on(self._ways.beside(on_waters, VERGE))]
        rows = np.concatenate([on_ways, on_waters])
        rows = np.concatenate([*(hole.outline() for hole in self._holes), rows[self._beyond_holes(rows) > 0.5]])
        half = self.land.grid.extent / 2
        # A line that leaves the map ends on its border.
        rows = rows[np.abs(rows).max(axis=1, initial=0) < half + self.land.grid.cell / 4]
        return np.where(np.abs(rows) > half - _APART, np.sign(rows) * half, rows)

    def _cells_around(self, rows: Floats) -> Mask:
        """Those that are near a new vertex, or on a road, a river or a shore."""
        grid = self.land.grid
        is_touched = np.zeros(self.land.height.shape, bool)
        is_touched.ravel()[grid.samples_at(rows)] = True
        # A line may be wider than a cell, or take longer steps.
        margins = (
            (self._ways, VERGE + SIDE_SLOPE),
            (self.waters.rivers, BANK_WIDTH),
            (self.waters.shores, self.waters.band / 2),
        )
        for track, margin in ((track, margin) for tracks, margin in margins for track in tracks.all):
            is_touched.ravel()[grid.samples_at(track.probes(margin, 0.9 * grid.cell))] = True
        return is_touched[:-1, :-1] | is_touched[1:, :-1] | is_touched[:-1, 1:] | is_touched[1:, 1:]

    def _samples(self) -> tuple[Ints, Mask]:
        """Those that would dent a road or a river's edge are left out. The second array marks the rim."""
        padded = np.pad(self.is_fine, 1, "edge")
        cells = np.array([padded[:-1, :-1], padded[1:, :-1], padded[:-1, 1:], padded[1:, 1:]])
        samples = np.flatnonzero(cells.any(axis=0))
        is_rim = ~cells.all(axis=0).ravel()[samples]
        places = self._places_of(samples)
        way = self._ways.beside(places, VERGE)
        is_in_the_way = (_is_on(way) & (way.edge > -SIDE_SLOPE)) | (self._beyond_holes(places) < 0.5)
        is_in_the_way |= np.abs(self.waters.rivers.beside(places, BANK_WIDTH).edge) < BANK_WIDTH
        is_in_the_way |= np.abs(self.waters.shores.beside(places, 1).middle) < min(self.waters.band / 4, 3)
        is_kept = is_rim | ~is_in_the_way | (np.abs(places).max(axis=1, initial=0) > self.land.grid.extent / 2 - _APART)
        return samples[is_kept], is_rim[is_kept]

    def _places_of(self, samples: Ints) -> Floats:
        return self.land.grid.to_metres(np.column_stack(np.divmod(samples, self.land.grid.size)))

    def _beyond_holes(self, places: Floats) -> Floats:
        return np.min([np.full(len(places), np.inf), *(hole.beyond(places) for hole in self._holes)], axis=0)

    def _kept_triangles(self) -> Ints:
        triangles = self._triangulation.triangles()
        corners = as_points(self.points[:, :2])[triangles]
        middles = corners.mean(axis=1)
        places = np.column_stack([middles.real, middles.imag])
        has_area = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) > 1e-6
        return triangles[self.is_fine[self._cells_at(places)] & has_area & (self._beyond_holes(places) > 0)]

    def _on_triangles(self, places: Floats) -> Underfoot:
        triangles = self._triangulation.under(places)
        corners = self.points[triangles]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        gradients = -normals[:, :2] / np.maximum(normals[:, 2:], 1e-9)
        heights = corners[:, 0, 2] + ((places - corners[:, 0, :2]) * gradients).sum(axis=1)
        heights = heights.clip(corners[..., 2].min(axis=1), corners[..., 2].max(axis=1))
        return Underfoot(heights, np.hypot(*gradients.T), self.depths[triangles].max(axis=1) > WET)


def _without_twins(places: Floats, kept: int) -> Floats:
    """Of two that nearly coincide, the earlier stays; and so do the first `kept`."""
    is_twin = np.zeros(len(places), bool)
    is_twin[KDTree(places, balanced_tree=False).query_pairs(_APART, output_type="ndarray")[:, 1]] = True
    is_twin[:kept] = False
    return places[~is_twin]


def _is_on(way: Beside) -> Mask:
    return (way.edge < VERGE + _APART) & is_borne(way)
