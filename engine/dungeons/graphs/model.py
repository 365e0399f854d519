"""The graph of rooms and passages, with what the artist asks of each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...json_files import names
from ..settings import MAX_ROOMS

NodeId = str | int
MAX_EDGES = 4 * MAX_ROOMS
_WINDOW = "s"
_SLIPS = dict.fromkeys(("oneway", "one-way", "oneWay", "directed"), "one_way") | dict.fromkeys(
    ("lock", "labels", "Label"), "label"
)


@dataclass(frozen=True)
class Node:
    """It takes one of `modules`, if any are named, and one that has all of `tags`."""

    id: NodeId
    label: str = ""
    modules: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    """Where it was drawn."""


@dataclass(frozen=True)
class Edge:
    ends: tuple[int, int]
    """Places in the graph's list of nodes."""
    labels: tuple[str | None, str | None] = ("", "")
    """From the first end to the second, and back. None is a way that has no arc."""
    plug: str | None = None
    modules: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    windows: tuple[tuple[int, int], ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def links(self) -> list[list[tuple[int, int]]]:
        """For each node, its (edge, neighbour) pairs."""
        links: list[list[tuple[int, int]]] = [[] for _ in self.nodes]
        for number, (first, second) in enumerate(edge.ends for edge in self.edges):
            links[first].append((number, second))
            links[second].append((number, first))
        return links

    def name(self, node: int) -> str:
        return f"room {self.nodes[node].id}"


def words_of(label: str | None) -> list[str]:
    return [word.strip() for word in (label or "").split(",") if word.strip()]


Attributes = Mapping[str, Any]


def assemble(
    nodes: Mapping[NodeId, Attributes],
    arcs: Iterable[tuple[NodeId, NodeId, Attributes]],
    directed: bool,
    counts: Mapping[str, tuple[int, int]] | None = None,
) -> Graph:
    """Arcs between the same two rooms are one edge, unless all of them are windows."""
    if not nodes:
        raise InputError("The graph has no rooms.")
    if len(nodes) > MAX_ROOMS:
        raise InputError(f"The graph has {len(nodes):,} rooms, past the limit of {MAX_ROOMS:,}.")
    place = {node: number for number, node in enumerate(nodes)}
    pairs: dict[tuple[int, int], list[tuple[bool, Attributes]]] = {}
    notes = []
    for tail, head, keys in arcs:
        first, second = (place[head], place[tail]) if keys.get("dir") == "back" else (place[tail], place[head])
        notes += [
            f'"{key}" on a passage is ignored; did you mean "{meant}"?' for key, meant in _SLIPS.items() if key in keys
        ]
        if first == second:
            notes.append(f"Room {tail} leads to itself; that passage is left out.")
        else:
            backward = (second, first) in pairs
            pairs.setdefault((second, first) if backward else (first, second), []).append((backward, keys))
        if len(pairs) > MAX_EDGES:
            raise InputError(f"The graph is past the limit of {MAX_EDGES:,} passages.")

    edges, windows = [], []
    for ends, listed in pairs.items():
        if all(_WINDOW in words_of(_label(keys)) for _, keys in listed):
            windows.append(ends)
            continue
        ways = [[_label(keys) for back, keys in listed if back == backward] for backward in (False, True)]
        shared = [_label(keys) for _, keys in listed if _is_two_way(keys, directed)]
        if any(len(set(own)) > 1 for own in ways):
            first_id, second_id = (list(nodes)[end] for end in ends)
            notes.append(
                f"Rooms {first_id} and {second_id} have several passages; the one with the fewest labels is kept."
            )
        forth, back = (min(own or shared, key=_burden, default=None) for own in ways)
        merged = {key: value for _, keys in listed for key, value in keys.items()}
        plug = str(merged["plug"]) if merged.get("plug") else None
        edges.append(Edge(ends, (forth, back), plug, *_limits(merged, "A passage")))
    rooms = (
        Node(node, _label(keys), *_limits(keys, f"Room {node}"), keys.get("position")) for node, keys in nodes.items()
    )
    return Graph(tuple(rooms), tuple(edges), counts or {}, tuple(windows), tuple(list(dict.fromkeys(notes))[:5]))


def _burden(label: str) -> tuple[int, str]:
    words = words_of(label)
    return len(words) + 100 * (_WINDOW in words), label


def _is_two_way(keys: Attributes, directed: bool) -> bool:
    """`dir` is Graphviz's word for where an edge has arrows."""
    return keys.get("dir") in ("both", "none") or not (
        directed or keys.get("one_way") is True or keys.get("dir") in ("forward", "back")
    )


def _label(keys: Attributes) -> str:
    label = "" if keys.get("label") is None else keys["label"]
    return " ".join((",".join(map(str, label)) if isinstance(label, list) else str(label)).split())


def _limits(keys: Attributes, owner: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    modules, tags = (
        names(keys.get(f"{key}s", keys.get(key, [])), f"{owner}: {key}s must be a list of names.")
        for key in ("module", "tag")
    )
    return modules, tags
