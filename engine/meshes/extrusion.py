"""Closed solids from outlines or corners, as (N, 3, 3) triangles that face outward."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..arrays import Floats


def prism(plan: shapely.Geometry, low: float, high: float) -> Floats:
    """Over polygons that may have holes."""
    ends, sides = prism_faces(plan, low, high)
    return np.concatenate([ends, sides[:, [0, 1, 2]], sides[:, [0, 2, 3]]])


def prism_faces(plan: shapely.Geometry, low: float, high: float) -> tuple[Floats, Floats]:
    """The (N, 3, 3) triangles of its top and bottom, and the (M, 4, 3) quads of its sides."""
    polygons = [
        part for part in shapely.get_parts(shapely.get_parts(plan)) if part.geom_type == "Polygon" and part.area
    ]
    pieces = shapely.orient_polygons(
        shapely.get_parts(shapely.constrained_delaunay_triangles(np.array(polygons, object)))
    )
    flat = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3]
    rings = map(shapely.get_coordinates, shapely.get_rings(shapely.orient_polygons(np.array(polygons, object))))
    sides = np.concatenate([np.empty((0, 2, 2)), *(np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings)])
    quads = np.concatenate([_at(sides, low), _at(sides[:, ::-1], high)], axis=1)
    return np.concatenate([_at(flat, high), _at(flat[:, ::-1], low)]), quads


def upright(elevation: shapely.Geometry, near: float, far: float) -> Floats:
    """From an outline in X and Z, between two values of Y."""
    return prism(elevation, -far, -near)[..., [0, 2, 1]] * [1, -1, 1]


def cuboid(low: ArrayLike, high: ArrayLike) -> Floats:
    (west, south, bottom), (east, north, top) = np.array([low, high], float).tolist()
    return prism(shapely.box(west, south, east, north), bottom, top)


def hull_triangles(corners: Floats) -> Floats:
    """(N, 3, 3), facing outward."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(corners)
    triangles = corners[hull.simplices]
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_inward = np.einsum("ij,ij->i", normals, hull.equations[:, :3]) < 0
    triangles[is_inward] = triangles[is_inward, ::-1]
    return triangles


def _at(points: Floats, height: float) -> Floats:
    return np.concatenate([points, np.full((*points.shape[:-1], 1), height)], axis=-1)
