"""The graph's loops, shortest first."""

import random

import networkx as nx

from ..problem import Problem


def loop_order(problem: Problem, rng: random.Random) -> dict[int, tuple[int | None, int]]:
    """The rooms of loops and of the paths between them, as an ear decomposition.

    Each has the room at which its loop closes, and how many steps away that is.
    """
    core = nx.k_core(problem.network, 2)
    order: dict[int, tuple[int | None, int]] = {}
    placed = set(problem.pinned.rooms)
    while waiting := [node for node in core if node not in placed]:
        ear = _shortest_ear(problem.network, placed, rng)
        if ear:
            order |= {node: (ear[-1], len(ear) - 1 - place) for place, node in enumerate(ear[:-1])}
        else:
            paths = nx.multi_source_dijkstra_path(problem.network, placed) if placed else {}
            reachable = [paths[node][1:] for node in waiting if node in paths]
            ear = min(reachable, key=len) if reachable else [rng.choice(waiting)]
            order |= dict.fromkeys(ear, (None, 0))
        placed.update(ear)
    return order


def _shortest_ear(network: nx.Graph, placed: set[int], rng: random.Random) -> list[int]:
    """New rooms that lead from a placed room to a placed room, and then that room."""
    paths: dict[int, list[int]] = {}
    queue = [[node] for node in rng.sample(sorted(placed), len(placed))]
    for path in queue:
        for other in network[path[-1]]:
            if other in placed or (len(path) > 1 and other == path[-2]):
                continue
            if other not in paths:
                paths[other] = [*path, other]
                queue.append(paths[other])
            elif paths[other][:2] != [*path, other][:2]:
                return path[1:] + paths[other][::-1]
    return []


def shortest_loop(problem: Problem, node: int) -> list[int]:
    """Through this room; empty if it is on none."""
    rest = nx.restricted_view(problem.network, [node], [])
    neighbours, loops = list(problem.network[node]), []
    for place, start in enumerate(neighbours):
        paths = nx.single_source_shortest_path(rest, start)
        loops += [[node, *paths[end]] for end in neighbours[place + 1 :] if end in paths]
    return min(loops, key=len, default=[])
