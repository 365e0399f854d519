"""Among solid walls, thin lines are doors, windows, tiles, furniture and stairs. A few are partitions and columns."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Ints, Mask
from ...model.plan import Gap
from ..parts import Parts
from .outer_wall import with_outer_wall_closed
from .shapes import grown, opened, span_of, straight_runs
from .strokes import line_weights, wall_width

# Shares of the plan's span, or of its square.
_WIDEST_DOOR = 0.2
_LARGEST_COLUMN = 0.06
_LARGEST_CELL = 0.02
"""Of what thin lines enclose in a tile or a piece of furniture."""
_STRAIGHT_RUN = 0.025

_SOLID_INK = 0.3
_ONE_SIDED = 0.3
_CELLS_OF_A_FURNISHED_PLAN = 8
_KEPT_INDOORS = 0.6
"""With less of the building left than this, its outer wall was among the thin lines."""


@dataclass(frozen=True)
class Unfurnished:
    floor: Mask
    dropped: int
    """How many groups of thin lines."""
    closed: list[Gap]
    """The windows and doors of the outer wall."""
    lines: Mask
    """What was dropped."""


def without_thin_lines(floor: Mask) -> Unfurnished | None:
    """For a plan on open paper. None if it has no solid walls with thinner lines among them."""
    ink = ~floor
    weights = line_weights(ink)
    if weights is None:
        return None
    fine, thinnest = weights
    solid = _solid_walls(ink, thinnest)
    span = span_of(ink)
    if span_of(solid) < 0.5 * span or np.count_nonzero(solid) < _SOLID_INK * np.count_nonzero(ink):
        return None
    if _is_stretched(solid, ink):
        return None
    strokes = _Strokes(ink & ~solid, solid, floor, span)
    if strokes.are_partitions(fine):
        if fine == 1:
            return None
        solid |= grown(straight_runs(opened(ink, fine), 3 * fine), 1) & ink
        strokes = _Strokes(ink & ~solid, solid, floor, span)
    symbols, count = strokes.symbols()
    if not count:
        return None

    areas = Parts(floor)
    outdoors = areas.cells_of(areas.on_rim())
    walls, closed = with_outer_wall_closed(ink & ~symbols, symbols, 2 * wall_width(solid))
    if _indoor_area(~walls) < _KEPT_INDOORS * _indoor_area(floor):
        # What the symbols fence off stays fenced off.
        return Unfurnished(floor | (symbols & ~grown(outdoors, thinnest)), count, [], symbols)
    return Unfurnished(~walls, count, closed, symbols)


def _solid_walls(ink: Mask, thinnest: int) -> Mask:
    """Without the blots where thin lines cross or crowd."""
    solid = opened(ink, thinnest)
    parts = Parts(solid, diagonals_too=True)
    if not parts.count:
        return solid
    wall = wall_width(ink)
    is_large = np.append(False, _longer_sides(parts) > max(3 * thinnest, 2 * wall))
    is_thick = parts.touching(opened(solid, min(2 * thinnest, round(0.7 * wall))))
    # An opening takes the corners off a slanted wall.
    return grown(parts.cells_of(is_large | is_thick), 1) & ink


def _is_stretched(solid: Mask, ink: Mask) -> bool:
    """Whether only the lines of one direction are thick, as when a plan drawn with one pen has been stretched."""
    shares = [_crossings(thick) / max(_crossings(all_), 1) for thick, all_ in ((solid, ink), (solid.T, ink.T))]
    return max(shares) > 0.6 and min(shares) < _ONE_SIDED * max(shares)


def _crossings(mask: Mask) -> int:
    """How many of its edges a sample of its rows cross."""
    rows = mask[:: len(mask) // 500 + 1]
    return int(np.count_nonzero(rows[:, 1:] != rows[:, :-1]))


def _indoor_area(floor: Mask) -> int:
    areas = Parts(floor)
    return int(areas.sizes()[~areas.on_rim()].sum())


def _longer_sides(parts: Parts) -> Ints:
    boxes = parts.boxes()
    return (boxes[:, 2:] - boxes[:, :2]).max(axis=1)


class _Strokes:
    """The connected groups of thin lines. Each array has an entry for each, after one that stands for none."""

    def __init__(self, thin: Mask, solid: Mask, floor: Mask, span: int) -> None:
        self._thin = thin
        self._span = span
        self._beside_walls = grown(solid, 1)
        self._parts = Parts(thin, diagonals_too=True)
        self._straight = straight_runs(thin, round(_STRAIGHT_RUN * span) + 3)
        self._areas = Parts(floor)
        is_cell = (self._areas.sizes() < _LARGEST_CELL * span**2) & ~self._areas.on_rim()
        self._cells = self._areas.cells_of(is_cell)

    def are_partitions(self, width: int) -> bool:
        """Whether the thin lines are on the whole the inner walls: long, straight, and around nothing small."""
        straight = np.count_nonzero(self._straight)
        is_mostly_straight = bool(straight > max(0.7 * np.count_nonzero(self._thin), width * self._span))
        return is_mostly_straight and self._cell_count(self._parts.sizes() > 0) < _CELLS_OF_A_FURNISHED_PLAN

    def symbols(self) -> tuple[Mask, int]:
        """Where they are, and how many groups."""
        parts = self._parts
        if not parts.count:
            return self._thin, 0
        lengths = np.append(0, _longer_sides(parts))
        joints = _contacts(parts, self._thin & self._beside_walls)
        # The ragged edge of a wall is a part of it.
        is_edge = ~parts.touching(self._thin & ~grown(self._beside_walls, 1))
        is_column = (joints == 0) & self._are_columns()
        on_straight = parts.overlaps(self._straight)
        is_straight = on_straight > 0.9 * parts.sizes()
        is_short = lengths < _WIDEST_DOOR * self._span

        if self._cell_count(~is_column & ~is_edge) >= _CELLS_OF_A_FURNISHED_PLAN:
            # Among furniture, a small ring is more likely a stool or a hob.
            is_column[:] = False
            # A partition runs from a wall to a doorway, and encloses nothing.
            is_wall = is_straight & ~is_short & (joints == 1) & ~parts.touching(grown(self._cells, 1))
        else:
            is_door = is_short & ((joints > 1) | ((joints == 1) & ~is_straight))
            is_wall = ~is_door
        is_symbol = ~(is_wall | is_column | is_edge)
        return parts.cells_of(is_symbol), int(is_symbol[1:].sum())

    def _are_columns(self) -> Mask:
        """Small plain rings and squares."""
        boxes = self._parts.boxes()
        sides = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1)
        found = np.zeros(self._parts.count + 1, bool)
        is_compact = (sides[:, 0] > 0.9 * sides[:, 1]) & (sides[:, 1] < _LARGEST_COLUMN * self._span)
        for number in np.flatnonzero(is_compact & (sides[:, 0] >= 8)):
            left, bottom, right, top = boxes[number]
            clear = (right - left) // 4
            around = self._thin[max(bottom - clear, 0) : top + clear, max(left - clear, 0) : right + clear]
            inside = Parts(~self._thin[bottom:top, left:right])
            holes = inside.sizes()[~inside.on_rim()][1:]
            stands_alone = around.sum() == self._parts.sizes()[number + 1]
            found[number + 1] = stands_alone and len(holes) == 1 and holes[0] > 0.35 * sides[number].prod()
        return found

    def _cell_count(self, chosen: Mask) -> int:
        """Of the small areas that these groups border on."""
        return int(self._areas.touching(self._cells & grown(self._parts.cells_of(chosen), 1)).sum())


def _contacts(parts: Parts, where: Mask) -> Ints:
    """In how many separate places each part lies in this mask."""
    places = Parts(where, diagonals_too=True)
    return np.bincount(parts.at(*places.first_cells()), minlength=parts.count + 1)
