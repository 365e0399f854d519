"""Stairs that span a storey. They rise along X from their origin, which is in the middle of a cell's edge."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ....arrays import Floats
from ....meshes.cutting import normals_of
from ....meshes.extrusion import cuboid, upright
from ....model.kit import Prop, Vector
from ....model.transforms import yawed
from ..forms import flight_of
from .parts import Part, moved, placed, plain, prop_of
from .walls import TRIM_SHADE, Walls

_STEEPEST = 40
"""In degrees, over the whole stairwell. It is less for a player who cannot climb that."""
_EASY_RISER = 0.5
"""Of the highest step that the player takes."""
_MOST_FLIGHTS = 2
_STRETCH = (0.7, 1.3)
_TUCK = 0.017
"""In metres: into the walls and the floor."""
_LONGEST = 8
_MOST_STEPS = 200


@dataclass(frozen=True)
class Stairs:
    prop: Prop
    cells: int


class _Flights(NamedTuple):
    name: str
    parts: list[Part]
    foot: float
    """The X of the first riser."""
    tread: float
    half_width: float


def stairs_of(walls: Walls, floor_colour: Vector) -> Stairs:
    sizes, fit = walls.sizes, walls.fit
    gradient = math.tan(math.radians(max(min(_STEEPEST, 0.85 * fit.slope), 5)))
    # Neither end may lie in a doorway, and the player must be clear of its lintel before the first step lifts them.
    landing = walls.half_thickness + 0.1 * fit.metre
    foot = landing + fit.radius + 0.4 * fit.metre
    cells = min(math.ceil((sizes.storey / gradient + foot + landing) / sizes.cell), _LONGEST)
    head = cells * sizes.cell - landing
    half = sizes.cell / 2 - walls.face + _TUCK
    flights = _own_flights(walls, head, head - foot, half) or _plain_flight(walls, foot, head, half, floor_colour)
    top = cuboid([head, -half, sizes.storey - 0.3 * fit.metre], [cells * sizes.cell, half, sizes.storey])
    solids = [top, *_collision(flights, head, half, sizes.storey)]
    return Stairs(prop_of(flights.name, [*flights.parts, plain(top, floor_colour)], solids), cells)


def _collision(flights: _Flights, head: float, half: float, storey: float) -> Iterator[Floats]:
    """A ramp on the noses of the steps, between the rails."""
    toe, crest = flights.foot - flights.tread, head - flights.tread
    yield upright(shapely.Polygon([(toe, 0), (head, 0), (head, storey), (crest, storey)]), -half, half)
    for side in (-1, 1) if flights.half_width < 0.9 * half else ():
        near, far = sorted((side * flights.half_width, side * half))
        yield cuboid([flights.foot, near, 0], [head, far, storey])


def _own_flights(walls: Walls, head: float, longest: float, half: float) -> _Flights | None:
    sizes, fit = walls.sizes, walls.fit
    for piece in walls.stock.of("stairs"):
        flight = flight_of(piece)
        if flight is None:
            walls.stock.refused[piece.name] = "It does not rise away from its front"
            continue
        count = int(np.clip(round(sizes.storey / (flight.rise * sizes.scale)), 1, _MOST_FLIGHTS))
        rise = (sizes.storey + _TUCK) / count
        if not _STRETCH[0] <= rise / (flight.rise * sizes.scale) <= _STRETCH[1]:
            walls.stock.refused[piece.name] = "It does not span a storey"
        elif flight.riser * rise / flight.rise > 0.95 * fit.step_height:
            walls.stock.refused[piece.name] = "Its steps are too high for the player"
        elif 2 * half * flight.tread_width < 1.2 * fit.way_width:
            walls.stock.refused[piece.name] = "Its steps would be too narrow in a corridor"
        else:
            # It may be longer than it was modelled, so that its slope is well within what the player can climb.
            gentle = rise / math.tan(math.radians(0.8 * fit.slope + 1))
            run = min(max(piece.depth * sizes.scale, gentle), longest / count)
            scales = np.array([2 * half / piece.width, run / piece.depth, rise / flight.rise])
            along_x = moved(placed(piece, scales, (-half, 0, 0) - scales * piece.box[0]), yawed(-90).round())
            starts = ([head - (count - one) * run, 0, one * rise - _TUCK] for one in range(count))
            parts: list[Part] = [moved(along_x, yawed(0, start)) for start in starts]
            tread = run * flight.riser / flight.rise
            return _Flights(piece.name, parts, head - count * run, tread, half * flight.tread_width)
    return None


def _plain_flight(walls: Walls, foot: float, head: float, half: float, colour: Vector) -> _Flights:
    walls.stock.made.append("stairs that span a storey")
    storey = walls.sizes.storey
    count = min(math.ceil(storey / (_EASY_RISER * walls.fit.step_height)), _MOST_STEPS)
    tread, riser = (head - foot) / count, storey / count
    steps = [(foot + tread * (step + ahead), riser * (step + 1)) for step in range(count) for ahead in (0, 1)]
    solid = upright(shapely.Polygon([(foot, -_TUCK), *steps, (head, -_TUCK)]), -half, half)
    # Darker risers tell one step from the next in any light.
    is_tread = normals_of(solid)[:, 2] > 0
    parts: list[Part] = [plain(solid[is_tread], colour), plain(solid[~is_tread], colour, TRIM_SHADE)]
    return _Flights("plain stairs", parts, foot, tread, half)
