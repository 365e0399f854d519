"""The size of wall that a kit is built around."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..forms import dressed_side, is_slab, is_solid
from ..piece import TilePiece, is_about
from . import vocabulary

_THICKEST = 0.7
_LOWEST = 0.4
_TALLEST = 5
"""As shares of a wall's length."""
_SQUARE = 0.1
_NAMED_BONUS = 8
_FLOOR_BONUS = 3
"""For a length that is a whole number of floors."""


@dataclass(frozen=True)
class WallSize:
    plainest: TilePiece
    """Along X, with its dressed side in front."""
    turn: int
    """What made it stand so."""

    @property
    def length(self) -> float:
        return self.plainest.width

    @property
    def height(self) -> float:
        return self.plainest.height

    @property
    def thickness(self) -> float:
        return self.plainest.depth

    @property
    def is_block(self) -> bool:
        return self.thickness > _THICKEST * self.length


def turn_along_x(piece: TilePiece) -> int:
    """And with its dressed side in front, if it has one."""
    turn = _lengthwise(piece)
    return turn + (dressed_side(piece.turned(turn)) or 0)


def _lengthwise(piece: TilePiece) -> int:
    """A block has no long side, so its front is that which shows its opening, if it has one."""
    if is_about(piece.depth, piece.width, _SQUARE):
        more_open = piece.front.covered.mean() - piece.turned(90).front.covered.mean()
        if abs(more_open) > 0.05:
            return 90 if more_open > 0 else 0
    return 90 if piece.depth > piece.width else 0


def plainness(piece: TilePiece) -> tuple[int, float, int, str]:
    """The least has the shortest name, is the thinnest, and has the fewest triangles."""
    words = piece.words - {"empty", "plain", "basic", "straight"}
    return len(words), round(min(piece.width, piece.depth) / max(piece.width, piece.depth, 1e-12), 2), *_size(piece)


def _size(piece: TilePiece) -> tuple[int, str]:
    return len(piece.surface.triangles), piece.name


def wall_size_of(pieces: Sequence[TilePiece], is_certain: bool) -> WallSize | None:
    """The solid upright panels vote, the large ones most.

    A block as thick as it is long may be a crate. It votes if it is called a wall, or if it `is_certain` to be one.
    """
    upright = [piece.turned(90 if piece.depth > piece.width else 0) for piece in pieces]
    upright = [one for one in upright if _is_upright(one)]
    panels = [one for one in upright if one.depth <= _THICKEST * one.width or _is_wall_block(one)]
    panels = panels or (upright if is_certain else [])
    floors = {min(piece.width, piece.depth) for piece in pieces if is_slab(piece)}

    def alike(panel: TilePiece) -> list[TilePiece]:
        return [
            one for one in panels if is_about(one.width, panel.width, 0.04) and is_about(one.height, panel.height, 0.13)
        ]

    def votes(panel: TilePiece) -> float:
        family = alike(panel)
        count = panel.width * panel.height * math.sqrt(len(family))
        if any(one.words & vocabulary.WALL for one in family):
            count *= _NAMED_BONUS
        if any(is_about(panel.width, times * side, 0.05) for side in floors for times in (1, 2, 3, 4)):
            count *= _FLOOR_BONUS
        # A wall of twice the usual length must not win by its size alone.
        return count / max(panel.width / panel.height, 1)

    if not panels:
        return None
    family = alike(max(panels, key=votes))
    named = [one for one in family if not one.words & (vocabulary.WINDOW | vocabulary.DOOR | vocabulary.DAMAGED)]
    name = min(named or family, key=plainness).name
    plainest = next(piece for piece in pieces if piece.name == name)
    turn = turn_along_x(plainest)
    return WallSize(plainest.turned(turn), turn)


def _is_upright(piece: TilePiece) -> bool:
    return _LOWEST * piece.width < piece.height < _TALLEST * piece.width and is_solid(piece, piece.height)


def _is_wall_block(piece: TilePiece) -> bool:
    is_named = piece.words & vocabulary.WALL and piece.words.isdisjoint(vocabulary.CORNER | vocabulary.PILLAR)
    return bool(is_named and piece.height < 1.5 * piece.width and piece.top.covered.mean() > 0.9)
