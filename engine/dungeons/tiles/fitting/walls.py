"""Bays of wall. Each lies along X about its origin, which is on the edge of a cell at the height of the floor."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from ....arrays import Floats
from ....meshes.extrusion import cuboid, upright
from ....model.kit import Component, Prop, Vector
from ....model.tile_kit import Fit
from ....model.transforms import yawed
from ..forms import face_of
from ..piece import TilePiece, is_about
from .parts import Choice, Part, Span, Stock, moved, placed, plain, prop_of
from .proportions import Proportions

TRIM_SHADE = 0.6
_THINNEST = 0.12
"""In metres: of what is made for a kit whose walls are sheets."""
_CAP = 0.05
_CLEARANCE = 0.004
"""In metres: between two faces that would otherwise flicker."""
_ABOUT_FACE = yawed(180).round()


class Walls:
    """`sink` is how far a wall's foot is under the floor, which hides the gaps over the floor's grooves."""

    def __init__(self, stock: Stock, sizes: Proportions, sink: float, fit: Fit) -> None:
        self.stock = stock
        self.sizes = sizes
        self.fit = fit
        self.bottom = -sink
        self.top = sizes.storey - sink
        self.whole: Span = -sizes.cell / 2, sizes.cell / 2
        self.colour: Vector = sizes.wall.colour_in(sizes.wall.front)
        self.half_thickness = max(sizes.thickness, _THINNEST * fit.metre) / 2
        self.face = max(sizes.face, _THINNEST * fit.metre / 2)
        self.half = next((one for one in stock.of("wall") if is_about(one.width, sizes.wall.width / 2, 0.05)), None)
        self.has_closed_ends = sizes.wall.turned(90).front.is_facing.mean() > 0.6
        self._has_closed_top = (sizes.coping or sizes.wall).top.is_facing.mean() > 0.8 and sizes.wall.depth > 0

    def bays(self) -> list[Choice]:
        """The plainest first."""
        wall, sizes = self.sizes.wall, self.sizes
        others = [one for one in self.stock.of("wall") if one not in (wall, self.half, sizes.coping)]
        return [self._bay(piece, self.columns(self.whole, piece)) for piece in (wall, *self._like_the_wall(others))]

    def half_bay(self) -> Prop:
        span = -self.sizes.cell / 4, self.sizes.cell / 4
        return prop_of(
            f"{(self.half or self.sizes.wall).name} half bay",
            [*self.columns(span), *self.cap(span)],
            [self.solid(span)],
        )

    def windows(self) -> list[Choice]:
        pieces = list(self._like_the_wall(self.stock.of("window")))
        if not pieces:
            return [Choice(self._plain_window(), 1)]
        # In a stack, a window is the block at the height of the eyes.
        course = min(int(0.45 * self.sizes.courses + 0.25), self.sizes.courses - 1)
        return [self._bay(piece, self.columns(self.whole, piece, only_course=course)) for piece in pieces]

    def beam(self, ceiling: float) -> Prop:
        """Closes the gap between a ceiling and a wall that stands over an open edge, as at the foot of stairs."""
        left, right = self.whole
        half = self.half_thickness + _CLEARANCE
        solid = cuboid([left, -half, ceiling - _CAP], [right, half, self.top + 3 * _CLEARANCE])
        return prop_of("plain beam", [plain(solid, self.colour, TRIM_SHADE)], [solid])

    def columns(
        self, x: Span, piece: TilePiece | None = None, above: float | None = None, only_course: int | None = None
    ) -> Iterator[Component]:
        """Wall blocks that fill this range, from the foot or from `above` a height. They stretch to fit."""
        sizes, length = self.sizes, x[1] - x[0]
        block = piece or sizes.wall
        if not piece and self.half and length < 0.75 * sizes.wall.width * sizes.scale:
            block = self.half
        count = max(round(length / (block.width * sizes.scale)), 1)
        for span in pairwise(np.linspace(*x, count + 1).tolist()):
            for course, (low, high) in enumerate(self.course_spans()):
                own = block if only_course in (None, course) else sizes.wall
                if sizes.coping and course == sizes.courses - 1 and course != only_course:
                    own = sizes.coping
                if above is None or high > above + _CAP:
                    yield from self.sides(own, span, (low if above is None else max(low, above), high))

    def course_spans(self) -> list[Span]:
        height = self.sizes.wall.height * self.sizes.scale
        return list(pairwise([*(self.bottom + height * course for course in range(self.sizes.courses)), self.top]))

    def sides(self, piece: TilePiece, x: Span, z: Span, like: TilePiece | None = None) -> list[Component]:
        """One piece, or two back to back. A door stands as its doorway does, which it is `like`."""
        sizes, model = self.sizes, like or piece
        scales = np.array([(x[1] - x[0]) / model.width, sizes.squeeze, (z[1] - z[0]) / model.height])
        offset = np.array([x[0], 0, z[0]]) - scales * model.box[0]
        if not sizes.is_doubled:
            offset[1] = -sizes.squeeze * (face_of(model) - face_of(model.turned(180))) / 2
            return [placed(piece, scales, offset)]
        offset[1] = -sizes.face - sizes.squeeze * face_of(model)
        front = placed(piece, scales, offset)
        return [front, moved(front, yawed(0, [x[0] + x[1], 0, 0]) @ _ABOUT_FACE)]

    def solid(self, x: Span, above: float | None = None) -> Floats:
        """The collision of this much wall."""
        bottom = self.bottom if above is None else above
        return cuboid([x[0], -self.half_thickness, bottom], [x[1], self.half_thickness, self.top])

    def cap(self, x: Span) -> list[Part]:
        """A lid for walls that are hollow when seen from above."""
        if self._has_closed_top:
            return []
        half = self.half_thickness + _CLEARANCE
        solid = cuboid([x[0], -half, self.top - _CAP], [x[1], half, self.top + 2 * _CLEARANCE])
        return [plain(solid, self.colour, TRIM_SHADE)]

    def pierced(self, x: Span, hole: shapely.Polygon, frame: float) -> list[Part]:
        """A plain wall over this range, with a hole in it and a frame of this width around that."""
        outline = shapely.box(x[0], self.bottom, x[1], self.top)
        framed = hole.buffer(frame, join_style="mitre") & outline
        parts: list[Part] = [plain(upright(outline - framed, -self.face, self.face), self.colour)]
        if frame:
            proud = self.face + frame / 4
            parts.append(plain(upright(framed - hole, -proud, proud), self.colour, TRIM_SHADE))
        return parts

    def _plain_window(self) -> Prop:
        half, metre = self.sizes.cell / 5, self.fit.metre
        hole = shapely.box(-half, 1.1 * metre, half, min(2.3 * metre, 0.75 * self.top))
        parts = [*self.pierced(self.whole, hole, 0.1 * metre), *self.cap(self.whole)]
        return prop_of("plain window", parts, [self.solid(self.whole)])

    def _bay(self, piece: TilePiece, blocks: Iterator[Component]) -> Choice:
        prop = prop_of(piece.name, [*blocks, *self.cap(self.whole)], [self.solid(self.whole)])
        return Choice(prop, self.stock.weights[piece.name])

    def _like_the_wall(self, pieces: list[TilePiece]) -> Iterator[TilePiece]:
        for piece in pieces:
            if is_about(piece.height, self.sizes.wall.height, 0.3) and is_about(
                piece.width, self.sizes.wall.width, 0.5
            ):
                yield piece
            else:
                self.stock.refused[piece.name] = f"It is not the size of {self.sizes.wall.name}"
