"""Making space in a drawing without ever letting an edge cross another, after ImPrEd (Simonetto and others, 2011).

Rooms repel rooms and edges, and edges are springs. No room or edge moves more than a share of the way to one that it
faces, so there is always a line between the two.
"""

import numpy as np
import shapely
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, Points, as_pairs
from .packing import offsets_of, on_rooms, springs_of

_ROUNDS = 80
_ROUNDS_A_ROOM = 4
_MOST_ROUNDS = 1200
_ROUNDS_A_NEIGHBOUR_LIST = 4
_SHARE_OF_THE_WAY = 0.4
# The share of each force that a round applies. The springs fade, so that in the end space is what counts.
_SPRING = 0.5
_LAST_SPRING = 0.04
_REPULSION = 0.45
# While any two rooms are squeezed by more than this share, the whole drawing grows, and the springs take up the slack.
_SQUEEZED = 0.35
_GROWTH = 0.01
_GROWING_UNTIL = 0.7


def inflate(points: Points, radii: Floats, pairs: Ints, corridor_width: float, is_square: bool) -> None:
    """Moves the points, (rooms,), which are joined by the edges, (edges, 2)."""
    count = len(points)
    diameter = 2 * radii.max()
    lengths = radii[pairs].sum(axis=1)
    degrees = np.maximum(np.bincount(pairs.ravel(), minlength=count), 2)
    # What is not in the lists of neighbours is too far off to be met before those are made again.
    longest_step = diameter / (2 * _ROUNDS_A_NEIGHBOUR_LIST + 1)
    rounds = min(_ROUNDS + _ROUNDS_A_ROOM * count, _MOST_ROUNDS)
    for done in range(rounds):
        if done % _ROUNDS_A_NEIGHBOUR_LIST == 0:
            near = KDTree(as_pairs(points)).query_pairs(1.4 * diameter, output_type="ndarray")
            rooms, edges = _rooms_near_edges(points, pairs, diameter)
        between = offsets_of(points, near)
        overlaps = np.maximum(radii[near].sum(axis=1) - np.abs(between), 0)
        moves = _REPULSION * on_rooms(near, between / np.abs(between) * overlaps, count)

        starts, ends = points[edges.T]
        shares = np.clip(((points[rooms] - starts) / (ends - starts)).real, 0, 1)
        away = points[rooms] - starts - shares * (ends - starts)
        distances = np.maximum(np.abs(away), 1e-12)
        normals = away / distances
        pushes = _REPULSION * normals * np.maximum(radii[rooms] + corridor_width / 2 - distances, 0)
        for end, share in ((0, 1 - shares), (1, shares)):
            moves += on_rooms(np.column_stack([rooms, edges[:, end]]), pushes * share / 2, count)

        stiffness = _SPRING + (_LAST_SPRING - _SPRING) * done / rounds
        moves += (
            stiffness
            * on_rooms(pairs, springs_of(offsets_of(points, pairs), lengths, diameter, is_square), count)
            / degrees
        )
        allowed = np.minimum(longest_step / np.maximum(np.abs(moves), 1e-12), 1)
        for movers, toward in ((rooms, -normals), (edges[:, 0], normals), (edges[:, 1], normals)):
            approach = np.maximum((moves[movers] * toward.conj()).real, 1e-12)
            np.minimum.at(allowed, movers, _SHARE_OF_THE_WAY * distances / approach)
        points += moves * allowed

        is_squeezed = (overlaps > _SQUEEZED * radii[near].sum(axis=1)).any()
        if is_squeezed and done < _GROWING_UNTIL * rounds and done % _ROUNDS_A_NEIGHBOUR_LIST == 0:
            points *= 1 + _GROWTH


def _rooms_near_edges(points: Points, pairs: Ints, distance: float) -> tuple[Ints, Ints]:
    """(N,) rooms, and the (N, 2) edges that they are near to and no end of."""
    lines = shapely.STRtree(shapely.linestrings(as_pairs(points[pairs])))
    low, high = as_pairs(points).T - distance, as_pairs(points).T + distance
    rooms, numbers = lines.query(shapely.box(*low, *high))
    is_other = (pairs[numbers] != rooms[:, None]).all(axis=1)
    return rooms[is_other], pairs[numbers[is_other]]
