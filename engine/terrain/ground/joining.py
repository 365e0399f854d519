"""Regions that touch by rule, made to touch cell by cell.

A cell of their parent always lies between two regions. Along a diagonal edge, that leaves them over two cells apart.
"""

import numpy as np
from scipy import ndimage

from ...arrays import Ints
from ..rules.graph import RegionGraph
from .cells import among

_AROUND = np.ones((3, 3), bool)
_WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_MARGIN = 5


def join_cells(ids: Ints, graph: RegionGraph, first: int, second: int) -> bool:
    """Move a few cells, so that the two siblings have a pair in one row or column with one cell between."""
    boxes = ndimage.find_objects((ids == first) + 2 * (ids == second).astype(np.uint8), 2)
    for own, other, box in ((first, second, boxes[0]), (second, first, boxes[1])):
        window = tuple(slice(max(span.start - _MARGIN, 0), span.stop + _MARGIN) for span in box)
        if _reach_out(ids[window], graph, own, other):
            return True
    return False


def _reach_out(ids: Ints, graph: RegionGraph, own: int, other: int) -> bool:
    """`other` gains a cell two from one of `own`, which gives up those that then touch it."""
    parent = graph.regions[own].parent or 0
    beside_other = ndimage.binary_dilation(ids == other) & (ids == parent)
    for row, column in np.argwhere(beside_other & ndimage.binary_dilation(ids == own, _AROUND, 2)).tolist():
        if not (2 <= row < len(ids) - 2 and 2 <= column < ids.shape[1] - 2):
            continue
        if not any(ids[row + 2 * down, column + 2 * across] == own for down, across in _WAYS):
            continue
        trial = ids.copy()
        around = trial[row - 1 : row + 2, column - 1 : column + 2]
        if not np.isin(around, (parent, own, other)).all():
            continue
        around[around == own] = parent
        trial[row, column] = other
        held = among(trial, graph.within(own)) & (trial != own)
        is_ringed = not (ndimage.binary_dilation(held, _AROUND) & (trial == parent)).any()
        has_hole = ndimage.label(trial != other)[1] > ndimage.label(ids != other)[1]
        if is_ringed and not has_hole and ndimage.label(trial == own)[1] == ndimage.label(ids == own)[1]:
            ids[:] = trial
            return True
    return False
