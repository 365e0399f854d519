"""Ramps that rest on the noses of stairs, so that a body slides up them in any engine."""

import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Floats, Mask
from ...meshes.cutting import normals_of
from .free_space import RAMP_CELLS, WALL_CELLS, Clearance, within
from .shapes import Convex, best_heading, shape_around

_LEAST_CELLS = 30
"""A flight with fewer is a pebble, which gets a box."""
_CELL_CORNERS = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [0, 0, 0, 0]])
"""In cells, from a tread's point. A nose that is bevelled lies up to a cell before the first flat one."""
_OVERLAP = 0.02
"""The share of its cells at which a ramp may be too high, as at the corners of a bottom step."""
_OVER_A_RAMP = 0.03
"""Metres by which a box may stand proud of a ramp."""


def ramps_of(space: Clearance, triangles: Floats, steepest: float) -> Iterator[Convex]:
    """A flight that turns is cut in two until a ramp fits each part. `steepest` is in degrees."""
    lows, highs = triangles.min(axis=1).T.copy(), triangles.max(axis=1).T.copy()
    margin = 2 * WALL_CELLS * space.cell
    waiting = list(space.flights)
    while waiting:
        points = waiting.pop()
        if points.shape[1] < _LEAST_CELLS or np.ptp(points[2]) < space.cell:
            continue
        low, high = points.min(axis=1) - margin, points.max(axis=1) + margin
        near = triangles[((highs > low[:, None]) & (lows < high[:, None])).all(axis=0)]
        heading = best_heading(near, normals_of(near))
        if ramp := _ramp(points, heading, within(space.over_ramps, low, high), space.cell, steepest):
            yield ramp
            continue
        spread = (
            np.array([[math.cos(heading), math.sin(heading)], [-math.sin(heading), math.cos(heading)]]) @ points[:2]
        )
        along = spread[np.ptp(spread, axis=1).argmax()]
        middle = (along.min() + along.max()) / 2
        # The halves share a row, so that their ramps meet.
        if np.ptp(along) > 6 * space.cell:
            waiting += [points[:, along < middle + space.cell], points[:, along > middle - space.cell]]


def _ramp(points: Floats, heading: float, stretches: Floats, cell: float, steepest: float) -> Convex | None:
    corners = (points[:, :, None] + cell * _CELL_CORNERS[:, None]).reshape(3, -1)
    shape = shape_around(corners, heading)
    slopes = np.hypot(*shape.roofs[1:, :2].T)
    if not len(slopes) or slopes.max() > math.tan(math.radians(steepest)):
        return None
    # It is solid down to its foot, unless one can walk under it.
    solid = dataclasses.replace(shape, floors=shape.floors[:1])
    is_beneath = stretches[3] < shape.top_at(stretches[:2])
    shape = shape if solid.meets(stretches[:, is_beneath]).any() else solid
    above = stretches[:, ~is_beneath]
    is_met = shape.meets(above)
    if is_met.sum() > _OVERLAP * points.shape[1]:
        return None
    return _with_toe(_widened(shape, above[:, ~is_met], cell), points, cell)


def _widened(ramp: Convex, stretches: Floats, cell: float) -> Convex:
    """Up to the walls beside it, so that no crack is left there."""
    for side in range(len(ramp.sides)):
        if any(abs(ramp.sides[side, :2] @ roof[:2]) > math.hypot(*roof[:2]) / 2 for roof in ramp.roofs[1:]):
            continue
        sides = ramp.sides.copy()
        sides[side, 2] += WALL_CELLS * cell
        if not (wider := dataclasses.replace(ramp, sides=sides)).meets(stretches).any():
            ramp = wider
    return ramp


def _with_toe(ramp: Convex, points: Floats, cell: float) -> Convex:
    """Taken on down to the floor. Stairs that stand on another mesh's floor begin a step above that."""
    risers = np.diff(np.unique(points[2].round(2)))
    risers = risers[risers > cell]
    is_lowest = points[2] < points[2].min() + cell / 2
    sides, floors = ramp.sides.copy(), ramp.floors.copy()
    for roof in ramp.roofs[1:]:
        slope = math.hypot(*roof[:2])
        # A floor at the foot reaches farther out than a tread does.
        depth = np.ptp(roof[:2] @ points[:2, is_lowest]) / slope
        starts_on_a_tread = len(risers) > 1 and depth < (RAMP_CELLS - 1.5) * cell
        ground = points[2].min() - (np.median(risers) if starts_on_a_tread else 0)
        foot = int((sides[:, :2] @ roof[:2]).argmin())
        sides[foot, 2] = max(sides[foot, 2], (roof[2] - ground) / slope)
        floors[0, 2] = min(floors[0, 2], ground - cell / 4)
    return dataclasses.replace(ramp, sides=sides, floors=floors)


def is_under(ramps: Sequence[Convex], triangles: Floats, cell: float) -> Mask:
    """Which triangles lie wholly in one of the ramps."""
    points = np.ascontiguousarray(triangles.reshape(-1, 3).T)
    is_held = np.zeros(len(triangles), bool)
    for ramp in ramps:
        is_held |= ramp.holds(points, cell / 4).reshape(-1, 3).all(axis=1)
    return is_held


def stretches_over(ramps: Sequence[Convex], space: Clearance) -> Floats:
    """The free space that the ramps leave."""
    stretches = space.stretches.copy()
    for ramp in ramps:
        meets = ramp.meets(stretches)
        stretches[2, meets] = ramp.top_at(stretches[:2, meets]) + _OVER_A_RAMP
    return stretches
