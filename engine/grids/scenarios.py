"""Sets of pathfinding problems: `.scen` files, and making them as the paper does."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, NoSolutionError
from ..files import MEGABYTE, check_file, read_text
from ..progress import Progress, silent
from .grid import Grid
from .subgoals import SubgoalGraph

BUCKET_WIDTH, BUCKET_SIZE = 4, 10
_WORK, _FEWEST_STARTS, _MOST_STARTS = 3e8, 100, 10_000


@dataclass(frozen=True)
class Scenario:
    """One entry for each problem. `starts` and `goals` are (N, 2) x and y, and `sizes` the map's width and height."""

    buckets: Ints
    sizes: Ints
    starts: Ints
    goals: Ints
    lengths: Floats


def read_scenario(path: Path) -> Scenario:
    check_file(path, 64 * MEGABYTE)
    rows, lengths = list[Ints](), []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = line.split()
        if not fields or (not rows and fields[0].lower() == "version"):
            continue
        try:
            # From the right, because the map's path may hold spaces.
            bucket, _, *_, width, height, x0, y0, x1, y1, length = fields
            rows.append(np.array(list(map(int, (bucket, width, height, x0, y0, x1, y1))), np.int64))
            lengths.append(float(length))
        except (ValueError, OverflowError):
            raise InputError(
                f"Line {number} of {path.name} is not a problem: it needs a bucket, the map, "
                "its width and height, the start's x and y, the goal's x and y, and the length."
            ) from None
    table = np.array(rows, np.int64).reshape(-1, 7)
    return Scenario(table[:, 0], table[:, 1:3], table[:, 3:5], table[:, 5:], np.array(lengths))


def scenario_text(scenario: Scenario, map_name: str) -> str:
    """Other readers split at any white space, so the name has none."""
    name, numbers = "_".join(map_name.split()), np.column_stack([scenario.sizes, scenario.starts, scenario.goals])
    problems = zip(scenario.buckets.tolist(), numbers.tolist(), scenario.lengths.tolist(), strict=True)
    lines = ("\t".join(map(str, [bucket, name, *row, f"{length:.8f}"])) for bucket, row, length in problems)
    return "\n".join(["version 1", *lines, ""])


def make_scenario(grid: Grid, pairs: int = 100_000, seed: int = 0, progress: Progress = silent) -> Scenario:
    """Of random pairs, ten for each bucket of lengths, and of those the longest run of full buckets.

    One search serves all pairs with the same start, so a map that is slow to search gets fewer different starts.
    """
    if len(grid.places) < 2:
        raise NoSolutionError("The map has fewer than two passable cells, so it has no problems to pose.")
    rng, graph = np.random.default_rng(seed), SubgoalGraph(grid)
    sources = rng.integers(len(grid.places), size=int(np.clip(_WORK / graph.work, _FEWEST_STARTS, _MOST_STARTS)))
    ends = np.column_stack([np.resize(sources, pairs), rng.integers(len(grid.places), size=pairs)])
    ends = rng.permutation(np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0))
    starts, goals = grid.places[ends.T].astype(np.int64)
    lengths = graph.lengths(starts, goals, progress)
    solved = np.flatnonzero(np.isfinite(lengths))
    buckets = (lengths[solved] / BUCKET_WIDTH + 1e-9).astype(np.intp)
    counts = np.bincount(buckets)
    runs = np.flatnonzero(np.diff(np.pad(counts >= BUCKET_SIZE, 1))).reshape(-1, 2)
    if not len(runs):
        raise NoSolutionError(f"No bucket of lengths gets {BUCKET_SIZE} problems; use a larger map, or more pairs.")
    full = np.arange(*runs[np.diff(runs).argmax()])
    kept = solved[
        np.argsort(buckets, kind="stable")[((np.cumsum(counts) - counts)[full, None] + np.arange(BUCKET_SIZE)).ravel()]
    ]
    sizes = np.tile(grid.cells.shape[::-1], (len(kept), 1))
    return Scenario(np.repeat(full, BUCKET_SIZE), sizes, starts[kept], goals[kept], lengths[kept])
