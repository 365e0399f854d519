"""The runs of the batch that the panel is browsing, in its order."""

import csv
import operator
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews

from ...engine.commands.batches.ledger import SUMMARY_FILE, THUMBNAIL_FILE

PAGE = 40
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_NOT_FIGURES = ("run", "job", "status", "cause", "command")
_previews: list[Any] = []
_shown: list[tuple[str, str, str, int, int]] = []
"""Blender does not keep the strings of a list that is made on demand."""


def folder_of(batch: Any) -> Path:
    path = Path(bpy.path.abspath(batch.folder))
    return path.parent if path.is_file() else path


def runs_of(batch: Any) -> list[dict[str, str]]:
    """Those that are `ok` and pass the filter."""
    try:
        path = folder_of(batch) / SUMMARY_FILE
        return (
            _chosen(path, path.stat().st_mtime_ns, batch.filter, batch.sort, batch.descending) if batch.folder else []
        )
    except (OSError, ValueError, csv.Error):
        return []


def current_run(batch: Any) -> dict[str, str] | None:
    runs = runs_of(batch)
    return runs[min(batch.number, len(runs)) - 1] if runs else None


def metrics_of(batch: Any) -> list[str]:
    return [name for name in current_run(batch) or () if name not in _NOT_FIGURES]


def page_items(batch: Any, context: bpy.types.Context) -> list[tuple[str, str, str, int, int]]:
    """The thumbnails around the current run. An item's value is its number."""
    runs = runs_of(batch)
    first = (min(batch.number, len(runs)) - 1) // PAGE * PAGE
    page = enumerate(runs[max(first, 0) : first + PAGE], first + 1)
    _shown[:] = [
        (str(n), f"Seed {run['seed']}", run["run"], _icon(folder_of(batch) / run["run"] / THUMBNAIL_FILE), n)
        for n, run in page
    ]
    return _shown


def forget_thumbnails() -> None:
    while _previews:
        bpy.utils.previews.remove(_previews.pop())


@lru_cache(2)
def _chosen(path: Path, version: int, wanted: str, sort: str, descending: bool) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        runs = [row for row in csv.DictReader(file) if row.get("status") == "ok" and row.get("run") and row.get("seed")]
    for term in re.sub(r"\s*([<>]=?|=)\s*", r"\1", wanted).split():
        if found := re.fullmatch(r"(\w+)([<>]=?|=)(.+)", term):
            runs = [run for run in runs if _passes(run.get(found[1]), found[2], found[3])]
        else:
            runs = [run for run in runs if term.lower() in f"{run['run']} {run.get('job')}".lower()]
    known = sorted((run for run in runs if run.get(sort)), key=lambda run: _value(run[sort]), reverse=descending)
    return known + [run for run in runs if not run.get(sort)][:: -1 if descending else 1]


def _value(text: str) -> tuple[float, str]:
    try:
        return float(text), ""
    except ValueError:
        return float("inf"), text


def _passes(cell: str | None, test: str, limit: str) -> bool:
    return bool(cell) and _TESTS[test](_value(cell), _value(limit))


def _icon(path: Path) -> int:
    if not path.is_file():
        return 0
    if _previews and len(_previews[0]) > 10 * PAGE:
        _previews[0].clear()
    _previews[:] = _previews or [bpy.utils.previews.new()]
    key = f"{path} {path.stat().st_mtime_ns}"
    return (_previews[0].get(key) or _previews[0].load(key, str(path), "IMAGE")).icon_id
