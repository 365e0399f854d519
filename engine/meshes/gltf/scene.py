"""A glTF file's scene: its tree of nodes, each with its place in the world."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..limits import MAX_DEPTH, MAX_INSTANCES, check_count, check_numbers
from ..model import Y_UP_TO_Z_UP, FileMesh, FileNode, MeshFile
from .accessors import Accessors
from .container import Container, Json
from .materials import extras_of
from .primitives import MeshReader

_LIGHTS = "KHR_lights_punctual"
_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


@dataclass(frozen=True)
class _Visit:
    """A node as the walk down the tree finds it. Its matrix has the file's own axes."""

    index: int
    keys: Json
    parent: int | None
    matrix: Floats
    is_drawn: bool


def read_gltf(path: Path, limit: int) -> MeshFile:
    try:
        with np.errstate(all="ignore"):
            return _Scene(Container(path)).read(limit)
    # JSON may hold a value of any type anywhere, and these are what a wrong one raises.
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else "a value in it is of the wrong kind"
        raise InputError(f"{path.name} cannot be read as glTF: {fault[:80]}; export it again.") from None


class _Scene:
    def __init__(self, file: Container) -> None:
        self._file = file
        self._accessors = Accessors(file)
        self._reader = MeshReader(file, self._accessors)
        self._meshes: dict[tuple[int, tuple[float, ...], int | None], FileMesh] = {}
        self._visits = self._walk()
        self._matrix_of = {visit.index: visit.matrix for visit in self._visits}

    def read(self, limit: int) -> MeshFile:
        drawn = [visit for visit in self._visits if visit.is_drawn]
        copies = [self._copy_count(visit.keys) for visit in drawn]
        self._check_instances(sum(copies))
        sizes = {mesh: self._reader.triangle_count(mesh) for mesh in {visit.keys["mesh"] for visit in drawn}}
        total = sum(sizes[visit.keys["mesh"]] * count for visit, count in zip(drawn, copies, strict=True))
        check_count(self._file.path.name, total, limit)
        return MeshFile(tuple(map(self._node, self._visits)))

    def _roots(self) -> list[int]:
        document = self._file.document
        if document.get("scenes"):
            return self._file.item("scenes", document.get("scene", 0)).get("nodes", [])
        nodes = document.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", [])}
        return [index for index in range(len(nodes)) if index not in children]

    def _walk(self) -> list[_Visit]:
        """Depth first, so that each node comes after its parent."""
        visits: list[_Visit] = []
        waiting: list[tuple[int, int | None, int, bool]] = [(root, None, 0, True) for root in reversed(self._roots())]
        while waiting:
            index, parent, depth, is_visible = waiting.pop()
            if depth > MAX_DEPTH:
                raise self._file.damaged(f"its nodes hold each other, or nest past the limit of {MAX_DEPTH:,}")
            self._check_instances(len(visits) + len(waiting))
            keys = self._file.item("nodes", index)
            matrix = _local_matrix(keys) if parent is None else visits[parent].matrix @ _local_matrix(keys)
            is_visible = is_visible and _extension(keys, "KHR_node_visibility").get("visible", True)
            waiting += [(child, len(visits), depth + 1, is_visible) for child in reversed(keys.get("children", []))]
            visits.append(_Visit(index, keys, parent, matrix, is_visible and "mesh" in keys))
        return visits

    def _check_instances(self, count: int) -> None:
        if count > MAX_INSTANCES:
            raise InputError(
                f"{self._file.path.name} is past the limit of {MAX_INSTANCES:,} nodes and instances; export less of it."
            )

    def _node(self, visit: _Visit) -> FileNode:
        instances = self._instances(visit) if visit.is_drawn else np.empty((0, 4, 4))
        check_numbers(self._file.path.name, np.append(instances, visit.matrix))
        return FileNode(
            name=str(visit.keys.get("name", "")),
            parent=visit.parent,
            matrix=_z_up(visit.matrix),
            mesh=self._mesh(visit.keys) if visit.is_drawn else None,
            instances=_z_up(instances),
            light=self._light(visit.keys),
            extras=extras_of(visit.keys),
        )

    def _light(self, keys: Json) -> Json | None:
        index = _extension(keys, _LIGHTS).get("light")
        return None if index is None else dict(_extension(self._file.document, _LIGHTS)["lights"][index])

    def _mesh(self, keys: Json) -> FileMesh:
        weights = tuple(keys.get("weights", ()))
        shape = keys["mesh"], weights, keys.get("skin")
        if shape not in self._meshes:
            joints = self._joints(keys["skin"]) if self._is_skinned(keys) else None
            self._meshes[shape] = self._reader.mesh(keys["mesh"], weights, joints)
        return self._meshes[shape]

    def _is_skinned(self, keys: Json) -> bool:
        """A skeleton that is not in the scene has no pose."""
        return "skin" in keys and all(bone in self._matrix_of for bone in self._skin(keys["skin"])["joints"])

    def _skin(self, index: int) -> Json:
        return self._file.item("skins", index)

    def _joints(self, index: int) -> Floats:
        skin = self._skin(index)
        posed = np.array([self._matrix_of[bone] for bone in skin["joints"]])
        if "inverseBindMatrices" not in skin:
            return posed
        columns = self._accessors.floats(skin["inverseBindMatrices"], 16).reshape(-1, 4, 4)
        return posed @ columns[: len(posed)].transpose(0, 2, 1)

    def _copy_count(self, keys: Json) -> int:
        return max(map(self._accessors.count, _instancing(keys).values()), default=1)

    def _instances(self, visit: _Visit) -> Floats:
        if self._is_skinned(visit.keys):
            # The bones have put its vertices in the world already.
            return np.eye(4)[None]
        attributes = _instancing(visit.keys)
        if not attributes:
            return visit.matrix[None]
        count = self._copy_count(visit.keys)
        parts = []
        for name, at_rest in _AT_REST.items():
            index = attributes.get(name.upper())
            parts.append(np.tile(at_rest, (count, 1)) if index is None else self._accessors.floats(index, len(at_rest)))
        return visit.matrix @ _composed(*parts)


def _extension(keys: Json, name: str) -> Json:
    return keys.get("extensions", {}).get(name, {})


def _instancing(keys: Json) -> dict[str, int]:
    return _extension(keys, "EXT_mesh_gpu_instancing").get("attributes", {})


def _local_matrix(keys: Json) -> Floats:
    if "matrix" in keys:
        # It is stored column by column.
        return np.array(keys["matrix"], float).reshape(4, 4).T
    if _AT_REST.keys().isdisjoint(keys):
        return np.eye(4)
    parts = (np.array(keys.get(name, rest), float).reshape(1, len(rest)) for name, rest in _AT_REST.items())
    return _composed(*parts)[0]


def _composed(translations: Floats, quaternions: Floats, scales: Floats) -> Floats:
    """(N, 4, 4), from (N, 3), (N, 4) with w last, and (N, 3)."""
    # A quantized or rounded quaternion is not quite of unit length.
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    x, y, z, w = (quaternions / np.where(lengths > 0, lengths, 1)).T
    rotations = np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
    matrices = np.zeros((len(translations), 4, 4))
    matrices[:, :3, :3] = rotations.transpose(2, 0, 1) * scales[:, None, :]
    matrices[:, :3, 3] = translations
    matrices[:, 3, 3] = 1
    return matrices


def _z_up(matrices: Floats) -> Floats:
    return Y_UP_TO_Z_UP @ matrices @ Y_UP_TO_Z_UP.T
