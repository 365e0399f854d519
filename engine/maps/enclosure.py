"""Telling a building's inside from the paper around it, even when its front door stands open."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from ..arrays import Floats, Ints, Mask, Points, as_pairs, as_points, cross
from ..model.plan import Gap
from ..notes import Note
from .model import corner_count, polygons_of
from .reading import PlanSymbols, Reading, largest_first

# Shares of the area that the walls span, or of its square root.
_WIDEST_DOOR = 0.35
_NARROWEST_DOOR = 0.01
_SMALLEST_INSIDE = 0.2
_SMALLEST_ANNEX = 0.02
_DOOR_COST = 0.15
_WINDOW_COST = 0.01
_SLANT_COST = 3
# A row of posts is not a building: at most this share of its outline may be doorway.
_MOST_DOORWAY = 0.3
_MOST_WINDOW = 0.6
"""The most length of windows, for each length of wall."""
_MOST_CORNERS = 30_000

AreDrawn = Callable[[Points], Mask]
"""For (N, 2) ends of gaps, whether the plan has a line across each, as it has for a window."""


def inside_first(enclosed: list[shapely.Polygon], outside: list[shapely.Polygon], page: shapely.Polygon) -> Reading:
    """Rank the open areas of a page. `outside` are those that reach its edge."""
    walls = page.difference(shapely.MultiPolygon(outside))
    span = walls.convex_hull.area
    notes = []
    symbols = PlanSymbols()
    is_open = outside and max(shapely.area(enclosed), default=0) < span / 2
    if is_open and (indoors := _behind_doors(walls, span)):
        room, enclosed = indoors[0], [*enclosed, *indoors]
        outside = [part for area in outside for part in polygons_of(area.difference(shapely.union_all(indoors)))]
        outside = [area for area in outside if area.area > 1e-6 * span]
        if room is largest_first(enclosed)[0]:
            notes.append(Note("closed-outer-wall", "Closed the openings in the outer wall."))
            symbols = PlanSymbols(tuple(_open_sides(room, walls, span)))
    if not enclosed or sum(shapely.area(enclosed)) < _SMALLEST_INSIDE * span:
        return Reading(largest_first(enclosed + outside), notes)
    inside = unframed(enclosed, page)
    return Reading(inside.areas, notes + inside.notes, paper=inside.paper + outside, symbols=symbols)


def _open_sides(room: shapely.Polygon, walls: shapely.Geometry, span: float) -> Iterator[Gap]:
    """Where its outline runs along no wall."""
    corners = as_points(shapely.get_coordinates(room.exterior))
    middles = shapely.points(as_pairs((corners[:-1] + corners[1:]) / 2))
    for side in np.flatnonzero(~shapely.dwithin(walls, middles, _NARROWEST_DOOR / 2 * span**0.5)).tolist():
        yield Gap.between("door", complex(corners[side]), complex(corners[side + 1]))


def unframed(areas: list[shapely.Polygon], page: shapely.Polygon) -> Reading:
    """Rank areas by size, unless the largest is just the paper between a sheet's frame and the level."""
    areas = largest_first(areas)
    if len(areas) > 1:
        sheet, level = shapely.Polygon(areas[0].exterior), areas[1]
        framed = sheet.area > max(0.75 * page.area, 0.98 * sheet.envelope.area) and sheet.contains(level)
        if framed and level.area > 0.15 * sheet.area and corner_count(level) > 6:
            return Reading(areas[1:], [Note("enclosed", "Ignored the frame around the sheet.")], paper=areas[:1])
    return Reading(areas)


def outer_openings(walls: shapely.Geometry, are_drawn: AreDrawn) -> list[tuple[complex, complex]]:
    """The windows and open doors of a building, each as its two ends, with the inside to the left."""
    cut = _cut_at_doors(walls, walls.convex_hull.area, are_drawn)
    if cut is None:
        return []
    openings = []
    is_opening = cut.indoors[cut.pairs].sum(axis=1) == 1
    for pair, (first, second) in zip(cut.pairs[is_opening], cut.sides[is_opening].tolist(), strict=True):
        inner = complex(*cut.triangles[pair[cut.indoors[pair]][0]].centroid.coords[0])
        openings.append((first, second) if cross(second - first, inner - first) > 0 else (second, first))
    doorways = sum(abs(second - first) for first, second in openings)
    return openings if doorways < _MOST_WINDOW * walls.length / 2 else []


def _behind_doors(walls: shapely.Geometry, span: float) -> list[shapely.Polygon]:
    """The parts of the open air that can be reached only through gaps as narrow as doors, the largest first."""
    cut = _cut_at_doors(walls, span)
    if cut is None:
        return []

    def is_walled(part: shapely.Polygon) -> bool:
        shapely.prepare(part)
        room = shapely.contains(part, shapely.centroid(cut.triangles))
        doorways = np.abs(np.diff(cut.sides[room[cut.pairs].sum(axis=1) == 1])).sum()
        return bool(doorways <= _MOST_DOORWAY * part.exterior.length)

    inside, *others = largest_first(polygons_of(shapely.union_all(cut.triangles[cut.indoors])))
    if inside.area < _SMALLEST_INSIDE * span or not is_walled(inside):
        return []
    # A garage or a shop may have no door but its own front door.
    annexes = [part for part in others if part.area > _SMALLEST_ANNEX * span and is_walled(part)]
    return [shapely.simplify(part, 1e-9 * span**0.5) for part in (inside, *annexes)]


class _Cut(NamedTuple):
    """The open air as triangles. `pairs` (N, 2) of them share the `sides` (N, 2) between these points."""

    triangles: np.ndarray
    pairs: Ints
    sides: Points
    indoors: Mask


def _cut_at_doors(walls: shapely.Geometry, span: float, are_drawn: AreDrawn | None = None) -> _Cut | None:
    """None if no air is indoors."""
    size = span**0.5
    if not size:
        return None
    margin = shapely.box(*walls.bounds).buffer(size, join_style="mitre")
    # Points along the walls give a doorway something to reach for, straight across.
    air = largest_first(polygons_of(margin.difference(walls)))[0]
    if corner_count(air) > _MOST_CORNERS:
        return None
    air = shapely.Polygon(air.exterior, [shapely.segmentize(hole, size / 30) for hole in air.interiors])
    if not air.is_valid:
        return None
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(air))
    pairs, sides = _passages(triangles)
    widths = np.abs(sides[:, 0] - sides[:, 1])
    # A door runs the way that the walls do. A line across a corner of the garden does not.
    costs = _DOOR_COST * widths / size * (1 + _SLANT_COST * _slants(sides[:, 1] - sides[:, 0], walls))
    if are_drawn:
        costs = np.where(are_drawn(sides), _WINDOW_COST * widths / size, costs)
    door_costs = np.where(widths <= _WIDEST_DOOR * size, costs, np.inf)
    outdoors = shapely.intersects(triangles, air.exterior)
    indoors = _best_cut(pairs, door_costs, shapely.area(triangles) / span, outdoors)
    return _Cut(triangles, pairs, sides, indoors) if indoors.any() else None


def _slants(vectors: Points, walls: shapely.Geometry) -> Floats:
    """From 0, along or across the main direction of the walls, to 1. Less where the walls have no main direction."""
    rings = shapely.get_rings(np.array(polygons_of(walls), object))
    edges = np.concatenate([np.diff(as_points(shapely.get_coordinates(ring))) for ring in rings])
    # Four times its angle is the same for a wall and for those at right angles to it.
    main = (np.abs(edges) * np.exp(4j * np.angle(edges))).sum() / np.abs(edges).sum()
    return np.abs(np.sin(2 * np.angle(vectors) - np.angle(main) / 2)) * abs(main)


def _passages(triangles: np.ndarray) -> tuple[Ints, Points]:
    """The pairs of triangles that share a side, and its two ends."""
    corners = as_points(shapely.get_coordinates(triangles)).reshape(-1, 4)
    sides = np.sort(np.stack([corners[:, :3].ravel(), corners[:, 1:].ravel()]), axis=0)
    order = np.lexsort(sides)
    shared = np.flatnonzero((sides[:, order[1:]] == sides[:, order[:-1]]).all(axis=0))
    first, second = order[shared], order[shared + 1]
    return np.stack([first // 3, second // 3], axis=1), sides[:, first].T


def _best_cut(pairs: Ints, door_costs: Floats, areas: Floats, outdoors: Mask) -> Mask:
    """The triangles that give the most area less the cost of the doors that shut them in: a minimum cut."""
    count = len(areas)
    source, sink, triangle = count, count + 1, np.arange(count)
    tails = np.concatenate([pairs[:, 0], pairs[:, 1], np.full(count, source), triangle[outdoors]])
    heads = np.concatenate([pairs[:, 1], pairs[:, 0], triangle, np.full(outdoors.sum(), sink)])
    worth = np.concatenate([door_costs, door_costs, areas * ~outdoors, np.full(outdoors.sum(), np.inf)])
    capacities = np.ceil(np.minimum(worth, 100) * 1e6).astype(np.int32)
    network = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(count + 2,) * 2)
    spare = network - maximum_flow(network, source, sink).flow
    return np.isin(triangle, breadth_first_order(spare > 0, source, return_predecessors=False))
