"""The pictures of a story: its panels, sheet, preview and video."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from ...colours import INK, MUTED, SOLID
from ...errors import InputError
from ...progress import Progress, portion
from ...results import PREVIEW_FILE, SCENE_FOLDER
from ...studio import NO_BLENDER, Studio, StudioFailed
from ..boards.model import Direction
from ..boards.tableau import Tableau
from ..settings import MOST_PANELS, PanelSettings
from ..telling.inquiry import Inquiry
from .composing import Captions
from .layout import PANEL_FOLDER, SHEET_FILE, STAGE_FILE, THUMBNAIL_FILE, VIDEO_FILE
from .lettering import Fonts
from .painter import DIGEST_KEY, Painter
from .sheet import write_sheet
from .shot import ASPECT, Shot
from .staging import Staging

_PREVIEW_PANELS, _THUMBNAIL = 60, (192, 108)


def make_storyboard(
    inquiry: Inquiry,
    result: dict[str, Any],
    settings: PanelSettings,
    studio: Studio,
    folder: Path,
    with_sheet: bool,
    for_scene: bool,
    progress: Progress,
) -> None:
    """Adds `drawn`, the number of pictures that were not there already, and any notes to the result."""
    panels, casting = result["panels"], inquiry.casting
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"The story has {len(panels):,} steps, past the limit of {MOST_PANELS} panels; use --no-preview or --steps."
        )
    if settings.mp4 and not studio.command:
        raise InputError(f"--mp4 {NO_BLENDER}.")
    staging, shots, moments = (
        Staging(casting),
        list[Shot](),
        [Tableau(casting.roles, beat.after) for beat in inquiry.story.beats],
    )
    changes = [change for beat in inquiry.story.beats for change in beat.changes]
    changed = {name for change in changes for fact, _ in change.claims for name in fact[1:]}
    for panel, scene, now in zip(panels, inquiry.scenes(inquiry.story), moments, strict=True):
        progress(0.05 * len(shots) / len(panels), "Staging the panels")
        held = casting.board.panels.get(panel["key"], Direction()).seconds
        panel["seconds"] = settings.seconds if held is None else min(max(held, 0.05), 600)
        shots.append(staging.shot(panel["key"], scene, now, panel.get("mark", ""), changed))
    texts = [json.dumps([result, *(shot.document() for shot in shots)], ensure_ascii=False), casting.board.brief]
    fonts = Fonts([*texts, *(shot.environment.tag.upper() for shot in shots)], casting.board.font, studio.fonts)
    if fonts.missing:
        result["notes"].append(
            f'No font here has the letters {fonts.missing[:20]}; name one in the board, as font = "my.ttf".'
        )
    size, captions = (
        (settings.width // 2 * 2, round(settings.width / ASPECT / 2) * 2),
        Captions(panels, settings.width, fonts),
    )
    paths = [folder / PANEL_FOLDER / f"{number:03}.png" for number in range(1, len(panels) + 1)]
    paths[0].parent.mkdir()
    thumbnails = np.zeros((len(panels), *_THUMBNAIL[::-1], 4), np.uint8)
    painter = Painter(shots, size, fonts, studio, folder)
    for indices, digest, picture in painter.pictures(settings.look, portion(progress, 0.05, 0.92)):
        stamp = PngImagePlugin.PngInfo()
        stamp.add_text(DIGEST_KEY, digest)
        thumbnails[indices] = np.asarray(picture.convert("RGBA").resize(_THUMBNAIL, Image.Resampling.BILINEAR))
        for index in indices:
            captions.under(picture, index).save(paths[index], pnginfo=stamp, compress_level=3)
    result |= {"drawn": painter.drawn, "look": painter.look, "notes": result["notes"] + painter.notes}
    result["panel_size"] = size[0], size[1] + captions.height
    if with_sheet:
        progress(0.93, "Writing the sheet")
        write_sheet(folder / SHEET_FILE, result, casting.board.brief, paths, size, fonts, settings.paper)
        _write_preview(folder / PREVIEW_FILE, result, paths, fonts)
    if settings.mp4:
        write_video(
            paths, [panel["seconds"] for panel in panels], studio, folder / VIDEO_FILE, portion(progress, 0.95, 1)
        )
    if for_scene:
        np.save(folder / SCENE_FOLDER / THUMBNAIL_FILE, thumbnails)
        stage = {"shots": [shot.document() for shot in shots]} | staging.wings(moments)
        (folder / SCENE_FOLDER / STAGE_FILE).write_text(json.dumps(stage), encoding="utf-8")


def write_video(frames: list[Path], seconds: list[float], studio: Studio, path: Path, progress: Progress) -> None:
    order = {"video": VIDEO_FILE, "frames": [str(frame.resolve()) for frame in frames], "seconds": seconds}
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        try:
            for video in studio.deliveries(order, [VIDEO_FILE], Path(folder), progress, "Writing the video"):
                video.replace(path)
        except StudioFailed:
            raise InputError("Blender could not write the video; this build of it may lack FFmpeg.") from None


def _write_preview(path: Path, result: dict[str, Any], panels: list[Path], fonts: Fonts) -> None:
    columns = 2 if len(panels) < 5 else 3 if len(panels) < 13 else 4 if len(panels) < 25 else 6
    width, tiles = 1920 // columns - 10, []
    for panel in panels[:_PREVIEW_PANELS]:
        with Image.open(panel) as image:
            tiles.append(
                image.resize(
                    (width, min(round(width * image.height / image.width), 2 * width)), Image.Resampling.LANCZOS
                )
            )
    height = tiles[0].height + 10
    page = Image.new("RGB", (1930, 110 + height * -(-len(tiles) // columns)), "#eef0f3")
    pen, more = ImageDraw.Draw(page), [f"the first {len(tiles)} panels"] * (len(panels) > len(tiles))
    fonts.write(pen, (14, 48), result["title"][:90], 32, INK, bold=True)
    fonts.write(pen, (14, 86), "   ·   ".join([*result["summary"], *more]), 21, MUTED)
    for index, tile in enumerate(tiles):
        left, top = 10 + index % columns * (width + 10), 110 + index // columns * height
        pen.rectangle((left - 1, top - 1, left + tile.width, top + tile.height), outline=SOLID)
        page.paste(tile, (left, top))
    page.save(path, compress_level=3)
