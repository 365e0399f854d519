"""PDDL text as nested lists of lower-case words, each of which knows its file and line."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ...errors import InputError
from ...files import MEGABYTE, check_file

_FILE_LIMIT = 4 * MEGABYTE
_DEEPEST = 100
_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")
_SECTIONS = {":requirements", ":types", ":constants", ":predicates", ":action", ":objects", ":init", ":goal", ":metric"}


@dataclass(frozen=True, order=True)
class Where:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


@dataclass(frozen=True, order=True)
class Finding:
    """A warning about a level."""

    where: Where
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class Word(str):
    where: Where

    @classmethod
    def at(cls, text: str, where: Where) -> Self:
        word = cls(text)
        word.where = where
        return word


class Form(list[Any]):
    def __init__(self, where: Where) -> None:
        super().__init__()
        self.where = where

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""


def fault(item: Word | Form, message: str) -> InputError:
    return InputError(f"{item.where}: {message}")


def read_source(path: Path) -> str:
    """Comments may be in any encoding, so bytes that are not UTF-8 are refused only outside them."""
    check_file(path, _FILE_LIMIT)
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def folded(text: str) -> str:
    """The one spelling of a name."""
    return unicodedata.normalize("NFC", text.lower())


def parse(text: str, file: str, findings: list[Finding]) -> list[Word | Form]:
    stack = [Form(Where(file, 1))]
    closed_at: Where | None = None
    for token in _tokens(text, file):
        if token == "(":
            stack.append(Form(token.where))
            stack[-2].append(stack[-1])
            if len(stack) > _DEEPEST:
                raise fault(token, f"Brackets are nested deeper than the limit of {_DEEPEST}.")
        elif token != ")":
            if token in _SECTIONS and not stack[-1] and len(stack) > 3:
                raise fault(stack[2], f'This "(" is still open at {token} on line {token.where.line}; add a ")".')
            if token in _SECTIONS and len(stack) == 2 and closed_at:
                raise InputError(f'{closed_at}: The definition ends here, before {token}; remove a ")" in or above it.')
            stack[-1].append(token)
        elif len(stack) == 1:
            findings.append(Finding(token.where, 'This ")" closes nothing, and is ignored.'))
        else:
            stack.pop()
            closed_at = token.where if len(stack) == 1 else closed_at
    if len(stack) > 1:
        raise fault(
            stack[min(2, len(stack) - 1)], 'This "(" is never closed; add a ")", or see if the file is cut short.'
        )
    return list(stack[0])


def _tokens(text: str, file: str) -> Iterator[Word]:
    for number, line in enumerate(text.split("\n"), 1):
        code, where = line.partition(";")[0], Where(file, number)
        if "\ufffd" in code or "\0" in code:
            raise InputError(f"{where}: This is not UTF-8 text; save the file as UTF-8.")
        yield from (Word.at(token, where) for token in _TOKEN.findall(folded(code)))
