"""A panel from its layers, back to front: the paper's aggregation. Then name tags, speech and the caption."""

import dataclasses
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from ...colours import INK, MUTED, PAPER, RED
from ...errors import InputError
from ..result import StoryResult
from .framing import project
from .lettering import Fonts
from .models import colour_of
from .shot import Shot, StagePiece

Box = tuple[float, float, float, float]
_MOST_PIXELS = 50_000_000
_INSET, _INSET_MARGIN = (0.3, 0.42), 0.008
_ZOOMS = (1, 0.85, 0.7)
_CORNERS = {"top right": (1, 0), "bottom right": (1, 1), "bottom left": (0, 1)}


def inset_box(corner: str, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Of the small plan."""
    sides, margin = np.multiply(size, _INSET).round(), round(_INSET_MARGIN * size[0])
    left, top = (margin + (size - sides - 2 * margin) * _CORNERS[corner]).astype(int).tolist()
    return left, top, left + int(sides[0]), top + int(sides[1])


def with_room_for_plan(shot: Shot, may_zoom: bool) -> Shot:
    """In the corner where it covers the least of anyone. The camera zooms out if it would still cover a subject."""
    tried = []
    for zoom in _ZOOMS if may_zoom else _ZOOMS[:1]:
        wider = dataclasses.replace(
            shot, camera=dataclasses.replace(shot.camera, lens=round(shot.camera.lens * zoom, 2))
        )
        tried += [(_covered(wider, corner) + 0.15 * (1 - zoom), corner, wider) for corner in _CORNERS]
    _, corner, best = min(tried, key=lambda one: one[0])
    return dataclasses.replace(best, plan_corner=corner)


def _covered(shot: Shot, corner: str) -> float:
    """The share of each subject that lies under the plan, summed. Bystanders count for less."""
    size, total = (1600, 900), 0.0
    own = inset_box(corner, size)
    for piece in shot.pieces:
        if piece.name and (box := _on_screen(shot, piece, size)):
            overlap = (np.minimum(own[2:], box[2:]) - np.maximum(own[:2], box[:2])).clip(0).prod()
            total += float(overlap / max((box[2] - box[0]) * (box[3] - box[1]), 1)) * (1 if piece.is_subject else 0.3)
    return total


def compose(shot: Shot, modelled: Image.Image, fonts: Fonts) -> Image.Image:
    """`modelled` has all that is not an image, and is transparent elsewhere."""
    size, sky = modelled.size, colour_of(shot.sky)
    haze = tuple(min(255, round(part * 1.18 + 14)) for part in sky)
    picture = ImageOps.colorize(Image.linear_gradient("L").resize(size), sky, haze, whitepoint=150).convert("RGBA")
    for art in [*(mood.art for mood in shot.moods), shot.environment.art]:
        if art.image:
            picture.alpha_composite(ImageOps.fit(_opened(art.image), size))
    picture.alpha_composite(modelled)
    for piece in sorted((piece for piece in shot.pieces if piece.art.image), key=lambda piece: -piece.at[1]):
        _paste_sprite(picture, shot, piece)
    picture = picture.convert("RGB")
    for mood in shot.moods:
        if mood.tint:
            wash = Image.new("RGB", size, colour_of(mood.tint))
            edges = (
                Image.radial_gradient("L")
                .resize(size)
                .point(lambda level, most=mood.strength: min(255, most * (25 + level**2 / 110)))
            )
            picture.paste(Image.blend(ImageChops.multiply(picture, wash), wash, 0.55), mask=edges)
    lettering = Image.new("RGBA", (2 * size[0], 2 * size[1]))
    _Lettering(lettering, shot, fonts).draw()
    return Image.alpha_composite(picture.convert("RGBA"), lettering.reduce(2)).convert("RGB")


def _opened(path: str) -> Image.Image:
    try:
        with Image.open(path) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise InputError(
                    f"{Path(path).name} is past the limit of {_MOST_PIXELS // 10**6} megapixels; scale it down."
                )
            upright = ImageOps.exif_transpose(image)
            # Pillow clips 16-bit greys when it converts them.
            return (upright.point(lambda level: level / 257) if upright.mode == "I;16" else upright).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{Path(path).name} is not a picture that can be read; save it as PNG or JPEG.") from None


def _on_screen(shot: Shot, piece: StagePiece, size: tuple[int, int]) -> Box | None:
    spots = project(shot.camera, np.concatenate([solid.points for solid in piece.solids]))
    (left, top), (right, bottom) = spots[:, :2].min(axis=0) * size, spots[:, :2].max(axis=0) * size
    is_seen = spots[:, 2].min() > 0.1 and 0 < (left + right) / 2 < size[0] and top < size[1] and bottom > 0
    return (left, top, right, bottom) if is_seen else None


def _paste_sprite(picture: Image.Image, shot: Shot, piece: StagePiece) -> None:
    """As large as the bundled model would be. A picture faces right, and is mirrored to face left."""
    if box := _on_screen(shot, piece, picture.size):
        sprite, reach = _opened(piece.art.image), min(max(box[2] - box[0], box[3] - box[1]), 4 * picture.height)
        sprite = sprite.crop(sprite.getchannel("A").getbbox())
        sprite = sprite.resize(
            [max(1, round(side * reach / max(sprite.size))) for side in sprite.size], Image.Resampling.LANCZOS
        )
        sprite = ImageOps.mirror(sprite) if math.cos(math.radians(piece.turn)) < -0.1 else sprite
        picture.paste(sprite, (round((box[0] + box[2] - sprite.width) / 2), round(box[3] - sprite.height)), sprite)


class _Lettering:
    def __init__(self, layer: Image.Image, shot: Shot, fonts: Fonts) -> None:
        self._pen, self._size, self._shot, self._fonts = ImageDraw.Draw(layer), layer.size, shot, fonts
        self._letter = round(layer.height / 26)
        self._taken: list[Box] = [inset_box(shot.plan_corner, layer.size)] if shot.plan_corner else []

    def draw(self) -> None:
        shot, letter = self._shot, self._letter
        if shot.environment.tag:
            self._label(shot.environment.tag, 0, 0, INK, PAPER, bold=True)
        boxes = {piece: box for piece in shot.pieces if piece.tag and (box := _on_screen(shot, piece, self._size))}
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


class Captions:
    """The strip under each picture. All are as tall as the longest caption needs."""

    def __init__(self, result: StoryResult, width: int, fonts: Fonts) -> None:
        self._fonts, self._width, self._letter = fonts, width, round(width / 40)
        self._numbers = [one.numbers for one in result.shown]
        widest = max(fonts.width(numbers, self._letter, bold=True) for numbers in self._numbers)
        self._indent = max(3.2 * self._letter, widest + 1.3 * self._letter)
        self._lines = []
        for picture in result.shown:
            texts = [(f"What if: {change}.", RED) for change in result.panels[picture.first - 1].changes]
            texts += [(picture.caption, INK), (result.panels[picture.last - 1].outcome or "", MUTED)]
            room = width - self._indent - 1.2 * self._letter
            self._lines.append(
                [(line, fill) for text, fill in texts if text for line in fonts.wrapped(text, self._letter, room)]
            )
        self.height = 2 * round(self._letter * (1.3 * max(2, *map(len, self._lines)) + 0.9) / 2)

    def under(self, picture: Image.Image, index: int) -> Image.Image:
        panel, letter = Image.new("RGB", (picture.width, picture.height + self.height), PAPER), self._letter
        panel.paste(picture)
        pen, base = ImageDraw.Draw(panel), picture.height + 1.45 * letter
        self._fonts.write(pen, (0.6 * letter, base), self._numbers[index], letter, MUTED, bold=True)
        for number, (line, fill) in enumerate(self._lines[index]):
            self._fonts.write(pen, (self._indent, base + 1.3 * letter * number), line, letter, fill)
        return panel
