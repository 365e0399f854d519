"""Land that is shaped along a line: valleys, canyons, passes, ridges and cliffs."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Floats, as_pairs, as_points, cross
from ..grid import SampleGrid, blurred, resized, smoothstep
from ..layout.itineraries import LineStops
from ..noise import fractal
from ..result import LandLine
from .lines import normals, smoothed, stations
from .relief import RawGround, ReliefField

# The usual sizes, as shares of the extent.
_VALLEY_FLOOR, _VALLEY_SIDE, _VALLEY_DEPTH = 0.06, 0.085, 0.035
_RIDGE_WIDTH, _RIDGE_HEIGHT = 0.22, 0.06
_CLIFF_HEIGHT, _CLIFF_FACE, _CLIFF_BACK = 0.015, 0.006, 0.14
_WANDER = 0.022
_FLOOR_FALL = (0.004, 0.025)
"""The least and the most that a valley's floor falls for each metre."""
_FLOOR_TILT = 0.025
"""Toward its middle, so that its river finds it."""
_PASS_GRADE = 0.17


@dataclass(frozen=True)
class Cliff:
    """Smooth tables, from which a sharp step can be drawn at any size."""

    inward: Floats
    """Metres from its edge, toward the high side."""
    rise: Floats

    def on(self, grid: SampleGrid, seed: int) -> Floats:
        face = _CLIFF_FACE * grid.extent
        broken = fractal(
            *grid.axes(grid.whole), np.random.default_rng([seed, 8]), 12 * face, 4, 0.45, finest=2 * grid.cell
        )
        inward = resized(self.inward, grid.size) / face + 0.45 * broken
        scree = smoothstep(inward / 5 + 1) ** 2
        return resized(self.rise, grid.size) * (0.2 * scree + 0.8 * smoothstep(inward + 0.5))


class Features:
    """Changes the ground that it is given.

    axes      the line along each valley, canyon or pass region
    channels  lines whose heights erosion must keep, and drain to
    kept      how far erosion must leave each sample alone, from 0 to 1
    floors    how far each sample has become a valley's floor, from 0 to 1
    """

    def __init__(self, relief: ReliefField, ground: RawGround, seed: int) -> None:
        self._relief, self._ground, self._grid = relief, ground, ground.grid
        self._generator = np.random.default_rng([seed, 7])
        self._outlines: list[shapely.Polygon] = []
        self.lines: list[LandLine] = []
        self.axes: dict[int, Floats] = {}
        self.channels: list[Floats] = []
        self.cliffs: list[Cliff] = []
        self.kept = np.zeros_like(ground.height)
        self.floors = np.zeros_like(ground.height)

    def shape(self, itineraries: list[LineStops], outlines: list[shapely.Polygon], regions_too: bool) -> None:
        """Ridges come first, so that valleys and passes cut through them."""
        self._outlines = outlines
        shapers = {"ridge": self._ridge, "valley": self._valley, "cliff": self._cliff}
        for kind, shaper in shapers.items():
            for number, itinerary in enumerate(itineraries):
                if itinerary.line.kind == kind and len(points := self._course(itinerary, outlines)) > 1:
                    self.lines.append(LandLine(kind, number, shaper(points, itinerary)[::4].round(2)))
        for region, region_kind in list(enumerate(self._relief.kinds))[1:] if regions_too else ():
            if region_kind.traits.form == "trough":
                self._trough_region(region, outlines[region] & outlines[0])
            elif region_kind.traits.form == "saddle":
                self._pass(region, outlines[region] & outlines[0])

    def _course(self, itinerary: LineStops, outlines: list[shapely.Polygon]) -> Floats:
        grid, extent = self._grid, self._grid.extent
        if itinerary.line.points:
            points = smoothed(np.array(itinerary.line.points), grid.cell / 2, grid.cell)
        else:
            corners = [
                stop.point if stop.region is None else _middle(outlines[stop.region] & outlines[0])
                for stop in itinerary.stops
            ]
            for number, stop in enumerate(itinerary.stops):
                # The sea around the land is reached by going on outward.
                if stop.region == 0:
                    other = corners[number - 1 if number else 1]
                    corners[number] = 0.7 * extent * np.exp(1j * np.angle(other or 1))
            legs = [self._wandering(as_pairs(np.array(pair))) for pair in pairwise(corners)]
            points = smoothed(np.concatenate(legs), grid.cell / 2, 0.02 * extent)
        return points[(np.abs(points) <= 0.501 * extent).all(axis=1)]

    def _wandering(self, ends: Floats) -> Floats:
        points = smoothed(ends, self._grid.cell, 0)
        along, extent = stations(points), self._grid.extent
        noise = fractal(along, np.zeros(1), self._generator, 0.55 * extent, 2, 0.4)[0]
        leeway = smoothstep(np.minimum(along, along[-1] - along) / (0.15 * extent))
        return points + normals(points) * (_WANDER * extent * leeway * noise.clip(-1.6, 1.6))[:, None]

    def _noise(self, scale: float) -> Floats:
        return fractal(*self._grid.axes(self._grid.whole), self._generator, scale, 3, 0.5)

    def _ridge(self, points: Floats, itinerary: LineStops) -> Floats:
        shape, extent = itinerary.line.shape, self._grid.extent
        half = (shape.width or _RIDGE_WIDTH * extent) / 2
        height = _RIDGE_HEIGHT * extent if shape.height is None else shape.height
        distance, _ = self._grid.nearest(points)
        profile = np.clip(1 - distance / half, 0, 1) ** 1.4
        crest = 1 + 0.13 * self._noise(1.5 * half).clip(-2, 2)
        self._ground.height += height * profile * crest * smoothstep(self._ground.slack / half) * ~self._ground.water
        # Erosion would move the crest off its line.
        np.maximum(self.kept, 0.55 * profile, out=self.kept)
        return points

    def _valley(self, points: Floats, itinerary: LineStops) -> Floats:
        shape, extent = itinerary.line.shape, self._grid.extent
        is_wet = self._grid.sample(self._ground.water.astype(np.float32), points) > 0.5
        if is_wet[0] and not is_wet[-1]:
            points, is_wet = points[::-1], is_wet[::-1]
        dry = np.flatnonzero(~is_wet)
        if len(dry) < 2:
            return points
        points = points[dry[0] : dry[-1] + 1]
        half = (shape.width or _VALLEY_FLOOR * extent) / 2
        depth = _VALLEY_DEPTH * extent if shape.height is None else shape.height
        self._trough(points, self._falling_floor(points), half, _VALLEY_SIDE * extent, depth, 0.9)
        self.channels.append(points)
        return points

    def _falling_floor(self, points: Floats) -> Floats:
        along = stations(points)
        ground = self._grid.sample(self._ground.height, points)
        mouth = min(ground[-1], np.quantile(ground, 0.3))
        fall = np.clip(np.quantile(ground[: len(ground) // 2 + 1], 0.4) - mouth, *np.multiply(_FLOOR_FALL, along[-1]))
        return mouth + fall * (1 - along / max(along[-1], 1e-9)) ** 1.25

    def _trough(self, points: Floats, floor: Floats, half: float, side: float, depth: float, keeps: float) -> None:
        """The ground comes down to the floor. Sides less than `depth` above it are raised, but not at its ends."""
        ground, grid = self._ground, self._grid
        distance, nearest = grid.nearest(points)
        level = blurred(floor[nearest].astype(np.float32), min(half / grid.cell, 4))
        along = stations(points)
        is_open = np.abs(points[[0, -1]]).max(axis=1) < 0.49 * grid.extent
        to_end = np.minimum(
            *(
                np.where(is_end, length, np.inf)
                for is_end, length in zip(is_open, (along, along[-1] - along), strict=True)
            )
        )
        between_ends = blurred(
            smoothstep(to_end / min(0.3 * along[-1], 2 * (half + side)))[nearest].astype(np.float32), 3
        )
        out = distance - half + 0.2 * np.minimum(distance, half + side / 2) * self._noise(3.5 * (half + side / 2))
        shoulder = between_ends * (1 - smoothstep((out - side) / max(4 * side, 6 * depth)))
        shoulder *= smoothstep(ground.slack / (2 * side))
        sides = ground.height + shoulder * np.maximum(level + depth - blurred(ground.height, side / grid.cell / 2), 0)
        bottom = level + _FLOOR_TILT * np.minimum(distance, half)
        wanted = bottom + (sides - bottom) * smoothstep(out / side)
        ground.height += (wanted - ground.height) * ground.freedom
        np.maximum(self.kept, keeps * (1 - smoothstep(out / (0.25 * side) + 0.5)), out=self.kept)
        np.maximum(self.floors, 1 - smoothstep(out / side), out=self.floors)

    def _trough_region(self, region: int, outline: shapely.Geometry) -> None:
        """A valley or a canyon, which falls toward its lower end."""
        relief, field = self._relief.kinds[region].relief, self._relief.distances[region]
        points = _long_axis(outline, self._grid)
        ends = self._grid.sample(self._ground.height, points[[0, -1]])
        points = points if ends[0] >= ends[1] else points[::-1]
        side = relief.blend * field.depth
        depth = self._relief.fit(region) * sum(relief.height) / 2
        self._trough(points, self._falling_floor(points), 0.75 * (field.depth - side) + 0.1 * side, side, depth, 0.9)
        if self._relief.kinds[region].traits.dissected < 0.5:
            distance, _ = self._grid.nearest(points)
            np.maximum(self.kept, 0.8 * (1 - smoothstep(distance / field.depth - 1.5)), out=self.kept)
        self.axes[region] = points
        self.channels.append(points)

    def _pass(self, region: int, outline: shapely.Geometry) -> None:
        """A saddle, with a way up to it from either side."""
        grid, relief, height = self._grid, self._relief, self._ground.height
        radius, parent = relief.distances[region].depth, relief.parent_of(region)
        is_in_highland = parent and relief.kinds[parent].traits.is_highland
        length = max(4 * radius, 1.7 * relief.distances[parent].depth if is_in_highland else 0.1 * grid.extent)
        ways = np.exp(1j * np.linspace(0, np.pi, 18, endpoint=False))
        spokes = _middle(outline) + ways[:, None] * np.linspace(-length, length, 2 * int(2 * length / grid.cell) + 1)
        profiles = grid.sample(height, as_pairs(spokes.ravel())).reshape(spokes.shape)
        across = self._way_across(region, outline) or ways[profiles.mean(axis=1).argmin()]
        best = int(np.abs(cross(ways, across)).argmin())
        points, profile = as_pairs(spokes[best]), profiles[best]
        bends = np.sin(np.linspace(-1, 1, len(points)) * self._generator.uniform(5, 8))
        points = points + normals(points) * (0.07 * length * bends)[:, None]
        depth = sum(relief.kinds[region].relief.height) / 2
        middle = len(points) // 2
        foot = min(profile[0], profile[-1])
        top = foot + np.clip(0.6 * (profile[middle] - foot), 0.3 * depth, _PASS_GRADE * length)
        if is_in_highland:
            # Where the highland runs off the map, so does the way down from the pass.
            profile = np.minimum(profile, (top + foot) / 2)
        else:
            top = max(top, max(profile[0], profile[-1]) + 0.45 * depth)
        floor = np.interp(np.arange(len(points)), [0, middle, len(points) - 1], [profile[0], top, profile[-1]])
        floor = ndimage.gaussian_filter1d(floor, radius / grid.cell, mode="nearest")
        on_map = (np.abs(points) <= grid.extent / 2).all(axis=1)
        if on_map.sum() < 2:
            return
        self._trough(
            points[on_map], floor[on_map], 0.2 * radius, 3.2 * radius, depth * (1 if is_in_highland else 1.6), 0.6
        )
        self.axes[region] = points[on_map]
        self.channels.append(points[on_map])

    def _way_across(self, region: int, outline: shapely.Geometry) -> complex | None:
        """Over the highland that a pass lies in, or out of the valley. The lowest way may only follow their foot."""
        parent = self._relief.parent_of(region)
        if parent and self._relief.kinds[parent].traits.is_highland:
            return 1j * _long_way(self._outlines[parent] & self._outlines[0])
        floors = [as_points(line.points) - _middle(outline) for line in self.lines if line.kind == "valley"]
        return min(np.concatenate(floors), key=abs) if floors else None

    def _cliff(self, points: Floats, itinerary: LineStops) -> Floats:
        """The high side is on its left, unless that is where the water is."""
        grid, shape = self._grid, itinerary.line.shape
        distance, nearest = grid.nearest(points)
        x, y = grid.axes(grid.whole)
        left = normals(points)[nearest]
        inward = (x - points[nearest, 0]) * left[..., 0] + (y[:, None] - points[nearest, 1]) * left[..., 1]
        if (np.sign(inward) * self._ground.water)[distance < _CLIFF_BACK * grid.extent / 2].sum() > 0:
            inward = -inward
        along = stations(points)
        is_open = np.abs(points[[0, -1]]).max(axis=1) < 0.49 * grid.extent
        to_end = np.minimum(np.where(is_open[0], along, np.inf), np.where(is_open[1], along[-1] - along, np.inf))
        rise = smoothstep(to_end / min(0.15 * along[-1], 0.05 * grid.extent))[nearest].astype(np.float32)
        rise *= 1 - smoothstep(distance / (shape.width or _CLIFF_BACK * grid.extent))
        rise *= _CLIFF_HEIGHT * grid.extent if shape.height is None else shape.height
        self.cliffs.append(Cliff(blurred(inward.astype(np.float32), 0.7), blurred(rise, 1.5)))
        return points


def _middle(shape: shapely.Geometry) -> complex:
    point = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
    return complex(point.x, point.y)


def _long_way(outline: shapely.Geometry) -> complex:
    corners = as_points(shapely.get_coordinates(shapely.segmentize(outline, outline.length / 200)))
    return np.exp(0.5j * np.angle(((corners - corners.mean()) ** 2).sum()))


def _long_axis(outline: shapely.Geometry, grid: SampleGrid) -> Floats:
    """Through the middles of its slices, from one end to the other."""
    corners = as_points(shapely.get_coordinates(shapely.segmentize(outline, grid.cell)))
    centre = corners.mean()
    way = _long_way(outline)
    turned = (corners - centre) / way
    slices = np.array_split(turned[np.argsort(turned.real)], min(12, max(len(turned) // 12, 2)))
    middles = [complex(part.real.mean(), (part.imag.min() + part.imag.max()) / 2) for part in slices]
    ends = [complex(turned.real.min(), middles[0].imag), *middles, complex(turned.real.max(), middles[-1].imag)]
    return smoothed(as_pairs(centre + way * np.array(ends)), grid.cell / 2, 1.5 * grid.cell)
