"""The files of the pieces that a kit is to be made from."""

from pathlib import Path

from ...errors import InputError
from ...meshes.formats import GLTF_SUFFIXES, OBJ_SUFFIX, is_mesh_file
from ...model.tile_kit import MAX_TILES

MAX_TRIANGLES = 500_000
_DEEPEST = 4
"""Of the folders within a download."""
_MOST_FOLDERS = 500


def has_pieces(folder: Path) -> bool:
    return bool(_mesh_files(folder))


def piece_files(folder: Path) -> dict[str, Path]:
    """By the name of each piece. One that comes in both formats is taken as glTF.

    A download keeps its pieces in folders by format or by kind, so those are looked in if it has none of its own.
    """
    found = _mesh_files(folder) or _in_subfolders(folder)
    files: dict[str, Path] = {}
    for file in found:
        if file.stem not in files or file.suffix.lower() != OBJ_SUFFIX:
            files[file.stem] = file
    if not files:
        raise InputError(f"There are no .glb, .gltf or .obj files in {folder}.")
    if len(files) > MAX_TILES:
        raise InputError(f"{folder} has {len(files):,} pieces, past the limit of {MAX_TILES:,}.")
    return files


def _mesh_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if is_mesh_file(file) and file.name[0] != "." and file.is_file())


def _in_subfolders(folder: Path) -> list[Path]:
    files: list[Path] = []
    level = [folder]
    for _ in range(_DEEPEST):
        inner = (
            one for parent in level for one in sorted(parent.iterdir()) if one.is_dir() and one.name[0] not in "._"
        )
        level = list(inner)[:_MOST_FOLDERS]
        files += [file for one in level for file in _mesh_files(one)]
    # The same pieces in another format may have other names.
    return [file for file in files if file.suffix.lower() in GLTF_SUFFIXES] or files
