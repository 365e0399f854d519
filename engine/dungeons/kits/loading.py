"""A kit from its file, or proposed from a folder of glTF or OBJ files or an archive of triangles."""

import dataclasses
import zipfile
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...meshes.formats import is_mesh_file
from ...meshes.limits import checked_triangles
from ...model.kit import Kit
from ...notes import Note, Subject
from ...progress import Progress, portion, silent
from ..tiles.tile_file import with_corrections
from .kit_file import KIT_FILE, read_kit, read_kit_with_notes
from .meshes import MAX_TRIANGLES, has_pieces, piece_files


def is_kit_file(path: Path) -> bool:
    return not path.is_dir() and path.suffix != ".npz"


def kit_path(path: Path) -> Path:
    """A folder that `levelsmith kit` wrote stands for its kit file."""
    return path / KIT_FILE if (path / KIT_FILE).is_file() and not has_pieces(path) else path


def load_kit(path: Path | str, progress: Progress = silent, pieces: str = "auto") -> tuple[Kit, list[Note]]:
    """The kit, and notes on what was guessed. An archive has `names`, and each piece's triangles under its number.

    `pieces` says whether a folder holds `tiles` or `rooms`.
    """
    path = kit_path(Path(path))
    if is_mesh_file(path) and not path.is_dir():
        raise InputError(f"{path.name} is one piece; choose the folder that holds the kit's pieces.")
    if is_kit_file(path):
        return read_kit_with_notes(path)
    try:
        if path.is_dir():
            return _from_folder(path, pieces, progress)
        with np.load(path) as archive:
            names = archive["names"].tolist()
            meshes = {
                name: checked_triangles(name, archive[str(number)], MAX_TRIANGLES) for number, name in enumerate(names)
            }
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None
    from .proposing import propose_kit

    return propose_kit(meshes, progress)


def corrected(kit: Kit, earlier: Path) -> tuple[Kit, list[Note]]:
    """With the corrections of this file, if it is an earlier reading of the same tiles."""
    before = read_kit(earlier).tiles if kit.tiles and earlier.is_file() else None
    if kit.tiles is None or before is None:
        return kit, []
    names = {tile.name for tile in kit.tiles.tiles}
    if 2 * sum(tile.name in names for tile in before.tiles) < len(before.tiles):
        return kit, []
    lost = [tile.name for tile in before.tiles if tile.use != tile.guess and tile.name not in names]
    text = f"These pieces had corrections, and are no longer in the folder: {', '.join(lost[:8])}."
    notes = [Note("corrections-lost", text, [Subject("prop", name) for name in lost])] if lost else []
    return dataclasses.replace(kit, tiles=with_corrections(kit.tiles, before)), notes


def _from_folder(folder: Path, pieces: str, progress: Progress) -> tuple[Kit, list[Note]]:
    from ..tiles.sorting.sorter import sorted_tiles

    files = piece_files(folder)
    tiles = None if pieces == "rooms" else sorted_tiles(files, pieces == "tiles", portion(progress, 0, 0.6))
    if tiles:
        return corrected(Kit((), (), folder.resolve().name, str(folder.resolve()), tiles), folder / KIT_FILE)
    if pieces == "tiles":
        raise InputError(f"No piece of {folder.name} is a wall; tiles need one that is upright and has no holes.")
    from .proposing import kit_from_folder

    return kit_from_folder(folder, portion(progress, 0.6, 1))
