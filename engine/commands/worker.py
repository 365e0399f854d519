"""The process that runs jobs for a panel or a batch, one after another, so that its imports are paid for once.

Each line on standard input names a folder that holds REQUEST_FILE, and says whether to load every library first.
The worker appends events to EVENTS_FILE there, a JSON object to the line: `share` and `step`, and last either
`done`, or `error` and `status`.
A file, unlike a pipe, can be polled without blocking on every system. A job ends at its next report of progress
once DROP_FILE is in its folder.
"""

import contextlib
import faulthandler
import importlib
import json
import os
import signal
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from ..disk import file_error
from ..errors import DiskFull, LevelsmithError
from ..memory import tune_memory
from .job import Request
from .registry import execute

REQUEST_FILE = "request.json"
EVENTS_FILE = "events.jsonl"
DROP_FILE = "drop"
DISK_FULL_STATUS = 28
_SECONDS_BETWEEN_LOOKS = 0.005
_SECONDS_BETWEEN_EVENTS = 0.05
_SLOW_TO_LOAD = (
    "scipy.optimize",
    "scipy.ndimage",
    "scipy.spatial",
    "shapely",
    "networkx",
    "matplotlib.figure",
)


class _Dropped(BaseException):
    """No handler of a job's own errors may catch it."""


def serve() -> None:
    """Work until standard input closes, as it does when the parent ends in any way."""
    # Ctrl+C in a terminal reaches every process, and is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A crash in a compiled library then leaves a trace in the log.
    faulthandler.enable()
    tune_memory()
    for line in sys.stdin:
        folder, is_warmed = json.loads(line)
        for name in _SLOW_TO_LOAD if is_warmed else ():
            importlib.import_module(name)
        _run(Path(folder))


def _run(folder: Path) -> None:
    last_event = 0.0
    last_look = 0.0

    def send(**event: Any) -> None:
        try:
            with (folder / EVENTS_FILE).open("a", encoding="utf-8") as events:
                events.write(json.dumps(event) + "\n")
        except OSError as error:
            # Only our status can still say what happened.
            os._exit(DISK_FULL_STATUS if isinstance(file_error(error), DiskFull) else 1)

    def progress(share: float, step: str) -> None:
        nonlocal last_event, last_look
        if time.monotonic() - last_look > _SECONDS_BETWEEN_LOOKS:
            last_look = time.monotonic()
            if (folder / DROP_FILE).exists():
                raise _Dropped
        if time.monotonic() - last_event > _SECONDS_BETWEEN_EVENTS:
            last_event = time.monotonic()
            send(share=share, step=step)

    try:
        progress(0.0, "Starting")
        request = Request(**json.loads((folder / REQUEST_FILE).read_text(encoding="utf-8")))
        with contextlib.chdir(request.directory) if request.directory else contextlib.nullcontext():
            execute(request, folder, progress)
    except _Dropped:
        send(done=True)
    except LevelsmithError as error:
        send(error=str(error), status=error.exit_status, is_disk_full=isinstance(error, DiskFull))
    except Exception as error:
        traceback.print_exc()
        sys.stderr.flush()
        send(error=f"Levelsmith has a fault ({type(error).__name__}).", status=LevelsmithError.exit_status)
    else:
        send(done=True)
