"""Streets that grow outward from a square and its roads, and branch, after Parish and Müller (2001)."""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from ....arrays import Mask, Points, as_pairs

STEP = 3.0
_ARMS = 4
"""A square has at least so many ways out."""
_GENERATIONS = 2
_MOST_STREETS = 80
_WANDERING = 0.012
"""How fast a street may turn, in radians for each metre."""


def grow_streets(
    middle: complex, roads: list[Points], block: float, is_open: Callable[[Points], Mask], rng: np.random.Generator
) -> list[Points]:
    """`roads` are those parts of the roads that lie in the town, and `block` is the distance between two streets."""
    streets: list[Points] = []
    waiting = deque((middle, heading, 0) for heading in _missing_arms(middle, roads, block, rng))
    for road in roads:
        waiting += _branches(road, middle, block, 1, rng)
    while waiting and len(streets) < _MOST_STREETS:
        start, heading, generation = waiting.popleft()
        street = _grown(start, heading, [*roads, *streets], block, is_open, rng)
        if len(street) * STEP > 0.6 * block:
            streets.append(street)
            waiting += _branches(street, middle, block, generation + 1, rng) if generation < _GENERATIONS else []
    return streets


def _missing_arms(middle: complex, roads: list[Points], block: float, rng: np.random.Generator) -> list[float]:
    """Headings that halve the widest gaps between the roads."""
    headings = []
    for road in roads:
        is_inside = np.abs(road - middle) < block / 2
        headings += np.angle(road[np.flatnonzero(np.diff(is_inside))] - middle).tolist()
    added = [] if headings else [rng.uniform(-np.pi, np.pi)]
    while len(headings) + len(added) < _ARMS:
        ordered = np.sort(np.mod([*headings, *added], 2 * np.pi))
        gaps = np.diff(ordered, append=ordered[0] + 2 * np.pi)
        added.append(float(ordered[gaps.argmax()] + gaps.max() * rng.uniform(0.44, 0.56)))
    return added


def _branches(
    street: Points, middle: complex, block: float, generation: int, rng: np.random.Generator
) -> list[tuple[complex, float, int]]:
    """To both sides, nearest to the square first."""
    along = np.append(0, np.cumsum(np.abs(np.diff(street))))
    headings = np.angle(np.gradient(street))
    branches = []
    for side in (-1, 1):
        stops = np.cumsum(block * rng.uniform(1.0, 1.35, int(along[-1] / block) + 1))
        for place in np.searchsorted(along, stops[stops < along[-1]]):
            if abs(street[place] - middle) > block:
                branches.append((street[place], headings[place] + side * np.pi / 2 + rng.normal(0, 0.1), generation))
    return sorted(branches, key=lambda branch: abs(branch[0] - middle))


def _grown(
    start: complex,
    heading: float,
    others: list[Points],
    block: float,
    is_open: Callable[[Points], Mask],
    rng: np.random.Generator,
) -> Points:
    """It ends at the town's edge, in a street that it meets head on, or before one that it would crowd."""
    count = int(5 * block / STEP)
    bends = np.interp(np.arange(count), np.linspace(0, count, 6), rng.uniform(-_WANDERING, _WANDERING, 6))
    steps = STEP * np.exp(1j * (heading + STEP * np.cumsum(bends)))
    street = start + np.append(0, np.cumsum(steps[:-1]))
    count = int(np.append(is_open(street), False).argmin())
    street = street[:count]
    if not others or not count:
        return street
    existing = np.concatenate(others)
    distances, nearest = KDTree(as_pairs(existing)).query(as_pairs(street))
    crowded = np.flatnonzero(distances < np.minimum(0.6 * STEP * np.arange(count) - 1, 0.6 * block))
    if not len(crowded):
        return street
    first = crowded[0]
    is_head_on = abs(np.angle((existing[nearest[first]] - street[first]) / steps[first])) < 0.7
    if not is_head_on:
        return street[:first]
    link = np.linspace(street[first], existing[nearest[first]], int(distances[first] / STEP) + 2)
    return np.append(street[:first], link) if is_open(link).all() else street[:first]
