"""The graph's loops, shortest first."""

import random
from typing import NamedTuple

import networkx as nx

from ..problem import Problem


class LoopEnd(NamedTuple):
    """The room at which a room's loop closes, and how many edges away that is."""

    node: int
    steps: int


def loop_order(problem: Problem, rng: random.Random) -> dict[int, LoopEnd | None]:
    """The rooms of loops in the order of an ear decomposition. A room on a path between two loops has None."""
    # The 2-core is the graph without its dead ends.
    core = nx.k_core(problem.network, 2)
    order: dict[int, LoopEnd | None] = {}
    placed = set(problem.pinned.rooms)
    while waiting := [node for node in core if node not in placed]:
        if ear := _shortest_ear(problem.network, placed, rng):
            *rooms, end = ear
            order |= {node: LoopEnd(end, len(rooms) - index) for index, node in enumerate(rooms)}
            placed.update(ear)
        else:
            path = _path_to_nearest(problem.network, placed, waiting) or [rng.choice(waiting)]
            order |= dict.fromkeys(path)
            placed.update(path)
    return order


def _shortest_ear(network: nx.Graph, placed: set[int], rng: random.Random) -> list[int]:
    """New rooms that lead from a placed room to a placed room, and then that room."""
    paths: dict[int, list[int]] = {}
    queue = [[node] for node in rng.sample(sorted(placed), len(placed))]
    for path in queue:  # Breadth first from all placed rooms at once: the list grows as it is read.
        for other in network[path[-1]]:
            if other in placed or (len(path) > 1 and other == path[-2]):
                continue
            onward = [*path, other]
            if other not in paths:
                paths[other] = onward
                queue.append(onward)
            elif paths[other][:2] != onward[:2]:
                # Two paths that began by different edges have met.
                return [*path[1:], *reversed(paths[other])]
    return []


def _path_to_nearest(network: nx.Graph, placed: set[int], waiting: list[int]) -> list[int]:
    """The new rooms that lead from a placed room to the nearest waiting one, if any can be reached."""
    if not placed:
        return []
    paths = nx.multi_source_dijkstra_path(network, placed)
    return min((paths[node][1:] for node in waiting if node in paths), key=len, default=[])


def shortest_loop(problem: Problem, node: int) -> list[int]:
    """Through this room; empty if it is on none."""
    rest = nx.restricted_view(problem.network, [node], [])
    neighbours = list(problem.network[node])
    loops = []
    for index, start in enumerate(neighbours):
        paths = nx.single_source_shortest_path(rest, start)
        loops += [[node, *paths[end]] for end in neighbours[index + 1 :] if end in paths]
    return min(loops, key=len, default=[])
