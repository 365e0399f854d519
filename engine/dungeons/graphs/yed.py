"""The labels and arrows that yEd and yEd Live keep in a GraphML file's `data`, each in its own dialect."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...xml_files import local_name
from .markup_text import text_of_markup
from .passages import direction_of

_REFERENCE = "{y:GraphMLReference "


class Graphics:
    def __init__(self, root: Element) -> None:
        # yEd Live stores a style once, and refers to it by this key.
        self._shared = {
            f"{_REFERENCE}{value}}}": element
            for holder in root.findall(".//{*}SharedData")
            for element in holder
            for name, value in element.attrib.items()
            if name.endswith("}Key")
        }

    def labels(self, owner: Element) -> list[str]:
        """All that a node or an edge shows."""
        texts = []
        for element in self._within(owner):
            if local_name(element) in ("NodeLabel", "EdgeLabel") and element.get("visible") != "false":
                texts.append("".join([element.text or "", *(child.tail or "" for child in element)]))
            elif local_name(element) == "Label":
                texts.append(element.get("Text") or element.findtext("{*}Label.Text") or "")
        plain = (text_of_markup(text) if text.lstrip().lower().startswith("<html") else text for text in texts)
        return [text.strip() for text in plain if text.strip()]

    def direction(self, edge: Element) -> str | None:
        """As a value of `dir`, or None if the file does not say how the edge is drawn."""
        for element in self._within(edge):
            if local_name(element) == "Arrows":
                return direction_of(*(element.get(end, "none") != "none" for end in ("source", "target")))
            if local_name(element) in ("PolylineEdgeStyle", "ArcEdgeStyle", "BezierEdgeStyle"):
                return direction_of(*(self._has_arrow(element, end) for end in ("sourceArrow", "targetArrow")))
        return None

    def _within(self, owner: Element) -> Iterator[Element]:
        for data in owner.findall("{*}data"):
            for element in data.iter():
                is_reference = local_name(element) == "GraphMLReference"
                key = f"{_REFERENCE}{element.get('ResourceKey')}}}"
                yield self._shared.get(key, element) if is_reference else element

    def _has_arrow(self, style: Element, end: str) -> bool:
        typed = style.get(end, "")
        arrow = self._shared.get(typed, style.find(f"{{*}}{local_name(style)}.{end}/*"))
        kind = typed if arrow is None else arrow.get("type", "default")
        return bool(kind) and "none" not in kind.lower()
