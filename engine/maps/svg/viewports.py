"""SVG's lengths and coordinate systems. A transform is a (3, 3) matrix, and y runs down."""

import math
import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import svgelements

from ...arrays import Floats
from .cascade import Style

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LENGTH = re.compile(rf"({NUMBER})\s*([a-z%]*)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6}
_PIXELS |= {"em": 16, "rem": 16, "ex": 8}
_SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
_ALIGNMENTS = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


class ViewRect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def diagonal(self) -> float:
        """What a percentage is of, when a length runs neither across nor down."""
        return math.hypot(self.width, self.height) / math.sqrt(2)

    @property
    def polygon(self) -> shapely.Polygon:
        return shapely.box(self.x, self.y, self.x + self.width, self.y + self.height)

    @property
    def from_unit_square(self) -> Floats:
        return np.array([[self.width, 0, self.x], [0, self.height, self.y], [0, 0, 1]], float)


def length(text: str | None, whole: float, default: float = 0.0) -> float:
    """In the drawing's units. A percentage is of `whole`."""
    if text is None or text.strip() in ("", "auto", "none"):
        return default
    found = _LENGTH.fullmatch(text.strip().lower())
    if not found or found[2] not in (*_PIXELS, "%"):
        raise ValueError(f"the length {text[:30]!r}")
    return float(found[1]) * (whole / 100 if found[2] == "%" else _PIXELS[found[2]])


def view_box_of(element: Element) -> ViewRect | None:
    numbers = [float(number) for number in re.findall(NUMBER, element.get("viewBox", ""))]
    return ViewRect(*numbers) if len(numbers) == 4 and min(numbers[2:]) > 0 else None


def fitted(view: ViewRect, port: ViewRect, aspect: str) -> Floats:
    """From a viewBox into its viewport, by its `preserveAspectRatio`."""
    scales = np.array([port.width / view.width, port.height / view.height])
    if "none" not in aspect:
        scales[:] = scales.max() if "slice" in aspect else scales.min()
    found = re.search(r"x(Min|Mid|Max)Y(Min|Mid|Max)", aspect)
    shares = np.array([_ALIGNMENTS[side] for side in (found.groups() if found else ("Mid", "Mid"))])
    spare = np.array(port[2:]) - scales * view[2:]
    x, y = np.array(port[:2]) + shares * spare - scales * view[:2]
    return ViewRect(x, y, *scales).from_unit_square


def translation(x: float, y: float) -> Floats:
    return ViewRect(x, y, 1, 1).from_unit_square


def transform_of(style: Style, reference: ViewRect) -> Floats:
    """An element's own, about its `transform-origin` in the box of `reference`."""
    words = style["transform-origin"].lower().split()
    across, down = [*words, "center"][:2]
    if across in ("top", "bottom") or down in ("left", "right"):
        across, down = down, across
    x = reference.x + length(_SIDES.get(across, across), reference.width)
    y = reference.y + length(_SIDES.get(down, down), reference.height)
    return translation(x, y) @ _parsed(style["transform"]) @ translation(-x, -y)


@lru_cache(4096)
def _parsed(transform: str) -> Floats:
    matrix = svgelements.Matrix(transform).render(ppi=_PIXELS["in"])
    return np.array([[matrix.a, matrix.c, float(matrix.e)], [matrix.b, matrix.d, float(matrix.f)], [0, 0, 1]], float)


def moved(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def moved_shape(shape: shapely.Geometry, matrix: Floats) -> shapely.Geometry:
    """Rounding may make a sliver cross itself."""
    result = shapely.transform(shape, lambda points: moved(points, matrix))
    return result if result.is_valid else shapely.make_valid(result, method="structure", keep_collapsed=False)
