"""The results of slow stages, kept on disk under a digest of their inputs and of our code.

The cache is only ever a short cut. An entry that is missing, damaged or cannot be written costs time, and nothing else.
"""

import functools
import hashlib
import importlib.metadata
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from .digests import digest
from .errors import InputError
from .files import MEGABYTE
from .version import source_digest

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
LIMIT_VARIABLE = "LEVELSMITH_CACHE_MB"
_USUAL_LIMIT = 1024
_WORTH_KEEPING = 0.25
"""Seconds. A quicker stage is run again, so that a batch of small runs does not push the slow ones out."""
BRIEF = 0.05
"""The same, for a stage whose result is only a few kilobytes."""
_LIBRARIES = ("numpy", "scipy", "shapely", "networkx")
"""Those whose versions can change a stage's result."""
_SUFFIX = ".stage"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cached(stage: Callable[Arguments, Value], worth_keeping: float | None = None) -> Callable[Arguments, Value]:
    """For a function that reads nothing but its arguments. `progress`, which is given by name, is no input."""

    @functools.wraps(stage)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
        if not (limit := _limit()):
            return stage(*arguments, **named)
        inputs = {name: value for name, value in sorted(named.items()) if name != "progress"}
        key = digest([_code_digest(), stage.__module__, stage.__qualname__, arguments, inputs])
        path = cache_folder() / f"{stage.__name__}-{key[:40]}{_SUFFIX}"
        if found := _load(path):
            return found[0]
        started = time.perf_counter()
        value = stage(*arguments, **named)
        if time.perf_counter() - started >= (_WORTH_KEEPING if worth_keeping is None else worth_keeping):
            with suppress(OSError):
                _store(path, value, limit)
        return value

    return run


def cache_folder() -> Path:
    """The system's own, but XDG_CACHE_HOME is heeded on every system."""
    if home := os.environ.get("XDG_CACHE_HOME"):
        return Path(home) / "levelsmith"
    # The child Blender that writes a .blend imports this file, and has none of our wheels.
    import platformdirs

    return platformdirs.user_cache_path("levelsmith", appauthor=False)


def _limit() -> int:
    """In bytes."""
    typed = os.environ.get(LIMIT_VARIABLE, "").strip() or str(_USUAL_LIMIT)
    if not typed.isdecimal():
        raise InputError(f"{LIMIT_VARIABLE} must be a whole number of megabytes, or 0 for no cache.")
    return int(typed) * MEGABYTE


def _load(path: Path) -> tuple[Any] | None:
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return None
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    # What was used last is dropped last.
    with suppress(OSError):
        os.utime(path)
    return (pickle.loads(payload),)


def _store(path: Path, value: Any, limit: int) -> None:
    payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    size = _CHECKSUM_BYTES + len(payload)
    if size > limit:
        return
    # Entries are pickles, which run code as they load, so nobody else may write here.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _make_room(path.parent, limit - size)
    # With our suffix, what a killed process leaves is dropped in its turn.
    handle, unfinished = tempfile.mkstemp(_SUFFIX, "unfinished-", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(hashlib.sha256(payload).digest())
            file.write(payload)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _make_room(folder: Path, allowed: int) -> None:
    """Drop the entries that were used longest ago. Other processes may be dropping them too."""
    entries = []
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(FileNotFoundError):
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    total = sum(size for _, size, _ in entries)
    for _, size, path in sorted(entries):
        if total <= allowed:
            break
        path.unlink(missing_ok=True)
        total -= size


@functools.cache
def _code_digest() -> str:
    """Any change to the engine may change a result, and to its classes makes old entries unreadable."""
    hashed = hashlib.sha256(f"{__name__} {sys.version}".encode())
    for library in _LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            hashed.update(importlib.metadata.version(library).encode())
    hashed.update(source_digest("engine", "*.py").encode())
    return hashed.hexdigest()
