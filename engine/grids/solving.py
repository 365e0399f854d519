"""Solving a scenario. A problem that has no path is reported, and stops nothing."""

import numpy as np

from ..arrays import Floats
from ..progress import Progress, silent
from .astar import AStar
from .grid import Grid
from .scenarios import Scenario
from .subgoals import SubgoalGraph


def solve(
    grid: Grid, scenario: Scenario, search: str = "fast", progress: Progress = silent
) -> tuple[Floats, list[int | None], list[str]]:
    """For each problem: its length, infinite without a path; what A* expanded, if it ran; and `ok`, or why not."""
    starts, goals = grid.area_at(scenario.starts), grid.area_at(scenario.goals)
    faults = {
        "start off the map": starts < 0,
        "goal off the map": goals < 0,
        "start blocked": starts == 0,
        "goal blocked": goals == 0,
        "unreachable": starts != goals,
    }
    statuses = np.select(list(faults.values()), list(faults), "ok").tolist()
    expanded: list[int | None] = [None] * len(statuses)
    if search == "fast":
        solvable = np.flatnonzero((starts > 0) & (starts == goals))
        return SubgoalGraph(grid).lengths_among(scenario.starts, scenario.goals, solvable, progress), expanded, statuses
    lengths, plain = np.full(len(statuses), np.inf), AStar(grid)
    for number, (start, goal) in enumerate(zip(scenario.starts.tolist(), scenario.goals.tolist(), strict=True)):
        progress(number / len(statuses), "Finding paths")
        if statuses[number] == "ok":
            found = plain.search(tuple(start), tuple(goal))
            lengths[number], expanded[number] = found.length, found.expanded
    return lengths, expanded, statuses
