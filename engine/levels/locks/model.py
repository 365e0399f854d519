"""A graph's labels as the rules of a game, after the Zelda dungeons of the Video Game Level Corpus."""

import re
from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from ...dungeons.graphs.model import Graph, words_of
from ...words import listed
from ..settings import LOCK_WORDS, ROOM_WORDS

SMALL_KEY = "k"
_LASTING = re.compile(r"[KIS]\d{0,6}")
_NOUNS = {"k": "small key", "K": "boss key", "I": "item", "S": "switch"}
_ROOM_WORDS, _ARC_WORDS = {*"stbepk"}, {*"kbls"}
_KEY_WORDS = {word: letter for word, letter in ROOM_WORDS.items() if letter in _NOUNS}
_MOST_WARNINGS = 8


def noun(word: str) -> str:
    """What a key's label stands for, such as `switch 3`."""
    return f"{_NOUNS[word[0]]} {word[1:]}".strip()


@dataclass(frozen=True)
class Room:
    name: str
    things: tuple[str, ...]
    """The labels of its keys, items and switches."""
    is_goal: bool
    foe: str
    """`boss`, `enemy` or nothing."""


@dataclass(frozen=True)
class Arc:
    """One way through a passage."""

    tail: int
    head: int
    edge: int
    is_locked: bool
    """It takes a small key, which opens the passage for good."""
    needs: frozenset[str]
    """The boss keys, items and switches that it takes. None is used up."""
    is_walled: bool
    is_shuttered: bool


@dataclass(frozen=True)
class Locks:
    """Rooms and edges are numbered as in the graph."""

    graph: Graph
    rooms: tuple[Room, ...]
    arcs: tuple[Arc, ...]
    start: int
    warnings: tuple[str, ...]

    @cached_property
    def exits(self) -> list[list[Arc]]:
        exits: list[list[Arc]] = [[] for _ in self.rooms]
        for arc in self.arcs:
            exits[arc.tail].append(arc)
        return exits

    @cached_property
    def between(self) -> dict[tuple[int, int], Arc]:
        return {(arc.tail, arc.head): arc for arc in self.arcs}

    def back(self, arc: Arc) -> Arc | None:
        return self.between.get((arc.head, arc.tail))

    @property
    def restricts(self) -> bool:
        """Whether the order in which rooms are visited can matter."""
        return len(self.arcs) < 2 * len(self.graph.edges) or any(arc.is_locked or arc.needs for arc in self.arcs)

    def holding(self, word: str) -> list[int]:
        return [number for number, room in enumerate(self.rooms) if word in room.things]

    def named(self, rooms: list[int]) -> str:
        names = [self.rooms[room].name for room in rooms[:8]] + [f"{len(rooms) - 8} more"] * (len(rooms) > 8)
        return f"room{'s' * (len(rooms) > 1)} {listed(names)}"

    def door(self, arc: Arc) -> str:
        return f"the door from {self.named([arc.tail])} to {self.named([arc.head])}"


def read_locks(graph: Graph) -> Locks:
    labels, unknown = [_letters(node.label, ROOM_WORDS) for node in graph.nodes], dict[str, list[str]]()
    for node, words in zip(graph.nodes, labels, strict=True):
        for word in words:
            if word not in _ROOM_WORDS and not _LASTING.fullmatch(word):
                unknown.setdefault(word, []).append(f"room {node.id}")
    arcs = []
    for number, edge in enumerate(graph.edges):
        for (tail, head), label in zip((edge.ends, edge.ends[::-1]), edge.labels, strict=True):
            words = _letters(label, LOCK_WORDS | _KEY_WORDS)
            needs = frozenset(filter(_LASTING.fullmatch, words))
            for word in sorted(set(words) - needs - _ARC_WORDS):
                unknown.setdefault(word, []).append(f"the way from {graph.name(tail)} to {graph.name(head)}")
            if label is not None and "s" not in words:
                arcs.append(Arc(tail, head, number, SMALL_KEY in words, needs, "b" in words, "l" in words))
    warnings = [
        f'The label "{word[:40]}" on {places[0]}{f" and {len(places) - 1} more" * (len(places) > 1)} is unknown, '
        "and is ignored."
        for word, places in list(unknown.items())[:_MOST_WARNINGS]
    ]
    warnings += [f"{len(unknown) - _MOST_WARNINGS} more labels are unknown."] * (len(unknown) > _MOST_WARNINGS)
    start, goals = _ends(graph, labels, warnings)
    rooms = (
        Room(
            str(node.id),
            tuple(word for word in words if word == SMALL_KEY or _LASTING.fullmatch(word)),
            number in goals,
            "boss" if "b" in words else "enemy" * ("e" in words),
        )
        for number, (node, words) in enumerate(zip(graph.nodes, labels, strict=True))
    )
    return Locks(graph, tuple(rooms), tuple(arcs), start, (*graph.notes, *warnings))


def _letters(label: str | None, spelt_out: dict[str, str]) -> list[str]:
    return [spelt_out.get(word.lower(), word) for word in words_of(label)]


def _ends(graph: Graph, labels: list[list[str]], warnings: list[str]) -> tuple[int, set[int]]:
    starts, goals = ([number for number, words in enumerate(labels) if word in words] for word in "st")
    start = starts[0] if starts else 0
    if len(starts) != 1:
        count = "Several rooms are" if starts else "No room is"
        warnings.append(f'{count} labelled "s", so the level starts in {graph.name(start)}.')
    if not goals:
        network = nx.Graph([(start, start), *(edge.ends for edge in graph.edges)])
        goals = list(nx.single_source_shortest_path_length(network, start))[-1:]
        warnings.append(f'No room is labelled "t", so the goal is the farthest, {graph.name(goals[0])}.')
    return start, set(goals)
