"""The outline of an SVG shape, as runs of points in its own coordinates."""

import math
import re
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import svgelements

from ...arrays import Floats
from ...xml_files import local_name
from .cascade import Style
from .viewports import NUMBER, ViewRect, length

SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
_MOST_STEPS = 256


def runs_of(element: Element, style: Style, view: ViewRect, tolerance: float) -> list[Floats]:
    """One for each subpath. Curves keep within `tolerance`."""
    kind = local_name(element)
    if kind == "line":
        ends = (length(element.get(f"{axis}{end}"), view[2 + "xy".index(axis)]) for end in "12" for axis in "xy")
        return [np.reshape(list(ends), (2, 2))]
    if kind in ("polyline", "polygon"):
        numbers = np.array(re.findall(NUMBER, element.get("points", "")), float)
        points = numbers[: len(numbers) // 2 * 2].reshape(-1, 2)
        return [np.concatenate([points, points[:1]]) if kind == "polygon" else points] if len(points) > 1 else []
    if kind == "path":
        return _flattened(svgelements.Path(element.get("d", "")).segments(), tolerance)
    shape = _rectangle(style, view) if kind == "rect" else _ellipse(kind, style, view)
    return [] if shape is None else _flattened(shape.segments(), tolerance)


def _rectangle(style: Style, view: ViewRect) -> Any:
    x, width = (length(style.get(name), view.width) for name in ("x", "width"))
    y, height = (length(style.get(name), view.height) for name in ("y", "height"))
    if width <= 0 or height <= 0:
        return None
    return svgelements.Rect(x, y, width, height, *_radii(style, view))


def _ellipse(kind: str, style: Style, view: ViewRect) -> Any:
    radii = (length(style.get("r"), view.diagonal),) * 2 if kind == "circle" else _radii(style, view)
    if min(radii) <= 0:
        return None
    return svgelements.Ellipse(length(style.get("cx"), view.width), length(style.get("cy"), view.height), *radii)


def _radii(style: Style, view: ViewRect) -> tuple[float, ...]:
    """One that is not given is the same as the other."""
    across = length(style.get("rx"), view.width, -1)
    down = length(style.get("ry"), view.height, across)
    return max(across if across >= 0 else down, 0), max(down, 0)


def _flattened(segments: list[Any], tolerance: float) -> list[Floats]:
    runs: list[list[Any]] = []
    is_closed = False
    for segment in segments:
        if is_closed and not isinstance(segment, svgelements.Move):
            # What follows a closed subpath begins a new one at the same point.
            runs.append([runs[-1][-1]])
        is_closed = isinstance(segment, svgelements.Close)
        if isinstance(segment, svgelements.Move) or not runs:
            runs.append([])
        elif isinstance(segment, svgelements.Curve):
            runs[-1] += list(_inner_points(segment, tolerance))
        runs[-1].append(tuple(segment.end))
    return [np.array(run, float) for run in runs if len(run) > 1]


def _inner_points(curve: Any, tolerance: float) -> Floats:
    probes = np.asarray(curve.npoint(np.linspace(0, 1, 9)))
    # A chord strays from its curve by an eighth of the second difference.
    bulge = np.linalg.norm(np.diff(probes, 2, axis=0), axis=1).max() / 8
    steps = min(max(1, math.ceil(8 * math.sqrt(bulge / tolerance))), _MOST_STEPS)
    return np.asarray(curve.npoint(np.linspace(0, 1, steps + 1)))[1:-1]
