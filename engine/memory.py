"""Keeping the garbage collector and the allocator from stopping work to tidy up."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .files import MEGABYTE

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Python's own 700 costs a large level a tenth of its time, in looking through every library that is loaded."""

# glibc's numbers for these options. It would hand numpy's temporary arrays back to the system, and then wait for fresh
# pages for the next ones. One arena also lets each thread use what the others have freed.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_ALLOCATOR_OPTIONS = {_TRIM_THRESHOLD: 128 * MEGABYTE, _MMAP_THRESHOLD: 30 * MEGABYTE, _ARENA_MAX: 1}


def tune_memory() -> None:
    """Only for a process that is all ours."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _ALLOCATOR_OPTIONS.items():
            set_option(option, value)


@contextmanager
def no_collecting() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
