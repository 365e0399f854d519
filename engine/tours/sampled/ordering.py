"""The order of a tour's stops, such that no drop or other one-way move leaves one of them behind.

A region is the nodes that all lead to each other. A tour passes a chain of regions, and can never go back.
"""

import graphlib
from collections import defaultdict
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ...arrays import Ints
from ...errors import InputError
from ..routes.local_search import local_search
from .covering import Covering

OFF_THE_CHAIN = -1
_SOURCES_AT_ONCE = 64


def stages_of(network: csr_array, covering: Covering, start: int, visits: Ints, end: int | None) -> Ints:
    """For each node, the place of its region in the chain that passes these and sees the most, or OFF_THE_CHAIN."""
    count, regions = connected_components(network, connection="strong")
    edges = network.tocoo()
    earlier = defaultdict(list)
    pairs = np.column_stack([regions[edges.row], regions[edges.col]])
    for tail, head in np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0).tolist():
        earlier[head].append(tail)
    visit_counts = np.bincount(regions[visits], minlength=count)
    own = regions[covering.candidates]

    # For each region, the best chain that ends in it, and the witnesses that this sees.
    chains: dict[int, tuple[list[int], Any]] = {}

    def worth(region: int) -> tuple[int, int, int]:
        chain, is_seen = chains[region]
        return int(visit_counts[chain].sum()), int(is_seen.sum()), -len(chain)

    first = int(regions[start])
    chains[first] = [first], covering.sees[:, own == first].any(axis=1)
    for region in graphlib.TopologicalSorter(earlier).static_order():
        if before := [one for one in earlier.get(region, ()) if one in chains]:
            chain, is_seen = chains[max(before, key=worth)]
            chains[region] = [*chain, region], is_seen | covering.sees[:, own == region].any(axis=1)

    last = max(chains, key=worth) if end is None else int(regions[end])
    if last not in chains or worth(last)[0] < len(visits):
        raise InputError(
            "No one route passes the start, the places to visit and the end, since some moves are one-way; "
            "move or leave out one of them."
        )
    stages = np.full(count, OFF_THE_CHAIN)
    stages[chains[last][0]] = np.arange(len(chains[last][0]))
    return stages[regions]


def in_order(network: csr_array, stages: Ints, start: int, others: Ints, end: int | None) -> list[int]:
    """From the start. The `end` is left out."""
    stops = np.append(start, np.setdiff1d(others, [start]))
    ends = np.append(stops, start if end is None else end)
    batches = np.split(ends, range(_SOURCES_AT_ONCE, len(ends), _SOURCES_AT_ONCE))
    costs = np.vstack([dijkstra(network, indices=batch)[:, ends] for batch in batches])
    # The search takes a leg to cost the same both ways, and any step along the chain as very long.
    costs = np.where(np.isfinite(costs + costs.T), (costs + costs.T) / 2, np.minimum(costs, costs.T))
    ranks = np.append(stages[stops], stages[stops].max())
    if end is None:
        costs[-1] = costs[:, -1] = 0
    costs += 2 * costs.max() * np.abs(ranks[:, None] - ranks)

    order, left = [0], list(range(1, len(stops)))
    while left:
        order.append(left.pop(int(costs[order[-1], left].argmin())))
    order = local_search(costs, order, list(order))
    return stops[sorted(order, key=lambda stop: ranks[stop])].tolist()
