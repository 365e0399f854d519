"""A mesh cut into parts until the shape around each takes no free space.

The cuts are chosen as a decision tree's are: by the Gini impurity of points on the mesh against points of free space.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...meshes.cutting import cut, normals_of
from .shapes import Shape, best_heading, shape_around

_SOLID_POINTS = 600
_FREE_POINTS = 700
_BESIDE_A_FACE = 0.002
"""Metres between a cut and the face that it follows."""
_EVEN_CUTS = np.linspace(0, 1, 9)[1:-1]
_OFF_A_FACE = 1.03
"""A cut through the middle of nothing in particular must be this much better than one along a face."""
_PARALLEL = 0.995
_SLANTS = 2
_DEEPEST = 40
_UP = np.array([0.0, 0, 1])


@dataclass(frozen=True)
class Leaf:
    shape: Shape
    triangles: Floats


def leaves_of(triangles: Floats, stretches: Floats, cell: float) -> Iterator[Leaf]:
    """`stretches` is the free space, as (4, N), in columns that are a `cell` apart."""
    rng = np.random.default_rng(0)
    waiting = [(triangles, stretches, 0)]
    while waiting:
        triangles, stretches, depth = waiting.pop()
        normals = normals_of(triangles)
        areas = np.sqrt(np.einsum("ij,ij->i", normals, normals))
        if areas.sum() < cell**2 / 50:
            continue
        points = np.ascontiguousarray(triangles.reshape(-1, 3).T)
        low, high = points.min(axis=1), points.max(axis=1)
        stretches = _within(stretches, low - cell, high + cell)
        heading = best_heading(triangles, normals)
        shape = shape_around(points, heading)
        _, taken = shape.overlaps(stretches, cell / 2)
        if not taken.size or depth == _DEEPEST or (high - low).max() < 1.5 * cell:
            yield Leaf(shape, triangles)
            continue

        sample = np.searchsorted(np.cumsum(areas), rng.random(_SOLID_POINTS) * areas.sum()).clip(max=len(areas) - 1)
        shares = rng.dirichlet((1, 1, 1), _SOLID_POINTS)
        solid = np.einsum("nc,ncd->nd", shares, triangles[sample])
        facings = normals[sample] / areas[sample, None].clip(1e-30)
        normal, offset = _best_cut(solid, facings, _ends(taken, rng), _directions(heading, facings))
        waiting += [(part, stretches, depth + 1) for part in cut(triangles, normal, offset) if len(part)]


def _within(stretches: Floats, low: Floats, high: Floats) -> Floats:
    x, y, bottoms, tops = stretches
    return stretches[
        :, (x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1]) & (tops > low[2]) & (bottoms < high[2])
    ]


def _ends(stretches: Floats, rng: np.random.Generator) -> Floats:
    """(N, 3): both ends of some of them."""
    if stretches.shape[1] > _FREE_POINTS:
        stretches = stretches[:, rng.integers(stretches.shape[1], size=_FREE_POINTS)]
    return np.hstack([stretches[[0, 1, 2]], stretches[[0, 1, 3]]]).T


def _directions(heading: float, facings: Floats) -> Floats:
    """The box's axes, and the other ways that many faces face."""
    cos, sin = math.cos(heading), math.sin(heading)
    directions = [np.array([cos, sin, 0]), np.array([-sin, cos, 0]), _UP]
    others = facings[np.abs(facings @ np.transpose(directions)).max(axis=1) < _PARALLEL][:60]
    for _ in range(_SLANTS):
        if len(others) < 6:
            break
        is_alike = np.abs(others @ others.T) > _PARALLEL
        commonest = is_alike.sum(axis=1).argmax()
        directions.append(others[commonest])
        others = others[~is_alike[commonest]]
    return np.array(directions)


def _best_cut(solid: Floats, facings: Floats, free: Floats, directions: Floats) -> tuple[Floats, float]:
    """The normal and offset of the plane that best parts the solid points from the free ones."""
    best = np.inf, directions[0], 0.0
    solid_spread = directions @ solid.T
    is_parallel = np.abs(directions @ facings.T) > _PARALLEL
    free_spread = np.sort(directions @ free.T)
    for normal, along, on_faces, free_along in zip(directions, solid_spread, is_parallel, free_spread, strict=True):
        faces = along[on_faces]
        along = np.sort(along)
        even = along[0] + _EVEN_CUTS * (along[-1] - along[0])
        offsets = np.concatenate([even, faces - _BESIDE_A_FACE, faces + _BESIDE_A_FACE])
        solid_behind = np.searchsorted(along, offsets) / len(along)
        free_behind = np.searchsorted(free_along, offsets) / len(free_along)
        impurity = _gini(solid_behind, free_behind) + _gini(1 - solid_behind, 1 - free_behind)
        impurity[: len(even)] *= _OFF_A_FACE
        # A cut must leave some of the mesh on both sides.
        impurity[(solid_behind == 0) | (solid_behind == 1)] = np.inf
        if impurity[chosen := impurity.argmin()] < best[0]:
            best = impurity[chosen], normal, float(offsets[chosen])
    return best[1], best[2]


def _gini(solid: Floats, free: Floats) -> Floats:
    return solid * free / (solid + free + 1e-12)
