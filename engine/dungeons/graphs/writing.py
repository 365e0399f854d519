"""A design as a graph file: JSON, Graphviz or GraphML."""

import dataclasses
import html
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...errors import InputError
from ...files import read_text
from ...model.design import Design
from .node_link import graph_document
from .reading import load_graph

_Keys = dict[str, str]


def graph_text(design: Design, suffix: str) -> str:
    """It is read again first, and refused if that does not give the same design."""
    writers = {".json": _json, ".dot": _graphviz, ".gv": _graphviz, ".graphml": _graphml}
    if suffix.lower() not in writers:
        raise InputError(f"A graph cannot be saved as {suffix or 'that'}; end its name in .json, .dot or .graphml.")
    text = writers[suffix.lower()](graph_document(design, is_whole=True))
    with tempfile.TemporaryDirectory() as folder:
        (trial := Path(folder) / f"graph{suffix}").write_text(text, encoding="utf-8", errors="replace")
        try:
            is_same = _meaning(load_graph(trial)) == _meaning(design)
        except InputError:
            is_same = False
    if not is_same and suffix.lower() != ".json":
        raise InputError(f"A {suffix} file cannot hold all of this design; save it as .json.")
    return text


def comes_back_the_same(path: Path) -> bool:
    """Whether saving the file's design would give that file. If not, it may have comments or groups."""
    try:
        text, again = read_text(path), graph_text(load_graph(path), path.suffix)
    except InputError:
        return False
    return json.loads(text) == json.loads(again) if path.suffix.lower() == ".json" else text == again


def _meaning(design: Design) -> tuple[Any, ...]:
    """Some formats have no numbers as ids, and a door that is one-way is read from the end that it leads out of."""
    rooms = [dataclasses.replace(room, id=str(room.id)) for room in design.rooms]
    arcs = sorted((arc.tail, arc.head, repr(arc.keys), arc.is_walled, arc.is_shuttered) for arc in design.arcs)
    return rooms, arcs, len(design.doors), len(design.windows), dict(design.counts), design.scale


def _json(document: dict[str, Any]) -> str:
    """A line for each room and passage, which suits version control."""
    lines = []
    for key, value in document.items():
        text = json.dumps(value, ensure_ascii=False)
        if key in ("nodes", "edges") and value:
            text = "[\n" + ",\n".join(f"    {json.dumps(entry, ensure_ascii=False)}" for entry in value) + "\n  ]"
        lines.append(f"  {json.dumps(key, ensure_ascii=False)}: {text}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _as_text(keys: dict[str, Any]) -> _Keys:
    def text(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name}={'..'.join(map(str, count))}" for name, count in value.items())
        return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    return {
        key: text(value) if key == "counts" or not isinstance(value, dict) else json.dumps(value)
        for key, value in keys.items()
    }


def _parts(document: dict[str, Any]) -> tuple[_Keys, list[tuple[str, _Keys]], list[tuple[str, str, bool, _Keys]]]:
    """The keys of the graph; its nodes; and its edges, each with whether it is an arrow."""
    own = _as_text({key: value for key, value in document.items() if key not in ("nodes", "edges")})
    entries = [_as_text(node if isinstance(node, dict) else {"id": node}) for node in document["nodes"]]
    nodes = [(keys.pop("id"), keys) for keys in entries]
    listed = [(str(tail), str(head), _as_text(keys[0] if keys else {})) for tail, head, *keys in document["edges"]]
    ways = {(tail, head, keys.get("door")) for tail, head, keys in listed}
    edges = []
    for tail, head, keys in listed:
        is_arrow = bool(keys.pop("one_way", "")) or (head, tail, keys.get("door")) in ways
        edges.append((tail, head, is_arrow, keys))
    return own, nodes, edges


def _graphviz(document: dict[str, Any]) -> str:
    def quoted(text: str) -> str:
        return '"' + text.replace('"', '\\"') + '"'

    def attributes(keys: _Keys) -> str:
        values = (html.escape(value, quote=False).replace("\\", "\\\\").replace("\n", "\\n") for value in keys.values())
        pairs = [f"{quoted(key)}={quoted(value)}" for key, value in zip(keys, values, strict=True)]
        return f" [{', '.join(pairs)}]" if pairs else ""

    def lines() -> Iterator[str]:
        own, nodes, edges = _parts(document)
        yield from [f"graph{attributes(own)}"] if own else ()
        for id_, keys in nodes:
            # Graphviz's own key for a place must not say where the room once was.
            place = {"pos": keys["position"].replace(" ", "")} if {"pos", "position"} <= keys.keys() else {}
            yield quoted(id_) + attributes(keys | place)
        for tail, head, is_arrow, keys in edges:
            # Arrowheads say which way an edge leads, so the file's earlier ones must not stay.
            keys = {key: value for key, value in keys.items() if (key[:5], value) != ("arrow", "none")}
            yield f"{quoted(tail)} -> {quoted(head)}{attributes(keys if is_arrow else keys | {'dir': 'none'})}"

    return "digraph {\n" + "".join(f"  {line}\n" for line in lines()) + "}\n"


def _graphml(document: dict[str, Any]) -> str:
    own, nodes, edges = _parts(document)
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = ElementTree.Element("graph", edgedefault="undirected")
    declared: dict[tuple[str, str], str] = {}

    def fill(element: ElementTree.Element, keys: _Keys) -> None:
        for name, value in keys.items():
            key = declared.setdefault((element.tag, name), f"d{len(declared)}")
            ElementTree.SubElement(element, "data", key=key).text = value

    fill(graph, own)
    for id_, keys in nodes:
        fill(ElementTree.SubElement(graph, "node", id=id_), keys)
    for tail, head, is_arrow, keys in edges:
        fill(ElementTree.SubElement(graph, "edge", source=tail, target=head, directed=str(is_arrow).lower()), keys)
    for (kind, name), key in declared.items():
        ElementTree.SubElement(root, "key", {"id": key, "for": kind, "attr.name": name, "attr.type": "string"})
    root.append(graph)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
