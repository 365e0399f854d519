"""Wavefront OBJ. Each object or group becomes a node."""

from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..files import check_file
from .limits import MAX_FACE_CORNERS, MAX_INSTANCES, MAX_OBJ_BYTES, check_count, check_numbers
from .model import FileMesh, FileNode, MeshFile, MeshMaterial, Primitive, z_up
from .mtl import libraries_of, read_materials, text_of
from .polygons import triangulated

_NO_UV = -1


def read_obj(path: Path, limit: int) -> MeshFile:
    check_file(path, MAX_OBJ_BYTES)
    text = text_of(path)
    statements = _Statements(path.name, limit)
    for number, line in _lines(text):
        try:
            statements.read(line)
        except (ValueError, IndexError, OverflowError):
            raise InputError(f"{path.name} is not valid OBJ at line {number}, {line.strip()[:40]!r}.") from None
    if not statements.sizes:
        raise InputError(f"{path.name} has no faces; export it again as OBJ, with its meshes.")
    return MeshFile(tuple(statements.nodes(read_materials(libraries_of(path, text)))))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number. One that ends in a backslash goes on in the next."""
    begun: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if "#" in line:
            line = line.partition("#")[0]
        if line.rstrip().endswith("\\"):
            begun.append(line.rstrip()[:-1])
        elif begun:
            yield number, " ".join([*begun, line])
            begun = []
        else:
            yield number, line


class _Statements:
    """Gathers a file's lines. A part is the faces that share a group and a material."""

    def __init__(self, file: str, limit: int) -> None:
        self._file = file
        self._limit = limit
        self._positions = array("d")
        self._uvs = array("d")
        self._corner_positions = array("q")
        self._corner_uvs = array("q")
        self.sizes = array("q")
        self._face_parts = array("q")
        self._parts: dict[tuple[str, str], int] = {}
        self._group = ""
        self._material = ""

    def read(self, line: str) -> None:
        keyword, *words = line.split() or [""]
        if keyword == "v":
            self._positions.extend((float(words[0]), float(words[1]), float(words[2])))
        elif keyword == "vt":
            self._uvs.extend((float(words[0]), float(words[1]) if len(words) > 1 else 0))
        elif keyword == "f":
            self._face(words)
        elif keyword in ("o", "g"):
            self._group = " ".join(words)
        elif keyword == "usemtl":
            self._material = " ".join(words)
        elif keyword == "surf":
            raise InputError(f"{self._file} has NURBS surfaces; export it again with them turned into polygons.")

    def _face(self, words: list[str]) -> None:
        if len(words) < 3:
            raise ValueError
        if len(words) > MAX_FACE_CORNERS:
            raise InputError(f"{self._file} has a face past the limit of {MAX_FACE_CORNERS:,} corners; triangulate it.")
        for word in words:
            position, _, rest = word.partition("/")
            uv = rest.partition("/")[0]
            self._corner_positions.append(_index(position, len(self._positions) // 3))
            # Exporters that have no UVs sometimes number them 0.
            self._corner_uvs.append(_index(uv, len(self._uvs) // 2) if uv not in ("", "0") else _NO_UV)
        self.sizes.append(len(words))
        self._face_parts.append(self._parts.setdefault((self._group, self._material), len(self._parts)))
        if len(self._corner_positions) - 2 * len(self.sizes) > self._limit:
            raise InputError(f"{self._file} is past the limit of {self._limit:,} triangles.")
        if len(self._parts) > MAX_INSTANCES:
            raise InputError(f"{self._file} is past the limit of {MAX_INSTANCES:,} groups.")

    def nodes(self, materials: dict[str, MeshMaterial]) -> Iterator[FileNode]:
        points = self._corner_points()
        uvs = self._corner_uv_points()
        corners, faces = triangulated(points, np.array(self.sizes))
        check_count(self._file, len(corners), self._limit)
        parts = np.array(self._face_parts)[faces]
        order = np.lexsort((faces, parts))
        by_part = np.split(corners[order], np.cumsum(np.bincount(parts, minlength=len(self._parts)))[:-1])

        groups: dict[str, list[Primitive]] = {}
        for (group, name), own in zip(self._parts, by_part, strict=True):
            material = materials.setdefault(name, MeshMaterial(name=name)) if name else None
            groups.setdefault(group, []).append(_primitive(points, uvs, own, material))
        for name, primitives in groups.items():
            mesh = FileMesh(name, tuple(primitives))
            yield FileNode(name=name, matrix=np.eye(4), mesh=mesh, instances=np.eye(4)[None])

    def _corner_points(self) -> Floats:
        positions = np.array(self._positions).reshape(-1, 3)
        used = np.array(self._corner_positions)
        if used.max() >= len(positions):
            raise InputError(
                f"A face of {self._file} uses vertex {used.max() + 1:,} of {len(positions):,}; export it again."
            )
        check_numbers(self._file, positions[used])
        return z_up(positions)[used]

    def _corner_uv_points(self) -> Floats | None:
        """A corner without UVs, or with ones that the file lacks, gets the picture's corner."""
        if not self._uvs:
            return None
        uvs = np.append(self._uvs, [0, 0]).reshape(-1, 2)
        return uvs[np.minimum(self._corner_uvs, len(uvs) - 1)]


def _index(word: str, count_so_far: int) -> int:
    """OBJ counts from 1, or back from the latest with negative numbers."""
    number = int(word)
    if number == 0 or number < -count_so_far:
        raise ValueError
    return number - 1 if number > 0 else count_so_far + number


def _primitive(points: Floats, uvs: Floats | None, corners: Ints, material: MeshMaterial | None) -> Primitive:
    used, renumbered = np.unique(corners.ravel(), return_inverse=True)
    return Primitive(points[used], renumbered.reshape(-1, 3), material, uvs=None if uvs is None else uvs[used])
