"""A terrain as it stands in a scene, whichever release saved it. Nothing is generated."""

from typing import Protocol

from ...arrays import Floats, Mask
from ...errors import InputError
from ...notes import Note
from ..export import ExportLayers
from ..grid import SampleGrid
from ..layers import Layers
from ..result import TerrainResult
from ..world_file import parse_world
from .from_mesh import TerrainFromMesh
from .from_pack import TerrainFromPack
from .packing import unpack
from .sampling import MeshRasters, sample_mesh
from .snapshot import EDITS_LEFT_OUT, GROUND_FILLED, TerrainSnapshot


class StandingTerrain(Protocol):
    grid: SampleGrid
    height: Floats
    water: Mask
    notes: list[Note]
    """Where the heights and the water are not what the artist sees."""

    def for_export(self) -> tuple[ExportLayers, TerrainResult]: ...


def standing_terrain(snapshot: TerrainSnapshot) -> StandingTerrain:
    world = parse_world(snapshot.world, extent=snapshot.extent)
    mesh = sample_mesh(snapshot.mesh, world.climate.extent)
    notes = _edit_notes(snapshot, mesh)
    if snapshot.packed:
        return TerrainFromPack(*unpack(snapshot.packed), mesh, notes)
    if mesh is None:
        raise InputError(
            "This terrain was saved with no data but its mesh, which is gone or no longer covers the map; "
            "generate it again."
        )
    return TerrainFromMesh(snapshot, world, mesh, notes)


def layers_of(snapshot: TerrainSnapshot) -> Layers:
    """Empty for a terrain of the first release, in whose mesh the sculpting cannot be told from the ground."""
    standing = standing_terrain(snapshot) if snapshot.packed else None
    return standing.layers() if isinstance(standing, TerrainFromPack) else Layers()


def _edit_notes(snapshot: TerrainSnapshot, mesh: MeshRasters | None) -> list[Note]:
    if mesh is None:
        text = "The ground's mesh is gone or no longer covers the map, so the terrain is used as it was generated."
        return [Note(EDITS_LEFT_OUT, text)]
    notes = []
    if snapshot.is_edited:
        # Without packed files, the roads and rivers are read from their curves.
        others = "water, roads and rivers" if snapshot.packed else "water"
        text = (
            "Sculpting and painting of the ground are included; "
            f"its transform, modifiers and shape keys, and edits to the {others}, are not."
        )
        notes.append(Note(EDITS_LEFT_OUT, text))
    if mesh.filled:
        text = f"The mesh leaves {100 * mesh.filled:.2g}% of the map bare, which is filled from the nearest ground."
        notes.append(Note(GROUND_FILLED, text))
    return notes
