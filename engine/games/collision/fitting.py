"""The collision of one mesh."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ...errors import InputError
from ...maps.geometry.settings import FloorSettings
from ...meshes.cutting import normals_of
from .free_space import CELL, free_stretches
from .shapes import Shape, best_heading, hull_triangles, shape_around
from .splitting import Leaf, leaves_of

_NARROW = 0.7
"""In headrooms. No player gets into or through a thing that is no wider than this."""
_MOST_SHAPES = 1500
_ALWAYS_ALLOWED = 60
"""Shapes. Past that, a mesh may have one for every few of its own triangles, or it is better as it is."""
_TRIANGLES_A_SHAPE = 4
_WIDEST = 120
"""In headrooms."""
_MOST_TRIANGLES = 300_000
_FEW_TRIANGLES = 60
_GENTLEST_STAIRS = 0.1


@dataclass(frozen=True, eq=False)
class Collision:
    triangles: Floats
    """(N, 3, 3)."""
    hulls: tuple[Floats, ...] = ()
    """The same as the triangles of each convex part, if it is made of such."""
    has_ramps: bool = False

    @classmethod
    def of_hulls(cls, hulls: list[Floats], has_ramps: bool = False) -> "Collision":
        return cls(np.concatenate([np.empty((0, 3, 3)), *hulls]), tuple(hulls), has_ramps)


@cached
def collision_of(triangles: Floats, settings: FloorSettings) -> Collision:
    """For triangles that stand upright, in metres. Where no shapes will do, it is the triangles themselves."""
    triangles = triangles[normals_of(triangles).any(axis=1)]
    if not len(triangles):
        return Collision(triangles)
    if is_convex_solid(triangles) and len(triangles) <= _FEW_TRIANGLES:
        return Collision.of_hulls([hull_triangles(np.unique(triangles.reshape(-1, 3), axis=0))])
    size = np.ptp(triangles, axis=(0, 1))
    if size[:2].max() <= _NARROW * settings.headroom:
        heading = best_heading(triangles, normals_of(triangles))
        shape = shape_around(triangles.reshape(-1, 3).T, heading, is_plain=size[2] > 2 * size[:2].max())
        return Collision.of_hulls([hull_triangles(shape.corners())])
    if size.max() > _WIDEST * settings.headroom or len(triangles) > _MOST_TRIANGLES:
        return Collision(triangles)
    try:
        stretches = free_stretches(triangles, settings)
    except InputError:
        # It has too much surface to measure so finely.
        return Collision(triangles)

    cell = CELL * settings.headroom
    allowed = min(max(len(triangles) // _TRIANGLES_A_SHAPE, _ALWAYS_ALLOWED), _MOST_SHAPES)
    leaves = list(itertools.islice(leaves_of(triangles, stretches, cell), allowed + 1))
    if len(leaves) > allowed:
        return Collision(triangles)
    toes = [toe for leaf in leaves for toe in _toes(leaf, settings) if not toe.overlaps(stretches, 0)[0].any()]
    shapes = [leaf.shape for leaf in leaves] + toes
    return Collision.of_hulls([hull_triangles(shape.corners()) for shape in shapes], has_ramps=bool(toes))


def is_convex_solid(triangles: Floats) -> bool:
    """Whether it is closed, and has nothing in front of any face. A room that is seen from within is not."""
    normals = normals_of(triangles)
    areas = np.linalg.norm(normals, axis=1)
    if np.linalg.norm(normals.sum(axis=0)) > 1e-4 * areas.sum() or len(triangles) > 2000:
        return False
    normals /= areas[:, None].clip(1e-30)
    ahead = normals @ triangles.reshape(-1, 3).T - np.einsum("ij,ij->i", normals, triangles[:, 0])[:, None]
    return bool(ahead.max() < 1e-3 and ahead.min(axis=1).max() < -1e-3)


def _toes(leaf: Leaf, settings: FloorSettings) -> list[Shape]:
    """A ramp that rests on the noses of stairs begins a step up. A wedge takes it on down to the floor."""
    normals = normals_of(leaf.triangles)
    is_tread = normals[:, 2] > 0.999 * np.linalg.norm(normals, axis=1)
    treads = np.unique(leaf.triangles[is_tread, 0, 2].round(2))
    risers = np.diff(treads)
    risers = risers[risers > settings.step_height / 8]
    if not len(risers) or (riser := float(np.median(risers))) > settings.step_height:
        return []
    toes = []
    sides = leaf.shape.sides[:4]
    for roof in leaf.shape.roofs[1:]:
        slope = math.hypot(*roof[:2])
        if not _GENTLEST_STAIRS < slope < math.tan(math.radians(settings.slope)):
            continue
        foot = int((sides[:, :2] @ roof[:2]).argmin())
        run = riser / slope
        wedge = sides.copy()
        wedge[foot, 2] += run
        wedge[foot - 2, 2] = -sides[foot, 2] + run / 4
        middle = sum(side[:2] * (side[2] - wedge[number - 2, 2]) / 2 for number, side in enumerate(wedge[:2]))
        start = roof[2] - slope * sides[foot, 2]
        flat = [0, 0, start + riser]
        bottom = start - 1.2 * riser
        toes.append(Shape(wedge, np.array([flat, roof]), np.array([[0, 0, bottom]]), np.append(middle, start - riser)))
    return toes
