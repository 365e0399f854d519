"""Cameras that see a whole floor, after Fisk's proof of the art gallery theorem (1978)."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree

from ...arrays import Ints
from ..seeing.mesh import FloorMesh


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
    forest = minimum_spanning_tree(neighbours)
    roots = np.unique(connected_components(forest, directed=False)[1], return_index=True)[1]
    trees = (breadth_first_order(forest, root, directed=False) for root in roots)
    return np.unique(np.concatenate([_rarest_colour(mesh, order, parents) for order, parents in trees]))


def _rarest_colour(
    mesh: FloorMesh, order: Ints, parents: Ints
) -> Ints:  # Each triangle has its corners by colour. A neighbour differs in one corner.
    first, *triangles = mesh.triangles[order].tolist()
    by_colour = {int(order[0]): first}
    for triangle, own, parent in zip(order[1:].tolist(), triangles, parents[order[1:]].tolist(), strict=True):
        inherited = by_colour[parent]
        fresh = next(corner for corner in own if corner not in inherited)
        by_colour[triangle] = [corner if corner in own else fresh for corner in inherited]
    return min((np.unique(corners) for corners in np.array(list(by_colour.values())).T), key=len)
