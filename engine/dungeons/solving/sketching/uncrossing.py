"""Takes the crossings out of a sketch that has no floor to cross on, by moving one room at a time."""

import numpy as np

from ....arrays import Floats, Ints, Points

_PLACES_TRIED, _MOVES_FOR_A_ROOM = 80, 8
_CROSSING, _OVERLAP, _GRAZE, _LENGTH = 6.0, 5.0, 2.5, 0.5
"""Costs, with distances in rooms' widths."""


def uncross(points: Points, radii: Floats, pairs: Ints, fixed: Ints, rng: np.random.Generator) -> int:
    """Moves the points, and returns how many edges still cross."""
    width = 2 * radii.mean()
    tangled = _tangled(points, pairs)
    for move in range(_MOVES_FOR_A_ROOM * min(len(points), 100)):
        if not len(choices := np.setdiff1d(pairs[tangled], fixed)):
            break
        room = rng.choice(choices)
        own = (pairs == room).any(axis=1)
        neighbours = pairs[own].sum(axis=1) - room
        around = rng.choice(points[[room, *neighbours]], _PLACES_TRIED)
        places = np.append(around + 1.3 * width * rng.normal(size=(_PLACES_TRIED, 2)) @ [1, 1j], points[room])
        rooms, (starts, ends) = np.arange(len(points)) != room, points[pairs[~own].T]
        here, there = places[:, None, None], points[neighbours][:, None]
        apart = radii[room] + radii[rooms] - np.abs(places[:, None] - points[rooms])
        passed = np.maximum(radii - _distance(points, here, there), 0)
        passed[:, :, [room, *neighbours]] = 0
        passing = np.maximum(radii[room] - _distance(places[:, None], starts, ends), 0)
        costs = (
            _CROSSING * width * _cross(here, there, starts, ends).sum(axis=(1, 2))
            + _OVERLAP * np.maximum(apart, 0).sum(axis=1)
            + _GRAZE * (passed.sum(axis=(1, 2)) + passing.sum(axis=1))
            + _LENGTH * np.abs(here - there).sum(axis=(1, 2))
        )
        # Now and then the room must move, which shakes a knot loose.
        points[room] = places[costs[: -1 if move % 3 == 2 else None].argmin()]
        tangled = _tangled(points, pairs)
    return int(tangled.sum())


def _tangled(points: Points, pairs: Ints) -> np.ndarray:
    starts, ends = points[pairs.T]
    return np.asarray(_cross(starts[:, None], ends[:, None], starts, ends).any(axis=1))


def _cross(start: Points, end: Points, other_start: Points, other_end: Points) -> np.ndarray:
    """Segments that share an end do not cross."""

    def splits(a: Points, b: Points, one: Points, two: Points) -> np.ndarray:
        across = (b - a).conj()
        return ((one - a) * across).imag * ((two - a) * across).imag < -1e-9 * np.abs(across) ** 4

    return splits(start, end, other_start, other_end) & splits(other_start, other_end, start, end)


def _distance(point: Points, start: Points, end: Points) -> Floats:
    share = np.clip(((point - start) / (end - start + 1e-12)).real, 0, 1)
    return np.abs(point - start - share * (end - start))
