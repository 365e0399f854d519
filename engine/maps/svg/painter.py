"""Walking an SVG document as a browser does, to find its fills and strokes in the order that they are painted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from ...arrays import Floats
from ...xml_files import local_name
from ..linework import filled
from ..repair import check_coordinates
from .cascade import Cascade, Style
from .conditions import passes_tests
from .document import SvgDocument, is_inkscape_layer, is_outlined_text, link_of, title_of
from .marks import SvgMark, finished, strokes
from .paints import Tone, is_dark_scheme, link_in, tone_of
from .shapes import SHAPES, runs_of
from .viewports import NUMBER, ViewRect, fitted, length, moved, moved_shape, transform_of, translation, view_box_of

_GROUPS = ("g", "a")
_NOT_WALLS = {"text": "text", "flowRoot": "text", "foreignObject": "text", "image": "embedded picture"}
_FAINTEST = 0.25
"""What is more transparent than this is taken not to be there."""
_PATTERN = Tone(0.6, 1)
"""A hatching is taken as a middle grey."""
_LONGEST_CHAIN = 10
"""Of gradients that take their stops from each other."""


@dataclass(frozen=True)
class Context:
    """What an element takes over from those around it."""

    style: Style
    view: ViewRect
    """What percentages are of."""
    matrix: Floats = field(default_factory=lambda: np.eye(3))
    clip: shapely.Geometry | None = None
    opacity: float = 1.0
    names: str = ""
    layers: tuple[str, ...] = ()
    depth: int = 0
    is_clip: bool = False
    """In a clip, only a shape's outline counts."""

    def within(self, area: shapely.Geometry) -> "Context":
        return replace(self, clip=area if self.clip is None else self.clip.intersection(area))


class SvgPainter:
    def __init__(self, document: SvgDocument, cascade: Cascade, tolerance: float, paper: float, shown: str) -> None:
        """A layer whose title is `shown` is painted even if it is hidden."""
        self.ignored = Counter[str]()
        """How many there were of each kind of thing that is no wall."""
        self.hidden_layers: list[str] = []
        self._document = document
        self._cascade = cascade
        self._tolerance = tolerance
        self._paper = paper
        self._shown = shown.lower()
        self._points = 0

    def marks(self, elements: Iterable[Element], context: Context) -> Iterator[SvgMark]:
        for element in elements:
            yield from self._element(element, context)

    def _element(self, element: Element, outer: Context, use: Style | None = None) -> Iterator[SvgMark]:
        """`use` is the style of the clone that shows it, if one does."""
        kind = local_name(element)
        if kind not in (*SHAPES, *_GROUPS, *_NOT_WALLS, "svg", "use", "switch") and (kind != "symbol" or use is None):
            return
        self._document.count_visit(outer.depth)
        context = self._entered(element, outer)
        if context is None:
            return
        if kind in _NOT_WALLS or is_outlined_text(element):
            self.ignored[_NOT_WALLS.get(kind, "text")] += 1
            return
        context = self._clipped(element, self._transformed(element, context), use)
        yield from self._content(element, context, use)

    def _entered(self, element: Element, outer: Context) -> Context | None:
        """None if it is not drawn."""
        style = self._cascade.style(element, outer.style)
        title = title_of(element)
        # Other editors write their layers as the outermost groups.
        is_layer = bool(title) and local_name(element) == "g" and (is_inkscape_layer(element) or outer.depth <= 1)
        is_asked_for = is_layer and title.lower() == self._shown
        opacity = 1.0 if is_asked_for or outer.is_clip else outer.opacity * _share(style["opacity"])
        if (style["display"] == "none" and not is_asked_for) or opacity < _FAINTEST or not passes_tests(element):
            self.hidden_layers += [title] if is_layer else []
            return None
        names = f"{outer.names} {element.get('id', '')} {title} {element.get('class', '')}".lower()
        layers = (*outer.layers, title) if is_layer else outer.layers
        return replace(outer, style=style, opacity=opacity, names=names, layers=layers, depth=outer.depth + 1)

    def _transformed(self, element: Element, context: Context) -> Context:
        style = context.style
        if style["transform"] != "none":
            is_own_box = style["transform-box"] in ("fill-box", "stroke-box", "content-box", "border-box")
            reference = self._box(element, context, None) if is_own_box else context.view._replace(x=0, y=0)
            context = replace(context, matrix=context.matrix @ transform_of(style, reference))
        if local_name(element) == "use":
            shift = translation(length(style.get("x"), context.view.width), length(style.get("y"), context.view.height))
            context = replace(context, matrix=context.matrix @ shift)
        return context

    def _content(self, element: Element, context: Context, use: Style | None) -> Iterator[SvgMark]:
        kind = local_name(element)
        if kind in SHAPES:
            yield from self._shape(element, context)
        elif kind in _GROUPS:
            yield from self.marks(element, context)
        elif kind == "switch":
            drawable = (child for child in element if local_name(child) not in ("title", "desc", "metadata"))
            yield from self.marks([child for child in drawable if passes_tests(child)][:1], context)
        elif kind != "use":
            yield from self._viewport(element, context, use or {})
        elif (target := self._document.linked(element)) is not None:
            yield from self._element(target, context, context.style)
        elif link_of(element):
            self.ignored["broken clone"] += 1

    def _viewport(self, element: Element, context: Context, use: Style) -> Iterator[SvgMark]:
        """A nested `svg`, or a `symbol`. A clone of one may set its size."""
        style, outer = context.style, context.view
        port = ViewRect(
            length(style.get("x"), outer.width),
            length(style.get("y"), outer.height),
            length(use.get("width", style.get("width")), outer.width, outer.width),
            length(use.get("height", style.get("height")), outer.height, outer.height),
        )
        if port.width <= 0 or port.height <= 0:
            return
        if style["overflow"] not in ("visible", "auto"):
            context = context.within(moved_shape(port.polygon, context.matrix))
        view = view_box_of(element) or port._replace(x=0, y=0)
        matrix = context.matrix @ fitted(view, port, element.get("preserveAspectRatio", ""))
        yield from self.marks(element, replace(context, matrix=matrix, view=view))

    def _clipped(self, element: Element, context: Context, use: Style | None) -> Context:
        """By its clip, and by the bright parts of its mask."""
        for name, kind, units in (("clip-path", "clipPath", "clipPathUnits"), ("mask", "mask", "maskContentUnits")):
            link = link_in(context.style[name])
            source = self._document.target(link[0]) if link else None
            if source is None or local_name(source) != kind:
                self.ignored["CSS clip shape"] += link is None and context.style[name] != "none"
                continue
            matrix = context.matrix
            if source.get(units) == "objectBoundingBox":
                matrix = matrix @ self._box(element, context, use).from_unit_square
            style = self._cascade.style_in_place(source)
            inner = Context(style, context.view, matrix, depth=context.depth + 1, is_clip=kind == "clipPath")
            self._document.count_visit(inner.depth)
            inner = self._clipped(source, self._transformed(source, inner), None)
            context = context.within(self._opening(source, inner))
        return context

    def _opening(self, source: Element, context: Context) -> shapely.Geometry:
        marks = finished(list(self.marks(source, context)))
        is_alpha = re.search(r"mask-type\W+alpha", str(source.attrib))
        if context.is_clip or is_alpha:
            return shapely.union_all([mark.area for mark in marks])
        area: shapely.Geometry = shapely.Polygon()
        for mark in marks:
            area = area.union(mark.area) if mark.brightness >= _FAINTEST else area.difference(mark.area)
        return area

    def _box(self, element: Element, context: Context, use: Style | None) -> ViewRect:
        """Around its outlines, in its own coordinates."""
        bare = replace(context, matrix=np.eye(3), clip=None, is_clip=True)
        marks = list(self._content(element, bare, use))
        left, top, right, bottom = np.nan_to_num(shapely.total_bounds([mark.area for mark in marks] or [None]))
        return ViewRect(left, top, right - left, bottom - top)

    def _shape(self, element: Element, context: Context) -> Iterator[SvgMark]:
        style, matrix = context.style, context.matrix
        check_coordinates(matrix)
        stretch = float(np.linalg.norm(matrix[:2, :2], 2))
        if style["visibility"] in ("hidden", "collapse") or np.linalg.det(matrix) == 0:
            return
        runs = runs_of(element, style, context.view, self._tolerance / stretch)
        on_page = [moved(run, matrix) for run in runs]
        self._points += sum(map(len, runs))
        check_coordinates(np.concatenate([np.empty((0, 2)), *on_page]), self._points)
        blank = SvgMark(shapely.Polygon(), 0, context.names, context.layers, clip=context.clip)

        brightness = 0 if context.is_clip else self._brightness("fill", context)
        if brightness is not None:
            faces = filled(on_page, even_odd=style["clip-rule" if context.is_clip else "fill-rule"] == "evenodd")
            yield replace(blank, area=shapely.union_all(faces), brightness=brightness)

        brightness = None if context.is_clip else self._brightness("stroke", context)
        width = 0 if brightness is None else length(style["stroke-width"], context.view.diagonal)
        if brightness is None or width <= 0:
            return
        check_coordinates(np.array([width * stretch]))
        if _is_dashed(style["stroke-dasharray"]):
            self.ignored["dashed line"] += 1
            return
        if style["vector-effect"] == "non-scaling-stroke":
            runs, matrix = on_page, np.eye(3)
        is_capped = style["stroke-linecap"] in ("round", "square")
        yield from strokes(replace(blank, brightness=brightness), runs, width, matrix, is_capped)

    def _brightness(self, paint: str, context: Context) -> float | None:
        """As seen on the paper. None where nothing is painted."""
        tone = self._tone(context.style[paint], context.style)
        opacity = tone.opacity * context.opacity * _share(context.style[f"{paint}-opacity"]) if tone else 0
        if tone is None or opacity < _FAINTEST:
            return None
        return opacity * tone.brightness + (1 - opacity) * self._paper

    def _tone(self, value: str, style: Style) -> Tone | None:
        link = link_in(value)
        if link is None:
            return tone_of(value, style["color"], is_dark_scheme(style["color-scheme"]))
        server = self._document.target(link[0])
        if server is None:
            return tone_of(link[1], style["color"], is_dark_scheme(style["color-scheme"]))
        return self._middle_stop(server) if local_name(server).endswith("Gradient") else _PATTERN

    def _middle_stop(self, gradient: Element | None) -> Tone | None:
        """An Inkscape swatch is a gradient with one stop."""
        for _ in range(_LONGEST_CHAIN):
            if gradient is None:
                break
            if stops := gradient.findall("{*}stop"):
                style = self._cascade.style_in_place(stops[len(stops) // 2])
                tone = tone_of(style["stop-color"], style["color"], is_dark_scheme(style["color-scheme"]))
                return tone and tone._replace(opacity=tone.opacity * _share(style["stop-opacity"]))
            gradient = self._document.linked(gradient)
        return None


def _share(text: str) -> float:
    """An opacity."""
    return min(max(length(text, 1, default=1), 0), 1)


def _is_dashed(pattern: str) -> bool:
    """Dashes with no gaps between them, as some exporters write, are a solid line."""
    lengths = [float(number) for number in re.findall(NUMBER, pattern)]
    return any((2 * lengths)[1::2])
