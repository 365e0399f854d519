"""Dataclasses as JSON and back, by their annotations.

No library does this for us, because the child Blender that reads our results has no wheels.
"""

import dataclasses
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")
GeoJson = dict[str, Any]
"""A GeoJSON geometry, as shapely's `mapping` gives it and its `shape` takes it."""
_PLAIN = (str, int, float, bool, type(None))


class Malformed(ValueError):
    """A document does not have the keys and types of its dataclass."""


def optional(key: str = "") -> Any:
    """A field whose key is left out while it is None. The key is the field's name, unless one is given."""
    return dataclasses.field(default=None, metadata={"is_optional": True, "key": key})


def inline() -> Any:
    """A field for a dataclass, or None, whose keys stand among those of its owner."""
    return dataclasses.field(default=None, metadata={"is_inline": True})


def by_hand(default: Any = dataclasses.MISSING) -> Any:
    """A field that has no key of its own. Its class reads and writes it, or leaves it out."""
    return dataclasses.field(default=default, metadata={"is_by_hand": True})


def to_json(value: Any) -> Any:
    """A class with a `to_json` of its own is asked; arrays and tuples become lists."""
    if type(value) in _PLAIN:
        return value
    if hasattr(value, "to_json"):
        return value.to_json()
    if dataclasses.is_dataclass(value):
        return fields_to_json(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value


def fields_to_json(value: Any) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for field, key, _ in _stored_fields(value.__class__):
        item = getattr(value, field.name)
        if field.metadata.get("is_inline"):
            document |= {} if item is None else to_json(item)
        elif item is not None or not field.metadata.get("is_optional"):
            document[key] = to_json(item)
    return document


def from_json(kind: Any, value: Any, place: str = "") -> Any:
    """`place` says where in the document the value is, for the failure's message."""
    origin = typing.get_origin(kind) or kind
    parts = typing.get_args(kind)
    if kind is Any:
        return value
    if origin in (types.UnionType, typing.Union):
        return _first_that_fits(parts, value, place)
    if origin is typing.Literal:
        return _checked(value in parts, value, place)
    if origin in (list, tuple):
        return origin(_items(origin, parts, value, place))
    if origin is dict:
        _checked(isinstance(value, dict), value, place)
        return {key: from_json(parts[1], item, f"{place}.{key}") for key, item in value.items()}
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        return _array(value, place)
    if hasattr(kind, "from_json"):
        return kind.from_json(value)
    if dataclasses.is_dataclass(kind):
        return fields_from_json(typing.cast(type, kind), value, place)
    # JSON does not tell 2 from 2.0.
    if kind is int and type(value) is float and value.is_integer():
        return int(value)
    return _checked(type(value) is kind or (kind is float and type(value) is int), value, place)


def fields_from_json(kind: type[Value], document: Any, place: str = "", **given: Any) -> Value:
    """Keys that the class does not know are ignored. The `given` fields are not read."""
    _checked(isinstance(document, dict), document, place)
    for field, key, annotation in _stored_fields(typing.cast(type, kind)):
        if field.name in given:
            continue
        if field.metadata.get("is_inline"):
            given[field.name] = _inlined(annotation, document, place)
        elif key in document:
            given[field.name] = from_json(annotation, document[key], f"{place}.{key}".lstrip("."))
        elif _is_required(field):
            raise Malformed(f'it lacks "{f"{place}.{key}".lstrip(".")}"')
    return kind(**given)


@cache
def _stored_fields(kind: type) -> list[tuple[dataclasses.Field, str, Any]]:
    """Each field, its key and its annotation."""
    annotations = typing.get_type_hints(kind)
    return [
        (field, field.metadata.get("key") or field.name, annotations[field.name])
        for field in dataclasses.fields(kind)
        if not field.metadata.get("is_by_hand")
    ]


def _is_required(field: dataclasses.Field) -> bool:
    return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING


def _inlined(annotation: Any, document: dict[str, Any], place: str) -> Any:
    """The group is there if its first key is."""
    kind, *alternatives = typing.get_args(annotation) or (annotation,)
    _, first_key, _ = _stored_fields(kind)[0]
    if first_key not in document and alternatives:
        return None
    return fields_from_json(kind, document, place)


def _first_that_fits(kinds: tuple[Any, ...], value: Any, place: str) -> Any:
    if value is None and type(None) in kinds:
        return None
    *others, last = (kind for kind in kinds if kind is not type(None))
    for kind in others:
        try:
            return from_json(kind, value, place)
        except Malformed:
            continue
    return from_json(last, value, place)


def _items(origin: type, parts: tuple[Any, ...], value: Any, place: str) -> list[Any]:
    _checked(isinstance(value, list | tuple), value, place)
    is_uniform = origin is list or parts[-1] is Ellipsis
    kinds = [parts[0]] * len(value) if is_uniform else parts
    _checked(len(kinds) == len(value), value, place)
    return [from_json(kind, item, f"{place}[]") for kind, item in zip(kinds, value, strict=True)]


def _array(value: Any, place: str) -> np.ndarray:
    try:
        array = np.array(value)
    except (ValueError, OverflowError):
        raise Malformed(f'"{place}" is no table of numbers') from None
    return _checked(array.dtype.kind in "iuf" and bool(np.isfinite(array).all()), array, place)


def _checked(is_valid: bool, value: Any, place: str) -> Any:
    if not is_valid:
        raise Malformed(f'"{place}" has the wrong kind of value')
    return value
