"""A digest of what a value holds, which is the same for equal values in any process."""

import dataclasses
import hashlib
import marshal
from collections.abc import Mapping, Set
from itertools import chain
from typing import Any

import numpy as np

from .notes import Note

_WITHOUT_REFERENCES = 2
"""The version of marshal that writes equal values alike, whether or not they are one object."""
LOCATION = {"is_location": True}
"""Metadata for a field that only says where a file lies. It is no part of the content, which is given once read."""


def digest(value: Any) -> str:
    """Of plain values, arrays, shapely's shapes, and dataclasses of those, by their fields that are compared."""
    return _Digests().of(value).hex()


class _Digests:
    """A module stands many times in a layout, so each dataclass is gone through once."""

    def __init__(self) -> None:
        self._known: dict[int, bytes] = {}

    def of(self, value: Any) -> bytes:
        if value is None or isinstance(value, bool | int | float | complex | np.generic):
            return _joined(b"plain", repr(value).encode())
        if isinstance(value, Note):
            return _joined(b"note", repr((value.code, value.text, value.about)).encode())
        if isinstance(value, str):
            return _joined(b"text", repr(value).encode())
        if isinstance(value, np.ndarray) and value.dtype != object:
            return _joined(b"array", repr((value.dtype, value.shape)).encode(), np.ascontiguousarray(value).tobytes())
        if isinstance(value, list | tuple) and _are_points(value):
            return _joined(b"points", marshal.dumps(list(value), _WITHOUT_REFERENCES))
        if isinstance(value, list | tuple):
            return _joined(b"list", *map(self.of, value))
        if isinstance(value, Mapping):
            return _joined(b"table", *map(self.of, value.items()))
        if isinstance(value, Set):
            return _joined(b"set", *sorted(map(self.of, value)))
        if dataclasses.is_dataclass(value):
            return self._of_fields(value)
        if hasattr(value, "wkb"):
            return _joined(b"shape", value.wkb)
        raise TypeError(f"A {type(value).__name__} has no digest, and so cannot be the input of a cached stage.")

    def _of_fields(self, value: Any) -> bytes:
        if id(value) not in self._known:
            parts = []
            for field in dataclasses.fields(value):
                item = getattr(value, field.name)
                if field.compare:
                    parts += [field.name.encode(), self.of(item is None if field.metadata.get("is_location") else item)]
            self._known[id(value)] = _joined(b"fields", *parts)
        return self._known[id(value)]


def _are_points(items: list | tuple) -> bool:
    """An outline has thousands, which are much sooner written out together than gone through."""
    return set(map(type, items)) == {tuple} and set(map(type, chain.from_iterable(items))) == {float}


def _joined(*parts: bytes) -> bytes:
    hashed = hashlib.sha256()
    for part in parts:
        # With its length, no two lists of parts give the same bytes.
        hashed.update(len(part).to_bytes(8, "little"))
        hashed.update(part)
    return hashed.digest()
