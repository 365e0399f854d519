"""Shortening a route by changing only the order of its stops: 2-opt and Or-opt, with don't-look bits.

A `route` here is an array of stops that ends with END. Leg `i` runs from `route[i]` to `route[i + 1]`, and `legs` has
the length of each. A move begins by removing the leg `cut`.
"""

import numpy as np

from ...arrays import Floats, Ints

END = -1
"""A dummy last stop, with the last row and column of the distances, so that the end needs no special cases."""

# A move must gain this share of the legs that it removes. Distances are single precision, and moves that gained
# only rounding error could go round in circles.
_LEAST_GAIN = 1e-5
# Or-opt tries to insert into only so many of the nearest legs, since it tries segments of every length for each.
_NEAREST_LEGS = 8


def local_search(distances: Floats, stops: list[int], around: list[int]) -> list[int]:
    """Looks at the stops `around`, and then wherever a move has changed something. The first stop stays."""
    route = np.array([*stops, END])
    waiting = dict.fromkeys(around)
    while waiting:
        stop, _ = waiting.popitem()
        index = int(np.argmax(route == stop))
        legs = distances[route[:-1], route[1:]]
        # The leg into the stop, and the leg out of it.
        for cut in range(max(index - 1, 0), min(index + 1, len(legs))):
            better = _two_opt(distances, route, legs, cut)
            if better is None:
                better = _or_opt(distances, route, legs, cut)
            if better is not None:
                waiting |= dict.fromkeys(_ends_of_new_legs(route, better, len(distances)))
                route = better
                break
    return route[:-1].tolist()


def _two_opt(distances: Floats, route: Ints, legs: Floats, cut: int) -> Ints | None:
    """Remove a second leg, and reverse the stops between the two."""
    tails, heads = route[:-1], route[1:]
    gains = legs[cut] + legs - distances[tails[cut], tails] - distances[heads[cut], heads]
    gains[cut] = 0
    other = int(gains.argmax())
    if gains[other] <= _LEAST_GAIN * (legs[cut] + legs[other]):
        return None
    between = slice(min(cut, other) + 1, max(cut, other) + 1)
    better = route.copy()
    better[between] = route[between][::-1]
    return better


def _or_opt(distances: Floats, route: Ints, legs: Floats, cut: int) -> Ints | None:
    """Move the segment after the cut, of any length and either way round, into a leg near its first stop."""
    first = route[cut + 1]
    if first == END:
        return None
    tails, heads = route[:-1], route[1:]
    lasts = np.arange(cut + 1, len(legs))  # (segments,): where each ends
    removal_gains = legs[cut] + legs[lasts] - distances[tails[cut], heads[lasts]]
    nearness = np.minimum(distances[first, tails], distances[first, heads]) - legs
    into = np.argsort(nearness)[:_NEAREST_LEGS, None]
    # These are (nearest legs, segments).
    forward = distances[first, tails[into]] + distances[heads[into], tails[lasts]]
    backward = distances[first, heads[into]] + distances[tails[into], tails[lasts]]
    is_outside_segment = (into < cut) | (into > lasts)
    gains = np.where(is_outside_segment, removal_gains + legs[into] - np.minimum(forward, backward), 0)

    row, column = np.unravel_index(gains.argmax(), gains.shape)
    leg = int(into[row, 0])
    last = int(lasts[column])
    if gains[row, column] <= _LEAST_GAIN * (legs[cut] + legs[last] + legs[leg]):
        return None
    moved = slice(cut + 1, last + 1)
    segment = route[moved]
    if backward[row, column] < forward[row, column]:
        segment = segment[::-1]
    if leg > last:
        leg -= len(segment)
    return np.insert(np.delete(route, moved), leg + 1, segment)


def _ends_of_new_legs(before: Ints, after: Ints, size: int) -> list[int]:
    new = np.flatnonzero(~np.isin(_leg_numbers(after, size), _leg_numbers(before, size)))
    return [stop for stop in (*after[new].tolist(), *after[new + 1].tolist()) if stop != END]


def _leg_numbers(route: Ints, size: int) -> Ints:
    """One number for each leg, whichever way it is walked. `size` counts the stops and END."""
    rows = route % size
    return np.minimum(rows[:-1], rows[1:]) * size + np.maximum(rows[:-1], rows[1:])
