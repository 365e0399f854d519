"""A terrain whose files are in the .blend: those files, with what the artist has since done to the mesh."""

import dataclasses

import numpy as np

from ...arrays import Floats, Mask
from ...notes import Note
from ..export import ExportLayers
from ..grid import picked, resized, resized_bytes
from ..result import TerrainResult
from ..surface import dress
from ..terrain import Terrain
from .sampling import MeshRasters
from .snapshot import NOT_STORED

_ROUNDING = 1e-6
"""A height that differs by less than this share of the extent has only been through single precision."""


class TerrainFromPack:
    """A mesh may be coarser than its terrain. Only its changes are taken, so the finer detail stays."""

    def __init__(self, terrain: Terrain, result: TerrainResult, mesh: MeshRasters | None, notes: list[Note]) -> None:
        self._terrain = terrain
        self._result = result
        self._mesh = mesh
        self.notes = notes
        self.grid = terrain.grid
        self.height = _sculpted(terrain, mesh.height) if mesh else terrain.height
        self.water = _water(terrain, self.height)

    def for_export(self) -> tuple[ExportLayers, TerrainResult]:
        layers = dataclasses.replace(ExportLayers.of(self._terrain, dress(self._terrain)), height=self.height)
        notes = [*self._result.notes, *self.notes]
        if mesh := self._mesh:
            masks = {name: _painted(mask, mesh.masks.get(name)) for name, mask in layers.masks.items()}
            layers = dataclasses.replace(layers, masks=masks, colours=_painted(layers.colours, mesh.colours))
            if mesh.colours is None or not mesh.masks.keys() >= masks.keys():
                text = "The ground has lost its Colour or a mask as a vertex attribute; that is exported as generated."
                notes.append(Note(NOT_STORED, text))
        return layers, dataclasses.replace(self._result, notes=notes)


def _sculpted(terrain: Terrain, mesh_height: Floats) -> Floats:
    change = mesh_height - resized(terrain.height, len(mesh_height))
    change[np.abs(change) < _ROUNDING * terrain.grid.extent] = 0
    return terrain.height + resized(change, terrain.grid.size) if change.any() else terrain.height


def _water(terrain: Terrain, height: Floats) -> Mask:
    """Ground that was raised out of a sea or lake is dry, and an island that was dug below it is wet."""
    levels: list[float] = []
    for region in terrain.graph.regions:
        around = -np.inf if region.parent is None else levels[region.parent]
        levels.append(terrain.levels.get(region.id, around))
    changed = height != terrain.height
    water = terrain.water.copy()
    water[changed] = height[changed] < np.array(levels)[terrain.regions[changed]]
    return water


def _painted(generated: np.ndarray, on_mesh: np.ndarray | None) -> np.ndarray:
    """Both are bytes. Fine detail is kept wherever the mesh is as it was made."""
    if on_mesh is None:
        return generated
    if on_mesh.shape == generated.shape:
        return on_mesh
    is_painted = on_mesh != picked(generated, len(on_mesh))
    if not is_painted.any():
        return generated
    size = len(generated)
    return np.where(picked(is_painted, size), resized_bytes(on_mesh, size), generated)
