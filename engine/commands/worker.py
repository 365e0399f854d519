"""The process that runs jobs for Blender, one after another, so that its imports are paid for once.

Each line on standard input names a folder that holds REQUEST_FILE. The worker appends events to
EVENTS_FILE there, a JSON object to the line: `share` and `step`, and last either `done` or `error`.
A file, unlike a pipe, can be polled without blocking on every system.
"""

import json
import os
import sys
import time
import traceback
from pathlib import Path
from typing import Any

from ..errors import LevelsmithError
from .job import Request
from .registry import run

REQUEST_FILE = "request.json"
EVENTS_FILE = "events.jsonl"
_SECONDS_BETWEEN_EVENTS = 0.05


def serve() -> None:
    """Work until standard input closes, as it does when Blender ends in any way."""
    parent = os.getppid()
    for line in sys.stdin:
        _run(Path(json.loads(line)), parent)


def _run(folder: Path, parent: int) -> None:
    last_event = 0.0

    def send(**event: Any) -> None:
        with (folder / EVENTS_FILE).open("a", encoding="utf-8") as events:
            events.write(json.dumps(event) + "\n")

    def progress(share: float, step: str) -> None:
        nonlocal last_event
        if os.getppid() != parent:
            raise SystemExit
        if time.monotonic() - last_event > _SECONDS_BETWEEN_EVENTS:
            last_event = time.monotonic()
            send(share=share, step=step)

    try:
        run(Request(**json.loads((folder / REQUEST_FILE).read_text(encoding="utf-8"))), folder, progress)
    except LevelsmithError as error:
        send(error=str(error))
    except Exception as error:
        traceback.print_exc()
        send(error=f"Levelsmith has a fault ({type(error).__name__}); the system console has the details.")
    else:
        send(done=True)
