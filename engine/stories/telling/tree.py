"""Every story told so far, as a tree whose nodes are steps and changes."""

from collections.abc import Sequence
from typing import Any

from ...documents import to_json
from ...errors import InputError
from ..result import TreeNode
from .story import Entry, Story, stored_entry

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
        key = parent, str(stored_entry(entry))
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
        """The released form of `nodes`."""
        return to_json(self.nodes())

    def nodes(self) -> list[TreeNode]:
        nodes = []
        for node, (parent, entry) in enumerate(zip(self.parents, self.entries, strict=True)):
            verdict = self.verdicts.get(node, "open")
            stored = None if entry is None else stored_entry(entry)
            nodes.append(TreeNode(parent, stored, self.labels.get(node, ""), None if verdict == "open" else verdict))
        return nodes
