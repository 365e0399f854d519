"""`levelsmith study`: a plan in, the paper's comparison of strategies out."""

import csv
import statistics
from pathlib import Path

from ..maps.settings import MapSettings, WallSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE
from ..templates import resolve
from ..tours.output.result import StudyResult
from ..tours.settings import StudySettings
from ..words import figure, plural
from .job import Command, Request
from .map import PLAN, restore_map, write_map


def _work(request: Request, folder: Path, progress: Progress) -> StudyResult:
    from ..maps.load import load_map
    from ..tours.routes.strategies import STRATEGIES
    from ..tours.study.experiment import VARIANTS, study

    loaded = load_map(resolve(request.input), MapSettings.among(request.settings), portion(progress, 0, 0.02))
    runs = list(
        study(
            loaded.map.floor, StudySettings.among(request.settings).starts, request.seed, portion(progress, 0.02, 0.98)
        )
    )
    with (folder / "study.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["variant", "strategy", "x", "y", "by_position", "by_roadmap", "length", "to_50", "to_90"])
        for run in runs:
            distances = run.length, run.distance_to(0.5), run.distance_to(0.9)
            table.writerow([run.variant, run.strategy, *run.start, run.by_position, run.by_roadmap, *distances])
    medians = {
        variant: {
            name: statistics.median(run.length for run in runs if (run.variant, run.strategy) == (variant, name))
            for name in STRATEGIES
        }
        for variant in VARIANTS
    }
    best = min(medians["default"], key=medians["default"].__getitem__)
    summary = [plural(len(runs), "tour"), f"{best} is shortest, at a median of {figure(medians['default'][best])} m"]
    if request.preview:
        from ..tours.study.preview import draw_study

        draw_study(runs, Path(request.input).name, "   ·   ".join(summary), folder / PREVIEW_FILE)
    plan = write_map(loaded, request, folder)
    return StudyResult(summary=summary, notes=plan.notes, floor=plan.floor, median_lengths=medians)


def _reopen(request: Request, folder: Path, progress: Progress) -> StudyResult:
    restore_map(request, folder)
    return StudyResult.read(folder)


STUDY = Command(
    "study",
    "Compare the paper's five strategies from every camera",
    PLAN,
    (MapSettings, StudySettings, WallSettings),
    _work,
    reopen=_reopen,
)
