"""A rough place for every room, which the modules then follow.

Stress majorization (Gansner, Koren and North, 2004) untangles the design. Springs and repulsion then pack it
at the rooms' real sizes, in terraces or, where rooms are many or the ground is short, in floors one above another.
"""

import math

import networkx as nx
import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, Points, as_pairs
from ....model.kit import Module
from ..problem import Problem
from .uncrossing import uncross

_STACKED_FROM = 120
"""Rooms. Fewer lie side by side, and can all be seen from above."""
_FLAT_SKETCHES, _UNCROSSED_UP_TO = 4, 400


def sketch(problem: Problem, modules: list[Module], gap: float, rng: np.random.Generator) -> Floats:
    """(rooms, 3): the middle of each at door height. `gap` is the space to leave between rooms."""
    radii = np.array([module.radius for module in modules]) * 1.12 + gap / 2
    pairs = _joined(problem)
    if problem.can_cross or not problem.loop_edges or len(radii) > _UNCROSSED_UP_TO:
        return _drawn(problem, radii, pairs, gap, rng)
    sketches: list[tuple[int, Floats]] = []
    passages, fixed = pairs[: len(problem.design.doors)], np.array(list(problem.pinned.rooms), int)
    while len(sketches) < _FLAT_SKETCHES and all(crossings for crossings, _ in sketches):
        places = _drawn(problem, radii, pairs, gap, rng)
        points = places[:, 0] + 1j * places[:, 1]
        crossings = uncross(points, radii, passages, fixed, rng)
        sketches.append((crossings, np.column_stack([as_pairs(points), places[:, 2]])))
    return min(sketches, key=lambda pair: pair[0])[1]


def _drawn(problem: Problem, radii: Floats, pairs: Ints, gap: float, rng: np.random.Generator) -> Floats:
    site, count = problem.site, len(radii)
    points, depth = _untangled(problem, pairs, rng)
    spacing = 2 * radii.mean()
    points *= spacing
    heights, layers = _storeys(problem, points, depth, radii, rng)
    fixed = np.array(list(problem.pinned.rooms), int)
    anchors = np.array([np.add(room.at, room.oriented.centre) for room in problem.pinned.rooms.values()]).reshape(-1, 3)
    if len(fixed):
        points = _laid_over(points, fixed, anchors[:, 0] + 1j * anchors[:, 1])
        heights = anchors[np.abs(points[:, None] - points[fixed]).argmin(axis=1), 2]
        layers = np.round(heights / max(site.room_height, site.storey)).astype(int) * (count >= _STACKED_FROM)
        points[fixed] = anchors[:, 0] + 1j * anchors[:, 1]
    if len(pairs):
        rise, run = problem.corridors.flight
        stairs = np.abs(np.subtract(*heights[pairs.T])) / (rise or math.inf) * run
        lengths = radii[pairs].sum(axis=1) + np.maximum(stairs + 0.5 * problem.kit.unit - gap, 0) * (stairs > 0)
        _pack(points, radii, layers, pairs, lengths, fixed, site.size, problem.corridors.is_square)
        for _ in range(2 * (count >= _STACKED_FROM and not site.size)):
            wide = np.sqrt(radii**2 + problem.kit.unit * _traffic(points, radii, layers, pairs))
            longer = lengths + (wide - radii)[pairs].sum(axis=1)
            _pack(points, wide, layers, pairs, longer, fixed, None, problem.corridors.is_square)
    return np.column_stack([as_pairs(points), heights])


def _traffic(points: Points, radii: Floats, layers: Ints, pairs: Ints) -> Floats:
    """The length of the long corridors that pass each room, which it must stand back for."""
    along = np.subtract(*points[pairs.T])
    spare = np.maximum(np.abs(along) - radii[pairs].sum(axis=1), 0)
    samples = points[pairs[:, 1], None] + along[:, None] * np.linspace(0.1, 0.9, 8)
    levels, far = layers[pairs[:, ::-1].repeat(4, axis=1)], 1e3 * radii.max()
    rooms = KDTree(np.column_stack([as_pairs(points), far * layers]))
    nearest = rooms.query(np.column_stack([as_pairs(samples.ravel()), far * levels.ravel()]), 3)[1]
    return np.bincount(np.ravel(nearest), spare.repeat(24) / 24, len(points)).astype(float)


def crossing_edges(problem: Problem, places: Floats) -> set[int]:
    """The edges of loops that cross another edge on their floor of the sketch."""
    ends = places[np.array([edge.ends for edge in problem.design.doors], int).reshape(-1, 2)]
    lines = shapely.linestrings(ends[..., :2])
    one, other = shapely.STRtree(lines).query(lines, "crosses")
    heights = ends[..., 2].mean(axis=1)
    return problem.loop_edges.intersection(
        one[np.abs(heights[one] - heights[other]) < problem.site.room_height].tolist()
    )


def _joined(problem: Problem) -> Ints:
    """The edges, and enough windows or other ties to hold the parts of the graph together."""
    pairs = [edge.ends for edge in problem.design.doors]
    parts = nx.utils.UnionFind()
    for pair in pairs:
        parts.union(*pair)
    for pair in [*problem.design.windows, *((node // 2, node) for node in range(1, len(problem.design.rooms)))]:
        if parts[pair[0]] != parts[pair[1]]:
            parts.union(*pair)
            pairs.append(pair)
    return np.array(pairs, int).reshape(-1, 2)


def _untangled(problem: Problem, pairs: Ints, rng: np.random.Generator) -> tuple[Points, Floats]:
    """Points with edges about 1 long, and a third coordinate by which to split them into floors."""
    count = len(problem.design.rooms)
    if count == 1:
        return np.zeros(1, complex), np.zeros(1)
    lengths = coo_array((rng.uniform(0.8, 1.25, len(pairs)), tuple(pairs.T.astype(np.int32))), (count, count))
    # Far rooms are drawn nearer than their paths are long, which curls long branches.
    distance = (shortest_path(lengths.tocsr(), directed=False) ** 0.85).astype(np.float32)
    squares = distance[:, rng.permutation(count)[:40]].astype(float) ** 2
    squares -= squares.mean(axis=0)
    axes = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)[0]
    axes = np.pad(axes, ((0, 0), (0, 3)))[:, :3]
    axes *= np.sign(rng.standard_normal(count) @ axes)
    drawn = [node.position for node in problem.design.rooms]
    if all(drawn) and len(set(drawn)) == count:
        points = np.array([complex(*position or (0, 0)) for position in drawn])
        return (points - points.mean()) / np.median(np.abs(np.subtract(*points[pairs.T]))), axes[:, 2]

    start = axes[:, :2] * distance.mean() * math.sqrt(count) / 2
    places = (start + rng.normal(0, 0.25 + 0.06 * distance.mean(), start.shape)).astype(np.float32)
    np.fill_diagonal(distance, np.inf)
    weights = distance**-2
    pull, total = 1 / distance, weights.sum(axis=1, keepdims=True)
    for _ in range(40 if count < 500 else 25):
        norms = (places**2).sum(axis=1)
        ratio = pull / np.sqrt(np.maximum(norms + norms[:, None] - 2 * places @ places.T, 1e-4))
        places += 1.5 * (
            (weights @ places + ratio.sum(axis=1, keepdims=True) * places - ratio @ places) / total - places
        )
    points = (places[:, 0] + 1j * places[:, 1]).astype(complex)
    along = np.subtract(*points[pairs.T])
    points *= np.exp(-1j * np.angle(np.exp(4j * np.angle(along)).sum()) / 4) * 1j ** rng.integers(4)
    size = problem.site.size
    if size and (np.ptp(points.real) - np.ptp(points.imag)) * (size[0] - size[1]) < 0:
        points *= 1j
    return points - points.mean(), axes[:, 2]


def _storeys(
    problem: Problem, points: Points, depth: Floats, radii: Floats, rng: np.random.Generator
) -> tuple[Floats, Ints]:
    """Each room's height, and its layer: rooms of different layers may stand one above another."""
    site, count, rise = problem.site, len(points), problem.corridors.flight[0]
    floors = (site.floors or count) if rise and problem.max_chain > 5 else 1
    flights = site.flights
    layers = round((count / _STACKED_FROM) ** 0.5 + 0.5) if count >= _STACKED_FROM else 1
    # Unless the ground is short, a floor is left clear between layers, for corridors to cross on.
    roomy = flights + problem.corridors.flights_to_cross
    layers = min(layers, floors // roomy or 1) if not site.size else layers
    if site.size:
        layers = max(layers, math.ceil(4.4 * (radii**2).sum() / (site.size[0] * site.size[1])))
    layers = min(layers, (floors - 1) // flights + 1)
    if layers > 1:
        layer = depth.argsort(kind="stable").argsort() * layers // count
        return site.ground + layer * min(roomy, (floors - 1) // (layers - 1)) * rise, layer
    terraces = min(floors, 1 + (count >= 10) + (count >= 40))
    if problem.corridors.flights_to_cross > 1 and len(problem.loop_edges) > count / 2:
        terraces = 1
    pairs = np.array([problem.design.doors[edge].ends for edge in problem.loop_edges], int).reshape(-1, 2)
    slopes = (points * np.exp(2j * np.pi * rng.random((6, 1)))).real
    terrace = min(slopes.argsort().argsort() * terraces // count, key=lambda split: np.not_equal(*split[pairs.T]).sum())
    return site.ground + terrace * rise, np.zeros(count, int)


def _laid_over(points: Points, fixed: Ints, anchors: Points) -> Points:
    """Turned or mirrored, and moved, to lie best over the pinned rooms."""
    fits = []
    for option in (points, points.conj()):
        centred = option - option[fixed].mean()
        fits.append(centred * np.exp(1j * np.angle(np.vdot(centred[fixed], anchors - anchors.mean()))) + anchors.mean())
    return min(fits, key=lambda fit: np.abs(fit[fixed] - anchors).sum())


def _pack(
    points: Points,
    radii: Floats,
    layers: Ints,
    pairs: Ints,
    lengths: Floats,
    fixed: Ints,
    size: tuple[float, ...] | None,
    is_square: bool,
) -> None:
    count, reach = len(points), 2 * radii.max()
    free = np.ones(count)
    free[fixed] = 0
    if not len(fixed):
        # A bushy graph starts far too crowded for repulsion alone to open it out.
        points *= max(
            1, math.sqrt(0.6 * (radii**2).sum() / (layers.max() + 1) / max(np.mean(np.abs(points) ** 2), 1e-9))
        )

    def gathered(ends: Ints, pushes: Points) -> Points:
        index, values = ends.T.ravel(), np.concatenate([pushes, -pushes])
        return np.bincount(index, values.real, count) + 1j * np.bincount(index, values.imag, count)

    degrees, rounds = np.maximum(np.bincount(pairs.ravel(), minlength=count), 2), 48 if count < 100 else 150
    for done in range(rounds):
        if done % 4 == 0:
            near = KDTree(np.column_stack([as_pairs(points), 3 * reach * layers])).query_pairs(
                1.4 * reach, output_type="ndarray"
            )
            apart = radii[near].sum(axis=1)
        late = done / rounds
        along, between = np.subtract(*points[pairs.T]) + 1e-9, np.subtract(*points[near.T]) + 1e-9
        springs = along / np.abs(along) * np.clip(lengths - np.abs(along), -reach / 2, reach)
        if is_square:
            springs -= 0.5j * along / np.abs(along) * np.minimum(np.abs(along), reach) * np.sin(4 * np.angle(along)) / 4
        overlap = between / np.abs(between) * np.maximum(apart - np.abs(between), 0)
        inward = (points.mean() - points) / (np.abs(points - points.mean()) + reach) * 0.03 * reach * (1 - late)
        points += free * (
            gathered(pairs, springs) / degrees * (0.7 - 0.55 * late) + 0.4 * gathered(near, overlap) + inward
        )
        if size:
            x, y = (np.maximum(side / 2 - radii, 0) for side in size[:2])
            points += free * (np.clip(points.real, -x, x) + 1j * np.clip(points.imag, -y, y) - points)
