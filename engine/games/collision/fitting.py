"""The collision of one mesh."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ...errors import InputError
from ...maps.geometry.settings import FloorSettings
from ...meshes.cutting import normals_of
from ...meshes.extrusion import hull_triangles
from .covering import boxes_over
from .free_space import free_space
from .ramps import is_under, ramps_of, stretches_over
from .shapes import best_heading, shape_around

_NARROW = 0.7
"""In headrooms. No player gets into or through a thing that is no wider than this."""
_LARGEST_MODULE = 400
"""In square headrooms. A larger mesh is a whole level, and is its own collision but for the ramps on its stairs."""
_MOST_SHAPES = 600
_ALWAYS_ALLOWED = 30
"""Shapes. Past that, they must have fewer triangles than the mesh, or it is better as it is."""
_TRIANGLES_A_SHAPE = 16
_WIDEST = 120
"""In headrooms."""
_MOST_TRIANGLES = 300_000
_FEW_TRIANGLES = 60


@dataclass(frozen=True, eq=False)
class Collision:
    triangles: Floats
    """(N, 3, 3)."""
    hulls: tuple[Floats, ...] = ()
    """The same as the triangles of each convex part, if it is made of such."""

    @classmethod
    def of_hulls(cls, hulls: list[Floats]) -> "Collision":
        return cls(np.concatenate([np.empty((0, 3, 3)), *hulls]), tuple(hulls))


# A kit has dozens of meshes, and each one's collision is small.
@partial(cached, worth_keeping=0.02)
def collision_of(triangles: Floats, settings: FloorSettings) -> Collision:
    """For triangles that stand upright, in metres. Where no shapes will do, it is the triangles themselves."""
    triangles = triangles[normals_of(triangles).any(axis=1)]
    if not len(triangles):
        return Collision(triangles)
    if len(triangles) <= _FEW_TRIANGLES and is_convex_solid(triangles):
        return Collision.of_hulls([hull_triangles(np.unique(triangles.reshape(-1, 3), axis=0))])
    size = np.ptp(triangles, axis=(0, 1))
    if size[:2].max() <= _NARROW * settings.headroom:
        heading = best_heading(triangles, normals_of(triangles))
        shape = shape_around(triangles.reshape(-1, 3).T, heading, is_plain=size[2] > 2 * size[:2].max())
        return Collision.of_hulls([shape.triangles()])
    if size.max() > _WIDEST * settings.headroom or len(triangles) > _MOST_TRIANGLES:
        return Collision(triangles)
    try:
        space = free_space(triangles, settings)
    except InputError:
        # It has too much surface to measure so finely.
        return Collision(triangles)

    ramps = list(ramps_of(space, triangles, settings.slope))
    ramp_hulls = [shape.triangles() for shape in ramps]
    if size[0] * size[1] <= _LARGEST_MODULE * settings.headroom**2:
        rest = triangles[~is_under(ramps, triangles, space.cell)]
        allowed = min(max(len(triangles) // _TRIANGLES_A_SHAPE, _ALWAYS_ALLOWED), _MOST_SHAPES)
        boxes = list(itertools.islice(boxes_over(rest, stretches_over(ramps, space), space.cell), allowed + 1))
        if len(boxes) <= allowed:
            return Collision.of_hulls([*ramp_hulls, *(shape.triangles() for shape in boxes)])
    return Collision(np.concatenate([triangles, *ramp_hulls]))


def is_convex_solid(triangles: Floats) -> bool:
    """Whether it is closed, and has nothing in front of any face. A room that is seen from within is not."""
    normals = normals_of(triangles)
    areas = np.linalg.norm(normals, axis=1)
    if np.linalg.norm(normals.sum(axis=0)) > 1e-4 * areas.sum() or len(triangles) > 2000:
        return False
    normals /= areas[:, None].clip(1e-30)
    ahead = normals @ triangles.reshape(-1, 3).T - np.einsum("ij,ij->i", normals, triangles[:, 0])[:, None]
    return bool(ahead.max() < 1e-3 and ahead.min(axis=1).max() < -1e-3)
