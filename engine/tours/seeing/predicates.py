"""An orientation test whose sign is exact, so that no decision about sight depends on rounding."""

from typing import Any

import numpy as np

from ...arrays import Floats, Points, cross

# Scaled by this, a coordinate is a whole number, and Python multiplies those without rounding.
_TO_WHOLE = 2.0**200
_to_integers: Any = np.frompyfunc(int, 1, 1)


def rounding_bound(extent: float) -> float:
    """The most that rounding can add to a cross product of vectors no longer than `extent`."""
    return 1e-15 * extent**2


def exact_turn(origin: Points, first: Points, second: Points) -> Floats:
    """1 where `second` lies left of the ray from `origin` through `first`, -1 right, 0 on its line."""
    x0, y0, x1, y1, x2, y2 = _to_integers(
        np.array([origin.real, origin.imag, first.real, first.imag, second.real, second.imag]) * _TO_WHOLE
    )
    return np.sign((x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)).astype(float)


def turn(origin: Points, first: Points, second: Points, bound: float) -> Floats:
    """A number with the sign of `exact_turn`, in floating point wherever that is beyond doubt."""
    result = cross(first - origin, second - origin)
    doubtful = np.abs(result) <= bound
    if doubtful.any():
        origin, first, second = (part[doubtful] for part in np.broadcast_arrays(origin, first, second))
        distinct = (origin != first) & (origin != second)
        signs = np.zeros(len(origin))
        signs[distinct] = exact_turn(origin[distinct], first[distinct], second[distinct])
        result[doubtful] = signs
    return result
