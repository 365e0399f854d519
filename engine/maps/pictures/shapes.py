"""Measures of a mask's shape, and the morphology behind them."""

import numpy as np
from PIL import Image
from scipy import ndimage

from ...arrays import Mask, Points
from ..parts import Parts

_THUMBNAIL = 700
BROADEST_WALL = 0.07
"""As a share of a drawing's span."""


def opened(mask: Mask, size: int) -> Mask:
    """The parts of the mask in which a square of this size fits.

    Shifted slices do this ten times faster than `ndimage.binary_opening` on a large picture.
    """
    return _opened_by(mask, size, size)


def straight_runs(mask: Mask, length: int) -> Mask:
    """The parts of the mask that run this far along a row or a column."""
    return _opened_by(mask, length, 1) | _opened_by(mask, 1, length)


def _opened_by(mask: Mask, height: int, width: int) -> Mask:
    if height > mask.shape[0] or width > mask.shape[1]:
        return mask & False
    # Eight cells of a row are one byte.
    packed = np.packbits(mask, axis=1)
    steps = [(shift, 0) for shift in _shifts(height)] + [(0, shift) for shift in _shifts(width)]
    for rows, columns in steps:
        packed &= _moved(packed[::-1, ::-1], rows, columns, is_mirrored=True)[::-1, ::-1]
    for rows, columns in steps:
        packed |= _moved(packed, rows, columns)
    return np.unpackbits(packed, axis=1, count=mask.shape[1]).view(bool)


def _moved(packed: np.ndarray, rows: int, columns: int, is_mirrored: bool = False) -> np.ndarray:
    """Towards the last row and column. In a mirrored array, the bits of each byte still run the other way."""
    whole, bits = divmod(columns, 8)
    moved = np.zeros_like(packed)
    moved[rows:, whole:] = packed[: len(packed) - rows, : packed.shape[1] - whole]
    if bits:
        carried = moved[:, :-1] >> 8 - bits if is_mirrored else moved[:, :-1] << 8 - bits
        moved = moved << bits if is_mirrored else moved >> bits
        moved[:, 1:] |= carried
    return moved


def _shifts(size: int) -> list[int]:
    """Each doubles the reach of those before it, until together they cover `size` cells."""
    return [min(2**power, size - 2**power) for power in range((size - 1).bit_length())]


def grown(mask: Mask, reach: int) -> Mask:
    """With all cells that are within this many rows and columns of it."""
    result = mask.copy()
    for view in (result, result.T):
        for shift in _shifts(reach + 1):
            view[shift:] |= view[:-shift]
            view[:-shift] |= view[shift:]
    return result


def cells_at(mask: Mask, points: Points) -> Mask:
    """A point off the picture counts as on its edge."""
    return mask[points.imag.astype(int).clip(0, mask.shape[0] - 1), points.real.astype(int).clip(0, mask.shape[1] - 1)]


def span_of(mask: Mask) -> int:
    """The longer side of the box around it."""
    return max(int(np.ptp(np.flatnonzero(mask.any(axis=axis)))) + 1 for axis in (0, 1)) if mask.any() else 0


def rim(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[0], values[-1], values[1:-1, 0], values[1:-1, -1]])


def sample(values: np.ndarray) -> np.ndarray:
    """An even sample of a picture's pixels, for statistics."""
    stride = -(-max(values.shape[:2]) // _THUMBNAIL)
    return values[::stride, ::stride]


def thick_share(mask: Mask, thickness: float) -> float:
    """The share of a mask that is thicker than `thickness`, itself a share of the span of the mask."""
    small = sample(mask)
    if not small.any():
        return 0.0
    return opened(small, max(2, round(thickness * span_of(small)))).sum() / small.sum()


def is_lines(mask: Mask) -> bool:
    return thick_share(mask, 0.025) < 0.25


def is_drawing(floor: Mask) -> bool:
    """Whether it is walls on open paper, and not rock, a scan or scattered obstacles."""
    return bool(rim(floor).mean() > 0.5 and thick_share(~floor, BROADEST_WALL) < 0.3)


def enclosed_shares(walls: Mask, door_share: float = 0.04) -> np.ndarray:
    """The share of the picture in each area that the walls enclose, with doorways of up to this share of it shut."""
    factor = -(-max(walls.shape) // _THUMBNAIL)
    small = np.asarray(Image.fromarray(walls.view(np.uint8) * np.uint8(255)).reduce(factor)) > 0
    door = max(3, int(door_share * max(small.shape)))
    air = np.pad(~small, door, constant_values=True)
    wide = ndimage.label(opened(air, door))[0]
    areas = ndimage.label(air & (wide != wide[0, 0]))[0]
    return np.bincount(areas.ravel(), minlength=2)[1:] / small.size


def largest_part_share(mask: Mask) -> float:
    sizes = Parts(sample(mask)).sizes()
    return sizes.max() / max(sizes.sum(), 1)


def contact(mask: Mask, other: Mask) -> float:
    """The share of a mask's edge that has the other close by."""
    small = sample(mask)
    edge = small & ~ndimage.minimum_filter(small, 3)
    return (edge & ndimage.maximum_filter(sample(other), 5)).sum() / max(edge.sum(), 1)


def is_tiled(floor: Mask) -> bool:
    """Whether grid lines cut the floor into many small cells of one size."""
    sizes = np.sort(Parts(floor).sizes()[1:])[:-1]
    if len(sizes) < 30:
        return False
    usual = sizes[np.searchsorted(np.cumsum(sizes), sizes.sum() / 2)]
    cells = sizes[np.abs(sizes - usual) < 0.25 * usual]
    return bool(len(cells) >= 24 and usual >= 16 and cells.sum() > max(0.5 * sizes.sum(), 0.05 * floor.size))


def is_boxy(figure: Mask) -> bool:
    """Whether the figure runs along most of its bounding box."""
    small = sample(figure)
    rows, columns = np.flatnonzero(small.any(axis=1)), np.flatnonzero(small.any(axis=0))
    return bool(rim(small[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]).mean() > 0.8)
