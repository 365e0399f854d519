"""The triangles of the pieces that a kit is to be made from."""

from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...files import MEGABYTE, check_file
from .model import MAX_MODULES

GLTF_SUFFIXES = (".glb", ".gltf")
MAX_TRIANGLES = 500_000


def gltf_files(folder: Path) -> dict[str, Path]:
    """By the name of the module that each becomes."""
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in GLTF_SUFFIXES and file.name[0] != ".")
    if not files:
        raise InputError(f"There are no .glb or .gltf files in {folder}.")
    if len(files) > MAX_MODULES:
        raise InputError(f"{folder} has {len(files):,} glTF files, past the limit of {MAX_MODULES}.")
    return {file.stem: file for file in files}


def gltf_triangles(path: Path) -> Floats:
    """(N, 3, 3), with Z up."""
    import trimesh

    check_file(path, 256 * MEGABYTE)
    try:
        scene = trimesh.load_scene(path, file_type=path.suffix.lower()[1:], skip_materials=True, process=False)
        parts = [part.triangles for part in scene.dump() if isinstance(part, trimesh.Trimesh)]
    # trimesh has no error of its own, and a damaged file may raise anything.
    except Exception as error:
        raise InputError(f"{path.name} cannot be read as glTF ({str(error)[:80]}); export it again.") from None
    triangles = np.concatenate([np.empty((0, 3, 3)), *parts])[..., [0, 2, 1]] * [1, -1, 1]
    if len(triangles) and not triangles.any():
        raise InputError(f"{path.name} has compressed meshes; export it without compression.")
    return checked_triangles(path.name, triangles)


def checked_triangles(name: str, triangles: Floats) -> Floats:
    if len(triangles) > MAX_TRIANGLES:
        raise InputError(f"{name} has {len(triangles):,} triangles, past the limit of {MAX_TRIANGLES:,}.")
    if not np.isfinite(triangles).all():
        raise InputError(f"{name} has vertices that are not numbers; export it again.")
    return triangles
