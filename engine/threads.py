"""Work shared between a few threads. numpy lets another run while it is busy with a large array."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from .progress import Progress, silent

Item = TypeVar("Item")
Value = TypeVar("Value")
_MOST_THREADS = 4
_SLICE = 2**17
"""So many entries fit a processor's cache, and their temporary arrays need no fresh memory."""


def mapped(
    work: Callable[[Item], Value], items: Sequence[Item], progress: Progress, step: str, most: int = _MOST_THREADS
) -> list[Value]:
    """In order. Progress is told from the calling thread, so a cancelled job drops what has not begun."""
    if len(items) == 1:
        progress(0, step)
        return [work(items[0])]
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, most))
    try:
        values: list[Value] = []
        progress(0, step)
        for value in pool.map(work, items):
            values.append(value)
            progress(len(values) / len(items), step)
        return values
    finally:
        pool.shutdown(cancel_futures=True)


def in_slices(work: Callable[[slice], Value], count: int) -> list[Value]:
    """For arrays of so many entries, a piece at a time."""
    slices = [slice(first, min(first + _SLICE, count)) for first in range(0, max(count, 1), _SLICE)]
    return mapped(work, slices, silent, "")


@contextmanager
def meanwhile(work: Callable[[], Value]) -> Iterator["Future[Value]"]:
    """The work runs beside the block, which keeps the calling thread and so may tell progress and be cancelled."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work)


def together(*works: Callable[[], Any]) -> list[Any]:
    return mapped(lambda work: work(), works, silent, "")
