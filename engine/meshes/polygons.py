"""Faces of any number of corners as triangles. A concave face keeps its outline."""

import numpy as np

from ..arrays import Floats, Ints


def triangulated(points: Floats, sizes: Ints) -> tuple[Ints, Ints]:
    """`points` (N, 3) has the faces' corners end to end. Gives (T, 3) indices of them, and each triangle's face."""
    starts = np.cumsum(sizes) - sizes
    triangles = [np.empty((0, 3), np.intp)]
    owners = [np.empty(0, np.intp)]
    for size in np.unique(sizes):
        faces = np.flatnonzero(sizes == size)
        corners = starts[faces, None] + np.arange(size)
        fan = np.column_stack([np.zeros(size - 2, np.intp), np.arange(1, size - 1), np.arange(2, size)])
        # Twice each triangle's area, along its normal. Together they give the face's normal.
        spokes = points[corners] - points[corners[:, :1]]
        areas = np.cross(spokes[:, 1:-1], spokes[:, 2:])
        normals = areas.sum(axis=1)
        # A fan covers its face exactly if none of its triangles is turned over.
        fans_out = (np.einsum("ftk,fk->ft", areas, normals) >= 0).all(axis=1)
        triangles.append(corners[fans_out][:, fan].reshape(-1, 3))
        owners.append(np.repeat(faces[fans_out], size - 2))
        for face, own, normal in zip(faces[~fans_out], corners[~fans_out], normals[~fans_out], strict=True):
            triangles.append(own[_concave(points[own], normal)])
            owners.append(np.full(len(triangles[-1]), face))
    return np.concatenate(triangles), np.concatenate(owners)


def _concave(points: Floats, normal: Floats) -> Ints:
    """(T, 3) indices of one face's points, which may also run in along a slit and round a hole."""
    import shapely

    # Dropping the axis that the face most nearly faces keeps its coordinates exact.
    axis = int(np.abs(normal).argmax())
    flat = points[:, [axis - 2, axis - 1]]
    outline = shapely.make_valid(shapely.Polygon(flat), method="structure", keep_collapsed=False)
    found = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline)).reshape(-1, 4, 2)[:, :3]
    # A face that crosses itself gets new corners there, which go to the nearest of its own.
    nearest = shapely.STRtree(shapely.points(flat)).nearest(shapely.points(found.reshape(-1, 2)))
    corners = nearest.reshape(-1, 3)
    first, second = (found[:, corner] - found[:, 0] for corner in (1, 2))
    turns = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    return np.where((turns * normal[axis] < 0)[:, None], corners[:, ::-1], corners)
