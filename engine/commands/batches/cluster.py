"""Runs on a dask.distributed cluster. Inputs go out and results come back as archives, so no disk is shared."""

import dataclasses
import io
import json
import os
import tempfile
import threading
import uuid
import zipfile
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any

from ...dungeons.kits.stored import LOCATION_FILE, write_kit_location
from ...errors import InputError
from ...files import MEGABYTE, relative_path
from ...results import RESULT_FILE
from ...version import exact_version
from ..job import Blender, Request
from .inputs import Inputs, names_in, renamed
from .pool import Pool, RunOutcome, Stopped

_LARGEST_INPUTS, _CONNECT_SECONDS, _WORKER_SECONDS = 1024 * MEGABYTE, 10, 60


class OtherVersion(InputError):
    @classmethod
    def of(cls, worker: str, theirs: str, ours: str) -> "OtherVersion":
        return cls(f"{worker} has another version of Levelsmith ({theirs}) than this ({ours}); install the same there.")


class Cluster:
    def __init__(self, address: str, inputs: Inputs, size: int | None, blender: Blender | None) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError('--scheduler needs Dask; install "levelsmith[cluster]".') from None
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"No Dask scheduler answers at {address}; start one, or leave out --scheduler.") from None
        self._inputs, self._blender, self._address = inputs, blender, address
        self._sent: tuple[list[Path], Any] = [], None
        self.stopping, self._sending = threading.Event(), threading.Lock()
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise InputError(f"The scheduler at {address} has no workers; start some with `dask worker`.") from None
        self._check_versions()
        # More than can run at once, so that none idles while a result travels and late workers get work.
        self.size = size or 2 * sum(self._client.nthreads().values())

    def run(self, request: Request, timeout: float | None, folder: Path) -> RunOutcome:
        import distributed

        home = self._inputs.home
        try:
            root, archive = self._archive(self._inputs.files(request))
        except InputError as error:
            return RunOutcome("bad-input", str(error))
        moved = {
            name: f"./{Path(os.path.relpath(name, home)).as_posix()}"
            for name in names_in(request)
            if _is_absolute(name)
        }
        request = renamed(request, lambda name: moved.get(name, name))
        request = dataclasses.replace(request, directory=home.relative_to(root).as_posix())
        try:
            future = self._client.submit(
                _run_there, request, archive, timeout, self._blender, exact_version(), pure=False
            )
            outcome, result = self._awaited(future)
        except distributed.KilledWorker:
            return RunOutcome("killed", "Each Dask worker that tried it was killed, perhaps for want of memory.")
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
            raise InputError(
                f"The scheduler at {self._address} was lost; run the same command again to resume."
            ) from None
        except (Stopped, OtherVersion):
            raise
        # A worker may raise anything, and that must cost this run alone.
        except Exception as error:
            return RunOutcome(
                "fault", f"The Dask worker failed ({type(error).__name__}: {error}); is Levelsmith installed there?"
            )
        zipfile.ZipFile(io.BytesIO(result)).extractall(folder)
        for path in folder.rglob(RESULT_FILE) if moved else ():
            text = path.read_text(encoding="utf-8")
            for given, sent in moved.items():
                text = text.replace(json.dumps(sent), json.dumps(given))
            path.write_text(text, encoding="utf-8")
        for path in folder.rglob(LOCATION_FILE):
            kit_folder = root / json.loads(path.read_text(encoding="utf-8"))
            write_kit_location(kit_folder, path.parent, Path(request.earlier) / path.parent.relative_to(folder))
        return outcome

    def close(self) -> None:
        self._client.close()

    def _check_versions(self) -> None:
        """Another Levelsmith would give other results from the same seeds. One that joins later checks itself."""
        for address in self._client.nthreads():
            try:
                (version,) = self._client.run(exact_version, workers=[address]).values()
            # A worker that cannot even import the function may fail in any way.
            except Exception:
                version = "an older one, or none"
            if version != exact_version():
                self.close()
                raise OtherVersion.of(f"The Dask worker at {address}", version, exact_version())

    def _awaited(self, future: Any) -> tuple[RunOutcome, bytes]:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(0.2) and not future.done():
            if self.stopping.is_set():
                raise Stopped
            if self._client.status != "running":
                raise CancelledError
        return future.result()

    def _archive(self, files: list[Path]) -> tuple[Path, Any]:
        """The folder that the files are packed from, and a future that holds them. Runs of one job share it."""
        try:
            root = Path(os.path.commonpath([self._inputs.home, *files]))
        except ValueError:
            raise InputError("A job that goes to a cluster needs its files on the drive of the jobs file.") from None
        with self._sending:
            if self._sent[0] != files or self._sent[1] is None:
                if sum(file.stat().st_size for file in files) > _LARGEST_INPUTS:
                    raise InputError(f"The job's files are past the limit of {_LARGEST_INPUTS // MEGABYTE:,} MB.")
                # Unlike scattered data, a task's value is made again if its worker dies.
                self._sent = files, self._client.submit(bytes, _packed(root, files), key=f"inputs-{uuid.uuid4().hex}")
            return root, self._sent[1]


def _is_absolute(name: str) -> bool:
    return Path(name).is_absolute() and os.path.exists(name)  # noqa: PTH110 (it never raises)


def _packed(root: Path, files: list[Path]) -> bytes:
    with zipfile.ZipFile(
        content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for file in files:
            archive.write(file, file.relative_to(root))
    return content.getvalue()


@cache
def _pool() -> Pool:
    """A Dask worker's own. Its processes end when it does."""
    return Pool(None, None)


def _run_there(
    request: Request, archive: bytes, timeout: float | None, blender: Blender | None, version: str
) -> tuple[RunOutcome, bytes]:
    if version != exact_version():
        raise OtherVersion.of("A Dask worker", exact_version(), version)
    own = blender.here() if blender else None
    renderer, fonts = own.studio() if own else ((), "")
    with tempfile.TemporaryDirectory(prefix="levelsmith-", ignore_cleanup_errors=True) as name:
        inputs, folder = Path(name, "inputs"), Path(name, "result")
        for made in (inputs / request.directory, folder):
            made.mkdir(parents=True)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(inputs)
        request = dataclasses.replace(
            request, directory=str(inputs / request.directory), renderer=renderer, fonts=fonts
        )
        outcome = _pool().run(request, timeout, folder)
        # Our folder means nothing to the batch, so a kit's place goes back as it was among the inputs.
        for path in folder.rglob(LOCATION_FILE):
            *_, kit_folder = json.loads(path.read_text(encoding="utf-8"))
            path.write_text(json.dumps(relative_path(Path(kit_folder), inputs.resolve())), encoding="utf-8")
        return outcome, _packed(folder, [path for path in folder.rglob("*") if path.is_file()])
