"""A map is layers joined by portals. A traced plan is one layer, walked and seen alike."""

from dataclasses import dataclass

import shapely

from ..errors import InputError


@dataclass(frozen=True)
class Layer:
    walk: shapely.Polygon
    see: shapely.Polygon
    height: float = 0.0


@dataclass(frozen=True)
class Portal:
    """A stair or ramp: a line of (x, y, z) points from one layer to another."""

    layers: tuple[int, int]
    line: shapely.LineString


@dataclass(frozen=True)
class Map:
    layers: tuple[Layer, ...]
    portals: tuple[Portal, ...] = ()

    @classmethod
    def flat(cls, floor: shapely.Polygon) -> "Map":
        if not isinstance(floor, shapely.Polygon) or floor.is_empty or not floor.is_valid:
            raise InputError("A floor must be one valid polygon; `maps.repair.repair` makes such polygons.")
        floor = shapely.orient_polygons(floor)
        return cls((Layer(floor, floor),))

    @property
    def floor(self) -> shapely.Polygon:
        """The polygon of a flat map."""
        if len(self.layers) != 1:
            raise InputError(f"The map has {len(self.layers)} layers, and this tool takes a flat one.")
        return self.layers[0].walk


def polygons_of(geometry: shapely.Geometry) -> list[shapely.Polygon]:
    """The polygons in any geometry, without its lines and points."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def corner_count(floor: shapely.Polygon) -> int:
    return int(shapely.get_num_coordinates(floor) - 1 - shapely.get_num_interior_rings(floor))
