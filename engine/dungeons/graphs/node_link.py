"""Graphs as JSON: our own, and the node-link form of networkx and D3."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...json_files import numbers
from ...model.design import Design, Door, Room, RoomId
from ...model.labels import WINDOW
from ...notes import Note
from .assembling import assemble, module_counts, with_graph_keys
from .extras import keys_of
from .passages import DOOR_KEY, Attributes, Edge


def graph_document(design: Design, is_whole: bool = False) -> dict[str, Any]:
    """The design as JSON that `parse_graph` reads. If it `is_whole`, it also has what meant nothing to us."""
    edges = []
    places = Counter[tuple[int, int]]()
    for number, door in enumerate(design.doors):
        places[door.ends] += 1
        place = places[door.ends] if number in design.twin_doors else 0
        edges += _edges_of(door, design.ids(door.ends), place, is_whole)
    edges += [[*design.ids(pair), {"label": WINDOW}] for pair in design.windows]
    document = {"nodes": [_node_of(room, is_whole) for room in design.rooms], "edges": edges}
    return (
        document | _given(counts=dict(design.counts), metres=design.scale) | keys_of(design.extras if is_whole else "")
    )


def _node_of(room: Room, is_whole: bool) -> Any:
    name = room.name if room.name != str(room.id) else ""
    keys = _given(name=name, label=room.label, modules=room.modules, tags=room.tags, position=room.position)
    keys |= _given(size=room.size, shape=room.shape, purpose=room.purpose, entrance=room.entrance)
    if room.floor is not None:
        keys["floor"] = room.floor
    if is_whole:
        keys = keys | keys_of(room.extras) | keys
    return {"id": room.id} | keys if keys else room.id


def _edges_of(door: Door, ids: list[RoomId], place: int, is_whole: bool) -> list[list[Any]]:
    """One edge, or one for each way if their labels differ. `place` counts the doors between the same rooms."""
    forth, back = zip(door.labels, door.extras if is_whole else ("", ""), strict=True)
    shared = _given(plug=door.plug, modules=door.modules, tags=door.tags, **{DOOR_KEY: place})
    ways = [(ids, forth)] if forth == back else [(ids, forth), (ids[::-1], back)]
    edges = []
    for ends, (label, extras) in ways:
        if label is not None:
            keys = keys_of(extras) | shared | _given(label=label, one_way=None in door.labels)
            edges.append([*ends, keys] if keys else [*ends])
    return edges


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def parse_graph(document: Any, path: Path) -> Design:
    if isinstance(document, dict) and "links" in document:
        document.setdefault("edges", document["links"])
    if not isinstance(document, dict) or not all(isinstance(document.get(key), list) for key in ("nodes", "edges")):
        raise InputError(f'{path.name} is not a graph; it needs lists of "nodes" and "edges".')
    nodes = _nodes(document["nodes"], path)
    edges, notes = _edges(document["edges"], list(nodes), path)
    counts = module_counts(document.get("counts", {}), path.name)
    design = assemble(nodes, edges, document.get("directed") is True, counts, notes, labels_each_way=True)
    return with_graph_keys(design, document, path.name)


def _nodes(entries: list[Any], path: Path) -> dict[RoomId, Attributes]:
    nodes: dict[RoomId, Attributes] = {}
    texts = set()
    # D3 needs no ids, since its links may go by a node's place in the list.
    has_ids = any(not isinstance(entry, dict) or "id" in entry for entry in entries)
    names = [] if has_ids else [entry.get("name") for entry in entries]
    has_names = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
    for place, entry in enumerate(entries):
        keys = dict(entry) if isinstance(entry, dict) else {"id": entry}
        node: Any = keys.get("id") if has_ids else names[place] if has_names else place
        if type(node) not in (str, int) or not str(node).isprintable():
            raise InputError(
                f"{path.name}: the node {json.dumps(entry)[:60]} needs a name or a whole number as its id."
            )
        if str(node) in texts:
            raise InputError(f"{path.name} lists room {node} twice.")
        if "position" in keys:
            keys["position"] = tuple(numbers(keys["position"], (2,), f"Room {node}: a position is [x, y].").tolist())
        nodes[node] = keys
        texts.add(str(node))
    return nodes


def _edges(entries: list[Any], ids: list[RoomId], path: Path) -> tuple[list[Edge], list[Note]]:
    typed = [_edge(entry, path) for entry in entries]
    ends = [end for tail, head, _ in typed for end in (tail, head)]
    room_of = {str(node): node for node in ids}
    missing = [end for end in ends if str(end) not in room_of]
    notes = []
    is_d3 = all(isinstance(entry, dict) for entry in entries)
    if missing and is_d3 and all(type(end) is int and 0 <= end < len(ids) for end in ends):
        if len(missing) < len(ends):
            text = f"No room has the id {missing[0]}, so the links are taken to count the nodes from 0, as in D3."
            notes.append(Note("links-by-index", text))
        room_of = {str(place): node for place, node in enumerate(ids)}
    elif missing:
        raise InputError(f"{path.name}: an edge leads to room {str(missing[0])[:60]}, which is not among the nodes.")
    return [(room_of[str(tail)], room_of[str(head)], keys) for tail, head, keys in typed], notes


def _edge(entry: Any, path: Path) -> tuple[Any, Any, Attributes]:
    if isinstance(entry, dict) and {"source", "target"} <= entry.keys():
        keys = {key: value for key, value in entry.items() if key not in ("source", "target")}
        return _named_end(entry["source"]), _named_end(entry["target"]), keys
    if not isinstance(entry, list) or len(entry) not in (2, 3) or not isinstance([*entry, {}][2], dict):
        raise InputError(f"{path.name}: the edge {json.dumps(entry)[:60]} must be a pair of rooms, [a, b].")
    return entry[0], entry[1], [*entry, {}][2]


def _named_end(end: Any) -> Any:
    """Once D3 has laid a graph out, each end of a link is a copy of its node."""
    return end.get("id", end.get("index")) if isinstance(end, dict) else end
