"""A solution as the lists of a layout: the rooms first, then each passage's corridors, then the caps."""

import math
import random

import numpy as np

from ...model.kit import Module
from ...model.layout import Joint, Placement
from .assignment import Assignment
from .poses import HATCH_Z, Piece
from .problem import Problem

# A door that is this share of a storey below a floor still counts as on it.
_FLOOR_MARGIN = 0.25
# A passage may name corridors whose weights are all 0, and one must still be drawn.
_LEAST_WEIGHT = 1e-9

_End = tuple[int, int]
"""A placement and one of its connectors."""


def list_pieces(
    problem: Problem, solution: Assignment, rng: random.Random
) -> tuple[list[Placement], list[Joint], list[list[int]]]:
    """The placements, the joints, and the joints along each passage."""
    placements: list[Placement] = []
    joints: list[Joint] = []

    def place(piece: Piece, module: Module, node: int | None = None) -> int:
        # Rounded as result.json has it, so that a layout is the same once it has been stored. Adding 0 clears -0.
        matrix = problem.poses.matrix(piece).round(12) + 0.0
        placements.append(Placement(module, node, matrix))
        return len(placements) - 1

    def named(index: int, connector: int) -> tuple[int, str]:
        return index, placements[index].module.connectors[connector].name

    def join(first: _End, second: _End) -> int:
        joints.append(Joint(*named(*first), *named(*second)))
        return len(joints) - 1

    caps: list[tuple[_End, Piece]] = []
    for node in range(len(problem.design.rooms)):
        room = solution.rooms[node]
        place(room, room.oriented.module, node)
        caps += [((node, connector), cap) for connector, cap in solution.caps.get(node, {}).items()]

    passages = []
    for edge, door in enumerate(problem.design.doors):
        first, second = door.ends
        passage = []
        open_end = first, solution.doors[edge, first]
        for piece in solution.chains[edge]:
            module = piece.oriented.module
            index = place(piece, module if edge in solution.reused else _lookalike(problem, edge, module, rng))
            passage.append(join(open_end, (index, piece.entry)))
            open_end = index, piece.exit
            for connector, port in enumerate(piece.ports()):
                if connector not in (piece.entry, piece.exit) and (fitting := problem.poses.caps_for(port)):
                    # The first is the one that `Corridors.move` left space for.
                    caps.append(((index, connector), fitting[0]))
        passage.append(join(open_end, (second, solution.doors[edge, second])))
        passages.append(passage)

    for end, cap in caps:
        join(end, (place(cap, cap.oriented.module), 0))
    return placements, joints, passages


def _lookalike(problem: Problem, edge: int, module: Module, rng: random.Random) -> Module:
    """The search took corridors of one shape as one module. This draws among them."""
    alike = problem.routers[edge].corridors.lookalikes[module]
    return rng.choices(alike, [one.weight or _LEAST_WEIGHT for one in alike])[0]


def with_floors(placements: list[Placement], storey: float, ground: float | None) -> list[Placement]:
    """A module is on the floor of its lowest door. Floors count from the `ground`, or else from the lowest."""
    heights = np.array([_lowest_door(placement) for placement in placements])
    floors = (
        np.floor((heights - min(heights.min(), math.inf if ground is None else ground)) / storey + _FLOOR_MARGIN)
        .astype(int)
        .tolist()
    )
    return [Placement(one.module, one.node, one.matrix, floor) for one, floor in zip(placements, floors, strict=True)]


def _lowest_door(placement: Placement) -> float:
    """Without doors, the height of its lowest hatch, or else of its origin."""
    connectors = placement.module.connectors
    doors = [connector for connector in connectors if abs(connector.frame[2, 0]) < HATCH_Z]
    positions = [connector.position for connector in doors or connectors] or [(0, 0, 0)]
    return float(placement.at(np.array(positions))[:, 2].min())
