"""A number for each cell, to show as a heat map. NaN where there is none."""

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats
from ..progress import Progress, silent
from .grid import Grid

_WORK, _FEWEST_STARTS, _MOST_STARTS = 6e6, 4, 60


def choke_points(grid: Grid, seed: int = 0, progress: Progress = silent) -> Floats:
    """From 0 to 1: how many shortest paths between random cells pass nearby, over the room that there is."""
    count = len(grid.places)
    starts, traffic = (
        np.random.default_rng(seed).integers(count, size=int(np.clip(_WORK / count, _FEWEST_STARTS, _MOST_STARTS))),
        np.zeros(count),
    )
    for number, start in enumerate(starts):
        progress(number / len(starts), "Finding choke points")
        distances, parents = dijkstra(grid.graph, indices=start, return_predecessors=True)
        order, passing = np.argsort(-distances), np.ones(count)
        order = order[parents[order] >= 0]
        # No move is shorter than 1, so the states of one ring are not each other's parents.
        for ring in np.split(order, np.flatnonzero(np.diff(np.floor(distances[order] + 1e-9))) + 1):
            np.add.at(passing, parents[ring], passing[ring])
        # All paths crowd around their own start, which says nothing about the map.
        traffic += passing * (distances / (distances[order].max(initial=1) / 8)).clip(max=1) ** 2
    room = ndimage.maximum_filter(ndimage.distance_transform_edt(np.pad(grid.passable, 1))[1:-1, 1:-1], 7)
    crowding = ndimage.gaussian_filter(np.nan_to_num(_spread(grid, traffic)), 1.2)[grid.passable] / room[grid.passable]
    return _spread(grid, np.sqrt(crowding / (np.quantile(crowding, 0.998) or 1)).clip(max=1))


def distances_and_way(grid: Grid, start: tuple[int, ...], goal: tuple[int, ...]) -> tuple[Floats, Floats]:
    """From the start to every cell; and the (N, 2) cells of a shortest path to the goal, none if there is none."""
    first, last = (int(grid.states[y, x]) for x, y in (start, goal))
    distances, parents = dijkstra(grid.graph, indices=first, return_predecessors=True)
    way = [last] if np.isfinite(distances[last]) else []
    while way and way[-1] != first:
        way.append(parents[way[-1]])
    return _spread(grid, np.where(np.isfinite(distances), distances, np.nan)), grid.places[way[::-1]].astype(float)


def farthest(grid: Grid, cell: tuple[int, ...] | None = None) -> tuple[int, ...]:
    """From this cell; or else a cell at about one end of the largest area."""
    state = grid.states[cell[1], cell[0]] if cell else grid.states[grid.largest_area().passable][0]
    return tuple(grid.places[np.nan_to_num(dijkstra(grid.graph, indices=state), posinf=-1).argmax()].tolist())


def _spread(grid: Grid, values: Floats) -> Floats:
    field = np.full(grid.cells.shape, np.nan)
    field[grid.passable] = values
    return field
