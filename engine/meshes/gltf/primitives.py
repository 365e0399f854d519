"""A glTF mesh as triangles, in the shape that its morph weights and its skeleton give it."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ..limits import check_numbers
from ..model import FileMesh, MeshMaterial, Primitive, z_up
from .accessors import Accessors
from .container import DRACO, Container, Json
from .materials import UvMapping, mapping_of, read_material

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
"""The lower modes are points and lines, which have no surface."""


class MeshReader:
    def __init__(self, file: Container, accessors: Accessors) -> None:
        self._file = file
        self._accessors = accessors
        self._materials: dict[int, tuple[MeshMaterial, UvMapping]] = {}

    def triangle_count(self, index: int) -> int:
        """Without decoding anything."""
        total = 0
        for keys in self._surfaces(index):
            corners = self._accessors.count(keys.get("indices", keys["attributes"]["POSITION"]))
            total += corners // 3 if keys.get("mode", _TRIANGLES) == _TRIANGLES else max(corners - 2, 0)
        return total

    def mesh(self, index: int, weights: Sequence[float] = (), joints: Floats | None = None) -> FileMesh:
        """`weights` are a node's own. `joints` is (J, 4, 4): where each bone carries the vertices that it holds."""
        keys = self._file.item("meshes", index)
        weights = weights or keys.get("weights", ())
        primitives = tuple(self._primitive(one, weights, joints) for one in self._surfaces(index))
        return FileMesh(str(keys.get("name", "")), primitives)

    def _surfaces(self, index: int) -> list[Json]:
        primitives = self._file.item("meshes", index)["primitives"]
        return [
            keys
            for keys in primitives
            if keys.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN) and "POSITION" in keys["attributes"]
        ]

    def _primitive(self, keys: Json, weights: Sequence[float], joints: Floats | None) -> Primitive:
        attributes = keys["attributes"]
        if DRACO in keys.get("extensions", {}) and "bufferView" not in self._accessor_of(attributes["POSITION"]):
            raise self._file.compressed("Draco")
        positions = self._accessors.floats(attributes["POSITION"], 3)
        normals = self._per_vertex(attributes, "NORMAL", len(positions), 3)
        for target, weight in zip(keys.get("targets", ()), weights, strict=False):
            if weight and (shift := self._per_vertex(target, "POSITION", len(positions), 3)) is not None:
                positions = positions + weight * shift
                normals = None
        if joints is not None and "JOINTS_0" in attributes:
            positions = self._skinned(positions, attributes, joints)
            normals = None
        check_numbers(self._file.path.name, positions)

        material, mapping = self._material(keys.get("material"))
        uvs = self._per_vertex(attributes, mapping.attribute, len(positions), 2)
        return Primitive(
            z_up(positions),
            self._corners(keys, len(positions)),
            material,
            normals=None if normals is None else z_up(normals),
            uvs=None if uvs is None else mapping.applied(uvs),
            colours=self._per_vertex(attributes, "COLOR_0", len(positions), 3, 4),
            stored_uvs=self._uv_sets(attributes, len(positions)),
        )

    def _uv_sets(self, attributes: Json, vertex_count: int) -> tuple[Floats, ...]:
        sets: list[Floats] = []
        while (uvs := self._per_vertex(attributes, f"TEXCOORD_{len(sets)}", vertex_count, 2)) is not None:
            sets.append(uvs)
        return tuple(sets)

    def _accessor_of(self, index: int) -> Json:
        return self._file.item("accessors", index)

    def _per_vertex(self, attributes: Json, name: str, vertex_count: int, *widths: int) -> Floats | None:
        if name not in attributes:
            return None
        values = self._accessors.floats(attributes[name], *widths)
        if len(values) != vertex_count:
            raise self._file.damaged(f"a mesh's {name} does not fit its vertices")
        return values

    def _corners(self, keys: Json, vertex_count: int) -> Ints:
        order = self._accessors.integers(keys["indices"], 1)[:, 0] if "indices" in keys else np.arange(vertex_count)
        if len(order) and order.max() >= vertex_count:
            raise self._file.damaged("a triangle uses a vertex that its mesh lacks")
        mode = keys.get("mode", _TRIANGLES)
        if mode == _TRIANGLES:
            return order[: len(order) // 3 * 3].reshape(-1, 3)
        first = np.arange(max(len(order) - 2, 0))
        if mode == _FAN:
            return order[np.column_stack([first + 1, first + 2, np.zeros_like(first)])]
        # Every other triangle of a strip runs the other way round.
        is_odd = first % 2
        return order[np.column_stack([first, first + 1 + is_odd, first + 2 - is_odd])]

    def _skinned(self, positions: Floats, attributes: Json, joints: Floats) -> Floats:
        """Linear blend skinning. Each set of attributes holds four of a vertex's bones."""
        moved = np.zeros_like(positions)
        sets = [name.removeprefix("JOINTS_") for name in attributes if name.startswith("JOINTS_")]
        for number in sets:
            bones = self._accessors.integers(attributes[f"JOINTS_{number}"], 4)
            shares = self._accessors.floats(attributes[f"WEIGHTS_{number}"], 4)
            for bone, share in zip(bones.T, shares.T, strict=True):
                carried = np.einsum("vij,vj->vi", joints[bone, :3, :3], positions) + joints[bone, :3, 3]
                moved += share[:, None] * carried
        return moved

    def _material(self, index: int | None) -> tuple[MeshMaterial | None, UvMapping]:
        if index is None:
            return None, mapping_of({})
        if index not in self._materials:
            self._materials[index] = read_material(self._file, index)
        return self._materials[index]
