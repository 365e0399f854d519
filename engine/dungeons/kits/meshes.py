"""The files of the pieces that a kit is to be made from."""

from pathlib import Path

from ...errors import InputError
from ...meshes.formats import OBJ_SUFFIX, is_mesh_file
from ...model.kit import MAX_MODULES

MAX_TRIANGLES = 500_000


def piece_files(folder: Path) -> dict[str, Path]:
    """By the name of the module that each becomes. A piece that comes in both formats is taken as glTF."""
    files: dict[str, Path] = {}
    for file in sorted(file for file in folder.iterdir() if is_mesh_file(file) and file.name[0] != "."):
        if file.stem not in files or file.suffix.lower() != OBJ_SUFFIX:
            files[file.stem] = file
    if not files:
        raise InputError(f"There are no .glb, .gltf or .obj files in {folder}.")
    if len(files) > MAX_MODULES:
        raise InputError(f"{folder} has {len(files):,} pieces, past the limit of {MAX_MODULES}.")
    return files
