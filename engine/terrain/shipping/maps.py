"""The maps beside the heights: the weight of each layer, slope, flow, water depth and holes."""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints
from ..grid import SampleGrid, picked, resized_bytes
from ..ground.drainage import Drainage
from ..scenery.gateways import hole_of
from ..scenery.ground.cover import road_cover
from ..scenery.ground.tracks import Beside, Tracks
from ..scenery.ground.ways import VERGE, is_borne
from ..scenery.land import DRY
from ..scenery.scenery import TerrainScenery
from ..scenery.slots import LAYERS

FLOW_DECADES = 6
"""Black drains a millionth of the map or less, and white all of it."""
DEPTH_STEPS_A_METRE = 100
_LARGEST_FLOW = 1025


class TerrainMaps:
    """Each has a row and a column for each of the grid's, with north at the top."""

    def __init__(self, scenery: TerrainScenery, grid: SampleGrid, height: Floats) -> None:
        self._scenery = scenery
        self._grid = grid
        self._height = height

    def weights(self) -> dict[str, np.ndarray]:
        """Bytes that add up to 255 in each sample."""
        size = self._grid.size
        layers = self._scenery.cover.layers
        left = np.full((size, size), 255, np.uint8)
        weights = {}
        for name in reversed(LAYERS[1:]):
            cover = self._roads() if name == "road" else resized_bytes((255 * layers[name]).astype(np.uint8), size)
            weights[name] = ((left.astype(np.uint16) * cover + 127) // 255).astype(np.uint8)
            left -= weights[name]
        return {LAYERS[0]: left} | dict(reversed(weights.items()))

    def slope(self) -> np.ndarray:
        """White is upright."""
        angles = np.arctan(np.hypot(*np.gradient(self._height, self._grid.cell)))
        return (angles * np.float32(255 / (np.pi / 2)) + np.float32(0.5)).astype(np.uint8)

    def flow(self) -> np.ndarray:
        land = self._scenery.land.at_most(_LARGEST_FLOW)
        drained = Drainage(land.grid, land.waters != DRY).route(land.height, land.rng(5))
        shades = (1 + np.log10(np.maximum(drained, 10.0**-FLOW_DECADES)) / FLOW_DECADES) * (land.waters == DRY)
        return resized_bytes((255 * shades.clip(0, 1)).astype(np.uint8), self._grid.size)

    def water_depth(self) -> np.ndarray:
        """In centimetres. A river's is that of its bed, which is finer than the height map."""
        land, size = self._scenery.land, self._grid.size
        # At another size, the shore falls between the samples, and the heights say where.
        waters = land.waters if size == land.grid.size else picked(ndimage.maximum_filter(land.waters, 3), size)
        depth = np.fmax(land.levels[waters] - self._height, 0)
        cells, river = self._near(self._scenery.waters.rivers, self._grid.cell)
        is_wet = river.edge < self._grid.cell / 2
        depth[cells] = np.where(is_wet, np.maximum(depth[cells], river.mark), depth[cells])
        return np.ceil(np.minimum(depth * DEPTH_STEPS_A_METRE, 65535)).astype("<u2")

    def holes(self) -> np.ndarray:
        """White where the ground is to be cut away for a gateway's stairs."""
        grid = self._grid
        holes = np.zeros((grid.size, grid.size), np.uint8)
        for hole in (hole_of(one) for one in self._scenery.land.entrances if one.stairs):
            cells, _, _ = grid.near(hole.outline(), 2 * hole.half_width + grid.cell)
            holes[cells] |= np.uint8(255) * (hole.beyond(grid.to_metres(np.transpose(cells))) < grid.cell / 2)
        return holes

    def _roads(self) -> np.ndarray:
        """A road that is narrower than a cell still shows."""
        cell = self._grid.cell
        cells, way = self._near(self._scenery.ways, VERGE + cell)
        cover = np.zeros((self._grid.size, self._grid.size), np.uint8)
        shares = np.maximum(road_cover(way.edge), np.clip(1.5 - np.abs(way.middle) / (0.7 * cell), 0, 1))
        cover[cells] = 255 * shares * is_borne(way)
        return cover

    def _near(self, tracks: Tracks, reach: float) -> tuple[tuple[Ints, ...], Beside]:
        """The samples near these tracks, with where each lies."""
        grid = self._grid
        is_near = np.zeros((grid.size, grid.size), bool)
        for track in tracks.all:
            is_near.ravel()[grid.samples_at(track.probes(reach + grid.cell, grid.cell / 2))] = True
        cells = np.nonzero(is_near)
        return cells, tracks.beside(grid.to_metres(np.transpose(cells)), reach)
