"""The scale at which a kit suits the player, how its wall blocks stack, and the grid that follows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....errors import InputError
from ....model.tile_kit import Fit
from ..forms import WayThrough, dressed_side, face_of, flight_of, is_lintel, parted, way_through
from ..piece import TilePiece, is_about
from ..purposes import thing_of
from .parts import Stock

# Lengths are metres to a person.
_LOWEST_WALL = 2.6
_USUAL_WALL = 3.2
_TALLEST_WALL = 12.0
_NARROWEST_CELL = 2.9
_LEAST_CORRIDOR = 1.8
_THICKEST = 0.35
"""As a share of the cell. A thicker wall is squeezed, or it would fill the corridors."""
_SAFE_STEP = 0.92
"""Of the highest that the player takes."""
_MOST_SHRINKING = 0.65
_MOST_COURSES = 8


@dataclass(frozen=True)
class Proportions:
    """Lengths are metres, once the kit is scaled.

    wall        the plainest, which is the measure of the others
    coping      the block for the top course, if the kit has one
    blocks      how many walls stand side by side in a bay
    is_doubled  whether a wall is dressed on one side, so that two stand back to back
    squeeze     the scale across a wall, in place of `scale`
    face        from the middle of a wall to its face; `thickness` also takes in its plinth and cornice
    """

    wall: TilePiece
    coping: TilePiece | None
    scale: float
    courses: int
    blocks: int
    is_doubled: bool
    squeeze: float
    thickness: float
    face: float

    @property
    def cell(self) -> float:
        return round(self.blocks * self.wall.width * self.scale, 4)

    @property
    def storey(self) -> float:
        return round(_stack_height(self.wall, self.coping, self.courses) * self.scale, 4)


def proportions_of(stock: Stock, fit: Fit, own_scale: float | None) -> Proportions:
    wall = _main_wall(stock)
    frames = [parted(piece)[0] for piece in stock.of("doorway") if not is_lintel(piece, wall)]
    frame, way = next(((one, way) for one in frames if (way := way_through(one))), (None, None))
    courses = _courses(stock, wall, frame)
    scale = own_scale or _scale(stock, wall.height * courses, way, fit)
    # At the artist's own scale, a low wall is stacked until the player can stand.
    courses = max(courses, math.ceil(_LOWEST_WALL * fit.metre / (wall.height * scale) - 0.02))
    if courses > _MOST_COURSES:
        raise InputError(f'At a scale of {scale:g}, the wall "{wall.name}" is far too low; raise the kit\'s scale.')
    taller = (
        one
        for one in stock.of("wall")
        if 1.04 < one.height / wall.height < 1.2 and is_about(one.width, wall.width, 0.05)
    )
    coping = next(taller, None) if courses > 1 else None
    blocks = max(math.ceil(max(_NARROWEST_CELL * fit.metre, 2 * fit.way_width) / (wall.width * scale)), 1)

    is_doubled = dressed_side(wall) is not None
    thickness, face = _thickness(wall, frame if frame and frame.height < 1.2 * wall.height else None, is_doubled)
    cell = blocks * wall.width * scale
    allowed = min(_THICKEST * cell, max(cell - _LEAST_CORRIDOR * fit.metre, 0.1 * cell))
    squeeze = min(scale, allowed / thickness) if thickness else scale
    return Proportions(wall, coping, scale, courses, blocks, is_doubled, squeeze, thickness * squeeze, face * squeeze)


def _main_wall(stock: Stock) -> TilePiece:
    walls = [piece for piece in stock.of("wall") if piece.width > 1e-6 and piece.height > 1e-6]
    if not walls:
        raise InputError("The kit has no wall in use; give a piece the role of wall, and a weight above 0.")
    heaviest = [piece for piece in walls if stock.weights[piece.name] == stock.weights[walls[0].name]]
    return max(
        heaviest, key=lambda piece: (round(piece.width / walls[0].width, 1), -round(piece.height / walls[0].height, 2))
    )


def _stack_height(wall: TilePiece, coping: TilePiece | None, courses: int) -> float:
    return wall.height * (courses - 1) + (coping or wall).height


def _courses(stock: Stock, wall: TilePiece, doorway: TilePiece | None) -> int:
    """The kit's doorway or door says how high a storey is. Failing those, its furniture does."""
    if doorway:
        return max(math.ceil(doorway.height / wall.height - 0.15), 1)
    if doors := stock.of("door"):
        return math.ceil(1.05 * doors[0].height / wall.height)
    if any(is_lintel(piece, wall) for piece in stock.of("doorway")):
        return 2
    heights = [
        one.height for one in stock.of("floor prop") if thing_of(one.name) in ("barrel", "table", "seat", "chest")
    ]
    # Such things are about a metre high.
    return max(math.floor(_USUAL_WALL * float(np.median(heights)) / wall.height + 0.4), 1) if heights else 1


def _scale(stock: Stock, height: float, way: WayThrough | None, fit: Fit) -> float:
    """As near to the kit's own size as the player allows. `height` is of a whole wall."""
    least = _LOWEST_WALL * fit.metre / height
    if way:
        least = max(least, fit.way_width / way.width, fit.way_height / (way.clear_top - way.sill))
    # A kit may be in centimetres or millimetres.
    natural = 1.0
    while natural * height > _TALLEST_WALL * fit.metre:
        natural /= 10
    if least > natural:
        return _two_digits(least if way or least < 1.2 * natural else _USUAL_WALL * fit.metre / height, math.ceil)
    flights = (flight_of(piece) for piece in stock.of("stairs"))
    flight = next((one for one in flights if one and is_about(one.rise, height, 0.15)), None)
    if flight:
        most = _two_digits(_SAFE_STEP * fit.step_height / (flight.riser * height / flight.rise), math.floor)
        if max(least, _MOST_SHRINKING * natural) <= most < natural:
            return most
    return natural


def _two_digits(value: float, rounding: Callable[[float], int]) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return round(rounding(value / unit) * unit, 12)


def _thickness(wall: TilePiece, doorway: TilePiece | None, is_doubled: bool) -> tuple[float, float]:
    """Of the whole wall, and from its middle to its face, in the kit's own lengths."""
    if not is_doubled:
        return wall.depth, (-face_of(wall.turned(180)) - face_of(wall)) / 2
    # The two sides of a doorway meet at their backs, and a sheet must not lie on its twin.
    backs = [one.box[1, 1] - face_of(one) for one in (wall, doorway) if one and one.depth < 1.5 * wall.depth]
    face = max([*backs, 0.02 * wall.width]) + 0.001 * wall.width
    return 2 * float(face + face_of(wall) - wall.box[0, 1]), float(face)
