"""A tree of stories as indented lines."""

from typing import Any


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
