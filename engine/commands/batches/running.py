"""A batch from its jobs file to its summary. The same call goes on where an earlier one was cut off."""

import dataclasses
import hashlib
import json
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ...disk import file_error
from ...errors import InputError
from ...files import relative_path
from ...progress import Progress, silent
from ...results import PREVIEW_FILE, read_result
from ...terrain.result import TerrainResult
from ..job import Blender, Request
from .cluster import Cluster
from .inputs import Inputs
from .jobs_file import Jobs, Variant
from .ledger import FINISHED, THUMBNAIL_FILE, Ledger, read_run
from .pool import Pool, RunOutcome
from .result import BatchResult
from .settings import BatchSettings
from .summary import write_summary

_THUMBNAIL, _SECONDS_BETWEEN_SUMMARIES = (480, 300), 120
_STORED = ("command", "input", "settings", "further_inputs", "preview", "blend")


def run_batch(request: Request, out: Path, blender: Blender | None = None, progress: Progress = silent) -> BatchResult:
    """The request's input is the jobs file. Returns the batch's own result."""
    path, out, settings = Path(request.input), out.resolve(), BatchSettings.among(request.settings)
    jobs, ledger, inputs = Jobs(path, request), Ledger(out), Inputs(path.absolute().parent.resolve(), out)
    pool = (
        Cluster(settings.scheduler, inputs, settings.workers, blender)
        if settings.scheduler
        else Pool(inputs.home, settings.workers)
    )
    try:
        with ledger.claimed(), closing(pool):
            batch = _Batch(jobs, ledger, inputs, pool, blender)
            try:
                batch.work(request, progress)
            finally:
                result = batch.summarise(request)
    except OSError as error:
        raise file_error(error, f"Results cannot be written to {out}, perhaps since one is open elsewhere") from None
    return dataclasses.replace(result, kept=batch.kept)


def identity(variant: Variant, inputs: Inputs) -> str:
    """The same for runs that give the same result from the same seed."""
    if variant.request is None:
        return hashlib.sha256(f"{variant.command} {variant.fault}".encode()).hexdigest()
    flags = variant.request.preview, variant.request.blend
    return hashlib.sha256(json.dumps([variant.command, flags, inputs.digest(variant.request)]).encode()).hexdigest()


class _Batch:
    def __init__(
        self, jobs: Jobs, ledger: Ledger, inputs: Inputs, pool: Pool | Cluster, blender: Blender | None
    ) -> None:
        self._jobs, self._ledger, self._inputs, self._pool = jobs, ledger, inputs, pool
        self._studio, self._handing_out = blender.studio() if blender else ((), ""), threading.Lock()
        self._waiting, self._done, self.kept = self._unfinished(), 0, 0

    def work(self, request: Request, progress: Progress) -> None:
        with ThreadPoolExecutor(self._pool.size) as threads:
            running = [threads.submit(self._serve) for _ in range(min(self._pool.size, self._jobs.count))]
            try:
                summarised = time.monotonic()
                while running:
                    progress(self._done / self._jobs.count, f"{self._done:,} of {self._jobs.count:,} runs")
                    ended, left = wait(running, 0.25, FIRST_EXCEPTION)
                    for thread in ended:
                        thread.result()
                    if time.monotonic() - summarised > _SECONDS_BETWEEN_SUMMARIES:
                        # A spreadsheet may have the table open, and that must not stop the night's work.
                        with suppress(OSError):
                            self.summarise(request)
                        summarised = time.monotonic()
                    running = list(left)
            finally:
                self._pool.stopping.set()

    def summarise(self, request: Request) -> BatchResult:
        def records() -> Iterator[tuple[str, dict[str, Any]]]:
            for variant, key in self._variants():
                for seed in variant.seeds:
                    record = read_run(self._ledger.out / variant.run_name(seed))
                    is_current = record and record.get("identity") == key
                    yield (
                        variant.run_name(seed),
                        record if record and is_current else _heading(variant, seed) | {"status": "waiting"},
                    )

        return write_summary(self._ledger, request, relative_path(self._inputs.home, self._ledger.out), records)

    def _variants(self) -> Iterator[tuple[Variant, str]]:
        for variant in self._jobs.variants():
            try:
                yield variant, identity(variant, self._inputs)
            except InputError as error:
                yield (
                    (variant := dataclasses.replace(variant, request=None, fault=str(error))),
                    identity(variant, self._inputs),
                )

    def _unfinished(self) -> Iterator[tuple[Variant, str, int]]:
        for variant, key in self._variants():
            for seed in variant.seeds:
                record = read_run(self._ledger.out / variant.run_name(seed))
                if record and record.get("identity") == key and record["status"] in FINISHED:
                    self._done, self.kept = self._done + 1, self.kept + 1
                else:
                    yield variant, key, seed

    def _serve(self) -> None:
        # A run is entered, with its thumbnail, while the worker is already at the next.
        with ThreadPoolExecutor(1) as clerk:
            entering = clerk.submit(lambda: None)
            while not self._pool.stopping.is_set() and (run := self._next_run()):
                earlier, entering = entering, clerk.submit(self._enter, *self._run(*run))
                earlier.result()
            entering.result()

    def _next_run(self) -> tuple[Variant, str, int] | None:
        with self._handing_out:
            return next(self._waiting, None)

    def _run(self, variant: Variant, key: str, seed: int) -> tuple[str, Path, dict[str, Any]]:
        """Its name, its folder and its record."""
        name, folder, record = variant.run_name(seed), self._ledger.new_folder(), _heading(variant, seed)
        outcome = RunOutcome("bad-input", variant.fault)
        if variant.request:
            renderer, fonts = self._studio
            request = dataclasses.replace(
                variant.request, seed=seed, renderer=renderer, fonts=fonts, earlier=str(self._ledger.out / name)
            )
            outcome = self._pool.run(request, variant.timeout, folder)
            record |= {
                "request": {key: getattr(request, key) for key in _STORED},
                "inputs": self._inputs.digest(request),
            }
        return name, folder, outcome._asdict() | record | {"identity": key}

    def _enter(self, name: str, folder: Path, record: dict[str, Any]) -> None:
        if record["status"] == "ok":
            result = read_result(folder)
            record |= {"summary": result["summary"], "figures": _figures(result), "has_thumbnail": _thumbnail(folder)}
        self._ledger.enter(name, folder, record)
        with self._handing_out:
            self._done += 1


def _heading(variant: Variant, seed: int) -> dict[str, Any]:
    return {"job": variant.job, "command": variant.command, "seed": seed, "swept": variant.swept}


def _figures(result: dict[str, Any]) -> dict[str, float]:
    """Its `figures`, or else its plain numbers; and those of its statistics."""
    found = (result.get("figures") or result) | result.get("mean", {}) | result.get("statistics", {})
    if result["command"] in TerrainResult.COMMANDS:
        found |= TerrainResult.from_json(result, "A run's result").figures
    numbers = {
        key: value for key, value in found.items() if type(value) in (int, float) and key not in ("format", "seed")
    }
    return {key: round(value, 6) for key, value in numbers.items()}


def _thumbnail(folder: Path) -> bool:
    if not (folder / PREVIEW_FILE).is_file():
        return False
    from PIL import Image

    with Image.open(folder / PREVIEW_FILE) as picture:
        picture.convert("RGB").reduce(max(picture.width // _THUMBNAIL[0], 1)).save(folder / THUMBNAIL_FILE, quality=82)
    return True
