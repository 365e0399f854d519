"""A design from a Graphviz file, read as Graphviz would draw it."""

import html
import re
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import read_text
from ...model.design import Design, RoomId
from ...model.labels import ROOM_WORDS
from ...notes import Note, Subject
from .assembling import assemble, module_counts, with_graph_keys
from .dot_parser import DotGraph, Keys, parse_dot
from .dot_tokens import DotSyntaxError, Markup
from .markup_text import text_of_markup
from .passages import Attributes, Edge, direction_of
from .wishes import typed

_LABELS = ("label", "xlabel", "taillabel", "headlabel")
_ESCAPE = re.compile(r"\\(.)")
_LINE_ENDS = "nlr"
_NAMES = "NGETHL"
"""Escapes that stand for the names of nodes and graphs."""
_RECORD_FIELD = re.compile(r"(?<!\\)(?:[|{}]|<[^<>]*>)")


def read_graphviz(path: Path) -> Design:
    text = read_text(path)
    try:
        graph = parse_dot(text)
    except DotSyntaxError as error:
        line = text.count("\n", 0, error.start) + 1
        raise InputError(f"{path.name} is not valid Graphviz on line {line}: {error}.") from None

    edges: list[Edge] = []
    notes = _wrong_edge_notes(graph)
    for tail, head, keys in graph.edges:
        attributes = _attributes(keys) | {"dir": _direction(keys, graph.is_directed)}
        # An invisible edge or node only steers the drawing.
        if not _is_invisible(keys):
            edges.append((tail, head, attributes))
        elif attributes["label"].strip():
            text = f"The edge from room {tail} to room {head} is invisible, so it is left out with its label."
            notes.append(Note("invisible-passage", text, [Subject("room", tail), Subject("room", head)]))
    joined = {end for tail, head, _ in edges for end in (tail, head)}
    nodes: dict[RoomId, Attributes] = {
        name: _attributes(keys) for name, keys in graph.nodes.items() if name in joined or not _is_invisible(keys)
    }
    if not any(attributes["label"].strip() for attributes in nodes.values()):
        # Graphviz then draws each name. Only a whole word counts: room `Goal` is the goal, but room `b` has no boss.
        nodes |= {
            name: {**own, "label": word} for name, own in nodes.items() if (word := str(name).lower()) in ROOM_WORDS
        }
    design = assemble(nodes, edges, graph.is_directed, module_counts(graph.keys.get("counts", ""), path.name), notes)
    return with_graph_keys(design, {name: _label(value, False) for name, value in graph.keys.items()}, path.name)


def _wrong_edge_notes(graph: DotGraph) -> list[Note]:
    if not graph.has_wrong_edges:
        return []
    if graph.is_directed:
        return [Note("wrong-edge", 'In a digraph, "--" is one-way, like "->"; write dir=both for a two-way passage.')]
    return [Note("wrong-edge", 'In a graph, "->" is two-way, like "--"; write dir=forward for a one-way passage.')]


def _attributes(keys: Keys) -> dict[str, Any]:
    is_record = keys.get("shape", "").lower().endswith("record")
    label = "\n".join(_label(keys[name], is_record) for name in _LABELS if name in keys)
    others = {name: _label(value, False) for name, value in keys.items() if value and name not in (*_LABELS, "one_way")}
    return typed(others) | {"label": label}


def _label(text: str, is_record: bool) -> str:
    if isinstance(text, Markup):
        return text_of_markup(text)
    fields = _RECORD_FIELD.sub("\n", text) if is_record else text
    return html.unescape(_ESCAPE.sub(_unescaped, fields))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1] in _LINE_ENDS:
        return "\n"
    return "" if escape[1] in _NAMES else escape[1]


def _direction(keys: Keys, is_directed: bool) -> str:
    """By the arrowheads that are drawn."""
    is_one_way = is_directed or keys.get("one_way", "").lower() == "true"
    sides = keys.get("dir") or ("forward" if is_one_way else "none")
    has_tail = sides in ("back", "both") and keys.get("arrowtail") != "none"
    has_head = sides not in ("back", "none") and keys.get("arrowhead") != "none"
    return direction_of(has_tail, has_head)


def _is_invisible(keys: Keys) -> bool:
    return "invis" in keys.get("style", "")
