"""Keeping Python's garbage collector from stopping work to look through every library that is loaded."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Python's own 700 costs a large level a tenth of its time."""


def collect_seldom() -> None:
    """Only for a process that is all ours."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def no_collecting() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
