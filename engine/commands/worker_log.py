"""Where a worker's own output goes. On Windows it has no console that anyone can see."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from ..cache import cache_folder

_LOGS_KEPT = 20


def new_log() -> Path | None:
    """None where the cache folder cannot be written to. The worker then shares our own output."""
    folder = cache_folder() / "logs"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (log := folder / f"worker-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}.log").touch()
    except OSError:
        return None
    # An empty log may be that of a worker which is still at work, so it gets a day's grace.
    with suppress(OSError):
        logs = {path: path.stat() for path in sorted(folder.glob("worker-*.log"))}
        written = [path for path, status in logs.items() if status.st_size]
        idle = [path for path, status in logs.items() if not status.st_size and time.time() - status.st_mtime > 86400]
        for old in written[:-_LOGS_KEPT] + idle:
            old.unlink()
    return log


def drop_if_empty(log: Path | None) -> None:
    with suppress(OSError):
        if log is not None and not log.stat().st_size:
            log.unlink()


def where_to_look(log: Path | None) -> str:
    """A sentence, or nothing if the worker has said nothing."""
    if log is None:
        return " The system console may have the details."
    with suppress(OSError):
        if log.stat().st_size:
            return f" The details are in {log}."
    return ""
