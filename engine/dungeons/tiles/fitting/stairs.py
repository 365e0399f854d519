"""Stairs that span a storey. They rise along X from their origin, which is in the middle of a cell's edge."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ....meshes.extrusion import cuboid, upright
from ....model.kit import Prop, Vector
from ....model.transforms import yawed
from ..forms import flight_of
from .parts import Part, moved, placed, plain, prop_of
from .walls import Walls

_STEEPEST = 40
"""In degrees, over the whole stairwell. It is less for a player who cannot climb that."""
_EASY_RISER = 0.5
"""Of the highest step that the player takes."""
_MOST_FLIGHTS = 2
_STRETCH = (0.7, 1.3)
_TUCK = 0.01
"""In metres: into the walls and the floor."""
_LONGEST = 8


@dataclass(frozen=True)
class Stairs:
    prop: Prop
    cells: int


def stairs_of(walls: Walls, floor_colour: Vector) -> Stairs:
    sizes, fit = walls.sizes, walls.fit
    gradient = math.tan(math.radians(max(min(_STEEPEST, 0.85 * fit.slope), 5)))
    # Neither end may lie in a doorway.
    landing = walls.half_thickness + 0.1 * fit.metre
    cells = min(math.ceil((sizes.storey / gradient + 2 * landing) / sizes.cell), _LONGEST)
    head = cells * sizes.cell - landing
    half = sizes.cell / 2 - walls.face + _TUCK
    name, flights = _own_flights(walls, head, head - landing, half) or _plain_flight(
        walls, landing, head, half, floor_colour
    )
    top = cuboid([head, -half, sizes.storey - 0.3 * fit.metre], [cells * sizes.cell, half, sizes.storey])
    return Stairs(prop_of(name, [*flights, plain(top, floor_colour)]), cells)


def _own_flights(walls: Walls, head: float, longest: float, half: float) -> tuple[str, list[Part]] | None:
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
        else:
            # A little longer than it was modelled, so that the player is well within the slope that they can climb.
            run = min(
                max(piece.depth * sizes.scale, rise / math.tan(math.radians(0.8 * fit.slope + 1))), longest / count
            )
            scales = np.array([2 * half / piece.width, run / piece.depth, rise / flight.rise])
            along_x = moved(placed(piece, scales, (-half, 0, 0) - scales * piece.box[0]), yawed(-90).round())
            return piece.name, [
                moved(along_x, yawed(0, [head - (count - one) * run, 0, one * rise - _TUCK])) for one in range(count)
            ]
    return None


def _plain_flight(walls: Walls, foot: float, head: float, half: float, colour: Vector) -> tuple[str, list[Part]]:
    walls.stock.made.append("stairs that span a storey")
    storey = walls.sizes.storey
    count = min(math.ceil(storey / (_EASY_RISER * walls.fit.step_height)), 200)
    along, up = np.linspace(foot, head, count + 1), np.linspace(0, storey, count + 1)
    profile = np.column_stack([np.repeat(along, 2)[:-1], np.repeat(up, 2)[:-1][np.r_[0, 2 : 2 * count + 1, 2 * count]]])
    outline = shapely.Polygon([*profile, (head, -_TUCK), (foot, -_TUCK)])
    return "plain stairs", [plain(upright(outline, -half, half), colour)]
