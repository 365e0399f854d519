"""Takes the crossings out of a sketch that has no floor to cross on: a local search that moves one room at a time."""

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Floats, Ints, Mask, Points

# The moves for each room, counting at most so many rooms. More would undo a few more knots, at a cost to every sketch.
_MOVES_A_ROOM = 8
_MOST_ROOMS_COUNTED = 100
# A move tries so many places, scattered around the room and its neighbours by so many widths of a room.
_PLACES_TRIED = 80
_SCATTER = 1.3
# At every so many moves the room may not stay where it is, which shakes a knot loose.
_FORCED_MOVE_INTERVAL = 3
# The costs of a place. A crossing cannot be built at all, and counts as this many widths of a room.
_CROSSING_COST = 6.0
# The others are for each metre: of two rooms' overlap, of an edge's cutting into a room, and of an edge's length.
_OVERLAP_COST = 5.0
_GRAZE_COST = 2.5
_LENGTH_COST = 0.5


def uncross(points: Points, radii: Floats, pairs: Ints, pinned: ArrayLike, rng: np.random.Generator) -> int:
    """Moves the points, (rooms,), and returns how many of the edges, (edges, 2), still cross."""
    width = 2 * radii.mean()
    is_crossed = crossed(points, pairs)
    for move in range(1, 1 + _MOVES_A_ROOM * min(len(points), _MOST_ROOMS_COUNTED)):
        movable = np.setdiff1d(pairs[is_crossed], pinned)
        if not len(movable):
            break
        room = rng.choice(movable)
        is_own = (pairs == room).any(axis=1)
        own_ends = pairs[is_own]
        neighbours = own_ends[own_ends != room]
        around = rng.choice(points[[room, *neighbours]], _PLACES_TRIED)
        places = around + _SCATTER * width * rng.normal(size=(_PLACES_TRIED, 2)) @ [1, 1j]
        if move % _FORCED_MOVE_INTERVAL:
            places = np.append(places, points[room])
        points[room] = places[_costs(places, room, neighbours, points, radii, pairs[~is_own]).argmin()]
        is_crossed = crossed(points, pairs)
    return int(is_crossed.sum())


def _costs(places: Points, room: int, neighbours: Ints, points: Points, radii: Floats, other_edges: Ints) -> Floats:
    """(places,): of moving the room to each."""
    starts, ends = points[other_edges.T]
    # The room's own edges, broadcast to (places, neighbours, 1).
    here = places[:, None, None]
    there = points[neighbours][:, None]
    crossings = _cross(here, there, starts, ends).sum(axis=(1, 2))
    lengths = np.abs(here - there).sum(axis=(1, 2))

    others = np.arange(len(points)) != room
    overlaps = np.maximum(radii[room] + radii[others] - np.abs(places[:, None] - points[others]), 0).sum(axis=1)

    into_others = np.maximum(radii - _distance(points, here, there), 0)  # (places, neighbours, rooms)
    into_others[:, :, [room, *neighbours]] = 0
    into_room = np.maximum(radii[room] - _distance(places[:, None], starts, ends), 0)  # (places, other edges)
    grazes = into_others.sum(axis=(1, 2)) + into_room.sum(axis=1)

    width = 2 * radii.mean()
    return _CROSSING_COST * width * crossings + _OVERLAP_COST * overlaps + _GRAZE_COST * grazes + _LENGTH_COST * lengths


def crossed(points: Points, pairs: Ints) -> Mask:
    """(edges,): whether each crosses another."""
    starts, ends = points[pairs.T]
    return np.asarray(_cross(starts[:, None], ends[:, None], starts, ends).any(axis=1))


def _cross(start: Points, end: Points, other_start: Points, other_end: Points) -> Mask:
    """Segments that share an end do not cross."""
    return _separates(start, end, other_start, other_end) & _separates(other_start, other_end, start, end)


def _separates(start: Points, end: Points, one: Points, two: Points) -> Mask:
    """Whether two points lie on opposite sides of a line."""
    turn = (end - start).conj()
    return ((one - start) * turn).imag * ((two - start) * turn).imag < -1e-9 * np.abs(turn) ** 4


def _distance(point: Points, start: Points, end: Points) -> Floats:
    """From a point to a segment."""
    share = np.clip(((point - start) / (end - start + 1e-12)).real, 0, 1)
    return np.abs(point - start - share * (end - start))
