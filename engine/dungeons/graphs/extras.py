"""What a graph's file says that means nothing to us, such as colours. It is kept, so that saving loses none of it."""

import json
from collections.abc import Collection
from typing import Any

from .passages import DOOR_KEY, Attributes

PLAN_MARK = "plan_mark"
"""Of a door that came from a plan: where it is there, as x and y."""
OF_NODES = frozenset({"id", "name", "label", "module", "modules", "tag", "tags", "position"})
OF_EDGES = frozenset({"label", "one_way", "dir", "plug", "module", "modules", "tag", "tags"})
OF_GRAPHS = frozenset({"nodes", "edges", "links", "directed", "counts", "metres"})


def extras_of(attributes: Attributes, read: Collection[str]) -> str:
    """As a JSON object, or empty."""
    rest = {key: value for key, value in attributes.items() if key not in read}
    if type(rest.get(DOOR_KEY)) is int and "plug" in read:
        del rest[DOOR_KEY]
    return json.dumps(rest, default=str) if rest else ""


def keys_of(extras: str) -> dict[str, Any]:
    return json.loads(extras) if extras else {}
