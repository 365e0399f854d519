"""Places for a graph's nodes, such that its edges are about one unit long and seldom cross."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import shapely

from .arrays import Floats


def spread(count: int, edges: Sequence[tuple[int, int]], first: int) -> Floats:
    """(count, 2): Kamada and Kawai's layout, lying on its long side with the `first` node to the left."""
    network = nx.Graph()
    network.add_nodes_from(range(count))
    network.add_edges_from(edges)
    if count < 3:
        return np.array([[0.0, 0], [1, 0]])[:count]
    distances = np.asarray(nx.floyd_warshall_numpy(network))
    distances[np.isinf(distances)] = 2 + distances[np.isfinite(distances)].max()
    # Classical scaling gives a start that has few crossings.
    squares = distances**2
    squares += squares.mean() - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(-squares / 2)
    start, rng = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0)), np.random.default_rng(0)
    lengths, ends = {room: dict(enumerate(row)) for room, row in enumerate(distances.tolist())}, list(network.edges)
    tried: list[tuple[int, int, Floats]] = []
    for shake in (0.05, 1, 1, 2, 2)[: 1 + 200 // len(network)]:
        found = nx.kamada_kawai_layout(network, lengths, dict(enumerate(rng.normal(start, shake))))
        points = np.array(list(found.values()))
        lines = shapely.linestrings(points[np.array(ends, np.intp).reshape(-1, 2)])
        tried.append((shapely.STRtree(lines).query(lines, "crosses").size, len(tried), points))
        if not tried[-1][0]:
            break
    points = min(tried)[2] @ np.linalg.svd(min(tried)[2], full_matrices=False)[2].T
    side = float(np.median([np.linalg.norm(points[one] - points[other]) for one, other in ends])) if ends else 1
    return points / side * (-1.25 if points[first, 0] > 0 else 1.25, 1)
