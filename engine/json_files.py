"""Reading JSON that people have written, with failures that say where."""

import difflib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Floats
from .errors import InputError
from .files import check_file, read_text

_LARGEST = 1e9


def read_json(path: Path, limit: int) -> Any:
    check_file(path, limit)
    try:
        return json.loads(read_text(path))
    except ValueError as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from None
    except RecursionError:
        raise InputError(f"{path.name} is nested too deeply.") from None


def numbers(value: Any, shape: tuple[int, ...], complaint: str) -> Floats:
    """An array of this shape, in which -1 is any length."""
    try:
        array = np.array(value)
    except (ValueError, OverflowError):
        raise InputError(complaint) from None
    shaped = array.ndim == len(shape) and all(want in (-1, got) for want, got in zip(shape, array.shape, strict=True))
    if not shaped or array.dtype.kind not in "iuf" or not (np.abs(array) < _LARGEST).all():
        raise InputError(complaint)
    return array.astype(float)


def names(value: Any, complaint: str) -> tuple[str, ...]:
    """A list of names, or names with commas between."""
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise InputError(complaint)
    return tuple(name.strip() for name in listed if name.strip())


def count_range(value: Any, owner: str) -> tuple[int, int]:
    pair = value if isinstance(value, list) else [value] * 2
    if len(pair) != 2 or any(type(part) is not int for part in pair) or not 0 <= pair[0] <= pair[1]:
        raise InputError(f"{owner} must be a whole number from 0 up, or a range such as [1, 3].")
    return pair[0], pair[1]


def suggestion(name: Any, known: Collection[str]) -> str:
    close = difflib.get_close_matches(str(name)[:200], list(known), 1, 0.5)
    listed = ", ".join(sorted(known)[:12]) + f" and {len(known) - 12:,} more" * (len(known) > 12)
    return f'did you mean "{close[0]}"?' if close else f"use one of {listed}." if known else "there are none."


def tables_in(keys: dict[str, Any], key: str, owner: str, limit: int) -> list[dict[str, Any]]:
    listed = keys.get(key, [])
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise InputError(f'{owner}: "{key}" must be a list of objects.')
    if len(listed) > limit:
        raise InputError(f"{owner} has {len(listed):,} {key}, past the limit of {limit:,}.")
    return listed
