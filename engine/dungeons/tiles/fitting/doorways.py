"""Bays with a way through, and the doors that stand in them."""

from dataclasses import dataclass

import numpy as np
import shapely

from ....model.kit import Prop
from ....model.transforms import yawed
from ..forms import WayThrough, is_lintel, parted, way_through
from ..piece import PIXELS, TilePiece, is_about
from .parts import Choice, Part, Span, moved, prop_of, spanning
from .walls import Walls

PLUG = "door"
# Lengths are metres to a person.
_PLAIN_WIDTH = 1.6
_PLAIN_HEIGHT = 2.4
_FRAME = 0.16
_LEAST_INFILL = 0.06
"""As a share of the cell. A doorway is stretched over a narrower gap."""
_MOST_OFFSET = 0.1
"""From the middle of its bay, as a share of an opening's width."""
_TUCK = 1.04
"""A door is this much larger than its opening, so that its edges are inside the jambs."""


@dataclass(frozen=True)
class Doorways:
    bays: list[Choice]
    doors: list[Prop]
    width: float
    height: float
    """Of the way through."""


def doorways_of(walls: Walls) -> Doorways:
    stock, wall = walls.stock, walls.sizes.wall
    lintel = (
        next((one for one in stock.of("doorway") if is_lintel(one, wall)), None) if walls.sizes.courses > 1 else None
    )
    bays: list[Choice] = []
    doors: list[Prop] = []
    size: tuple[float, float] | None = None
    for piece in stock.of("doorway"):
        if is_lintel(piece, wall) and lintel:
            continue
        frame, leaf = parted(piece)
        if (way := way_through(frame)) is None:
            stock.refused[piece.name] = "It has no way through, from the side that it is turned to"
            continue
        if _is_off_centre(walls, frame, way):
            stock.refused[piece.name] = "Its opening is too far from its middle"
            continue
        parts, own_size, leaves = (
            _arched(walls, frame, way, lintel) if _is_arch(walls, frame) else _walled(walls, frame, way, leaf)
        )
        if own_size[0] < 0.9 * walls.fit.way_width or own_size[1] < 1.03 * walls.fit.headroom:
            stock.refused[piece.name] = "The player does not fit through it at this scale"
        elif size and not np.allclose(own_size, size, rtol=0.15):
            stock.refused[piece.name] = "Its opening is not that of the first doorway"
        else:
            size = size or own_size
            bays.append(Choice(_bay(walls, piece.name, parts, *own_size), stock.weights[piece.name]))
            doors += [prop_of(f"{piece.name} door", leaves, plug=PLUG)] if leaves and not doors else []
    if size is None:
        parts, size = _under_lintel(walls, lintel) if lintel else _plain(walls)
        bays.append(Choice(_bay(walls, lintel.name if lintel else "plain doorway", parts, *size), 1))
    doors += [_door(piece, walls, *size) for piece in stock.of("door")]
    return Doorways(bays, doors, *size)


def _bay(walls: Walls, name: str, parts: list[Part], width: float, height: float) -> Prop:
    west, east = walls.whole
    solids = (
        walls.solid((west, -width / 2)),
        walls.solid((width / 2, east)),
        walls.solid((-width / 2, width / 2), height),
    )
    return prop_of(name, [*parts, *walls.cap(walls.whole)], solids)


def _is_arch(walls: Walls, frame: TilePiece) -> bool:
    """Whether it stands free, and needs a wall around it."""
    has_shoulders = frame.front.covered[-PIXELS // 8 :].mean() > 0.85
    return not has_shoulders or frame.depth < 0.5 * walls.sizes.wall.depth


def _span(walls: Walls, frame: TilePiece, way: WayThrough) -> Span:
    """Where a doorway's ends are, with its opening in the middle of the bay as far as it fits there."""
    west, east = walls.whole
    left, right = (frame.box[:, 0] - way.middle) * walls.sizes.scale
    infill = _LEAST_INFILL * walls.sizes.cell
    return west if left < west + infill else left, east if right > east - infill else right


def _is_off_centre(walls: Walls, frame: TilePiece, way: WayThrough) -> bool:
    left, right = _span(walls, frame, way)
    stretch = (right - left) / frame.width
    return bool(abs(left + (way.middle - frame.box[0, 0]) * stretch) > _MOST_OFFSET * way.width * stretch)


def _walled(
    walls: Walls, frame: TilePiece, way: WayThrough, leaf: TilePiece | None
) -> tuple[list[Part], tuple[float, float], list[Part]]:
    """The kit's own wall with a way through, with more wall beside and above it if it is smaller than a bay."""
    sizes, x = walls.sizes, _span(walls, frame, way)
    height = frame.height * sizes.scale
    z = walls.bottom, walls.top if height > 0.85 * sizes.storey else walls.bottom + height
    parts: list[Part] = [*walls.sides(frame, x, z), *_beside(walls, x)]
    if z[1] < walls.top:
        parts += walls.columns(x, above=z[1])
    size = way.width * (x[1] - x[0]) / frame.width, z[0] + (way.top - frame.box[0, 2]) * (z[1] - z[0]) / frame.height
    return parts, size, list(walls.sides(leaf, x, z, like=frame)[:1]) if leaf else []


def _arched(
    walls: Walls, arch: TilePiece, way: WayThrough, lintel: TilePiece | None
) -> tuple[list[Part], tuple[float, float], list[Part]]:
    """An arch on each face of the wall, around a hole under the kit's lintel block or in a plain wall."""
    sizes = walls.sizes
    across = min(sizes.scale, 0.7 * sizes.cell / arch.width)
    up = min(sizes.scale, 0.9 * sizes.storey / arch.height)
    half, height = arch.width * across / 2, arch.height * up
    if lintel and is_about(2 * half, lintel.width * sizes.scale, 0.25):
        parts, _ = _under_lintel(walls, lintel)
        # It reaches a little over the ends of the blocks beside it.
        half = max(half, 1.02 * lintel.width * sizes.scale / 2)
    else:
        span = -1.2 * half, 1.2 * half
        parts = [*walls.pierced(span, _hole_within(arch, half, walls.bottom, height), 0), *_beside(walls, span)]
    depth = min(arch.depth * sizes.scale, walls.face)
    front = spanning(
        arch,
        (-half, half),
        (-walls.face - 0.4 * depth, -walls.face + 0.6 * depth),
        (walls.bottom, walls.bottom + height),
    )
    size = way.width * 2 * half / arch.width, walls.bottom + (way.top - arch.box[0, 2]) * up
    return [*parts, front, moved(front, yawed(180).round())], size, []


def _hole_within(arch: TilePiece, half: float, bottom: float, height: float) -> shapely.Polygon:
    """Between the arch's inner and outer edges, so that it hides the hole's."""
    rows, columns = np.nonzero(arch.front.covered)
    outer = shapely.multipoints(np.column_stack([(columns + 0.5) / PIXELS * 2 - 1, rows / PIXELS])).convex_hull
    return shapely.transform(outer.simplify(0.02), lambda points: points * [0.95 * half, 0.98 * height] + [0, bottom])


def _under_lintel(walls: Walls, lintel: TilePiece) -> tuple[list[Part], tuple[float, float]]:
    half = lintel.width * walls.sizes.scale / 2
    low = max(walls.top - lintel.height * walls.sizes.scale, walls.fit.way_height)
    # The coping's own height is made up by stretching the lintel down to where it stands in a stack without one.
    low = max(
        min(low, walls.bottom + (walls.sizes.courses * walls.sizes.wall.height - lintel.height) * walls.sizes.scale),
        walls.fit.way_height,
    )
    return [*walls.sides(lintel, (-half, half), (low, walls.top)), *_beside(walls, (-half, half))], (2 * half, low)


def _plain(walls: Walls) -> tuple[list[Part], tuple[float, float]]:
    walls.stock.made.append("a doorway")
    fit, frame = walls.fit, _FRAME * walls.fit.metre
    width = max(min(_PLAIN_WIDTH * fit.metre, walls.sizes.cell - 2 * walls.half_thickness - 2 * frame), fit.way_width)
    height = max(min(_PLAIN_HEIGHT * fit.metre, 0.8 * walls.top), fit.way_height)
    half = width / 2 + frame
    hole = shapely.box(-width / 2, walls.bottom - 1, width / 2, height)
    # A sliver of the kit's wall would look crushed.
    has_room = walls.sizes.cell / 2 - half > 0.4 * (walls.half or walls.sizes.wall).width * walls.sizes.scale
    span = (-half, half) if has_room else walls.whole
    return [*walls.pierced(span, hole, frame), *_beside(walls, span)], (width, height)


def _beside(walls: Walls, x: Span) -> list[Part]:
    west, east = walls.whole
    return [part for span in ((west, x[0]), (x[1], east)) if span[1] - span[0] > 1e-6 for part in walls.columns(span)]


def _door(piece: TilePiece, walls: Walls, width: float, height: float) -> Prop:
    half, half_depth = _TUCK * width / 2, min(piece.depth * walls.sizes.scale / 2, 2 * walls.half_thickness)
    leaf = spanning(piece, (-half, half), (-half_depth, half_depth), (0, height + (_TUCK - 1) * width / 2))
    return prop_of(piece.name, [leaf], plug=PLUG, weight=walls.stock.weights[piece.name])
