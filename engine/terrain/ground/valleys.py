"""The land shaped to suit a river: a bed that falls all the way, with a valley for it."""

import numpy as np

from ...arrays import Floats, Mask
from ..grid import blurred, smoothstep
from .courses import Watercourse
from .lines import smoothed, stations
from .relief import RawGround

LEAST_FALL = 0.003
"""For each metre."""
_STEEPEST_COURSE = 0.06
"""A river from a mountain rises at the head of a valley, and not on the summit."""
_GORGE_SLOPE = 0.3
_SIDE_SLOPE = 0.3
_FLOOD_PLAIN = 0.008
_BANKED_OVER = 0.07
"""How far from a river the ground is raised, where it lay below the bed. Both are shares of the extent."""


def cut_valleys(ground: RawGround, courses: list[Watercourse], levels: dict[int, float]) -> Mask:
    """Changes the ground, and returns the cells of the beds. A river that joins another keeps the other's bed."""
    grid, height = ground.grid, ground.height
    beds = np.zeros_like(ground.water)
    freedom = ground.freedom
    for course in courses:
        points = smoothed(course.points, grid.cell / 2, 1.5 * grid.cell)
        bed = _bed(grid.sample(height, points), stations(points), course, levels)
        distance, nearest = grid.nearest(points)
        level = blurred(bed[nearest].astype(np.float32), 1.5)
        plain = (
            _FLOOD_PLAIN
            * grid.extent
            * smoothstep(blurred(nearest / np.float32(len(points)), 1.5) * 2 + (course.source is not None))
        )
        change = np.minimum(level + _SIDE_SLOPE * np.maximum(distance - plain, 0) + 0.02 * distance - height, 0)
        change += np.maximum(level + 0.02 * distance - height, 0) * (
            1 - smoothstep(distance / (_BANKED_OVER * grid.extent))
        )
        height += blurred(change, 0.8) * freedom * ~beds
        beds |= distance < 0.6 * grid.cell
    return beds & ~ground.water


def _bed(ground: Floats, along: Floats, course: Watercourse, levels: dict[int, float]) -> Floats:
    """Steep near its source and gentle near its mouth, as rivers are, and never above the ground if it need not be."""
    left = along[-1] - along
    least = LEAST_FALL * left
    top = ground[0] if course.source is None else levels[course.source]
    mouth = min(ground[-1], top - least[0]) if course.mouth is None else levels[course.mouth]
    concave = mouth + min(top - mouth, _STEEPEST_COURSE * left[0]) * (left / left[0]) ** 1.5
    if course.source is not None:
        # From a high lake it tumbles down a gorge first.
        concave = np.maximum(concave, top - _GORGE_SLOPE * along)
    below_ground = np.minimum.accumulate(np.minimum(ground, concave) - least) + least
    return np.minimum(np.maximum(below_ground, mouth + least), np.inf if course.source is None else top)
