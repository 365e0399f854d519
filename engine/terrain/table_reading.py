"""The values in a world file's tables, checked, with faults that name their line."""

import dataclasses
import difflib
import re
from collections.abc import Collection
from typing import Any, TypeVar

from ..errors import InputError
from ..settings import Settings

Group = TypeVar("Group", bound=Settings)


class TableReader:
    def __init__(self, text: str, source: str) -> None:
        self._lines = [re.sub(r"(^|\s)#.*", "", line) for line in text.splitlines()]
        self._source = source
        self._section = 0

    def settings(self, group: type[Group], keys: dict[str, Any]) -> Group:
        for name, declared in group.declarations().items():
            if name not in keys:
                continue
            if isinstance(keys[name], bool) != (declared.kind is bool):
                raise self.fault(name, f"{name} must {'' if declared.kind is bool else 'not '}be true or false")
            if declared.kind is str and not isinstance(keys[name], str):
                raise self.fault(name, f"{name} must be text in quotes")
            try:
                dataclasses.replace(declared, label=name).checked(keys[name])
            except InputError as error:
                raise self.fault(name, str(error).rstrip(".")) from None
        return group.among(keys)

    def bounds(self, keys: dict[str, Any], key: str, kinds: tuple[type, ...]) -> tuple[Any, Any]:
        pair = keys[key] if isinstance(keys[key], list) else [keys[key]] * 2
        if len(pair) != 2 or any(type(part) not in kinds for part in pair) or not 0 <= pair[0] <= pair[1]:
            noun = "number" if float in kinds else "whole number"
            raise self.fault(key, f"{key} must be a {noun} from 0 up, or a range such as [1, 3]")
        return pair[0], pair[1]

    def choice(self, value: Any, known: Collection[str], noun: str) -> str:
        if isinstance(value, str) and value in known:
            return value
        close = difflib.get_close_matches(str(value).lower(), list(known), 1, 0.5)
        advice = f'did you mean "{close[0]}"?' if close else f"use one of {', '.join(known)}"
        raise self.fault(re.escape(str(value)), f'there is no {noun} "{str(value)[:60]}"; {advice}')

    def check_keys(self, table: Any, known: list[str]) -> None:
        if not isinstance(table, dict):
            raise self.fault("", f"expected a table with keys such as {known[0]} and {known[1]}")
        for key in table:
            self.choice(key, known, "key")

    def typed(self, keys: dict[str, Any], key: str, kind: type, noun: str, default: Any) -> Any:
        if key in keys and type(keys[key]) is not kind:
            raise self.fault(key, f"{key} must be {noun}")
        return keys.get(key, default)

    def enter(self, heading: str, occurrence: int = 0) -> None:
        """Note where the table being read begins; tomllib keeps no line numbers."""
        found = [index for index, line in enumerate(self._lines) if re.search(heading, line)]
        self._section = found[occurrence] if occurrence < len(found) else 0

    def fault(self, word: str, message: str) -> InputError:
        """The error for the first line of the present table that has this word, outside a rule's name."""
        pattern = re.compile(rf"(?<![\w-])({word})(?![\w-])")
        later = ((index, self._lines[index]) for index in range(self._section, len(self._lines)) if word)
        found = (index for index, line in later if pattern.search(line) and not re.match(r"\s*name\s*=", line))
        return InputError(
            f"Line {next(found, self._section) + 1} of {self._source}: {message}{'.' * (message[-1] != '?')}"
        )
