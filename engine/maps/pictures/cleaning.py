"""Taking from a floor mask what is not architecture: specks, cracks and door swings."""

import numpy as np
from scipy import ndimage

from ...arrays import Mask
from ..parts import Parts
from .shapes import is_lines, is_tiled, opened, rim

_LARGEST_DOOR = 0.2
"""As a share of the picture's longer side."""


def without_small_features(floor: Mask, size: float) -> Mask:
    """Fill specks of wall with less area than a square of this size, and close narrower cracks."""
    if size <= 1:
        return floor
    walls = Parts(~floor, diagonals_too=True)
    specks = walls.sizes() < size**2
    return opened(floor | walls.cells_of(specks) if specks[1:].any() else floor, round(size))


def without_grid_lines(floor: Mask) -> Mask | None:
    """The floor without the thin lines that tile it, if thicker walls remain."""
    for thickness in (2, 3, 4, 6, 9):
        walls = opened(~floor, thickness)
        if not is_tiled(~walls):
            return ~walls if walls.sum() > 0.15 * (~floor).sum() else None
    return None


def with_doors_open(floor: Mask) -> Mask | None:
    """The floor without the short thin lines that shut its rooms, or None if it has no such doors.

    This applies to plans with thick walls on open paper, and only when it joins separate rooms.
    """
    ink = ~floor
    if rim(floor).mean() < 0.5 or not is_lines(ink):
        return None
    areas = Parts(floor)
    outdoors = areas.on_rim()
    rooms = areas.sizes() * ~outdoors
    if rooms.max() >= 0.7 * rooms.sum():
        return None
    outside = areas.cells_of(outdoors)
    outer_skin = ndimage.maximum_filter(outside, 3)

    for thickness in np.array([3, 4, 6]) * max(1, round(max(floor.shape) / 1500)):
        thick = opened(ink, int(thickness))
        if thick.sum() < 0.4 * ink.sum():
            break
        strokes = Parts(ink & ~thick, diagonals_too=True)
        boxes = strokes.boxes()
        short = np.append(False, (boxes[:, 2:] - boxes[:, :2]).max(axis=1) < _LARGEST_DOOR * max(floor.shape))
        joined = floor | (strokes.cells_of(short) & ~outer_skin)
        if Parts(joined & ~outside).sizes().max() > 1.3 * rooms.max():
            return joined
    return None
