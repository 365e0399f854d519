"""Heights for a network of ways, by least squares: no kinks, no steep stretch, and level where ways overlap."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, Points, as_pairs, as_points
from .tracks import Track, Tracks

# How much each wish counts, beside 1 for a point's own height.
_NO_KINK = 20.0
_ON_BRIDGE = 30.0
_ON_SQUARE = 1e4
_LEVEL_ACROSS = 1e4
_LEVEL_BEND = 3000.0
_ROUNDS = 8
"""In each, the stretches that are still too steep count for more."""
_OVERLAP = 2.0
"""Metres. Ways whose edges are nearer than this have one height."""


def eased_ways(ways: list[Track], squares: list[Track], grade: float) -> list[Track]:
    """A way that crosses one of the level `squares` comes to its height."""
    if not ways:
        return []
    points = np.concatenate([way.points for way in ways])
    half_widths = np.concatenate([way.half_widths for way in ways])
    counts = [len(way.points) for way in ways]
    owners = np.repeat(np.arange(len(ways)), counts)
    plan = as_points(points[:, :2])
    square = Tracks(squares).beside(points[:, :2], half_widths.max() + _OVERLAP)
    is_on_square = square.edge < half_widths + _OVERLAP
    wanted = np.where(is_on_square, square.height, points[:, 2])
    firmness = np.where(is_on_square, _ON_SQUARE, 1 + _ON_BRIDGE * np.concatenate([way.marks for way in ways]))

    each = sparse.identity(len(plan), format="csr")
    tails = np.flatnonzero(owners[:-1] == owners[1:])
    steps = plan[tails + 1] - plan[tails]
    lengths = np.abs(steps).clip(0.01)
    rises = each[tails + 1] - each[tails]
    inner = np.flatnonzero(tails[:-1] + 1 == tails[1:])
    kinks = rises[inner + 1] - rises[inner]
    across = _overlaps(plan, half_widths, owners, tails)
    fixed = sparse.diags(firmness) + _NO_KINK * kinks.T @ kinks + _LEVEL_ACROSS * across.T @ across
    # The inside of a tight bend is far shorter than its middle, and so would be far steeper.
    tightness = np.zeros(len(plan))
    tightness[tails[inner] + 1] = np.abs(np.angle(steps[inner + 1] * steps[inner].conj())) / lengths[inner]
    # So is a junction, where one way turns into another.
    ends = np.cumsum(counts)
    from_ends = KDTree(points[np.append(ends - 1, ends - counts), :2]).query(points[:, :2])[0]
    tightness[from_ends < half_widths] = 1
    flatness = _LEVEL_BEND * (np.maximum(tightness[tails], tightness[tails + 1]) * half_widths[tails]).clip(0, 1) ** 4
    for _ in range(_ROUNDS):
        heights = spsolve((fixed + rises.T @ sparse.diags(flatness) @ rises).tocsc(), firmness * wanted)
        excess = np.abs(rises @ heights) / lengths / grade
        if excess.max() < 1.1:
            break
        flatness = np.where(excess > 1, (flatness + 3) * np.minimum(excess, 2) ** 2, flatness)
    parts = np.split(np.column_stack([points[:, :2], heights]), np.cumsum(counts)[:-1])
    return [Track(own, way.half_widths, way.marks) for own, way in zip(parts, ways, strict=True)]


def _overlaps(plan: Points, half_widths: Floats, owners: Ints, tails: Ints) -> sparse.csr_matrix:
    """A row for each point that lies beside a step of another way, or of a distant part of its own.

    It gives the difference of their heights.
    """
    steps = plan[tails + 1] - plan[tails]
    reach = 2 * half_widths.max() + _OVERLAP
    middles = KDTree(as_pairs(plan[tails] + steps / 2))
    pairs = KDTree(as_pairs(plan)).sparse_distance_matrix(
        middles, reach + np.median(np.abs(steps)), output_type="ndarray"
    )
    point, tail, step = pairs["i"], tails[pairs["j"]], steps[pairs["j"]]
    local = (plan[point] - plan[tail]) * step.conj() / np.abs(step).clip(1e-6) ** 2
    is_beside = (np.abs(local.real - 0.5) <= 0.6) & (
        np.abs(local.imag * step) < half_widths[point] + half_widths[tail] + _OVERLAP
    )
    is_other = (owners[point] != owners[tail]) | (np.abs(point - tail - 0.5) > 2)
    point, tail, share = (values[is_beside & is_other] for values in (point, tail, local.real))
    rows = np.tile(np.arange(len(point)), 3)
    weights = np.concatenate([np.ones(len(point)), share - 1, -share])
    return sparse.csr_matrix((weights, (rows, np.concatenate([point, tail, tail + 1]))), (len(point), len(plan)))
