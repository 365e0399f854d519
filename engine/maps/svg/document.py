"""An SVG file's tree, checked against the limits."""

from pathlib import Path
from xml.etree.ElementTree import Element

from ...errors import InputError
from ...xml_files import MAX_DEPTH, local_name, read_xml
from ..limits import MAX_SVG_ELEMENTS

_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
# What is in these is never drawn as shapes, so it does not count toward the limit.
_OPAQUE = ("text", "flowRoot", "metadata", "foreignObject")


class SvgDocument:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.root = read_xml(path)
        if local_name(self.root) != "svg":
            raise InputError(f"{path.name} is not an SVG drawing.")
        for parent in self.root.iter():
            parent[:] = [] if local_name(parent) in _OPAQUE else parent[:]
        # Of two elements with one id, the first counts.
        self._by_id = {f"#{one.get('id')}": one for one in reversed(list(self.root.iter())) if one.get("id")}
        self._visits = 0
        self._check_size()

    def target(self, link: str) -> Element | None:
        """Of a link such as `#door`."""
        return self._by_id.get(link.strip())

    def linked(self, element: Element) -> Element | None:
        return self.target(link_of(element))

    def count_visit(self, depth: int) -> None:
        """A few clones or clips, each used by the next, can stand for billions of elements."""
        if depth > MAX_DEPTH:
            raise InputError(f"{self.name} nests groups, clones or clips more than {MAX_DEPTH} deep; ungroup them.")
        self._visits += 1
        if self._visits > MAX_SVG_ELEMENTS:
            raise InputError(f"{self.name} has more than {MAX_SVG_ELEMENTS:,} elements; keep only its walls.")

    def _check_size(self) -> None:
        """Before anything is drawn, so that too large a file is refused quickly."""
        waiting = [(self.root, 0)]
        while waiting:
            element, depth = waiting.pop()
            self.count_visit(depth)
            waiting += [(child, depth + 1) for child in element if local_name(child) not in _OPAQUE]
            if local_name(element) == "use" and (target := self.linked(element)) is not None:
                waiting.append((target, depth + 1))
        self._visits = 0


def link_of(element: Element) -> str:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")


def title_of(element: Element) -> str:
    """What its editor shows in the list of layers: Inkscape, Illustrator and Affinity each have their own place."""
    titles = (element.get(name) for name in (f"{_INKSCAPE}label", "data-name", "{http://www.serif.com/}id", "id"))
    return " ".join(next(filter(None, titles), "").split())


def is_inkscape_layer(element: Element) -> bool:
    return element.get(f"{_INKSCAPE}groupmode") == "layer"


def is_outlined_text(element: Element) -> bool:
    """Inkscape keeps the words of a text that it has turned into paths, and its font."""
    return "aria-label" in element.attrib and ("font-" in element.get("style", "") or "text" in element.get("id", ""))
