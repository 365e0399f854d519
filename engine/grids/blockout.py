"""A grid as few rectangles: (N, 4, 3) corners in cells, with y up from the top left corner, so negative."""

import numpy as np

from ..arrays import Floats, Ints, Mask
from .grid import Grid
from .settings import TERRAINS


def flat_faces(kinds: Ints) -> tuple[Floats, Ints]:
    """Rectangles that cover the cells of each kind but -1, and their kinds. Like runs in rows that follow are one."""
    edges = np.diff(np.pad(kinds, ((0, 0), (1, 1)), constant_values=-2), axis=1) != 0
    row, column = np.nonzero(edges)
    is_run = np.append(row[1:] == row[:-1], False)
    row, left, right = row[is_run], column[is_run], np.roll(column, -1)[is_run]
    runs = np.array([row, left, right, kinds[row, left]])
    row, left, right, kind = runs = (runs := runs[:, runs[3] >= 0])[:, np.lexsort(runs)]
    is_first = np.ones(len(row), bool)
    is_first[1:] = (np.diff(runs[1:]) != 0).any(axis=0) | (np.diff(row) != 1)
    top, bottom, left, right = row[is_first], row[np.roll(is_first, -1)] + 1, left[is_first], right[is_first]
    x, y = np.array([left, right, right, left]).T, -np.array([bottom, bottom, top, top]).T
    return np.stack([x, y, 0 * x], axis=-1).astype(np.float32), kind[is_first]


def blockout(grid: Grid) -> tuple[Floats, Ints]:
    """Faces, with walls and trees one unit tall; and the place of each one's terrain in TERRAINS."""
    table = np.zeros(256, np.int8)
    for number, terrain in enumerate(TERRAINS):
        table[list(terrain.letters.encode())] = number
    kinds, is_tall = table[grid.cells], np.array([terrain.is_tall for terrain in TERRAINS])
    tops, top_kinds = flat_faces(kinds)
    tops[is_tall[top_kinds], :, 2] = 1
    parts = [(tops, top_kinds), *(_sides(kinds, is_tall[kinds], turn) for turn in range(4))]
    faces, face_kinds = map(np.concatenate, zip(*parts, strict=True))
    return faces, face_kinds


def _sides(kinds: Ints, is_tall: Mask, turn: int) -> tuple[Floats, Ints]:
    """Those that face south on the map turned by this many quarters. No two such rows follow each other."""
    kinds, is_tall = np.rot90(kinds, turn), np.rot90(is_tall, turn)
    strips, found = flat_faces(np.where(is_tall & ~np.pad(is_tall[1:], ((0, 1), (0, 0))), kinds, -1))
    rows, columns = kinds.shape
    corner = (0, -1j * rows, columns - 1j * rows, columns)[turn]
    points = (strips[:, [0, 1, 1, 0], 0] + 1j * strips[:, [0, 1, 1, 0], 1] - corner) * (-1j) ** turn
    return np.stack([points.real, points.imag, np.broadcast_to([0, 0, 1, 1], points.shape)], axis=-1).astype(
        np.float32
    ), found
