"""Triangular expansion (Bungiu and others, 2014), for many viewpoints at once.

A cone of sight leaves the viewer's triangle through each side. In the next triangle it narrows, or
splits at the far corner, until it meets a wall. Every cone of every viewer takes one step together,
so the work is a few array operations for each triangle of depth. Cones are open: a line of sight
with no width sees nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Ints, Mask
from .mesh import WALL, FloorMesh, Viewpoints
from .predicates import exact_turn, turn

# Viewers in one sweep: enough to spread numpy's cost per call, few enough to stay in the cache.
BATCH = 1024


class Cones(NamedTuple):
    """Cones of sight, (N,) each: from `viewer`, between the corners `right` and `left`, across `side`."""

    viewer: Ints
    side: Ints
    right: Ints
    left: Ints

    def take(self, which: Ints | Mask) -> "Cones":
        return Cones(self.viewer[which], self.side[which], self.right[which], self.left[which])

    @staticmethod
    def join(parts: list["Cones"]) -> "Cones":
        parts = parts or [Cones(*np.empty((4, 0), np.intp))]
        return Cones(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))


class Wavefront(NamedTuple):
    entering: Cones
    """The cones that enter a triangle, by that triangle's side."""
    sees_apex: Mask
    """Which of those hold the triangle's far corner strictly inside."""
    stopped: Cones
    """The cones that end on a wall."""


class Expansion:
    def __init__(self, mesh: FloorMesh) -> None:
        self.mesh = mesh
        # Leaving by a side leads to its twin; a wall is marked by the side's own number, inverted.
        self._beyond = np.where(mesh.twin == WALL, ~np.arange(len(mesh.twin)), mesh.twin)
        self._beyond_right = self._beyond[mesh.next_side]
        self._beyond_left = self._beyond_right[mesh.next_side]

    def sweep(self, viewpoints: Viewpoints) -> Iterator[Wavefront]:
        """Follow all cones to the walls, or out of reach. The viewers' own triangles are not reported."""
        mesh, corners = self.mesh, self.mesh.corners
        cones = self._first_cones(viewpoints)
        while len(cones.viewer):
            if viewpoints.reach < np.inf:
                cones = cones.take(self._is_near(viewpoints, cones))
            at_wall = cones.side < 0
            stopped = cones.take(at_wall.nonzero()[0])
            np.invert(stopped.side, out=stopped.side)
            viewer, side, right, left = entering = cones.take((~at_wall).nonzero()[0])

            eye, apex = viewpoints.points[viewer], mesh.apex[side]
            to_apex = (corners[apex] - eye).conjugate()
            opens_right = self._turn(eye, apex, to_apex, right) < 0
            opens_left = self._turn(eye, apex, to_apex, left) > 0
            sees_apex = opens_right & opens_left
            yield Wavefront(entering, sees_apex, stopped)

            rightward, leftward = opens_right.nonzero()[0], opens_left.nonzero()[0]
            cones = Cones(
                np.concatenate([viewer[rightward], viewer[leftward]]),
                np.concatenate([self._beyond_right[side[rightward]], self._beyond_left[side[leftward]]]),
                np.concatenate([right[rightward], np.where(sees_apex, apex, right)[leftward]]),
                np.concatenate([np.where(sees_apex, apex, left)[rightward], left[leftward]]),
            )

    def _is_near(self, viewpoints: Viewpoints, cones: Cones) -> Mask:
        side = np.where(cones.side < 0, ~cones.side, cones.side)
        start = self.mesh.corners[self.mesh.tail[side]]
        along, to_eye = self.mesh.corners[self.mesh.head[side]] - start, viewpoints.points[cones.viewer] - start
        return np.abs(to_eye - (to_eye / along).real.clip(0, 1) * along) <= viewpoints.reach

    def _first_cones(self, viewpoints: Viewpoints) -> Cones:
        mesh = self.mesh
        viewer = np.repeat(viewpoints.viewer, 3)
        side = (3 * viewpoints.triangle[:, None] + np.arange(3)).ravel()
        right, left = mesh.tail[side], mesh.head[side]
        faces = turn(viewpoints.points[viewer], mesh.corners[right], mesh.corners[left], mesh.bound) > 0
        return Cones(viewer, self._beyond[side], right, left).take(faces)

    def _turn(self, eye: np.ndarray, apex: Ints, to_apex: np.ndarray, limit: Ints) -> np.ndarray:
        """`predicates.turn` from the apex to a cone's limit, reusing the conjugate vector to the apex."""
        corners = self.mesh.corners
        product = corners[limit]
        product -= eye
        product *= to_apex
        result = product.imag
        doubtful = (np.abs(result) <= self.mesh.bound).nonzero()[0]
        if len(doubtful):
            result[doubtful] = exact_turn(eye[doubtful], corners[apex[doubtful]], corners[limit[doubtful]])
        return result


def batches(viewpoints: Viewpoints, size: int = BATCH) -> Iterator[tuple[int, Viewpoints]]:
    """The viewpoints in sweep-sized parts, each with the number of its first viewer."""
    for start in range(0, len(viewpoints), size):
        yield start, viewpoints.among(np.arange(start, min(start + size, len(viewpoints))))
