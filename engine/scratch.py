"""Folders in which files are made before they are moved into a result, and the locks that show who is still alive."""

import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_UNFINISHED = ".unfinished-"
_LOCK_SUFFIX = ".lock"


def new_scratch(parent: Path) -> Path:
    """Not by `mkdtemp`: on Windows, only its owner could read its files, wherever they were moved."""
    (folder := parent / f".{uuid.uuid4().hex[:12]}").mkdir()
    return folder


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    folder = new_scratch(parent)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def unfinished_in(out: Path) -> Iterator[Path]:
    """A scratch folder among the artist's files. If its run is killed, the next run there clears it away."""
    _clear_abandoned(out)
    folder = out / f"{_UNFINISHED}{uuid.uuid4().hex[:8]}"
    try:
        # The lock comes first, so that no other run ever finds this folder without one.
        with locked(_lock_of(folder)):
            folder.mkdir()
            yield folder
    finally:
        _remove(folder)


@contextmanager
def locked(path: Path, patience: float = 0) -> Iterator[bool]:
    """Gives whether this process has the lock. The system lifts it however the process ends.

    SQLite is the standard library's one way to lock a file that is the same on every system.
    """
    try:
        lock = sqlite3.connect(path, timeout=patience, isolation_level=None)
    except sqlite3.Error:
        yield False
        return
    with closing(lock):
        has_lock = False
        with suppress(sqlite3.Error):
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            has_lock = True
        yield has_lock


def _clear_abandoned(out: Path) -> None:
    for folder in filter(Path.is_dir, out.glob(f"{_UNFINISHED}*")):
        with locked(_lock_of(folder)) as is_abandoned:
            pass
        if is_abandoned:
            _remove(folder)


def _lock_of(folder: Path) -> Path:
    return folder.with_name(folder.name + _LOCK_SUFFIX)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        _lock_of(folder).unlink()
