"""Some files of a result are there to be edited. A later run leaves the edited one, and puts its own beside it."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from .errors import InputError
from .files import MEGABYTE
from .json_files import read_json
from .notes import Note, Subject
from .publishing import published_files
from .results import RESULT_FILE, read_result, write_result

EDITABLE = ("kit.json", "plan.json", "quest.toml", "board.toml")
RECORD_FILE = ".as-written.json"
"""Beside such files: a digest of each as Levelsmith wrote it, by its name."""
MERGED_FILE = ".edits-merged"
"""A run leaves this beside such a file if it has taken the artist's edits into it. It then replaces the edited one."""


def fresh_name(path: Path) -> Path:
    """Where a run puts its own version of a file that was edited."""
    return path.with_name(f"{path.stem}.new{path.suffix}")


def spare_edits(staging: Path, out: Path) -> list[Note]:
    """Call it last before `staging` is published into `out`. The notes also go into the result there."""
    notes = []
    for file in sorted(file for file in published_files(staging) if file.name in EDITABLE):
        ours = staging / file
        if ours.with_name(MERGED_FILE).is_file():
            ours.with_name(MERGED_FILE).unlink()
            continue
        record = _record(ours.parent) or _record((out / file).parent)
        digest = _digest(ours)
        target = out / file
        # The artist may have edited the one that was put beside it, too.
        while target.is_file() and _digest(target) not in (digest, record.get(target.name)):
            target = fresh_name(target)
        if target != out / file:
            ours.rename(ours.with_name(target.name))
            text = f"{out / file} has changes of yours, and is kept. This run's is beside it, as {target.name}."
            notes.append(Note("kept-edits", text, [Subject("file", file.as_posix())]))
        elif (stale := fresh_name(target)).is_file() and _digest(stale) == record.get(stale.name):
            # It must not be left to say something else than the result does.
            ours.with_name(stale.name).write_bytes(ours.read_bytes())
            record[stale.name] = digest
        record[target.name] = digest
        ours.with_name(RECORD_FILE).write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    if notes and (staging / RESULT_FILE).is_file():
        document = read_result(staging)
        document["notes"] += [note.text for note in notes]
        document["note_details"] += [note.to_json() for note in notes]
        write_result(staging, document)
    return notes


def as_written(path: Path) -> Path:
    """The version of this file that belongs to the result beside it."""
    record = _record(path.parent)
    while fresh_name(path).name in record and fresh_name(path).is_file():
        path = fresh_name(path)
    return path


def _record(folder: Path) -> dict[str, str]:
    """The first release kept none, so whatever it wrote may have been edited."""
    with suppress(InputError, OSError):
        record = read_json(folder / RECORD_FILE, MEGABYTE)
        return record if isinstance(record, dict) else {}
    return {}


def _digest(path: Path) -> str:
    # Version control may change the line ends.
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
