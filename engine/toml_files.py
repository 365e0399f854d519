"""Reading TOML that people have written."""

import tomllib
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import MEGABYTE, check_file, read_text


def read_toml(path: Path) -> dict[str, Any]:
    check_file(path, 2 * MEGABYTE)
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not valid TOML: {str(error)[:200]}.") from None
