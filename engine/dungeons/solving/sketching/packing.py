"""Packing rooms as discs, by a force-directed layout: edges are springs, and discs that overlap repel.

Here `points`, `radii` and `layers` are (rooms,), `pairs` is (pairs, 2), and `lengths` is (pairs,).
"""

import math

import numpy as np
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, Points, as_pairs

# A push travels about one room in a round, so a large sketch needs more of them.
_ROUNDS = 48
_ROUNDS_IF_LARGE = 150
_LARGE_FROM = 100
# The start is spread until its mean square radius is this share of the sum of the discs' square radii. Discs that
# filled a circle with no gaps would have 0.5.
_START_SPREAD = 0.6
# Finding the near discs is the dearest step, so the list serves for some rounds, and takes in those within this many
# diameters of the largest to allow for their moving.
_ROUNDS_A_NEIGHBOUR_LIST = 4
_NEIGHBOUR_RANGE = 1.4
# The share of each force that a round applies. Springs and gravity fade, so that in the end overlaps are what counts.
_SPRING = 0.7
_SPRING_FADE = 0.55
_REPULSION = 0.4
_GRAVITY = 0.03
# With square corridors an edge is also turned toward X or Y, where it needs no bends.
_ALIGNMENT = 0.5
# A corridor is sampled at these shares of its way, and each sample is shared among so many of the nearest rooms.
_SAMPLES = np.linspace(0.1, 0.9, 8)
_ROOMS_A_SAMPLE = 3
# A crowded drawing is enlarged by at most so many times. Rooms that all but coincide say nothing of its scale.
_MOST_SPREAD = 20


def pack(
    points: Points,
    radii: Floats,
    layers: Ints,
    pairs: Ints,
    lengths: Floats,
    pinned: Ints,
    size: tuple[float, ...] | None,
    is_square: bool,
) -> None:
    """Moves the points, so that pairs are about their lengths apart and all is within the `size` of any bounds."""
    count = len(points)
    diameter = 2 * radii.max()
    mobility = np.ones(count)
    mobility[pinned] = 0
    if not len(pinned):
        # A bushy graph starts far too crowded for repulsion alone to open it out.
        wanted = _START_SPREAD * (radii**2).sum() / (layers.max() + 1)
        points *= max(1, math.sqrt(wanted / max(np.mean(np.abs(points) ** 2), 1e-9)))

    # A room with many springs would overshoot if each pulled in full.
    degrees = np.maximum(np.bincount(pairs.ravel(), minlength=count), 2)
    rounds = _ROUNDS if count < _LARGE_FROM else _ROUNDS_IF_LARGE
    for done in range(rounds):
        if done % _ROUNDS_A_NEIGHBOUR_LIST == 0:
            tree = KDTree(_layers_apart(points, layers, 3 * diameter))
            near = tree.query_pairs(_NEIGHBOUR_RANGE * diameter, output_type="ndarray")
            touching = radii[near].sum(axis=1)
        progress = done / rounds
        springs = on_rooms(pairs, springs_of(offsets_of(points, pairs), lengths, diameter, is_square), count)
        between = offsets_of(points, near)
        repulsion = on_rooms(near, between / np.abs(between) * np.maximum(touching - np.abs(between), 0), count)
        inward = points.mean() - points
        gravity = inward / (np.abs(inward) + diameter) * _GRAVITY * diameter * (1 - progress)
        stiffness = _SPRING - _SPRING_FADE * progress
        points += mobility * (springs / degrees * stiffness + _REPULSION * repulsion + gravity)
        if size:
            x, y = (np.maximum(side / 2 - radii, 0) for side in size[:2])
            points += mobility * (np.clip(points.real, -x, x) + 1j * np.clip(points.imag, -y, y) - points)


def spread_apart(points: Points, radii: Floats, layers: Ints) -> None:
    """Moves the points only as far as it takes for their discs not to overlap. A crowded drawing keeps its shape."""
    if len(points) < 2:
        return
    diameter = 2 * radii.max()
    distinct = np.unique(_layers_apart(points, layers, 3 * diameter), axis=0)
    usual = np.median(KDTree(distinct).query(distinct, 2)[0][:, 1])
    points += (points - points.mean()) * np.clip(2 * np.median(radii) / usual - 1, 0, _MOST_SPREAD)
    # Rooms in one place part along a spiral.
    points += 1e-3 * diameter * np.exp(2.4j * np.arange(len(points)))
    for _ in range(_ROUNDS):
        near = KDTree(_layers_apart(points, layers, 3 * diameter)).query_pairs(diameter, output_type="ndarray")
        between = offsets_of(points, near)
        overlaps = np.maximum(radii[near].sum(axis=1) - np.abs(between), 0)
        points += _REPULSION * on_rooms(near, between / np.abs(between) * overlaps, len(points))


def traffic(points: Points, radii: Floats, layers: Ints, pairs: Ints) -> Floats:
    """(rooms,): the length of the long corridors that pass each room, which it must stand back for."""
    tails, heads = pairs.T
    along = points[tails] - points[heads]
    exposed = np.maximum(np.abs(along) - radii[pairs].sum(axis=1), 0)
    samples = points[heads, None] + along[:, None] * _SAMPLES  # (pairs, samples)
    # Each half of a corridor is in the layer of the room at its end.
    sample_layers = layers[np.column_stack([heads, tails])].repeat(len(_SAMPLES) // 2, axis=1)
    far = 1e3 * radii.max()
    rooms = KDTree(_layers_apart(points, layers, far))
    _, nearest = rooms.query(_layers_apart(samples.ravel(), sample_layers.ravel(), far), _ROOMS_A_SAMPLE)
    shares = len(_SAMPLES) * _ROOMS_A_SAMPLE
    return np.bincount(np.ravel(nearest), exposed.repeat(shares) / shares, len(points)).astype(float)


def _layers_apart(points: Points, layers: Ints, distance: float) -> Floats:
    """(N, 3), with the layers so far apart that a search for neighbours keeps to one."""
    return np.column_stack([as_pairs(points), distance * layers])


def offsets_of(points: Points, pairs: Ints) -> Points:
    """From the second of each pair to the first. Nudged, so that two in one place still have a direction."""
    return points[pairs[:, 0]] - points[pairs[:, 1]] + 1e-9


def springs_of(along: Points, lengths: Floats, diameter: float, is_square: bool) -> Points:
    """The force on the first of each pair. It is clipped, so that a long edge cannot drag a room through others."""
    distances = np.abs(along)
    forces = along / distances * np.clip(lengths - distances, -diameter / 2, diameter)
    if is_square:
        # For a small angle off the nearest axis, sin(4a) / 4 is about that angle.
        forces -= (
            _ALIGNMENT * 1j * along / distances * np.minimum(distances, diameter) * np.sin(4 * np.angle(along)) / 4
        )
    return forces


def on_rooms(pairs: Ints, forces: Points, count: int) -> Points:
    """(rooms,): the sum of each pair's force on its first room, and of the opposite on its second."""
    rooms = pairs.T.ravel()
    both = np.concatenate([forces, -forces])
    return np.bincount(rooms, both.real, count) + 1j * np.bincount(rooms, both.imag, count)
