"""A level's geometry: triangles and markers, from a layout or from the artist's own meshes."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .kit import Vector
from .markers import Marker


@dataclass(frozen=True)
class Geometry:
    """Each mesh is held once, however often it stands in the level. Lengths are metres, and Z is up.

    meshes    each (T, 3, 3)
    placed    (N,)       the mesh of each instance
    matrices  (N, 4, 4)  where it stands
    """

    meshes: tuple[Floats, ...]
    placed: Ints
    matrices: Floats
    markers: tuple[Marker, ...] = ()

    @classmethod
    def of_triangles(cls, triangles: Floats) -> "Geometry":
        return cls((triangles,), np.zeros(1, np.intp), np.eye(4)[None])

    @property
    def start(self) -> Vector | None:
        return next((marker.position for marker in self.markers if marker.kind == "start"), None)

    @cached_property
    def sizes(self) -> Ints:
        """(N,): the triangles of each instance."""
        return np.array([len(mesh) for mesh in self.meshes], np.intp)[self.placed]

    @cached_property
    def boxes(self) -> Floats:
        """(N, 2, 3): the least and greatest corner of a box around each instance."""
        spans = [
            (mesh.min(axis=(0, 1)), mesh.max(axis=(0, 1))) if len(mesh) else np.zeros((2, 3)) for mesh in self.meshes
        ]
        corners = np.array([list(itertools.product(*np.transpose(span))) for span in spans])[self.placed]
        moved = corners @ self.matrices[:, :3, :3].transpose(0, 2, 1) + self.matrices[:, None, :3, 3]
        return np.stack([moved.min(axis=1), moved.max(axis=1)], axis=1)

    def triangles(self, instances: Ints | None = None) -> Floats:
        """(T, 3, 3): of these instances, or of all."""
        chosen = np.arange(len(self.placed)) if instances is None else instances
        parts = [transformed(self.meshes[self.placed[one]], self.matrices[one]) for one in chosen]
        return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, 3, 3)), *parts])


def transformed(triangles: Floats, matrix: Floats) -> Floats:
    """A mirror would turn each triangle inside out, so its corners are then reversed."""
    moved = (triangles.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]).reshape(-1, 3, 3)
    return moved[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else moved
