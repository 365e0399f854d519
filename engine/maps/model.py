"""A map is layers joined by portals. A traced plan is one layer, walked and seen alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import shapely

from ..arrays import as_points
from ..errors import InputError
from .heights import Heights

Area: TypeAlias = shapely.Polygon | shapely.MultiPolygon
Patch: TypeAlias = tuple[shapely.Polygon, float]
"""A piece of floor, and its height."""


@dataclass(frozen=True)
class Layer:
    """A part of a level that never lies over itself."""

    walk: Area
    """Where the middle of the body can be. It overlaps the layers that it leads to."""
    see: Area
    """Where nothing is in the way of an eye whose feet are at a height within `band`."""
    floor: Area
    """What is to be seen in this layer."""
    heights: Heights | None = None
    band: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True)
class Portal:
    """A point of a stair or ramp that is on two layers."""

    layers: tuple[int, int]
    at: complex


@dataclass(frozen=True)
class Map:
    layers: tuple[Layer, ...]
    portals: tuple[Portal, ...] = ()
    eye_height: float = 0.0
    """Above the floor, on a level with heights."""

    @classmethod
    def flat(cls, floor: shapely.Polygon) -> "Map":
        if not isinstance(floor, shapely.Polygon) or floor.is_empty or not floor.is_valid:
            raise InputError("A floor must be one valid polygon; `maps.repair.repair` makes such polygons.")
        floor = shapely.orient_polygons(floor)
        return cls((Layer(floor, floor, floor),))

    @property
    def is_flat(self) -> bool:
        return self.layers[0].heights is None

    @property
    def floor(self) -> shapely.Polygon:
        """The polygon of a flat map."""
        if not self.is_flat:
            raise InputError("The level has heights, and this tool takes a flat map.")
        return self.layers[0].floor

    @cached_property
    def plan(self) -> shapely.Polygon | shapely.MultiPolygon:
        """All its floors, seen from above."""
        return self.floor if self.is_flat else united([layer.floor for layer in self.layers])

    @property
    def bounds(self) -> tuple[float, ...]:
        return tuple(shapely.total_bounds([layer.floor for layer in self.layers]).tolist())

    def nearest(self, point: Sequence[float]) -> tuple[int, tuple[float, float, float]]:
        """The layer and the place to stand that are nearest to X, Y and Z. Without a Z, the lowest floor is meant."""
        links = shapely.shortest_line([layer.walk for layer in self.layers], shapely.Point(point[:2]))
        ends = as_points(shapely.get_coordinates(links)[::2])
        heights = np.array(
            [
                layer.heights.at(end[None])[0] if layer.heights else 0
                for layer, end in zip(self.layers, ends, strict=True)
            ]
        )
        # A point is more often set above its floor than under it.
        rises = heights - point[2] if len(point) > 2 else 0.01 * (heights - heights.min())
        best = int(np.hypot(shapely.length(links), np.maximum(rises, -rises / 3)).argmin())
        return best, (float(ends[best].real), float(ends[best].imag), float(heights[best]))


def polygons_of(geometry: shapely.Geometry) -> list[shapely.Polygon]:
    """The polygons in any geometry, without its lines and points."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def area_of(*geometries: shapely.Geometry) -> shapely.MultiPolygon:
    """Their union, without the lines and points that cutting leaves, which a further cut cannot take."""
    return shapely.MultiPolygon(
        polygons_of(shapely.union_all([part for one in geometries for part in polygons_of(one)]))
    )


def clipped(area: Area, other: Area) -> shapely.MultiPolygon:
    """What they share. It is quick where the first is large and the other small."""
    around = shapely.clip_by_rect(area, *other.envelope.buffer(other.length / 100, quad_segs=1).bounds)
    return area_of(area_of(shapely.make_valid(around, method="structure")) & other)


def corner_count(area: Area) -> int:
    return int(shapely.get_num_coordinates(area) - len(shapely.get_rings(shapely.get_parts(area))))


def united(areas: list[Area]) -> shapely.MultiPolygon:
    return shapely.MultiPolygon(polygons_of(shapely.union_all(areas)))
