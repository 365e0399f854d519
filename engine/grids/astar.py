"""Plain A* with the octile heuristic, which counts the states that it expands."""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from .grid import MOVES, Grid, octile

# Whole numbers, so that paths of equal length tie exactly. The ratio is √2 to within 2e-12.
_STRAIGHT, _DIAGONAL = 470832, 665857
_NUMBER_BITS = 25


@dataclass(frozen=True)
class FoundPath:
    length: float
    """Infinite without a path."""
    expanded: int
    path: list[tuple[int, int]]


class AStar:
    """Of states that promise the same length, the one farthest from the start goes first."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._width = grid, grid.cells.shape[1]
        masks = np.zeros(grid.cells.shape, np.uint8)
        masks[grid.passable] = np.packbits(grid.neighbours >= 0, axis=1, bitorder="little")[:, 0]
        steps = [(x + y * self._width, _DIAGONAL if x and y else _STRAIGHT) for x, y in MOVES.tolist()]
        self._masks = masks.tobytes()
        self._steps = [[step for bit, step in enumerate(steps) if mask >> bit & 1] for mask in range(256)]

    def search(self, start: tuple[int, int], goal: tuple[int, int]) -> FoundPath:
        """Both must be on the map."""
        width, masks, steps, push, pop = self._width, self._masks, self._steps, heapq.heappush, heapq.heappop
        across, down = (
            np.abs(np.arange(size) - at) for size, at in zip(self._grid.cells.shape[::-1], goal, strict=True)
        )
        estimates = (
            (
                _STRAIGHT * np.maximum(across, down[:, None])
                + (_DIAGONAL - _STRAIGHT) * np.minimum(across, down[:, None])
            )
            .ravel()
            .data
        )
        first, last = start[0] + start[1] * width, goal[0] + goal[1] * width
        costs, parents, expanded, number = {first: 0}, {first: first}, 0, (1 << _NUMBER_BITS) - 1
        # An entry is one integer: the promised length, then the estimate, then the cell.
        waiting = [(estimates[first] << 32 | estimates[first]) << _NUMBER_BITS | first] * bool(
            self._grid.passable.flat[first]
        )
        while waiting:
            entry = pop(waiting)
            cell = entry & number
            cost = costs[cell]
            if cost + estimates[cell] != entry >> (32 + _NUMBER_BITS):
                continue
            if cell == last:
                way = [cell]
                while way[-1] != first:
                    way.append(parents[way[-1]])
                path = np.column_stack(np.divmod(way[::-1], width)[::-1])
                return FoundPath(float(octile(np.diff(path, axis=0)).sum()), expanded, list(map(tuple, path.tolist())))
            expanded += 1
            for offset, step in steps[masks[cell]]:
                other, total = cell + offset, cost + step
                if other not in costs or total < costs[other]:
                    costs[other], parents[other], estimate = total, cell, estimates[other]
                    push(waiting, (total + estimate << 32 | estimate) << _NUMBER_BITS | other)
        return FoundPath(math.inf, expanded, [])
