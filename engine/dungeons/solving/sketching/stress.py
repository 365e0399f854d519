"""The graph as points of the plane, with few crossings and with edges about 1 long.

Pivot MDS (Brandes and Pich, 2006) gives a start, and stress majorization (Gansner, Koren and North, 2004) improves it.
"""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from ....arrays import Floats, Ints, Points
from ..problem import Problem

# Edges get random lengths in this range, and the start is shaken, so that each seed draws the graph differently.
_EDGE_LENGTHS = (0.8, 1.25)
_START_NOISE = 0.25
_START_NOISE_A_DISTANCE = 0.06
# Far rooms are drawn nearer than their paths are long, by this power, which curls long branches.
_CURL = 0.85
# The rooms to which distances are measured for the start. More are slower, and the start need only be rough.
_PIVOTS = 40
# A round takes time by the square of the rooms, so a large graph gets fewer.
_ROUNDS = 40
_ROUNDS_IF_LARGE = 25
_LARGE_FROM = 500
# Over-relaxation: stepping past each round's optimum converges in fewer rounds.
_STEP = 1.5


def draw_graph(problem: Problem, pairs: Ints, rng: np.random.Generator) -> tuple[Points, Floats]:
    """(rooms,) points around the origin, and (rooms,) along a third axis, by which to split them into floors."""
    count = len(problem.design.rooms)
    if count == 1:
        return np.zeros(1, complex), np.zeros(1)
    points, third_axis = stress_drawing(count, pairs, rng)

    # A graph that the artist has drawn keeps its shape.
    drawn = [room.position for room in problem.design.rooms if room.position]
    if len(set(drawn)) == count:
        points = np.array([complex(*position) for position in drawn])
        return (points - points.mean()) / np.median(np.abs(points[pairs[:, 0]] - points[pairs[:, 1]])), third_axis

    size = problem.site.size
    if size and (np.ptp(points.real) - np.ptp(points.imag)) * (size[0] - size[1]) < 0:
        # Its long side goes along that of the bounds.
        points *= 1j
    return points, third_axis


def stress_drawing(count: int, pairs: Ints, rng: np.random.Generator) -> tuple[Points, Floats]:
    """The same, for any connected graph of two points or more."""
    tails, heads = pairs.T.astype(np.int32)
    lengths = coo_array((rng.uniform(*_EDGE_LENGTHS, len(pairs)), (tails, heads)), (count, count))
    distances = (shortest_path(lengths.tocsr(), directed=False) ** _CURL).astype(np.float32)
    axes = _pivot_mds(distances, rng)
    start = axes[:, :2] * distances.mean() * math.sqrt(count) / 2
    start += rng.normal(0, _START_NOISE + _START_NOISE_A_DISTANCE * distances.mean(), start.shape)
    points = _majorize(start.astype(np.float32), distances)

    # Turn the edges to lie along X and Y as well as they can. Four times an angle is the same for all four ways.
    slant = np.angle(np.exp(4j * np.angle(points[tails] - points[heads])).sum())
    points *= np.exp(-1j * slant / 4) * 1j ** rng.integers(4)
    return points - points.mean(), axes[:, 2]


def _pivot_mds(distances: Floats, rng: np.random.Generator) -> Floats:
    """(rooms, 3): the three main axes of a matrix of distances, (rooms, rooms), as unit vectors."""
    count = len(distances)
    squares = distances[:, rng.permutation(count)[:_PIVOTS]].astype(float) ** 2
    squares -= squares.mean(axis=0)
    axes = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)[0]
    # Two rooms have only two axes.
    axes = np.pad(axes, ((0, 0), (0, 3)))[:, :3]
    # The signs that an SVD gives are arbitrary. This makes them depend on the seed alone.
    axes *= np.sign(rng.standard_normal(count) @ axes)
    return axes


def _majorize(places: Floats, distances: Floats) -> Points:
    """From a start, (rooms, 2), with all rooms moved at once in each round. It overwrites both arrays."""
    # A room then has no weight on itself.
    np.fill_diagonal(distances, np.inf)
    weights = distances**-2
    weighted_distances = 1 / distances
    total_weights = weights.sum(axis=1, keepdims=True)
    for _ in range(_ROUNDS if len(places) < _LARGE_FROM else _ROUNDS_IF_LARGE):
        norms = (places**2).sum(axis=1)
        apart = np.sqrt(np.maximum(norms + norms[:, None] - 2 * places @ places.T, 1e-4))
        ratios = weighted_distances / apart
        # Each other room would have this one at the right distance from it. These are the weighted means of those.
        optima = (weights @ places + ratios.sum(axis=1, keepdims=True) * places - ratios @ places) / total_weights
        places += _STEP * (optima - places)
    return (places[:, 0] + 1j * places[:, 1]).astype(complex)
