"""Jobs, one at a time, in a worker process that is kept warm between them."""

import dataclasses
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from ..errors import InputError, LevelsmithError, NoSolutionError
from ..processes import PYTHON, start, with_our_libraries
from .job import Request
from .worker import EVENTS_FILE, REQUEST_FILE

_ERRORS = {kind.exit_status: kind for kind in (LevelsmithError, InputError, NoSolutionError)}


class WorkerLost(LevelsmithError):
    def __init__(self, status: int) -> None:
        super().__init__("The worker process ended early, perhaps out of memory; try a smaller input.")
        self.status = status


class Runner:
    """`folder` holds the job's input and result from `begin` until `end`; `owner` is its operator's name."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.folder: Path | None = None
        self.share, self.step, self.owner, self.has_started = 0.0, "", "", False
        self.worker: subprocess.Popen | None = None
        self._working, self._environment = False, dict(environment or {})

    @property
    def busy(self) -> bool:
        return self.folder is not None

    def begin(
        self, owner: str, make_request: Callable[[Path], Request], parent: Path | None = None, is_warmed: bool = False
    ) -> None:
        """The job's folder is made in `parent`, or else among the temporary files."""
        self.owner = owner
        self.folder = Path(tempfile.mkdtemp(prefix="levelsmith-", dir=parent))
        self.share, self.step, self.has_started = 0.0, "Starting", False
        request = dataclasses.asdict(make_request(self.folder))
        (self.folder / REQUEST_FILE).write_text(json.dumps(request), encoding="utf-8")
        (self.folder / EVENTS_FILE).touch()
        if self.worker is None or self.worker.poll() is not None:
            self._stop_worker()
            environment = with_our_libraries() | self._environment
            self.worker = start(
                PYTHON, "engine.commands.worker", "serve", env=environment, stdin=subprocess.PIPE, bufsize=0
            )
        assert self.worker.stdin is not None
        self._working = True
        # If the worker has just died, `finished` says so.
        with suppress(OSError):
            self.worker.stdin.write(json.dumps([str(self.folder), is_warmed]).encode() + b"\n")

    def finished(self) -> bool:
        """Take in the worker's progress, without waiting. A job that has failed raises its error."""
        if self.folder is None or self.worker is None:
            raise LevelsmithError("The job was stopped.")
        ended = self.worker.poll() is not None
        # What follows the last newline is still being written.
        lines = (self.folder / EVENTS_FILE).read_bytes().rsplit(b"\n", 2)[:-1]
        event = json.loads(lines[-1]) if lines else {}
        self.share, self.step = event.get("share", self.share), event.get("step", self.step)
        self.has_started = bool(event)
        self._working = "done" not in event and "error" not in event
        if "error" in event:
            raise _ERRORS[event["status"]](event["error"])
        if ended and self._working:
            raise WorkerLost(self.worker.returncode)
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
