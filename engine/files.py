"""Reading the user's files, with failures that name the file."""

import difflib
import hashlib
import os
from functools import lru_cache
from pathlib import Path

from .errors import InputError
from .templates import templates

MEGABYTE = 2**20
_LFS_POINTER_SIZES = range(120, 150)


def check_file(path: Path, limit: int) -> None:
    """Refuse a file that is missing, empty or larger than `limit` bytes."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; choose a file in it.")
    if not path.is_file():
        close = difflib.get_close_matches(str(path), templates(), 1, 0.75)
        raise InputError(f"There is no file {path}" + (f'; did you mean the template "{close[0]}"?' if close else "."))
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path.name} is empty.")
    if size in _LFS_POINTER_SIZES and path.read_bytes().startswith(b"version https://git-lfs."):
        raise InputError(f"{path.name} is only a Git LFS pointer; fetch the file itself with `git lfs pull`.")
    if size > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit // MEGABYTE} MB for its format.")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text; save it as UTF-8.") from None


def relative_path(path: Path, start: Path) -> str:
    """As a file stores it, with forward slashes."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return path.as_posix()


def file_digest(path: Path) -> str:
    """Of the file's contents, which are read again only once it has changed."""
    status = path.stat()
    return _digest(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(1024)
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
