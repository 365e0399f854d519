"""The visible fills and strokes of an SVG file, in the order they are painted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import svgelements as svg

from ...arrays import Floats
from ...errors import InputError
from ..linework import filled
from ..repair import check_coordinates
from .document import prepared

_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"


@dataclass(frozen=True)
class SvgMark:
    """One fill, or one run of a stroke, in page coordinates with y up."""

    area: shapely.Geometry
    brightness: float
    names: str
    """The ids and labels of the shape and of the groups around it, in lower case."""
    line: shapely.LineString | None = None
    width: float = 0.0


def read_marks(path: Path, tolerance: float | None) -> tuple[list[SvgMark], shapely.Polygon]:
    """The marks and the page, in the units of the drawing's viewBox. Curves keep within `tolerance`."""
    try:
        drawing = svg.SVG.parse(prepared(path), reify=False, on_error="raise")
        shapes = list(_shapes(drawing, ""))
        width, height = float(drawing.width), float(drawing.height)
        runs = [_runs(shape, tolerance or max(width, height) / 2000) for shape, _ in shapes]
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError):
        raise InputError(f"{path.name} has a malformed shape or transform; save it again as plain SVG.") from None
    points = np.concatenate([np.empty((0, 2)), *(run for shape in runs for run in shape)])
    check_coordinates(points)
    if "height" not in drawing.values and len(points):
        width, height = points.max(axis=0)
    marks = [
        mark
        for (shape, names), lines in zip(shapes, runs, strict=True)
        for mark in _paint(shape, names, [line * [1, -1] + [0, height] for line in lines])
    ]
    return _joined([mark for mark in marks if not mark.area.is_empty]), shapely.box(0, 0, width, height)


def _shapes(node: Any, names: str) -> Iterator[tuple[Any, str]]:
    own = node.values.get("attributes", {})
    names = f"{names} {own.get('id', '')} {own.get(_LABEL, '')} {own.get('class', '')}".lower()
    if _number(node.values.get("opacity")) < 0.25:
        return
    if isinstance(node, svg.Shape):
        if node.values.get("visibility") not in ("hidden", "collapse"):
            yield node, names
    elif isinstance(node, (svg.Group, svg.Use)):
        for child in node:
            if isinstance(child, (svg.Shape, svg.Group, svg.Use)):
                yield from _shapes(child, names)


def _number(text: str | None) -> float:
    return 1.0 if text in (None, "inherit") else float(svg.Length(text).value(relative_length=1))


def _runs(shape: Any, tolerance: float) -> list[Floats]:
    """Each subpath as points. They are transformed last, because a skewed arc is no longer an arc."""
    matrix = shape.transform
    linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
    stretch = np.linalg.norm(linear, 2)
    runs: list[list[Any]] = []
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svg.Move) or not runs:
            runs.append([tuple(segment.end)])
        elif isinstance(segment, svg.Curve):
            probes = np.asarray(segment.npoint(np.linspace(0, 1, 9)))
            # A chord strays from its curve by an eighth of the second difference.
            bulge = stretch * np.linalg.norm(np.diff(probes, 2, axis=0), axis=1).max() / 8
            steps = min(max(1, math.ceil(8 * math.sqrt(bulge / tolerance))), 256)
            runs[-1] += [*np.asarray(segment.npoint(np.linspace(0, 1, steps + 1)))[1:-1], tuple(segment.end)]
        else:
            runs[-1].append(tuple(segment.end))
    return [np.array(run, float) @ linear + [float(matrix.e), float(matrix.f)] for run in runs if len(run) > 1]


def _paint(shape: Any, names: str, runs: list[Floats]) -> Iterator[SvgMark]:
    if (brightness := _brightness(shape, "fill")) is not None:
        faces = filled(runs, even_odd=shape.values.get("fill-rule") == "evenodd")
        yield SvgMark(shapely.union_all(faces), brightness, names)
    dashed = shape.values.get("stroke-dasharray", "none") not in ("none", "0", "")
    if not dashed and (brightness := _brightness(shape, "stroke")) is not None:
        width = float(shape.implicit_stroke_width)
        cap: Any = "square" if shape.values.get("stroke-linecap") in ("round", "square") else "flat"
        for line in map(shapely.LineString, runs):
            area = line.buffer(width / 2, cap_style=cap, join_style="mitre")
            yield SvgMark(area, brightness, names, line, width)


def _joined(marks: list[SvgMark]) -> list[SvgMark]:
    """Fill the notch that is left where two separate strokes meet end to end."""
    strokes = [index for index, mark in enumerate(marks) if mark.line is not None and not mark.line.is_closed]
    if not strokes:
        return marks
    points = [shapely.get_coordinates(shapely.remove_repeated_points(marks[index].line)) for index in strokes]
    tips = np.array([[line[:2], line[:-3:-1]] for line in points]).reshape(-1, 2, 2)
    widths = np.repeat([marks[index].width for index in strokes], 2)
    ends = np.asarray(shapely.points(tips[:, 0]))
    end, other = shapely.STRtree(ends).query(ends, "dwithin", distance=widths / 2)
    for tip in np.unique(end[end != other]).tolist():
        mark = marks[strokes[tip // 2]]
        cap = shapely.LineString(tips[tip]).buffer(mark.width / 2, cap_style="square")
        marks[strokes[tip // 2]] = replace(mark, area=mark.area.union(cap & ends[tip].buffer(mark.width)))
    return marks


def _brightness(shape: Any, paint: str) -> float | None:
    """From 0 to 1, as seen on white paper; None where nothing is painted."""
    colour = getattr(shape, paint)
    if colour is None or colour.value is None:
        return None
    opacity = colour.opacity * _number(shape.values.get("opacity"))
    if opacity < 0.25:
        return None
    # A pattern is taken as a middle grey.
    tone = 0.6 if str(shape.values.get(paint)).startswith("url") else colour.luma
    return 1 - opacity * (1 - tone)
