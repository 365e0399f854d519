"""CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def table(path: Path, heading: Iterable[str]) -> Iterator[Callable[[Iterable[Any]], None]]:
    """Gives the function that adds a row."""
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)

        def add(row: Iterable[Any]) -> None:
            writer.writerow(map(_inert, row))

        add(heading)
        yield add


def mark_for_excel(path: Path) -> None:
    """Excel garbles UTF-8 that has no byte-order mark. Plain ASCII gets none, since scripts trip over one."""
    content = path.read_bytes()
    if not content.isascii():
        path.write_bytes(codecs.BOM_UTF8 + content)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    is_risky = isinstance(cell, str) and (cell.lstrip().startswith((*"=+-@",)) or cell.startswith((*"\t\r",)))
    return f"'{cell}" if is_risky else cell
