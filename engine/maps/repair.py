"""Valid polygons from outlines as people draw them. A sound outline keeps its exact coordinates."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from ..arrays import Floats, as_pairs, as_points
from ..errors import InputError
from ..notes import Note
from ..words import plural
from .limits import LARGEST_COORDINATE, MAX_POINTS
from .model import polygons_of
from .reading import Reading, largest_first

Outline = Sequence[Floats]
"""An outer ring and then its holes, (N, 2) each."""

_NOTES = {
    "repeated": ("Removed {}.", "repeated point"),
    "near": ("Closed {}.", "hairline gap"),
    "flat": ("Dropped {} with no area.", "ring"),
    "tangled": ("Untangled {} that crossed or touched itself.", "ring"),
    "stray": ("Dropped {} outside the outer wall.", "hole"),
    "flush": ("Cut {} into the outer wall.", "flush or crossing hole"),
    "overlap": ("Merged {}.", "overlapping hole"),
    "joined": ("Joined {}.", "overlapping or adjacent polygon"),
    "pinched": ("Split {} where touching rings pinch the floor apart.", "polygon"),
}


def repair(outlines: Sequence[Outline], precision: float = 2.0**-52) -> Reading:
    """The floor that the outlines cover. `precision` is the relative rounding of their coordinates."""
    rings = [ring for outline in outlines for ring in outline]
    if not any(len(ring) for ring in rings):
        return Reading([])
    everything = np.concatenate(rings)
    check_coordinates(everything)
    hairline = max(1e-10 * np.ptp(everything, axis=0).max(), 4 * precision * np.abs(everything).max())

    mended: Counter[str] = Counter()
    welded = iter(_weld([_without_repeats(ring, mended) for ring in rings], hairline, mended))
    shapes = [_polygon([next(welded) for _ in outline], mended) for outline in outlines if len(outline)]
    areas = [part for shape in shapes for part in polygons_of(shape)]
    if not shapely.MultiPolygon(areas).is_valid:
        count = len(areas)
        areas = polygons_of(shapely.union_all(areas))
        mended["joined"] = count - len(areas) + 1
    notes = [
        Note(f"repaired-{kind}", text.format(plural(mended[kind], noun)))
        for kind, (text, noun) in _NOTES.items()
        if mended[kind]
    ]
    return Reading(largest_first(areas), notes)


def check_coordinates(coordinates: Floats, total: int = 0) -> None:
    """`total` is the plan's count of points, if these are only some."""
    count = max(len(coordinates), total)
    if count > MAX_POINTS:
        raise InputError(f"The plan has {count:,} points or more, past the limit of {MAX_POINTS:,}.")
    if not (np.abs(coordinates) <= LARGEST_COORDINATE).all():
        raise InputError(f"Every coordinate must be a number within ±{LARGEST_COORDINATE:.0e}.")


def outline_of(polygon: shapely.Polygon) -> Outline:
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]


def solid(polygon: shapely.Geometry) -> shapely.Geometry:
    """The valid area of a polygon whose rings may cross."""
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _without_repeats(ring: Floats, mended: Counter[str]) -> np.ndarray:
    points = as_points(ring)
    if len(points) > 1 and points[0] == points[-1]:
        points = points[:-1]
    distinct = points != np.roll(points, -1)
    mended["repeated"] += int((~distinct).sum()) if distinct.any() else 0
    return points[distinct]


def _weld(rings: list[np.ndarray], hairline: float, mended: Counter[str]) -> list[np.ndarray]:
    """Make a point that lies on a wall, or within rounding of one, a point of that wall too."""
    points = np.concatenate(rings)
    if not len(points):
        return rings
    shapes = shapely.points(as_pairs(points))
    point, other = shapely.STRtree(shapes).query(shapes, "dwithin", distance=hairline)
    leader = np.arange(len(points))
    np.minimum.at(leader, point, other)
    mended["near"] += int((points != points[leader]).sum())
    points, shapes = points[leader], shapes[leader]

    sizes = np.array([len(ring) for ring in rings])
    ends = np.cumsum(sizes)
    following = np.arange(1, len(points) + 1)
    following[ends[sizes > 0] - 1] = (ends - sizes)[sizes > 0]
    walls = np.asarray(shapely.linestrings(as_pairs(np.stack([points, points[following]], axis=1))))
    point, wall = shapely.STRtree(walls).query(shapes, "dwithin", distance=hairline)
    between = (points[point] != points[wall]) & (points[point] != points[following[wall]])
    point, wall = point[between], wall[between]
    mended["near"] += int((~shapely.intersects(shapes[point], walls[wall])).sum())

    owner = np.concatenate([np.arange(len(points)), wall])
    merged = np.concatenate([points, points[point]])
    order = np.lexsort((np.abs(merged - points[owner]), owner))
    parts = np.split(merged[order], np.searchsorted(owner[order], ends[:-1]))
    return [ring[ring != np.roll(ring, -1)] for ring in parts]


def _polygon(rings: list[np.ndarray], mended: Counter[str]) -> shapely.Geometry:
    if min(map(len, rings)) >= 3:
        drawn = shapely.Polygon(as_pairs(rings[0]), [as_pairs(ring) for ring in rings[1:]])
        if drawn.is_valid:
            return drawn
    outer, *holes = (_ring_area(ring, mended) for ring in rings)
    holes = [hole for hole in holes if not hole.is_empty]
    shapely.prepare(outer)
    inside = [hole for hole in holes if outer.intersects(hole) and not outer.touches(hole)]
    mended["stray"] += len(holes) - len(inside)
    wall = outer.boundary
    flush = sum(
        not outer.contains_properly(hole) and (not outer.covers(hole) or hole.intersection(wall).length > 0)
        for hole in inside
    )
    mended["flush"] += flush
    obstacles = shapely.union_all(inside)
    swallowed = len(polygons_of(shapely.GeometryCollection(inside))) - len(polygons_of(obstacles))
    mended["overlap"] += swallowed + 1 if swallowed > 0 else 0
    floor = outer.difference(obstacles) if inside else outer
    mended["pinched"] += not flush and len(polygons_of(floor)) > len(polygons_of(outer))
    return floor


def _ring_area(ring: np.ndarray, mended: Counter[str]) -> shapely.Geometry:
    drawn = shapely.Polygon(as_pairs(ring) if len(ring) >= 3 else None)
    area = drawn if drawn.is_valid else solid(drawn)
    if area.is_empty:
        mended["flat"] += 1
    elif area is not drawn:
        mended["tangled"] += 1
    return area
