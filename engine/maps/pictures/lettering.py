"""Room names written on a plan are not obstacles."""

from collections.abc import Callable

import numpy as np
import shapely
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...arrays import Ints, Mask
from ..parts import Parts
from .shapes import is_drawing, is_lines, opened

# Heights of letters: in pixels, and as a share of the picture's longer side.
_SHORTEST_LETTER = 5
_SHORTEST_FIGURE = 7
_TALLEST_LETTER = 0.08
_MOST_MARKS = 20_000


def without_lettering(floor: Mask) -> tuple[Mask, int]:
    """The floor with words wiped from it, level or upright, and how many there were."""
    marks = Parts(~floor, diagonals_too=True)
    if not 0 < marks.count <= _MOST_MARKS:
        return floor, 0
    boxes, cleared = marks.boxes(), floor.copy()
    # Letters that run together look like a jagged rock, so they count as a word only in a line drawing.
    fewest = 1 if is_lines(~floor) else 3
    level = _wipe_words(cleared, marks.at, boxes, fewest)
    upright = _wipe_words(cleared.T, lambda columns, rows: marks.at(rows, columns), boxes[:, [1, 0, 3, 2]], fewest)
    figures = _wipe_figures(cleared, marks, boxes) if is_drawing(floor) else 0
    return cleared, level + upright + figures


def _wipe_figures(floor: Mask, marks: Parts, boxes: Ints) -> int:
    """Digits and letters that stand alone or in twos, as room numbers do. Their neighbours of one height go too."""
    left, bottom, right, top = boxes.T
    height = top - bottom
    is_left = ~floor[marks.first_cells()]
    is_upright = (right - left < 0.9 * height) & (height >= _SHORTEST_FIGURE)
    candidates = np.flatnonzero(is_left & is_upright & (height < _TALLEST_LETTER * max(floor.shape)))
    windows = {mark: np.s_[bottom[mark] : top[mark], left[mark] : right[mark]] for mark in candidates}
    inks = {mark: marks.at(*np.ogrid[window]) == mark + 1 for mark, window in windows.items()}
    figures = [mark for mark in candidates if _reads_as_figure(inks[mark])]
    # A 1 may be a bare stroke, which only its height tells from a piece of wall.
    known = np.concatenate([height[figures], height[~is_left]])
    for mark in candidates:
        is_stroke = right[mark] - left[mark] < 0.65 * height[mark] and not _is_stout(inks[mark])
        if mark not in figures and is_stroke and (np.abs(known - height[mark]) <= 0.06 * height[mark] + 0.5).any():
            figures.append(mark)
    for mark in figures:
        floor[windows[mark]] |= inks[mark]
    return len(figures)


def _reads_as_figure(ink: Mask) -> bool:
    """A thin stroke that bends or slants. The rows of a piece of wall hardly differ, and a slanted one is convex."""
    height, width = ink.shape
    if width < 0.25 * height or _is_stout(ink):
        return False
    rows, columns = np.nonzero(ink)
    hull = shapely.multipoints(np.column_stack([columns, rows])).convex_hull.buffer(0.5)
    return len(np.unique(ink, axis=0)) > min(0.25 * height, 8) + 1 and len(rows) < 0.8 * hull.area


def _is_stout(ink: Mask) -> bool:
    return bool(opened(ink, max(3, round(0.3 * len(ink)))).sum() > 0.15 * ink.sum())


def _wipe_words(floor: Mask, mark_at: Callable[[Ints, Ints], Ints], boxes: Ints, fewest_marks: int) -> int:
    """A word is a row of small marks, level with each other and closer than their own height."""
    left, bottom, right, top = boxes.T
    height = top - bottom
    shapes = np.asarray(shapely.box(left, bottom, right, top))
    small = np.flatnonzero((height >= _SHORTEST_LETTER) & (height < _TALLEST_LETTER * max(floor.shape)))
    reach = np.asarray(shapely.box(left - 0.7 * height, bottom, right + 0.7 * height, top))
    first, second = small[shapely.STRtree(shapes[small]).query(reach[small])]
    level = np.abs(bottom[first] - bottom[second]) < 0.35 * np.maximum(height[first], height[second])
    links = coo_array((np.ones(level.sum()), (first[level], second[level])), shape=(len(boxes),) * 2)
    row = connected_components(links, directed=False)[1]

    words, everything = 0, shapely.STRtree(shapes)
    for number in np.unique(row[small]):
        marks = np.flatnonzero(row == number)
        x0, y0, x1, y1 = left[marks].min(), bottom[marks].min(), right[marks].max(), top[marks].max()
        if len(marks) >= fewest_marks and _reads_as_word(
            ~floor[y0:y1, x0:x1] & np.isin(mark_at(*np.ogrid[y0:y1, x0:x1]), marks + 1)
        ):
            words += 1
            # Dots, accents and commas go with their word.
            margin = (y1 - y0) / 2
            for mark in everything.query(shapely.box(x0 - margin, y0 - margin, x1 + margin, y1 + margin), "contains"):
                window = np.s_[bottom[mark] : top[mark], left[mark] : right[mark]]
                floor[window] |= mark_at(*np.ogrid[window]) == mark + 1
    return words


def _reads_as_word(ink: Mask) -> bool:
    """Many thin strokes side by side, which bend as letters do. A row of columns or dashes has no bays."""
    height, width = ink.shape
    strokes = np.count_nonzero(np.diff(ink, axis=1, prepend=False) & ink) / height
    if width < 1.2 * height or ink.mean() < 0.2 or strokes < max(2.5, 1.3 * width / height):
        return False
    if _is_stout(ink):
        return False
    solid = ndimage.binary_fill_holes(ink)
    spanned = np.maximum.accumulate(solid) & np.maximum.accumulate(solid[::-1])[::-1]
    ragged = solid.sum() < 0.7 * solid.any(axis=0).sum() * height
    return bool(ragged or (spanned & ~solid).sum() > 0.03 * solid.sum())
