"""A rough place for every room, which the modules then follow.

The graph is drawn with its rooms as points, split into floors, and packed with its rooms as discs of their real size.
"""

import math

import networkx as nx
import numpy as np
import shapely

from ....arrays import Floats, Ints, Points, as_pairs
from ....model.design import Design
from ....model.kit import Module
from ..problem import Problem
from .packing import pack, traffic
from .storeys import STACKED_FROM, asked_storeys, assign_storeys
from .stress import draw_graph
from .uncrossing import uncross

# A square room needs more space than the disc within it.
_CORNER_ALLOWANCE = 1.12
# Where corridors cannot cross, so many sketches are tried for one without crossings.
_FLAT_SKETCHES = 4
# Uncrossing compares every two edges at each move, which is too slow for more rooms than this.
_MOST_ROOMS_UNCROSSED = 400
# In units of the kit: the level length that a corridor with stairs needs besides their run.
_LANDING = 0.5
# A large sketch is packed again with space for its long corridors. That moves them, so it is done more than once.
_TRAFFIC_ROUNDS = 2


def sketch(problem: Problem, modules: list[Module], gap: float, rng: np.random.Generator) -> Floats:
    """(rooms, 3): the middle of each at door height. `gap` is the space to leave between rooms."""
    radii = disc_radii(modules, gap)
    pairs = connected_pairs(problem.design)
    pinned = np.array(list(problem.pinned.rooms), int)
    if problem.can_cross or not problem.loop_edges or len(radii) > _MOST_ROOMS_UNCROSSED:
        return _lay_out(problem, radii, pairs, pinned, gap, rng)

    passages = pairs[: len(problem.design.doors)]
    sketches: list[tuple[int, Floats]] = []
    for _ in range(_FLAT_SKETCHES):
        places = _lay_out(problem, radii, pairs, pinned, gap, rng)
        points = places[:, 0] + 1j * places[:, 1]
        crossings = uncross(points, radii, passages, pinned, rng)
        sketches.append((crossings, np.column_stack([as_pairs(points), places[:, 2]])))
        if not crossings:
            break
    _, best = min(sketches, key=lambda entry: entry[0])
    return best


def disc_radii(modules: list[Module], gap: float) -> Floats:
    return np.array([module.radius for module in modules]) * _CORNER_ALLOWANCE + gap / 2


def crossing_edges(problem: Problem, places: Floats) -> set[int]:
    """The edges of loops that cross another edge on their floor of the sketch."""
    ends = places[np.array([door.ends for door in problem.design.doors], int).reshape(-1, 2)]  # (edges, 2, 3)
    lines = shapely.linestrings(ends[..., :2])
    one, other = shapely.STRtree(lines).query(lines, "crosses")
    heights = ends[..., 2].mean(axis=1)
    on_one_floor = np.abs(heights[one] - heights[other]) < problem.site.room_height
    return problem.loop_edges.intersection(one[on_one_floor].tolist())


def connected_pairs(design: Design) -> Ints:
    """(pairs, 2): the edges, and then enough windows or made-up ties to hold the parts of the graph together."""
    pairs = [door.ends for door in design.doors]
    parts = nx.utils.UnionFind()
    for pair in pairs:
        parts.union(*pair)
    # Ties in the shape of a binary tree keep many separate parts in a clump, where a row would string them out.
    ties = [(node // 2, node) for node in range(1, len(design.rooms))]
    for first, second in [*design.windows, *ties]:
        if parts[first] != parts[second]:
            parts.union(first, second)
            pairs.append((first, second))
    return np.array(pairs, int).reshape(-1, 2)


def _lay_out(
    problem: Problem, radii: Floats, pairs: Ints, pinned: Ints, gap: float, rng: np.random.Generator
) -> Floats:
    site = problem.site
    is_large = len(radii) >= STACKED_FROM
    points, third_axis = draw_graph(problem, pairs, rng)
    points *= 2 * radii.mean()
    heights, layers = assign_storeys(problem, points, third_axis, radii, rng)

    if len(pinned):
        centres = np.array([room.centre for room in problem.pinned.rooms.values()])
        anchors = centres[:, 0] + 1j * centres[:, 1]
        points = _aligned(points, pinned, anchors)
        # The pinned rooms decide the floors: every room takes the height of the nearest.
        heights = centres[np.abs(points[:, None] - points[pinned]).argmin(axis=1), 2]
        if is_large:
            layers = np.round(heights / max(site.room_height, site.storey)).astype(int)
        else:
            layers = np.zeros(len(radii), int)
        points[pinned] = anchors

    if site.asked:
        heights, layers = asked_storeys(problem, pairs, heights, pinned)

    if len(pairs):
        is_square = problem.corridors.is_square
        lengths = radii[pairs].sum(axis=1) + _space_for_stairs(problem, heights[pairs], gap)
        pack(points, radii, layers, pairs, lengths, pinned, site.size, is_square)
        if is_large and not site.size:
            for _ in range(_TRAFFIC_ROUNDS):
                # Each disc grows with the area of the corridors that pass it.
                wider = np.sqrt(radii**2 + problem.kit.unit * traffic(points, radii, layers, pairs))
                longer = lengths + (wider - radii)[pairs].sum(axis=1)
                pack(points, wider, layers, pairs, longer, pinned, None, is_square)
    return np.column_stack([as_pairs(points), heights])


def _space_for_stairs(problem: Problem, end_heights: Floats, gap: float) -> Floats:
    """(pairs,): how much more than the `gap` each needs, given the heights of its two ends, (pairs, 2)."""
    corridors = problem.corridors
    flights = np.abs(end_heights[:, 0] - end_heights[:, 1]) / (corridors.stair_rise or math.inf)
    runs = flights * corridors.stair_run
    return np.where(runs > 0, np.maximum(runs + _LANDING * problem.kit.unit - gap, 0), 0)


def _aligned(points: Points, pinned: Ints, anchors: Points) -> Points:
    """Turned, moved and perhaps mirrored to lie best over the pinned rooms: a Procrustes fit."""
    fits = []
    for option in (points, points.conj()):
        centred = option - option[pinned].mean()
        angle = np.angle(np.vdot(centred[pinned], anchors - anchors.mean()))
        fits.append(centred * np.exp(1j * angle) + anchors.mean())
    return min(fits, key=lambda fit: np.abs(fit[pinned] - anchors).sum())
