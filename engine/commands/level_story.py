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
    from ..stories.telling.inquiry import Inquiry


@dataclasses.dataclass(frozen=True)
class LevelStory:
    """What is told: the design's `mission` if it has one, and otherwise its `solution`."""

    title: str
    design: Design
    solution: list[Arc]
    mission: dict[str, Any] | None = None

    def tell(self, scenery: "Scenery | None", request: Request, folder: Path, progress: Progress) -> StoryResult:
        """Writes the story's files and its result. Without scenery, a bundled set stands for every room.

        It is an error if the mission cannot be won.
        """
        from ..levels.story.board import BOARD_FILE

        request = dataclasses.replace(request, input=BOARD_FILE)
        scenery = scenery if request.is_drawn else None
        if self.mission:
            inquiry = self._plan_mission(self.mission, scenery, request, folder, portion(progress, 0, 0.1))
        else:
            inquiry, request = self._replay_solution(scenery, request, folder)
        analysis = "chart" if request.is_drawn else "none"
        story = write_story(inquiry, analysis, request, folder, portion(progress, 0.1, 1))
        request = dataclasses.replace(request, settings={**request.settings, "analysis": analysis})
        return save_story(story, request, folder)

    def _plan_mission(
        self, mission: dict[str, Any], scenery: "Scenery | None", request: Request, folder: Path, progress: Progress
    ) -> "Inquiry":
        from ..levels.story.board import BOARD_FILE, write_mission
        from ..stories.boards.loading import load_story
        from ..stories.telling.inquiry import inquire

        own = LevelStorySettings.among(request.settings)
        write_mission(self.design, mission, self.title, folder, scenery)
        level, board = load_story(folder / BOARD_FILE, "", own.direction)
        return inquire(level, board, style=own.style, progress=progress)

    def _replay_solution(self, scenery: "Scenery | None", request: Request, folder: Path) -> tuple["Inquiry", Request]:
        """And the request, which asks for no pictures if there would be too many."""
        from ..levels.story.board import write_story_files
        from ..levels.story.plan import plan_of, with_single_doors
        from ..levels.story.telling import inquiry_into

        design, solution = with_single_doors(self.design, self.solution)
        plan = plan_of(design, solution)
        is_too_long = len(plan) > MOST_PANELS
        write_story_files(design, plan, self.title, folder, None if is_too_long else scenery)
        inquiry = inquiry_into(folder, plan, LevelStorySettings.among(request.settings).direction)
        if not is_too_long:
            return inquiry, request
        text = f"The solution is past the limit of {MOST_PANELS} panels, and is not drawn."
        inquiry.notes.append(Note("too-many-panels", text))
        return inquiry, request.undrawn()


def mission_in(design: Design, source: str) -> dict[str, Any] | None:
    """The design's own mission as a level of rooms, if it has one."""
    from ..stories.boards.loading import mission_table
    from ..stories.rooms.mission import mission_of

    return mission_table(design, resolve(source)) if mission_of(design) else None


def stored_mission(path: Path) -> dict[str, Any] | None:
    from ..stories.boards.loading import read_board

    table = read_board(path) if path.is_file() else {}
    return table if "rooms" in table else None


def save_story(story: AnyResult, request: Request, folder: Path) -> AnyResult:
    """The folder is a scratch one, whose name must not outlive it."""
    from ..levels.story.board import BOARD_FILE, PLAN_FILE

    stage = folder / SCENE_FOLDER / STAGE_FILE
    if stage.is_file() and request.earlier:
        old, new = (json.dumps(str(name.resolve()))[1:-1] for name in (folder, Path(request.earlier)))
        stage.write_text(stage.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    request = dataclasses.replace(request, input=BOARD_FILE, settings={**request.settings, "saved": PLAN_FILE})
    return STORY.save(story, request, folder)
