"""A camera that follows the roads to every town, and flies where no road leads."""

from itertools import pairwise

import networkx as nx
import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from ..arrays import Floats
from ..errors import InputError
from .ground.lines import smoothed
from .model import Terrain
from .result import Journey

_STEP, _HEIGHT, _LOOK_AHEAD, _SPEED = 1 / 1000, 1 / 160, 1 / 45, 1 / 70
"""As shares of the map's side; the last in a second."""
_TURN_SECONDS, _MOST_STEPS = 3.0, 200_000


def towns(terrain: Terrain) -> list[int]:
    """The regions that have houses or a road."""
    types, linked = terrain.world.types, {region for link in terrain.graph.links for region in link}
    return [
        one.id
        for one in terrain.graph.regions
        if one.id in linked or types[one.type].landform in ("city", "castle") or types[one.type].relief.houses
    ]


def plan_journey(terrain: Terrain) -> Journey:
    grid, places = terrain.grid, towns(terrain)
    if len(places) < 2:
        raise InputError("A road camera needs two towns; add a type of city to the world, or turn the camera off.")
    points = dict(zip(places, grid.to_metres(np.array([terrain.anchors[place] for place in places])), strict=True))
    network = nx.Graph()
    roads = [road for road in terrain.roads if road.link[0] != road.link[1] and points.keys() >= set(road.link)]
    for road in roads:
        network.add_edge(
            *road.link, weight=len(road.path) * grid.cell, line=grid.to_metres(road.path), first=road.link[0]
        )
    # Flights cost more than any road, so the tree takes one only to join what roads do not.
    costs = 100 * grid.extent + cdist(*[list(points.values())] * 2)
    number = {place: index for index, place in enumerate(places)}
    for first, second, length in network.edges(data="weight"):
        costs[number[first], number[second]] = costs[number[second], number[first]] = length
    tree = nx.relabel_nodes(
        nx.from_scipy_sparse_array(minimum_spanning_tree(np.triu(costs, 1))), dict(enumerate(places))
    )
    network.add_edges_from(edge for edge in tree.edges(data=True) if not network.has_edge(*edge[:2]))
    stops = [(order := _order(tree, {place for road in roads for place in road.link}))[0]]
    for place in order:
        stops += [] if place in stops else nx.shortest_path(network, stops[-1], place, "weight")[1:]
    lines = []
    for pair in pairwise(stops):
        edge = network.edges[pair]
        lines.append(
            edge["line"][:: 1 if edge["first"] == pair[0] else -1]
            if "line" in edge
            else np.array([points[one] for one in pair])
        )
    flights = [pair for pair in pairwise(stops) if "line" not in network.edges[pair]]
    return Journey(stops, flights, _keys(terrain, lines))


def _order(tree: nx.Graph, on_roads: set[int]) -> list[int]:
    """Depth first from one end of the tree's longest way, which is walked only once."""

    def longest_from(start: int) -> list[int]:
        lengths, paths = nx.single_source_dijkstra(tree, start)
        return paths[max(lengths, key=lengths.get)]

    spine = longest_from(longest_from(min(tree))[-1])
    spine, last = spine[:: 1 if spine[0] in on_roads else -1], set(spine)
    return list(
        nx.dfs_preorder_nodes(tree, spine[0], sort_neighbors=lambda others: sorted(others, key=last.__contains__))
    )


def _keys(terrain: Terrain, lines: list[Floats]) -> Floats:
    grid, line = terrain.grid, np.concatenate(lines)
    step = max(_STEP * grid.extent, np.linalg.norm(np.diff(line, axis=0), axis=1).sum() / _MOST_STEPS)
    points, ahead = smoothed(line, step, max(2 * step, grid.cell)), max(_LOOK_AHEAD * grid.extent / step, 1)
    cells = tuple(grid.to_cells(points).round().clip(0, grid.size - 1).astype(int).T)
    levels = np.array([terrain.levels.get(region.id, -np.inf) for region in terrain.graph.regions])
    ground = np.maximum(grid.sample(terrain.height, points), levels[terrain.regions[cells]])
    # The highest ground nearby, eased, so that the camera rises before a hill and never cuts it.
    crests = ndimage.maximum_filter1d(ground, 2 * int(ahead) + 1)
    heights = np.maximum(ndimage.gaussian_filter1d(crests, ahead / 2), ground) + _HEIGHT * grid.extent
    x, y = np.gradient(points, axis=0).T
    headings = ndimage.gaussian_filter1d(np.unwrap(np.arctan2(y, x)), ahead / 2, mode="nearest")
    pitches = ndimage.gaussian_filter1d(np.arctan2(np.gradient(heights), step), ahead).clip(-0.35, 0.25) - 0.2
    strides = np.linalg.norm(np.diff(np.column_stack([points, heights]), axis=0), axis=1)
    seconds = np.cumsum(strides / (_SPEED * grid.extent) + _TURN_SECONDS * np.abs(np.diff(headings)) / np.pi + 1e-3)
    return np.column_stack([np.append(0, seconds), points, heights, np.degrees(headings), np.degrees(pitches)])
