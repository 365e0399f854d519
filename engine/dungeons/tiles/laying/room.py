"""One room as it is furnished: where a thing can go, and putting it there. Points are x + iy, in metres."""

import cmath
import math
import random
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from ....model.kit import Prop
from ....model.layout import Furnishing
from ..fitting.furniture import Furniture
from ..fitting.tile_set import TileSet
from .cells import CellPlan, Edge, Spot
from .clearance import Block, RoomSpace, ways_through
from .structure import Structure
from .walls_of_rooms import WallRun

# In metres to a person.
_WAY_HALF_WIDTH = 0.7
_OPEN_PLACE = 1.2
_ARENA = 2.4
"""From the middle of a room to the edge of what stays clear for its keys and foes, and for a boss."""
_FROM_WALL = 0.03
_DRESSING = 0.35
"""How far a wall that is not the plainest may stand out."""
_STEP = 0.3
"""Between the places that are tried along a wall."""


class Pose(NamedTuple):
    at: complex
    facing: complex
    """Of length 1."""
    lift: float = 0.0


class RoomInProgress:
    def __init__(
        self, number: int, cells: list[Spot], runs: list[WallRun], plan: CellPlan, structure: Structure, tiles: TileSet
    ) -> None:
        self.number = number
        self.runs = runs
        self.tiles = tiles
        self.metre = tiles.fit.metre
        self.furnishings: list[Furnishing] = []
        self.space = RoomSpace()
        self._cells = cells
        self._plan = plan
        self._dressed = structure.dressed
        self._height = cells[0][2] * tiles.grid.storey
        self._add_walls(structure)
        self.hub = 0j

    @property
    def area(self) -> float:
        """In square metres to a person."""
        return len(self._cells) * ((self.tiles.grid.cell - self.tiles.half_thickness) / self.metre) ** 2

    @property
    def surroundings(self) -> Hashable:
        """Equal for rooms that would be furnished alike."""
        edges = [(edge, self._plan.bays[edge], edge in self._dressed) for run in self.runs for edge in run.edges]
        return tuple(self._cells), tuple(edges), tuple(self.space.things)

    def keep_ways_clear(self, has_boss: bool) -> None:
        cell, headroom = self.tiles.grid.cell, self.tiles.fit.way_height
        doorways = [
            edge for run in self.runs for edge in run.edges if self._plan.bays[edge] in ("doorway", "shut door")
        ]
        hub, stretches = ways_through(self._cells, doorways, self._plan)
        self.hub = hub * cell
        half = max(_WAY_HALF_WIDTH * self.metre, self.tiles.fit.way_width / 2)
        self.space.ways += [Block.around(start * cell, end * cell, half, 0, headroom) for start, end in stretches]
        self.space.ways.append(
            Block.around(self.hub, self.hub, (_ARENA if has_boss else _OPEN_PLACE) * self.metre, 0, headroom)
        )
        # A door swings as far as it is wide.
        width = self.tiles.doorways.width
        for edge in doorways:
            middle, across = (
                complex(*edge.middle) * cell,
                (1j if edge.axis == 0 else 1) * (width / 2 + self.tiles.half_thickness),
            )
            self.space.ways.append(
                Block.around(middle - across, middle + across, width / 2 + 0.15 * self.metre, 0, math.inf)
            )

    def along_wall(self, item: Furniture, run: WallRun, distance: float) -> Pose | None:
        """With its back to the wall and its middle this many metres along it, if the wall there suits it."""
        cell, half = self.tiles.grid.cell, item.size[0] / 2
        if distance < half or distance > len(run.edges) * cell - half:
            return None
        edges = run.edges_over((distance - half) / cell, (distance + half) / cell)
        is_low = item.mount == "floor" and item.high[2] < self.metre
        if not all(self._plan.bays[edge] == "wall" or (is_low and self._plan.bays[edge] == "window") for edge in edges):
            return None
        is_dressed = any(edge in self._dressed for edge in edges)
        if item.mount == "wall":
            return None if is_dressed else Pose(run.at(distance / cell) * cell, run.inward)
        gap = self.tiles.half_thickness + (_DRESSING if is_dressed else 0) * self.metre + _FROM_WALL * self.metre
        return Pose(run.at(distance / cell) * cell + run.inward * (gap + item.high[1]), run.inward)

    def is_bare_at(self, run: WallRun, distance: float, item: Furniture) -> bool:
        """Whether the floor is free where the middle of this item would stand."""
        at = run.at(distance / self.tiles.grid.cell) * self.tiles.grid.cell
        at += run.inward * (self.tiles.half_thickness + item.size[1] / 2)
        half = min(item.size[:2]) / 3
        core = Block(at.real - half, at.imag - half, at.real + half, at.imag + half, item.low[2], item.high[2])
        return not core.meets_any(self.space.things) and not core.meets_any(self.space.ways)

    def distances_along(self, run: WallRun, step: float = _STEP) -> list[float]:
        """From the middle of the wall to both its ends, so that what stands at them is even about the middle."""
        middle, spacing = len(run.edges) * self.tiles.grid.cell / 2, step * self.metre
        count = int(middle / spacing)
        return [middle + spacing * one for one in range(-count, count + 1)]

    def floor_points(self) -> Iterator[complex]:
        cell = self.tiles.grid.cell
        for x, y, _ in self._cells:
            yield from (
                complex(x + across, y + along) * cell
                for across in (0, 0.25, 0.5, 0.75)
                for along in (0, 0.25, 0.5, 0.75)
            )

    def block_of(self, item: Furniture, pose: Pose) -> Block:
        # Its front, -Y, turns to `facing`.
        turn = pose.facing * 1j
        (left, front, bottom), (right, back, top) = item.low, item.high
        middle = pose.at + turn * complex(left + right, front + back) / 2
        cos, sin = abs(turn.real), abs(turn.imag)
        x = (cos * (right - left) + sin * (back - front)) / 2
        y = (sin * (right - left) + cos * (back - front)) / 2
        return Block(
            middle.real - x, middle.imag - y, middle.real + x, middle.imag + y, bottom + pose.lift, top + pose.lift
        )

    def fits(self, item: Furniture, pose: Pose, margin: float = 0.0) -> bool:
        block = self.block_of(item, pose)
        if item.mount == "wall":
            return not (
                block.meets_any(self.space.things)
                or block.meets_any(self.space.ways)
                or self._meets_other_wall(block, pose)
            )
        return self.space.holds(block, margin)

    def put(self, item: Furniture, pose: Pose, tag: str = "") -> None:
        self.space.things.append(self.block_of(item, pose))
        self.add(tag or item.thing or "prop", item.prop, pose)

    def add(self, tag: str, prop: Prop | None, pose: Pose) -> None:
        self.furnishings.append(furnishing_at(tag, prop, self.number, pose._replace(lift=pose.lift + self._height)))

    def _meets_other_wall(self, block: Block, pose: Pose) -> bool:
        """What hangs is partly within its own wall's box, so only its front is tried."""
        front = pose.at + pose.facing * (self.tiles.half_thickness + _FROM_WALL)
        if pose.facing.real:
            return block._replace(west=front.real, east=front.real + 1e-6).meets_any(self.space.walls)
        return block._replace(south=front.imag, north=front.imag + 1e-6).meets_any(self.space.walls)

    def _add_walls(self, structure: Structure) -> None:
        cell, junctions = self.tiles.grid.cell, self.tiles.junctions
        corners: dict[Spot, None] = {}
        for run in self.runs:
            ends = run.at(0) * cell, run.at(len(run.edges)) * cell
            self.space.walls.append(Block.around(*ends, self.tiles.half_thickness, -math.inf, math.inf))
            corners |= dict.fromkeys(end for edge in run.edges for end in edge.ends)
        posts = [(corner, junctions.post_half) for corner in corners if corner in structure.posts]
        posts += [(corner, junctions.pillar_half) for corner in self._cells if corner in self._plan.pillars]
        for (x, y, _), half in posts:
            self.space.things.append(
                Block.around(complex(x, y) * cell, complex(x, y) * cell, half, -math.inf, math.inf)
            )

    def entered_by(self, edge: Edge) -> Pose:
        """In this doorway, looking in."""
        run = next(run for run in self.runs if edge in run.edges)
        return Pose(complex(*edge.middle) * self.tiles.grid.cell, run.inward)


def furnishing_at(tag: str, prop: Prop | None, placement: int, pose: Pose) -> Furnishing:
    turn = pose.facing * 1j
    matrix = np.array(
        [
            [turn.real, -turn.imag, 0, pose.at.real],
            [turn.imag, turn.real, 0, pose.at.imag],
            [0, 0, 1, pose.lift],
            [0, 0, 0, 1],
        ]
    )
    return Furnishing(tag, prop, placement, matrix.round(6) + 0.0)


def askew(pose: Pose, rng: random.Random, most: float) -> Pose:
    """Turned by up to so many degrees."""
    return pose._replace(facing=pose.facing * cmath.exp(1j * math.radians(rng.uniform(-most, most))))
