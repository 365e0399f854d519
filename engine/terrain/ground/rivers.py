"""Rivers, cut into the ground at its full size so that they only ever run downhill."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import BASE_SIZE, SampleGrid, smoothstep
from .courses import Watercourse
from .lines import cell_chain, smoothed

_FALL = 1e-3
"""The least that a river drops for each metre."""
_WIDEST = 70.0
"""Metres, so that a bridge can span it."""
_REACH = 5
"""How far a course may end from its water or its river, in cells of the base grid."""
Cell = tuple[int, int]


@dataclass(frozen=True)
class River:
    """`path` (N, 2) runs from the source to a cell of water or of the map's edge.

    From `own` on, it is shared with the river that it joins. `widths` (own,) are in metres.
    """

    path: Ints
    own: int
    widths: Floats
    line: int | None = None
    """The number of the world's line that it is, or is a part of."""


def cut_rivers(
    grid: SampleGrid, height: Floats, surface: Floats, fixed: Mask, courses: list[Watercourse]
) -> list[River]:
    """Carve `height`. `surface` is the water's level or NaN, and `fixed` is ground that must stay as it is."""
    rivers: list[River] = []
    downstream: dict[Cell, list[Cell]] = {}
    beds = np.zeros_like(fixed)
    spillways: dict[Cell, float] = {}
    base_cell = grid.extent / (BASE_SIZE - 1)
    for course in courses:
        line = smoothed(course.points, min(grid.cell, base_cell) / 2, base_cell / 3)
        chain = [(row, column) for row, column in cell_chain(grid.to_cells(line), grid.size).tolist()]
        reach = _REACH * base_cell / grid.cell
        level = None
        if course.source is not None:
            chain, level = _from_lake(chain, surface, reach)
        found = _to_mouth(chain, surface, downstream, beds, reach, level) if chain else None
        if found is None or fixed[tuple(np.transpose(found[0][:-1]))].any():
            continue
        cells, own = found
        if course.line is None and level is None:
            # A stream that lies below the lake it ends in begins only where it is high enough.
            too_low = height[tuple(np.transpose(cells[:own]))] < surface[cells[-1]] - 5e-4 * grid.extent
            first = int(np.flatnonzero(too_low).max(initial=-1)) + 1
            cells, own = cells[first:], own - first
        if own < (3 if course.line is None else 1) or len(cells) < 2:
            continue
        if level is not None:
            height[cells[0]] = spillways[cells[0]] = level + 2e-5 * grid.extent
        downstream |= {cell: cells[index:] for index, cell in enumerate(cells[:own])}
        beds[tuple(np.transpose(cells[:own]))] = True
        rivers.append(River(np.array(cells), own, _widths(grid, course, own), course.line))
    if rivers:
        _carve(grid, height, surface, fixed, rivers)
    for cell, level in spillways.items():
        height[cell] = max(height[cell], level)
    return rivers


def river_cells(grid: SampleGrid, rivers: list[River], least_reach: float = 1.05) -> Mask:
    """`least_reach` is in cells from the middle of the stream."""
    river = np.zeros((grid.size, grid.size), bool)
    # A stream that runs into a wide river must not count as the nearest river to the water around it.
    groups = [[one for one in rivers if one.line is None], *([one] for one in rivers if one.line is not None)]
    for group in filter(None, groups):
        half_widths = np.maximum(np.concatenate([course.widths for course in group]) / 2, least_reach * grid.cell)
        points = grid.to_metres(np.concatenate([course.path[: course.own] for course in group]))
        near, distance, nearest = grid.near(points, half_widths.max())
        river[near] |= distance < half_widths[nearest]
    return river


def _widths(grid: SampleGrid, course: Watercourse, count: int) -> Floats:
    """It widens with the root of what it carries."""
    assert course.flow is not None
    flow = np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(course.flow)), course.flow)
    # It nears the limit ever more slowly, and so never stops widening.
    widths = _WIDEST * np.tanh(grid.extent * (0.0007 + 0.013 * np.sqrt(flow)) / _WIDEST)
    if course.width:
        widths *= course.width / widths[count // 2]
    if course.source is None and np.abs(course.points[0]).max() < grid.extent / 2 - grid.cell:
        widths *= np.minimum(1, 0.2 + np.arange(count) * grid.cell / (0.047 * grid.extent))
    return widths


def _water_beside(surface: Floats, cell: Cell) -> Floats:
    around = surface[max(cell[0] - 1, 0) : cell[0] + 2, max(cell[1] - 1, 0) : cell[1] + 2]
    return around[~np.isnan(around)]


@lru_cache(2)
def _nearest_first(reach: int) -> list[Cell]:
    span = range(-reach, reach + 1)
    return sorted(itertools.product(span, span), key=lambda step: step[0] ** 2 + step[1] ** 2)


def _joined_to(cell: Cell, reach: float, size: int, is_end: Callable[[Cell], bool]) -> list[Cell]:
    """The cells that lead on from this one to the nearest end. The base grid's may stop a little short."""
    for down, across in _nearest_first(int(reach) + 1):
        end = cell[0] + down, cell[1] + across
        if min(end) >= 0 and max(end) < size and is_end(end):
            steps = np.linspace(cell, end, max(abs(down), abs(across)) + 1)[1:]
            return [(row, column) for row, column in steps.round().astype(int).tolist()]
    return []


def _from_lake(chain: list[Cell], surface: Floats, reach: float) -> tuple[list[Cell], float | None]:
    """From the last cell on its lake's shore; and the lake's level."""
    chain = _joined_to(chain[0], reach, len(surface), lambda cell: not np.isnan(surface[cell]))[::-1] + chain
    level = float(surface[chain[0]])
    if np.isnan(level):
        return [], None
    last = max(index for index, cell in enumerate(chain) if level in _water_beside(surface, cell))
    return chain[last:], level


def _to_mouth(
    chain: list[Cell],
    surface: Floats,
    downstream: dict[Cell, list[Cell]],
    beds: Mask,
    reach: float,
    source: float | None,
) -> tuple[list[Cell], int] | None:
    """The chain as far as it first touches water, a river or the edge; and how much of that is its own.

    `beds` marks the cells of `downstream`, and `source` is the level of the lake that it leaves.
    """
    size = len(surface)

    def is_on_edge(cell: Cell) -> bool:
        return min(cell) == 0 or max(cell) == size - 1

    def is_water(cell: Cell) -> bool:
        level = surface.item(cell)
        return not math.isnan(level) and level != source

    chain = chain + _joined_to(
        chain[-1], reach, size, lambda cell: cell in downstream or is_water(cell) or is_on_edge(cell)
    )
    if chain[0] in downstream or not np.isnan(surface[chain[0]]):
        return None
    chain = [(row, column) for row, column in cell_chain(np.array(chain, float), size).tolist()]
    # One that comes in over the edge does not end there.
    is_inside = False
    around = (np.array(chain)[:, None] + _nearest_first(1)).clip(0, size - 1)
    levels = surface[around[..., 0], around[..., 1]]
    is_end = ~np.isnan(levels) & (levels != source) | beds[around[..., 0], around[..., 1]]
    has_end = is_end.any(axis=1).tolist()
    for index, cell in enumerate(chain):
        if is_inside and is_on_edge(cell):
            return chain[: index + 1], index + 1
        is_inside = is_inside or not is_on_edge(cell)
        if has_end[index]:
            row, column = around[index, is_end[index].argmax()].tolist()
            return chain[: index + 1] + downstream.get((row, column), [(row, column)]), index + 1
    return None


def _beds(grid: SampleGrid, height: Floats, surface: Floats, rivers: list[River], depth: float) -> dict[Cell, float]:
    """Tributaries go first, because each may lower the river that it joins."""
    beds: dict[Cell, float] = {}
    floors: dict[Cell, float] = {}
    for river in reversed(rivers):
        dry = river.path if np.isnan(surface[tuple(river.path[-1])]) else river.path[:-1]
        cells = [(row, column) for row, column in dry.tolist()]
        ground = np.array([beds.get(cell, height[cell] - depth) for cell in cells], float)
        rise = _FALL * grid.cell * np.arange(len(cells), 0, -1)
        beds |= dict(zip(cells, (np.minimum.accumulate(ground - rise) + rise).tolist(), strict=True))
        mouth = np.nan_to_num(surface[tuple(river.path[-1])], nan=-np.inf) + 2e-5 * grid.extent
        floors |= dict(zip(cells, (mouth + rise).tolist(), strict=True))
    return {cell: max(bed, floors[cell]) for cell, bed in beds.items()}


def _carve(grid: SampleGrid, height: Floats, surface: Floats, fixed: Mask, rivers: list[River]) -> None:
    """One river's valley may take the ground from under another, whose bed must then follow it down."""
    cells = np.concatenate([river.path[: river.own] for river in rivers])
    half_widths, depth = np.concatenate([river.widths for river in rivers]) / 2, 3e-4 * grid.extent
    at, soft = tuple(cells.T), np.isnan(surface) & ~fixed

    def beds(depth: float) -> Floats:
        found = _beds(grid, height, surface, rivers, depth)
        return np.array([found[row, column] for row, column in cells.tolist()])

    bed = beds(depth)
    for _ in range(3):
        height += _banks(grid, height, cells, half_widths, bed) * soft
        excess = (bed - height[at]).max()
        height[at] = np.minimum(bed, height[at] + depth)
        bed = beds(0)
        if excess < 3 * depth:
            break
    height[at] = bed


def _banks(grid: SampleGrid, height: Floats, cells: Ints, half_widths: Floats, bed: Floats) -> Floats:
    """The change that brings the ground down to these beds."""
    # A deep cut gets wide banks, so that it is a valley and not a slot.
    depths = np.maximum(height[tuple(cells.T)] - bed, 0)
    banks = np.clip(2 * half_widths + 2.5 * depths, max(0.004 * grid.extent, 1.5 * grid.cell), 0.03 * grid.extent)
    change = np.zeros_like(height)
    # Shallow stretches need not be searched as far as the deepest.
    for chosen in (banks <= 0.012 * grid.extent, banks > 0.012 * grid.extent):
        if chosen.any():
            reach = (banks + half_widths)[chosen].max()
            near, distance, nearest = grid.near(grid.to_metres(cells[chosen]), reach)
            nearest = np.flatnonzero(chosen)[nearest]
            weight = 1 - smoothstep((distance - half_widths[nearest]) / banks[nearest])
            here = (bed[nearest] - height[near]) * weight
            change[near] = np.where(np.abs(here) > np.abs(change[near]), here, change[near])
    # The nearest bed jumps from cell to cell, which would show as hatching.
    return ndimage.gaussian_filter(change, max(1, 0.0012 * grid.extent / grid.cell), truncate=2.5)
