"""A fill or a stroke as the area that it covers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ...arrays import Floats
from ..model import polygons_of
from .viewports import moved, moved_shape


@dataclass(frozen=True)
class SvgMark:
    """One fill, or one run of a stroke, in page coordinates."""

    area: shapely.Geometry
    brightness: float
    """From 0 to 1, as seen on the paper."""
    names: str
    """The ids, labels and classes of the shape and of the groups around it, in lower case."""
    layers: tuple[str, ...] = ()
    """The titles of the layers that it is in, the outermost first."""
    line: shapely.LineString | None = None
    width: float = 0.0
    clip: shapely.Geometry | None = None

    def transformed(self, matrix: Floats) -> "SvgMark":
        line = None if self.line is None else shapely.LineString(moved(shapely.get_coordinates(self.line), matrix))
        return replace(self, area=moved_shape(self.area, matrix), line=line)


def strokes(mark: SvgMark, runs: list[Floats], width: float, matrix: Floats, is_capped: bool) -> Iterator[SvgMark]:
    """A stroke is widened before it is transformed, so an uneven scale makes it wider one way than the other."""
    page_width = width * math.sqrt(abs(np.linalg.det(matrix[:2, :2])))
    for line in map(shapely.LineString, runs):
        area = line.buffer(width / 2, cap_style="square" if is_capped else "flat", join_style="mitre")
        yield replace(mark, area=area, line=line, width=page_width).transformed(matrix)


def finished(marks: list[SvgMark]) -> list[SvgMark]:
    """Those that show, each cut to its clip."""
    shown = []
    for mark in _joined([mark for mark in marks if not mark.area.is_empty]):
        area = mark.area
        if mark.clip is not None and not mark.clip.covers(area):
            area = shapely.MultiPolygon(polygons_of(area.intersection(mark.clip)))
        if not area.is_empty:
            shown.append(replace(mark, area=area, clip=None))
    return shown


def _joined(marks: list[SvgMark]) -> list[SvgMark]:
    """Fill the notch that is left where two separate strokes meet end to end."""
    open_ended = [index for index, mark in enumerate(marks) if mark.line is not None and not mark.line.is_closed]
    if not open_ended:
        return marks
    points = [shapely.get_coordinates(shapely.remove_repeated_points(marks[index].line)) for index in open_ended]
    tips = np.array([[line[:2], line[:-3:-1]] for line in points]).reshape(-1, 2, 2)
    widths = np.repeat([marks[index].width for index in open_ended], 2)
    ends = np.asarray(shapely.points(tips[:, 0]))
    end, other = shapely.STRtree(ends).query(ends, "dwithin", distance=widths / 2)
    for tip in np.unique(end[end != other]).tolist():
        mark = marks[open_ended[tip // 2]]
        # As wide as the stroke is here, which under an uneven scale is not its usual width.
        width = min(mark.width, mark.area.area / mark.line.length) if mark.line else 0
        cap = shapely.LineString(tips[tip]).buffer(width / 2, cap_style="square")
        marks[open_ended[tip // 2]] = replace(mark, area=mark.area.union(cap & ends[tip].buffer(mark.width)))
    return marks
