"""An SVG file as marks on a page, with y up and in the units of its viewBox."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from ...errors import InputError
from ...notes import Note
from ...words import listed, plural
from .cascade import INITIAL, Cascade, Style
from .document import SvgDocument
from .marks import SvgMark, finished
from .painter import Context, SvgPainter
from .paints import is_dark_scheme, tone_of
from .viewports import ViewRect, length, transform_of, translation, view_box_of

_USUAL_SIDE = 1000
"""For a drawing that gives no size."""
_CURVE_TOLERANCE = 1 / 2000
"""As a share of the page's longer side."""
_DARK_PAPER = 0.07


@dataclass(frozen=True)
class SvgPage:
    marks: list[SvgMark]
    outline: shapely.Polygon
    paper: float
    """Its brightness."""
    hidden_layers: list[str]
    notes: list[Note]


def read_page(path: Path, tolerance: float | None, layer: str) -> SvgPage:
    """Curves keep within `tolerance`. The `layer` of this title is shown, even if it is hidden."""
    document = SvgDocument(path)
    try:
        with np.errstate(all="ignore"):
            return _painted(document, tolerance, layer)
    # These are what svgelements and tinycss2 raise for text that makes no sense.
    except (ValueError, TypeError, IndexError, AttributeError, ArithmeticError, RecursionError):
        raise InputError(f"{path.name} has a malformed shape or style; save it again as plain SVG.") from None


def _painted(document: SvgDocument, tolerance: float | None, layer: str) -> SvgPage:
    root = document.root
    view = view_box_of(root)
    has_size = view is not None or not root.get("height", "%").endswith("%")
    if view is None:
        view = ViewRect(0, 0, *(length(root.get(side), _USUAL_SIDE, _USUAL_SIDE) for side in ("width", "height")))
    cascade = Cascade(root, (view.width, view.height))
    style = cascade.style(root, INITIAL)
    paper = _paper(style)
    painter = SvgPainter(document, cascade, tolerance or _CURVE_TOLERANCE * max(view[2:]), paper, layer)
    matrix = translation(-view.x, -view.y) @ transform_of(style, view._replace(x=0, y=0))
    marks = finished(list(painter.marks(root, Context(style, view, matrix))))

    width, height = view.width, view.height
    if marks and not has_size:
        outlines = [mark.area if mark.line is None else mark.line for mark in marks]
        width, height = shapely.total_bounds(outlines)[2:]
    y_up = np.array([[1, 0, 0], [0, -1, height], [0, 0, 1]], float)
    painter.ignored["outside style sheet"] += cascade.imports
    # Nobody expects text to be a wall.
    ignored = [plural(count, kind) for kind, count in painter.ignored.items() if count and kind != "text"]
    notes = [Note("ignored-svg", f"Ignored {listed(ignored)}.")] if ignored else []
    marks = [mark.transformed(y_up) for mark in marks]
    return SvgPage(marks, shapely.box(0, 0, width, height), paper, painter.hidden_layers, notes)


def _paper(style: Style) -> float:
    is_dark = is_dark_scheme(style["color-scheme"])
    for name in ("background-color", "background"):
        tone = tone_of(style[name], style["color"], is_dark)
        if tone and tone.opacity > 0.5:
            return tone.brightness
    return _DARK_PAPER if is_dark else 1.0
