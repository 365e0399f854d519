"""HTML built as a tree, so that text is always escaped."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, tostring

from .templates import FOLDER

__all__ = ["Element", "markup", "page", "table", "tag"]


def tag(name: str, /, *children: Any, **attributes: str) -> Element:
    """Children are text, elements, or any nesting of them. `class_` is `class`."""
    element, waiting = (
        Element(name, {key.rstrip("_"): value for key, value in attributes.items()}),
        list(children[::-1]),
    )
    while waiting:
        child = waiting.pop()
        if isinstance(child, Element):
            element.append(child)
        elif not isinstance(child, str):
            waiting += list(child)[::-1]
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def table(heading: Iterable[str], rows: Iterable[Iterable[Any]]) -> Element:
    lines = (tag("tr", (tag("td", str(cell)) for cell in row)) for row in rows)
    return tag("table", tag("tr", (tag("th", name) for name in heading)), lines)


def markup(element: Element) -> str:
    return tostring(element, "unicode", method="html")


def page(title: str, body: Iterable[Element]) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", (FOLDER / "pages" / "style.css").read_text(encoding="utf-8")),
    )
    return f"<!DOCTYPE html>\n{markup(tag('html', head, tag('body', body), lang='en'))}\n"
