"""Work shared between a few threads. numpy lets another run while it is busy with a large array."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .progress import Progress

Item = TypeVar("Item")
Value = TypeVar("Value")
_MOST_THREADS = 4


def mapped(work: Callable[[Item], Value], items: Sequence[Item], progress: Progress, step: str) -> list[Value]:
    """In order. Progress is told from the calling thread, so a cancelled job drops what has not begun."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        values: list[Value] = []
        progress(0, step)
        for value in pool.map(work, items):
            values.append(value)
            progress(len(values) / len(items), step)
        return values
    finally:
        pool.shutdown(cancel_futures=True)
