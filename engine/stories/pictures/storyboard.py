"""The pictures of a story: its panels, sheet, preview and video."""

import dataclasses
import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from ...colours import INK, MUTED, SOLID
from ...errors import InputError
from ...notes import Note
from ...progress import Progress, portion
from ...results import PREVIEW_FILE, SCENE_FOLDER
from ...scratch import scratch_in
from ...studio import NO_BLENDER, Studio, StudioFailed
from ..boards.model import Board, Direction
from ..boards.tableau import Tableau
from ..result import Panel, StoryResult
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
    result: StoryResult,
    settings: PanelSettings,
    studio: Studio,
    folder: Path,
    with_sheet: bool,
    for_scene: bool,
    progress: Progress,
) -> StoryResult:
    """Returns the result, with what there is to say about its pictures."""
    casting = inquiry.casting
    panels = [dataclasses.replace(one, seconds=_held(casting.board, one, settings)) for one in result.panels]
    result = dataclasses.replace(result, panels=panels)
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
        shots.append(staging.shot(panel.key, scene, now, panel.mark or "", changed))
    texts = [
        json.dumps([result.to_json(), *(shot.document() for shot in shots)], ensure_ascii=False),
        casting.board.brief,
    ]
    fonts = Fonts([*texts, *(shot.environment.tag.upper() for shot in shots)], casting.board.font, studio.fonts)
    notes = list(result.notes)
    if fonts.missing:
        text = f'No font here has the letters {fonts.missing[:20]}; name one in the board, as font = "my.ttf".'
        notes.append(Note("missing-letters", text))
    size, captions = (
        (settings.width // 2 * 2, round(settings.width / ASPECT / 2) * 2),
        Captions(panels, settings.width, fonts),
    )
    paths = [folder / PANEL_FOLDER / f"{number:03}.png" for number in range(1, len(panels) + 1)]
    paths[0].parent.mkdir(exist_ok=True)
    thumbnails = np.zeros((len(panels), *_THUMBNAIL[::-1], 4), np.uint8)
    painter = Painter(shots, size, fonts, studio, folder)
    for indices, digest, picture in painter.pictures(settings.look, portion(progress, 0.05, 0.92)):
        stamp = PngImagePlugin.PngInfo()
        stamp.add_text(DIGEST_KEY, digest)
        thumbnails[indices] = np.asarray(picture.convert("RGBA").resize(_THUMBNAIL, Image.Resampling.BILINEAR))
        for index in indices:
            captions.under(picture, index).save(paths[index], pnginfo=stamp, compress_level=3)
    result = dataclasses.replace(
        result,
        notes=notes + painter.notes,
        drawn=painter.drawn,
        look=painter.look,
        panel_size=(size[0], size[1] + captions.height),
    )
    if with_sheet:
        progress(0.93, "Writing the sheet")
        write_sheet(folder / SHEET_FILE, result, casting.board.brief, paths, size, fonts, settings.paper)
        _write_preview(folder / PREVIEW_FILE, result, paths, fonts)
    if settings.mp4:
        write_video(
            paths, [panel.seconds or 0 for panel in panels], studio, folder / VIDEO_FILE, portion(progress, 0.95, 1)
        )
    if for_scene:
        np.save(folder / SCENE_FOLDER / THUMBNAIL_FILE, thumbnails)
        stage = {"shots": [shot.document() for shot in shots]} | staging.wings(moments)
        (folder / SCENE_FOLDER / STAGE_FILE).write_text(json.dumps(stage), encoding="utf-8")
    return result


def _held(board: Board, panel: Panel, settings: PanelSettings) -> float:
    """The seconds for which a panel stays in the animatic."""
    own = board.panels.get(panel.key, Direction()).seconds
    return settings.seconds if own is None else min(max(own, 0.05), 600)


def write_video(frames: list[Path], seconds: list[float], studio: Studio, path: Path, progress: Progress) -> None:
    order = {"video": VIDEO_FILE, "frames": [str(frame.resolve()) for frame in frames], "seconds": seconds}
    with scratch_in(path.parent) as folder:
        try:
            for video in studio.deliveries(order, [VIDEO_FILE], folder, progress, "Writing the video"):
                video.replace(path)
        except StudioFailed:
            raise InputError("Blender could not write the video; this build of it may lack FFmpeg.") from None


def _write_preview(path: Path, result: StoryResult, panels: list[Path], fonts: Fonts) -> None:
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
    fonts.write(pen, (14, 48), result.title[:90], 32, INK, bold=True)
    fonts.write(pen, (14, 86), "   ·   ".join([*result.summary, *more]), 21, MUTED)
    for index, tile in enumerate(tiles):
        left, top = 10 + index % columns * (width + 10), 110 + index // columns * height
        pen.rectangle((left - 1, top - 1, left + tile.width, top + tile.height), outline=SOLID)
        page.paste(tile, (left, top))
    page.save(path, compress_level=3)
