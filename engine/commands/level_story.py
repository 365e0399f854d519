"""A level's solution, written and drawn as `levelsmith story` would."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model.design import Arc, Design
from ..notes import Note
from ..progress import Progress, portion
from ..results import SCENE_FOLDER
from ..stories.pictures.layout import STAGE_FILE
from ..stories.result import StoryResult
from ..stories.settings import MOST_PANELS, LevelStorySettings
from ..templates import resolve
from .job import AnyResult, Request
from .story import STORY, write_story

if TYPE_CHECKING:
    from ..levels.story.scenery import Scenery


def tell_solution(
    design: Design,
    solution: list[Arc],
    scenery: "Scenery | None",
    title: str,
    request: Request,
    folder: Path,
    progress: Progress,
) -> StoryResult:
    """Writes the story's files and its result. Without scenery, a bundled set stands for every room."""
    from ..levels.story.board import BOARD_FILE, write_story_files
    from ..levels.story.plan import plan_of, with_single_doors
    from ..levels.story.telling import inquiry_into

    request = dataclasses.replace(request, input=BOARD_FILE)
    design, solution = with_single_doors(design, solution)
    plan = plan_of(design, solution)
    notes = []
    if len(plan) > MOST_PANELS:
        text = f"The solution is past the limit of {MOST_PANELS} panels, and is not drawn."
        notes.append(Note("too-many-panels", text))
        request = dataclasses.replace(request, preview=False, for_scene=False)
    is_drawn = request.preview or request.for_scene
    write_story_files(design, plan, title, folder, scenery if is_drawn else None)
    analysis = "chart" if is_drawn else "none"
    story = write_story(
        inquiry_into(folder, plan, LevelStorySettings.among(request.settings).direction),
        analysis,
        request,
        folder,
        progress,
    )
    request = dataclasses.replace(request, settings={**request.settings, "analysis": analysis})
    return save_story(dataclasses.replace(story, notes=story.notes + notes), request, folder)


def mission_in(design: Design, source: str) -> dict[str, Any] | None:
    """The design's own mission as a level of rooms, if it has one."""
    from ..stories.boards.loading import mission_table
    from ..stories.rooms.mission import mission_of

    return mission_table(design, resolve(source)) if mission_of(design) else None


def stored_mission(path: Path) -> dict[str, Any] | None:
    from ..stories.boards.loading import read_board

    table = read_board(path) if path.is_file() else {}
    return table if "rooms" in table else None


def tell_mission(
    design: Design,
    mission: dict[str, Any],
    scenery: "Scenery | None",
    title: str,
    request: Request,
    folder: Path,
    progress: Progress,
) -> StoryResult:
    """As `tell_solution`. It is an error if the mission cannot be won."""
    from ..levels.story.board import BOARD_FILE, write_mission
    from ..stories.boards.loading import load_story
    from ..stories.telling.inquiry import inquire

    request, own = dataclasses.replace(request, input=BOARD_FILE), LevelStorySettings.among(request.settings)
    is_drawn = request.preview or request.for_scene
    write_mission(design, mission, title, folder, scenery if is_drawn else None)
    level, board = load_story(folder / BOARD_FILE, "", own.direction)
    inquiry = inquire(level, board, style=own.style, progress=portion(progress, 0, 0.1))
    analysis = "chart" if is_drawn else "none"
    story = write_story(inquiry, analysis, request, folder, portion(progress, 0.1, 1))
    request = dataclasses.replace(request, settings={**request.settings, "analysis": analysis})
    return save_story(story, request, folder)


def save_story(story: AnyResult, request: Request, folder: Path) -> AnyResult:
    """The folder is a scratch one, whose name must not outlive it."""
    from ..levels.story.board import BOARD_FILE, PLAN_FILE

    stage = folder / SCENE_FOLDER / STAGE_FILE
    if stage.is_file() and request.earlier:
        old, new = (json.dumps(str(name.resolve()))[1:-1] for name in (folder, Path(request.earlier)))
        stage.write_text(stage.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    request = dataclasses.replace(request, input=BOARD_FILE, settings={**request.settings, "saved": PLAN_FILE})
    return STORY.save(story, request, folder)
