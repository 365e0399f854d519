"""Writing a world back over the text it came from, so that comments and order survive."""

import re
from collections.abc import MutableMapping
from typing import Any

import tomlkit
from tomlkit.items import AoT


def updated_text(original: str, document: dict[str, Any]) -> str:
    """The TOML of `document`. Values that have not changed keep their spelling."""
    text = tomlkit.parse(original)
    if "regions" in text and not re.search(r"^\s*\[\s*[\"']?regions", original, re.MULTILINE):
        # A heading among dotted keys would take in the lines after it, so a new type is written inline.
        old: Any = text["regions"]
        for name in [name for name in document["regions"] if name not in old]:
            keys = tomlkit.inline_table()
            keys.update(document["regions"][name])
            old[name] = keys
    _merge(text, document)
    return tomlkit.dumps(text)


def _merge(table: MutableMapping[str, Any], values: dict[str, Any]) -> None:
    gone = [key for key in table if key not in values and (key, table[key]) != ("min", 0)]
    # Renamed types come before those that were added.
    new = [key for key, value in values.items() if key not in table and isinstance(value, dict)]
    for before, after in zip([key for key in gone if isinstance(table[key], MutableMapping)], new, strict=False):
        table[after] = _renamed(table[before])
    for key in gone:
        del table[key]
    for key, value in values.items():
        old: Any = table.get(key)
        if isinstance(value, dict) and isinstance(old, MutableMapping):
            _merge(old, value)
        elif isinstance(old, AoT):
            _merge_tables(old, value)
        elif old != value:
            table[key] = tomlkit.string(value, multiline=True) if isinstance(value, str) and "\n" in value else value


def _renamed(old: Any) -> Any:
    """A table remembers its heading, so its lines are read again as a new one."""
    if not isinstance(old, tomlkit.items.Table) or old.is_super_table():
        return old.unwrap()
    table: Any = tomlkit.parse(f"[table]\n{old.as_string()}")["table"]
    table.display_name = None
    return table


def _merge_tables(tables: AoT, values: list[dict[str, Any]]) -> None:
    """Tables are matched in order, once those that have gone are dropped."""
    names = [value.get("name") for value in values]
    for index in reversed(range(len(tables))):
        if len(tables) > len(values) and tables[index].get("name", f"Rule {index + 1}") not in names:
            del tables[index]
    del tables[len(values) :]
    for old, value in zip(tables, values, strict=False):
        _merge(old, value)
    tables.extend(values[len(tables) :])
