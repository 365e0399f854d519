"""A design from a GraphML file. A node that holds others is a group, and no room."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from ...errors import InputError
from ...model.design import Design, RoomId
from ...model.labels import label_text, parse_room_label
from ...notes import Note, Subject
from ...xml_files import read_xml
from .assembling import assemble, check_size, module_counts, with_graph_keys
from .passages import Attributes, Edge
from .wishes import typed
from .yed import Graphics

_LABEL_NAMES = ("label", "node label", "edge label", "edgelabel")
"""As editors and Gephi name the attribute, in any letter case."""
_TRUE = ("true", "1")


def read_graphml(path: Path) -> Design:
    root = read_xml(path)
    graphs = root.findall("{*}graph")
    if len(graphs) != 1:
        raise InputError(f"{path.name} must hold exactly one GraphML graph.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError(f"{path.name} has a hyperedge; draw a passage between each two rooms that it joins.")
    return _File(root, graphs[0], path.name).design()


class _File:
    def __init__(self, root: Element, graph: Element, name: str) -> None:
        self._graph = graph
        self._name = name
        self._keys = {key.get("id", ""): key for key in root.findall("{*}key")}
        self._graphics = Graphics(root)
        self._rooms: dict[RoomId, Attributes] = {}
        self._groups: dict[RoomId, Element] = {}
        self._notes: list[Note] = []

    def design(self) -> Design:
        for node in self._graph.findall(".//{*}node"):
            self._add_node(node)
        drawn = list(self._edges(self._graph, is_directed=False))
        edges = [(self._room(tail, drawn, False), self._room(head, drawn, True), keys) for tail, head, keys in drawn]
        own = {name: value for name, value in self._data(self._graph, "graph").items() if value}
        design = assemble(self._rooms, edges, False, module_counts(own.get("counts", ""), self._name), self._notes)
        return with_graph_keys(design, own, self._name)

    def _add_node(self, node: Element) -> None:
        id_ = node.get("id")
        if not id_:
            raise InputError(f"{self._name} has a node without an id.")
        if id_ in self._rooms or id_ in self._groups:
            raise InputError(f"{self._name} lists room {id_[:60]} twice.")
        if node.find(".//{*}node") is not None:
            self._groups[id_] = node
            return
        check_size(len(self._rooms) + 1, 0)
        keys = self._data(node, "node")
        # yEd makes up the ids, so the artist knows a room by what is written on it.
        written = parse_room_label(label_text(self._graphics.labels(node))).unknown
        self._rooms[id_] = {"name": " ".join(written)} | keys

    def _edges(self, graph: Element, is_directed: bool) -> Iterator[Edge]:
        """Those of nested graphs too. Each graph, and each edge, may say whether it is directed."""
        is_directed = graph.get("edgedefault", "directed" if is_directed else "") == "directed"
        for inner in graph.findall("{*}node/{*}graph"):
            yield from self._edges(inner, is_directed)
        for count, edge in enumerate(graph.findall("{*}edge")):
            check_size(0, count)
            keys = self._data(edge, "edge")
            is_one_way = edge.get("directed", str(is_directed)).lower() in _TRUE or keys.get("one_way")
            direction = keys.get("dir") or self._graphics.direction(edge) or ("forward" if is_one_way else "none")
            yield edge.get("source", ""), edge.get("target", ""), keys | {"dir": direction}

    def _data(self, owner: Element, kind: str) -> dict[str, Any]:
        texts = {
            id_: key.findtext("{*}default") for id_, key in self._keys.items() if key.get("for", "all") in (kind, "all")
        }
        texts |= {data.get("key", ""): data.text for data in owner.findall("{*}data")}
        keys: dict[str, Any] = {}
        labels = self._graphics.labels(owner)
        for id_, text in texts.items():
            name = self._keys[id_].get("attr.name", id_) if id_ in self._keys else id_
            if not text or not text.strip():
                continue
            if name.lower() not in _LABEL_NAMES:
                keys[name] = text.strip().lower() in _TRUE if name == "one_way" else text.strip()
            # An editor may show as a label what it also keeps as an attribute.
            elif text.strip() not in labels:
                labels.append(text)
        return typed(keys) | {"label": "\n".join(labels)}

    def _room(self, end: RoomId, edges: list[Edge], is_head: bool) -> RoomId:
        """The room at an edge's end. At a group, that is the only room by which its own edges can be begun or left."""
        if end in self._rooms:
            return end
        if end not in self._groups:
            raise InputError(f"{self._name}: an edge leads to room {str(end)[:60]}, which is not among the nodes.")
        group = self._groups[end]
        title = " ".join([*self._graphics.labels(group), str(end)][0].split())[:60]
        members = {node.get("id", "") for node in group.findall(".//{*}node")} & self._rooms.keys()
        inner = set[RoomId]()
        for tail, head, keys in edges:
            if tail in members and head in members:
                source, target = (head, tail) if keys["dir"] == "back" else (tail, head)
                inner |= {target if is_head else source} if keys["dir"] in ("forward", "back") else {tail, head}
        candidates = members - inner
        if len(candidates) != 1:
            raise InputError(f'{self._name}: an edge ends at the group "{title}"; draw it to a room in the group.')
        room = candidates.pop()
        name = self._rooms[room]["name"] or room
        text = (
            f'An edge ends at the group "{title}", and is taken to join its {"first" if is_head else "last"} room, '
            f"{name}. To choose another, draw it to that room."
        )
        self._notes.append(Note("edge-to-group", text, [Subject("room", room)]))
        return room
