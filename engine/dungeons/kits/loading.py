"""A kit from its file, or proposed from a folder of glTF or OBJ files or an archive of triangles."""

import zipfile
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...meshes.formats import is_mesh_file
from ...meshes.limits import checked_triangles
from ...model.kit import Kit
from ...notes import Note
from ...progress import Progress, silent
from .kit_file import read_kit_with_notes
from .meshes import MAX_TRIANGLES


def is_kit_file(path: Path) -> bool:
    return not path.is_dir() and path.suffix != ".npz"


def load_kit(path: Path | str, progress: Progress = silent) -> tuple[Kit, list[Note]]:
    """The kit, and notes on what was guessed. An archive has `names`, and each piece's triangles under its number."""
    path = Path(path)
    if is_mesh_file(path) and not path.is_dir():
        raise InputError(f"{path.name} is one piece; choose the folder that holds the kit's pieces.")
    if is_kit_file(path):
        return read_kit_with_notes(path)
    from .proposing import kit_from_folder, propose_kit

    try:
        if path.is_dir():
            return kit_from_folder(path, progress)
        with np.load(path) as archive:
            names = archive["names"].tolist()
            meshes = {
                name: checked_triangles(name, archive[str(number)], MAX_TRIANGLES) for number, name in enumerate(names)
            }
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None
    return propose_kit(meshes, progress)
