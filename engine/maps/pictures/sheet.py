"""Finding the part of a picture that has the plan: inside any border, and without wide empty margins."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from ...arrays import Mask
from ..parts import Parts
from .shapes import enclosed_shares, is_drawing, rim

_SAME_TONE = 14
"""Of 255: what JPEG and a scanner's grain may add to a plain tone."""
_PLAIN = 0.97
"""The share of a line of pixels that must have one tone for it to be plain."""
_DARKEST_BORDER = 70
"""A darker line around a picture may be the level's outer wall, or the rock around it."""
_SOFT_EDGE = 3
_SMALL_PLAN = 0.6
"""A plan that spans less than this share of its picture is traced at its own size."""
_MARGIN = 0.12
_FRAME_BAND = 0.08
"""A frame keeps within this share of the picture from its edge."""
_FRAMED_PLAN = 0.3
"""The least share of the picture that a building in a frame spans. A smaller one may be an obstacle in a room."""
_DUST = 3
"""Fewer pixels than this in a row or a column are no part of the plan."""
_SMALLEST_PICTURE = 128


class Window(NamedTuple):
    """As Pillow has a box: from the top left."""

    left: int
    top: int
    right: int
    bottom: int


class Sheet(NamedTuple):
    window: Window
    has_border: bool

    def whole(self, floor: Mask, size: tuple[int, int]) -> Mask:
        """The floor that was found in the window, in the whole picture. What is left out is like the window's rim."""
        left, top, right, bottom = self.window
        if self.window == (0, 0, *size):
            return floor
        margins = (size[1] - bottom, top), (left, size[0] - right)
        return np.pad(floor, margins, constant_values=rim(floor).mean() > 0.5)


def find_sheet(image: Image.Image) -> Sheet:
    window = Window(0, 0, *image.size)
    if max(image.size) <= _SMALLEST_PICTURE or image.mode == "RGBA":
        return Sheet(window, False)
    tone = np.asarray(image.convert("L"))
    inner = _inside_border(tone, window)
    window = inner or window
    content = _content(tone, window)
    if content is not None and _longer_side(content) < _SMALL_PLAN * _longer_side(window):
        margin = round(_MARGIN * _longer_side(content)) + _SOFT_EDGE
        low = np.maximum(np.subtract(content[:2], margin), window[:2])
        high = np.minimum(np.add(content[2:], margin), window[2:])
        window = Window(*low.tolist(), *high.tolist())
    return Sheet(window, inner is not None)


def without_frame(floor: Mask) -> Mask | None:
    """Without the dark lines that run round the edge of the sheet, clear of a building. None if there are none."""
    ink = Parts(~floor, diagonals_too=True)
    if ink.count < 2:
        return None
    boxes = ink.boxes()
    spans = (boxes[:, 2:] - boxes[:, :2]) / floor.shape[::-1]
    is_round_it = np.append(False, (spans > 1 - 2 * _FRAME_BAND).all(axis=1))
    if not is_round_it.any() or not (spans[~is_round_it[1:]] > _FRAMED_PLAN).any():
        return None
    frame = ink.cells_of(is_round_it)
    rows, columns = (round(_FRAME_BAND * side) + 1 for side in floor.shape)
    # A title block may hang on it. What reaches inward and encloses nothing is the inner walls of a building.
    has_title_block = np.count_nonzero(~Parts(~frame).on_rim()[1:]) > 1
    if frame[rows:-rows, columns:-columns].sum() > (0.2 if has_title_block else 0.02) * frame.sum():
        return None
    cleared = floor | frame
    return cleared if is_drawing(cleared) and enclosed_shares(~cleared, 0.1).sum() > _FRAMED_PLAN**2 else None


def _inside_border(tone: np.ndarray, window: Window) -> Window | None:
    """The paper within a plain grey or coloured border of any width, if the paper is clear all along it."""
    border = np.median(rim(tone))
    content = _content(tone, window) if border > _DARKEST_BORDER else None
    if content is None or min(content.right - content.left, content.bottom - content.top) < 8 * _SOFT_EDGE:
        return None
    inner = Window(*(side + _SOFT_EDGE for side in content[:2]), *(side - _SOFT_EDGE for side in content[2:]))
    paper = _plain_tone(rim(_cut(tone, inner)))
    if paper is None or paper < border + _SAME_TONE:
        return None
    # Bare paper, or paper with a few blocks on it, is the floor itself. A drawing on it has lines that run far.
    drawing = _content(tone, inner)
    if drawing is None:
        return None
    ink = _cut(tone, inner) < paper / 2
    return inner if enclosed_shares(ink).sum() > 1.5 * ink.mean() > 0 else None


def _content(tone: np.ndarray, window: Window) -> Window | None:
    """The box around all that differs from the window's rim. None if the rim is not plain, or nothing differs."""
    part = _cut(tone, window)
    background = _plain_tone(rim(part))
    if background is None:
        return None
    differs = (np.abs(np.arange(256) - background) > _SAME_TONE)[part]
    rows, columns = (np.flatnonzero(np.count_nonzero(differs, axis=axis) >= _DUST) for axis in (1, 0))
    if not len(rows) or not len(columns):
        return None
    corners = np.add([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1], window[:2] * 2)
    return Window(*corners.tolist())


def _plain_tone(line: np.ndarray) -> float | None:
    usual = float(np.median(line))
    return usual if (np.abs(line - usual) <= _SAME_TONE).mean() >= _PLAIN else None


def _cut(tone: np.ndarray, window: Window) -> np.ndarray:
    return tone[window.top : window.bottom, window.left : window.right]


def _longer_side(window: Window) -> int:
    return max(window.right - window.left, window.bottom - window.top)
