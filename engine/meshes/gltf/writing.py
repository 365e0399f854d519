"""The one writer of glTF. It takes Z up, as all our code has it, and writes Y up."""

import json
import struct
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...model.transforms import yawed
from ..cutting import normals_of
from ..model import Y_UP_TO_Z_UP, FileMesh, Primitive
from .container import Json
from .material_writing import MaterialWriter

_COMPONENTS = {"float32": 5126, "uint16": 5123, "uint32": 5125}
_VERTICES = 34962
_INDICES = 34963
_AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
_INSTANCING = "EXT_mesh_gpu_instancing"
_LIGHTS = "KHR_lights_punctual"
# A light shines along its own -Z in Blender and in glTF alike, so it does not turn with the axes.
_LIGHT_TURN = Y_UP_TO_Z_UP.T


def y_up(vectors: Floats) -> Floats:
    return vectors[..., [0, 2, 1]] * [1.0, 1.0, -1.0]


class GltfWriter:
    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._data = bytearray()
        self._roots: list[int] = []
        self._meshes: dict[FileMesh, int | None] = {}
        self._lights: list[Json] = []
        self.materials = MaterialWriter(self.add, self._view)

    def add(self, kind: str, /, **entry: Any) -> int:
        """To one of the file's lists, such as `cameras`."""
        self._lists.setdefault(kind, []).append(entry)
        return len(self._lists[kind]) - 1

    def array(self, values: Floats, is_for_mesh: bool = False) -> int:
        """An accessor of (N, K) numbers."""
        rows = np.ascontiguousarray(values, "<f4")
        limits = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self._accessor(rows, _VERTICES if is_for_mesh else None, **limits)

    def node(
        self,
        name: str,
        matrix: Floats | None = None,
        mesh: FileMesh | int | None = None,
        parent: int | None = None,
        light: Mapping[str, Any] | None = None,
        **keys: Any,
    ) -> int:
        """`matrix` is into its parent, and has no shear. Further keys are written as they are, unless empty."""
        entry = {"name": name} | {key: value for key, value in keys.items() if value not in (None, {}, [])}
        if matrix is not None:
            entry |= _transform(Y_UP_TO_Z_UP.T @ matrix @ Y_UP_TO_Z_UP)
        if (number := self.mesh(mesh) if isinstance(mesh, FileMesh) else mesh) is not None:
            entry["mesh"] = number
        if light is not None:
            if light not in self._lights:
                self._lights.append(dict(light))
            entry["extensions"] = {_LIGHTS: {"light": self._lights.index(dict(light))}}
        index = self.add("nodes", **entry)
        siblings = self._roots if parent is None else self._lists["nodes"][parent].setdefault("children", [])
        siblings.append(index)
        return index

    def instances(self, name: str, mesh: FileMesh, places: Floats, turns: Floats, scales: Floats, parent: int) -> None:
        """Many of one mesh as one node, each turned about Z in radians. A reader without instancing shows the first."""
        rotations = np.column_stack([0 * turns, np.sin(turns / 2), 0 * turns, np.cos(turns / 2)])
        values = {"TRANSLATION": y_up(places - places[0]), "ROTATION": rotations, "SCALE": np.outer(scales, [1, 1, 1])}
        attributes = {key: self.array(own) for key, own in values.items()}
        extensions = {_INSTANCING: {"attributes": attributes}}
        self.node(name, yawed(0, places[0]), mesh, parent, extensions=extensions)
        self.materials.extensions.add(_INSTANCING)

    def mesh(self, mesh: FileMesh) -> int | None:
        """It is stored once, however often it is asked for. One with no triangles is not stored."""
        if mesh not in self._meshes:
            primitives = [self._primitive(one) for one in mesh.primitives if len(one.corners)]
            self._meshes[mesh] = self.add("meshes", name=mesh.name, primitives=primitives) if primitives else None
        return self._meshes[mesh]

    def write(self, path: Path, name: str) -> None:
        """As a .glb file, with one scene of this name."""
        document: Json = {"asset": {"version": "2.0", "generator": "Levelsmith"}, "scene": 0}
        document["scenes"] = [{"name": name} | ({"nodes": self._roots} if self._roots else {})]
        document |= self._lists
        if self._data:
            document["buffers"] = [{"byteLength": len(self._data)}]
        if self._lights:
            document["extensions"] = {_LIGHTS: {"lights": self._lights}}
        if used := sorted(self.materials.extensions | set(document.get("extensions", ()))):
            document["extensionsUsed"] = used
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        if self._data:
            chunks += struct.pack("<I4s", len(self._data), b"BIN") + self._data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)

    def _view(self, content: bytes, target: int | None = None) -> int:
        keys = {"target": target} if target else {}
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._data), byteLength=len(content), **keys)
        self._data += content + bytes(-len(content) % 4)
        return view

    def _accessor(self, rows: np.ndarray, target: int | None, **keys: Any) -> int:
        return self.add(
            "accessors",
            bufferView=self._view(rows.tobytes(), target),
            componentType=_COMPONENTS[rows.dtype.name],
            count=len(rows),
            type="SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}",
            **keys,
        )

    def _primitive(self, primitive: Primitive) -> Json:
        vertices, corners, normals = _shaded(primitive)
        attributes = {"POSITION": self.array(y_up(primitive.positions[vertices]), is_for_mesh=True)}
        others = {} if normals is None else {"NORMAL": y_up(normals)}
        others |= {f"TEXCOORD_{number}": uvs[vertices] for number, uvs in enumerate(_uv_sets(primitive))}
        if primitive.colours is not None:
            others["COLOR_0"] = primitive.colours[vertices].clip(0, 1)
        for name, values in others.items():
            attributes[name] = self._accessor(np.ascontiguousarray(np.nan_to_num(values), "<f4"), _VERTICES)
        # The greatest index of each size is reserved.
        indices = corners.reshape(-1, 1).astype("<u2" if len(vertices) < 2**16 - 1 else "<u4")
        keys = {"attributes": attributes, "indices": self._accessor(indices, _INDICES)}
        if primitive.material is not None:
            keys["material"] = self.materials.index(primitive.material, len(_uv_sets(primitive)))
        return keys


def light_matrix(matrix: Floats) -> Floats:
    """For the node of a light that has this matrix in Blender."""
    return matrix @ _LIGHT_TURN


def _uv_sets(primitive: Primitive) -> list[Floats]:
    if primitive.stored_uvs or primitive.uvs is None:
        return list(primitive.stored_uvs)
    return [primitive.uvs * [1, -1] + [0, 1]]


def _shaded(primitive: Primitive) -> tuple[Ints, Ints, Floats | None]:
    """Which vertices are written, the triangles among those, and their normals.

    glTF shades a mesh without normals flat, but not every engine does, so we write the flat ones.
    """
    if primitive.material is not None and primitive.material.is_unseen:
        return np.arange(len(primitive.positions)), primitive.corners, None
    if primitive.normals is not None:
        return np.arange(len(primitive.positions)), primitive.corners, _unit(primitive.normals)
    normals = _unit(normals_of(primitive.positions[primitive.corners]))
    # A vertex is shared by the triangles that face one way.
    facings: Ints = (normals * 100 + 100.5).astype(np.int64) @ np.array([1, 1 << 8, 1 << 16], np.int64)
    keys = primitive.corners.astype(np.int64) << 24 | facings[:, None]
    _, firsts, corners = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return primitive.corners.ravel()[firsts], corners.reshape(-1, 3), normals[firsts // 3]


def _unit(vectors: Floats) -> Floats:
    """One with no length points up."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    has_length = lengths > 1e-20
    return np.where(has_length, vectors / np.where(has_length, lengths, 1), [0.0, 0.0, 1.0])


def decomposed(matrix: Floats) -> tuple[Floats, Floats]:
    """Its rotation as a quaternion with w last, and its scale. A mirror is a negative scale along X."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    if np.linalg.det(matrix[:3, :3]) < 0:
        scale[0] *= -1
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (matrix[:3, :3] / np.where(scale, scale, 1)).tolist()
    # Each row is a multiple of the quaternion, and the longest is the most exact.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    row = rows[rows.diagonal().argmax()]
    return row / np.linalg.norm(row), scale


def _transform(matrix: Floats) -> Json:
    rotation, scale = _turn_and_size(np.asarray(matrix[:3, :3], float).tobytes())
    parts = {"translation": (matrix[:3, 3].round(6) + 0.0).tolist(), "rotation": rotation, "scale": scale}
    return {name: part for name, part in parts.items() if part != _AT_REST[name]}


@lru_cache(maxsize=256)
def _turn_and_size(linear: bytes) -> tuple[list[float], list[float]]:
    """Thousands of modules stand in a few ways."""
    rotation, scale = decomposed(np.frombuffer(linear).reshape(3, 3))
    return (rotation.round(8) + 0.0).tolist(), (scale.round(8) + 0.0).tolist()
