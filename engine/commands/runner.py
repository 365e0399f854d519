"""Jobs, one at a time, in a worker process that is kept warm between them."""

import dataclasses
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from pathlib import Path

from ..disk import disk_full, file_error
from ..errors import DiskFull, InputError, LevelsmithError, NoSolutionError
from ..processes import PYTHON, command, start, with_our_libraries
from ..scratch import new_scratch
from .job import Request
from .worker import DISK_FULL_STATUS, DROP_FILE, EVENTS_FILE, REQUEST_FILE
from .worker_log import drop_if_empty, new_log, where_to_look

_ERRORS = {kind.exit_status: kind for kind in (LevelsmithError, InputError, NoSolutionError)}


class WorkerLost(LevelsmithError):
    def __init__(self, status: int, details: str) -> None:
        """`details` says where the worker's last words are, if it had any."""
        advice = "." if details else ", perhaps out of memory; try a smaller input."
        super().__init__(f"The worker process ended early{advice}{details}")
        self.status = status
        self.details = details


class Runner:
    """`folder` holds the job's input and result from `begin` until `end`; `owner` is its operator's name."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.folder: Path | None = None
        self.share, self.step, self.owner, self.has_started = 0.0, "", "", False
        self.worker: subprocess.Popen | None = None
        self._working, self._environment = False, dict(environment or {})
        self._log: Path | None = None
        self._dropped: list[Path] = []

    @property
    def busy(self) -> bool:
        return self.folder is not None

    def begin(
        self, owner: str, make_request: Callable[[Path], Request], parent: Path | None = None, is_warmed: bool = False
    ) -> None:
        """The job's folder is made in `parent`, or else among the temporary files."""
        self.owner = owner
        self.share, self.step, self.has_started = 0.0, "Starting", False
        try:
            self.folder = new_scratch(parent) if parent else Path(tempfile.mkdtemp(prefix="levelsmith-"))
            request = dataclasses.asdict(make_request(self.folder))
            (self.folder / REQUEST_FILE).write_text(json.dumps(request), encoding="utf-8")
            (self.folder / EVENTS_FILE).touch()
            if self.worker is None or self.worker.poll() is not None:
                self._start_worker()
        except OSError as error:
            raise file_error(error) from None
        assert self.worker is not None and self.worker.stdin is not None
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
            kind = DiskFull if event.get("is_disk_full") else _ERRORS[event["status"]]
            raise kind(event["error"] + (where_to_look(self._log) if kind is LevelsmithError else ""))
        if ended and self._working:
            if self.worker.returncode == DISK_FULL_STATUS:
                raise disk_full()
            raise WorkerLost(self.worker.returncode, where_to_look(self._log))
        return not self._working

    def end(self) -> None:
        """Clear the job away, cancelling it if it still runs."""
        if self._working:
            self._stop_worker()
        # Jobs run in turn, so the worker has left those that were dropped before this one.
        if self.folder is not None or self.worker is None:
            for folder in filter(None, [self.folder, *self._dropped]):
                shutil.rmtree(folder, ignore_errors=True)
            self._dropped.clear()
        self.folder, self._working = None, False

    def drop(self) -> None:
        """Give the job up, and keep the worker warm. It leaves that job within moments, and takes the next."""
        if self.folder is not None and self._working:
            with suppress(OSError):
                (self.folder / DROP_FILE).touch()
            self._dropped.append(self.folder)
            self.folder, self._working = None, False
        else:
            self.end()

    def shut_down(self) -> None:
        self._stop_worker()
        self.end()

    def _start_worker(self) -> None:
        self._stop_worker()
        self._log = new_log()
        line = command(PYTHON, "engine.commands.worker", "serve")
        environment = with_our_libraries() | self._environment
        with self._log.open("ab") if self._log else nullcontext() as log:
            self.worker = start(line, environment, stdin=subprocess.PIPE, stdout=log, stderr=log, bufsize=0)

    def _stop_worker(self) -> None:
        if self.worker is not None:
            with self.worker:
                self.worker.kill()
        drop_if_empty(self._log)
        self.worker = None
