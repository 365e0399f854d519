"""The roads as one network of smooth ways, which rise over rivers."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ....arrays import Floats, Mask
from ...grid import smoothstep
from ...ground.lines import stations
from ..land import Land
from .tracks import Beside, Track, eased, step_for
from .waters import BANK_WIDTH, Watered, Waters

ON_BRIDGE = 1.0
"""A way's mark there. On the ground, it is 0."""
VERGE = 1.0
"""Metres of level ground beside a way."""
SIDE_SLOPE = 3.0
"""The width of the row of faces beyond the verge, where a cutting or an embankment begins."""
_HALF_WIDTH = 2.4
_CLEARANCE = 2.0
"""Of a deck above its river."""
_RAMP = 0.07
"""The grade that is added to a road's own, to climb to a bridge."""
_HIGHEST_EMBANKMENT = 3.0
_FREEBOARD = 0.3
_MOST_POINTS = 15_000
Node = tuple[float, float]
Route = list[tuple[int, int]]
"""The stretches of a road, each with 1 or -1 for the sense in which it is taken."""


def road_half_width(land: Land) -> float:
    return min(_HALF_WIDTH, land.grid.extent / 80)


def road_ways(land: Land, waters: Waters) -> tuple[list[Track], list[Route]]:
    """Each stretch once, however many roads share it; and the stretches of each road."""
    chains, routes = _chains(land.roads)
    step = step_for(chains, max(land.grid.cell / 6, 2.5), _MOST_POINTS)
    lines = [eased(eased(chain, step / 2, max(land.grid.cell, 4.0)), step, 0) for chain in chains]
    if not lines:
        return [], []
    half_width = road_half_width(land)
    breaks = np.cumsum([len(line) for line in lines])[:-1]
    x, y, height, is_spanned = np.concatenate(lines).T
    plan = np.column_stack([x, y])
    margin = half_width + VERGE + step / 2
    under = waters.at(plan, margin)
    is_over_water = (under.river.edge < margin) | (under.shore.middle < half_width)
    height = np.maximum(height, np.where(under.room < waters.band, under.level + _FREEBOARD, -np.inf))
    lacking = np.where(is_over_water, under.level + _CLEARANCE - height, 0).clip(0)
    height += np.concatenate([_ramped(own, step) for own in np.split(lacking, breaks)])
    is_bridge = is_over_water | ((is_spanned > 0.3) & (height - under.height > _HIGHEST_EMBANKMENT))
    points = np.split(np.column_stack([plan, height]), breaks)
    ways = [
        Track(own, np.full(len(own), half_width), _without_gaps(flags).astype(float))
        for own, flags in zip(points, np.split(is_bridge, breaks), strict=True)
    ]
    return ways, routes


def with_ways(watered: Watered, way: Beside, fade: float) -> Floats:
    """The ground's height: level across each way, and no higher than the deck under a bridge."""
    weight = 1 - smoothstep((way.edge - VERGE) / max(fade, 2 * SIDE_SLOPE))
    # No embankment dams a river or spills into a lake.
    weight = np.where(way.edge > VERGE, weight * smoothstep(watered.room / BANK_WIDTH), weight)
    level = np.where(is_borne(way), way.height, np.minimum(watered.height, way.height - 0.3))
    return np.where(watered.room < 0, watered.height, watered.height + (level - watered.height) * weight)


def is_borne(way: Beside) -> Mask:
    """By the ground, and not by a bridge. The two overlap for one step."""
    return way.mark < 0.99 * ON_BRIDGE


def way_rows(ways: list[Track]) -> tuple[Floats, Floats]:
    """(N, 2) places for the mesh's vertices, and how far beyond its own way's edge each is."""
    places: list[Floats] = [np.empty((0, 2))]
    edges: list[Floats] = [np.empty(0)]
    for way in ways:
        places.append(way.plan)
        edges.append(-way.half_widths)
        for edge in (-0.6, VERGE, VERGE + SIDE_SLOPE):
            places.append(way.around(np.maximum(way.half_widths + edge, 0.5 * way.half_widths), 1.5))
            edges.append(np.full(len(places[-1]), edge))
    return np.concatenate(places), np.concatenate(edges)


def _chains(roads: list[Floats]) -> tuple[list[Floats], list[Route]]:
    """(N, 4) from junction to junction: x, y, z, and 1 where the samples' road is a bridge."""
    values: dict[Node, Floats] = {}
    neighbours: dict[Node, set[Node]] = defaultdict(set)
    paths: list[list[Node]] = []
    for road in roads:
        is_spanned = np.isnan(road[:, 2])
        along = stations(road[:, :2])
        heights = np.interp(along, along[~is_spanned], road[~is_spanned, 2])
        paths.append([(x, y) for x, y in road[:, :2].tolist()])
        values |= dict(zip(paths[-1], np.column_stack([road[:, :2], heights, is_spanned]), strict=True))
        for tail, head in pairwise(paths[-1]):
            neighbours[tail].add(head)
            neighbours[head].add(tail)
    ends = {node for path in paths for node in (path[0], path[-1])}
    # A road may go to a place and come back the same way.
    ends |= {
        node for path in paths for before, node, after in zip(path, path[1:], path[2:], strict=False) if before == after
    }
    chains: list[Floats] = []
    by_first_step: dict[tuple[Node, Node], tuple[int, int]] = {}
    routes: list[Route] = []
    for path in paths:
        routes.append([])
        stops = [place for place, node in enumerate(path) if len(neighbours[node]) != 2 or node in ends]
        for first, last in pairwise(stops):
            if (path[first], path[first + 1]) not in by_first_step:
                by_first_step[path[last], path[last - 1]] = len(chains), -1
                by_first_step[path[first], path[first + 1]] = len(chains), 1
                chains.append(np.array([values[node] for node in path[first : last + 1]]))
            routes[-1].append(by_first_step[path[first], path[first + 1]])
    return chains, routes


def end_to_end(ways: list[Track], route: Route) -> Track:
    parts = [
        np.column_stack([ways[one].points, ways[one].half_widths, ways[one].marks])[::sense] for one, sense in route
    ]
    rows = np.concatenate([parts[0][:1], *(part[1:] for part in parts)])
    return Track(rows[:, :3], rows[:, 3], rows[:, 4])


def _ramped(rises: Floats, step: float) -> Floats:
    """With a ramp up to each of these, from both sides."""
    climb = _RAMP * step * np.arange(len(rises))
    onward = np.maximum.accumulate(rises + climb) - climb
    return np.maximum(onward, np.maximum.accumulate((rises - climb)[::-1])[::-1] + climb)


def _without_gaps(is_bridge: Mask) -> Mask:
    """Two bridges with only a step or two between them are one, and none is shorter than three points."""
    widened = ndimage.binary_dilation(is_bridge)
    return widened | ndimage.binary_closing(widened, iterations=2)
