"""A Blender scene, as the add-on hands it to a job.

The snapshot has the nodes and their bare triangles, which are quick to take. The meshes themselves lie beside it in
a .blend, from which a child Blender writes their materials.
"""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..meshes.model import FileMesh, FileNode, Primitive
from ..notes import Note
from ..progress import Progress
from ..scratch import scratch_in
from ..studio import SAVED_FILE, Studio, StudioFailed

SNAPSHOT_SUFFIX = ".scene.npz"
MESHES_BLEND = "meshes.blend"
"""Each mesh in it has its `number`, as `meshes_of` counts them."""
MESHES_GLB = "meshes.glb"
RUN_FILE = "run.npy"
"""Beside a snapshot: (N, 3) places at which the player stood, in order."""


@dataclass(frozen=True)
class SceneSnapshot:
    name: str
    nodes: Sequence[FileNode]
    notes: Sequence[Note] = ()


def meshes_of(nodes: Sequence[FileNode]) -> list[FileMesh]:
    return list(dict.fromkeys(node.mesh for node in nodes if node.mesh))


def write_snapshot(snapshot: SceneSnapshot, path: Path) -> None:
    """Each of its meshes has one primitive."""
    nodes, meshes = snapshot.nodes, meshes_of(snapshot.nodes)
    numbers = {mesh: number for number, mesh in enumerate(meshes)}
    document = {
        "name": snapshot.name,
        "notes": [[note.code, note.text] for note in snapshot.notes],
        "meshes": [mesh.name for mesh in meshes],
        "nodes": [[one.name, one.parent, one.mesh and numbers[one.mesh], one.light, one.extras] for one in nodes],
    }
    arrays: dict[str, Any] = {"document": json.dumps(document), "matrices": [node.matrix for node in nodes]}
    for number, mesh in enumerate(meshes):
        arrays |= {f"points {number}": mesh.primitives[0].positions, f"corners {number}": mesh.primitives[0].corners}
    np.savez(path, **arrays)


def read_snapshot(path: Path) -> SceneSnapshot:
    with np.load(path) as arrays:
        document = json.loads(arrays["document"].item())
        meshes = [
            FileMesh(name, (Primitive(arrays[f"points {number}"], arrays[f"corners {number}"]),))
            for number, name in enumerate(document["meshes"])
        ]
        matrices = arrays["matrices"]
    nodes = [
        FileNode.at(name, matrix, parent, None if mesh is None else meshes[mesh], light, extras)
        for (name, parent, mesh, light, extras), matrix in zip(document["nodes"], matrices, strict=True)
    ]
    return SceneSnapshot(document["name"], nodes, [Note(*note) for note in document["notes"]])


def with_materials(
    nodes: Sequence[FileNode], beside: Path, scratch: Path, studio: Studio, progress: Progress
) -> tuple[Sequence[FileNode], list[Note]]:
    """The same nodes, with their meshes as Blender's own glTF exporter writes them."""
    from ..meshes.loading import load_meshes

    if not (beside / MESHES_BLEND).is_file():
        return nodes, []
    with scratch_in(scratch) as folder:
        try:
            order = {"meshes": str((beside / MESHES_BLEND).resolve())}
            list(studio.deliveries(order, [SAVED_FILE], folder, progress, "Reading the materials"))
        except StudioFailed as error:
            return nodes, [Note("no-materials", f"The level has no materials, since a second Blender failed: {error}.")]
        written = {node.name: node.mesh for node in load_meshes(folder / MESHES_GLB).nodes}
    dressed = {
        mesh: dataclasses.replace(written.get(str(number)) or mesh, name=mesh.name)
        for number, mesh in enumerate(meshes_of(nodes))
    }
    return [dataclasses.replace(node, mesh=node.mesh and dressed[node.mesh]) for node in nodes], []
