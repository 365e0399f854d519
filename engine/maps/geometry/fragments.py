"""Triangles cut into fragments, one for each cell that they cross, and fragments merged into spans.

A fragment is one number that sorts by cell and then by height, so that merging takes one sort.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, ranges
from ...progress import Progress, silent
from ...threads import mapped, together

TOP = 2**16 - 1
"""Heights are whole numbers of ticks, up to this."""
CELL_SHIFT, LOW_SHIFT, HIGH_SHIFT = 34, 18, 2
"""Where each lies in a fragment's bits. The lowest bit says whether it is walkable."""
_FRAGMENTS_AT_ONCE = 200_000


class Spans(NamedTuple):
    """Sorted by cell and height. `walkable` is the highest surface that is not too steep, and negative without one."""

    cells: Ints
    lows: Ints
    highs: Ints
    walkable: Ints


class Faces:
    """Triangles in single precision, which is enough near the origin. `corners` is (axis, corner, triangle)."""

    def __init__(self, triangles: Floats, steepest: float) -> None:
        self.corners = corners = np.ascontiguousarray(triangles.transpose(2, 1, 0), np.float32)
        self.normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], axis=0)
        self.sizes = np.linalg.norm(self.normals, axis=0)
        self.is_walkable = np.abs(self.normals[2]) >= self.sizes * (math.cos(math.radians(steepest)) - 1e-4)
        self.outlines = np.ptp(corners[0], axis=0) + np.ptp(corners[1], axis=0)

    def fragments(self, cell: float, tick: float, margin: float, width: int, progress: Progress) -> list[Ints]:
        """On a grid of this `width` that begins `margin` cells before the origin."""
        scales = np.array([cell, cell, tick], np.float32)
        corners, normals = self.corners / scales[:, None, None], self.normals * scales[:, None]
        corners[:2] += margin
        so_far = np.cumsum(np.abs(normals[2]) / (2 * cell**2 * tick) + self.outlines / cell + 1)
        groups = np.split(np.arange(len(so_far)), np.flatnonzero(np.diff(so_far // _FRAGMENTS_AT_ONCE)) + 1)

        def fragments_of(group: Ints) -> list[Ints]:
            # Strips run across the axis along which a triangle is longest, so that a wall's are short.
            along_y, found = np.abs(normals[0, group]) > np.abs(normals[1, group]), []
            for axes, chosen in (([0, 1, 2], group[~along_y]), ([1, 0, 2], group[along_y])):
                chosen = chosen[self.sizes[chosen] > 0]
                flags = self.is_walkable[chosen].astype(np.int64)
                strides = (1, width) if axes[0] == 0 else (width, 1)
                found.append(_fragments(corners[:, :, chosen][axes], normals[:, chosen][axes], flags, strides))
            return found

        return [part for parts in mapped(fragments_of, groups, progress, "Measuring the level") for part in parts]


def merged(fragments: list[Ints]) -> Spans:
    """Fragments that touch become one span. The list is emptied, to free its memory."""
    keys = np.concatenate(fragments)
    fragments.clear()
    if not len(keys):
        return Spans(*np.empty((4, 0), np.int32))
    # Two halves are sorted at once.
    keys.partition(half := len(keys) // 2)
    together(keys[:half].sort, keys[half:].sort)
    shift = np.uint64(CELL_SHIFT)
    cuts = np.searchsorted(keys, keys[_FRAGMENTS_AT_ONCE::_FRAGMENTS_AT_ONCE] >> shift << shift)
    parts = mapped(_spans_of, [some for some in np.split(keys, cuts) if len(some)], silent, "")
    return Spans(*together(*(partial(np.concatenate, field) for field in zip(*parts, strict=True))))


def _fragments(corners: Floats, normals: Floats, flags: Ints, strides: tuple[int, int]) -> Ints:
    """Each part of a triangle in a cell, as one number: cell, bottom, top, and whether it is walkable.

    `corners` is (axis, corner, triangle) in cells and ticks, with the axes u, v and z.
    """
    corners = np.take_along_axis(corners, corners[0].argsort(axis=0)[None], axis=1)
    (first, middle, last), rest = corners[0], corners[1:]
    counts = last.astype(np.intp) - first.astype(np.intp) + 1
    owner, strip = np.repeat(np.arange(len(counts)), counts), ranges(first.astype(np.intp), counts)
    # The part in a strip has its corners where the edges leave the strip, or at the middle corner.
    left = strip.astype(np.float32)
    ends = np.maximum(left, first[owner]), np.minimum(left + 1, last[owner])
    start, knee = first[owner], middle[owner]
    bounds = []
    for values in rest:
        long, before, after = (
            ((values[b] - values[a]) / np.maximum(corners[0, b] - corners[0, a], 1e-20))[owner]
            for a, b in ((0, 2), (0, 1), (1, 2))
        )
        at_start, at_knee = values[0][owner], values[1][owner]
        points = [at_start + long * (end - start) for end in ends]
        points += [at_knee + np.where(u < knee, before, after) * (u - knee) for u in (*ends, knee.clip(*ends))]
        bounds.append((np.minimum.reduce(points), np.maximum.reduce(points)))
    (near, far), (bottom, top) = bounds

    counts = far.astype(np.intp) - near.astype(np.intp) + 1
    row = ranges(near.astype(np.intp), counts)
    # Off the upright, the triangle's plane narrows the heights from the strip's to the cell's.
    is_upright = np.abs(normals[2]) * TOP < np.abs(normals[1]) * 8
    slopes = np.where(is_upright, 0, -normals[:2] / np.where(is_upright | (normals[2] == 0), 1, normals[2]))[:, owner]
    reach = np.where(is_upright[owner], TOP, np.abs(slopes).sum(axis=0) * 0.501)
    plane = rest[1, 0][owner] + slopes[0] * (strip + 0.5 - start) + slopes[1] * (0.5 - rest[0, 0][owner].astype(float))
    centre = np.repeat(plane, counts) + np.repeat(slopes[1], counts) * row
    reach, bottom, top = (np.repeat(values, counts) for values in (reach, bottom, top))
    lows, highs = ((np.clip(centre + side * reach, bottom, top) + 0.5).astype(np.int64) for side in (-1, 1))
    heads = np.repeat(strip * strides[0] << CELL_SHIFT | flags[owner], counts) + (row * strides[1] << CELL_SHIFT)
    return (heads | lows << LOW_SHIFT | highs << HIGH_SHIFT).view(np.uint64)


def _spans_of(keys: Ints) -> list[Ints]:
    floors, tails = (keys >> np.uint64(LOW_SHIFT)).view(np.int64), (keys & np.uint64(2**LOW_SHIFT - 1)).astype(np.int32)
    tops = np.maximum.accumulate(floors & ~TOP | tails >> HIGH_SHIFT)
    firsts = np.flatnonzero(np.append(True, floors[1:] > tops[:-1] + 1))
    lasts = np.append(firsts[1:], len(keys)) - 1
    # Each fragment carries its span's first, so that one running maximum serves all the spans.
    owners = np.repeat(firsts << 17, lasts - firsts + 1)
    walkable = np.maximum.accumulate(owners | (tails & 1) * ((tails >> HIGH_SHIFT) + 1))[lasts] & (2**17 - 1)
    heads = floors[firsts]
    fields = heads >> CELL_SHIFT - LOW_SHIFT, heads & TOP, tops[lasts] & TOP, np.where(walkable, walkable - 1, -(2**18))
    return [field.astype(np.int32) for field in fields]
