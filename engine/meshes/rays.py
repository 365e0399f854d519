"""Rays among a level's triangles, cast by Embree. Both sides of a face stop a ray."""

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..progress import Progress, silent
from ..threads import mapped

_RAYS_AT_ONCE = 200_000
UP = np.array([0.0, 0.0, 1.0])


class Rays:
    def __init__(self, triangles: Floats) -> None:
        from embreex.mesh_construction import TriangleMesh
        from embreex.rtcore_scene import EmbreeScene

        corners = triangles.reshape(-1, 3)
        self.bounds = np.array([[axis.min() for axis in corners.T], [axis.max() for axis in corners.T]])
        # Embree works in single precision, which is finest near the origin.
        self._middle = self.bounds.mean(axis=0)
        self._scene = EmbreeScene(robust=True)
        TriangleMesh(self._scene, self._local(triangles))
        # The first ray builds the tree, which two threads must not both do.
        self.distances(self._middle[None], UP, 1)

    def distances(self, starts: Floats, ways: Floats, farthest: float) -> Floats:
        """How far each ray goes from (N, 3) starts along unit ways, up to `farthest`."""
        if not len(starts):
            return np.empty(0)
        ways = np.ascontiguousarray(np.broadcast_to(ways, starts.shape), np.float32)
        limits = np.full(len(starts), farthest, np.float32)
        found = self._scene.run(self._local(starts), ways, dists=limits, query="DISTANCE")
        return np.where(found < np.float32(farthest), found.astype(float), farthest)

    def triangles_met(self, starts: Floats, ways: Floats, farthest: float) -> Ints:
        """The number of the first that each ray meets within `farthest`, or -1."""
        ways = np.ascontiguousarray(np.broadcast_to(ways, starts.shape), np.float32)
        return self._scene.run(self._local(starts), ways, dists=np.full(len(starts), farthest, np.float32))

    def are_clear(self, starts: Floats, ends: Floats) -> Mask:
        """Whether nothing lies between each pair of points. The two arrays are broadcast against each other."""
        first = self._local(starts)
        ways = self._local(ends) - first
        shape = ways.shape[:-1]
        if not ways.size:
            return np.zeros(shape, bool)
        origins = np.ascontiguousarray(np.broadcast_to(first, ways.shape)).reshape(-1, 3)
        # Each way is as long as its whole line, so the ray ends at 1.
        limits = np.ones(len(origins), np.float32)
        hits = self._scene.run(origins, np.ascontiguousarray(ways).reshape(-1, 3), dists=limits, query="OCCLUDED")
        return (hits < 0).reshape(shape)

    def table(self, eyes: Floats, targets: Floats, progress: Progress = silent, step: str = "") -> Mask:
        """(eyes, targets): which sees which."""
        rows = max(_RAYS_AT_ONCE // max(len(targets), 1), 1)
        batches = [eyes[first : first + rows] for first in range(0, len(eyes), rows)]
        parts = mapped(lambda some: self.are_clear(some[:, None], targets), batches, progress, step)
        return np.concatenate([np.zeros((0, len(targets)), bool), *parts])

    def _local(self, points: Floats) -> Floats:
        return np.ascontiguousarray(points - self._middle, np.float32)
