"""Doors, lights and props: where each belongs, and which way it faces."""

from collections.abc import Sequence

import numpy as np

from ....model.tile_kit import TURNS
from ..forms import WayThrough, dressed_side
from ..piece import TilePiece, is_about
from . import vocabulary
from .structure import Guess, is_furniture, left_out, used
from .wall_size import WallSize, turn_along_x

_SMALLEST = 0.03
"""In heights of the wall."""


def as_furniture(piece: TilePiece, wall: WallSize, ways: Sequence[WayThrough], usual_turn: int) -> Guess:
    """`ways` are those of the kit's doorways, and `usual_turn` suits a piece that shows no front of its own."""
    if piece.words & vocabulary.FIGURE:
        return left_out("unused", "It is a character")
    if door := _as_door(piece, wall, ways):
        return door
    mounted = turn_on_wall(piece, wall)
    is_light = bool(piece.words & vocabulary.LIGHT) or piece.surface.glows.mean() > 0.3
    if is_light:
        is_held = mounted is None and piece.box[0, 2] < -0.15 * piece.height and piece.box[1, 2] > 0.15 * piece.height
        return left_out("light", "It has no foot and no bracket") if is_held else used("light", mounted or 0)
    is_named = piece.words & vocabulary.STRUCTURE and not piece.words & vocabulary.DAMAGED
    if (is_named or _is_building_block(piece, wall)) and not is_furniture(piece):
        return left_out("unused", "It is part of a building, and fits no role")
    role, turn = ("floor prop", _turn_on_floor(piece, usual_turn)) if mounted is None else ("wall prop", mounted)
    if piece.words & vocabulary.PICKUP:
        return left_out(role, "It looks like one of the level's keys", turn)
    if max(piece.width, piece.depth, piece.height) < _SMALLEST * wall.height:
        return left_out(role, "It is too small to notice", turn)
    return used(role, turn, 0.3 if piece.words & vocabulary.DAMAGED else 1.0)


def _as_door(piece: TilePiece, wall: WallSize, ways: Sequence[WayThrough]) -> Guess | None:
    turn = turn_along_x(piece)
    own = piece.turned(turn)
    if own.depth > 0.45 * own.width or own.height < 0.4 * wall.height:
        return None
    stands = abs(piece.box[0, 2]) < 0.05 * piece.height
    fills_one = any(
        is_about(own.width, way.width, 0.25) and is_about(own.height, way.top - way.sill, 0.15) for way in ways
    )
    if piece.words & vocabulary.DOOR or (stands and fills_one and own.front.covered.mean() > 0.85):
        return used("door", turn)
    return None


def _is_building_block(piece: TilePiece, wall: WallSize) -> bool:
    """As long as a wall to the centimetre, and too low or too open for one, as a fence or a platform is."""
    short, long = sorted((piece.width, piece.depth))
    if is_about(short, wall.length, 0.01) and is_about(long, wall.length, 0.01) and piece.top.covered.mean() > 0.95:
        return True
    stands = abs(piece.box[0, 2] - wall.plainest.box[0, 2]) < 0.02 * wall.height
    return (
        stands and is_about(long, wall.length, 0.01) and (short < 0.3 * long or is_about(short, wall.thickness, 0.02))
    )


def turn_on_wall(piece: TilePiece, wall: WallSize) -> int | None:
    """None if it does not hang on one. What hangs there does not stand on its origin's level, and is flat or has its
    origin behind it."""
    bottom, top = piece.box[:, 2]
    is_off_the_floor = abs(bottom) > 0.15 * piece.height or bottom > 0.1 * wall.height
    is_named = bool(piece.words & vocabulary.MOUNTED)
    if not (is_off_the_floor or is_named) or piece.height < 0.08 * min(piece.width, piece.depth):
        return None
    for turn in TURNS:
        own = piece.turned(turn)
        is_ahead = own.box[1, 1] < 0.1 * own.depth and own.box[0, 0] < 0 < own.box[1, 0]
        if is_ahead and (own.depth < 2.5 * own.width) and (bottom < -0.25 * piece.height or bottom > 0 or is_named):
            return turn
    turn = 90 if piece.depth > piece.width else 0
    own = piece.turned(turn)
    if own.depth > 0.5 * min(own.width, own.height) or top < 0:
        return None
    return turn + (dressed_side(own) or 0)


def _turn_on_floor(piece: TilePiece, usual_turn: int) -> int:
    """A chair's back and a bed's head are its highest part, and go to the wall. A table has its long side there."""
    heights = piece.top.places - piece.box[0, 2]
    rows, columns = np.nonzero(heights > 0.8 * piece.height)
    if 0 < len(rows) < 0.4 * piece.top.covered.sum() and piece.words.isdisjoint(("decorated", "stack", "stacked")):
        size = len(heights)
        lean = complex(columns.mean() / size - 0.5, rows.mean() / size - 0.5)
        spread = np.ptp(rows if abs(lean.real) > abs(lean.imag) else columns) / size
        if abs(lean) > 0.28 and spread > 0.5:
            return round((90 - np.degrees(np.angle(lean))) / 90) * 90
    own = piece.turned(usual_turn)
    is_deep = own.depth > 1.4 * own.width and piece.words.isdisjoint(("bed", "coffin", "sarcophagus", "bunk"))
    return usual_turn + 90 if is_deep else usual_turn
