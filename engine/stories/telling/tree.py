"""Every story told so far, as a tree whose nodes are steps and changes."""

from collections.abc import Sequence
from typing import Any

from ...errors import InputError
from .story import Entry, Story, entry_document

MOST_NODES = 20_000


class Tree:
    """Node 0 is the start. A node keeps its number as the tree grows."""

    def __init__(self) -> None:
        self.parents: list[int | None] = [None]
        self.entries: list[Entry | None] = [None]
        self.verdicts: dict[int, str] = {}
        self.labels: dict[int, str] = {0: "Start"}
        self._children: dict[tuple[int, str], int] = {}

    def child(self, parent: int, entry: Entry) -> int:
        key = parent, str(entry_document(entry))
        if key not in self._children:
            self._children[key] = len(self.entries)
            self.parents.append(parent)
            self.entries.append(entry)
        return self._children[key]

    def add(self, story: Story) -> list[int]:
        """The start, and the node of each entry."""
        nodes = self.trail(story.entries)
        self.verdicts[nodes[-1]] = story.verdict
        return nodes

    def trail(self, entries: Sequence[Entry]) -> list[int]:
        nodes = [0]
        for entry in entries:
            nodes.append(self.child(nodes[-1], entry))
        return nodes

    def path(self, node: int | None) -> list[Entry]:
        if node is None or node >= len(self.entries):
            raise InputError(f"There is no node {node}; the tree has 0 to {len(self.entries) - 1}.")
        entries = []
        while node:
            entries.append(self.entries[node])
            node = self.parents[node]
        return [entry for entry in reversed(entries) if entry is not None]

    def document(self) -> list[dict[str, Any]]:
        nodes = enumerate(zip(self.parents, self.entries, strict=True))
        return [
            {"parent": parent, "entry": entry and entry_document(entry), "label": self.labels.get(node, "")}
            | ({"verdict": self.verdicts[node]} if self.verdicts.get(node, "open") != "open" else {})
            for node, (parent, entry) in nodes
        ]


def outline(nodes: list[dict[str, Any]], current: int) -> list[tuple[int, int, str]]:
    """(depth, node, text) for the forks, the ends, the changes and the current node of a tree's document.

    A long run of steps with no fork is left out, but for its first and last.
    """
    children: list[list[int]] = [[] for _ in nodes]
    for node, keys in list(enumerate(nodes))[1:]:
        children[keys["parent"]].append(node)
    rows, waiting = [], [(0, 0, 0, True)]
    while waiting:
        node, depth, panel, is_first = waiting.pop()
        keys = nodes[node]
        panel += isinstance(keys["entry"], str)
        if (
            is_first
            or len(children[node]) != 1
            or node == current
            or isinstance(keys["entry"], dict)
            or "verdict" in keys
        ):
            number = f"{panel}. " * isinstance(keys["entry"], str)
            rows.append((depth, node, number + keys["label"] + (f" [{keys['verdict']}]" if "verdict" in keys else "")))
        is_fork = len(children[node]) > 1
        waiting += [(child, depth + is_fork, panel, is_fork) for child in reversed(children[node])]
    return rows
