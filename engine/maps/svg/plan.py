"""From the marks of an SVG drawing to areas of floor."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import shapely

from ...arrays import as_points
from ...model.plan import Gap
from ...notes import Note
from ...words import plural
from ..enclosure import inside_first
from ..model import polygons_of
from ..reading import PlanSymbols, Reading, largest_first
from ..repair import outline_of, repair
from ..settings import MapSettings
from .marks import SvgMark
from .page import read_page
from .storeys import one_storey
from .symbols import without_door_swings, without_icons, without_words

_WALL_NAME = re.compile(r"(?<![a-z])walls?(?![a-z])")
_WINDOW_NAME = re.compile(r"(?<![a-z])windows?(?![a-z])")
# Marks this close in brightness to the strongest are the same ink.
_INK_RANGE = 0.3


def read_svg(path: Path, settings: MapSettings) -> Reading:
    drawn = read_page(path, settings.tolerance, settings.layer)
    marks, notes = one_storey(drawn, settings.layer)
    notes += drawn.notes
    page, paper = drawn.outline, drawn.paper
    while len(marks) > 1 and marks[0].line is None and marks[0].area.intersection(page).area > 0.98 * page.area:
        paper = marks.pop(0).brightness
    if not marks:
        return Reading([])
    size = _longer_side(shapely.total_bounds([mark.area for mark in marks]))
    level = _ink_level(marks, paper, size) if settings.threshold is None else settings.threshold

    def is_ink(mark: SvgMark) -> bool:
        return mark.brightness <= level if paper >= 0.5 else mark.brightness > level

    named = [mark for mark in marks if _WALL_NAME.search(mark.names)]
    if settings.floor == "opaque":
        reading = Reading(polygons_of(shapely.union_all([mark.area for mark in marks])))
    elif settings.floor == "auto" and named and _spans(named, size):
        notes.append(Note("named-walls", "Took the shapes named as walls, and no others."))
        walls = [(mark, _is_named_wall(mark, is_ink(mark), paper)) for mark in named]
        reading = _between(_painted(walls), page, size)
    else:
        inked = [(mark, settings.floor == "transparent" or is_ink(mark)) for mark in marks]
        if settings.threshold is None:
            inked = _with_grey_partitions(inked, paper, size)
        if faint := sum(mark.line is not None and not ink for mark, ink in inked):
            notes.append(
                Note("ignored-faint-lines", f"Ignored {plural(faint, 'faint line')}; set a threshold to keep them.")
            )
        reading = _from_ink(inked, page, size, paper, settings)

    smallest = settings.smallest_feature or 0
    areas = [
        part
        for area in reading.areas
        if area.area > max(smallest**2, (size / 1000) ** 2)
        for part in repair([outline_of(_tidied(area, smallest, size))]).areas
    ]
    symbols = PlanSymbols((*reading.symbols.outer, *_named_windows(marks, size)))
    return Reading(areas, notes + reading.notes, paper=reading.paper, symbols=symbols)


def _named_windows(marks: list[SvgMark], size: float) -> Iterator[Gap]:
    """Each group of touching shapes that are named as windows, if it is long and thin."""
    drawn = shapely.union_all([mark.area for mark in marks if _WINDOW_NAME.search(mark.names)])
    for part in polygons_of(drawn.buffer(size / 2000)):
        corners = as_points(shapely.get_coordinates(shapely.oriented_envelope(part)))
        short, long = sorted(np.diff(corners[:3]).tolist(), key=abs)
        if abs(long) > 2 * abs(short):
            middle = complex(corners[:4].mean())
            yield Gap.between("window", middle - long / 2, middle + long / 2, abs(short))


def _is_named_wall(mark: SvgMark, is_ink: bool, paper: float) -> bool:
    """Among the walls, any colour is wall except the paper's, which cuts a doorway, and a room's tint."""
    return is_ink or (abs(mark.brightness - paper) > 0.02 and (mark.line is not None or not _is_broad(mark.area)))


def _with_grey_partitions(inked: list[tuple[SvgMark, bool]], paper: float, size: float) -> list[tuple[SvgMark, bool]]:
    """A grey stroke is a wall too, if it is long and about as heavy as those of the walls."""
    strokes = [mark for mark, is_ink in inked if is_ink and mark.line is not None]
    if not strokes:
        return inked
    weight = max(strokes, key=lambda mark: mark.area.area).width

    def is_partition(mark: SvgMark) -> bool:
        return mark.width >= weight / 2 and abs(mark.brightness - paper) > 0.35 and mark.area.length > size / 5

    return [(mark, is_ink or is_partition(mark)) for mark, is_ink in inked]


def _from_ink(
    inked: list[tuple[SvgMark, bool]], page: shapely.Polygon, size: float, paper: float, settings: MapSettings
) -> Reading:
    ink = _painted(inked)
    if settings.floor == ("dark" if paper >= 0.5 else "light") or (
        settings.floor == "auto" and _is_silhouette(ink, light=paper < 0.5)
    ):
        return Reading(largest_first(polygons_of(ink)))
    if settings.keep_symbols or ink.is_empty:
        return _between(ink, page, size)

    notes = []
    kept, doors = without_door_swings([mark for mark, is_ink in inked if is_ink], size)
    if doors:
        remaining = set(map(id, kept))
        inked = [(mark, is_ink) for mark, is_ink in inked if not is_ink or id(mark) in remaining]
        ink = _painted(inked)
        notes.append(Note("opened-doors", f"Opened {plural(doors, 'door')}."))
    ink, words = without_words(ink, size)
    if words:
        notes.append(Note("ignored-labels", f"Ignored {plural(words, 'label')}."))
    ink, icons = without_icons(ink, size)
    reading = _between(ink, page, size)

    # Beside solid walls, hairlines are windows, sills and fittings. They still bound the building.
    fills = _painted([(mark, is_ink) for mark, is_ink in inked if mark.line is None])
    main_wall = max(polygons_of(fills), key=lambda part: part.length, default=None)
    thickness = 2 * main_wall.area / main_wall.length if main_wall else 0
    heavy = [(mark, is_ink) for mark, is_ink in inked if mark.line is None or mark.width > thickness / 3]
    if len(heavy) < len(inked) and _is_frame(fills, reading.areas):
        edge = _surround(page, ink).exterior
        rooms = [area for area in reading.areas if area.distance(edge) > size / 1e6]
        drawn = polygons_of(shapely.union_all([*rooms, ink.buffer(size * 1e-6, join_style="mitre")]))
        building = shapely.union_all([shapely.Polygon(part.exterior) for part in drawn])
        walls, icons = without_icons(_without_slivers(without_words(_painted(heavy), size)[0], thickness / 3), size)
        open_floor = _without_slivers(building.difference(walls), thickness / 2)
        reading = Reading(largest_first(polygons_of(open_floor)), reading.notes, symbols=reading.symbols)
        notes.append(Note("ignored-thin-lines", "Ignored thin lines among the solid walls."))
    if icons:
        notes.append(Note("ignored-icons", f"Ignored {plural(icons, 'icon')}."))
    return replace(reading, notes=notes + reading.notes)


def _ink_level(marks: list[SvgMark], paper: float, size: float) -> float:
    """The brightness up to which marks are ink: that of the strongest ones which span the drawing."""
    sign = 1 if paper >= 0.5 else -1
    for strength in sorted({sign * mark.brightness for mark in marks}):
        level = min(strength + _INK_RANGE, (strength + sign * paper) / 2)
        if _spans([mark for mark in marks if sign * mark.brightness <= level], size):
            break
    return sign * level


def _spans(marks: list[SvgMark], size: float) -> bool:
    return _longer_side(shapely.total_bounds([mark.area for mark in marks])) > 0.4 * size


def _longer_side(bounds: np.ndarray) -> float:
    return float((bounds[2:] - bounds[:2]).max())


def _painted(inked: list[tuple[SvgMark, bool]]) -> shapely.Geometry:
    """The ink left showing. Light fills and white strokes rub it out, as they do to make a doorway."""
    showing: shapely.Geometry = shapely.Polygon()
    effective = [pair for pair in inked if pair[1] or pair[0].line is None or pair[0].brightness > 0.99]
    for is_ink, run in groupby(effective, key=lambda pair: pair[1]):
        layer = shapely.union_all([mark.area for mark, _ in run])
        showing = showing.union(layer) if is_ink else showing.difference(layer)
    return showing


def _is_broad(shape: shapely.Geometry) -> bool:
    return shape.area > 0.3 * shape.convex_hull.area


def _is_silhouette(ink: shapely.Geometry, light: bool) -> bool:
    """Whether the ink is the floor itself: thick, with no room inside it that is large beside itself."""
    if ink.is_empty:
        return False
    body = largest_first(polygons_of(ink))[0]
    largest_hole = max((shapely.Polygon(hole).area for hole in body.interiors), default=0)
    thick = 2 * body.area / body.length > 0.03 * _longer_side(np.array(ink.bounds))
    spans = body.envelope.area > 0.3 * ink.envelope.area
    return (
        thick and spans and body.area > ink.area / 3 and (light or largest_hole < 0.35 * body.area) and _is_broad(body)
    )


def _is_frame(fills: shapely.Geometry, areas: list[shapely.Polygon]) -> bool:
    """Whether filled shapes are the walls of this building, and not just its columns."""
    return (
        bool(areas)
        and fills.length > 1.2 * fills.convex_hull.length
        and (
            fills.convex_hull.intersection(areas[0]).area > 0.8 * areas[0].area
            and max(part.length for part in polygons_of(fills)) > 0.4 * areas[0].exterior.convex_hull.length
        )
    )


def _surround(page: shapely.Polygon, ink: shapely.Geometry) -> shapely.Polygon:
    margin = 1e-3 * page.length
    return shapely.box(*shapely.total_bounds([page, ink.envelope.buffer(margin, join_style="mitre")]))


def _between(walls: shapely.Geometry, page: shapely.Polygon, size: float) -> Reading:
    if walls.is_empty:
        return Reading([])
    page = _surround(page, walls)
    # Shapes drawn edge to edge leave cracks, through which a tour would see and walk.
    areas = polygons_of(_without_slivers(page.difference(walls), size / 1000))
    outside = [area for area in areas if area.distance(page.exterior) < size / 1e6]
    enclosed = [area for area in areas if area.distance(page.exterior) >= size / 1e6]
    return inside_first(enclosed, outside, shapely.box(*shapely.total_bounds(areas)) if areas else page)


def _without_slivers(shape: shapely.Geometry, width: float) -> shapely.Geometry:
    return shape.buffer(-width / 2, join_style="mitre").buffer(width / 2, join_style="mitre")


def _tidied(area: shapely.Polygon, smallest: float, size: float) -> shapely.Polygon:
    holes = [hole for hole in area.interiors if shapely.Polygon(hole).area >= smallest**2]
    return shapely.simplify(shapely.Polygon(area.exterior, holes), size / 5000)
