"""`levelsmith grid`: making, changing and solving MovingAI maps."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..grids.result import GRID_FILE, GridResult, ScenarioResult, SolveResult
from ..grids.settings import EditSettings, GeneratorSettings, ScenarioSettings, SolveSettings
from ..notes import Note
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..words import plural
from .job import Command, Request

if TYPE_CHECKING:
    from ..grids.grid import Grid
    from ..grids.scenarios import Scenario

BLOCKOUT_FILE = "blockout.npz"
A_MAP = "a MovingAI .map"
_AGREEMENT, _MOST_DRAWN_STATES, _MOST_FACES = 0.01, 1_000_000, 2_000_000


def _generate(request: Request, folder: Path, progress: Progress) -> GridResult:
    from ..grids.generators import generate

    return write_grid(generate(request.input, GeneratorSettings.among(request.settings), request.seed), request, folder)


def _edit(request: Request, folder: Path, progress: Progress) -> GridResult:
    from ..grids.editing import edited
    from ..grids.grid import read_grid

    return write_grid(edited(read_grid(Path(request.input)), EditSettings.among(request.settings)), request, folder)


def reopen_grid(request: Request, folder: Path, progress: Progress) -> GridResult:
    from ..grids.grid import read_grid

    _write_blockout(read_grid(folder / GRID_FILE), folder)
    return GridResult.read(folder)


def write_grid(grid: "Grid", request: Request, folder: Path) -> GridResult:
    """Its files, but for the result that is returned."""
    from ..grids.grid import grid_bytes

    if request.for_scene:
        _write_blockout(grid, folder)
    (folder / GRID_FILE).write_bytes(grid_bytes(grid))
    height, width = grid.cells.shape
    states = int(grid.passable.sum())
    summary = [f"{width} × {height}", plural(states, "passable cell")]
    _draw(grid, None, request, summary, folder)
    return GridResult(
        summary=summary, notes=list(_cautions(grid, request, states)), width=width, height=height, states=states
    )


def _write_blockout(grid: "Grid", folder: Path) -> None:
    import numpy as np

    from ..grids.blockout import blockout

    faces, kinds = blockout(grid)
    if len(faces) > _MOST_FACES:
        raise InputError(
            f"The blockout would have {len(faces):,} faces, past the limit of {_MOST_FACES:,}; use fewer cells."
        )
    np.savez(folder / SCENE_FOLDER / BLOCKOUT_FILE, faces=faces, kinds=kinds)


def _cautions(grid: "Grid", request: Request, states: int) -> Iterator[Note]:
    is_coarse = request.command == "grid convert" or request.settings.get("size")
    advice = " Gaps narrower than two cells close; use more cells." if is_coarse else ""
    if not states:
        yield Note("nothing-passable", f"No cell is passable.{advice}")
    elif request.command == "grid generate":
        if states < grid.cells.size / 10:
            yield Note("small-area", "Only the largest area is kept, and it is small; block fewer cells.")
    elif (count := int(grid.areas.max())) > 1:
        yield Note("separate-areas", f"The map has {count:,} areas that no path joins.{advice}")


def _scenarios(request: Request, folder: Path, progress: Progress) -> ScenarioResult:
    from ..grids.grid import read_grid
    from ..grids.scenarios import make_scenario, scenario_text

    grid, name = read_grid(path := Path(request.input)), path.name
    scenario = make_scenario(grid, ScenarioSettings.among(request.settings).pairs, request.seed, progress)
    (folder / f"{name}.scen").write_text(scenario_text(scenario, name), encoding="utf-8", newline="\n")
    first, last = scenario.buckets[[0, -1]].tolist()
    summary = [plural(len(scenario.buckets), "problem"), f"buckets {first} to {last}"]
    _draw(grid, (scenario, len(scenario.buckets) - 1), request, summary, folder)
    return ScenarioResult(summary=summary, problems=len(scenario.buckets), buckets=(first, last))


def _solve(request: Request, folder: Path, progress: Progress) -> SolveResult:
    import numpy as np

    from ..grids.grid import read_grid
    from ..grids.scenarios import read_scenario
    from ..grids.solving import solve

    settings, grid = SolveSettings.among(request.settings), read_grid(Path(request.input))
    scenario = read_scenario(Path(settings.scenario or f"{request.input}.scen"))
    lengths, expanded, statuses = solve(grid, scenario, settings.search, portion(progress, 0, 0.95))
    columns = scenario.buckets, *scenario.starts.T, *scenario.goals.T, scenario.lengths
    with (folder / "paths.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(
            ["bucket", "start_x", "start_y", "goal_x", "goal_y", "published", "length", "expanded", "status"]
        )
        for *given, length, count, status in zip(
            *(one.tolist() for one in columns), lengths, expanded, statuses, strict=True
        ):
            table.writerow([*given, f"{length:.8f}" if status == "ok" else "", count, status])
    counts, is_solved = Counter(statuses), np.isfinite(lengths)
    summary = [f"{counts['ok']:,} of {plural(len(statuses), 'problem')} solved"]
    notes = [
        Note("unsolved", f"{plural(count, 'problem')}: {status}.") for status, count in counts.items() if status != "ok"
    ]
    if differing := int((np.abs(lengths - scenario.lengths) > _AGREEMENT)[is_solved].sum()):
        notes.append(Note("other-lengths", f"The scenario gives another length for {plural(differing, 'problem')}."))
    if (scenario.sizes != grid.cells.shape[::-1]).any():
        notes.append(Note("other-size", "The scenario is for a map of another size; check that they belong together."))
    longest = (scenario, int(np.where(is_solved, lengths, -1).argmax())) if is_solved.any() else None
    _draw(grid, longest, request, summary, folder)
    return SolveResult(summary=summary, notes=notes, problems=len(statuses), solved=counts["ok"], differing=differing)


def _draw(
    grid: "Grid", problem: "tuple[Scenario, int] | None", request: Request, summary: list[str], folder: Path
) -> None:
    """With the path of one problem, unless the map is so large that finding it cell by cell would be slow."""
    if not request.preview:
        return
    import numpy as np

    from ..grids.astar import AStar
    from ..grids.preview import draw_grid

    way = None
    if problem and grid.passable.sum() <= _MOST_DRAWN_STATES:
        (x0, y0), (x1, y1) = problem[0].starts[problem[1]].tolist(), problem[0].goals[problem[1]].tolist()
        way, summary = np.array(AStar(grid).search((x0, y0), (x1, y1)).path, float), [*summary, "the longest is drawn"]
    draw_grid(grid, Path(request.input).name, "   ·   ".join(summary), folder / PREVIEW_FILE, way)


GRID_COMMANDS = (
    Command(
        "grid solve",
        "Find the optimal length of each problem of a scenario",
        A_MAP,
        (SolveSettings,),
        _solve,
        "scenario",
    ),
    Command(
        "grid generate",
        "Make a map of rooms, a maze or random obstacles",
        "rooms, maze or random",
        (GeneratorSettings,),
        _generate,
        reopen=reopen_grid,
    ),
    Command(
        "grid scenarios",
        "Make a set of problems in buckets of length",
        A_MAP,
        (ScenarioSettings,),
        _scenarios,
    ),
    Command("grid edit", "Crop, simplify or scale a map", A_MAP, (EditSettings,), _edit, reopen=reopen_grid),
)
