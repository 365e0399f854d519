"""What to say when a file cannot be read or written. A full disk comes to light in many ways, and gets one message."""

import errno
import shutil
from contextlib import suppress
from pathlib import Path

from .errors import DiskFull, InputError
from .files import MEGABYTE

_NO_ROOM = (errno.ENOSPC, getattr(errno, "EDQUOT", errno.ENOSPC))
_NEARLY_FULL = MEGABYTE


def disk_full() -> DiskFull:
    return DiskFull("The disk is full, so nothing was replaced; free some space, or write to another disk.")


def check_room(folder: Path) -> None:
    """For when something has failed without saying why."""
    with suppress(OSError):
        if shutil.disk_usage(folder).free < _NEARLY_FULL:
            raise disk_full()


def file_error(error: OSError, failure: str = "") -> InputError:
    """`failure` says what could not be done. By default, that is to use the error's own file."""
    # numpy reports a short write in words alone.
    if error.errno in _NO_ROOM or (error.errno is None and " requested and " in str(error)):
        return disk_full()
    failure = failure or f"{str(error.filename or 'A file')[-200:]} cannot be used"
    return InputError(f"{failure}: {error.strerror or error}.")
