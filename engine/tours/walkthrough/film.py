"""Having Blender render a tour's scene: the walk-through as a video, and the cameras as a contact sheet."""

import json
import math
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...notes import Note
from ...progress import Progress, portion
from ...scratch import scratch_in
from ...studio import Studio, StudioFailed
from ...words import duration, plural
from ..output.result import FilmResult
from ..settings import FilmSettings

VIDEO_FILE, SHEET_FILES, COUNTS_FILE = "walk.mp4", "cameras-*.jpg", "counts.json"
"""The last is Blender's first delivery: the `seconds` of video and the `cameras` that it will render."""
SHOT_SIZE = 384, 216
_COLUMNS, _A_PAGE, _GAP, _CAPTION = 5, 40, 10, 26


def second_file(number: int) -> str:
    """An empty file that says that this second of the video is done."""
    return f"second-{number}"


def shot_file(number: int) -> str:
    return f"camera-{number}.png"


def render_film(blend: Path, settings: FilmSettings, studio: Studio, folder: Path, progress: Progress) -> FilmResult:
    """Without a graphics driver, only Cycles renders."""
    for engine in (None, "CYCLES"):
        order = settings.values() | {"blend": str(blend.resolve()), "engine": engine}
        try:
            with scratch_in(folder) as scratch:
                return _render(order, studio, scratch, folder, progress)
        except StudioFailed:
            continue
    raise InputError(f"Blender could not render {blend.name}; check that it opens and renders by hand.")


def _render(order: dict[str, Any], studio: Studio, scratch: Path, folder: Path, progress: Progress) -> FilmResult:
    with studio.working(order, scratch) as wait_for:
        counts = json.loads(wait_for(COUNTS_FILE, lambda: progress(0, "Opening the scene")).read_text(encoding="utf-8"))
        names, seconds = counts["cameras"], math.ceil(counts["seconds"])
        share = len(names) / (len(names) + seconds * order["fps"])

        def deliveries(files: list[str], stage: Progress, step: str) -> list[Path]:
            return [
                wait_for(file, partial(stage, number / len(files), step.format(number + 1, len(files))))
                for number, file in enumerate(files)
            ]

        shots = deliveries(list(map(shot_file, range(len(names)))), portion(progress, 0, share), "Camera {} of {}")
        for page, first in enumerate(range(0, len(shots), _A_PAGE), 1):
            own = slice(first, first + _A_PAGE)
            _write_sheet(shots[own], names[own], folder / SHEET_FILES.replace("*", str(page)))
        if seconds:
            files = [*map(second_file, range(seconds - 1)), VIDEO_FILE]
            deliveries(files, portion(progress, share, 1), "Second {} of {}")[-1].replace(folder / VIDEO_FILE)
    summary = [f"{duration(counts['seconds'])} of video"] if seconds else []
    summary += [plural(len(names), "camera")] if names else []
    notes = (
        [Note("no-graphics-driver", "There is no graphics driver here, so Cycles rendered it.")]
        if order["engine"]
        else []
    )
    return FilmResult(summary=summary, notes=notes, seconds=counts["seconds"], cameras=names)


def _write_sheet(shots: list[Path], names: list[str], path: Path) -> None:
    from PIL import Image, ImageDraw, ImageFont

    columns, (across, down) = min(_COLUMNS, len(shots)), (SHOT_SIZE[0] + _GAP, SHOT_SIZE[1] + _CAPTION)
    sheet = Image.new("RGB", (columns * across + _GAP, math.ceil(len(shots) / columns) * down + _GAP), "#22272e")
    for number, (shot, name) in enumerate(zip(shots, names, strict=True)):
        left, top = _GAP + number % columns * across, _GAP + number // columns * down
        with Image.open(shot) as picture:
            sheet.paste(picture, (left, top))
        ImageDraw.Draw(sheet).text((left, top + SHOT_SIZE[1] + 4), name, "#d5d9de", ImageFont.load_default(13))
    sheet.save(path, quality=90)
