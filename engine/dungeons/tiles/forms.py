"""What the shape of a piece shows: a way through, a flight of steps, a slab to walk on, or the arms of a corner."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Mask
from .piece import PIXELS, TilePiece, is_about

_MIDDLE = slice(int(0.35 * PIXELS), int(0.65 * PIXELS))
_SILL_ROWS = int(0.09 * PIXELS)
"""A threshold may be this high."""
_NARROWEST_WAY = 0.17
_LOWEST_WAY = 0.3
"""As shares of the piece's width and height."""
_SOLID = 0.97
_SMALLEST_HOLE = 0.006
_DRESSED = 4
"""A side that shows this many times the other's triangles is the only one that is meant to be seen."""


class WayThrough(NamedTuple):
    """In the piece's own lengths."""

    middle: float
    width: float
    sill: float
    top: float
    clear_top: float
    """Under an arch, this is lower: it holds over the middle half of the width."""


class Flight(NamedTuple):
    """Steps that rise along +Y from the bottom of the piece."""

    rise: float
    riser: float
    """The highest."""
    tread_width: float
    """As a share of the piece's, which may have rails."""


def way_through(piece: TilePiece) -> WayThrough | None:
    """A gap that reaches down to the floor, between two jambs and under a lintel."""
    gaps, count = ndimage.label(~piece.front.covered)
    at_sill = np.bincount(gaps[_SILL_ROWS + 1], minlength=count + 1)
    at_sill[0] = 0
    rows, columns = np.nonzero(gaps == at_sill.argmax())
    if not at_sill.any() or columns.min() == 0 or columns.max() == PIXELS - 1 or rows.max() == PIXELS - 1:
        return None
    gap: Mask = gaps == at_sill.argmax()
    # A plinth may be narrower than the rest, and an arch springs above the waist.
    waist = np.flatnonzero(gap[_SILL_ROWS + 1 : max(rows.max() // 2, _SILL_ROWS + 2)].all(axis=0))
    if len(waist) < _NARROWEST_WAY * PIXELS or rows.max() < _LOWEST_WAY * PIXELS:
        return None
    (left, _, bottom), across, up = piece.box[0], piece.width / PIXELS, piece.height / PIXELS
    tops = np.array([rows[columns == column].max() + 1 for column in waist])
    quarter = len(waist) // 4
    return WayThrough(
        middle=float(left + across * (waist[0] + waist[-1] + 1) / 2),
        width=across * len(waist),
        sill=float(bottom + up * rows.min()),
        top=float(bottom + up * tops.max()),
        clear_top=float(bottom + up * tops[quarter : len(tops) - quarter].min()),
    )


def parted(piece: TilePiece) -> tuple[TilePiece, TilePiece | None]:
    """A doorway without the door that it holds, and that door."""
    surface, (low, high) = piece.surface, piece.box
    numbers = np.unique(surface.nodes)
    is_leaf = np.zeros(len(numbers), bool)
    for place, number in enumerate(numbers):
        x, _, z = surface.triangles[surface.nodes == number].reshape(-1, 3).T
        is_inside = x.min() > low[0] + 0.02 * piece.width and x.max() < high[0] - 0.02 * piece.width
        is_leaf[place] = is_inside and z.max() < high[2] - 0.02 * piece.height and _is_in_the_gap(piece, x, z)
    if not is_leaf.any() or is_leaf.all() or way_through(piece):
        return piece, None
    frame = piece.with_nodes(numbers[~is_leaf])
    return (frame, piece.with_nodes(numbers[is_leaf])) if way_through(frame) else (piece, None)


def _is_in_the_gap(piece: TilePiece, x: Floats, z: Floats) -> bool:
    """Not a lamp over the door, nor a sign beside it."""
    middle, reach = piece.box[:, 0].mean(), 0.25 * piece.width
    return bool(x.min() < middle + reach and x.max() > middle - reach and z.min() < piece.box[:, 2].mean())


def is_lintel(piece: TilePiece, wall: TilePiece) -> bool:
    """A wall block that lacks its lower part, to go over a way through."""
    has_its_top = abs(piece.box[1, 2] - wall.box[1, 2]) < 0.03 * wall.height
    is_as_thick = is_about(piece.depth, wall.depth, 0.2)
    return has_its_top and is_as_thick and piece.height < 0.85 * wall.height and is_about(piece.width, wall.width, 0.05)


def is_solid(piece: TilePiece, height: float) -> bool:
    """Whether nothing is seen through it, up to this height over its foot."""
    rows = int(PIXELS * min(height / piece.height, 1))
    return bool(piece.front.covered[:rows].mean() >= _SOLID) and not has_hole(piece)


def has_hole(piece: TilePiece) -> bool:
    covered = piece.front.covered
    return bool((ndimage.binary_fill_holes(covered) & ~covered).mean() > _SMALLEST_HOLE)


def dressed_side(piece: TilePiece) -> int | None:
    """0 if only its front is meant to be seen, 180 if only its back, and None if both are."""
    front, back = piece.front, piece.back
    for turn, own, other in ((0, front, back), (180, back, front)):
        if other.is_facing.mean() < 0.6 * own.is_facing.mean():
            return turn
    for turn, own, other in ((0, front, back), (180, back, front)):
        if own.detail > _DRESSED * max(other.detail, 4):
            return turn
    return None


def face_of(piece: TilePiece) -> float:
    """The Y of a wall's face, at about the height of a picture."""
    places = piece.front.places[int(0.4 * PIXELS) : int(0.75 * PIXELS)]
    return float(np.nanmedian(places)) if np.isfinite(places).any() else float(piece.box[0, 1])


def flight_of(piece: TilePiece) -> Flight | None:
    """If it rises steadily along +Y, at one height from side to side."""
    heights = piece.top.places[:, _MIDDLE] - piece.box[0, 2]
    heights = heights[np.isfinite(heights).all(axis=1)]
    if len(heights) < 0.7 * PIXELS:
        return None
    profile = np.median(heights, axis=1)
    rise = float(np.percentile(profile, 95))
    if rise <= 0 or np.percentile(np.ptp(heights, axis=1), 75) > 0.08 * rise:
        return None
    # A rounded nosing spreads one riser over two pixels.
    steps = np.maximum.accumulate(np.concatenate([[0, 0], profile]))
    riser = float((steps[2:] - steps[:-2]).max())
    falls = (np.maximum.accumulate(profile) - profile > 0.1 * rise).mean()
    is_steady = np.abs(profile - np.linspace(0, rise, len(profile))).mean() < 0.27 * rise
    is_tread = (
        np.abs(piece.top.places - np.nanmedian(np.nan_to_num(piece.top.places[:, _MIDDLE]), axis=1)[:, None])
        < 0.05 * rise
    )
    return (
        Flight(rise, riser, float((is_tread.mean(axis=0) > 0.7).mean()))
        if is_steady and falls < 0.1 and riser < 0.45 * rise
        else None
    )


def walking_height(piece: TilePiece) -> float:
    """The Z of most of its top."""
    places = piece.top.places[piece.top.is_facing]
    return float(np.median(places)) if len(places) else float(piece.box[1, 2])


def is_slab(piece: TilePiece, may_be_block: bool = False) -> bool:
    """Whether it is a flat rectangle, whatever stands on it."""
    short, long = sorted((piece.width, piece.depth))
    if short <= 0.2 * long or piece.top.covered.mean() < 0.35:
        return False
    if walking_height(piece) - piece.box[0, 2] > (1.05 if may_be_block else 0.27) * long:
        return False
    shares = (piece.surface.triangles[..., :2].reshape(-1, 2) - piece.box[0, :2]) / [piece.width, piece.depth]
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    return bool((np.abs(shares[:, None] - corners).max(axis=2).min(axis=0) < 0.07).all())


def arms_of(piece: TilePiece, thickness: float) -> tuple[Floats, Floats] | None:
    """Where a corner's walls cross, and how far its arms reach from there to the east, north, west and south.

    Where it has no arm, that is 0.
    """
    covered = piece.top.covered
    strips = [np.flatnonzero(covered.mean(axis=axis) > 0.85) for axis in (0, 1)]
    if not all(len(strip) for strip in strips) or covered.mean() > 0.9:
        return None
    shares = np.array([(strip[0] + strip[-1] + 1) / 2 / PIXELS for strip in strips])
    low, high = piece.box[:, :2]
    crossing = low + shares * (high - low)
    # Without an arm on one side, its box ends at the face of the wall, which is more exact than pixels are.
    for axis in (0, 1):
        options = np.array([low[axis] + thickness / 2, (low[axis] + high[axis]) / 2, high[axis] - thickness / 2])
        crossing[axis] = options[np.abs(options - crossing[axis]).argmin()]
    reaches = np.concatenate([high - crossing, crossing - low])
    return crossing, np.where(reaches > 0.7 * thickness, reaches, 0)


def is_hollow(piece: TilePiece) -> bool:
    """Whether it has a floor of its own with walls on it, as a room or a corridor has."""
    if not piece.height or min(piece.width, piece.depth) < 0.6 * piece.height:
        return False
    is_low = piece.surface.triangles[..., 2].min(axis=1) < piece.box[0, 2] + 0.55 * piece.height
    unroofed = TilePiece(piece.name, piece.file, piece.surface.only(is_low))
    floor = (unroofed.top.is_facing & (unroofed.top.places < piece.box[0, 2] + 0.2 * piece.height)).mean()
    walls = max(one.front.covered[int(0.4 * PIXELS) : int(0.8 * PIXELS)].mean() for one in (piece, piece.turned(90)))
    return bool(floor > 0.3 and walls > 0.6)
