"""An SVG file's XML, checked against the limits and reduced to what is drawn."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

from svgelements import Viewbox

from ...errors import InputError
from ..limits import MAX_SVG_ELEMENTS

_DEEPEST = 100
# Text and pictures are never walls, and the rest are only ever drawn by reference from a style.
_UNDRAWN = {"text", "flowRoot", "image", "marker", "mask", "clipPath", "pattern", "metadata", "foreignObject"}


def prepared(path: Path) -> io.BytesIO:
    """The drawing, with its viewBox as its page so that a unit is one of the drawing's own."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path.name} is not valid XML: {error}.") from None
    if _name(root) != "svg":
        raise InputError(f"{path.name} is not an SVG drawing.")
    for parent in root.iter():
        parent[:] = [child for child in parent if _is_drawn(child)]
    _check_size(root, path)

    view = root.get("viewBox", "").replace(",", " ").split()
    if len(view) == 4:
        root.set("width", view[2])
        root.set("height", view[3])
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    for element in root.iter():
        _flatten_gradients(element, by_id)
        if _name(element) == "use" and _link(element) in by_id:
            _fit_symbol(element, by_id[_link(element)])
    # svgelements reads in one pass, so styles go first; and it would draw symbols where they are defined.
    definitions = ElementTree.Element(root.tag.removesuffix("svg") + "defs")
    for parent in list(root.iter()):
        definitions.extend(child for child in parent if _name(child) in ("style", "symbol"))
        parent[:] = [child for child in parent if _name(child) not in ("style", "symbol")]
    root.insert(0, definitions)
    for style in definitions:
        _apply_nested_selectors(style.text if _name(style) == "style" and style.text else "", root)
    return io.BytesIO(ElementTree.tostring(root))


def _is_drawn(element: ElementTree.Element) -> bool:
    return _name(element) not in _UNDRAWN and (_name(element) != "path" or "d" in element.attrib)


def _link(element: ElementTree.Element) -> str:
    return element.get("{http://www.w3.org/1999/xlink}href") or element.get("href", "")


def _flatten_gradients(element: ElementTree.Element, by_id: dict[str, ElementTree.Element]) -> None:
    """Paint with a gradient's middle stop. An Inkscape swatch is a gradient with one."""

    def middle_stop(found: re.Match[str]) -> str:
        paint = by_id.get(found[1], element)
        stops = [stop for holder in (paint, by_id.get(_link(paint), paint)) for stop in holder if _name(stop) == "stop"]
        if not stops:
            return found[0]
        stop = stops[len(stops) // 2]
        styled = re.search(r"stop-color\s*:\s*([^;]+)", stop.get("style", ""))
        return styled[1] if styled else stop.get("stop-color", "black")

    for key in {"fill", "stroke", "style"}.intersection(element.attrib):
        element.set(key, re.sub(r"url\([\"']?(#[^)\"']+)[\"']?\)", middle_stop, element.attrib[key]))


def _fit_symbol(use: ElementTree.Element, symbol: ElementTree.Element) -> None:
    """Scale a symbol's viewBox into the box that uses it, which svgelements does not."""
    if _name(symbol) == "symbol" and symbol.get("viewBox") and use.get("width") and use.get("height"):
        box = Viewbox(" ".join(use.attrib.pop(key, "0").removesuffix("px") for key in ("x", "y", "width", "height")))
        view = Viewbox(symbol.get("viewBox"), symbol.get("preserveAspectRatio"))
        use.set("transform", f"{use.get('transform', '')} {view.transform(box)}")


def _apply_nested_selectors(sheet: str, root: ElementTree.Element) -> None:
    """svgelements knows only plain selectors, so rules such as `#plan rect` are written into their elements."""
    for rule in re.sub(r"/\*.*?\*/", "", sheet, flags=re.DOTALL).split("}"):
        selectors, _, declarations = rule.partition("{")
        for steps in (selector.replace(">", " ").split() for selector in selectors.split(",")):
            matched = {root} if len(steps) > 1 else set()
            for depth, step in enumerate(steps):
                inner = {found for outer in matched for found in outer.iter() if found is not outer or not depth}
                matched = {element for element in inner if _matches(element, step)}
            for element in matched:
                element.set("style", f"{declarations};{element.get('style', '')}")


def _matches(element: ElementTree.Element, selector: str) -> bool:
    own = {"*", _name(element), f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}
    return own.issuperset(re.findall(r"[.#]?[^.#]+", selector))


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_size(root: ElementTree.Element, path: Path) -> None:
    """Count the elements as they will be drawn: a few nested clones can stand for billions."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    waiting = [(root, 0)]
    for _ in range(MAX_SVG_ELEMENTS + 1):
        if not waiting:
            return
        element, depth = waiting.pop()
        if depth > _DEEPEST:
            raise InputError(f"{path.name} nests groups or clones more than {_DEEPEST} deep; ungroup them.")
        waiting += [(child, depth + 1) for child in element]
        if _name(element) == "use" and _link(element) in by_id:
            waiting.append((by_id[_link(element)], depth + 1))
    raise InputError(f"{path.name} has more than {MAX_SVG_ELEMENTS:,} elements; keep only its walls.")
