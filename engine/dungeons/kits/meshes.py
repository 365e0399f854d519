"""The triangles of the pieces that a kit is to be made from."""

from pathlib import Path

from ...errors import InputError
from ...maps.geometry.settings import GLTF_SUFFIXES
from ...model.kit import MAX_MODULES

MAX_TRIANGLES = 500_000


def gltf_files(folder: Path) -> dict[str, Path]:
    """By the name of the module that each becomes."""
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in GLTF_SUFFIXES and file.name[0] != ".")
    if not files:
        raise InputError(f"There are no .glb or .gltf files in {folder}.")
    if len(files) > MAX_MODULES:
        raise InputError(f"{folder} has {len(files):,} glTF files, past the limit of {MAX_MODULES}.")
    return {file.stem: file for file in files}
