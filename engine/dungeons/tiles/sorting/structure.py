"""The pieces that a building is made of, known by their shape and their size against the kit's wall."""

from typing import NamedTuple

import numpy as np

from ....model.tile_kit import TURNS, TileUse
from ..forms import arms_of, flight_of, has_hole, is_lintel, is_slab, is_solid, parted, walking_height, way_through
from ..piece import PIXELS, UPSIDE_DOWN, TilePiece, is_about
from ..purposes import thing_of
from . import vocabulary
from .wall_size import WallSize, turn_along_x

VARIANT = 0.08
"""The weight of a piece that is there for variety."""
OBLONG = "It is not square"
_LEVEL = 0.025
_LOW_RELIEF = 0.05
"""In heights of the wall: how far a floor may dip, and how high what lies on it may be."""


class Guess(NamedTuple):
    use: TileUse
    remark: str = ""


def used(role: str, turn: int = 0, weight: float = 1.0) -> Guess:
    return Guess(TileUse(role, turn % 360, weight))


def left_out(role: str, remark: str, turn: int = 0) -> Guess:
    return Guess(TileUse(role, turn % 360, 0.0), remark)


def is_furniture(piece: TilePiece) -> bool:
    """By its name, as a bed frame or a floor lamp is."""
    return thing_of(piece.name) not in ("", "rubble", "dish", "well", "plant") or bool(piece.words & {"lamp"})


def as_structure(piece: TilePiece, wall: WallSize) -> Guess | None:
    for test in (_as_slab, _as_stairs, _as_bay, _as_pillar, _as_corner):
        if guess := test(piece, wall):
            return guess
    return None


def _as_slab(piece: TilePiece, wall: WallSize) -> Guess | None:
    if piece.name == wall.plainest.name:
        return None
    short, long = sorted((piece.width, piece.depth))
    is_named = bool(piece.words & (vocabulary.FLOOR | vocabulary.CEILING)) and not is_furniture(piece)
    is_on_grid = any(is_about(long, share * wall.length, 0.06) for share in (1 / 4, 1 / 3, 1 / 2, 1, 2, 3, 4))
    is_thin = piece.height < 0.2 * short
    may_be_block = (
        is_named and is_on_grid and piece.words.isdisjoint(vocabulary.STRUCTURE - vocabulary.FLOOR - {"block"})
    )
    if (
        not (is_on_grid or is_named)
        or not is_slab(piece, may_be_block)
        or not (is_thin or is_named or _is_mostly_level(piece, wall))
    ):
        return None
    if not is_named and (long < 0.45 * wall.length or _stands_on_legs(piece)):
        return None
    underside = piece.moved(UPSIDE_DOWN).top
    looks_down = piece.top.is_facing.mean() < 0.3 and underside.is_facing.mean() > 0.9
    role = "ceiling" if piece.words & vocabulary.CEILING or looks_down else "floor"
    is_square = is_about(short, long, 0.06)
    if not is_square and (role == "ceiling" or not is_on_grid):
        return left_out(role, "It does not fill a cell")
    if long > 1.1 * max(wall.length, 2 * wall.height):
        return left_out(role, "It is larger than a cell")
    if piece.words & vocabulary.TRIM:
        return left_out(role, "It is drawn for an edge")
    if role == "ceiling":
        return used(role) if is_thin else left_out(role, "It is not flat")
    relief = np.where(piece.top.is_facing, piece.top.places - walking_height(piece), 0)
    if piece.words & vocabulary.TRAP or (relief < -2 * _LOW_RELIEF * wall.height).mean() > 0.03:
        return left_out(role, "It is a grate, a pit or a trap")
    if np.nanmax(relief) > _LOW_RELIEF * wall.height * 1.1:
        return left_out(role, "What stands on it would be in the way")
    if not is_square:
        return left_out(role, OBLONG)
    is_plain = np.nanmax(relief) < _LEVEL * wall.height and not piece.words & vocabulary.DAMAGED
    return used(role, weight=1.0 if is_plain else VARIANT)


def _is_mostly_level(piece: TilePiece, wall: WallSize) -> bool:
    """As a trap is, whose spikes or pit make it tall."""
    level = np.abs(piece.top.places - walking_height(piece)) < _LEVEL * wall.height
    return bool(level.mean() > 0.4 and abs(walking_height(piece)) < 2 * _LOW_RELIEF * wall.height)


def _stands_on_legs(piece: TilePiece) -> bool:
    return piece.height > 0.1 * piece.width and walking_height(piece) > 0 and piece.front.covered.mean() < 0.6


def _as_stairs(piece: TilePiece, wall: WallSize) -> Guess | None:
    if min(piece.width, piece.depth) > 0.25 * wall.length:
        for turn in TURNS:
            flight, own = flight_of(piece.turned(turn)), piece.turned(turn)
            is_large = own.width > 0.6 * wall.length and flight is not None and flight.rise > 0.2 * wall.height
            if flight and (is_large or piece.words & vocabulary.STAIRS):
                return used("stairs", turn)
    return left_out("stairs", "It is not one straight flight") if piece.words & vocabulary.STAIRS else None


def _as_bay(piece: TilePiece, wall: WallSize) -> Guess | None:
    turn = turn_along_x(piece)
    own = piece.turned(turn)
    # A doorway that lacks a door may be as open at the back as at the front, and then it faces as the wall does.
    if (
        not wall.is_block
        and turn % 180 == wall.turn % 180
        and np.allclose(piece.turned(wall.turn).box[0, 1], wall.plainest.box[0, 1], atol=0.1 * wall.thickness)
    ):
        turn, own = wall.turn, piece.turned(wall.turn)
    is_like_a_block = wall.is_block and own.depth < 1.2 * wall.thickness and not is_furniture(piece)
    if (own.depth > 0.7 * own.width and not is_like_a_block) or own.height < 0.5 * wall.height:
        return None
    is_as_high = 0.93 * wall.height < own.height < 1.15 * wall.height
    is_as_long = is_about(own.width, wall.length, 0.05)
    is_named = bool(piece.words & (vocabulary.DOORWAY | vocabulary.DOOR))
    if way_through(parted(own)[0]) and (is_named or own.height > 0.93 * wall.height):
        return used("doorway", turn)
    if is_as_long and is_lintel(own, wall.plainest):
        return used("doorway", turn)
    is_as_thick = 0.4 * wall.thickness <= own.depth <= max(1.7 * wall.thickness, 0.15 * wall.length)
    if piece.words & vocabulary.WINDOW or (is_as_high and is_as_long and is_as_thick and has_hole(own)):
        if not (is_as_high and is_as_long and is_as_thick):
            return left_out("window", "It is not the size of a wall", turn)
        return used("window", turn, 1.0 if piece.words & vocabulary.WINDOW else VARIANT)
    if not is_as_high or not is_as_thick or own.width < 0.45 * wall.length or not is_solid(own, wall.height):
        return None
    # Among blocks, one of earth or of water has the shape of a wall too.
    if wall.is_block and piece.name != wall.plainest.name and not piece.words & vocabulary.WALL:
        return None
    if is_named and not piece.words & {"arch"}:
        return left_out("wall", "Its door is part of it, and cannot open", turn)
    if piece.name == wall.plainest.name or is_about(own.width, wall.length / 2, 0.05):
        return used("wall", turn)
    return used("wall", turn, VARIANT) if is_as_long else left_out("wall", "It is not as long as the others", turn)


def _as_corner(piece: TilePiece, wall: WallSize) -> Guess | None:
    if not is_about(piece.height, wall.height, 0.05) or min(piece.width, piece.depth) < 1.2 * wall.thickness:
        return None
    found = arms_of(piece, wall.thickness)
    arms = found[1][found[1] > 0] if found else np.empty(0)
    if len(arms) < 2 or max(piece.width, piece.depth) < 0.35 * wall.length or _is_round(piece):
        is_named = piece.words & vocabulary.CORNER and piece.words & vocabulary.WALL
        return left_out("corner", "Its arms were not found") if is_named else None
    if not np.allclose(arms, wall.length / 2, rtol=0.05):
        return left_out("corner", "Its arms are not half a wall long")
    # From a corner, a gap shows that the arms hide from the front.
    views = (piece.turned(turn).front.covered for turn in (0, 45, 90, 135))
    is_closed = all(view[2 : int(0.9 * PIXELS), 6:-6].mean() > 0.99 for view in views)
    is_open = piece.words & (vocabulary.DAMAGED | vocabulary.DOOR | {"gated", "sloped"})
    return used("corner") if is_closed and not is_open else left_out("corner", "It is not closed")


def _is_round(piece: TilePiece) -> bool:
    """As a pillar is, whose plan also reaches the middle of each side."""
    return bool(piece.top.covered.mean() > 0.7 and max(piece.width, piece.depth) < 0.6 * piece.height)


def _as_pillar(piece: TilePiece, wall: WallSize) -> Guess | None:
    short, long = sorted((piece.width, piece.depth))
    if long > 1.4 * short or piece.height < 1.5 * long or piece.words & vocabulary.DAMAGED:
        return None
    if long > 0.5 * wall.length and piece.top.covered.mean() < 0.7 and not piece.words & vocabulary.PILLAR:
        return None
    share = piece.height / wall.height
    has_flat_top = (piece.top.places > piece.box[1, 2] - 0.03 * piece.height).mean() > 0.2
    spans_walls = 0.95 < share < 1.25 or 1.9 < share < 2.5
    if (spans_walls and has_flat_top and not piece.words & vocabulary.WALL) or (
        piece.words & vocabulary.PILLAR and share > 0.85
    ):
        return used("pillar")
    return None
