"""An SVG file's XML, checked against the limits and reduced to what is drawn."""

import io
from pathlib import Path
from xml.etree import ElementTree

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
        parent[:] = [child for child in parent if _name(child) not in _UNDRAWN]
    _check_size(root, path)

    view = root.get("viewBox", "").replace(",", " ").split()
    if len(view) == 4:
        root.set("width", view[2])
        root.set("height", view[3])
    # A symbol is drawn only where it is used.
    definitions = ElementTree.Element(root.tag.replace("}svg", "}defs") if "}" in root.tag else "defs")
    for parent in list(root.iter()):
        definitions.extend(child for child in parent if _name(child) == "symbol")
        parent[:] = [child for child in parent if _name(child) != "symbol"]
    root.insert(0, definitions)
    return io.BytesIO(ElementTree.tostring(root))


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
        link = element.get("{http://www.w3.org/1999/xlink}href") or element.get("href")
        if _name(element) == "use" and link in by_id:
            waiting.append((by_id[link], depth + 1))
    raise InputError(f"{path.name} has more than {MAX_SVG_ELEMENTS:,} elements; keep only its walls.")
