"""Cameras that see a whole floor, after Fisk's proof of the art gallery theorem (1978)."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from ..arrays import Ints
from .mesh import FloorMesh


def fisk_cameras(mesh: FloorMesh) -> Ints:
    """Corners such that every triangle has one: at most (corners + 2 × holes) / 3.

    Cutting the floor along a spanning tree of the shortest diagonals joins every hole to the outside.
    What remains is a tree of triangles, whose corners take three colours; the rarest is returned.
    """
    count = len(mesh.triangles)
    diagonals = np.flatnonzero(mesh.twin > np.arange(len(mesh.twin)))
    lengths = np.abs(mesh.corners[mesh.head[diagonals]] - mesh.corners[mesh.tail[diagonals]])
    # The tree of triangles that keeps the longest diagonals is the one that cuts the shortest.
    neighbours = coo_array(
        (2 - lengths / mesh.extent, (diagonals // 3, mesh.twin[diagonals] // 3)), shape=(count, count)
    )
    order, parents = breadth_first_order(minimum_spanning_tree(neighbours), 0, directed=False)

    # Row t holds the corners of triangle t by colour. A neighbour differs in one corner.
    triangles = mesh.triangles.tolist()
    by_colour = [triangles[0]] * count
    for triangle, parent in zip(order[1:].tolist(), parents[order[1:]].tolist(), strict=True):
        own, inherited = triangles[triangle], by_colour[parent]
        fresh = next(corner for corner in own if corner not in inherited)
        by_colour[triangle] = [corner if corner in own else fresh for corner in inherited]
    return min((np.unique(corners) for corners in np.array(by_colour).T), key=len)
