"""The outlines that the artist drew: checked, sorted into what lies in what, and given natural edges."""

import math
from functools import lru_cache

import numpy as np
import shapely
from scipy import ndimage

from ...arrays import as_pairs, as_points
from ...errors import InputError
from ...maps.model import polygons_of
from ...maps.repair import solid
from ..world import Outline, World
from .contact import hairline
from .free_space import beyond_map, largest_body, map_box

_ON_EDGE = 0.002
"""A corner this near the map's edge, as a share of the extent, was meant to be on it."""
_STEP = 1 / 900
_WANDER, _MOST_WANDER = 0.055, 0.1
"""How far a natural edge leaves the drawn one, usually and at most, as a share of the region's radius."""
_LARGEST_RADIUS = 0.17
Nesting = dict[int, int | None]


def drawn_shapes(world: World) -> list[shapely.Polygon]:
    """They may reach a little beyond the map."""
    ragged = tuple(0.0 if one.exact else world.types[one.type].relief.ragged for one in world.outlines)
    return list(_shapes(world.outlines, ragged, world.climate.extent))


def nesting_of(world: World) -> Nesting:
    """For each drawn outline, the smallest one around it."""
    extent = world.climate.extent
    return _nesting(_as_drawn(world.outlines, extent), extent)


@lru_cache(2)
def _shapes(outlines: tuple[Outline, ...], ragged: tuple[float, ...], extent: float) -> tuple[shapely.Polygon, ...]:
    shapes = _as_drawn(outlines, extent)
    nesting, hair, box = _nesting(shapes, extent), hairline(extent), map_box(extent)
    for number in sorted(nesting, key=lambda one: -shapes[one].area):
        if not ragged[number]:
            continue
        shape = _wandering(shapes[number], ragged[number], extent, np.random.default_rng(number))
        held = [shapes[one] & box for one, outer in nesting.items() if outer == number]
        others = [shapes[one] for one, outer in nesting.items() if outer == nesting[number] and one != number]
        shape = shapely.union_all([shape, *shapely.buffer(held, hair)]) - shapely.union_all(
            shapely.buffer(others, hair)
        )
        if (outer := nesting[number]) is not None:
            shape &= shapes[outer].buffer(-hair)
        body = largest_body(shape)
        if body and body.area > 0.7 * shapes[number].area and shapely.contains_properly(body, held).all():
            shapes[number] = body
    return tuple(shapes)


def _as_drawn(outlines: tuple[Outline, ...], extent: float) -> list[shapely.Polygon]:
    shapes = []
    for number, outline in enumerate(outlines, 1):
        name = f"Drawn outline {number} ({outline.type})"
        points = np.array(outline.points)
        is_on_edge = np.abs(np.abs(points) - extent / 2) < _ON_EDGE * extent
        points[is_on_edge] *= 1.1
        parts = polygons_of(solid(shapely.Polygon(points)))
        body = max(parts, key=lambda part: part.area, default=None)
        if body is None or body.area < 0.95 * sum(shapely.area(parts)):
            raise InputError(f"{name} must enclose one area without crossing itself.")
        body = shapely.Polygon(body.exterior)
        pieces = shapely.area(polygons_of(body & map_box(extent)))
        if not len(pieces):
            raise InputError(f"{name} lies off the map; move it to within {extent / 2:g} m of the middle.")
        if pieces.max() < 0.9 * pieces.sum():
            raise InputError(f"{name} leaves the map and comes back as a second piece; draw each piece by itself.")
        if pieces.sum() > 0.999 * extent**2:
            raise InputError(f"{name} covers the whole map; make its type the root, or raise the extent.")
        shapes.append(largest_body(body & beyond_map(extent)) or body)
    return shapes


def _nesting(shapes: list[shapely.Polygon], extent: float) -> Nesting:
    """What happens beyond the map does not count."""
    nesting: Nesting = dict.fromkeys(range(len(shapes)))
    seen = shapely.intersection(shapes, map_box(extent))
    pairs = shapely.STRtree(seen).query(seen, "intersects").T.tolist() if shapes else []
    for inner, outer in sorted(pairs, key=lambda pair: -seen[pair[1]].area):
        if inner == outer:
            continue
        if shapes[outer].contains_properly(seen[inner]):
            nesting[inner] = outer
        elif not shapes[inner].contains_properly(seen[outer]):
            first, second = sorted((inner + 1, outer + 1))
            raise InputError(f"Drawn outlines {first} and {second} cross; keep them apart, or one inside the other.")
    return nesting


def _wandering(
    shape: shapely.Polygon, ragged: float, extent: float, generator: np.random.Generator
) -> shapely.Geometry:
    """The edge pushed in and out by noise along its length."""
    radius = min(math.sqrt(shape.area / math.pi), _LARGEST_RADIUS * extent, 4 * shape.area / shape.length)
    count = int(np.clip(shape.length / min(_STEP * extent, radius / 30), 64, 6000))
    places = shapely.line_interpolate_point(shape.exterior, np.arange(count) / count, normalized=True)
    points = as_points(shapely.get_coordinates(places))
    per_radius = radius * count / shape.length
    push = np.zeros(count, complex)
    for octave in range(5):
        width = max(0.22 * per_radius / 2.2**octave, 0.6)
        noise = ndimage.gaussian_filter1d(generator.standard_normal((2, count)), width, mode="wrap")
        noise -= noise.mean(axis=1, keepdims=True)
        push += 0.52**octave * (noise[0] + 1j * noise[1]) / noise.std()
    push *= _WANDER * ragged
    push *= radius * _MOST_WANDER * np.tanh(np.abs(push) / _MOST_WANDER) / np.maximum(np.abs(push), 1e-12)
    return solid(shapely.Polygon(as_pairs(points + push)))
