"""The free room inside one region, and the growing of a natural outline within it."""

import copy
import math

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import Floats, Mask, Points, as_pairs, as_points
from ...maps.contours import contours
from ...maps.model import polygons_of
from ...maps.repair import solid
from ..grid import resample
from ..noise import fractal
from .capsules import nearest_on

_PATCH = 88
"""Samples across the patch on which one outline is grown."""
_REACH = 2.5
"""Half that patch, in the region's radii."""
_BEYOND = 0.1
"""How far an outline may reach past the map's edge, as a share of the extent."""


def map_box(extent: float) -> shapely.Polygon:
    return shapely.box(-extent / 2, -extent / 2, extent / 2, extent / 2)


def on_map(shape: shapely.Polygon, extent: float) -> shapely.Polygon:
    """Its largest piece there. Most lie wholly on the map, and cutting a ragged outline is slow."""
    if max(map(abs, shape.bounds)) <= extent / 2:
        return shape
    return largest_body(shape & map_box(extent)) or shapely.Polygon()


def beyond_map(extent: float) -> shapely.Polygon:
    return map_box((1 + 2 * _BEYOND) * extent)


class FreeSpace:
    """`clearance` (rows, columns) is how far each sample is from whatever it must keep off, less the gap."""

    def __init__(self, parent: shapely.Polygon, gap: float, smallest_radius: float, extent: float) -> None:
        self._half = extent / 2
        left, bottom, right, top = parent.bounds
        span = max(right - left, top - bottom)
        self.gap, self.step = gap, span / float(np.clip(3 * span / smallest_radius, 110, 480))
        self.x = np.arange(left - 2 * self.step, right + 3 * self.step, self.step)
        self.y = np.arange(bottom - 2 * self.step, top + 3 * self.step, self.step)
        inside = shapely.contains_xy(parent, self.x, self.y[:, None])
        self.clearance = (ndimage.distance_transform_edt(inside) - 1) * self.step - gap
        self._widening = np.zeros_like(self.clearance)

    def copy(self) -> "FreeSpace":
        twin = copy.copy(self)
        twin.clearance = self.clearance.copy()
        return twin

    def keep_on_map(self) -> None:
        to_edge = self._half - np.maximum(np.abs(self.x), np.abs(self.y[:, None]))
        np.minimum(self.clearance, to_edge - self.gap, out=self.clearance)

    def fray(self, width: float, generator: np.random.Generator) -> None:
        """Round the corners and make edges and gaps uneven, so that no coast follows a side or a neighbour."""
        x, y = (line / line[-1] for line in (self.x, self.y[:, None]))
        corner = np.abs(x * y) ** 1.5
        wander = np.clip(0.9 + 0.8 * fractal(self.x, self.y, generator, 16 * width, 3), 0, 3.5)
        self.clearance -= width * (wander + 6 * corner)
        self._widening = width * np.clip(0.4 + 0.6 * fractal(self.x, self.y, generator, 14 * width, 2), 0, 2)

    def occupy(self, shape: shapely.Geometry, horizon: float) -> None:
        """Clearances greater than `horizon` may stay stale."""
        left, bottom, right, top = shape.bounds
        reach = horizon + self.gap + 2 * self.step
        columns = slice(*np.searchsorted(self.x, [left - reach, right + reach]))
        rows = slice(*np.searchsorted(self.y, [bottom - reach, top + reach]))
        # Buffering a ragged outline is slow, and detail this fine falls between the samples.
        padded = shape.simplify(0.15 * self.step, preserve_topology=False).buffer(0.85 * self.step, quad_segs=2)
        if padded.is_empty:
            padded = shape.envelope.buffer(0.75 * self.step)
        taken = shapely.contains_xy(padded, self.x[columns], self.y[rows, None])
        if taken.any():
            distance = (ndimage.distance_transform_edt(~taken) - 0.5) * self.step - self.gap
            distance -= self._widening[rows, columns]
            np.minimum(self.clearance[rows, columns], distance, out=self.clearance[rows, columns])

    def site(self, radius: float, friends: list[complex], generator: np.random.Generator) -> complex | None:
        """A random point with room for the radius, or with as much as there is; not far from any friends."""
        most = self.clearance.max()
        if most <= 0:
            return None
        rows, columns = np.nonzero(self.clearance >= min(1.05 * radius, 0.85 * most))
        drawn = generator.integers(len(rows), size=1 if not friends else max(2, min(len(rows) // 400, 60)))
        points = self.x[columns[drawn]] + 1j * self.y[rows[drawn]]
        # Linked places stand a fair walk apart: neither touching nor at opposite ends of a crowded land.
        return complex(min(points, key=lambda point: sum(abs(abs(point - friend) - 10 * radius) for friend in friends)))

    def some_sites(self, near: complex, count: int, generator: np.random.Generator) -> tuple[Points, Floats]:
        """Free points, more of them near this one, and the clearance of each."""
        rows, columns = np.nonzero(self.clearance > 0)
        points = self.x[columns] + 1j * self.y[rows]
        if not len(points):
            return points, np.empty(0)
        chances = 1 / (np.abs(points - near) + 4 * self.step) ** 1.5
        drawn = generator.choice(len(points), count, p=chances / chances.sum())
        return points[drawn], self.clearance[rows[drawn], columns[drawn]]

    def grow(
        self,
        centre: complex,
        arm: complex,
        area: float,
        ragged: float,
        core: shapely.Geometry,
        generator: np.random.Generator,
    ) -> shapely.Polygon | None:
        """The highest ground of a bent, noisy hill, which falls away toward whatever is in the way.

        Its crest runs from `centre - arm` to `centre + arm`. Only what is on the map counts toward its area.
        """
        radius = math.sqrt(area / math.pi)
        reach = _REACH + abs(arm) / radius / 2
        line = np.linspace(
            -reach, reach, round(_PATCH * reach / _REACH * max(1, 2.1 * math.sqrt(radius / self._half / 2)))
        )
        x, y = centre.real + radius * line, centre.imag + radius * line
        clearance = resample(self.clearance, (y - self.y[0]) / self.step, (x - self.x[0]) / self.step) / radius
        clearance = np.minimum(clearance, reach - 0.1 - np.maximum(*np.abs(np.meshgrid(line, line))))

        bend, twist = (fractal(line, line, generator, 4.0, 2) for _ in range(2))
        offset: np.ndarray = line + 1j * line[:, None] + (0.18 if arm else 0.3) * (bend + 1j * twist)
        if arm:
            distance = np.abs(offset - nearest_on(offset, 0j, arm / radius)) * 1.5
        else:
            offset *= np.exp(1j * generator.uniform(0, math.pi))
            stretch = generator.uniform(1.05, 1.45)
            distance = np.hypot(offset.real / stretch, offset.imag * stretch)
        if not core.is_empty:
            off_core = ndimage.distance_transform_edt(~shapely.intersects_xy(core.buffer(radius / 20), x, y[:, None]))
            distance = np.minimum(distance, 0.3 + off_core * (line[1] - line[0]))
        roughness = fractal(line, line, generator, 1.9, 4, 0.66) * (0.06 + 0.3 * ragged)
        if max(abs(centre.real), abs(centre.imag)) >= 0.999 * self._half:
            # No sliver of its parent is left between a region and the side that it runs off.
            places = as_points(np.dstack(np.meshgrid(line, line))).reshape(len(line), -1)
            along_edge = np.abs(places - nearest_on(places, 0j, arm / radius))
            distance -= np.exp(-along_edge / 0.12)
        # Noise in the fall-off keeps an outline from running parallel to its neighbour's.
        height = roughness - distance - 0.7 * np.exp(-np.clip(clearance + 0.25 * roughness, -1, 3) / 0.16)
        height -= 0.02 / np.maximum(clearance, 1e-3)
        counted = np.maximum(np.abs(x), np.abs(y[:, None])) <= self._half
        body = _highest_part(height, clearance > 0, counted, area / (radius * (line[1] - line[0])) ** 2)
        if body is None:
            return None
        ring = ndimage.gaussian_filter1d(contours(body)[0][0] - 0.5, 1.2, axis=0, mode="wrap")
        points = x[0] + 1j * y[0] + as_points(ring) * (x[1] - x[0])
        return largest_body(shapely.Polygon(as_pairs(_roughened(points, ragged, self.gap, generator))))


def largest_body(shape: shapely.Geometry) -> shapely.Polygon | None:
    """The largest part of a shape, without holes."""
    parts = polygons_of(shape if shape.is_valid else solid(shape))
    return shapely.Polygon(max(parts, key=lambda part: part.area).exterior) if parts else None


def _highest_part(height: Floats, allowed: Mask, counted: Mask, cells: float) -> Mask | None:
    """One hole-free piece of about this many counted cells, with no thin necks."""
    ranked = np.sort(height[allowed & counted])[::-1]
    best, taken = None, cells
    for _ in range(6 if len(ranked) else 0):
        high = allowed & (height >= ranked[min(int(taken), len(ranked) - 1)])
        labels, count = ndimage.label(ndimage.maximum_filter(ndimage.minimum_filter(high, 3), 3))
        if not count:
            taken *= 2
            continue
        body = labels == np.bincount(labels[counted], minlength=2)[1:].argmax() + 1
        around = ndimage.label(~body)[0]
        body = around != around[0, 0]
        if (body & ~allowed).any():
            taken *= 0.75
            continue
        size = max(int((body & counted).sum()), 1)
        if best is None or abs(size - cells) < abs((best & counted).sum() - cells):
            best = body
        if abs(size / cells - 1) < 0.03:
            break
        taken *= float(np.clip(cells / size, 0.6, 1.5))
    return best


def _roughened(points: np.ndarray, ragged: float, gap: float, generator: np.random.Generator) -> np.ndarray:
    """Detail finer than the patch, by midpoint displacement."""
    points = points[::2]
    for _ in range(3):
        along = np.roll(points, -1) - points
        push = np.clip(0.25 * ragged * np.abs(along) * generator.standard_normal(len(points)), -gap / 8, gap / 8)
        middles = points + along / 2 + 1j * push * np.exp(1j * np.angle(along))
        points = np.stack([points, middles], axis=1).ravel()
    return points
