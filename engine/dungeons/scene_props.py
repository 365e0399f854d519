"""Modules and props that are put together from parts of files, as whole files that Blender can import."""

from pathlib import Path

import numpy as np

from ..digests import digest
from ..meshes.gltf.writing import GltfWriter
from ..model.kit import Kit, Module, Prop
from ..results import SCENE_FOLDER
from .prop_meshes import KitMeshes, add_nodes


def assembled_file(folder: Path, item: Module | Prop) -> Path:
    """In a result's folder. An item's name may hold anything, and so is no name for a file."""
    return folder / SCENE_FOLDER / "assembled" / f"{digest([type(item).__name__, item.name])[:16]}.glb"


def write_assembled(kit: Kit, folder: Path, is_kept: bool = False) -> None:
    """In a folder that `is_kept` for one kit and player, what is there already is right."""
    meshes = KitMeshes(kit.name)
    for item in kit.items:
        if item.is_assembled and not (is_kept and assembled_file(folder, item).is_file()):
            scene, path = GltfWriter(), assembled_file(folder, item)
            add_nodes(scene, list(meshes.of(item).nodes), np.eye(4))
            path.parent.mkdir(parents=True, exist_ok=True)
            scene.write(path, item.name)
