"""Writing a world back over the text it came from, so that comments and order survive."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit


def updated_text(original: str, document: dict[str, Any]) -> str:
    """The TOML of `document`. Values that have not changed keep their spelling."""
    text = tomlkit.parse(original)
    _merge(text, document)
    return tomlkit.dumps(text)


def _merge(table: MutableMapping[str, Any], values: dict[str, Any]) -> None:
    for key in [key for key in table if key not in values]:
        del table[key]
    for key, value in values.items():
        old: Any = table.get(key)
        if isinstance(value, dict) and isinstance(old, MutableMapping):
            _merge(old, value)
        elif isinstance(old, tomlkit.items.AoT) and len(old) == len(value):
            for old_table, new_table in zip(old, value, strict=True):
                _merge(old_table, new_table)
        elif old != value:
            table[key] = tomlkit.string(value, multiline=True) if isinstance(value, str) and "\n" in value else value
