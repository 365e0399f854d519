"""Icons for what a design has: a white sign on a coloured plate. What lies in a room is round, and a lock is square."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

SIDE = 48
_DRAWN_AT = 8
"""Signs are on a grid of 24 × 24, with y down. Each step is this many pixels before the picture is made smaller."""

_Stroke = tuple[str, tuple[float, ...]]
"""`fill` and `cut` are polygons, `disc` and `hole` circles (x, y, radius), and `line` is its width and its points."""
_KEY: list[_Stroke] = [
    ("disc", (7.5, 12, 3.9)),
    ("hole", (7, 12, 1.5)),
    ("line", (2.2, 10, 12, 19.5, 12)),
    ("line", (2, 18.5, 12, 18.5, 16)),
    ("line", (2, 15, 12, 15, 15)),
]
_PADLOCK: list[_Stroke] = [
    ("disc", (12, 9, 4.6)),
    ("hole", (12, 9, 2.7)),
    ("fill", (6, 10.5, 18, 10.5, 18, 19.5, 6, 19.5)),
    ("hole", (12, 14.2, 1.5)),
    ("cut", (11.3, 14, 12.7, 14, 12.7, 17.6, 11.3, 17.6)),
]
_SIGNS: dict[str, list[_Stroke]] = {
    "start": [("fill", (8.5, 6, 18.5, 12, 8.5, 18))],
    "goal": [("line", (1.8, 8, 5.5, 8, 19)), ("fill", (8, 5, 18.5, 9, 8, 13.5))],
    "key": _KEY,
    "boss-key": [*_KEY, ("fill", (4.5, 9.5, 4, 5.5, 6.3, 7.3, 7.5, 4.6, 8.7, 7.3, 11, 5.5, 10.5, 9.5))],
    "item": [("fill", (8, 6.5, 16, 6.5, 19.5, 10.5, 12, 19.5, 4.5, 10.5)), ("cut", (4, 10.1, 20, 10.1, 20, 11, 4, 11))],
    "switch": [
        ("line", (1.9, 11, 16, 15, 8)),
        ("disc", (15.4, 7.2, 2.5)),
        ("fill", (7.5, 14.5, 14.5, 14.5, 17, 18.5, 5, 18.5)),
    ],
    "enemy": [
        ("line", (2, 6.5, 17.5, 17.5, 6.5)),
        ("line", (2, 17.5, 17.5, 6.5, 6.5)),
        ("line", (1.6, 6, 13.5, 10.5, 18)),
        ("line", (1.6, 18, 13.5, 13.5, 18)),
    ],
    "boss": [
        ("disc", (12, 10.8, 6.4)),
        ("fill", (8.3, 14, 15.7, 14, 15.7, 19.3, 8.3, 19.3)),
        ("hole", (9.3, 11.2, 1.8)),
        ("hole", (14.7, 11.2, 1.8)),
        ("cut", (10.2, 16.7, 11.1, 16.7, 11.1, 19.5, 10.2, 19.5)),
        ("cut", (12.9, 16.7, 13.8, 16.7, 13.8, 19.5, 12.9, 19.5)),
    ],
    "treasure": [
        ("fill", (5, 10, 7, 6.5, 17, 6.5, 19, 10, 19, 17.5, 5, 17.5)),
        ("cut", (4, 10.8, 20, 10.8, 20, 11.9, 4, 11.9)),
        ("hole", (12, 12, 2.4)),
        ("disc", (12, 12, 1.3)),
    ],
    "lock": _PADLOCK,
    "wall": [
        ("line", (2.3, 8.3, 9, 9.5, 6.3, 13, 5.6, 15.6, 7.6, 15.2, 10.3, 12, 12.6, 12, 14.3)),
        ("disc", (12, 18.2, 1.5)),
    ],
    "shutter": [*(("line", (1.8, x, 6, x, 18)) for x in (7.5, 12, 16.5)), ("line", (1.6, 5.5, 10, 18.5, 10))],
    "window": [("fill", (4, 12, 8, 8, 16, 8, 20, 12, 16, 16, 8, 16)), ("hole", (12, 12, 3.1)), ("disc", (12, 12, 1.5))],
    "trap": [("line", (2.8, 12, 6.3, 12, 13.2)), ("disc", (12, 17.8, 1.7))],
    "room": [],
}
_SQUARE = ("lock", "wall", "shutter", "window")
_ARROW = (22.5, 12, 3, 21.5, 8, 12, 3, 2.5)


@lru_cache(256)
def icon(kind: str, colour: str) -> np.ndarray:
    """(SIDE, SIDE, 4) from 0 to 1, with the bottom row first. `kind` is a marker's, or one of the signs."""
    sign = "lock" if kind.endswith("-lock") else kind
    picture = Image.new("RGBA", (24 * _DRAWN_AT,) * 2, f"{colour}00")
    pen = ImageDraw.Draw(picture)
    plate = _scaled((0.5, 0.5, 23.5, 23.5))
    if sign == "one-way":
        pen.polygon(_scaled(_ARROW), colour, "#101318", _DRAWN_AT)
    elif sign == "ring":
        pen.ellipse(plate, None, colour, 2 * _DRAWN_AT)
    elif sign in _SQUARE:
        pen.rounded_rectangle(plate, 4 * _DRAWN_AT, colour, "#101318", _DRAWN_AT)
    else:
        pen.ellipse(plate, colour, "#101318", _DRAWN_AT)
    for shape, numbers in _SIGNS.get(sign, ()):
        _draw(pen, shape, _scaled(numbers), colour if shape in ("cut", "hole") else "#ffffff")
    small = picture.convert("RGBa").resize((SIDE, SIDE), Image.Resampling.BOX).convert("RGBA")
    return np.asarray(small, np.float32)[::-1] / 255


def _scaled(numbers: tuple[float, ...]) -> list[float]:
    return [number * _DRAWN_AT for number in numbers]


def _draw(pen: ImageDraw.ImageDraw, shape: str, numbers: list[float], colour: str) -> None:
    if shape in ("fill", "cut"):
        pen.polygon(numbers, colour)
    elif shape == "line":
        width, *points = numbers
        pen.line(points, colour, round(width))
        for x, y in zip(points[::2], points[1::2], strict=True):
            _draw(pen, "disc", [x, y, width / 2], colour)
    else:
        x, y, radius = numbers
        pen.ellipse([x - radius, y - radius, x + radius, y + radius], colour)
