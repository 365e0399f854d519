"""`levelsmith story`: a level in, its solution out, as a plan and a storyboard."""

from pathlib import Path
from typing import Any

from ..progress import Progress, portion
from ..stories.settings import PanelSettings, StoryInputs, StorySettings
from ..tables import table
from .job import Command, Request

_WARNINGS_PRINTED = 12


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..stories.boards.loading import load_story
    from ..stories.telling.inquiry import inquire
    from ..stories.telling.report import report

    inputs, settings = StoryInputs.among(request.settings), StorySettings.among(request.settings)
    has_pictures = request.preview or request.for_scene
    level, board = load_story(request.input, inputs.problem, inputs.board, inputs.direction)
    saved, stage = Path(inputs.saved) if inputs.saved else None, portion(progress, 0, 0.1 if has_pictures else 1)
    inquiry = inquire(level, board, settings, inputs.style, inputs.what_if, saved, request.seed, stage)
    result = report(
        inquiry, settings.analysis if settings.analysis != "auto" else "full" if request.preview else "none"
    )
    _write_plan(folder / "plan.txt", [entry for entry in result["story"] if isinstance(entry, str)])
    if has_pictures:
        from ..stories.pictures.storyboard import make_storyboard
        from ..studio import Studio

        studio = Studio(request.renderer, request.fonts, Path(request.earlier) if request.earlier else None)
        looks = PanelSettings.among(request.settings)
        make_storyboard(
            inquiry, result, looks, studio, folder, request.preview, request.for_scene, portion(progress, 0.1, 1)
        )
    if "solutions" in result and request.preview:
        _write_solutions(folder / "solutions", result["solutions"])
    return result | {"printed": _printed(result, settings)}


def _write_plan(path: Path, steps: list[str]) -> None:
    path.write_text("".join(f"{step}\n" for step in steps), encoding="utf-8")


def _write_solutions(folder: Path, solutions: list[dict[str, Any]]) -> None:
    folder.mkdir()
    with table(folder / "comparison.csv", ["solution", "steps", "cost", "shared_with_first", "sets_it_apart"]) as add:
        for number, row in enumerate(solutions, 1):
            _write_plan(folder / f"plan-{number:02}.txt", row["plan"])
            add([number, row["steps"], row["cost"], row["shared"], "; ".join(row["own"])])


def _printed(result: dict[str, Any], settings: StorySettings) -> list[str]:
    from ..stories.pddl.syntax import Where
    from ..stories.telling.outline import outline

    warnings = result["warnings"]
    lines = [f"Warning: {Where(one['file'], one['line'])}: {one['message']}" for one in warnings[:_WARNINGS_PRINTED]]
    lines += [f"{len(warnings) - _WARNINGS_PRINTED} more warnings are in result.json."] * (
        len(warnings) > _WARNINGS_PRINTED
    )
    for number, row in enumerate(result.get("solutions", []), 1):
        lines.append(f"Solution {number}: {row['steps']} steps, cost {row['cost']:g}. {'; '.join(row['own'][:6])}")
    if settings.steps is not None:
        lines += ["The tree so far, by node:"]
        lines += [f"  {node:>4} {'  ' * depth}{text}" for depth, node, text in outline(result["tree"], result["node"])]
        lines += ["Possible now, with the estimate of what is left:"] * bool(result["end"]["options"])
        for option in result["end"]["options"]:
            estimate = "dead" if option["estimate"] is None else f"{option['estimate']:g}"
            lines.append(f"  {estimate:>4} {option['action']}{'' if option['in_style'] else ', against the style'}")
    return lines


STORY = Command(
    "story",
    "Solve a level, and draw the solution as a storyboard",
    "a PDDL domain, a level or board in TOML, or the name of a template",
    (StoryInputs, StorySettings, PanelSettings),
    _work,
    second_input="problem",
    numbered=("panels/[0-9][0-9][0-9].png", "solutions/plan-[0-9][0-9].txt"),
)
