"""The height of each room in a sketch.

Rooms lie side by side on a few terraces or, where they are many or the ground is short, in layers one above another.
"""

import math

import networkx as nx
import numpy as np

from ....arrays import Floats, Ints, Points
from ..problem import Problem

# Fewer rooms than this lie side by side, and can all be seen from above.
STACKED_FROM = 120
# A chain of no more pieces than this has too few to spare for stairs.
_SHORT_CHAIN = 5
# The ground that a disc takes, in squares of its radius: between π and 4 if packed perfectly, and some to spare.
_GROUND_A_DISC = 4.4
# Terraces are for variety, and a small dungeon has too few rooms to share among them.
_TWO_TERRACES_FROM = 10
_THREE_TERRACES_FROM = 40
# Of so many random directions for the terraces to rise in, the one that puts the fewest stairs on loops is taken.
_SLOPES_TRIED = 6


def assign_storeys(
    problem: Problem, points: Points, third_axis: Floats, radii: Floats, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """(rooms,) heights, and (rooms,) layers: rooms of different layers may stand one above another."""
    site = problem.site
    count = len(points)
    rise = problem.corridors.stair_rise
    floors = 1
    if rise and problem.max_chain > _SHORT_CHAIN:
        floors = site.floors or count
    # Unless the ground is short, a floor is left clear between layers, for corridors to cross on.
    floors_a_layer = site.flights + problem.corridors.flights_to_cross

    layer_count = round((count / STACKED_FROM) ** 0.5 + 0.5) if count >= STACKED_FROM else 1
    if site.size:
        needed = math.ceil(_GROUND_A_DISC * (radii**2).sum() / (site.size[0] * site.size[1]))
        layer_count = max(layer_count, needed)
    else:
        layer_count = min(layer_count, max(floors // floors_a_layer, 1))
    layer_count = min(layer_count, (floors - 1) // site.flights + 1)
    if layer_count == 1:
        return site.ground + _terraces(problem, points, floors, rng) * rise, np.zeros(count, int)

    ranks = third_axis.argsort(kind="stable").argsort()
    layers = ranks * layer_count // count
    floors_a_layer = min(floors_a_layer, (floors - 1) // (layer_count - 1))
    return site.ground + layers * floors_a_layer * rise, layers


def asked_storeys(problem: Problem, pairs: Ints, heights: Floats, pinned: Ints) -> tuple[Floats, Ints]:
    """The same, where rooms ask for their floors. Each other room takes that of the nearest that is settled."""
    site = problem.site
    settled = {node: site.ground + floor * site.storey for node, floor in site.asked.items()}
    settled |= {node: heights[node] for node in pinned.tolist()}
    network = nx.Graph(pairs.tolist())
    network.add_nodes_from(settled)
    nearest = nx.multi_source_dijkstra_path(network, sorted(settled))
    heights = np.array([settled[nearest[node][0]] for node in range(len(heights))])
    # Rooms stand over each other only where that leaves a floor between them for corridors to cross on.
    return heights, np.round((heights - site.ground) / site.storey).astype(int) // (site.flights + 1) * (
        len(heights) >= STACKED_FROM
    )


def _terraces(problem: Problem, points: Points, floors: int, rng: np.random.Generator) -> Ints:
    """(rooms,): each room's floor, in bands of equally many rooms across the drawing."""
    count = len(points)
    # Where loops are many and a crossing takes several flights, terraces would add yet more stairs to route.
    is_tangled = problem.corridors.flights_to_cross > 1 and len(problem.loop_edges) > count / 2
    if is_tangled or count < _TWO_TERRACES_FROM:
        terrace_count = 1
    else:
        terrace_count = min(floors, 2 if count < _THREE_TERRACES_FROM else 3)
    along_slopes = (points * np.exp(2j * np.pi * rng.random((_SLOPES_TRIED, 1)))).real  # (slopes, rooms)
    splits = along_slopes.argsort().argsort() * terrace_count // count
    tails, heads = np.array([problem.design.doors[edge].ends for edge in problem.loop_edges], int).reshape(-1, 2).T
    return min(splits, key=lambda terraces: (terraces[tails] != terraces[heads]).sum())
