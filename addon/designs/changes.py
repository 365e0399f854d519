"""A count of the changes to designs, by which what was worked out from one knows that it is out of date."""

from collections.abc import Callable
from typing import Any

listeners: list[Callable[[], None]] = []
_count = [0]


def revision() -> int:
    return _count[0]


def changed(owner: Any = None, context: Any = None) -> None:
    """It also serves as a property's `update`."""
    _count[0] += 1
    for listener in listeners:
        listener()
