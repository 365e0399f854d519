"""How wide the strokes of a drawing are, from the runs of ink along a sample of its rows and columns."""

import numpy as np

from ...arrays import Ints, Mask
from .shapes import BROADEST_WALL, span_of

_LINES_SAMPLED = 400
_GRAZED = 0.003
"""The share of crossings that may be short only because they graze a curved wall."""
_THINNEST_SOLID_WALL = 0.005
"""As a share of the drawing's span. A finer line is an outline, whose width varies by a pixel for no reason."""


def crossings(ink: Mask) -> Ints:
    """For each width in pixels, how often a stroke of that width is crossed."""
    stride = -(-max(ink.shape) // _LINES_SAMPLED)
    # A longer run goes along a stroke, and not across it.
    widest = max(round(BROADEST_WALL * span_of(ink)), 2)
    counts = np.zeros(widest + 1, np.intp)
    for lines in (ink[::stride], ink[:, ::stride].T):
        ends = np.flatnonzero(np.diff(lines, axis=1, prepend=False, append=False))
        widths = ends[1::2] - ends[::2]
        counts += np.bincount(widths[widths <= widest], minlength=widest + 1)
    return counts


def wall_width(ink: Mask) -> int:
    """The width that most of the ink is no wider than."""
    counts = crossings(ink)
    areas = np.cumsum(counts * np.arange(len(counts)))
    return max(int(np.searchsorted(areas, 0.6 * areas[-1])), 1)


def line_weights(ink: Mask) -> tuple[int, int] | None:
    """The usual width of a drawing's fine lines, and the least of its walls. None if it has one weight of line."""
    counts = crossings(ink)
    wall = wall_width(ink)
    fine = counts[: wall // 2 + 1]
    if fine.sum() <= _GRAZED * counts.sum() or wall < max(3, _THINNEST_SOLID_WALL * span_of(ink)):
        return None
    usual = int(fine.argmax())
    return usual, min(2 * usual + 2, int(np.ceil(0.6 * wall)))
