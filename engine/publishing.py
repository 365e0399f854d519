"""Result folders. A run's files appear only once all of them are written."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .disk import file_error
from .errors import InputError
from .results import RESULT_FILE, SCENE_FOLDER
from .scratch import unfinished_in


@contextmanager
def publishing(out: Path, source: Path | None = None, numbered: Sequence[str] = ()) -> Iterator[Path]:
    """A scratch folder whose files replace those in `out` if, and only if, the block succeeds. `source` is spared.

    Earlier files that match a `numbered` pattern are removed, if the block makes the pattern's folder.
    """
    created = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        out.mkdir(parents=True, exist_ok=True)
        with unfinished_in(out) as staging:
            yield staging
            _move_in(staging, out, source, numbered)
    except OSError as error:
        raise file_error(error, f"Results cannot be written to {out}") from None
    finally:
        for folder in created:
            with suppress(OSError):
                folder.rmdir()


def _move_in(staging: Path, out: Path, source: Path | None, numbered: Sequence[str]) -> None:
    # The result file goes last, so that whoever sees it can rely on the others.
    files = sorted(published_files(staging), key=lambda file: (file.name == RESULT_FILE, -len(file.parts)))
    for file in files:
        target = out / file
        if target.is_dir() or any(folder.is_file() for folder in target.parents):
            raise InputError(f"Something is in the way of {target}; move it, or choose another --out.")
        if source and target.resolve() == source.resolve() and (staging / file).read_bytes() != source.read_bytes():
            raise InputError(f"The result would overwrite its own input, {source}; choose another --out.")
        if target.exists():
            _check_replaceable(target)
    # Of what is left to do, only a new folder takes room on the disk, so those come before anything is replaced.
    for file in files:
        (out / file).parent.mkdir(parents=True, exist_ok=True)
    renewed = [pattern for pattern in numbered if (staging / pattern).parent.is_dir()]
    for stale in [path for pattern in renewed for path in out.glob(pattern) if path.relative_to(out) not in files]:
        stale.unlink()
    for file in files:
        (staging / file).replace(out / file)


def _check_replaceable(path: Path) -> None:
    """Windows will not replace a file that a viewer has open, and finding that out midway would mix two results."""
    try:
        path.open("r+b").close()
    except PermissionError:
        raise InputError(f"{path} is read-only, or open in another program; close it, or write elsewhere.") from None


def publish_text(path: Path, text: str) -> None:
    with publishing(path.parent) as staging:
        (staging / path.name).write_text(text, encoding="utf-8")


def published_files(folder: Path) -> list[Path]:
    files = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return [file for file in files if SCENE_FOLDER not in file.parts]


def copy_published(folder: Path, staging: Path, names: Collection[str]) -> None:
    """A job's files and folders of these names. On Windows, a moved file would keep its old folder's permissions."""
    for file in published_files(folder):
        if file.parts[0] in names:
            (staging / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, staging / file)
