"""Large graphs as two arrays, with the tail and the head of each edge."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from .arrays import Floats, Ints, Mask, least_of_each

_SHORTEST = 1e-9
"""To scipy, an edge of no length is no edge."""


def network(count: int, tails: Ints, heads: Ints, costs: Floats | None = None) -> csr_array:
    """Of several edges between two nodes, the cheapest counts."""
    # Older scipy takes only 32-bit indices.
    tails, heads = np.asarray(tails, np.int32), np.asarray(heads, np.int32)
    if costs is None:
        return csr_array((np.ones(len(tails)), (tails, heads)), shape=(count, count))
    kept = least_of_each(tails.astype(np.int64) * count + heads, costs)
    return csr_array((np.maximum(costs[kept], _SHORTEST), (tails[kept], heads[kept])), shape=(count, count))


def components(count: int, tails: Ints, heads: Ints, is_strong: bool = False) -> Ints:
    """A number for each node. In a strong component, every node leads to every other along the edges' directions."""
    return connected_components(network(count, tails, heads), directed=is_strong, connection="strong")[1]


def reached_from(count: int, tails: Ints, heads: Ints, starts: Ints) -> Mask:
    # One more node leads to all the starts.
    whole = network(count + 1, np.append(tails, np.full(len(starts), count)), np.append(heads, starts))
    is_reached = np.zeros(count + 1, bool)
    is_reached[breadth_first_order(whole, count, return_predecessors=False)] = True
    return is_reached[:-1]


def path_to(node: int, predecessors: Ints) -> list[int]:
    """From the source of one of scipy's searches."""
    path = [int(node)]
    while predecessors[path[-1]] >= 0:
        path.append(int(predecessors[path[-1]]))
    return path[::-1]
