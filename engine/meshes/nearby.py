"""The few triangles of a large level that lie near a place, found without putting the whole level in place."""

import itertools

import numpy as np

from ..arrays import Floats
from ..model.geometry import Geometry, transformed

_CHUNK = 20_000
"""A mesh of more triangles is halved until its parts have fewer, so that a search takes a fraction of a frame."""
_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))


class _Chunk:
    def __init__(self, triangles: Floats) -> None:
        self.triangles = triangles
        corners = np.ascontiguousarray(triangles.transpose(1, 2, 0))
        self.lows = corners.min(axis=0)
        self.highs = corners.max(axis=0)
        self.box = self.lows.min(axis=1), self.highs.max(axis=1)

    def within(self, low: Floats, high: Floats) -> Floats:
        if (self.box[0] > high).any() or (self.box[1] < low).any():
            return self.triangles[:0]
        return self.triangles[((self.lows <= high[:, None]) & (self.highs >= low[:, None])).all(axis=0)]


class NearbyTriangles:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._chunks = [_chunks(mesh) for mesh in geometry.meshes]
        self._boxes = geometry.boxes if len(geometry.placed) else np.empty((0, 2, 3))
        self._inverses = np.linalg.pinv(geometry.matrices)

    @property
    def bounds(self) -> Floats:
        """(2, 3)."""
        if not len(self._boxes):
            return np.zeros((2, 3))
        return np.array([self._boxes[:, 0].min(axis=0), self._boxes[:, 1].max(axis=0)])

    def within(self, low: Floats, high: Floats) -> Floats:
        """(N, 3, 3): all that reach into this box, and some that come close."""
        found: list[Floats] = [np.empty((0, 3, 3))]
        corners = np.array([low, high])[_CORNERS, np.arange(3)]
        for instance in np.flatnonzero(((self._boxes[:, 0] <= high) & (self._boxes[:, 1] >= low)).all(axis=1)):
            inverse = self._inverses[instance]
            local = corners @ inverse[:3, :3].T + inverse[:3, 3]
            for chunk in self._chunks[self._geometry.placed[instance]]:
                if len(near := chunk.within(local.min(axis=0), local.max(axis=0))):
                    found.append(transformed(near, self._geometry.matrices[instance]))
        return np.concatenate(found)


def _chunks(triangles: Floats) -> list[_Chunk]:
    if len(triangles) <= _CHUNK:
        return [_Chunk(triangles)] if len(triangles) else []
    places = triangles[:, 0]
    half = len(triangles) // 2
    order = np.argpartition(places[:, np.ptp(places[::64], axis=0).argmax()], half)
    return _chunks(triangles[order[:half]]) + _chunks(triangles[order[half:]])
