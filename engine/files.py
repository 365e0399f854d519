"""Reading the user's files, with failures that name the file."""

import difflib
from pathlib import Path

from .errors import InputError
from .templates import templates

MEGABYTE = 2**20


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
    if size > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit // MEGABYTE} MB for its format.")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text; save it as UTF-8.") from None
