"""A level as cells of a grid: whose each is, and what is on the edges between them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ....arrays import Floats
from ....model.kit import TileGrid
from ....model.layout import Layout, Placement
from ..shapes import RoomShape

Spot = tuple[int, int, int]
"""A cell, or its south-west corner: X, Y and the floor."""
BayKind = Literal["wall", "doorway", "window", "shut door"]
ALONG_X = 0
ALONG_Y = 1


class Edge(NamedTuple):
    """It runs from this corner of a cell to the next along an axis."""

    x: int
    y: int
    floor: int
    axis: int

    @property
    def cells(self) -> tuple[Spot, Spot]:
        """The one to its south or west, and the other."""
        x, y, floor, axis = self
        return (x, y - 1, floor) if axis == ALONG_X else (x - 1, y, floor), (x, y, floor)

    @property
    def ends(self) -> tuple[Spot, Spot]:
        x, y, floor, axis = self
        return (x, y, floor), (x + 1, y, floor) if axis == ALONG_X else (x, y + 1, floor)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.x + 0.5, self.y) if self.axis == ALONG_X else (self.x, self.y + 0.5)


def edges_around(cell: Spot) -> tuple[Edge, Edge, Edge, Edge]:
    """To its east, north, west and south."""
    x, y, floor = cell
    return (
        Edge(x + 1, y, floor, ALONG_Y),
        Edge(x, y + 1, floor, ALONG_X),
        Edge(x, y, floor, ALONG_Y),
        Edge(x, y, floor, ALONG_X),
    )


def edges_from(corner: Spot) -> tuple[Edge, Edge, Edge, Edge]:
    """To the east, north, west and south."""
    x, y, floor = corner
    return (
        Edge(x, y, floor, ALONG_X),
        Edge(x, y, floor, ALONG_Y),
        Edge(x - 1, y, floor, ALONG_X),
        Edge(x, y - 1, floor, ALONG_Y),
    )


@dataclass
class CellPlan:
    """`owners` has each cell's placement, and `bays` what stands on each edge that is not open."""

    owners: dict[Spot, int] = field(default_factory=dict)
    bays: dict[Edge, BayKind] = field(default_factory=dict)
    shafts: set[Spot] = field(default_factory=set)
    """The cells over stairs, which have no floor."""
    stairs: list[int] = field(default_factory=list)
    """Their placements."""
    pillars: dict[Spot, int] = field(default_factory=dict)
    doorsteps: dict[Spot, int] = field(default_factory=dict)
    """The cells outside front doors, which have only a floor."""

    def owner_of(self, edge: Edge) -> int:
        """A wall that a room shares with a corridor is the room's."""
        return min(self.owners[cell] for cell in edge.cells if cell in self.owners)

    def is_stairwell(self, cell: Spot) -> bool:
        return cell in self.shafts or (cell[0], cell[1], cell[2] + 1) in self.shafts


def cell_plan_of(layout: Layout, grid: TileGrid) -> CellPlan:
    plan, scales = CellPlan(), np.array([grid.cell, grid.cell, grid.storey])
    middles = {module: _cell_middles(module.hulls, scales) for module in {one.module for one in layout.placements}}
    for number, placement in enumerate(layout.placements):
        cells = list(map(tuple, np.floor(placement.at(middles[placement.module]) / scales).astype(int).tolist()))
        plan.owners.update(dict.fromkeys(cells, number))
        if len({floor for _, _, floor in cells}) > 1:
            plan.stairs.append(number)
            plan.shafts.update(cell for cell in cells if cell[2] > min(cells, key=lambda one: one[2])[2])
        if (shape := RoomShape.named(placement.module.name)) and shape.pillars:
            corners = placement.at(np.pad(shape.pillars, ((0, 0), (0, 1))) * scales) / scales
            plan.pillars.update(dict.fromkeys(map(tuple, corners.round().astype(int).tolist()), number))

    for cell, owner in plan.owners.items():
        for edge in edges_around(cell):
            if any(plan.owners.get(side) != owner for side in edge.cells):
                plan.bays[edge] = "wall"
    for joint in layout.joints:
        first, second = layout.placements[joint.first], layout.placements[joint.second]
        edge = edge_at(first, joint.first_connector, grid)
        if first.node is None and second.node is None:
            del plan.bays[edge]
        else:
            plan.bays[edge] = "doorway"
    _add_windows(plan, layout)
    return plan


def edge_at(placement: Placement, connector: str, grid: TileGrid) -> Edge:
    x, y, z = placement.at(np.array(placement.connector(connector).position)).tolist()
    across, along = round(2 * x / grid.cell), round(2 * y / grid.cell)
    return Edge(across // 2, along // 2, round(z / grid.storey), ALONG_X if across % 2 else ALONG_Y)


def _cell_middles(hulls: tuple[Floats, ...], scales: Floats) -> Floats:
    """(N, 3), of the cells that these boxes fill."""
    boxes = [(np.array([hull.min(axis=0), hull.max(axis=0)]) / scales).round().astype(int) for hull in hulls]
    cells = [low + np.argwhere(np.ones(high - low)) for low, high in boxes]
    return (np.concatenate(cells) + 0.5) * scales


def _add_windows(plan: CellPlan, layout: Layout) -> None:
    """Between rooms that are to see each other, if they share a wall."""
    shared: dict[frozenset[int], list[Edge]] = {frozenset(pair): [] for pair in layout.design.windows}
    for edge, kind in plan.bays.items() if shared else ():
        if kind == "wall":
            shared.get(frozenset(plan.owners.get(cell, -1) for cell in edge.cells), []).append(edge)
    plan.bays.update({sorted(edges)[len(edges) // 2]: "window" for edges in shared.values() if edges})
