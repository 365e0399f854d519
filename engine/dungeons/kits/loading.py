"""A kit from its file, or proposed from a folder of its pieces."""

import dataclasses
from pathlib import Path

from ...errors import InputError
from ...meshes.formats import is_mesh_file
from ...model.kit import Kit
from ...notes import Note, Subject
from ...progress import Progress, portion, silent
from ...results import RESULT_FILE
from ...studio import Studio
from ..tiles.tile_file import with_corrections
from .converting import converted, needs_blender
from .kit_file import KIT_FILE, read_kit, read_kit_with_notes
from .meshes import BLENDER_SUFFIXES, piece_files


def is_kit_file(path: Path) -> bool:
    return not path.is_dir() and path.suffix.lower() not in BLENDER_SUFFIXES


def kit_path(path: Path) -> Path:
    """A folder that `levelsmith kit` wrote stands for its kit file."""
    is_result = (path / KIT_FILE).is_file() and (path / RESULT_FILE).is_file()
    return path / KIT_FILE if is_result and not any(map(is_mesh_file, path.iterdir())) else path


def load_kit(
    path: Path | str, progress: Progress = silent, pieces: str = "auto", studio: Studio | None = None
) -> tuple[Kit, list[Note]]:
    """The kit, and notes on what was guessed. `pieces` says whether a folder holds `tiles` or `rooms`."""
    path = kit_path(Path(path))
    if is_mesh_file(path) and not path.is_dir():
        raise InputError(f"{path.name} is one piece; choose the folder that holds the kit's pieces.")
    if is_kit_file(path):
        return read_kit_with_notes(path)
    try:
        if not needs_blender(path):
            return _from_folder(path, pieces, progress)
        folder = converted(path, studio or Studio(), portion(progress, 0, 0.5))
        kit, notes = _from_folder(folder, pieces, portion(progress, 0.5, 1))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from None
    return dataclasses.replace(kit, name=path.resolve().stem), notes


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
