"""A castle's ring of walls, with a tower at each corner and a gate wherever a road passes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....arrays import Points, as_pairs
from ..footprints import GroundPlots
from ..ground.fine_mesh import FineMesh
from ..models.catalogue import castle_colours
from ..models.joinery import IRON, merlons, round_tower
from ..models.modelling import MASONRY, Modeller

SMALLEST = 20.0
LARGEST = 65.0
"""The radius of its walls, in metres."""
_WALL_LENGTH = 42.0
_WALL_HEIGHT = 8.0
_HALF_THICKNESS = 1.2
_TOWER_RADIUS = 3.8
_HALF_GATE = 8.2
"""From a gate's middle to that of each of its towers."""
_HALF_OPENING = 3.4


@dataclass(frozen=True)
class Castle:
    corners: Points
    """Anticlockwise."""
    gates: frozenset[int]
    """The corners at which a wall with a gate begins."""

    @classmethod
    def around(cls, middle: complex, radius: float, roads: list[Points]) -> "Castle":
        crossings = [
            np.angle(road[place] - middle)
            for road in roads
            for place in np.flatnonzero(np.diff(np.abs(road - middle) < radius))
        ]
        half_gate = np.arcsin(_HALF_GATE / radius)
        # Each gate spans from one turn to another. Roads that cross close together share a wider one.
        spans: list[list[float]] = []
        for turn in sorted(crossings):
            if spans and turn - half_gate < spans[-1][1] + half_gate:
                spans[-1][1] = turn + half_gate
            else:
                spans.append([turn - half_gate, turn + half_gate])
        if len(spans) > 1 and spans[0][0] + 2 * np.pi < spans[-1][1] + half_gate:
            spans[-1][1] = spans.pop(0)[1] + 2 * np.pi
        turns: list[float] = []
        gates = set()
        for (first, last), (following, _) in pairwise([*spans, [spans[0][0] + 2 * np.pi, 0]]):
            gates.add(len(turns))
            count = int(np.ceil((following - last) / min(_WALL_LENGTH / radius, np.pi / 3)))
            turns += [first, *np.linspace(last, following, count, endpoint=False)]
        return cls(middle + radius * np.exp(1j * np.array(turns)), frozenset(gates))

    @property
    def walls(self) -> list[tuple[complex, complex]]:
        return list(zip(self.corners, np.roll(self.corners, -1), strict=True))

    def footprints(self) -> GroundPlots:
        count = len(self.corners)
        parts = [GroundPlots(self.corners, np.ones(count, complex), np.full((count, 2), 1.2 * _TOWER_RADIUS))]
        for start, end in self.walls:
            pieces = int(abs(end - start) / 8) + 1
            middles = start + (end - start) * (np.arange(pieces) + 0.5) / pieces
            halves = np.tile([abs(end - start) / pieces / 2, _HALF_THICKNESS + 0.4], (pieces, 1))
            parts.append(GroundPlots(middles, np.full(pieces, (end - start) / abs(end - start)), halves))
        return GroundPlots.joined(parts)


def build_castle(model: Modeller, castle: Castle, fine: FineMesh) -> None:
    stone, roof = castle_colours(fine.land.is_dry)
    ring = np.concatenate([np.linspace(start, end, 8) for start, end in castle.walls])
    ground = fine.surface(as_pairs(np.concatenate([ring + 5 * way for way in (0, 1, 1j, -1, -1j)]))).height
    level = float(np.quantile(ground, 0.8))
    footing = float(ground.min()) - level - 1
    for number, (start, end) in enumerate(castle.walls):
        with model.at(start.real, start.imag, level):
            round_tower(model, stone, roof, _TOWER_RADIUS, _WALL_HEIGHT + 6, footing)
        middle, half = (start + end) / 2, abs(end - start) / 2
        # In this frame, -Y is outside.
        with model.at(middle.real, middle.imag, level, float(np.degrees(np.angle(end - start)))):
            if number in castle.gates:
                _gate(model, stone, half, footing)
            else:
                model.box(stone, half, _HALF_THICKNESS, (footing, _WALL_HEIGHT), MASONRY)
            with model.at(y=-_HALF_THICKNESS):
                merlons(model, stone, half, _WALL_HEIGHT)


def _gate(model: Modeller, stone: np.ndarray, half: float, footing: float) -> None:
    opening = half - _HALF_GATE + _HALF_OPENING
    for side in (-1, 1):
        model.box(stone, (side * opening, side * half), _HALF_THICKNESS, (footing, _WALL_HEIGHT), MASONRY)
    turns = np.linspace(np.pi, 0, 11)
    soffit = np.column_stack([opening * np.cos(turns), 4 + 2.6 * np.sin(turns)])
    for (left, low), (right, high) in pairwise(soffit.tolist()):
        outline = [(left, low), (right, high), (right, _WALL_HEIGHT), (left, _WALL_HEIGHT)]
        model.upright(stone, outline, (-_HALF_THICKNESS, _HALF_THICKNESS), MASONRY)
    # The portcullis is raised.
    for x in np.arange(0.4 - opening, opening, 0.55):
        model.box(IRON, (x - 0.05, x + 0.05), 0.05, (4.6, _WALL_HEIGHT - 0.5))
    model.box(IRON, opening, 0.06, (5.1, 5.22))
