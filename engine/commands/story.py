"""`levelsmith story`: a level in, its solution out, as a plan and a storyboard."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..progress import Progress, portion
from ..results import RESULT_FILE
from ..stories.result import SolutionRow, StoryResult
from ..stories.settings import PanelSettings, StoryInputs, StorySettings
from ..studio import Studio
from ..tables import table
from ..templates import resolve
from .job import Command, Request

if TYPE_CHECKING:
    from ..stories.telling.inquiry import Inquiry

_GRAPH_SUFFIXES = (".json", ".dot", ".gv", ".graphml")
_ROOMS_FILE = "rooms.toml"


def _work(request: Request, folder: Path, progress: Progress) -> StoryResult:
    from ..stories.boards.loading import load_story
    from ..stories.telling.inquiry import inquire

    inputs, settings = StoryInputs.among(request.settings), StorySettings.among(request.settings)
    planned = 0.1 if request.is_drawn else 1
    level, board = load_story(_as_story(request.input, folder), inputs.problem, inputs.board, inputs.direction)
    saved = Path(inputs.saved) if inputs.saved else None
    stage = portion(progress, 0, planned)
    inquiry = inquire(level, board, settings, inputs.style, inputs.what_if, saved, request.seed, stage)
    analysis = settings.analysis
    if analysis == "auto":
        analysis = "full" if request.preview else "none"
    return write_story(inquiry, analysis, request, folder, portion(progress, planned, 1))


def _as_story(source: str, folder: Path) -> str | Path:
    """A graph's file is written out as a level of rooms."""
    path = resolve(source)
    if path.suffix.lower() not in _GRAPH_SUFFIXES:
        return source
    import tomlkit

    from ..dungeons.graphs.reading import load_graph
    from ..stories.boards.loading import mission_table

    table = {"title": path.stem} | mission_table(load_graph(path), path)
    (folder / _ROOMS_FILE).write_text(tomlkit.dumps(table), encoding="utf-8")
    return folder / _ROOMS_FILE


def _reopen(request: Request, folder: Path, progress: Progress) -> StoryResult:
    """The stored steps are staged again, and not searched for. Stored panels are used where they still fit."""
    from ..stories.boards.loading import load_story
    from ..stories.telling.inquiry import retell
    from ..stories.telling.saved import read_saved

    stored, inputs = StoryResult.read(folder), StoryInputs.among(request.settings)
    level, board = load_story(_as_story(request.input, folder), inputs.problem, inputs.board, inputs.direction)
    try:
        inquiry = retell(level, board, read_saved(folder / RESULT_FILE), StorySettings.among(request.settings))
    except InputError as error:
        raise InputError(f"{Path(request.input).name} has changed since this story was told. {error}") from None
    told = write_story(inquiry, "chart", request, folder, progress)
    # What took further searches is as it was stored.
    return dataclasses.replace(
        told, summary=stored.summary, notes=stored.notes, fragile=stored.fragile, styles=stored.styles
    )


def write_story(inquiry: "Inquiry", analysis: str, request: Request, folder: Path, progress: Progress) -> StoryResult:
    """The plan, and the pictures that the request asks for."""
    from ..stories.telling.report import report

    result = report(inquiry, analysis)
    _write_plan(folder / "plan.txt", result.plan)
    if request.is_drawn:
        from ..stories.pictures.storyboard import make_storyboard
        from .story_sets import site_of

        site, notes = site_of(inquiry, request.settings.get("set") or "", folder, portion(progress, 0, 0.1))
        result = dataclasses.replace(result, notes=result.notes + notes)
        studio = Studio(request.renderer, request.fonts, Path(request.earlier) if request.earlier else None)
        looks = PanelSettings.among(request.settings)
        stage = portion(progress, 0.1, 1)
        result = make_storyboard(
            inquiry, result, looks, studio, folder, request.preview, request.for_scene, stage, site
        )
    if result.solutions and request.preview:
        _write_solutions(folder / "solutions", result.solutions)
    return result


def _write_plan(path: Path, steps: list[str]) -> None:
    path.write_text("".join(f"{step}\n" for step in steps), encoding="utf-8")


def _write_solutions(folder: Path, solutions: list[SolutionRow]) -> None:
    folder.mkdir()
    with table(folder / "comparison.csv", ["solution", "steps", "cost", "shared_with_first", "sets_it_apart"]) as add:
        for number, row in enumerate(solutions, 1):
            _write_plan(folder / f"plan-{number:02}.txt", row.plan)
            add([number, row.steps, row.cost, row.shared, "; ".join(row.own)])


STORY = Command(
    "story",
    "Solve a level, and draw the solution as a storyboard",
    "a PDDL domain, a level or board in TOML, a graph with a mission, or the name of a template",
    (StoryInputs, StorySettings, PanelSettings),
    _work,
    second_input="problem",
    numbered=("panels/[0-9][0-9][0-9].png", "solutions/plan-[0-9][0-9].txt", "sets/room-[0-9]*.glb"),
    reopen=_reopen,
)
