"""The marks on an architect's drawing that look like walls and are not."""

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage

from ...arrays import as_points, cross
from ..model import polygons_of
from ..pictures.lettering import without_lettering
from .marks import SvgMark

# Shares of the drawing's longer side.
_WIDEST_DOOR = 0.15
_LARGEST_ICON = 0.08
_PICTURE_SIDE = 1500


def without_door_swings(marks: list[SvgMark], size: float) -> tuple[list[SvgMark], int]:
    """Drop each quarter circle whose radius is drawn as a door leaf, and that leaf; also count them."""
    strokes = [index for index, mark in enumerate(marks) if mark.line is not None]
    index = shapely.STRtree([marks[stroke].line for stroke in strokes])
    dropped: set[int] = set()
    doors = 0
    for stroke in strokes:
        points = as_points(shapely.get_coordinates(marks[stroke].line))
        # The leaf may be drawn in the same stroke, at either end or both.
        for arc in (points, points[1:], points[:-1], points[1:-1], points[:-2], points[2:]):
            hinge = _hinge(arc)
            if hinge is None or abs(arc[0] - hinge) > _WIDEST_DOOR * size:
                continue
            leaves = [leaf for end in (arc[0], arc[-1]) for leaf in _along(index, hinge, end)]
            if leaves or len(arc) < len(points):
                dropped.update([stroke, *(strokes[leaf] for leaf in leaves)])
                doors += 1
                break
    return [mark for number, mark in enumerate(marks) if number not in dropped], doors


def _hinge(arc: np.ndarray) -> complex | None:
    """The centre of points that sweep about a quarter of a circle."""
    if len(arc) < 4:
        return None
    middle, end = arc[len(arc) // 2] - arc[0], arc[-1] - arc[0]
    if not cross(middle, end):
        return None
    hinge = arc[0] + 1j * (middle * abs(end) ** 2 - end * abs(middle) ** 2) / (2 * cross(middle, end))
    spokes = arc - hinge
    if np.ptp(np.abs(spokes)) > 0.1 * abs(spokes[0]):
        return None
    turns = np.angle(spokes[1:] / spokes[:-1], deg=True)
    return complex(hinge) if 55 < abs(turns.sum()) < 115 and np.abs(turns).max() < 40 else None


def _along(index: shapely.STRtree, hinge: complex, end: complex) -> list[int]:
    """The strokes that run from the hinge to the end, and no farther."""
    radius = abs(end - hinge)
    strip = shapely.LineString([(hinge.real, hinge.imag), (end.real, end.imag)]).buffer(0.2 * radius)
    found = index.query(strip, "contains")
    return found[shapely.length(index.geometries[found]) > 0.7 * radius].tolist()


def without_words(walls: shapely.Geometry, size: float) -> tuple[shapely.Geometry, int]:
    """Drop text that was turned into outlines; also count its words. It is found as it is in a picture."""
    parts = np.array(polygons_of(walls), object)
    if not len(_small(parts, size)):
        return walls, 0
    corner = np.array(walls.bounds[:2])
    zoom = _PICTURE_SIDE / size
    picture = Image.new("1", (_PICTURE_SIDE + 2,) * 2, 1)
    pen = ImageDraw.Draw(picture)
    # What lies in another's hole is drawn after it.
    for part in sorted(parts, key=lambda part: -part.envelope.area):
        for ring, tone in ((part.exterior, 0), *((hole, 1) for hole in part.interiors)):
            pen.polygon(((shapely.get_coordinates(ring) - corner) * zoom).ravel().tolist(), tone)
    floor = np.asarray(picture).astype(bool)
    cleared, words = without_lettering(floor)
    if not words:
        return walls, 0
    inner_points = shapely.get_coordinates(shapely.point_on_surface(parts))
    columns, rows = ((inner_points - corner) * zoom).astype(int).clip(0, _PICTURE_SIDE).T
    is_wiped = ndimage.maximum_filter(cleared & ~floor, 3)[rows, columns]
    return shapely.MultiPolygon(list(parts[~is_wiped])), words


def without_icons(walls: shapely.Geometry, size: float) -> tuple[shapely.Geometry, int]:
    """Drop small free-standing marks that are too intricate to be columns; also count them."""
    parts = np.array(polygons_of(walls), object)
    # The strokes of one icon nearly touch.
    groups = shapely.get_parts(shapely.union_all(shapely.buffer(shapely.convex_hull(_small(parts, size)), size / 400)))
    group, part = shapely.STRtree(parts).query(groups, "contains")
    kept, icons = np.ones(len(parts), bool), 0
    for members in np.split(part, np.flatnonzero(np.diff(group)) + 1):
        shape = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts[members])))
        corners = shapely.get_num_coordinates(shape)
        if corners > 16 and shape.area < 0.9 * shape.convex_hull.area:
            kept[members] = False
            icons += 1
    return shapely.MultiPolygon(list(parts[kept])), icons


def _small(parts: np.ndarray, size: float) -> np.ndarray:
    bounds = shapely.bounds(parts).reshape(-1, 4)
    return parts[(bounds[:, 2:] - bounds[:, :2]).max(axis=1) < _LARGEST_ICON * size]
