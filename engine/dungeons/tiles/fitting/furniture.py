"""Props and lights, each about a new origin.

What stands has it under its middle. What hangs has it on the edge of the cell, at the height of the floor.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ....meshes.extrusion import cuboid
from ....model.kit import Prop, Vector
from ...lights import LAMPLIGHT
from ..piece import PIXELS, TilePiece
from ..purposes import thing_of
from .parts import placed, plain, prop_of
from .walls import Walls

Mount = Literal["floor", "wall", "ceiling"]
# In metres to a person.
_LAMP_HEIGHT = 2.1
_PICTURE_HEIGHT = 1.8
_TUCK = 0.012
_MOST_SHRINKING = 0.6


@dataclass(frozen=True)
class Furniture:
    prop: Prop
    thing: str
    words: frozenset[str]
    mount: Mount
    low: Vector
    high: Vector
    """The corners of its box. Its front faces -Y."""
    has_clear_top: bool = False

    @cached_property
    def size(self) -> Vector:
        return self.high[0] - self.low[0], self.high[1] - self.low[1], self.high[2] - self.low[2]


def furniture_of(walls: Walls, ceiling: float) -> list[Furniture]:
    standing = [_standing(piece, walls, ceiling) for piece in walls.stock.of("floor prop")]
    hanging = [_hanging(piece, walls, ceiling, _PICTURE_HEIGHT) for piece in walls.stock.of("wall prop")]
    return [one for one in (*standing, *hanging) if one]


def lights_of(walls: Walls, ceiling: float) -> list[Furniture]:
    """One at least hangs on a wall, or is tall enough to light a room from the floor."""
    lights = []
    for piece in walls.stock.of("light"):
        bottom, top = piece.box[:, 2]
        if top < 0.1 * piece.height and bottom < 0 and piece.box[1, 1] > 0.25 * piece.depth:
            light = _standing(piece, walls, ceiling, mount="ceiling")
        elif piece.box[1, 1] < 0.15 * piece.depth or abs(bottom) > 0.15 * piece.height:
            light = _hanging(piece, walls, ceiling, _LAMP_HEIGHT)
        else:
            light = _standing(piece, walls, ceiling)
        lights += [light] if light else []
    if not any(one.mount == "wall" for one in lights):
        walls.stock.made.append("a wall light")
        lights.append(_plain_light(walls, ceiling))
    return lights


def _scale_that_fits(piece: TilePiece, walls: Walls, height: float) -> float | None:
    sizes = walls.sizes
    room = 1.15 * sizes.cell if thing_of(piece.name) != "rug" else 2 * sizes.cell
    scale = min(sizes.scale, height / max(piece.height, 1e-9))
    if max(piece.width, piece.depth) * scale > room or scale < _MOST_SHRINKING * sizes.scale:
        walls.stock.refused[piece.name] = "It is too large for a room"
        return None
    return scale


def _standing(piece: TilePiece, walls: Walls, ceiling: float, mount: Mount = "floor") -> Furniture | None:
    height = ceiling - walls.fit.way_height if mount == "ceiling" else 0.94 * ceiling
    if (scale := _scale_that_fits(piece, walls, height)) is None:
        return None
    size = np.ptp(piece.box, axis=0) * scale
    # A rug must lie above the floor, and anything else in it.
    bottom = ceiling - size[2] if mount == "ceiling" else _TUCK / 2 if size[2] < 3 * _TUCK else -_TUCK
    is_clear = (piece.top.places > piece.box[1, 2] - 0.03 * piece.height).mean() > 0.7
    return _furniture(piece, walls, scale, (-size[0] / 2, -size[1] / 2, bottom), mount, bool(is_clear))


def _hanging(piece: TilePiece, walls: Walls, ceiling: float, usual_height: float) -> Furniture | None:
    if (scale := _scale_that_fits(piece, walls, 0.9 * ceiling)) is None:
        return None
    size = np.ptp(piece.box, axis=0) * scale
    # One that was modelled high over its origin hangs as it was meant to.
    bottom = piece.box[0, 2] * scale if piece.box[0, 2] > 0 else usual_height * walls.fit.metre - size[2] / 2
    bottom = max(min(bottom, ceiling - size[2] - _TUCK), 0)
    back = -_reach_of_wall(walls, bottom, bottom + size[2]) + min(_TUCK, size[1] / 4)
    return _furniture(piece, walls, scale, (-size[0] / 2, back - size[1], bottom), "wall")


def _reach_of_wall(walls: Walls, low: float, high: float) -> float:
    """How far the wall stands out from its middle between two heights, leaving aside single stones."""
    sizes, wall = walls.sizes, walls.sizes.wall
    rows = ((np.linspace(low, high, 12) - walls.bottom) / (wall.height * sizes.scale) % 1 * PIXELS).astype(int)
    places = wall.front.places[:, PIXELS // 4 : -PIXELS // 4]
    if not np.isfinite(places).any(axis=1).all():
        return walls.face
    by_row = np.nanmedian(places, axis=1)
    face = np.median(by_row[int(0.4 * PIXELS) : int(0.75 * PIXELS)])
    return sizes.face + sizes.squeeze * float(face - by_row[rows].min())


def _furniture(
    piece: TilePiece, walls: Walls, scale: float, low: Vector, mount: Mount, has_clear_top: bool = False
) -> Furniture:
    component = placed(piece, scale, np.array(low) - scale * piece.box[0])
    x, y, z = (low + scale * np.ptp(piece.box, axis=0)).tolist()
    prop = prop_of(piece.name, [component], weight=walls.stock.weights[piece.name])
    return Furniture(prop, thing_of(piece.name), piece.words, mount, low, (x, y, z), has_clear_top)


def _plain_light(walls: Walls, ceiling: float) -> Furniture:
    metre = walls.fit.metre
    middle = min(1.1 * _LAMP_HEIGHT * metre, 0.8 * ceiling)
    back = _TUCK - _reach_of_wall(walls, middle - 0.2 * metre, middle + 0.2 * metre)

    def block(half_width: float, depth: float, half_height: float) -> np.ndarray:
        low = -half_width * metre, back - depth * metre, middle - half_height * metre
        return cuboid(low, (half_width * metre, back + depth / 10, middle + half_height * metre))

    parts = [plain(block(0.13, 0.07, 0.22), walls.colour, 0.3), plain(block(0.08, 0.15, 0.16), LAMPLIGHT, glows=True)]
    low, high = (-0.13 * metre, back - 0.15 * metre, middle - 0.22 * metre), (0.13 * metre, back, middle + 0.22 * metre)
    return Furniture(prop_of("plain light", parts), "", frozenset(), "wall", low, high)
