"""A batch's table, gallery and own result. Runs are read one at a time, so that memory stays flat."""

import json
import urllib.parse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...markup import Element, markup, page, tag
from ...notes import Note, Subject
from ...results import PREVIEW_FILE, RESULT_FILE
from ...tables import mark_for_excel, table
from ...templates import FOLDER
from ...words import plural
from ..job import Request
from .ledger import GALLERY_FILE, SUMMARY_FILE, THUMBNAIL_FILE, Ledger
from .result import BatchResult

Records = Callable[[], Iterator[tuple[str, dict[str, Any]]]]
FIXED_COLUMNS = ("run", "job", "seed", "status")
_CAUSES_NOTED, _TILES, _TILE = 5, (5, 4), (384, 240)


def write_summary(ledger: Ledger, request: Request, home: str, records: Records) -> BatchResult:
    statuses, columns, causes, pictured = Counter[str](), dict[str, None](), dict[str, Note](), list[str]()
    for name, record in records():
        statuses[record["status"]] += 1
        columns |= dict.fromkeys(_values(record))
        if record.get("cause") and len(causes) < _CAUSES_NOTED:
            causes.setdefault(
                record["job"], Note(record["status"], f"{name}: {record['cause']}", [Subject("run", name)])
            )
        pictured += [name] * (bool(record.get("has_thumbnail")) and len(pictured) < _TILES[0] * _TILES[1])
    summary = [plural(statuses.total(), "run"), ", ".join(f"{count:,} {status}" for status, count in statuses.items())]
    result = BatchResult(
        command="batch",
        input=request.input,
        seed=request.seed,
        summary=summary,
        notes=list(causes.values()),
        statuses=statuses,
        jobs_folder=home,
    )

    folder = ledger.new_folder()
    with table(folder / SUMMARY_FILE, [*FIXED_COLUMNS, *columns, "cause", "command"]) as add:
        for name, record in records():
            values = map(_values(record).get, columns)
            add(
                [name, record["job"], record["seed"], record["status"], *values, record.get("cause"), record["command"]]
            )
    mark_for_excel(folder / SUMMARY_FILE)
    _write_gallery(folder / GALLERY_FILE, Path(request.input).stem, summary, ["seed", *columns], records)
    if request.preview:
        _write_contact_sheet(folder / PREVIEW_FILE, [ledger.out / name / THUMBNAIL_FILE for name in pictured])
    result.write(folder)
    for file in sorted(folder.iterdir(), key=lambda file: file.name == RESULT_FILE):
        file.replace(ledger.out / file.name)
    folder.rmdir()
    return result


def _values(record: dict[str, Any]) -> dict[str, Any]:
    """A swept setting and a figure may have one name, as `corridors` does."""
    return {f"set_{key}": value for key, value in record["swept"].items()} | record.get("figures", {})


def _write_gallery(path: Path, title: str, summary: list[str], columns: list[str], records: Records) -> None:
    def choice(name: str, first: str) -> Element:
        return tag(
            "select", tag("option", first, value=""), (tag("option", one, value=one) for one in columns), id=name
        )

    controls = tag(
        "nav",
        tag("label", "Sort by ", choice("sort", "order of running")),
        tag("label", tag("input", type="checkbox", id="descending"), " Highest first"),
        tag("label", "Filter by ", choice("filter", "add a metric…")),
        tag("input", type="search", id="search", placeholder="Job, status or setting"),
        tag("span", id="count", class_="muted"),
    )
    script = tag("script", (FOLDER / "pages" / "gallery.js").read_text(encoding="utf-8"))
    body = [tag("h1", title), tag("p", ": ".join(summary), class_="muted"), controls, tag("nav", id="limits")]
    head, end, tail = page(title, [*body, tag("main", class_="cards"), script]).partition("</main>")
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.write(head)
        file.writelines(f"{markup(_card(*pair))}\n" for pair in records())
        file.write(end + tail)


def _card(name: str, record: dict[str, Any]) -> Element:
    folder, is_ok = urllib.parse.quote(name), record["status"] == "ok"
    opened = "report.html" if record.get("request", {}).get("command") == "level" else PREVIEW_FILE
    if opened == PREVIEW_FILE and not record.get("has_thumbnail"):
        opened = RESULT_FILE
    link = {"href": f"{folder}/{opened}"} if is_ok else {}
    picture = tag("a", tag("img", src=f"{folder}/{THUMBNAIL_FILE}", alt=name, loading="lazy"), **link)
    words = " · ".join(record["summary"]) if is_ok else ": ".join(filter(None, [record["status"], record.get("cause")]))
    swept = " · ".join([record["job"], *(f"{key} {value}" for key, value in record["swept"].items())])
    text = tag(
        "div",
        tag("a", tag("b", name), **link),
        tag("p", swept),
        tag("p", words, class_="muted"),
        tag("p", class_="shown"),
    )
    data = {"data-values": json.dumps(_values(record) | {"seed": record["seed"]}), "data-status": record["status"]}
    return tag(
        "article", [picture] * bool(record.get("has_thumbnail")), text, class_="card" + " failed" * (not is_ok), **data
    )


def _write_contact_sheet(path: Path, thumbnails: list[Path]) -> None:
    from PIL import Image

    columns = min(max(len(thumbnails), 1), _TILES[0])
    sheet = Image.new("RGB", (columns * _TILE[0], max(-(-len(thumbnails) // columns), 1) * _TILE[1]), "white")
    for place, file in enumerate(filter(Path.is_file, thumbnails)):
        with Image.open(file) as picture:
            picture.thumbnail(_TILE)
            sheet.paste(picture, (place % columns * _TILE[0], place // columns * _TILE[1]))
    sheet.save(path, compress_level=1)
