"""A batch's folder. A run is made out of sight and then renamed into place, so that it is either whole or absent."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...disk import check_room
from ...errors import InputError
from ...formats import RUN_FORMAT
from ...results import RESULT_FILE, read_result
from ...scratch import locked, new_scratch

RUN_FILE, THUMBNAIL_FILE = "run.json", "thumbnail.jpg"
SUMMARY_FILE, GALLERY_FILE = "summary.csv", "gallery.html"
FINISHED = ("ok", "bad-input", "no-solution")
"""The statuses that another try would not change."""
_REPLACED = "replaced"


def read_run(folder: Path) -> dict[str, Any] | None:
    try:
        record = json.loads((folder / RUN_FILE).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    if not isinstance(record, dict) or "status" not in record:
        return None
    record = RUN_FORMAT.current(record, f"{folder.name}/{RUN_FILE}")
    return record if record["status"] != "ok" or (folder / RESULT_FILE).is_file() else None


class Ledger:
    def __init__(self, out: Path) -> None:
        self.out, self.scratch = out, out / ".unfinished"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """For this process alone. The system lifts the lock however that ends."""
        command = read_result(self.out).get("command") if (self.out / RESULT_FILE).is_file() else "batch"
        if command != "batch":
            raise InputError(f"{self.out} holds the result of `{command}`; give the batch a folder of its own.")
        self.out.mkdir(parents=True, exist_ok=True)
        with locked(self.out / ".lock", patience=1) as is_ours:
            if not is_ours:
                check_room(self.out)
                raise InputError(f"Another batch is writing to {self.out}, or it cannot be written to.")
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    def new_folder(self) -> Path:
        return new_scratch(self.scratch)

    def enter(self, name: str, folder: Path, record: dict[str, Any]) -> None:
        """A result that it replaces is kept, since the artist may have worked on it."""
        text = json.dumps({"format": RUN_FORMAT.version} | record, indent=1)
        (folder / RUN_FILE).write_text(f"{text}\n", encoding="utf-8")
        if (target := self.out / name).exists():
            is_empty = target.is_dir() and [path.name for path in target.iterdir()] in ([], [RUN_FILE])
            attic = self.scratch if is_empty else self.out / _REPLACED
            attic.mkdir(exist_ok=True)
            target.rename(attic / f"{name}-{uuid.uuid4().hex[:6]}")
        folder.rename(target)
