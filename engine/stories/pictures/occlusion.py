"""What a set of the artist's, read from its glTF file, hides from a camera."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ...arrays import Floats, Mask
from ...meshes.loading import read_triangles
from .shot import StagePiece, file_digest
from .solids import rotation

_REACH, _MOST_TRIANGLES, _FLOOR = 11, 60_000, 0.12


def set_triangles(environment: StagePiece) -> Floats:
    """(N, 3, 3): those that stand on or near the stage, and of very many the largest."""
    path = Path(environment.art.gltf)
    triangles = _read(path, file_digest(path)) @ rotation(environment.turn).T + environment.at
    low, high = triangles.min(axis=1), triangles.max(axis=1)
    triangles = triangles[(high[:, 2] > _FLOOR) & (low < _REACH).all(axis=1) & (high > -_REACH).all(axis=1)]
    sizes = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    return triangles[np.argsort(-sizes, kind="stable")[:_MOST_TRIANGLES]].astype(np.float32)


@lru_cache(4)
def _read(path: Path, digest: str) -> Floats:
    return read_triangles(path)


def are_hidden(eye: Floats, points: Floats, triangles: Floats) -> Mask:
    """Möller and Trumbore's test, in which rays from one eye share all but three products."""
    first, second, offset = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0], eye - triangles[:, 0]
    rays, swept = (points - eye).astype(np.float32), np.cross(offset, first)
    determinant = rays @ np.cross(second, first).T
    sign = np.sign(determinant)
    u, v, size = rays @ np.cross(second, offset).T * sign, rays @ swept.T * sign, np.abs(determinant)
    distance = np.einsum("ij,ij->i", second, swept) * sign
    return ((u >= 0) & (v >= 0) & (u + v <= size) & (distance > 0) & (distance < size)).any(axis=1)
