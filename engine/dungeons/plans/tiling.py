"""A plan, built in a kit's tiles."""

import dataclasses
from collections.abc import Iterator

import networkx as nx
import numpy as np
import shapely

from ...arrays import Floats, Mask, as_pairs
from ...model.design import Design
from ...model.kit import Kit
from ...model.plan import Gap
from ...model.tile_kit import Fit
from ...notes import Note
from ...progress import Progress, portion
from ...words import figure
from ..dungeon import Dungeon
from ..tiles.fitting.tile_set import fitted
from ..tiles.laying.cells import ALONG_X, CellPlan, Edge, Spot, cell_plan_of, edges_around, edges_from
from ..tiles.laying.tiler import tiled
from ..tiles.purposes import purposes_with
from .joining import joined_rooms
from .snapping import Snapped, snapped


def tiled_plan(design: Design, kit: Kit, density: float, fit: Fit, seed: int, progress: Progress) -> Dungeon:
    assert design.plan is not None and kit.tiles is not None
    progress(0, "Fitting the tiles")
    tiles = fitted(kit.tiles, fit)
    cell = tiles.grid.cell
    progress(0.3, "Snapping the plan to the grid")
    grid = snapped(design.plan, cell)

    parts = [
        [(corners + as_pairs(np.array(grid.origin))) * cell for corners in _rectangles(grid.rooms == room)]
        for room in range(len(design.rooms))
    ]
    origins = [complex(*(np.concatenate(own).mean(axis=0) / cell).round()) * cell for own in parts]
    doors = [
        _doorway(grid, grid.edges[one], door.ends[0]).moved(cell, grid.origin * cell)
        for one, door in zip(grid.plan.inner_doors, design.doors, strict=True)
    ]
    notes = [*tiles.notes, *_notes(grid, cell)]
    bare = joined_rooms(
        design, dataclasses.replace(kit, grid=tiles.grid), parts, origins, doors, tiles.grid.storey, notes
    )

    plan = cell_plan_of(dataclasses.replace(bare, design=dataclasses.replace(design, windows=())), tiles.grid)
    _add_outer_doors_and_windows(plan, grid)
    _add_screens_and_columns(plan, grid)
    return tiled(bare, plan, tiles, purposes_with(kit.tiles.purposes), density, seed, portion(progress, 0.6, 1))


def _rectangles(cells: Mask) -> Iterator[Floats]:
    """The (4, 2) corners of a few that cover these cells, and do not overlap."""
    left = cells.copy()
    for x, y in np.argwhere(cells).tolist():
        if left[x, y]:
            north = y + int(left[x, y:].argmin())
            east = x + int(left[x:, y:north].all(axis=1).argmin())
            left[x:east, y:north] = False
            yield np.array([(x, y), (east, y), (east, north), (x, north)], float)


def _doorway(grid: Snapped, edge: Edge, first_room: int) -> Gap:
    start, end = (complex(x, y) for x, y, _ in edge.ends)
    to_the_left = edge.cells[1] if edge.axis == ALONG_X else edge.cells[0]
    return (
        Gap.between("door", start, end)
        if grid.rooms[to_the_left[:2]] == first_room
        else Gap.between("door", end, start)
    )


def _placed(grid: Snapped, x: int, y: int) -> Spot:
    return x + int(grid.origin.real), y + int(grid.origin.imag), 0


def _add_outer_doors_and_windows(plan: CellPlan, grid: Snapped) -> None:
    for opening, own in grid.edges.items():
        edge = Edge(*_placed(grid, own.x, own.y), own.axis)
        outside = [cell for cell in edge.cells if cell not in plan.owners]
        if opening.gap.kind == "window" and plan.bays.get(edge) == "wall":
            plan.bays[edge] = "window"
        elif opening.gap.kind == "door" and opening.is_outer and outside:
            # Two front doors onto one step would be a way round a lock.
            is_alone = not any(cell in plan.doorsteps for side in edges_around(outside[0]) for cell in side.cells)
            plan.bays[edge] = "doorway" if is_alone else "shut door"
            if is_alone:
                plan.doorsteps[outside[0]] = plan.owner_of(edge)


def _add_screens_and_columns(plan: CellPlan, grid: Snapped) -> None:
    """Walls within a room, where they do not cut it in two; and a pillar for each column."""
    floor = grid.plan.floor
    shapely.prepare(floor)
    inner = [edge for cell in plan.owners for edge in edges_around(cell)[:2] if edge not in plan.bays]
    parts = nx.utils.UnionFind()
    screens = []
    for edge in inner:
        first, second = (complex(x + 0.5, y + 0.5) - grid.origin for x, y, _ in edge.cells)
        ways = [(first + shift, second + shift) for shift in 1j * (second - first) * np.array([-0.3, 0, 0.3])]
        points = np.array(ways)
        is_across = shapely.contains_xy(floor, points.real, points.imag).all(axis=1)
        lines = shapely.linestrings(np.stack([points.real, points.imag], axis=-1))
        if (is_across & ~shapely.covers(floor, lines)).sum() > 1:
            screens.append(edge)
        else:
            parts.union(*edge.cells)
    for edge in screens:
        if parts[edge.cells[0]] == parts[edge.cells[1]]:
            plan.bays[edge] = "wall"
        parts.union(*edge.cells)
    for hole in map(shapely.Polygon, floor.interiors):
        corner = _placed(grid, round(hole.centroid.x), round(hole.centroid.y))
        is_column = np.ptp(np.reshape(hole.bounds, (2, 2)), axis=0).max() < 0.6
        if is_column and corner in plan.owners and not any(edge in plan.bays for edge in edges_from(corner)):
            plan.pillars[corner] = plan.owners[corner]


def _notes(grid: Snapped, cell: float) -> Iterator[Note]:
    if grid.growth > 1:
        text = (
            f"The plan is {grid.growth:.2g} times its size, so that every room and door fits cells of {figure(cell)} m."
        )
        yield Note("plan-enlarged", text)
    if lost := [one for one in grid.plan.openings if one not in grid.edges]:
        yield Note(
            "openings-left-out",
            f"The grid has no wall for {len(lost):,} of the plan's windows and outer doors, so they are left out.",
        )
