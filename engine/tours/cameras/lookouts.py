"""Places to look from, besides corners, when a body, a range or the level's shape limits what corners see."""

import math

import numpy as np
import shapely

from ...arrays import Floats, Ints, as_pairs, as_points
from ...errors import InputError
from ...maps.model import Area, polygons_of
from ...words import figure
from ..limits import MAX_SQUARE_RANGES
from ..places import Places, places
from ..seeing.clipping import SURE_REACH, area_of
from ..seeing.coverage import Coverage
from ..seeing.mesh import Viewpoints
from ..seeing.samples import points_over
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines
from ..visibility import views_from
from ..walking.ground import Ground, lattice

_ROUNDS, _MOST_PEERED_AT, _MOST_SAMPLES = 10, 400, 20_000
_MOST_IN_LATTICE, _MOST_IN_ROOMS = 2500, 500
_RING = np.append(0, np.outer([1.5, 3.5, 6], np.exp(0.25j * math.pi * np.arange(8))))


def lookouts(ground: Ground, sight: Sight, corners: Places, radius: float) -> tuple[Places, Sight]:
    """Further places, and the sight with all excused that these and the corners cannot see between them."""
    if ground.touches_walls and sight.reach == math.inf:
        return places(), sight
    extra = _spread(ground, sight.reach)
    left = sight.unseen().after(sight.eyes(np.concatenate([extra, corners])))
    for _ in range(_ROUNDS):
        if left.complete:
            return extra, sight
        found = _facing(ground, sight, left, radius)
        found = found[left.helpful(sight.eyes(found))]
        extra = np.concatenate([extra, found])
        if not len(found):
            break
    if left.complete:
        return extra, sight
    eyes = sight.eyes(np.concatenate([extra, corners]))
    return extra, sight.without(_excused(sight, ground, sight.areas(left), eyes, radius))


def _spread(ground: Ground, reach: float) -> Places:
    level = ground.level
    area = sum(layer.floor.area for layer in level.layers)
    if area > MAX_SQUARE_RANGES * reach**2:
        least = figure(1.01 * math.sqrt(area / MAX_SQUARE_RANGES))
        raise InputError(
            f"A range of {reach:g} m is too short for {figure(area)} m² of floor; make it {least} m or more."
        )
    spacing = max(reach / 2, math.sqrt(area / _MOST_IN_LATTICE))
    if not level.is_flat:
        spacing = min(spacing, max(2 * level.eye_height, math.sqrt(area / _MOST_IN_ROOMS)))
    if spacing == math.inf:
        return places()
    inside = (layer.walk if level.is_flat else layer.walk & layer.floor for layer in level.layers)
    return np.concatenate([ground.on_layer(index, lattice(part, spacing)) for index, part in enumerate(inside)])


def _facing(ground: Ground, sight: Sight, left: Coverage, radius: float) -> Places:
    """For each unseen piece, from the largest down, a place that sees its middle."""
    pieces = sorted(
        (
            (area_of(piece), sum(piece) / len(piece), triangle)
            for triangle, some in left.pieces.items()
            for piece in some
        ),
        key=lambda entry: -entry[0],
    )
    points, triangles = np.array([entry[1] for entry in pieces]) + left.origin, np.array([entry[2] for entry in pieces])
    middles, found = Viewpoints(points, np.arange(len(points)), triangles), [places()]
    for index in np.unique(sight.mesh.sheet[triangles]).tolist():
        layer, own = sight.level.layers[index], np.flatnonzero(sight.mesh.sheet[triangles] == index)
        if layer.heights is None:
            can_stand = shapely.contains_xy(ground.level.layers[0].walk, points.real, points.imag)
            found += [places(points[can_stand]), _peering(ground, sight, middles.among(own[~can_stand]), radius)]
            continue
        # A layer's floor laps a little over the next one's, where an eye is too high or low for it.
        around = ground.on_layer(index, (points[own, None] + layer.heights.grid.cell * _RING).ravel())
        valid = (layer.band[0] <= around["z"]) & (around["z"] <= layer.band[1])
        found.append(around[valid & shapely.contains_xy(layer.walk, around["at"].real, around["at"].imag)])
    return np.concatenate(found)


def _peering(ground: Ground, sight: Sight, spots: Viewpoints, radius: float) -> Places:
    """For each point where the body does not fit, about the nearest place that sees it."""
    if not len(spots) or not radius:
        return places()
    walk, views = ground.level.layers[0].walk, views_from(sight.mesh, spots)
    # A point in a sliver may see nothing that has an outline.
    usable = np.flatnonzero(np.diff(views.starts) > 2)
    shapes = views_from(sight.mesh, spots.among(usable)).polygons()
    chosen = np.flatnonzero(shapely.intersects(walk, shapes))[:_MOST_PEERED_AT]
    points = shapely.points(as_pairs(spots.points[usable[chosen]]))
    standing = shapely.intersection(shapes[chosen], walk)
    if sight.reach < math.inf:
        standing = shapely.intersection(standing, shapely.buffer(points, sight.reach * SURE_REACH, quad_segs=6))
    nearest = shapely.get_point(shapely.shortest_line(standing, points), 0)
    near = shapely.intersection(standing, shapely.buffer(nearest, radius / 4, quad_segs=2))
    found = as_points(shapely.get_coordinates(shapely.point_on_surface(near[shapely.area(near) > 0])))
    return places(found[shapely.contains_xy(walk, found.real, found.imag)])


def _excused(sight: Sight, ground: Ground, unseen: list[Area], eyes: Viewpoints, radius: float) -> list[Area]:
    """Each place sees a sliver of its own through a gap that is too narrow to pass. Only the best few count."""
    if not sight.level.is_flat or not radius:
        return unseen
    touched = ground.level.layers[0].walk.buffer(radius * 1.01, join_style="mitre", mitre_limit=1.5)
    beyond = shapely.MultiPolygon(
        [part for part in polygons_of(sight.level.floor - touched) if part.intersects(unseen[0])]
    )
    left = sight.of([beyond])
    if left.complete:
        return unseen
    samples = points_over(left, min(left.total_area / (radius / 3) ** 2, _MOST_SAMPLES))
    best = _most_seeing(sightlines(sight.mesh, samples, eyes).astype(float))
    return [sight.areas(left.after(eyes.among(best)))[0] | unseen[0]]


def _most_seeing(seen_by: Floats) -> Ints:
    """Greedily, for as long as one adds several samples."""
    unseen, chosen = np.ones(seen_by.shape[0]), []
    while (gains := unseen @ seen_by).max(initial=0) > 2:
        chosen.append(int(gains.argmax()))
        unseen[seen_by[:, [chosen[-1]]].nonzero()[0]] = 0
    return np.array(chosen, np.intp)
