"""Array types, and the few array idioms that several tools need."""

from collections.abc import Sequence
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


def cross_product(first: Any, second: Any) -> Floats:
    """Of just two vectors in space, for which numpy's own is far slower."""
    (ax, ay, az), (bx, by, bz) = first, second
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], float)


def runs(mask: Mask) -> list[list[int]]:
    """The start and the stop of each run of true values, as a slice has them."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()


def ranks(groups: Ints) -> Ints:
    """For sorted group numbers, each one's place within its group."""
    places = np.arange(len(groups))
    is_first = np.ones(len(groups), bool)
    is_first[1:] = groups[1:] != groups[:-1]
    return places - np.maximum.accumulate(np.where(is_first, places, 0))


def least_of_each(groups: Ints, costs: Any) -> Ints:
    """The index of the cheapest entry of each group, in the order of the groups."""
    order = np.lexsort((costs, groups))
    return order[ranks(groups[order]) == 0]


def numbered(*columns: Any) -> Ints:
    """A number from 0 for each row of these columns of whole numbers. Equal rows share it."""
    order = np.lexsort(columns[::-1])
    is_new = np.zeros(len(order), bool)
    for column in columns:
        is_new[1:] |= np.diff(column[order]) != 0
    numbers = np.empty(len(order), np.intp)
    numbers[order] = np.cumsum(is_new)
    return numbers


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The runs `start, start + 1, …` of each count, end to end."""
    ends = np.cumsum(counts)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - counts), counts)


def vector(point: Floats | Sequence[float]) -> tuple[float, float, float]:
    """To the millimetre, as a file has it."""
    x, y, z = (np.round(point, 3) + 0.0).tolist()
    return x, y, z


def distinct_rows(rows: Floats) -> tuple[Floats, Ints]:
    """Sorted, with the place of each given row among them. It is several times quicker than numpy's `unique`."""
    order = np.lexsort(rows.T[::-1])
    is_new = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    places = np.empty(len(rows), np.intp)
    places[order] = np.cumsum(is_new) - 1
    return rows[order[is_new]], places


def previous_in_rings(counts: Ints) -> Ints:
    """For rings of so many corners that are listed end to end: the index of the corner before each."""
    previous = np.arange(counts.sum()) - 1
    previous[np.cumsum(counts) - counts] += counts
    return previous


def rows_of(matrix: Any, rows: Ints) -> tuple[Ints, Ints]:
    """The columns in these rows of a CSR matrix, end to end, and how many each has. scipy's own indexing is slower."""
    firsts = matrix.indptr[rows]
    counts = matrix.indptr[rows + 1] - firsts
    return matrix.indices[ranges(firsts, counts)], counts
