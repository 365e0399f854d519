"""A plan on a grid of cells, with every room whole and every door between its own two rooms.

The plan is tried at several offsets, and made larger until one of them works.
"""

import cmath
import itertools
import math
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage

from ...arrays import Ints, as_points
from ...errors import NoSolutionError
from ...model.plan import FloorPlan, Gap, PlanOpening
from ..tiles.laying.cells import ALONG_X, ALONG_Y, Edge
from .designing import moved_plan

NO_ROOM = -1
_GROWTH = 1.12
_MOST_GROWTH = 12
_SAMPLES = 4
"""Across a cell. The offsets that are tried are a sample apart."""
_LEAST_COVER = 0.4
_MOST_CELLS = 60_000
_DOOR_DRIFT = 1.3
"""In cells: how far a door may move."""


@dataclass(frozen=True)
class Snapped:
    plan: FloorPlan
    """In cells, as it lies on the grid."""
    rooms: Ints
    """Of each cell, indexed [x, y]."""
    edges: dict[PlanOpening, Edge]
    """For each of its openings. A window may have found none."""
    growth: float
    origin: complex
    """Of the grid, in cells from the origin of the plan as it was given."""


def snapped(plan: FloorPlan, cell: float) -> Snapped:
    turn = _squaring_turn(plan.floor)
    growth = 1.0
    while growth < _MOST_GROWTH:
        in_cells = moved_plan(plan, turn * growth / cell)
        low, high = as_points(np.reshape(in_cells.floor.bounds, (2, 2)))
        if (high - low).real * (high - low).imag > _MOST_CELLS:
            break
        origin = complex(math.floor(low.real) - 2, math.floor(low.imag) - 2)
        on_grid = moved_plan(in_cells, 1, -origin)
        if found := _best_offset(on_grid):
            offset, rooms, edges = found
            shifted = moved_plan(on_grid, 1, -offset)
            by_opening = {shifted.openings[number]: edge for number, edge in edges.items()}
            return Snapped(shifted, rooms, by_opening, growth, origin)
        growth *= _GROWTH
    raise NoSolutionError(
        "The plan's rooms and doors do not fit the kit's grid at any size; "
        "remove the doors of its smallest rooms, or build it as a blockout."
    )


def _squaring_turn(floor: shapely.Polygon) -> complex:
    """That lays most of its walls along X and Y."""
    sides = np.diff(as_points(shapely.get_coordinates(floor.exterior)))
    # Four times its angle is the same for a wall and for those at right angles to it.
    angle = np.angle((np.abs(sides) ** 2 * np.exp(4j * np.angle(sides))).sum()) / 4
    return cmath.exp(-1j * angle) if abs(angle) > math.radians(1.5) else 1


def _best_offset(plan: FloorPlan) -> tuple[complex, Ints, dict[int, Edge]] | None:
    """The one at which the cells are most like the rooms, of those that work."""
    samples = _sampled(plan)
    width, depth = (side // _SAMPLES - 1 for side in samples.shape)
    options = []
    for x, y in itertools.product(range(_SAMPLES), repeat=2):
        squares = samples[x : x + width * _SAMPLES, y : y + depth * _SAMPLES].reshape(width, _SAMPLES, depth, _SAMPLES)
        blocks = squares.transpose(0, 2, 1, 3).reshape(width, depth, -1)
        votes = np.where(blocks == NO_ROOM, 0, (blocks[..., None] == blocks[..., None, :]).sum(axis=-1))
        rooms = np.take_along_axis(blocks, votes.argmax(axis=-1)[..., None], axis=-1)[..., 0]
        rooms[(blocks != NO_ROOM).mean(axis=-1) < _LEAST_COVER] = NO_ROOM
        options.append((int((blocks != rooms[..., None]).sum()), complex(x, y) / _SAMPLES, rooms))
    for _, offset, rooms in sorted(options, key=lambda option: option[0]):
        edges = _with_doors(plan, rooms, offset) if _keep_main_parts(rooms, len(plan.rooms)) else None
        if edges is not None:
            return offset, rooms, edges
    return None


def _sampled(plan: FloorPlan) -> Ints:
    """The room at each sample, indexed [x, y]. Thin walls go to the nearer room."""
    size = [_SAMPLES * (math.ceil(side) + 3) for side in plan.floor.bounds[2:]]
    picture = Image.new("I", (size[0], size[1]), NO_ROOM)
    pen = ImageDraw.Draw(picture)
    # A room may lie within a hole of another.
    for number, room in sorted(enumerate(plan.rooms), key=lambda pair: -shapely.Polygon(pair[1].polygon.exterior).area):
        for ring, value in ((room.polygon.exterior, number), *((hole, NO_ROOM) for hole in room.polygon.interiors)):
            if value != NO_ROOM or shapely.Polygon(ring).area > 1:
                pen.polygon((shapely.get_coordinates(ring) * _SAMPLES).ravel().tolist(), fill=value)
    return np.array(picture).T.astype(np.intp)


def _keep_main_parts(rooms: Ints, count: int) -> bool:
    """Crumbs of a room are dropped. False if one is missing, or is broken in two."""
    boxes = ndimage.find_objects(rooms + 1, count)
    for room, box in enumerate(boxes):
        if box is None:
            return False
        parts, _ = ndimage.label(rooms[box] == room)
        sizes = np.bincount(parts.ravel())[1:]
        if sizes.max() < 0.75 * sizes.sum():
            return False
        rooms[box][(parts > 0) & (parts != sizes.argmax() + 1)] = NO_ROOM
    return True


def _with_doors(plan: FloorPlan, rooms: Ints, offset: complex) -> dict[int, Edge] | None:
    """The edge of each opening, by its number. A room reaches out to its doors through cells that are free."""
    edges: dict[int, Edge] = {}
    order = sorted(
        range(len(plan.openings)), key=lambda at: (plan.openings[at].gap.kind != "door", plan.openings[at].is_outer)
    )
    for number in order:
        opening = plan.openings[number]
        wanted = [NO_ROOM if room is None else room for room in opening.rooms]
        gap = opening.gap.moved(1, -offset)
        near = [edge for edge in _edges_near(gap, rooms.shape) if edge not in edges.values()]
        edge = next((edge for edge in near if sorted(rooms[cell[:2]] for cell in edge.cells) == sorted(wanted)), None)
        if edge is None and gap.kind == "door" and not opening.is_outer:
            edge = next((edge for edge in near if _reach(rooms, edge, gap, wanted)), None)
        if edge is not None:
            edges[number] = edge
        elif gap.kind == "door" and not opening.is_outer:
            return None
    return edges


def _edges_near(gap: Gap, shape: tuple[int, ...]) -> list[Edge]:
    """The nearest first, and those that run its way before the others."""
    x, y = int(gap.middle.real), int(gap.middle.imag)
    own_axis = ALONG_X if abs(gap.along.real) > abs(gap.along.imag) else ALONG_Y
    around = itertools.product(
        range(max(x - 2, 1), min(x + 4, shape[0] - 1)),
        range(max(y - 2, 1), min(y + 4, shape[1] - 1)),
        (ALONG_X, ALONG_Y),
    )
    costs = {
        edge: abs(complex(*edge.middle) - gap.middle) + 0.5 * (edge.axis != own_axis)
        for edge in (Edge(u, v, 0, axis) for u, v, axis in around)
    }
    return sorted((edge for edge, cost in costs.items() if cost < _DOOR_DRIFT + gap.depth / 2), key=costs.__getitem__)


def _reach(rooms: Ints, edge: Edge, gap: Gap, wanted: list[int]) -> bool:
    """Give each side of the edge to its room, with the free cells straight behind it, if both rooms are then met."""
    cells = sorted((cell[:2] for cell in edge.cells), key=lambda cell: -(complex(*cell) / gap.along).imag)
    claims = []
    for cell, other, room in zip(cells, cells[::-1], wanted, strict=True):
        step = np.subtract(cell, other)
        line = [tuple(cell + step * count) for count in range(math.ceil(gap.depth / 2) + 3)]
        line = [one for one in line if 0 < one[0] < rooms.shape[0] - 1 and 0 < one[1] < rooms.shape[1] - 1]
        free = list(itertools.takewhile(lambda one: rooms[one] == NO_ROOM, line))
        if len(free) == len(line) or rooms[line[len(free)]] != room:
            return False
        claims += [(one, room) for one in free]
    for cell, room in claims:
        rooms[cell] = room
    return True
