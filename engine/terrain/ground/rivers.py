"""Rivers: found on the base grid, and cut into the output so that they only ever run downhill."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ..grid import SampleGrid, smoothstep
from ..noise import fractal
from .drainage import Drainage
from .lines import cell_chain, smoothed

_SHORTEST = 18
"""In cells of the base grid."""
_MOST_RIVERS = 40
_FALL = 1e-3
"""The least that a river drops for each metre."""
Cell = tuple[int, int]


@dataclass(frozen=True)
class River:
    """`path` (N, 2) runs from the source to a cell of water or of the map's edge.

    From `own` on, it is shared with the river that it joins. `widths` (own,) are in metres.
    """

    path: Ints
    own: int
    widths: Floats


def river_courses(
    grid: SampleGrid, height: Floats, water: Mask, level_ground: Mask, amount: float, seed: int
) -> list[tuple[Floats, Floats]]:
    """Lines in metres with the share of the map that drains into each point, every one before its tributaries."""
    drainage = Drainage(grid, water)
    # Towns stand in the way, so that no river has to cut through one.
    barrier = ndimage.gaussian_filter(ndimage.maximum_filter(level_ground, 5) * grid.extent * 0.05, 0.8)
    generator = np.random.default_rng([seed, 4])
    # Low swells make rivers meander where the land is flat.
    swells = 3e-4 * grid.extent * fractal(*grid.axes(grid.whole), generator, grid.extent / 22, 2)
    _, drained = drainage.route(ndimage.gaussian_filter(height, 0.8) + barrier + swells, generator)
    receivers, drained, outlets = drainage.receivers(), drained.ravel(), drainage.outlets.ravel()
    streams = np.flatnonzero((drained > 0.008 * 0.03**amount) & ~outlets)
    donors: dict[int, list[int]] = {}
    for cell in streams[np.argsort(-drained[streams], kind="stable")].tolist():
        donors.setdefault(int(receivers[cell]), []).append(cell)

    waiting = [(mouth, cell) for mouth in donors if outlets[mouth] for cell in donors[mouth]]
    courses: list[tuple[Floats, Floats]] = []
    while waiting and len(courses) < _MOST_RIVERS:
        waiting.sort(key=lambda pair: drained[pair[1]])
        stem = list(waiting.pop())
        while stem[-1] in donors:
            stem.append(donors[stem[-1]][0])
        if len(stem) >= _SHORTEST:
            waiting += [(cell, side) for cell in stem[1:] for side in donors.get(cell, [])[1:]]
            flow = drained[stem[:0:-1] + stem[1:2]]
            courses.append((grid.to_metres(np.column_stack(np.divmod(stem[::-1], grid.size))), flow))
    return courses


def cut_rivers(
    grid: SampleGrid,
    height: Floats,
    surface: Floats,
    fixed: Mask,
    courses: list[tuple[Floats, Floats]],
    base_cell: float,
) -> list[River]:
    """Carve `height`. `surface` is the water's level or NaN, and `fixed` is ground that must stay as it is."""
    rivers: list[River] = []
    downstream: dict[Cell, list[Cell]] = {}
    for points, flow in courses:
        line = smoothed(points, min(grid.cell, base_cell) / 2, 1.3 * base_cell)
        chain = [(row, column) for row, column in cell_chain(grid.to_cells(line), grid.size).tolist()]
        found = _to_mouth(chain, surface, downstream, 3 * base_cell / grid.cell)
        if found is None or fixed[tuple(np.transpose(found[0][:-1]))].any():
            continue
        # A course that lies below the lake it ends in begins only where it is high enough.
        too_low = height[tuple(np.transpose(found[0][: found[1]]))] < surface[found[0][-1]] - 5e-4 * grid.extent
        first = int(np.flatnonzero(too_low).max(initial=-1)) + 1
        cells, own = found[0][first:], found[1] - first
        if own < 3:
            continue
        downstream |= {cell: cells[index:] for index, cell in enumerate(cells[:own])}
        widths = grid.extent * (
            0.0007 + 0.013 * np.sqrt(np.interp(np.linspace(0, 1, own), np.linspace(0, 1, len(flow)), flow))
        )
        rivers.append(
            River(np.array(cells), own, widths * np.minimum(1, 0.2 + np.arange(own) * grid.cell / (12 * base_cell)))
        )
    if rivers:
        _carve(grid, height, surface, fixed, rivers)
    return rivers


def river_cells(grid: SampleGrid, rivers: list[River]) -> Mask:
    river = np.zeros((grid.size, grid.size), bool)
    if rivers:
        half_widths = np.maximum(np.concatenate([course.widths for course in rivers]) / 2, 1.05 * grid.cell)
        points = grid.to_metres(np.concatenate([course.path[: course.own] for course in rivers]))
        near, distance, nearest = grid.near(points, half_widths.max())
        river[near] = distance < half_widths[nearest]
    return river


def _to_mouth(
    chain: list[Cell], surface: Floats, downstream: dict[Cell, list[Cell]], reach: float
) -> tuple[list[Cell], int] | None:
    """The chain as far as it first touches water, a river or the edge; and how much of that is its own."""
    size = len(surface)
    # The base grid's mouth may stop a little short at this resolution.
    row, column = chain[-1]
    window = np.mgrid[
        max(row - int(reach) - 1, 0) : min(row + int(reach) + 2, size),
        max(column - int(reach) - 1, 0) : min(column + int(reach) + 2, size),
    ]
    ends = [(r, c) for r, c in window.reshape(2, -1).T.tolist() if (r, c) in downstream or not np.isnan(surface[r, c])]
    if ends:
        end = min(ends, key=lambda cell: (cell[0] - row) ** 2 + (cell[1] - column) ** 2)
        steps = max(abs(end[0] - row), abs(end[1] - column))
        chain = chain + [(r, c) for r, c in np.linspace((row, column), end, steps + 1)[1:].round().astype(int).tolist()]
    if chain[0] in downstream or not np.isnan(surface[chain[0]]) or len(set(chain)) < len(chain) - 2 * reach:
        return None
    chain = [(r, c) for r, c in cell_chain(np.array(chain, float), size).tolist()]
    for index, (row, column) in enumerate(chain):
        if min(row, column) == 0 or max(row, column) == size - 1:
            return chain[: index + 1], index + 1
        for neighbour in ((row + down, column + across) for down in (0, -1, 1) for across in (0, -1, 1)):
            if not np.isnan(surface[neighbour]):
                return [*chain[: index + 1], neighbour], index + 1
            if neighbour in downstream:
                return chain[: index + 1] + downstream[neighbour], index + 1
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
