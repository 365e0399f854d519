"""Which of a drawing's alternatives apply: as for a browser in English, on a light screen of the drawing's size."""

import operator
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

import tinycss2

from .tokens import between_commas, solid

_MEDIA = ("all", "screen")
_FEATURES = {"prefers-color-scheme": "light", "prefers-contrast": "no-preference", "forced-colors": "none"}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PIXELS = {"px": 1, "": 1, "em": 16, "rem": 16}


def matches_media(queries: Sequence[Any], size: tuple[float, float]) -> bool:
    """From the tokens of a list of media queries, of which one must hold. An empty list always does."""
    lists = between_commas(queries)
    return lists == [[]] or any(_holds(query, size) for query in lists if query)


def is_supported(condition: Sequence[Any]) -> bool:
    """For `@supports`. A current browser has whatever is asked about."""
    return not any(_word(token) == "not" for token in solid(condition)[:1])


def passes_tests(element: Element) -> bool:
    """An element's own conditions, by which a `switch` chooses."""
    languages = element.get("systemLanguage", "en").lower().split(",")
    speaks_english = any(language.strip().partition("-")[0] == "en" for language in languages)
    return speaks_english and "requiredExtensions" not in element.attrib


def _holds(tokens: list[Any], size: tuple[float, float]) -> bool:
    words = list(map(_word, tokens))
    if words[:1] == ["not"]:
        return not _holds(tokens[1:], size)
    terms = [token for token, word in zip(tokens, words, strict=True) if word not in ("and", "or", "only")]
    results = (_term(term, size) for term in terms)
    return any(results) if "or" in words else all(results)


def _term(token: Any, size: tuple[float, float]) -> bool:
    if token.type != "() block":
        return _word(token) in _MEDIA
    inner = solid(token.content)
    if any(one.type == "() block" for one in inner):
        return _holds(inner, size)
    return _feature("".join(tinycss2.serialize(token.content).lower().split()), size)


def _feature(text: str, size: tuple[float, float]) -> bool:
    name, _, value = text.partition(":")
    if name == "orientation":
        return value == ("landscape" if size[0] > size[1] else "portrait")
    if name in _FEATURES:
        return value == _FEATURES[name]
    # `min-width: 30em` is the older way to write `width >= 30em`.
    if value:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4])
        text = f"{name[4:]}{sign}{value}" if sign else f"{name}={value}"
    parts = re.split(r"([<>]=?|=)", text)
    numbers = [_pixels(part, size) for part in parts[::2]]
    if None in numbers:
        return text == "color"
    steps = zip(numbers, parts[1::2], numbers[1:], strict=False)
    return all(_COMPARISONS[sign](left, right) for left, sign, right in steps)


def _pixels(text: str, size: tuple[float, float]) -> Any:
    if text in ("width", "height"):
        return size[text == "height"]
    found = re.fullmatch(r"(\d+(?:\.\d+)?)(px|r?em|)", text)
    return float(found[1]) * _PIXELS[found[2]] if found else None


def _word(token: Any) -> str:
    return token.lower_value if token.type == "ident" else ""
