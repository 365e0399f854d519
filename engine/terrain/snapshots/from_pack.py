"""A terrain whose files are in the .blend: those files, with what the artist has since done to the mesh."""

import dataclasses

import numpy as np

from ...notes import Note
from ..checking import sculpt_notes
from ..export import ExportLayers
from ..grid import picked, resized
from ..layers import COLOUR, MASK_PREFIX, Layers, Paint
from ..model import Terrain
from ..result import TerrainResult
from ..scenery.slots import PAINT_PREFIX, SLOTS, UNPAINTED
from ..settings import BROKEN_BY_SCULPT
from ..surface import dress
from .sampling import MeshRasters
from .snapshot import NOT_STORED

_ROUNDING = 1e-6
"""A height that differs by less than this share of the extent has only been through single precision."""


class TerrainFromPack:
    """A mesh may be coarser than its terrain. Only its changes are taken, so the finer detail stays."""

    def __init__(self, terrain: Terrain, result: TerrainResult, mesh: MeshRasters | None, notes: list[Note]) -> None:
        self._terrain = terrain
        self.result = result
        self._mesh = mesh
        self.notes = notes
        self.grid = terrain.grid
        self._sculpt = _sculpt(terrain, mesh) if mesh else None
        self.height = terrain.height if self._sculpt is None else terrain.height + resized(self._sculpt, self.grid.size)
        self.water = terrain.water_at(self.height)

    def layers(self) -> Layers:
        """Those that it was generated with, and what has been sculpted and painted since."""
        return self._new_layers(ExportLayers.of(self._terrain, dress(self._terrain))).after(self._terrain.layers)

    def checked_notes(self) -> list[Note]:
        """The result's, with the rules that the sculpting breaks as it stands now."""
        if self._sculpt is None:
            return self.result.notes
        standing = dataclasses.replace(self._terrain, height=self.height, water=self.water)
        # A terrain of the first release has steep roads, which is no fault of the sculpting.
        earlier = () if self._terrain.layers else {note.text.partition(":")[0] for note in sculpt_notes(self._terrain)}
        broken = [note for note in sculpt_notes(standing) if note.text.partition(":")[0] not in earlier]
        return [*broken, *(note for note in self.result.notes if note.code != BROKEN_BY_SCULPT)]

    def for_export(self) -> tuple[ExportLayers, TerrainResult]:
        generated = ExportLayers.of(self._terrain, dress(self._terrain))
        new = self._new_layers(generated)
        exported = dataclasses.replace(
            generated,
            height=self.height,
            waters=self._terrain.waters_over(self.water),
            masks={name: new.painted(MASK_PREFIX + name, mask) for name, mask in generated.masks.items()},
            colours=new.painted(COLOUR, generated.colours),
            edits=new.after(self._terrain.layers),
        )
        notes = [*self.checked_notes(), *self.notes]
        if self._mesh and (self._mesh.colours is None or not self._mesh.masks.keys() >= generated.masks.keys()):
            text = "The ground has lost its Colour or a mask as a vertex attribute; that is exported as generated."
            notes.append(Note(NOT_STORED, text))
        return exported, dataclasses.replace(self.result, notes=notes)

    def _new_layers(self, generated: ExportLayers) -> Layers:
        if self._mesh is None:
            return Layers()
        pairs = {MASK_PREFIX + name: (mask, self._mesh.masks.get(name)) for name, mask in generated.masks.items()}
        paints = {}
        for name, (before, now) in (pairs | {COLOUR: (generated.colours, self._mesh.colours)}).items():
            if now is not None and (is_painted := now != picked(before, len(now))).any():
                paints[name] = Paint(now, is_painted.any(axis=2) if now.ndim == 3 else is_painted)
        earlier = self._terrain.layers.paints if self._terrain.layers else {}
        for name in (PAINT_PREFIX + slot for slot in SLOTS):
            # A slot's mask holds all that was ever painted. One that has been deleted wipes off the earlier layer.
            if name in self._mesh.masks or name in earlier:
                mask = self._mesh.masks.get(name, np.full(self._mesh.height.shape, UNPAINTED, np.uint8))
                paints[name] = Paint(mask, np.ones(mask.shape, bool))
        return Layers(self._sculpt, paints)


def _sculpt(terrain: Terrain, mesh: MeshRasters) -> np.ndarray | None:
    change = mesh.height - resized(terrain.height, len(mesh.height))
    change[np.abs(change) < _ROUNDING * terrain.grid.extent] = 0
    return change.astype(np.float32) if change.any() else None
