"""Props that are put together from tiles, as files that Blender can import."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..digests import digest
from ..meshes.gltf.writing import GltfWriter
from ..model.kit import Prop
from ..results import SCENE_FOLDER
from .prop_meshes import KitMeshes, add_nodes


def prop_file(folder: Path, prop: Prop) -> Path:
    """In a result's folder. A prop's name may hold anything, and so is no name for a file."""
    return folder / SCENE_FOLDER / "props" / f"{digest(prop.name)[:16]}.glb"


def write_prop_files(props: Iterable[Prop], kit_name: str, folder: Path) -> None:
    meshes = KitMeshes(kit_name)
    for prop in props:
        if prop.is_assembled:
            scene = GltfWriter()
            add_nodes(scene, list(meshes.of(prop).nodes), np.eye(4))
            prop_file(folder, prop).parent.mkdir(parents=True, exist_ok=True)
            scene.write(prop_file(folder, prop), prop.name)
