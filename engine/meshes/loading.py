"""Meshes from a glTF or OBJ file."""

from pathlib import Path

from ..arrays import Floats
from ..errors import InputError
from .formats import GLTF_SUFFIXES, OBJ_SUFFIX
from .gltf.scene import read_gltf
from .limits import MAX_TRIANGLES, checked_triangles
from .model import MeshFile
from .obj import read_obj


def load_meshes(path: Path, limit: int = MAX_TRIANGLES) -> MeshFile:
    """A file with more triangles than `limit` is refused."""
    suffix = path.suffix.lower()
    if suffix not in (*GLTF_SUFFIXES, OBJ_SUFFIX):
        raise InputError(f"{path.name} is not a kind of mesh that can be read; export it as .glb, .gltf or .obj.")
    try:
        return read_obj(path, limit) if suffix == OBJ_SUFFIX else read_gltf(path, limit)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def read_triangles(path: Path) -> Floats:
    """(N, 3, 3), with every instance in its place."""
    return checked_triangles(path.name, load_meshes(path).geometry().triangles(), MAX_TRIANGLES)
