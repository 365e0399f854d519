"""Graph files: JSON, Graphviz and GraphML."""

import contextlib
import html
import io
import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...errors import InputError
from ...files import MEGABYTE, check_file, read_text
from ...json_files import count_range, numbers, read_json
from ...model.design import MAX_DOORS, Design, Door, Room, RoomId
from ...model.labels import WINDOW
from .assembling import Attributes, assemble

_LARGEST = 8 * MEGABYTE
_DEEPEST_BRACES = 6
_QUOTES_AND_COMMENTS = re.compile(r'"(?:\\.|[^"\\])*"|/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*', re.DOTALL)


def load_graph(path: Path | str) -> Design:
    path = Path(path)
    check_file(path, _LARGEST)
    reader = {".json": _json, ".dot": _graphviz, ".gv": _graphviz, ".graphml": _graphml}.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path.name} is not a graph; use .json, .dot, .gv or .graphml.")
    return reader(path)


def graph_document(design: Design) -> dict[str, Any]:
    """The design as JSON that `load_graph` reads."""
    edges = [edge for door in design.doors for edge in _edges_of(door, design.ids(door.ends))]
    edges += [[*design.ids(pair), {"label": WINDOW}] for pair in design.windows]
    return {"nodes": list(map(_node_of, design.rooms)), "edges": edges} | _given(counts=dict(design.counts))


def _node_of(room: Room) -> Any:
    name = room.name if room.name != str(room.id) else ""
    keys = _given(name=name, label=room.label, modules=room.modules, tags=room.tags, position=room.position)
    return {"id": room.id} | keys if keys else room.id


def _edges_of(door: Door, ids: list[RoomId]) -> list[list[Any]]:
    """One edge, or one for each way if their labels differ."""
    forth, back = door.labels
    shared = _given(plug=door.plug, modules=door.modules, tags=door.tags)
    ways = [(ids, forth)] if forth == back else [(ids, forth), (ids[::-1], back)]
    edges = []
    for ends, label in ways:
        if label is not None:
            keys = shared | _given(label=label, one_way=None in door.labels)
            edges.append([*ends, keys] if keys else [*ends])
    return edges


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _counts(value: Any, path: Path) -> dict[str, tuple[int, int]]:
    """A table, or the text `hall=1, cell=0..4` in formats that have no tables."""
    if isinstance(value, str):
        found = [
            re.fullmatch(r"\s*(.+?)\s*=\s*(\d{1,9})(?:\.\.(\d{1,9}))?\s*", part) for part in value.split(",") if part
        ]
        value = {part[1]: [int(part[2]), int(part[3] or part[2])] for part in found if part} if all(found) else None
    if not isinstance(value, dict):
        raise InputError(f'{path.name}: counts are written {{"hall": 1, "cell": [0, 4]}}, or "hall=1, cell=0..4".')
    return {name: count_range(count, f'{path.name}: the count of "{name}"') for name, count in value.items()}


def _json(path: Path) -> Design:
    return parse_graph(read_json(path, _LARGEST), path)


def parse_graph(document: Any, path: Path) -> Design:
    if isinstance(document, dict) and "links" in document:
        document.setdefault("edges", document["links"])
    if not isinstance(document, dict) or not all(isinstance(document.get(key), list) for key in ("nodes", "edges")):
        raise InputError(f'{path.name} is not a graph; it needs lists of "nodes" and "edges".')
    nodes: dict[RoomId, Attributes] = {}
    by_text: dict[str, RoomId] = {}
    for entry in document["nodes"]:
        keys = dict(entry) if isinstance(entry, dict) else {"id": entry}
        node: Any = keys.get("id")
        if type(node) not in (str, int) or not str(node).isprintable():
            raise InputError(
                f"{path.name}: the node {json.dumps(entry)[:60]} needs a name or a whole number as its id."
            )
        if str(node) in by_text:
            raise InputError(f"{path.name} lists room {node} twice.")
        if "position" in keys:
            keys["position"] = tuple(numbers(keys["position"], (2,), f"Room {node}: a position is [x, y].").tolist())
        nodes[node], by_text[str(node)] = keys, node
    arcs: list[tuple[RoomId, RoomId, Attributes]] = []
    for entry in document["edges"]:
        if isinstance(entry, dict) and {"source", "target"} <= entry.keys():
            entry = [entry["source"], entry["target"], entry]
        if not isinstance(entry, list) or len(entry) not in (2, 3) or not isinstance([*entry, {}][2], dict):
            raise InputError(f"{path.name}: the edge {json.dumps(entry)[:60]} must be a pair of rooms, [a, b].")
        if missing := [end for end in entry[:2] if str(end) not in by_text]:
            raise InputError(
                f"{path.name}: an edge leads to room {str(missing[0])[:60]}, which is not among the nodes."
            )
        arcs.append((by_text[str(entry[0])], by_text[str(entry[1])], [*entry, {}][2]))
    return assemble(nodes, arcs, document.get("directed") is True, _counts(document.get("counts", {}), path))


def _graphml(path: Path) -> Design:
    import networkx as nx

    try:
        graph = nx.parse_graphml(_flat_graphml(path))
    except (ElementTree.ParseError, nx.NetworkXError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid GraphML: {str(error)[:200].rstrip('.')}.") from None
    nodes = {
        node: graph.graph.get("node_default", {}) | keys | {"position": None} for node, keys in graph.nodes.items()
    }
    arcs = [(tail, head, graph.graph.get("edge_default", {}) | keys) for tail, head, keys in graph.edges(data=True)]
    return assemble(nodes, arcs, graph.is_directed(), _counts(graph.graph.get("counts", {}), path))


def _flat_graphml(path: Path) -> str:
    """With the contents of groups at the top level, which is all that networkx reads. A group is no room by itself."""
    root = ElementTree.parse(path).getroot()
    if len(root.findall("{*}graph")) != 1:
        raise InputError(f"{path.name} must hold exactly one GraphML graph.")
    top, nodes, edges = root.findall("{*}graph")[0], root.findall(".//{*}node"), root.findall(".//{*}edge")
    ends = {edge.get(side) for edge in edges for side in ("source", "target")}
    if unknown := ends - {node.get("id") for node in nodes}:
        raise InputError(
            f"{path.name}: an edge leads to room {min(map(str, unknown))[:60]}, which is not among the nodes."
        )
    rooms = [node for node in nodes if node.find("{*}graph") is None or node.get("id") in ends]
    for node in rooms:
        node[:] = node.findall("{*}data")
        node.attrib.pop("yfiles.foldertype", None)
    top[:] = [*top.findall("{*}data"), *rooms, *edges]
    for key in root.findall("{*}key"):
        key[:] = [default for default in key if default.text]
    root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
    for element in root.iter():
        element.tag = element.tag.removeprefix("{http://graphml.graphdrawing.org/xmlns}")
    return ElementTree.tostring(root, "unicode")


def _graphviz(path: Path) -> Design:
    import pydot

    check_file(path, MEGABYTE)
    text = read_text(path)
    # The parser is slow, and its time doubles with each level of braces.
    bare, depth = _QUOTES_AND_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text), 0
    if bare.count("->") + bare.count("--") > 2 * MAX_DOORS:
        raise InputError(f"{path.name} is past the limit of {MAX_DOORS:,} passages.")
    for brace in re.finditer(r"[{}]", bare):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0 and bare[brace.end() :].strip("; \t\n"):
            line = bare.count("\n", 0, brace.end()) + 1
            raise InputError(f'{path.name} goes on after its graph ends on line {line}; remove a "}}", or the rest.')
        if depth > _DEEPEST_BRACES:
            raise InputError(f"{path.name} nests its braces past the limit of {_DEEPEST_BRACES}.")
    try:
        with contextlib.redirect_stdout(io.StringIO()) as complaint:
            parsed = pydot.graph_from_dot_data(text)
    except RecursionError:
        raise InputError(f"{path.name} is nested too deeply.") from None
    if not parsed:
        where = re.search(r"line:(\d+)", complaint.getvalue())
        raise InputError(f"{path.name} is not valid Graphviz{f' near line {where[1]}' if where else ''}.")
    contents = _Statements()
    contents.read(parsed[0].obj_dict, {}, {})
    return assemble(contents.nodes, contents.arcs, parsed[0].get_type() == "digraph", _counts(contents.counts, path))


class _Statements:
    """Walks pydot's tables, which keep subgraphs, defaults and quotation marks as they were written."""

    def __init__(self) -> None:
        self.nodes: dict[RoomId, dict[str, Any]] = {}
        self.arcs: list[tuple[RoomId, RoomId, Attributes]] = []
        self.counts = ""

    def read(self, body: Any, for_nodes: dict[str, str], for_edges: dict[str, str]) -> list[str]:
        """Returns the nodes that this graph or subgraph mentions."""
        statements = [item for key in ("nodes", "edges", "subgraphs") for group in body[key].values() for item in group]
        self.counts = _unquoted(body["attributes"].get("counts") or self.counts)
        mentioned: list[str] = []
        for statement in sorted(statements, key=lambda statement: statement["sequence"]):
            keys = {
                key: _unquoted(value) for key, value in statement["attributes"].items() if value and key != "position"
            }
            name = statement.get("name", "").lower()
            if "points" in statement:
                tails, heads = (self._ends(end, for_nodes, for_edges) for end in statement["points"])
                # An invisible edge only steers the drawing.
                if "invis" not in (for_edges | keys).get("style", ""):
                    self.arcs += [(tail, head, for_edges | keys) for tail in tails for head in heads]
                mentioned += tails + heads
            elif "edges" in statement:
                mentioned += self.read(statement, for_nodes, for_edges)
            elif name == "node":
                for_nodes = for_nodes | keys
            elif name == "edge":
                for_edges = for_edges | keys
            elif name == "graph":
                self.counts = keys.get("counts", self.counts)
            else:
                mentioned += self._ends(statement["name"], for_nodes, for_edges)
                self.nodes[mentioned[-1]] |= {key: value for key, value in keys.items() if value != "\\N"}
        return list(dict.fromkeys(mentioned))

    def _ends(self, end: Any, for_nodes: dict[str, str], for_edges: dict[str, str]) -> list[str]:
        if not isinstance(end, str):
            return self.read(end, for_nodes, for_edges)
        without_port = re.match(r'"(?:\\.|[^"\\])*"|<.*>|[^:]*', end, re.DOTALL)
        node = _unquoted(without_port[0] if without_port else end)
        self.nodes.setdefault(node, {key: value for key, value in for_nodes.items() if value != "\\N"})
        return [node]


def _unquoted(text: str) -> str:
    if text.startswith("<"):
        return html.unescape(re.sub(r"<[^<>]*>", "", text[1:-1]))
    return text[1:-1].replace('\\"', '"').replace("\\\n", "") if text.startswith('"') else text
