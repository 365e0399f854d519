"""A level's solution, written and drawn as `levelsmith story` would."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.design import Arc, Design
from ..notes import Note
from ..progress import Progress
from ..results import SCENE_FOLDER
from ..stories.pictures.layout import STAGE_FILE
from ..stories.result import StoryResult
from ..stories.settings import MOST_PANELS
from .job import AnyResult, Request
from .story import STORY, write_story

if TYPE_CHECKING:
    from ..levels.story.board import Scenery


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
    story = write_story(inquiry_into(folder, plan), analysis, request, folder, progress)
    request = dataclasses.replace(request, settings={**request.settings, "analysis": analysis})
    return save_story(dataclasses.replace(story, notes=story.notes + notes), request, folder)


def save_story(story: AnyResult, request: Request, folder: Path) -> AnyResult:
    """The folder is a scratch one, whose name must not outlive it."""
    from ..levels.story.board import BOARD_FILE, PLAN_FILE

    stage = folder / SCENE_FOLDER / STAGE_FILE
    if stage.is_file() and request.earlier:
        old, new = (json.dumps(str(name.resolve()))[1:-1] for name in (folder, Path(request.earlier)))
        stage.write_text(stage.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    request = dataclasses.replace(request, input=BOARD_FILE, settings={**request.settings, "saved": PLAN_FILE})
    return STORY.save(story, request, folder)
