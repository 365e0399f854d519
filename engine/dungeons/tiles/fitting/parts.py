"""What all fitting shares: the kit's pieces by role, and placing one within a prop."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....arrays import Floats
from ....model.kit import Component, PlainMesh, Prop, Vector
from ....model.tile_kit import TileKit
from ..piece import TilePiece

Part = Component | PlainMesh
Span = tuple[float, float]
FACING_MINUS_Y = 90.0
"""The `angle` of every prop that is made here."""


class Choice(NamedTuple):
    prop: Prop
    weight: float


class Stock:
    """The pieces that are in use, each turned to the front. Those that cannot be used after all are `refused`."""

    def __init__(self, kit: TileKit) -> None:
        self._kit = kit
        self.weights = {tile.name: tile.use.weight for tile in kit.tiles}
        self.refused: dict[str, str] = {}
        self.made: list[str] = []
        """What the kit lacks."""

    def of(self, role: str) -> list[TilePiece]:
        """The heaviest first."""
        return sorted(self._by_role.get(role, ()), key=lambda piece: -self.weights[piece.name])

    @cached_property
    def _by_role(self) -> dict[str, list[TilePiece]]:
        pieces: dict[str, list[TilePiece]] = {}
        for tile in self._kit.tiles:
            if tile.is_used:
                piece = TilePiece.read(tile.name, tile.geometry).turned(tile.use.turn)
                if len(piece.surface.triangles):
                    pieces.setdefault(tile.use.role, []).append(piece)
        return pieces


def spanning(piece: TilePiece, x: Span, y: Span, z: Span) -> Component:
    """Scaled and moved so that its box fills these ranges. Where it is flat, it lies at the range's end."""
    low, high = np.transpose([x, y, z])
    sizes = np.ptp(piece.box, axis=0)
    scales = np.divide(high - low, sizes, out=np.ones(3), where=(sizes > 1e-9) & (high > low))
    return placed(piece, scales, high - scales * piece.box[1])


def placed(piece: TilePiece, scales: Floats | float, offset: Floats | Vector) -> Component:
    """Scaled about its origin, and then moved."""
    matrix = np.diag([*np.broadcast_to(scales, 3), 1.0])
    matrix[:3, 3] = offset
    return Component(piece.file, (matrix @ piece.matrix).round(9) + 0.0, piece.nodes)


def moved(component: Component, matrix: Floats) -> Component:
    return Component(component.geometry, (matrix @ component.matrix).round(9) + 0.0, component.nodes)


def plain(triangles: Floats, colour: Vector, shade: float = 1.0, glows: bool = False) -> PlainMesh:
    red, green, blue = (round(min(part * shade, 1.0), 4) for part in colour)
    return PlainMesh(triangles.round(5) + 0.0, (red, green, blue), glows)


def prop_of(
    name: str, parts: Iterable[Part], solids: Iterable[Floats] = (), plug: str | None = None, weight: float = 1.0
) -> Prop:
    """`solids` are its collision. Without them, an export fits shapes around its meshes."""
    parts = list(parts)
    return Prop(
        name,
        weight=weight,
        plug=plug,
        angle=FACING_MINUS_Y,
        components=tuple(part for part in parts if isinstance(part, Component)),
        plain=tuple(part for part in parts if isinstance(part, PlainMesh)),
        collision=tuple(solid.round(4) + 0.0 for solid in solids),
    )
