"""Telling a building's inside from the paper around it, even when its front door stands open."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from ..arrays import Floats, Ints, Mask, as_points
from ..notes import Note
from .model import corner_count, polygons_of
from .reading import Reading, largest_first

# Shares of the area that the walls span, or of its square root.
_WIDEST_DOOR = 0.35
_SMALLEST_INSIDE = 0.2
_DOOR_COST = 0.15
# A row of posts is not a building: at most this share of its outline may be doorway.
_MOST_DOORWAY = 0.3
_MOST_CORNERS = 30_000


def inside_first(enclosed: list[shapely.Polygon], outside: list[shapely.Polygon], page: shapely.Polygon) -> Reading:
    """Rank the open areas of a page. `outside` are those that reach its edge."""
    walls = page.difference(shapely.MultiPolygon(outside))
    span = walls.convex_hull.area
    notes = []
    if outside and max(shapely.area(enclosed), default=0) < span / 2:
        room = _behind_doors(walls, span)
        if room is not None:
            enclosed = [*enclosed, room]
            outside = [part for area in outside for part in polygons_of(area.difference(room))]
            outside = [area for area in outside if area.area > 1e-6 * span]
            if room is largest_first(enclosed)[0]:
                notes.append(Note("closed-outer-wall", "Closed the openings in the outer wall."))
    if not enclosed or sum(shapely.area(enclosed)) < _SMALLEST_INSIDE * span:
        return Reading(largest_first(enclosed + outside), notes)
    inside = unframed(enclosed, page)
    return Reading(inside.areas, notes + inside.notes, paper=inside.paper + outside)


def unframed(areas: list[shapely.Polygon], page: shapely.Polygon) -> Reading:
    """Rank areas by size, unless the largest is just the paper between a sheet's frame and the level."""
    areas = largest_first(areas)
    if len(areas) > 1:
        sheet, level = shapely.Polygon(areas[0].exterior), areas[1]
        framed = sheet.area > max(0.75 * page.area, 0.98 * sheet.envelope.area) and sheet.contains(level)
        if framed and level.area > 0.15 * sheet.area and corner_count(level) > 6:
            return Reading(areas[1:], [Note("enclosed", "Ignored the frame around the sheet.")], paper=areas[:1])
    return Reading(areas)


def _behind_doors(walls: shapely.Geometry, span: float) -> shapely.Polygon | None:
    """The largest part of the open air that can be reached only through gaps as narrow as doors."""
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
    pairs, widths = _passages(triangles)
    door_costs = np.where(widths <= _WIDEST_DOOR * size, _DOOR_COST * widths / size, np.inf)
    outdoors = shapely.intersects(triangles, air.exterior)
    indoors = _best_cut(pairs, door_costs, shapely.area(triangles) / span, outdoors)
    if not indoors.any():
        return None
    inside = largest_first(polygons_of(shapely.union_all(triangles[indoors])))[0]
    shapely.prepare(inside)
    room = shapely.contains(inside, shapely.centroid(triangles))
    doorways = widths[room[pairs].sum(axis=1) == 1].sum()
    if inside.area < _SMALLEST_INSIDE * span or doorways > _MOST_DOORWAY * inside.exterior.length:
        return None
    return shapely.simplify(inside, 1e-9 * size)


def _passages(triangles: np.ndarray) -> tuple[Ints, Floats]:
    """The pairs of triangles that share a side, and its length."""
    corners = as_points(shapely.get_coordinates(triangles)).reshape(-1, 4)
    sides = np.sort(np.stack([corners[:, :3].ravel(), corners[:, 1:].ravel()]), axis=0)
    order = np.lexsort(sides)
    shared = np.flatnonzero((sides[:, order[1:]] == sides[:, order[:-1]]).all(axis=0))
    first, second = order[shared], order[shared + 1]
    return np.stack([first // 3, second // 3], axis=1), np.abs(sides[0, first] - sides[1, first])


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
