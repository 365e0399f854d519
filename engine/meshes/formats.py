"""The kinds of file that hold meshes."""

from pathlib import Path

GLTF_SUFFIXES = (".glb", ".gltf")
OBJ_SUFFIX = ".obj"
MESH_SUFFIXES = (*GLTF_SUFFIXES, OBJ_SUFFIX)


def is_mesh_file(path: Path) -> bool:
    return path.suffix.lower() in MESH_SUFFIXES
