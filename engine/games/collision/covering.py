"""Few boxes that hold all of a mesh and take no free space.

The largest triangle that is still bare gets a box, which grows until it meets free space on each side. The shape
around the bare triangles in that box is kept. A box is turned as its first triangle faces, and leans as it slopes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ...arrays import Floats, Mask
from ...meshes.cutting import cut, normals_of
from .free_space import within
from .shapes import Convex, best_heading, shape_around

_FLAT = 0.05
_STEEPEST = 1.5
"""Slopes. A face between these gets a box that leans with it."""
_DETAIL = 3.0
"""In cells. A face that is no longer than this is turned as the whole mesh is."""
_OVERHANG = 0.4
"""In cells. What sticks out of the side of a box by less needs none of its own."""
_COLUMN_REACH = 0.51
"""In cells. Columns overlap, so that no face grows through between two of them."""
_POST = 13
_POST_REACH = 3.5
"""In cells: the widest box that may be part of a round pillar, and how far from it the rest is looked for."""
_HAIR = 1e-4
_ALONG, _ACROSS, _UP = range(3)


@dataclass(frozen=True)
class _Frame:
    """X is along the heading, in radians. Z is the height over a plane that rises along X by `slope`."""

    heading: float
    slope: float = 0.0

    def of_points(self, points: Floats) -> Floats:
        """(3, …)."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        along = cos * points[0] + sin * points[1]
        return np.array([along, cos * points[1] - sin * points[0], points[2] - self.slope * along])


def boxes_over(triangles: Floats, stretches: Floats, cell: float) -> Iterator[Convex]:
    """`stretches` is the free space, as (4, N), in columns that are a `cell` apart."""
    if not len(triangles):
        return
    usual = _Frame(best_heading(triangles, normals_of(triangles)))
    free_in = lru_cache(maxsize=4)(partial(_free_boxes, stretches, cell))
    # (axis, corner, triangle).
    bare = triangles.T.astype(np.float32, order="C")
    while bare.shape[2]:
        first = _sizes(bare).argmax()
        seed = bare[:, :, first].astype(float)
        frame, order = _frame_of(seed, usual, cell)
        corners = frame.of_points(bare)
        lows, highs = corners.min(axis=1), corners.max(axis=1)
        box = _grown(np.array([lows[:, first], highs[:, first]]), free_in(frame), order)
        if box is None and np.ptp(seed, axis=1).max() > cell:
            bare = np.concatenate([_halves(seed, frame), np.delete(bare, first, axis=2)], axis=2)
            continue
        box = np.array([lows[:, first], highs[:, first]]) if box is None else box

        is_in = _is_in(box, lows, highs)
        if order[2] == _UP:
            # The feet of the walls would lift a floor.
            box[1, _UP] = highs[_UP, is_in].max() + _HAIR
        elif post := _post_at(box, bare, (lows, highs), frame, stretches, cell):
            yield post
            bare = bare[:, :, ~_is_held(bare, post, _OVERHANG * cell)]
            continue
        is_near = ((highs > box[0, :, None]) & (lows < box[1, :, None])).all(axis=0) | is_in
        inside, outside = _parted(bare[:, :, is_near & ~is_in].T, box, frame)
        points = np.hstack([bare[:, :, is_in].reshape(3, -1), inside.reshape(-1, 3).T])
        shape = shape_around(points.astype(float), frame.heading, frame.slope, is_plain=True)
        yield shape

        held = frame.of_points(points)
        low, high = held.min(axis=1)[:, None] - _OVERHANG * cell, held.max(axis=1)[:, None] + _OVERHANG * cell
        beside = np.flatnonzero(((lows >= low) & (highs <= high)).all(axis=0) & ~is_near)
        is_near[beside] = _is_held(bare[:, :, beside], shape, _OVERHANG * cell)
        rest = outside.T.astype(np.float32)
        bare = np.concatenate([bare[:, :, ~is_near], rest[:, :, ~_is_held(rest, shape, _OVERHANG * cell)]], axis=2)


def _is_in(box: Floats, lows: Floats, highs: Floats) -> Mask:
    """Which of the boxes with these (3, N) corners lie wholly in it."""
    return np.asarray(((lows >= box[0, :, None]) & (highs <= box[1, :, None])).all(axis=0))


def _post_at(
    box: Floats, bare: Floats, bounds: tuple[Floats, Floats], frame: _Frame, stretches: Floats, cell: float
) -> Convex | None:
    """One shape around the pillar that this box is a slice of, if there is one and it takes no free space."""
    if np.ptp(box[:, :2], axis=0).max() >= _POST * cell:
        return None
    is_post = _is_in(box + _POST_REACH * cell * np.array([[-1, -1, 0], [1, 1, 0]]), *bounds)
    if is_post.sum() <= _is_in(box, *bounds).sum():
        return None
    points = bare[:, :, is_post].reshape(3, -1).astype(float)
    post = shape_around(points, frame.heading, is_plain=True)
    # A corner of its plan may lie well beyond the points, but never by the width of a post.
    margin = _POST * cell
    nearby = within(stretches, points.min(axis=1) - margin, points.max(axis=1) + margin)
    return None if post.meets(nearby, cell / 4).any() else post


def _sizes(triangles: Floats) -> Floats:
    (x, y, z), (u, v, w) = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    return (y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2


def _is_held(triangles: Floats, shape: Convex, slack: float) -> Mask:
    first, second, third = shape.holds(triangles.reshape(3, -1), slack).reshape(3, -1)
    return first & second & third


def _parted(triangles: Floats, box: Floats, frame: _Frame) -> tuple[Floats, Floats]:
    """The parts of (N, 3, 3) triangles that are in the box, and those that are outside it."""
    triangles = np.ascontiguousarray(triangles, float)
    outside = [triangles[:0]]
    for normal, (low, high) in zip(frame.of_points(np.eye(3)), box.T.tolist(), strict=True):
        for sign, offset in ((-1, -low), (1, high)):
            if (sign * triangles @ normal > offset).any():
                triangles, beyond = cut(triangles, sign * normal, offset)
                outside.append(beyond)
    return triangles, np.concatenate(outside)


def _frame_of(seed: Floats, usual: _Frame, cell: float) -> tuple[_Frame, tuple[int, ...]]:
    """For a triangle of (axis, corner), with the order of the axes along which its box grows: its own plane first."""
    x, y, z = np.cross(seed[:, 1] - seed[:, 0], seed[:, 2] - seed[:, 0]).tolist()
    level = math.hypot(x, y)
    if level <= _FLAT * abs(z):
        sizes = np.ptp(usual.of_points(seed), axis=1)
        return usual, (_ALONG, _ACROSS, _UP) if sizes[0] > sizes[1] else (_ACROSS, _ALONG, _UP)
    facing = math.atan2(y, x)
    quarters = round((facing - usual.heading) / (math.pi / 2))
    is_detail = np.ptp(seed[:2], axis=1).max() < _DETAIL * cell
    if level < _STEEPEST * abs(z) and not is_detail:
        return _Frame(facing, -level / z), (_ACROSS, _ALONG, _UP)
    if is_detail or abs(facing - usual.heading - quarters * math.pi / 2) < 0.01:
        return usual, (_ALONG, _UP, _ACROSS) if quarters % 2 else (_ACROSS, _UP, _ALONG)
    return _Frame(facing), (_ACROSS, _UP, _ALONG)


def _free_boxes(stretches: Floats, cell: float, frame: _Frame) -> Floats:
    """(2, 3, N): the low and the high corner of each stretch in the frame, as thick as its column."""
    reach = _COLUMN_REACH * cell * (abs(math.cos(frame.heading)) + abs(math.sin(frame.heading)))
    along, across, bottoms = frame.of_points(stretches[:3])
    tops = bottoms + (stretches[3] - stretches[2])
    return np.array([[along - reach, across - reach, bottoms], [along + reach, across + reach, tops]])


def _grown(box: Floats, free: Floats, order: tuple[int, ...]) -> Floats | None:
    """(2, 3). None if it takes free space as it is."""

    def beside(axis: int) -> Mask:
        return (free[1, axis] > box[0, axis]) & (free[0, axis] < box[1, axis])

    overlaps = [beside(axis) for axis in range(3)]
    if (overlaps[0] & overlaps[1] & overlaps[2]).any():
        return None
    for axis in order:
        in_the_way = np.flatnonzero(overlaps[axis - 1] & overlaps[axis - 2])
        lows, highs = free[0, axis, in_the_way], free[1, axis, in_the_way]
        is_ahead = lows >= box[1, axis]
        box[:, axis] = highs[~is_ahead].max(initial=-np.inf), lows[is_ahead].min(initial=np.inf)
        overlaps[axis] = beside(axis)
    return box


def _halves(seed: Floats, frame: _Frame) -> Floats:
    """A triangle that reaches over free space, such as one beside an arch, cut across its greatest length."""
    cos, sin = math.cos(frame.heading), math.sin(frame.heading)
    axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    spread = axes @ seed
    axis = np.ptp(spread, axis=1).argmax()
    middle = (spread[axis].min() + spread[axis].max()) / 2
    parts = np.concatenate(cut(seed.T[None], axes[axis], middle))
    return parts[normals_of(parts).any(axis=1)].T.astype(np.float32)
