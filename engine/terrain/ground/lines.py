"""Routes as smooth lines, and as chains of cells."""

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints


def cheapest_ways(network: csr_array, sources: Ints, goals: list[Ints], usual: float) -> tuple[Floats, Ints]:
    """Each node's cost and the node before it, for at least one node of each goal that can be reached.

    scipy cannot stop at a goal. It is first stopped at the `usual` cost, which leaves out most of the high ground.
    """
    for limit in (usual, np.inf):
        costs, previous, _ = dijkstra(network, indices=sources, min_only=True, return_predecessors=True, limit=limit)
        if all(np.isfinite(costs[goal]).any() for goal in goals if len(goal)):
            break
    return costs, previous


def stations(points: Floats | Ints) -> Floats:
    """How far along the line each of its points is."""
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def normals(points: Floats) -> Floats:
    """(N, 2) unit vectors to the line's left."""
    x, y = np.gradient(points, axis=0).T
    return np.column_stack([-y, x]) / np.maximum(np.hypot(x, y), 1e-12)[:, None]


def smoothed(points: Floats, spacing: float, softness: float) -> Floats:
    """The line at even steps, with bends shorter than `softness` ironed out and its ends kept."""
    along = stations(points)
    steps = np.linspace(0, along[-1], int(along[-1] / spacing) + 2)
    even = np.column_stack([np.interp(steps, along, axis) for axis in points.T])
    if softness <= 0:
        return even
    margin = int(4 * softness / spacing) + 1
    extended = np.pad(even, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(extended, softness / spacing, axis=0)[margin:-margin]


def cell_chain(cells: Floats, size: int) -> Ints:
    """Fractional cells, less than one apart, as neighbouring cells with no repeats or loops."""
    chain: list[tuple[int, int]] = []
    places: dict[tuple[int, int], int] = {}
    rounded = np.clip(cells.round(), 0, size - 1).astype(int)
    for row, column in rounded[np.diff(rounded, axis=0, prepend=-1).any(axis=1)].tolist():
        keep = places.get((row, column), len(chain))
        if keep == len(chain) > 1 and max(abs(chain[-2][0] - row), abs(chain[-2][1] - column)) <= 1:
            keep -= 1
        while len(chain) > keep:
            del places[chain.pop()]
        places[row, column] = len(chain)
        chain.append((row, column))
    return np.array(chain)
