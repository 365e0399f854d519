"""Patches of a picture as the outlines of regions, each strictly inside its parent and apart from its siblings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Ints, Mask
from ...maps.contours import contours
from ..grid import SampleGrid
from ..layout.free_space import largest_body
from ..noise import fractal
from ..world import Points

PATCH_SIZE = 513
"""Pixels along a side of the pictures that are read here."""
_SMALLEST = 30
"""In pixels. Less is a speck, or lettering."""
_WANDER = 2.2
_MARGIN = 16
"""The picture's edge is repeated so far out, and a patch that touches it runs off the map."""


@dataclass(frozen=True)
class Patch:
    kind: int
    points: Points
    area: int

    def is_inland(self, extent: float) -> bool:
        return float(np.abs(self.points).max()) < extent / 2


def root_kind(kinds: Ints, is_water: list[bool]) -> int:
    """Water if it lies along most of the picture's edge, and else the commonest kind of land."""
    rim = np.concatenate([*kinds[[0, -1]], *kinds.T[[0, -1]]])
    is_at_sea = np.array(is_water)[rim].mean() > 0.6 or np.array(is_water)[kinds].all()
    counts = np.bincount((rim if is_at_sea else kinds).ravel(), minlength=len(is_water))
    return int(np.where(np.array(is_water) == is_at_sea, counts, -1).argmax())


def roughened(kinds: Ints, ragged: float) -> Ints:
    """The whole picture bent a little, so that straight edges become natural and nothing comes to cross."""
    line, generator = np.arange(PATCH_SIZE, dtype=float), np.random.default_rng(0)
    shifts = [_WANDER * ragged * fractal(line, line, generator, 60, 4, 0.55) for _ in range(2)]
    return ndimage.map_coordinates(kinds, np.indices(kinds.shape) + np.array(shifts), order=0, mode="nearest")


def patches_of(kinds: Ints, is_water: list[bool], root: int, extent: float) -> list[Patch]:
    """`kinds` is (PATCH_SIZE, PATCH_SIZE), with the first row north. Parents come before their children."""
    padded = np.pad(kinds, _MARGIN, mode="edge")
    grid = SampleGrid(PATCH_SIZE, extent)
    room = np.pad(np.ones(np.subtract(padded.shape, 2), bool), 1)
    return list(_within(padded, np.array(is_water), room, np.array([-_MARGIN, -_MARGIN]), root, grid))


def _within(kinds: Ints, is_water: Mask, room: Mask, corner: Ints, own: int, grid: SampleGrid) -> Iterator[Patch]:
    """A shore parts the picture first, so that a mountain on a coast lies in its island and not in the sea."""
    wet = is_water[kinds]
    groups = [
        wet != is_water[own],
        *(kinds == kind for kind in np.unique(kinds[room]) if kind != own and is_water[kind] == is_water[own]),
    ]
    found = []
    for group in groups:
        labels, _ = ndimage.label(ndimage.binary_opening(group & room))
        for label, box in enumerate(ndimage.find_objects(labels), 1):
            piece = labels[box] == label
            if piece.sum() >= _SMALLEST:
                found.append((box, piece, ndimage.binary_fill_holes(piece)))
    free = room.copy()
    for box, piece, whole in sorted(found, key=lambda one: -int(one[2].sum())):
        labels, count = ndimage.label(ndimage.binary_opening(whole & free[box]))
        body = ndimage.binary_fill_holes(labels == np.bincount(labels.ravel(), minlength=2)[1:].argmax() + 1)
        if not count or body.sum() < _SMALLEST or (body & ~free[box]).any():
            continue
        origin = corner + np.array([box[0].start, box[1].start])
        ring = ndimage.gaussian_filter1d(contours(body)[0][0][:, ::-1] - 0.5 + origin, 1.0, axis=0, mode="wrap")
        shape = largest_body(shapely.Polygon(grid.to_metres(ring)).simplify(0.15 * grid.cell))
        if (
            shape is None
            or (shape & shapely.box(*[-grid.extent / 2] * 2, *[grid.extent / 2] * 2)).area
            < _SMALLEST / 2 * grid.cell**2
        ):
            continue
        kind = _kind_of(kinds[box], piece & body)
        yield Patch(kind, tuple(map(tuple, shapely.get_coordinates(shape)[:-1].tolist())), int(body.sum()))
        taken = np.zeros_like(free)
        taken[box] = body
        free &= ~ndimage.maximum_filter(taken, 5)
        inner = ndimage.minimum_filter(body, 5, mode="constant")
        yield from _within(kinds[box], is_water, inner, origin, kind, grid)


def _kind_of(kinds: Ints, piece: Mask) -> int:
    """An island is of the kind that has most of its shore, even if a forest covers more of it."""
    rim = piece & ~ndimage.minimum_filter(piece, 9, mode="constant")
    return int(np.bincount(kinds[rim if rim.any() else np.ones_like(piece)]).argmax())
