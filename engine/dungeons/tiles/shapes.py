"""Rooms and corridors as cells of a grid, and as the modules that the solver places.

A module's name says all about it, so a stored or a pinned one can be made again for any tile kit.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...model.design import ROOM_SHAPES, SIDES
from ...model.kit import Connector, Module, TileGrid
from .fitting.doorways import PLUG

Cell = tuple[int, int]
Rectangle = tuple[int, int, int, int]
"""Its west, south, east and north sides, in cells."""
SMALLEST = {"rectangle": (1, 1), "L": (3, 3), "T": (4, 3), "cross": (4, 4), "hall": (3, 3)}
LONGEST_SIDE = 64
_NAME = re.compile(rf"({'|'.join(ROOM_SHAPES)}) ([1-9]\d?)x([1-9]\d?)( open)?")
_UP = 0.0, 0.0, 1.0


@dataclass(frozen=True)
class RoomShape:
    kind: str
    width: int
    depth: int
    is_open: bool = False
    """Whether a door may be on every edge. Otherwise doors keep out of the corners."""

    @classmethod
    def named(cls, name: str) -> "RoomShape | None":
        found = _NAME.fullmatch(name)
        if not found or int(found[2]) < SMALLEST[found[1]][0] or int(found[3]) < SMALLEST[found[1]][1]:
            return None
        return cls(found[1], int(found[2]), int(found[3]), bool(found[4]))

    @property
    def name(self) -> str:
        return f"{self.kind} {self.width}x{self.depth}{' open' if self.is_open else ''}"

    @cached_property
    def rectangles(self) -> list[Rectangle]:
        """They do not overlap. The origin is the corner of a cell that is nearest to the middle."""
        width, depth = self.width, self.depth
        across, along = max((width - 1) // 3, 1), max((depth - 1) // 3, 1)
        parts = {
            "L": [(0, 0, width, depth - depth // 2), (0, depth - depth // 2, width - width // 2, depth)],
            "T": [(0, depth // 2, width, depth), (across, 0, width - across, depth // 2)],
            "cross": [
                (0, along, width, depth - along),
                (across, 0, width - across, along),
                (across, depth - along, width - across, depth),
            ],
        }.get(self.kind, [(0, 0, width, depth)])
        x, y = width // 2, depth // 2
        return [(west - x, south - y, east - x, north - y) for west, south, east, north in parts]

    @cached_property
    def cells(self) -> list[Cell]:
        boxes = self.rectangles
        return [(x, y) for west, south, east, north in boxes for x in range(west, east) for y in range(south, north)]

    @property
    def pillars(self) -> list[Cell]:
        """The corners of cells at which they stand: two rows along a hall."""
        if self.kind != "hall":
            return []
        west, south, east, north = self.rectangles[0]
        if self.width > self.depth:
            return [(x, y) for x in range(west + 1, east) for y in (south + 1, north - 1)]
        return [(x, y) for x in (west + 1, east - 1) for y in range(south + 1, north)]

    @cached_property
    def door_places(self) -> list[tuple[str, Cell]]:
        """Each is a side of a cell."""
        return [(side, cell) for side in SIDES for run in self._wall_runs(side) for cell in self._for_doors(run)]

    def _wall_runs(self, side: str) -> Iterator[list[Cell]]:
        (x, y), inside = SIDES[side], set(self.cells)
        outer = {cell for cell in inside if (cell[0] + x, cell[1] + y) not in inside}
        step = abs(y), abs(x)
        for cell in sorted(outer):
            if (cell[0] - step[0], cell[1] - step[1]) not in outer:
                run = [cell]
                while (following := (run[-1][0] + step[0], run[-1][1] + step[1])) in outer:
                    run.append(following)
                yield run

    def _for_doors(self, run: list[Cell]) -> list[Cell]:
        if self.is_open or len(run) == 2:
            return run
        return run[1:-1] if len(run) > 2 or max(self.width, self.depth) > 2 else run


@lru_cache(512)
def room_module(shape: RoomShape, grid: TileGrid) -> Module:
    counts = dict.fromkeys(SIDES, 0)
    connectors = []
    for side, cell in shape.door_places:
        counts[side] += 1
        connectors.append(connector_at(f"{side} {counts[side]}", cell, SIDES[side], grid))
    return tiled_module(shape.name, "room", shape.rectangles, connectors, grid)


def corridor_modules(grid: TileGrid, stair_cells: int) -> list[Module]:
    west = connector_at("west", (0, 0), SIDES["west"], grid)
    east, north = (connector_at(side, (0, 0), SIDES[side], grid) for side in ("east", "north"))
    head = connector_at("east", (stair_cells - 1, 0), SIDES["east"], grid, floor=1)
    return [
        tiled_module("corridor", "corridor", [(0, 0, 1, 1)], [west, east], grid),
        tiled_module("corner", "corridor", [(0, 0, 1, 1)], [west, north], grid),
        tiled_module("stairs", "corridor", [(0, 0, stair_cells, 1)], [west, head], grid, storeys=2),
    ]


def connector_at(name: str, cell: Cell, outward: Cell, grid: TileGrid, floor: int = 0) -> Connector:
    x, y = (round((cell[axis] + 0.5 + outward[axis] / 2) * grid.cell, 6) for axis in (0, 1))
    forward = float(outward[0]), float(outward[1]), 0.0
    return Connector(name, (x, y, floor * grid.storey), forward, _UP, PLUG, (grid.cell, grid.storey))


def tiled_module(
    name: str, role: str, rectangles: list[Rectangle], connectors: list[Connector], grid: TileGrid, storeys: int = 1
) -> Module:
    hulls = (
        np.array([(x, y, z) for z in (0, storeys) for x in (west, east) for y in (south, north)], float)
        for west, south, east, north in rectangles
    )
    scales = [grid.cell, grid.cell, grid.storey]
    return Module(name, role, tuple((hull * scales).round(6) for hull in hulls), tuple(connectors), is_tiled=True)
