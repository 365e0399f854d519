"""Few cameras: a set cover of witnesses by candidates, with more witnesses until nothing at all is unseen."""

import math
import random

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from ...arrays import Ints, ranges
from ...progress import Progress, silent
from ..seeing.witnesses import Witnesses

_SEARCHING_ROUNDS, _MENDING_ROUNDS = 30, 12
_SWAPS_A_CAMERA, _MOST_SWAPS = 12, 2500


def fewest(witnesses: Witnesses, progress: Progress = silent, thorough: bool = True) -> Ints:
    """The candidates that are chosen to see all that the witnesses stand for."""
    chosen, chance = list[int](), random.Random(0)
    searches = 2 if witnesses.is_open else _SEARCHING_ROUNDS if thorough else 5
    for turn in range(searches + _MENDING_ROUNDS):
        progress(min(turn / (searches + 3), 1), "Placing cameras")
        chosen = _Cover(witnesses.seen_by, chosen).improved(chance, turn < searches)
        if not witnesses.add_unseen(np.array(chosen, np.intp)):
            return np.unique(np.array(chosen, np.intp))
    return np.union1d(chosen, witnesses.still_needed(np.array(chosen, np.intp))).astype(np.intp)


def lower_bound(seen_by: csr_array, chosen: Ints) -> int:
    """By linear programming, over the witnesses that the fewest cameras see. Any subset of them gives a bound."""
    once = np.flatnonzero(seen_by[:, chosen].sum(axis=1) <= 1)
    rows = seen_by[once[np.argsort(np.diff(seen_by.indptr)[once], kind="stable")[: 12 * len(chosen)]]].astype(float)
    if not rows.shape[0]:
        return 1
    solved = linprog(np.ones(rows.shape[1]), -rows, -np.ones(rows.shape[0]), method="highs")
    return max(math.ceil(solved.fun - 1e-6), 1) if solved.success else 1


class _Cover:
    """Row-weighting local search (Gao and others, 2015): a witness that stays unseen weighs ever more."""

    def __init__(self, seen_by: csr_array, chosen: list[int]) -> None:
        self._seen_by, sees = seen_by, seen_by.tocsc()
        self._sees = np.split(sees.indices, sees.indptr[1:-1])
        self._counts, self._weights = np.zeros(seen_by.shape[0], np.int32), np.ones(seen_by.shape[0])
        # Where a witness is seen once, this is by whom.
        self._sum_of_seers = np.zeros(seen_by.shape[0], np.intp)
        self._chosen: dict[int, None] = {}
        self._columns = sees.T.astype(np.float32)
        for camera in chosen:
            self._change(camera, 1)

    def improved(self, chance: random.Random, searches: bool) -> list[int]:
        while len(unseen := np.flatnonzero(self._counts == 0)):
            self._change(self._best_for(int(unseen[np.diff(self._seen_by.indptr)[unseen].argmin()]), -1), 1)
        best, added = list(self._chosen), -1
        while self._chosen and (spare := self._cheapest(-1))[1] == 0:
            self._change(spare[0], -1)
            best = list(self._chosen)
        for _ in range(min(_SWAPS_A_CAMERA * len(best), _MOST_SWAPS) if searches and len(best) > 1 else 0):
            removed = self._cheapest(added)[0]
            self._change(removed, -1)
            unseen = np.flatnonzero(self._counts == 0)
            if len(unseen) and len(self._chosen) < len(best) - 1:
                added = self._best_for(int(unseen[chance.randrange(len(unseen))]), removed)
                self._change(added, 1)
                unseen = unseen[self._counts[unseen] == 0]
            self._weights[unseen] += 1
            best = best if len(unseen) else list(self._chosen)
            if len(best) == 1:
                break
        return best

    def _change(self, camera: int, step: int) -> None:
        self._counts[self._sees[camera]] += step
        self._sum_of_seers[self._sees[camera]] += step * camera
        if step > 0:
            self._chosen[camera] = None
        else:
            del self._chosen[camera]

    def _cheapest(self, spared: int) -> tuple[int, float]:
        """The camera whose loss weighs least, the oldest of equals, and that weight."""
        once, cameras = (
            np.flatnonzero(self._counts == 1),
            [camera for camera in self._chosen if camera != spared] or [spared],
        )
        losses = np.bincount(self._sum_of_seers[once], self._weights[once], len(self._sees))[cameras]
        return cameras[losses.argmin()], float(losses.min())

    def _best_for(self, witness: int, barred: int) -> int:
        seers = self._seen_by.indices[self._seen_by.indptr[witness] : self._seen_by.indptr[witness + 1]]
        unseen, starts = np.flatnonzero(self._counts == 0), self._seen_by.indptr
        if len(unseen) > 40 * len(seers):
            gains = self._columns[seers] @ (self._weights * (self._counts == 0))
        else:
            counts = starts[unseen + 1] - starts[unseen]
            every = self._seen_by.indices[ranges(starts[unseen], counts)]
            gains = np.bincount(every, np.repeat(self._weights[unseen], counts), len(self._sees))[seers]
        return int(seers[(gains * (seers != barred)).argmax()])
