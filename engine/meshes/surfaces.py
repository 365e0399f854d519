"""Triangles with their colours, to measure or to draw without Blender."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..colours import linear
from .model import FileNode, MeshMaterial, Primitive

_PICTURE_SIDE = 512
_PLAIN = MeshMaterial(colour=(0.6, 0.6, 0.6, 1.0))
_NO_PICTURE = -1


@dataclass(frozen=True)
class PaintedFaces:
    """Each array has a row for each triangle.

    triangles  (T, 3, 3)
    nodes      (T,)       the place of its node among those that it was made from
    tints      (T, 3)     linear
    uvs        (T, 3, 2)
    painted    (T,)       its place among `pictures`, or -1
    """

    triangles: Floats
    nodes: Ints
    tints: Floats
    uvs: Floats
    painted: Ints
    glows: Mask
    pictures: tuple[bytes | Path, ...]

    @classmethod
    def of(cls, nodes: Iterable[FileNode]) -> "PaintedFaces":
        """What is drawn of them."""
        pictures: dict[bytes | Path, int] = {}
        nothing = Primitive(np.empty((0, 3)), np.empty((0, 3), np.intp))
        rows = [_rows(nothing, 0, np.eye(4), pictures)]
        for number, node in enumerate(nodes):
            for primitive in node.mesh.primitives if node.mesh and node.is_drawn else ():
                rows += [_rows(primitive, number, matrix, pictures) for matrix in node.instances]
        columns: list[Any] = [np.concatenate(column) for column in zip(*rows, strict=True)]
        triangles, numbers, tints, uvs, painted, glows = columns
        return cls(triangles, numbers, tints, uvs, painted, glows, tuple(pictures))

    def only(self, kept: Mask) -> "PaintedFaces":
        arrays: tuple[Any, ...] = self.triangles, self.nodes, self.tints, self.uvs, self.painted, self.glows
        triangles, nodes, tints, uvs, painted, glows = (array[kept] for array in arrays)
        return PaintedFaces(triangles, nodes, tints, uvs, painted, glows, self.pictures)

    def moved(self, matrix: Floats) -> "PaintedFaces":
        """The matrix does not mirror."""
        return replace(self, triangles=self.triangles @ matrix[:3, :3].T + matrix[:3, 3])

    def colours_at(self, faces: Ints, u: Floats, v: Floats) -> Floats:
        """(N, 3), linear: of these triangles at these texture coordinates."""
        colours = self.tints.take(faces, axis=0)
        painted = self.painted[faces]
        for number, picture in enumerate(self.pictures):
            # One picture for all is the usual case, and a slice is far quicker than a mask.
            own = slice(None) if (painted == number).all() else painted == number
            pixels = _pixels_of(picture)
            height, width, _ = pixels.shape
            rows = np.floor((1 - v[own]) * height).astype(np.intp) % height
            columns = np.floor(u[own] * width).astype(np.intp) % width
            colours[own] *= pixels.reshape(-1, 3).take(rows * width + columns, axis=0)
        return colours


def _rows(
    primitive: Primitive, node: int, matrix: Floats, pictures: dict[bytes | Path, int]
) -> tuple[Floats, Ints, Floats, Floats, Ints, Mask]:
    material = primitive.material or _PLAIN
    corners = primitive.corners[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else primitive.corners
    count = len(corners)
    tints = np.tile(material.colour[:3], (count, 1)).astype(float)
    if primitive.colours is not None:
        tints *= primitive.colours[corners, :3].mean(axis=1)
    uvs = np.zeros((count, 3, 2)) if primitive.uvs is None else np.nan_to_num(primitive.uvs).clip(-1e6, 1e6)[corners]
    picture = _NO_PICTURE
    if material.picture is not None and primitive.uvs is not None:
        picture = pictures.setdefault(material.picture, len(pictures))
    triangles = (primitive.positions @ matrix[:3, :3].T + matrix[:3, 3])[corners]
    # A material with a picture of its glow mostly glows in a few spots alone.
    glows = max(material.emission) > 0 and "emissiveTexture" not in (material.stored or ())
    return triangles, np.full(count, node), tints, uvs, np.full(count, picture), np.full(count, glows)


@lru_cache(32)
def _pixels_of(picture: bytes | Path) -> Floats:
    """(height, width, 3), linear. One that cannot be read is grey."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(picture) if isinstance(picture, bytes) else picture) as image:
            size = min(image.width, _PICTURE_SIDE), min(image.height, _PICTURE_SIDE)
            # Kits paint with a palette, whose neighbouring colours must not blend.
            small = image.resize(size, Image.Resampling.NEAREST).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return np.reshape(_PLAIN.colour[:3], (1, 1, 3))
    return linear(np.arange(256))[np.asarray(small)]
