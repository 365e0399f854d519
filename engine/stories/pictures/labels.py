"""The words on a panel: name tags, speech and a stamp."""

import numpy as np
from PIL import Image, ImageDraw

from ...colours import INK, PAPER, RED
from .framing import project
from .lettering import Fonts
from .plan_inset import Box, inset_box, on_screen
from .shot import Shot, StagePiece


class Labels:
    def __init__(self, layer: Image.Image, shot: Shot, fonts: Fonts) -> None:
        self._pen, self._size, self._shot, self._fonts = ImageDraw.Draw(layer), layer.size, shot, fonts
        self._letter = round(layer.height / 26)
        self._taken: list[Box] = [inset_box(shot.plan_corner, layer.size)] if shot.plan_corner else []

    def draw(self) -> None:
        shot, letter = self._shot, self._letter
        if shot.environment.tag:
            self._label(shot.environment.tag, 0, 0, INK, PAPER, bold=True)
        boxes = {piece: box for piece in shot.pieces if piece.tag and (box := on_screen(shot, piece, self._size))}
        for piece, (left, top, right, _) in boxes.items():
            head = self._summit(piece) if piece.kind == "figure" and piece.pose != "lie" else (left + right) / 2
            if piece.name == shot.speaker:
                self._bubble(head, top)
            if piece.is_subject or piece.kind == "figure":
                self._label(piece.tag, head, top - 0.3 * letter, "#ffffffe6" if piece.is_subject else "#ffffffa0", INK)
        for piece in (piece for piece in boxes if piece.held_tag and not piece.art.image):
            x, y, _ = project(shot.camera, piece.solids[-1].points.mean(axis=0)) * (*self._size, 1)
            self._label(piece.held_tag, x, y + 3.4 * letter, "#ffe69ae6", INK)
        if shot.stamp:
            width, height = self._size
            self._pen.rectangle((0, 0, width, height), outline=RED, width=letter // 2)
            self._label(shot.stamp.upper(), width / 2, height * 0.93, RED, PAPER, bold=True, scale=2.2)

    def _summit(self, piece: StagePiece) -> float:
        spots = project(self._shot.camera, np.concatenate([solid.points for solid in piece.solids]))
        return float(np.median(spots[spots[:, 1] < np.quantile(spots[:, 1], 0.3), 0]) * self._size[0])

    def _free(self, middle: float, bottom: float, width: float, height: float) -> Box:
        """The nearest place in the frame that no other lettering has."""
        shifts = sorted(
            ((x, y) for x in (0, -0.55, 0.55, -1.1, 1.1) for y in (0, -1.1, 1.1, 2.2)),
            key=lambda s: abs(s[0]) * 1.5 + abs(s[1]),
        )
        boxes = []
        for across, down in shifts:
            left = min(max(middle + (across - 0.5) * width, 0), self._size[0] - width)
            top = min(max(bottom + (down - 1) * height, 0), self._size[1] - height)
            boxes.append((left, top, left + width, top + height))
        self._taken.append(
            min(
                boxes,
                key=lambda a: sum(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in self._taken),
            )
        )
        return self._taken[-1]

    def _label(
        self, text: str, middle: float, bottom: float, back: str, fill: str, bold: bool = False, scale: float = 1
    ) -> None:
        letter = round(self._letter * scale)
        text = text if len(text) <= 36 else text[:35] + "…"
        box = self._free(middle, bottom, self._fonts.width(text, letter, bold) + letter, 1.55 * letter)
        self._pen.rounded_rectangle(box, letter * 0.3 * (not bold), back)
        self._fonts.write(self._pen, (box[0] + letter / 2, box[3] - 0.42 * letter), text, letter, fill, bold)

    def _bubble(self, head: float, top: float) -> None:
        letter = self._letter
        lines = self._fonts.wrapped(self._shot.says, letter, self._size[0] * 0.22)
        lines = lines if len(lines) <= 8 else [*lines[:7], "…"]
        width, side = (
            max(self._fonts.width(line, letter) for line in lines) + 1.6 * letter,
            1 if head > self._size[0] / 2 else -1,
        )
        box = self._free(
            head + side * (width / 2 + 2.6 * letter), top + 3.2 * letter, width, (1.25 * len(lines) + 0.9) * letter
        )
        x, y = box[0 if side > 0 else 2] + side * letter, box[3] - 0.8 * letter
        self._pen.polygon(
            [(x, y - 0.5 * letter), (x, y + 0.5 * letter), (head + side * 1.4 * letter, top + 3.2 * letter)], PAPER
        )
        self._pen.rounded_rectangle(box, letter, PAPER)
        for number, line in enumerate(lines):
            self._fonts.write(
                self._pen, (box[0] + 0.8 * letter, box[1] + (1.4 + 1.25 * number) * letter), line, letter, INK
            )
