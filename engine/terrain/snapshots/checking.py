"""Whether the generator still gives the ground that a scene holds."""

import numpy as np

from ...notes import Note
from ...words import figure
from ..grid import resized
from ..model import Terrain
from .sampling import sample_mesh
from .snapshot import EDITS_LEFT_OUT, GENERATOR_CHANGED, TerrainSnapshot

_TOLERANCE = 1e-5
"""As a share of the extent: more than rounding, and far less than can be seen."""
_AGAIN = "Another size is generated again from the seed"
_ADVICE = "Set Samples to 0 to export what you see."


def differences(snapshot: TerrainSnapshot, packed: Terrain | None, generated: Terrain) -> list[Note]:
    """What an export at another size lacks. `generated` is from the snapshot's seed, at the snapshot's own size."""
    if packed:
        held = packed.height
    elif mesh := sample_mesh(snapshot.mesh, generated.grid.extent):
        held = mesh.height
    else:
        return [Note(GENERATOR_CHANGED, f"{_AGAIN}, and cannot be checked without the ground's mesh; it may differ.")]
    gap = float(np.abs(resized(generated.height, len(held)) - held).max())
    notes = []
    if gap > _TOLERANCE * generated.grid.extent:
        # A mesh alone does not tell sculpting from another generator.
        may_be_sculpted = snapshot.is_edited and not packed
        cause = "you sculpted it or the generator has changed" if may_be_sculpted else "the generator has changed"
        text = (
            f"The export is not the terrain in the scene: heights differ by up to {figure(gap)} m. "
            f"{_AGAIN}, and {cause}. {_ADVICE}"
        )
        notes.append(Note(GENERATOR_CHANGED, text))
    if snapshot.is_edited and not packed:
        notes.append(Note(EDITS_LEFT_OUT, f"{_AGAIN}, so your edits are not in the export. {_ADVICE}"))
    return notes
