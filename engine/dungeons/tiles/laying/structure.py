"""Floors, ceilings, walls, posts and stairs for a plan of cells."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from ....model.kit import Prop
from ....model.layout import Layout, Tiling
from ....model.transforms import heading_of, matrices_of
from ..fitting.parts import Choice
from ..fitting.slabs import FloorStyle
from ..fitting.tile_set import TileSet
from .cells import ALONG_X, CellPlan, Edge, Spot, edges_around, edges_from

_CROSSING_DROP = 0.004
"""In metres. Walls along Y stand this much lower, so that no ledge of theirs lies on one of a wall along X."""
_Place = tuple[float, float, float, float, int]
"""X, Y and Z in metres, the turn in degrees, and the placement."""


class Structure:
    """`dressed` has the edges whose wall is not the plainest, and `posts` the corners with a post or a pillar."""

    def __init__(self, plan: CellPlan, tiles: TileSet, seed: int) -> None:
        self._plan = plan
        self._tiles = tiles
        self._seed = seed
        self._places: dict[tuple[str, str], list[_Place]] = defaultdict(list)
        self._props: dict[tuple[str, str], Prop] = {}
        self._corners: set[Spot] = set()
        self.dressed: dict[Edge, Prop] = {}
        self.posts: set[Spot] = set()

    def lay_floors(self, styles: Sequence[FloorStyle]) -> None:
        """`styles` has one for each placement."""
        plan, tiles = self._plan, self._tiles
        for cell, owner in plan.owners.items():
            x, y, floor = cell
            if cell not in plan.shafts:
                self._add("floor", self._drawn(styles[owner].cells, cell), x + 0.5, y + 0.5, floor, 0, owner)
            if (x, y, floor + 1) not in plan.shafts:
                self._add("ceiling", self._drawn(tiles.ceilings, cell), x + 0.5, y + 0.5, floor, 0, owner)

        for (x, y, floor), owner in plan.doorsteps.items():
            self._add("floor", styles[owner].cells[0].prop, x + 0.5, y + 0.5, floor, 0, owner)

    def lay_junctions(self) -> None:
        """Before the walls, which stop short of a corner piece."""
        plan, junctions = self._plan, self._tiles.junctions
        for corner in dict.fromkeys(end for edge in plan.bays for end in edge.ends):
            edges = edges_from(corner)
            east, north, west, south = arms = tuple(edge in plan.bays for edge in edges)
            if east == west != north == south:
                continue
            owner = min(plan.owner_of(edge) for edge in edges if edge in plan.bays)
            if arms in junctions.corners and all(plan.bays.get(edge, "wall") == "wall" for edge in edges):
                prop, turn = junctions.corners[east, north, west, south]
                self._add("corner", prop, *corner, turn, owner)
                self._corners.add(corner)
            else:
                self._add("pillar", junctions.post, *corner, 0, owner)
                self.posts.add(corner)
        # The pillars of a hall are all alike.
        firsts: dict[int, Spot] = {}
        for corner, owner in plan.pillars.items():
            self._add("pillar", self._drawn(junctions.pillars, firsts.setdefault(owner, corner)), *corner, 0, owner)

    def lay_walls(self, kept_plain: Collection[Edge]) -> None:
        plan, tiles = self._plan, self._tiles
        for edge, kind in plan.bays.items():
            first, second = (end in self._corners for end in edge.ends)
            x, y = edge.middle
            spot = edge.x, edge.y, 2 * edge.floor + edge.axis
            if kind == "shut door" and not tiles.doorways.doors:
                kind = "window"
            if kind != "wall":
                role = "window" if kind == "window" else "doorway"
                self._add_bay(
                    role, self._drawn(tiles.windows if kind == "window" else tiles.doorways.bays, spot), edge, x, y
                )
            elif first != second:
                shift = 0.25 if first else -0.25
                self._add_bay(
                    "wall", tiles.half_wall, edge, *((x + shift, y) if edge.axis == ALONG_X else (x, y + shift))
                )
            elif not first:
                is_plain = edge in kept_plain or any(map(plan.is_stairwell, edge.cells))
                prop = tiles.walls[0].prop if is_plain else self._drawn(tiles.walls, spot)
                if prop is not tiles.walls[0].prop:
                    self.dressed[edge] = prop
                self._add_bay("wall", prop, edge, x, y)
            if kind == "shut door":
                self._add_bay("wall", tiles.doorways.doors[0], edge, x, y)

    def lay_stairs(self, layout: Layout) -> None:
        plan, grid = self._plan, self._tiles.grid
        for number in plan.stairs:
            placement = layout.placements[number]
            x, y, z = placement.at(np.array(placement.module.connectors[0].position)).tolist()
            turn = round(heading_of(placement.matrix))
            self._add(
                "stairs", self._tiles.stairs.prop, x / grid.cell, y / grid.cell, round(z / grid.storey), turn, number
            )
        for x, y, floor in sorted(plan.shafts):
            for edge in edges_around((x, y, floor - 1)):
                is_outer = len({plan.owners.get(cell) for cell in edge.cells}) > 1
                if is_outer and edge not in plan.bays and edge._replace(floor=floor) in plan.bays:
                    self._add_bay("wall", self._tiles.beam, edge, *edge.middle)

    def tilings(self) -> list[Tiling]:
        tilings = []
        for key, places in self._places.items():
            rows = np.array(places).round(6)
            tilings.append(Tiling(key[0], self._props[key], matrices_of(rows[:, :4]), rows[:, 4].astype(np.intp)))
        return tilings

    def _drawn(self, choices: Sequence[Choice], spot: Spot) -> Prop:
        """By its place alone, so that a change elsewhere leaves it as it was."""
        if len(choices) == 1:
            return choices[0].prop
        rng = random.Random(hash((self._seed, *(2 * part if part >= 0 else -2 * part - 1 for part in spot))))
        return rng.choices(choices, [choice.weight for choice in choices])[0].prop

    def _add_bay(self, role: str, prop: Prop, edge: Edge, x: float, y: float) -> None:
        owner = self._plan.owner_of(edge)
        # Its front, which is -Y, faces its own room.
        turn = (0 if edge.axis == ALONG_X else 270) + (0 if self._plan.owners.get(edge.cells[0]) == owner else 180)
        self._add(role, prop, x, y, edge.floor, turn, owner, 0 if edge.axis == ALONG_X else _CROSSING_DROP)

    def _add(
        self, role: str, prop: Prop, x: float, y: float, floor: int, turn: float, owner: int, drop: float = 0
    ) -> None:
        cell, storey = self._tiles.grid
        self._props[role, prop.name] = prop
        self._places[role, prop.name].append((x * cell, y * cell, floor * storey - drop, turn, owner))
