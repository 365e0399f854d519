"""The heights at which a level is cut into plans, so that little floor is hidden under other floor."""

import numpy as np

from ..arrays import Floats, Ints, numbered

MOST_STOREYS = 8
_WORTH_A_PLAN = 0.02
"""The share of all floor that a further plan must uncover."""
_LEAST_UNCOVERED = 3.0
"""In square headrooms."""
_STEPS_A_HEADROOM = 8


class StoreyCuts:
    """A hillside or a hall with steps is one storey, since none of it lies over the rest."""

    def __init__(self, points: Floats, areas: Floats, spacing: float, headroom: float) -> None:
        """(N, 3) points, about `spacing` apart, each of which stands for an area of floor."""
        step = headroom / _STEPS_A_HEADROOM
        lowest = points[:, 2].min()
        levels = np.rint((points[:, 2] - lowest) / step).astype(np.intp)
        squares = numbered(*np.floor(points[:, :2] / spacing).astype(np.int64).T)
        order = np.lexsort((levels, squares))
        under, over = order[:-1], order[1:]
        is_stacked = (squares[under] == squares[over]) & (levels[over] - levels[under] >= _STEPS_A_HEADROOM)
        under, over = under[is_stacked], over[is_stacked]

        # A cut at a level parts what is below it from what is at it or above.
        count = levels.max() + 2
        floor = np.bincount(levels, areas, count)
        beside_cut = np.convolve(floor, [0, 1, 2, 1, 1])[2:-2]
        least = max(_WORTH_A_PLAN * areas.sum(), _LEAST_UNCOVERED * headroom**2)
        cuts: list[int] = []
        while len(cuts) < MOST_STOREYS - 1:
            hidden = np.minimum(areas[under], areas[over])
            uncovered = np.cumsum(
                np.bincount(levels[under] + 1, hidden, count) - np.bincount(levels[over] + 1, hidden, count)
            )
            if uncovered.max(initial=0) < least:
                break
            # Of cuts that uncover about as much, take one that runs through no large floor.
            good = np.flatnonzero(uncovered >= 0.9 * uncovered.max())
            good = good[beside_cut[good] <= 1.5 * beside_cut[good].min() + 1e-9]
            cuts.append(int(good[len(good) // 2]))
            is_left = (levels[under] >= cuts[-1]) | (levels[over] < cuts[-1])
            under, over = under[is_left], over[is_left]
        self.cuts = lowest + step * (np.sort(cuts) - 0.5)
        storeys = self.of(points[:, 2])
        self.heights = [_main_height(points[storeys == one, 2], areas[storeys == one]) for one in range(len(self))]
        """Of each storey's main floor."""

    def __len__(self) -> int:
        return len(self.cuts) + 1

    def of(self, heights: Floats | float) -> Ints:
        return np.asarray(np.searchsorted(self.cuts, heights))

    def title(self, storey: int) -> str:
        return f"Floor at {round(self.heights[storey], 1) + 0:g} m"


def _main_height(heights: Floats, areas: Floats) -> float:
    """The median by area."""
    order = np.argsort(heights)
    return float(heights[order[np.searchsorted(np.cumsum(areas[order]), areas.sum() / 2)]])
