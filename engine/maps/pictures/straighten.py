"""Straight walls with sharp corners from pixel contours.

Douglas-Peucker finds where a contour bends. Each run between bends gets its least-squares line, runs
in line are merged, walls nearly square to the plan are made square, and corners are where lines meet.
"""

import cmath
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from ...arrays import Floats, as_pairs, as_points, cross
from ..contours import cell_corners
from ..model import polygons_of
from ..repair import solid


class _Wall(NamedTuple):
    """The line of the contour's points `first` to `last`."""

    first: int
    last: int
    centre: complex
    direction: complex
    length: float
    scatter: float

    def foot(self, point: complex) -> complex:
        return self.centre + self.direction * ((point - self.centre) / self.direction).real

    def distance(self, point: complex) -> float:
        return abs(cross(self.direction, point - self.centre))

    def meet(self, other: "_Wall") -> complex | None:
        sine = cross(self.direction, other.direction)
        if abs(sine) < 1e-3:
            return None
        return self.centre + self.direction * cross(other.centre - self.centre, other.direction) / sine


class _Contour:
    """A ring that starts at a corner, with running sums that fit any stretch of it in constant time."""

    def __init__(self, ring: Floats, tolerance: float) -> None:
        self.ring, self.tolerance = ring, tolerance
        points = as_points(ring)
        points = np.roll(points, -int(np.abs(points - points.mean()).argmax()))
        # Twice around, so that a wall may pass the start.
        self.count, self.points = len(points), np.concatenate([points, points, points[:1]])
        offsets = self.points - points[0]
        self._sums = np.cumsum([np.append(0, term) for term in (offsets, offsets**2, np.abs(offsets) ** 2)], 1).T
        numbered = np.column_stack([as_pairs(self.points[: self.count + 1]), np.arange(self.count + 1)])
        simple = shapely.simplify(shapely.linestrings(numbered[:-1]), tolerance, preserve_topology=False)
        bends = [*shapely.get_coordinates(simple, include_z=True)[:-1, 2].astype(int).tolist(), self.count]
        self.walls = self._merged([self._fit(first, last) for first, last in pairwise(bends)])

    def _fit(self, first: int, last: int) -> _Wall:
        # The ends of a run curl into its corners.
        trim = min(round(1 + self.tolerance), (last - first) // 3)
        count = last - first + 1 - 2 * trim
        before, after = self._sums[first + trim].tolist(), self._sums[last + 1 - trim].tolist()
        mean, square, norm = (
            (after[0] - before[0]) / count,
            (after[1] - before[1]) / count,
            (after[2] - before[2]) / count,
        )
        elongation = square - mean**2
        chord = self.points.item(last) - self.points.item(first)
        direction = cmath.sqrt(elongation) if abs(elongation) > 1e-6 else chord or 1
        direction *= math.copysign(1 / abs(direction), (chord / direction).real)
        scatter = math.sqrt(max(0, norm.real - abs(mean) ** 2 - abs(elongation)) / 2)
        return _Wall(first, last, mean + self.points.item(0), direction, abs(chord), scatter)

    def _joined(self, wall: _Wall, following: _Wall) -> _Wall | None:
        if (following.direction / wall.direction).real < 0.5:
            return None
        whole = self._fit(wall.first, wall.last + following.last - following.first)
        strays = max(whole.distance(self.points.item(index)) for index in (whole.first, wall.last, whole.last))
        return whole if whole.scatter < 0.45 * self.tolerance and strays < 1.25 * self.tolerance else None

    def _merged(self, walls: list[_Wall]) -> list[_Wall]:
        merged: list[_Wall] = []
        for wall in walls:
            while merged and (whole := self._joined(merged[-1], wall)):
                wall = whole
                merged.pop()
            merged.append(wall)
        if len(merged) > 3 and (whole := self._joined(merged[-1], merged[0])):
            merged = [*merged[1:-1], whole]
        return merged

    def corners(self, axis: complex) -> Floats:
        walls = self._without_bevels([self._squared(wall, axis) for wall in self.walls])
        corners = []
        for wall, following in zip(walls, walls[1:] + walls[:1], strict=True):
            end, start = self.points.item(wall.last), self.points.item(following.first)
            meeting = wall.meet(following)
            if meeting is not None and abs(meeting - (end + start) / 2) <= 2.5 * self.tolerance + abs(end - start):
                corners.append(meeting)
            elif (following.direction / wall.direction).real > 0 and abs(
                wall.foot(end) - following.foot(start)
            ) < 0.75 * self.tolerance:
                corners.append((wall.foot(end) + following.foot(start)) / 2)
            else:
                # The end of a thin wall, or a step between two that run side by side.
                corners += [wall.foot(end), following.foot(start)]
        result = as_pairs(np.array(corners, complex))
        drawn = abs(cross(self.points[: self.count], self.points[1 : self.count + 1]).sum()) / 2
        if len(result) >= 3 and shapely.Polygon(result).area > 0.6 * drawn:
            return result
        # Smaller or thinner than the tolerance.
        return shapely.get_coordinates(shapely.oriented_envelope(shapely.Polygon(cell_corners(self.ring))))

    def _squared(self, wall: _Wall, axis: complex) -> _Wall:
        square = axis * 1j ** (round(cmath.phase(wall.direction / axis) / (math.pi / 2)) % 4)
        lean = abs(cross(square, wall.direction))
        return wall._replace(direction=square) if lean < 0.4 and lean * wall.length < 1.4 * self.tolerance else wall

    def _without_bevels(self, walls: list[_Wall]) -> list[_Wall]:
        """Drop short walls that only round off the corner between their neighbours."""
        kept: list[_Wall] = []
        for index, wall in enumerate(walls):
            before, after = kept[-1] if kept else walls[-1], walls[(index + 1) % len(walls)]
            meeting = before.meet(after)
            bevel = (
                wall.length < min(5 * self.tolerance, before.length, after.length)
                and meeting is not None
                and wall.distance(meeting) < 1.5 * self.tolerance
                and abs(meeting - wall.centre) < 3 * self.tolerance
            )
            if not bevel or len(kept) + len(walls) - index <= 3:
                kept.append(wall)
        return kept


def straightened(outlines: list[list[Floats]], tolerance: float) -> list[list[shapely.Polygon]]:
    """The polygons of each outline, which is an outer contour and its holes."""
    if tolerance < 0.25:
        return [polygons_of(solid(_polygon([cell_corners(ring) for ring in rings]))) for rings in outlines]
    contours = [[_Contour(ring, tolerance) for ring in rings] for rings in outlines]
    axis = _main_axis([wall for area in contours for contour in area for wall in contour.walls])
    return [_area(area, axis) for area in contours]


def _polygon(rings: list[Floats]) -> shapely.Polygon:
    return shapely.Polygon(rings[0], rings[1:])


def _area(contours: list[_Contour], axis: complex) -> list[shapely.Polygon]:
    """Straighten an area, more gently wherever that would make walls cross and so shut a passage or vanish."""
    rings = [contour.corners(axis).round(3) for contour in contours]
    while not (area := _polygon(rings)).is_valid:
        lines = shapely.get_rings(area)
        ring, other = shapely.STRtree(lines).query(lines, "intersects")
        crossed = np.union1d(np.flatnonzero(~shapely.is_simple(lines)), ring[ring != other])
        gentler = [index for index in crossed.tolist() if contours[index].tolerance > 1]
        if not gentler:
            return polygons_of(solid(area))
        for index in gentler:
            contours[index] = _Contour(contours[index].ring, max(1, 0.7 * contours[index].tolerance))
            rings[index] = contours[index].corners(axis).round(3)
    return [area]


def _main_axis(walls: list[_Wall]) -> complex:
    """The direction along or across which most of the walls run."""
    turns = np.array([wall.direction for wall in walls], complex) ** 4
    weights = np.array([wall.length for wall in walls])
    if not len(walls) or weights[np.abs(np.angle(turns)) < 0.004].sum() > 0.5 * weights.sum():
        return 1
    angle = np.angle(weights**2 @ turns)
    for window in (0.4, 0.1):
        near = np.abs(np.angle(turns * np.exp(-1j * angle))) < window
        angle = np.angle((near * weights**2) @ turns) if near.any() else angle
    return cmath.exp(1j * angle / 4) if abs(angle) > 0.004 else 1
