"""The floor in small tiles, with when and for how long each is in sight during a walk-through."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints, Points, as_points
from ...maps.model import Area, polygons_of
from ..places import Places, coordinates, distances_along
from ..routes.patrols import Patrol
from ..seeing.expansion import batches
from ..seeing.mesh import Viewpoints
from ..seeing.witnesses import sightlines
from ..tour import Tour
from ..walking.ground import Ground
from .walk import Walk

_TILES, _LOOKS, _BLOCK = 30_000, 2000, 16


@dataclass(frozen=True)
class Exposure:
    """`triangles` is (N, 3, 3). For each, in seconds: when it is first seen, or infinity; and for how long in all."""

    triangles: Floats
    first_seen: Floats
    in_sight: Floats


def exposure(tour: Tour, walks: list[Walk]) -> Exposure:
    """By the tour's own looks, with more looks ahead between them."""
    sight, ground, layers = tour.sight, tour.ground, tour.sight.level.layers
    size = math.sqrt(sum(layer.floor.area for layer in layers) / _TILES)
    corners, middles, sheets, tiles = [], list[Points](), [], []
    for index, layer in enumerate(layers):
        triangles, tile, inside = _tiled(layer.floor, size)
        corners.append(ground.on_layer(index, triangles.ravel()))
        tiles.append(tile + sum(map(len, middles)))
        middles.append(inside)
        sheets.append(np.full(len(inside), index))
    points, tile, spots = np.concatenate(middles), np.concatenate(tiles), np.concatenate(corners)
    viewer, triangle = sight.mesh.touching(points)
    own = sight.mesh.sheet[triangle] == np.concatenate(sheets)[viewer]
    samples = Viewpoints(points, viewer[own], triangle[own])

    first_seen, in_sight = np.full(len(points), np.inf), np.zeros(len(points))
    for patrol, walk in zip(tour.patrols, walks, strict=True):
        looks, headings, distances = _looks(ground, patrol, _LOOKS // len(walks))
        times = np.interp(distances, walk.walked, walk.times)
        spans = np.diff(times, append=walk.times[-1])
        for first, batch in batches(sight.eyes(looks).facing(headings, tour.spread), 64):
            seen = sightlines(sight.mesh, batch, samples).tocoo()
            np.minimum.at(first_seen, seen.col, times[first + seen.row])
            in_sight += np.bincount(seen.col, spans[first + seen.row], len(points))
    return Exposure(coordinates(spots).reshape(-1, 3, 3), first_seen[tile], in_sight[tile])


def _looks(ground: Ground, patrol: Patrol, count: int) -> tuple[Places, Floats, Floats]:
    """In order: where, which way, and how far along."""
    if not patrol.length:
        return patrol.looks, patrol.headings, patrol.distances
    path, walked, marks = patrol.path, distances_along(patrol.path), np.linspace(0, patrol.length, count + 2)[1:-1]
    leg = np.searchsorted(walked, marks).clip(max=len(path) - 1)
    more = ground.along(path[leg - 1], path[leg], (marks - walked[leg - 1]) / (walked[leg] - walked[leg - 1]))
    distances = np.append(patrol.distances, marks)
    order, ahead = np.argsort(distances, kind="stable"), np.angle(path["at"][leg] - path["at"][leg - 1])
    return np.append(patrol.looks, more)[order], np.append(patrol.headings, ahead)[order], distances[order]


def _tiled(floor: Area, size: float) -> tuple[Points, Ints, Points]:
    """Square tiles cut to the floor: their (N, 3) triangles, the tile of each, and a point in each tile."""
    parts = np.array(polygons_of(floor), object)
    # Cut in ever smaller squares, so that no tile is cut from the whole outline.
    for side in size * _BLOCK ** np.array([2.0, 1, 0]):
        low, high = np.moveaxis(shapely.bounds(parts).reshape(-1, 2, 2) / side, 1, 0)
        first, counts = np.floor(low + 1e-9), (np.ceil(high - 1e-9) - np.floor(low + 1e-9)).astype(np.intp).clip(1)
        part = np.repeat(np.arange(len(parts)), counts.prod(axis=1))
        number = np.arange(len(part)) - np.searchsorted(part, part)
        corner = first[part] + np.column_stack(np.divmod(number, counts[part, 1]))
        squares = np.asarray(shapely.box(*(corner * side).T, *((corner + 1) * side).T))
        shapely.prepare(parts)
        cut = np.flatnonzero(~shapely.covers(parts[part], squares))
        squares[cut] = shapely.intersection(squares[cut], parts[part[cut]])
        parts = shapely.get_parts(squares)
        parts = parts[shapely.area(parts) > (size / 1000) ** 2]
    triangles, tile = shapely.get_parts(shapely.constrained_delaunay_triangles(parts), return_index=True)
    corners = as_points(shapely.get_coordinates(shapely.orient_polygons(triangles))).reshape(-1, 4)[:, :3]
    return corners, tile, as_points(shapely.get_coordinates(shapely.point_on_surface(parts)))
