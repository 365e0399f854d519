"""The words of Graphviz's DOT language."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_TOKEN = re.compile(
    r"""
      (?P<skipped> \s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/ )
    | (?P<sign> -> | -- | [][{};,=:+] )
    | (?P<name> -? (?:[\w.] | [^\x00-\x7f\s])++ )
    | " (?P<quoted> (?:\\. | [^"\\])*+ ) "
    | (?P<html> < )
    """,
    re.VERBOSE | re.DOTALL,
)
_ANGLE_BRACKET = re.compile("[<>]")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Markup(str):
    """Text that stood in angle brackets, and so is HTML."""


class Token(NamedTuple):
    kind: Literal["sign", "keyword", "name", "end"]
    text: str
    start: int


class DotSyntaxError(Exception):
    def __init__(self, start: int, fault: str) -> None:
        super().__init__(fault)
        self.start = start


def tokens_of(text: str) -> Iterator[Token]:
    start = 0
    while start < len(text):
        found = _TOKEN.match(text, start)
        if found is None:
            faults = {'"': "a quotation mark is not closed", "/": "a comment is not closed"}
            raise DotSyntaxError(start, faults.get(text[start], f"put a name that has {text[start]!r} in quotes"))
        stop = found.end()
        if found["sign"]:
            yield Token("sign", found[0], start)
        elif found["name"] and found[0].lower() in _KEYWORDS:
            yield Token("keyword", found[0].lower(), start)
        elif found["name"]:
            yield Token("name", found[0], start)
        elif found["quoted"] is not None:
            yield Token("name", _ESCAPE.sub(_unescaped, found["quoted"]), start)
        elif found["html"]:
            stop = _end_of_markup(text, start)
            yield Token("name", Markup(text[start + 1 : stop - 1]), start)
        start = stop
    yield Token("end", "", len(text))


def _unescaped(escape: re.Match[str]) -> str:
    """Only a quotation mark and a line's end are the language's own. The others have a meaning in labels."""
    return {'"': '"', "\n": ""}.get(escape[1], escape[0])


def _end_of_markup(text: str, start: int) -> int:
    depth = 0
    for bracket in _ANGLE_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "<" else -1
        if depth == 0:
            return bracket.end()
    raise DotSyntaxError(start, 'a "<" is not closed')
