"""Closing the windows and doors of a plan's outer wall, flush with the wall's inner face."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from ...arrays import Mask, Points, as_pairs
from ...model.plan import Gap
from ..contours import contours
from ..enclosure import outer_openings
from .shapes import cells_at, grown

_ROUGH = 1.2
"""Pixels by which the walls' outlines may be simplified."""
_DRAWN = 0.7
"""The share of a gap that a line must run along."""
_INTO_WALL = 2
"""Pixels by which a plug reaches past each end of its opening."""


def with_outer_wall_closed(walls: Mask, lines: Mask, thickest: int) -> tuple[Mask, list[Gap]]:
    """And those openings. `lines` may show where the windows are. No plug is deeper than `thickest`."""
    near_lines = grown(walls | lines, _INTO_WALL)

    def are_drawn(gaps: Points) -> Mask:
        return cells_at(near_lines, gaps[:, :1] + np.diff(gaps) * np.linspace(0.1, 0.9, 12)).mean(axis=1) > _DRAWN

    outlines = shapely.simplify([shapely.Polygon(rings[0]) for rings in contours(walls)], _ROUGH)
    openings = outer_openings(shapely.union_all(shapely.make_valid(outlines, method="structure")), are_drawn)
    if not openings:
        return walls, []
    picture = Image.fromarray(walls)
    pen = ImageDraw.Draw(picture)
    gaps = []
    for first, second in openings:
        along = (second - first) / abs(second - first)
        inward = 1j * along
        ends = np.array([first - _INTO_WALL * along, second + _INTO_WALL * along])
        depth = min(_run(walls, end, inward, 2 * thickest) for end in ends)
        depth = max(depth if depth < 2 * thickest else 0, _INTO_WALL)
        # Pillow fills the pixels at a polygon's corners, so those are moved to the middle of their pixels.
        outer = ends + 0.5 * inward
        corners = np.concatenate([outer, (outer + (depth - 1) * inward)[::-1]]) - (0.5 + 0.5j)
        pen.polygon(as_pairs(corners).round().ravel().tolist(), fill=1, outline=1)
        gaps.append(Gap.between("door", first + inward * depth / 2, second + inward * depth / 2, depth))
    return np.array(picture).astype(bool), gaps


def _run(walls: Mask, start: complex, direction: complex, most: int) -> int:
    """How far a wall goes on from here. Its rounded corner may begin a little late."""
    is_wall = cells_at(walls, start + direction * (np.arange(most) + 0.5))
    is_wall[:_INTO_WALL] = True
    return most if is_wall.all() else int(is_wall.argmin())
