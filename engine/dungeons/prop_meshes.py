"""The meshes of a module or a prop, whether it has a file of its own or is put together from tiles."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..colours import srgb
from ..errors import InputError
from ..meshes.cutting import normals_of
from ..meshes.gltf.writing import GltfWriter
from ..meshes.loading import load_meshes
from ..meshes.model import FileMesh, FileNode, MeshFile, MeshMaterial, Primitive
from ..model.kit import Component, Module, PlainMesh, Prop, Vector
from ..model.node_names import CEILING, COLLISION, is_ceiling
from ..model.transforms import is_sheared
from ..templates import FOLDER

GRID_PICTURE = FOLDER / "kits" / "greybox" / "grid.png"
"""A square metre."""
_ROUGHNESS = 0.85


class KitMeshes:
    """Each file is read once, so that props of the same pieces share their meshes."""

    def __init__(self, kit_name: str) -> None:
        self._kit_name = kit_name
        self._file: Callable[[str], MeshFile] = cache(self._read)
        self._made: dict[Module | Prop, MeshFile] = {}

    def of(self, item: Module | Prop) -> MeshFile:
        """With no nodes, if it has no meshes."""
        if item.geometry:
            return self._file(item.geometry)
        if item not in self._made:
            nodes = [node for component in item.components for node in self._nodes_of(component)]
            self._made[item] = MeshFile(tuple(_completed(item, nodes) if isinstance(item, Prop) else nodes))
        return self._made[item]

    def triangles(self, item: Module | Prop) -> Floats:
        return self.of(item).geometry().triangles()

    def _read(self, file: str) -> MeshFile:
        if not Path(file).is_file():
            raise InputError(
                f"The kit {self._kit_name} lacks its mesh {file}; "
                "put the kit back there, or beside the dungeon's folder."
            )
        return load_meshes(Path(file))

    def _nodes_of(self, component: Component) -> Iterator[FileNode]:
        for number, node in enumerate(self._file(component.geometry).nodes):
            if (node.mesh or node.light) and (component.nodes is None or number in component.nodes):
                yield dataclasses.replace(node.moved(component.matrix), parent=None)


def _completed(prop: Prop, nodes: list[FileNode]) -> Iterator[FileNode]:
    """The nodes of its components, with its plain meshes and its collision."""
    nodes += [FileNode.at(prop.name, np.eye(4), mesh=plain_mesh(prop.name, one)) for one in prop.plain]
    if prop.collision:
        nodes = [node for node in nodes if node.is_drawn]
    for solid in prop.collision:
        mesh = FileMesh.of_triangles(COLLISION, solid)
        nodes.append(FileNode.at(f"{COLLISION}-convcolonly", np.eye(4), mesh=mesh))
    for node in nodes:
        # Whatever hides ceilings knows them by their names.
        is_unnamed_ceiling = is_ceiling(prop.name) and node.is_drawn and not is_ceiling(node.name)
        yield dataclasses.replace(node, name=f"{CEILING} {node.name}") if is_unnamed_ceiling else node


def plain_mesh(name: str, plain: PlainMesh) -> FileMesh:
    """Each face has UVs in metres, as if a picture were thrown on it along the nearest axis."""
    normals = normals_of(plain.triangles)
    facing = np.abs(normals).argmax(axis=1)
    axes = np.array([[1, 2], [0, 2], [0, 1]])[facing]
    uvs = np.take_along_axis(plain.triangles, axes[:, None], axis=2).reshape(-1, 2)
    rows = np.column_stack([plain.triangles.reshape(-1, 3), uvs])
    vertices, corners = np.unique(rows, axis=0, return_inverse=True)
    material = _plain_material(plain.colour, plain.glows, plain.has_grid)
    return FileMesh(name, (Primitive(vertices[:, :3], corners.reshape(-1, 3), material, uvs=vertices[:, 3:]),))


@cache
def _plain_material(colour: Vector, glows: bool, has_grid: bool) -> MeshMaterial:
    kind = "Glow" if glows else "Grid" if has_grid else "Plain"
    return MeshMaterial(
        name=f"{kind} {bytes(srgb(colour).astype(np.uint8)).hex()}",
        colour=(*colour, 1.0),
        picture=GRID_PICTURE if has_grid else None,
        roughness=_ROUGHNESS,
        emission=colour if glows else (0.0, 0.0, 0.0),
    )


def add_nodes(scene: GltfWriter, nodes: list[FileNode], matrix: Floats) -> None:
    """Their meshes, at this place in a file that is being written."""
    for node in nodes:
        for placed in matrix @ node.instances if node.mesh else ():
            if node.mesh and is_sheared(placed):
                scene.node(node.name, mesh=node.mesh.transformed(placed), extras=dict(node.extras))
            else:
                scene.node(node.name, placed, node.mesh, extras=dict(node.extras))
