"""The one job that may run at a time, in a worker process that is kept warm between jobs."""

import atexit
import dataclasses
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..engine.commands.job import Request
from ..engine.commands.worker import EVENTS_FILE, REQUEST_FILE
from ..engine.errors import LevelsmithError
from .processes import PYTHON, start, with_our_libraries


class Runner:
    """`folder` holds the job's input and result from `begin` until `end`; `owner` is its operator's name."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.share, self.step, self.owner = 0.0, "", ""
        self.worker: subprocess.Popen | None = None
        self._working = False

    @property
    def busy(self) -> bool:
        return self.folder is not None

    def begin(self, owner: str, make_request: Callable[[Path], Request]) -> None:
        self.owner = owner
        self.folder = Path(tempfile.mkdtemp(prefix="levelsmith-"))
        self.share, self.step = 0.0, "Starting"
        request = dataclasses.asdict(make_request(self.folder))
        (self.folder / REQUEST_FILE).write_text(json.dumps(request), encoding="utf-8")
        (self.folder / EVENTS_FILE).touch()
        if self.worker is None or self.worker.poll() is not None:
            self._stop_worker()
            self.worker = start(
                PYTHON, "engine.commands.worker", "serve", env=with_our_libraries(), stdin=subprocess.PIPE, bufsize=0
            )
        assert self.worker.stdin is not None
        self._working = True
        self.worker.stdin.write(json.dumps(str(self.folder)).encode() + b"\n")

    def finished(self) -> bool:
        """Take in the worker's progress, without waiting. A job that has failed raises its error."""
        if self.folder is None or self.worker is None:
            raise LevelsmithError("The job was stopped.")
        ended = self.worker.poll() is not None
        # What follows the last newline is still being written.
        lines = (self.folder / EVENTS_FILE).read_bytes().rsplit(b"\n", 2)[:-1]
        event = json.loads(lines[-1]) if lines else {}
        self.share, self.step = event.get("share", self.share), event.get("step", self.step)
        self._working = "done" not in event and "error" not in event
        if "error" in event:
            raise LevelsmithError(event["error"])
        if ended and self._working:
            raise LevelsmithError("The worker process ended early, perhaps out of memory; try a smaller input.")
        return not self._working

    def end(self) -> None:
        """Clear the job away, cancelling it if it still runs."""
        if self._working:
            self._stop_worker()
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.folder, self._working = None, False

    def shut_down(self) -> None:
        self._stop_worker()
        self.end()

    def _stop_worker(self) -> None:
        if self.worker is not None:
            with self.worker:
                self.worker.kill()
        self.worker = None


runner = Runner()
atexit.register(runner.shut_down)
