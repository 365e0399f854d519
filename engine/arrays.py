"""Array types, and the few array idioms that several tools need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Points = NDArray[np.complexfloating[Any, Any]]
"""Points of the plane as x + iy: one gather or subtraction then moves both coordinates."""


def as_points(pairs: Any) -> Points:
    """(N, 2) coordinates as (N,) points."""
    return np.ascontiguousarray(pairs, dtype=float).reshape(-1, 2).view(complex)[:, 0]


def as_pairs(points: Points) -> Floats:
    """Points of any shape as coordinates, with a last axis of 2."""
    return np.stack([points.real, points.imag], axis=-1)


def cross(first: Any, second: Any) -> Any:
    """Positive where the vector `second` turns left from `first`."""
    return (first.conjugate() * second).imag


def runs(mask: Mask) -> list[list[int]]:
    """The start and the stop of each run of true values, as a slice has them."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The runs `start, start + 1, …` of each count, end to end."""
    ends = np.cumsum(counts)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - counts), counts)
