"""The files of the pieces that a kit is to be made from."""

from pathlib import Path

from ...documents import Malformed, from_json
from ...errors import InputError
from ...files import MEGABYTE
from ...json_files import read_json
from ...meshes.formats import GLTF_SUFFIXES, MESH_SUFFIXES, OBJ_SUFFIX
from ...model.tile_kit import MAX_TILES

MAX_TRIANGLES = 500_000
BLENDER_SUFFIXES = (".blend", ".fbx")
PIECES_FOLDER = "pieces"
INDEX_FILE = "levelsmith-pieces.json"
"""In a folder that we converted: each piece's file by its name, which may be no name for a file."""
_DEEPEST = 4
"""Of the folders within a download."""
_MOST_FOLDERS = 500


def source_files(folder: Path) -> list[Path]:
    """A download keeps its pieces in folders by format or by kind, so those are looked in if it has none of its own.

    It has the same pieces in each format, and we take the one that we read best.
    """
    if own := _files_in([folder], MESH_SUFFIXES):
        return own
    folders, level = [folder], [folder]
    for _ in range(_DEEPEST):
        inner = (
            one for parent in level for one in sorted(parent.iterdir()) if one.is_dir() and one.name[0] not in "._"
        )
        level = list(inner)[:_MOST_FOLDERS]
        folders += level
    kinds = GLTF_SUFFIXES, (OBJ_SUFFIX,), *((suffix,) for suffix in BLENDER_SUFFIXES)
    files = next(filter(None, (_files_in(folders, suffixes) for suffixes in kinds)), [])
    return _within_limit(files, folder)


def piece_files(folder: Path) -> dict[str, Path]:
    """By the name of each piece. One that comes in both formats is taken as glTF."""
    if (folder / INDEX_FILE).is_file():
        try:
            index = from_json(dict[str, str], read_json(folder / INDEX_FILE, MEGABYTE))
        except Malformed:
            raise InputError(f"{folder / INDEX_FILE} is damaged; read the kit from its .blend again.") from None
        return {name: folder / file for name, file in index.items()}
    files: dict[str, Path] = {}
    for file in source_files(folder):
        if file.stem not in files or file.suffix.lower() != OBJ_SUFFIX:
            files[file.stem] = file
    if not files:
        raise InputError(f"There are no .glb, .gltf or .obj files in {folder}, nor any .blend or .fbx.")
    _within_limit(list(files.values()), folder)
    return files


def _files_in(folders: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    files = (file for folder in folders for file in sorted(folder.iterdir()))
    return [file for file in files if file.suffix.lower() in suffixes and file.name[0] != "." and file.is_file()]


def _within_limit(files: list[Path], folder: Path) -> list[Path]:
    if len(files) > MAX_TILES:
        raise InputError(f"{folder} has {len(files):,} pieces, past the limit of {MAX_TILES:,}.")
    return files
