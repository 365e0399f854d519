"""A real set, asked by rays: what it hides from a camera, and where one can stand in it."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ...arrays import Floats, Mask
from ...files import file_digest
from ...meshes.loading import read_triangles
from ...meshes.rays import UP, Rays
from .shot import StagePiece
from .solids import rotation

# In metres of the stage, on which a figure is 1.8 m tall.
SPACING = 0.2
_REACH = 3.6
_STEP, _HEADROOM, _CHEST = 0.3, 1.85, 1.2
_BODY_HEIGHTS = (0.35, 0.8, 1.3, 1.65)
_RADII = (0.5, 0.38, 0.25)
"""A body is given less room only where hardly any floor has more."""
_ENOUGH_SPOTS = 40
_AROUND = np.array([(np.cos(angle), np.sin(angle), 0) for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False)])


@lru_cache(8)
def _rays(path: Path, digest: str) -> Rays:
    return Rays(read_triangles(path))


class SetRays:
    """All points are the stage's, on which the set stands as `environment` says."""

    def __init__(self, environment: StagePiece) -> None:
        path = Path(environment.art.gltf)
        self._rays = _rays(path, file_digest(path))
        self._at = np.array(environment.at)
        self._turn = rotation(environment.turn)
        self._size = environment.size

    def are_clear(self, starts: Floats, ends: Floats) -> Mask:
        return self._rays.are_clear(self._in_set(starts), self._in_set(ends))

    def distances(self, starts: Floats, ways: Floats, farthest: float) -> Floats:
        """The two arrays are broadcast against each other."""
        starts, ways = np.broadcast_arrays(self._in_set(starts), ways @ self._turn)
        found = self._rays.distances(starts.reshape(-1, 3), ways.reshape(-1, 3), farthest / self._size)
        return found.reshape(starts.shape[:-1]) * self._size

    def standing_spots(self, anchor: Floats) -> Floats:
        """(N, 3): level floor that is seen from the anchor, with room for a body."""
        offsets = np.arange(-_REACH, _REACH + SPACING / 2, SPACING)
        points = anchor + np.stack(np.meshgrid(offsets, offsets, [0.0]), axis=-1).reshape(-1, 3)
        rises = 2 * _STEP - self.distances(points + 2 * _STEP * UP, -UP, 4 * _STEP)
        points = (points + rises[:, None] * UP)[np.abs(rises) <= _STEP]
        points = points[self.are_clear(anchor + _CHEST * UP, points + _CHEST * UP)]
        points = points[self.are_clear(points + 0.05 * UP, points + _HEADROOM * UP)]
        bodies = points[:, None, None] + np.multiply.outer(_BODY_HEIGHTS, UP)[:, None]
        room = self.distances(bodies, _AROUND, 1).min(axis=(1, 2), initial=1)
        # Both feet must be on it too.
        under = self.distances(points[:, None] + 0.15 * _AROUND[::3] + _STEP * UP, -UP, 1)
        room[np.abs(under - _STEP).max(axis=1) > 0.12] = 0
        radius = next((radius for radius in _RADII if (room >= radius).sum() >= _ENOUGH_SPOTS), _RADII[-1])
        return points[room >= radius] if (room >= radius).any() else anchor[None]

    def _in_set(self, points: Floats) -> Floats:
        return (np.asarray(points) - self._at) @ self._turn / self._size
