"""TOML tables as dataclasses, with failures that name the key."""

import dataclasses
import types
import typing
from typing import Any, TypeVar

from ...errors import InputError
from ...json_files import suggestion

Record = TypeVar("Record")
_LONGEST_TEXT = 2000
_NOUNS = {str: "text in quotes", float: "a number", int: "a whole number", bool: "true or false"}


def overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged. The keys from above come first, so that their patterns are tried first."""
    merged = above | below
    for key, value in above.items():
        merged[key] = (
            overlaid(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        )
    return merged


def record(kind: type[Record], table: Any, file: str, place: str = "") -> Record:
    """A field `in_` takes the key `in`."""
    owner = f"{file}: {place}" if place else file
    if not isinstance(table, dict):
        raise InputError(f"{owner} must be a table.")
    fields = {field.name.rstrip("_"): field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for key in table:
        if key not in fields:
            raise InputError(f'{owner} has the unknown key "{key[:80]}"; {suggestion(key, fields)}')
    for key, field in fields.items():
        if key not in table and field.default is field.default_factory is dataclasses.MISSING:
            raise InputError(f'{owner} needs the key "{key}".')
    return kind(
        **{fields[key].name: _value(fields[key].type, table[key], file, f"{place}.{key}".lstrip(".")) for key in table}
    )


def _value(kind: Any, value: Any, file: str, place: str) -> Any:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        options = [part for part in parts if part is not type(None)]
        return _value(options[0 if isinstance(value, str) else -1], value, file, place)
    if origin is typing.Literal:
        if value not in parts:
            raise InputError(f'{file}: {place} cannot be "{str(value)[:80]}"; {suggestion(value, parts)}')
        return value
    if origin is tuple:
        items = value if isinstance(value, list) else [value]
        if parts[-1] is not ... and len(items) != len(parts):
            raise InputError(f"{file}: {place} must be a list of {len(parts)}.")
        return tuple(_value(parts[0], item, file, f"{place}[{number}]") for number, item in enumerate(items, 1))
    if origin is dict:
        if not isinstance(value, dict):
            raise InputError(f"{file}: {place} must be a table.")
        return {key: _value(parts[1], item, file, f"{place}.{key}") for key, item in value.items()}
    if dataclasses.is_dataclass(kind):
        return record(kind, value, file, place)  # type: ignore[arg-type]
    is_number = kind is float and type(value) in (int, float)
    if not (abs(value) < 1e6 if is_number else type(value) is kind):
        raise InputError(f"{file}: {place} must be {_NOUNS[kind]}{' below a million' * is_number}.")
    if kind is str and len(value) > _LONGEST_TEXT:
        raise InputError(f"{file}: {place} is longer than the limit of {_LONGEST_TEXT:,} letters.")
    return kind(value)


def board_text(board: dict[str, Any]) -> str:
    """As TOML, without empty values. An action's `parameters` become a comment."""
    import tomlkit

    def given(keys: dict[str, Any]) -> Any:
        table = tomlkit.table()
        if keys.get("parameters"):
            table.add(tomlkit.comment(keys["parameters"]))
        table.update({key: value for key, value in keys.items() if value and key != "parameters"})
        return table

    return tomlkit.dumps(
        board | {key: {name: given(own) for name, own in board[key].items()} for key in ("cast", "actions")}
    )
