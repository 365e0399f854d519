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
from ...studio import NO_BLENDER, Studio
from ..boards.model import Board, Direction
from ..boards.tableau import Tableau
from ..result import Panel, StoryResult
from ..settings import MOST_PANELS, PanelSettings
from ..telling.inquiry import Inquiry
from .briefing import briefing
from .captions import Captions
from .casting_table import casting_table, write_casting
from .grouping import pictures_of
from .layout import CASTING_FILE, PANEL_FOLDER, SHEET_FILE, STAGE_FILE, THUMBNAIL_FILE, VIDEO_FILE
from .lettering import Fonts
from .painter import DIGEST_KEY, Painter
from .plan_inset import inset_box, with_room_for_plan
from .plans import RoutePlan, diagram_of
from .sheet import write_sheet
from .shot import ASPECT, Shot
from .site import StorySite
from .staging import Staging
from .video import write_video

_PREVIEW_PANELS, _THUMBNAIL = 60, (192, 108)
_WHOLE_PLAN = (1600, 900)


def make_storyboard(
    inquiry: Inquiry,
    result: StoryResult,
    settings: PanelSettings,
    studio: Studio,
    folder: Path,
    with_sheet: bool,
    for_scene: bool,
    progress: Progress,
    site: StorySite | None = None,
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
    if casting.roles.level.is_generated and not settings.every_step:
        result = dataclasses.replace(result, pictures=pictures_of(result, inquiry.scenes(inquiry.story), casting))
    drawing = _Drawing(inquiry, result, settings.width, studio, site, portion(progress, 0, 0.05))
    drawn_by = 0.4 if settings.mp4 else 0.92

    paths = [folder / PANEL_FOLDER / f"{number:03}.png" for number in range(1, len(result.shown) + 1)]
    paths[0].parent.mkdir(exist_ok=True)
    thumbnails = np.zeros((len(paths), *_THUMBNAIL[::-1], 4), np.uint8)
    painter = drawing.painter([drawing.shots[one.last - 1] for one in result.shown], studio, folder)
    for numbers, digest, picture in painter.pictures(settings.look, portion(progress, 0.05, drawn_by)):
        stamp = PngImagePlugin.PngInfo()
        stamp.add_text(DIGEST_KEY, digest)
        thumbnails[numbers] = np.asarray(picture.convert("RGBA").resize(_THUMBNAIL, Image.Resampling.BILINEAR))
        for number in numbers:
            panel = drawing.finished(picture, result.shown[number].last - 1)
            panel.save(paths[number], pnginfo=stamp, compress_level=3)
    notes, size, fonts = list(result.notes), drawing.size, drawing.fonts
    if fonts.missing:
        text = f'No font here has the letters {fonts.missing[:20]}; name one in the board, as font = "my.ttf".'
        notes.append(Note("missing-letters", text))
    result = dataclasses.replace(
        result,
        notes=notes + painter.notes,
        drawn=painter.drawn,
        look=painter.look,
        panel_size=(size[0], size[1] + drawing.captions.height),
    )
    guessed = {} if casting.roles.level.is_generated else {"casting": casting_table(inquiry, drawing.staging)}
    if with_sheet and guessed and not casting.board.actions:
        write_casting(guessed["casting"], folder / CASTING_FILE)
    if with_sheet:
        progress(drawn_by, "Writing the sheet")
        plan = drawing.whole_plan()
        brief = list(filter(None, [casting.board.brief, *briefing(inquiry.story.beats[0].before, casting.wording)]))
        write_sheet(folder / SHEET_FILE, result, brief, paths, size, fonts, settings.paper, plan)
        _write_preview(folder / PREVIEW_FILE, result, paths, fonts)
    if settings.mp4:
        # The panels that were just drawn are the last moment of their steps.
        again = dataclasses.replace(studio, earlier=folder)
        write_video(
            drawing.shots,
            [panel.seconds or 0 for panel in panels],
            lambda shots: drawing.painter(shots, again, folder),
            drawing.finished,
            painter.look,
            studio,
            folder / VIDEO_FILE,
            portion(progress, drawn_by, 1),
        )
    if for_scene:
        np.save(folder / SCENE_FOLDER / THUMBNAIL_FILE, thumbnails)
        stage = (
            {"shots": [shot.document() for shot in drawing.shots]} | drawing.staging.wings(drawing.moments) | guessed
        )
        (folder / SCENE_FOLDER / STAGE_FILE).write_text(json.dumps(stage), encoding="utf-8")
    return result


class _Drawing:
    """A shot for each step, and what is laid over and under its picture."""

    def __init__(
        self,
        inquiry: Inquiry,
        result: StoryResult,
        width: int,
        studio: Studio,
        site: StorySite | None,
        progress: Progress,
    ) -> None:
        casting, story = inquiry.casting, inquiry.story
        self.staging = Staging(casting, site)
        self.moments = [Tableau(casting.roles, beat.after) for beat in story.beats]
        self.size = width // 2 * 2, round(width / ASPECT / 2) * 2
        self._first = Tableau(casting.roles, story.beats[0].before)
        self._rooms = [now.place_of(casting.roles.hero) for now in (self._first, *self.moments)]
        self._pictures = [(n, one) for n, one in enumerate(result.shown) for _ in range(one.first, one.last + 1)]
        if site is None and casting.roles.level.is_generated:
            site = diagram_of(story.start, self._rooms[0])

        changes = [change for beat in story.beats for change in beat.changes]
        changed = {name for change in changes for fact, _ in change.claims for name in fact[1:]}
        clock = story.start.level.clock
        changed |= {guard.name for guard in clock.guards} if clock else set()
        self.shots: list[Shot] = []
        for panel, scene, now in zip(result.panels, inquiry.scenes(story), self.moments, strict=True):
            progress(len(self.shots) / len(result.panels), "Staging the panels")
            shot = self.staging.shot(panel.key, scene, now, panel.mark or "", changed)
            may_zoom = casting.board.panels.get(panel.key, Direction()).camera is None
            has_plan = site and (scene.is_travel or (clock and clock.guards))
            self.shots.append(with_room_for_plan(shot, may_zoom) if has_plan else shot)

        texts = [json.dumps([result.to_json(), *(shot.document() for shot in self.shots)], ensure_ascii=False)]
        texts += [
            casting.board.brief,
            *briefing(story.start, casting.wording),
            *map(casting.wording.tag, site.rooms if site else ()),
        ]
        self.fonts = Fonts(texts, casting.board.font, studio.fonts)
        self.captions = Captions(result, self.size[0], self.fonts)
        self._plan = RoutePlan(site, casting.wording, self.fonts) if site else None

    def painter(self, shots: list[Shot], studio: Studio, scratch: Path) -> Painter:
        return Painter(shots, self.size, self.fonts, studio, scratch)

    def finished(self, picture: Image.Image, step: int) -> Image.Image:
        number, shown = self._pictures[step]
        panel = self.captions.under(picture, number)
        if self._plan and (corner := self.shots[step].plan_corner):
            left, top, right, bottom = inset_box(corner, self.size)
            route = self._rooms[shown.first - 1 : step + 2]
            panel.paste(self._plan.inset((right - left, bottom - top), route, self.moments[step]), (left, top))
        return panel

    def whole_plan(self) -> Image.Image | None:
        return self._plan.whole(_WHOLE_PLAN, self._rooms, self._first) if self._plan else None


def _held(board: Board, panel: Panel, settings: PanelSettings) -> float:
    """The seconds for which a panel stays in the animatic."""
    own = board.panels.get(panel.key, Direction()).seconds
    return settings.seconds if own is None else min(max(own, 0.05), 600)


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
