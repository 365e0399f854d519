"""Runs on this machine, each thread with a worker process of the kind that the panels use."""

import dataclasses
import os
import shutil
import signal
import threading
import time
from pathlib import Path
from typing import NamedTuple

from ...audits.result import AuditResult
from ...errors import DiskFull, LevelsmithError, NoSolutionError
from ...publishing import published_files
from ..job import Request
from ..runner import Runner, WorkerLost
from ..worker import EVENTS_FILE, REQUEST_FILE

_STATUSES = {1: "fault", 2: "bad-input", 3: "no-solution"}
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Stopped(Exception):
    """The batch was stopped, and the run has no outcome."""


class RunOutcome(NamedTuple):
    status: str
    cause: str = ""


class Pool:
    def __init__(self, home: Path | None, size: int | None) -> None:
        self.size, self.stopping = size or os.cpu_count() or 1, threading.Event()
        self._home, self._runners = home, dict[int, Runner]()

    def run(self, request: Request, timeout: float | None, folder: Path) -> RunOutcome:
        """If it is `ok`, the folder has the result."""
        runner = self._runners.setdefault(threading.get_ident(), Runner(_ONE_THREAD))
        request = dataclasses.replace(request, directory=request.directory or str(self._home))
        try:
            # With a timeout, a new worker loads its libraries before the clock starts.
            runner.begin("batch", lambda _: request, folder.parent, is_warmed=timeout is not None)
            began = time.monotonic()
            while not runner.finished():
                began = began if runner.has_started else time.monotonic()
                if (seconds := time.monotonic() - began) > (timeout or seconds):
                    return RunOutcome(
                        "timeout", f"It was stopped after its timeout of {timeout:g} s, at: {runner.step}."
                    )
                if self.stopping.wait(min(0.002 + seconds / 200, 0.1)):
                    raise Stopped
            assert runner.folder is not None
            for file in published_files(runner.folder):
                if str(file) not in (REQUEST_FILE, EVENTS_FILE):
                    (folder / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(runner.folder / file, folder / file)
            return _outcome_of(request, folder)
        except WorkerLost as error:
            how = (
                f"was killed ({signal.strsignal(-error.status)})"
                if error.status < 0
                else f"ended with status {error.status}"
            )
            cause = f"Its worker process {how}, perhaps for want of memory, at: {runner.step}.{error.details}"
            return RunOutcome("killed", cause)
        except DiskFull:
            raise
        except LevelsmithError as error:
            return RunOutcome(_STATUSES[error.exit_status], str(error))
        finally:
            runner.end()

    def close(self) -> None:
        for runner in self._runners.values():
            runner.shut_down()


def _outcome_of(request: Request, folder: Path) -> RunOutcome:
    """A strict audit writes its result, and may still fail."""
    failure = AuditResult.read(folder).failure() if request.command == "audit" else None
    return RunOutcome(_STATUSES[NoSolutionError.exit_status], failure) if failure else RunOutcome("ok")
