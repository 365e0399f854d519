"""The CSS cascade: which value each element has for each property that matters to a plan."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ...errors import InputError
from ...xml_files import local_name
from ..limits import MAX_CSS_SELECTORS
from .conditions import is_supported, matches_media
from .paints import is_paint

Style = Mapping[str, str]

# Each property with its initial value.
_INHERITED = {
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "stroke": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "stroke-linecap": "butt",
    "clip-rule": "nonzero",
    "color": "black",
    "color-scheme": "normal",
    "visibility": "visible",
}
_NOT_INHERITED = {
    "display": "inline",
    "opacity": "1",
    "overflow": "hidden",
    "clip-path": "none",
    "mask": "none",
    "vector-effect": "none",
    "stop-color": "black",
    "stop-opacity": "1",
    "transform": "none",
    "transform-origin": "0 0",
    "transform-box": "view-box",
    "background": "none",
    "background-color": "none",
}
INITIAL = _INHERITED | _NOT_INHERITED
_GEOMETRY = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry")
"""These have no value unless they are given one."""
_PAINTS = ("fill", "stroke", "color", "stop-color")
_KEYWORDS = ("inherit", "initial", "unset", "revert", "revert-layer")
# Variables that use each other can double in length at each step.
_LONGEST_VALUE = 10_000
_DEEPEST_VARIABLE = 30
_UNLAYERED = math.inf


class _Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


class Cascade:
    def __init__(self, root: Element, size: tuple[float, float]) -> None:
        """`size` is the page's, for media queries."""
        self.imports = 0
        """How many style sheets are in other files, which are not read."""
        self._size = size
        self._matcher = cssselect2.Matcher()
        self._layers: dict[str, int] = {}
        for sheet in root.iter():
            is_css = local_name(sheet) == "style" and sheet.get("type", "").lower() in ("", "text/css")
            if is_css and matches_media(tinycss2.parse_component_value_list(sheet.get("media", "")), size):
                self._add_rules(tinycss2.parse_stylesheet("".join(sheet.itertext())), _UNLAYERED)
        wrappers = cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        self._wrappers = {wrapper.etree_element: wrapper for wrapper in wrappers}
        self._winners: dict[Element, dict[str, str]] = {}

    def style(self, element: Element, parent: Style) -> Style:
        """`parent` is the style of what holds it, which for a clone is the `use` that shows it."""
        if element not in self._winners:
            self._winners[element] = self._declared(element)
        declared = self._winners[element]
        style = {name: value for name, value in parent.items() if name not in _GEOMETRY} | _NOT_INHERITED
        variables = {name: value for name, value in declared.items() if name.startswith("--")}
        known = style | variables
        for name, typed in declared.items():
            value = _substituted(typed, known) if "var(" in typed else typed
            # A value that its variables make senseless counts as not set.
            keyword = "unset" if value is None or not _is_valid(name, value) else value.lower()
            if keyword == "currentcolor" and name == "color":
                keyword = "inherit"
            if value is not None and keyword not in _KEYWORDS:
                style[name] = value
            elif keyword == "inherit" and name in parent:
                style[name] = parent[name]
            elif keyword == "initial" and name in INITIAL:
                style[name] = INITIAL[name]
        return style

    def style_in_place(self, element: Element) -> Style:
        """Of what is used by reference, such as a clip or a gradient. It inherits from where it is written."""
        style: Style = INITIAL
        wrapper = self._wrappers[element]
        for holder in (*wrapper.ancestors, wrapper):
            style = self.style(holder.etree_element, style)
        return style

    def _declared(self, element: Element) -> dict[str, str]:
        """From the weakest to the strongest, so that the strongest is left."""
        matches = self._matcher.match(self._wrappers[element])
        rules = [payload for _, _, pseudo_element, payload in matches if pseudo_element is None]
        inline = _inline(element.get("style", ""))
        attributes = {name: value.strip() for name, value in element.attrib.items() if name in (*INITIAL, *_GEOMETRY)}
        winners = {name: value for name, value in attributes.items() if _is_valid(name, value)}
        for is_important in (False, True):
            # A later layer wins, but of important declarations an earlier one does. The sort keeps specificity.
            by_layer = sorted(rules, key=lambda rule: -rule[0] if is_important else rule[0])
            for declarations in (*(own for _, own in by_layer), inline):
                winners |= {one.name: one.value for one in declarations if one.is_important == is_important}
        return winners

    def _add_rules(self, rules: Iterable[Any], layer: float) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                self._add_rule(rule, layer)
            elif rule.type == "at-rule":
                self._add_at_rule(rule, layer)

    def _add_rule(self, rule: Any, layer: float) -> None:
        declarations = _declarations(rule.content)
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude) if declarations else []
        except cssselect2.SelectorError:
            return  # As a browser does.
        for selector in selectors:
            self._matcher.add_selector(selector, (layer, declarations))
        if self._matcher.order > MAX_CSS_SELECTORS:
            raise InputError(f"The drawing has more than {MAX_CSS_SELECTORS:,} style rules; save it as plain SVG.")

    def _add_at_rule(self, rule: Any, layer: float) -> None:
        keyword = rule.lower_at_keyword
        self.imports += keyword == "import"
        if keyword == "layer":
            for name in tinycss2.serialize(rule.prelude).split(","):
                layer = self._layers.setdefault(name.strip() or str(len(self._layers)), len(self._layers))
        applies = (
            keyword == "layer"
            or (keyword == "media" and matches_media(rule.prelude, self._size))
            or (keyword == "supports" and is_supported(rule.prelude))
        )
        if applies and rule.content:
            self._add_rules(tinycss2.parse_rule_list(rule.content), layer)


@lru_cache(4096)
def _inline(text: str) -> list[_Declaration]:
    return _declarations(text)


def _declarations(content: Any) -> list[_Declaration]:
    """One that is not understood is dropped, so that an earlier one, its fallback, holds."""
    found = []
    for one in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if one.type != "declaration":
            continue
        name = one.name if one.name.startswith("--") else one.lower_name
        if name in INITIAL or name in _GEOMETRY or name.startswith("--"):
            found.append(_Declaration(name, tinycss2.serialize(one.value).strip(), one.important))
    return [one for one in found if _is_valid(one.name, one.value)]


def _is_valid(name: str, value: str) -> bool:
    if name in _PAINTS and "var(" not in value and value.lower() not in _KEYWORDS:
        return is_paint(value)
    return bool(value)


def _substituted(value: str, variables: Style, depth: int = 0) -> str | None:
    """With each `var()` replaced. None if one has neither a value nor a fallback."""
    if depth > _DEEPEST_VARIABLE:
        return None
    text = ""
    for token in tinycss2.parse_component_value_list(value):
        part: str | None = token.serialize()
        if token.type == "function" and token.lower_name == "var":
            part = _variable(token.arguments, variables, depth)
        elif token.type == "function":
            arguments = _substituted(tinycss2.serialize(token.arguments), variables, depth + 1)
            part = None if arguments is None else f"{token.name}({arguments})"
        if part is None or len(text) > _LONGEST_VALUE:
            return None
        text += part
    return text.strip()


def _variable(arguments: Sequence[Any], variables: Style, depth: int) -> str | None:
    name, comma, fallback = tinycss2.serialize(arguments).partition(",")
    name = name.strip()
    # Without itself, so that variables that use each other in a circle have no value.
    others = {key: value for key, value in variables.items() if key != name}
    found = _substituted(variables[name], others, depth + 1) if name in variables else None
    return _substituted(fallback, variables, depth + 1) if found is None and comma else found
