"""The measures of the paper's Table I. All but the first are estimates from random starts."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats
from ..progress import Progress, silent
from .astar import AStar
from .grid import COSTS, Grid, octile
from .result import Metrics
from .scenarios import BUCKET_SIZE, BUCKET_WIDTH

_STARTS, _SWEEPS, _LONG_BUCKET = 50, 5, 127
_TIE = 1e-7


def measure(grid: Grid, seed: int = 0, progress: Progress = silent) -> Metrics:
    """One search from each random start serves every measure."""
    if not len(grid.places):
        return Metrics(0)
    rng, longest, dimensions, transits, problems = np.random.default_rng(seed), 0.0, [], [], []
    starts, partners = rng.integers(len(grid.places), size=_STARTS), np.zeros(_STARTS)
    for number, start in enumerate(starts):
        progress(0.7 * number / _STARTS, "Measuring")
        distances = dijkstra(grid.graph, indices=start)
        reached = np.flatnonzero(np.isfinite(distances))
        if number < _SWEEPS:
            back = dijkstra(grid.graph, indices=reached[distances[reached].argmax()])
            longest = max(longest, float(back[reached].max()))
        dimensions.append(_dimension(distances[reached]))
        transits.append([_transit_nodes(grid, distances, radius) for radius in (10, 40)])
        goals = reached[(distances[reached] + _TIE) // BUCKET_WIDTH == _LONG_BUCKET]
        partners[number] = len(goals)
        problems.append([(start, goal, distances[goal]) for goal in rng.permutation(goals)[:BUCKET_SIZE]])
    accuracy = expanded = None
    if partners.any():
        progress(0.7, "Counting what A* expands")
        # Each pair of that length is as likely as any other, as in a scenario.
        draws = rng.multinomial(BUCKET_SIZE, partners / partners.sum())
        drawn = [problem for own, count in zip(problems, draws, strict=True) for problem in own[:count]]
        search, places = AStar(grid).search, grid.places
        accuracy = _mean([octile(places[goal] - places[start]) / length for start, goal, length in drawn])
        expanded = _mean([search(*map(tuple, places[[start, goal]].tolist())).expanded for start, goal, _ in drawn])
    near, far = zip(*transits, strict=True)
    return Metrics(len(grid.places), longest, _mean(dimensions), _mean(near), _mean(far), accuracy, expanded)


def _mean(values: list | tuple) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _dimension(distances: Floats) -> float | None:
    """The square term of the states within each depth, over the first half of the depths."""
    within = np.cumsum(np.bincount(np.ceil(distances - _TIE).astype(np.intp)))
    half = len(within) // 2
    return float(np.polynomial.polynomial.polyfit(np.arange(half), within[:half], 2)[2]) if half >= 3 else None


def _transit_nodes(grid: Grid, distances: Floats, radius: int) -> int | None:
    """How many states at the radius are on the way to those four times as far. None if there are none that far.

    Where ways tie, a state's parent is the one that a search finds it from first, which is across a diagonal.
    """

    states = np.flatnonzero((distances >= radius - _TIE) & (distances < 4 * radius + COSTS.max()))
    is_far = distances[states] >= 4 * radius - _TIE
    if not is_far.any():
        return None
    around = grid.neighbours[states]
    is_parent = (around >= 0) & (np.abs(distances[around] + COSTS - distances[states, None]) < _TIE)
    parents = around[np.arange(len(states)), is_parent.argmax(axis=1)]
    # Pointer jumping: each state's ancestor is twice as far back each time, until it is one at the radius.
    ancestors = np.where(distances[parents] < radius - _TIE, np.arange(len(states)), np.searchsorted(states, parents))
    while not np.array_equal(farther := ancestors[ancestors], ancestors):
        ancestors = farther
    return len(np.unique(ancestors[is_far]))
