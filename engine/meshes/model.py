"""What a file of meshes holds, whatever its format. Z is up, as in Blender."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..model.geometry import Geometry
from ..model.node_names import is_ceiling, unseen_kind

Y_UP_TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], float)
"""glTF has Y up by its specification, and OBJ by custom."""


def z_up(vectors: Floats) -> Floats:
    """(N, 3), from a file's axes."""
    return vectors[:, [0, 2, 1]] * [1.0, -1.0, 1.0]


@dataclass(frozen=True)
class Texture:
    picture: bytes | Path | None
    sampler: Mapping[str, Any] = field(default_factory=dict)
    uv_set: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class MeshMaterial:
    name: str = ""
    colour: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    """Linear red, green, blue and alpha. It tints the picture."""
    picture: bytes | Path | None = None
    """An image file's contents, or where it should be. Only a tool that draws needs it to be there."""
    metallic: float = 0.0
    roughness: float = 1.0
    emission: tuple[float, ...] = (0.0, 0.0, 0.0)
    alpha_mode: str = "OPAQUE"
    is_double_sided: bool = False
    extras: Mapping[str, Any] = field(default_factory=dict)
    stored: Mapping[str, Any] | None = None
    """All its keys in a glTF file, with a `Texture` as each texture's index, so that an export loses nothing."""
    is_unseen: bool = False
    """Of a mesh that is never drawn, and so needs no normals."""


@dataclass(frozen=True, eq=False)
class Primitive:
    """The triangles of a mesh that share a material.

    positions  (V, 3)
    corners    (T, 3)  the vertices of each triangle, anticlockwise from its front
    normals    (V, 3)
    uvs        (V, 2)  in the material's picture, from its bottom left corner
    colours    (V, 3) or (V, 4)
    stored_uvs (V, 2) each: the sets of a glTF file, as its `stored` material expects them
    """

    positions: Floats
    corners: Ints
    material: MeshMaterial | None = None
    normals: Floats | None = None
    uvs: Floats | None = None
    colours: Floats | None = None
    stored_uvs: tuple[Floats, ...] = ()


@dataclass(frozen=True, eq=False)
class FileMesh:
    name: str
    primitives: tuple[Primitive, ...]

    @classmethod
    def of_triangles(cls, name: str, triangles: Floats, material: MeshMaterial | None = None) -> "FileMesh":
        points, corners = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
        return cls(name, (Primitive(points, corners.reshape(-1, 3), material),))

    def transformed(self, matrix: Floats) -> "FileMesh":
        linear = matrix[:3, :3]
        is_mirror = np.linalg.det(linear) < 0
        primitives = (
            replace(
                one,
                positions=one.positions @ linear.T + matrix[:3, 3],
                corners=one.corners[:, ::-1] if is_mirror else one.corners,
                normals=None if one.normals is None else one.normals @ np.linalg.pinv(linear),
            )
            for one in self.primitives
        )
        return FileMesh(self.name, tuple(primitives))

    @cached_property
    def triangles(self) -> Floats:
        """(T, 3, 3)."""
        return np.concatenate([np.empty((0, 3, 3)), *(one.positions[one.corners] for one in self.primitives)])


@dataclass(frozen=True, eq=False, kw_only=True)
class FileNode:
    name: str
    parent: int | None = None
    """Its place among the file's nodes, which is before its children's."""
    matrix: Floats
    """(4, 4), into the world."""
    mesh: FileMesh | None = None
    instances: Floats
    """(N, 4, 4): each place in the world where its mesh is drawn. Usually that is `matrix` alone."""
    light: Mapping[str, Any] | None = None
    """Its keys, as glTF has them."""
    extras: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def at(
        cls,
        name: str,
        matrix: Floats,
        parent: int | None = None,
        mesh: FileMesh | None = None,
        light: Mapping[str, Any] | None = None,
        extras: Mapping[str, Any] | None = None,
    ) -> "FileNode":
        """One whose mesh stands once."""
        return cls(
            name=name, parent=parent, matrix=matrix, mesh=mesh, instances=matrix[None], light=light, extras=extras or {}
        )

    def moved(self, matrix: Floats) -> "FileNode":
        return replace(self, matrix=matrix @ self.matrix, instances=matrix @ self.instances)

    @property
    def is_drawn(self) -> bool:
        return not unseen_kind(self.name, self.extras)

    @property
    def is_ceiling(self) -> bool:
        return is_ceiling(self.name) or (self.mesh is not None and is_ceiling(self.mesh.name))


@dataclass(frozen=True)
class MeshFile:
    nodes: tuple[FileNode, ...]

    def geometry(self) -> Geometry:
        """What is drawn; or else the collision, if that is all there is."""
        shapes = [node for node in self.nodes if node.mesh]
        shapes = [node for node in shapes if node.is_drawn] or shapes
        drawn = [(node.mesh, node.instances) for node in shapes if node.mesh]
        meshes = list(dict.fromkeys(mesh for mesh, _ in drawn))
        number_of = {mesh: number for number, mesh in enumerate(meshes)}
        placed = np.array([number_of[mesh] for mesh, instances in drawn for _ in instances], np.intp)
        matrices = np.concatenate([np.empty((0, 4, 4)), *(instances for _, instances in drawn)])
        return Geometry(tuple(mesh.triangles for mesh in meshes), placed, matrices)
