"""Few cameras: a set cover of witnesses by candidates, with more witnesses until nothing at all is unseen."""

import math
import random

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array

from ...arrays import Ints, rows_of
from ...progress import Progress, silent
from ..seeing.witnesses import Witnesses

# A round covers the witnesses and then checks the floor exactly. The first rounds also search for a smaller cover,
# which may open new gaps. More of them save cameras and take time; on an open map each check is slow.
_SEARCH_ROUNDS = 30
_QUICK_SEARCH_ROUNDS = 5
_OPEN_SEARCH_ROUNDS = 2
# The later rounds only fill gaps, so that they settle. This many are allowed, and the progress bar expects this many.
_REPAIR_ROUNDS = 12
_EXPECTED_REPAIR_ROUNDS = 3
# The length of one round's local search.
_SWAPS_A_CAMERA = 12
_MOST_SWAPS = 2500
# The share of those swaps that a quick search makes. There, new witnesses undo most of what more would gain.
_QUICK_SHARE = 0.2
# More rows make the linear program's bound tighter, and slower to find.
_BOUND_ROWS_A_CAMERA = 12
# Gains can be summed over the unseen witnesses or over the candidates. The second is taken from this ratio of the two.
_UNSEEN_A_CANDIDATE = 40
_NO_CAMERA = -1


def fewest(witnesses: Witnesses, progress: Progress = silent, thorough: bool = True) -> Ints:
    """The candidates that are chosen to see all that the witnesses stand for."""
    search_rounds = _SEARCH_ROUNDS if thorough else _QUICK_SEARCH_ROUNDS
    if witnesses.is_open:
        search_rounds = _OPEN_SEARCH_ROUNDS
    # A map has the same cameras whatever the tour's seed.
    rng = random.Random(0)
    chosen: list[int] = []
    for done in range(search_rounds + _REPAIR_ROUNDS):
        progress(min(done / (search_rounds + _EXPECTED_REPAIR_ROUNDS), 1), "Placing cameras")
        cover = _SetCover(witnesses.seen_by, chosen)
        chosen = cover.repair()
        if done < search_rounds:
            chosen = cover.search(rng, 1 if thorough else _QUICK_SHARE)
        if not witnesses.add_unseen(np.array(chosen, np.intp)):
            return np.unique(np.array(chosen, np.intp))
    return np.union1d(chosen, witnesses.still_needed(np.array(chosen, np.intp))).astype(np.intp)


def smaller_cover(seen_by: csr_array, chosen: list[int]) -> Ints:
    """Candidates that see every witness, found by one round of search from the `chosen`."""
    cover = _SetCover(seen_by, chosen)
    cover.repair()
    return np.array(cover.search(random.Random(0)), np.intp)


def lower_bound(seen_by: csr_array, chosen: Ints) -> int:
    """The linear relaxation of the set cover. Any subset of the witnesses gives a bound, so it takes the hardest."""
    seen_once = np.flatnonzero(seen_by[:, chosen].sum(axis=1) <= 1)
    seer_counts = np.diff(seen_by.indptr)[seen_once]
    hardest_first = seen_once[np.argsort(seer_counts, kind="stable")]
    rows = seen_by[hardest_first[: _BOUND_ROWS_A_CAMERA * len(chosen)]].astype(float)
    if not rows.shape[0]:
        return 1
    solved = linprog(np.ones(rows.shape[1]), -rows, -np.ones(rows.shape[0]), method="highs")
    return max(math.ceil(solved.fun - 1e-6), 1) if solved.success else 1


class _SetCover:
    """Row-weighting local search (Gao and others, 2015): a witness that stays unseen weighs ever more."""

    def __init__(self, seen_by: csr_array, chosen: list[int]) -> None:
        """`seen_by` is (witnesses, candidates)."""
        self._seen_by = seen_by
        self._by_candidate = seen_by.T.tocsr()
        # For each witness: how many chosen cameras see it, and the sum of their numbers. Where one does, that is who.
        self._counts = np.zeros(seen_by.shape[0], np.int32)
        self._sum_of_seers = np.zeros(seen_by.shape[0], np.intp)
        self._weights = np.ones(seen_by.shape[0])
        # For each candidate: the weight of the witnesses that it alone sees. Only unseen ones change their weight.
        self._losses = np.zeros(seen_by.shape[1])
        # A set that keeps the oldest first.
        self._chosen: dict[int, None] = {}
        for camera in chosen:
            self._add(camera)

    def repair(self) -> list[int]:
        """Cover greedily, from the witness that the fewest candidates see; then drop the cameras that add nothing."""
        seer_counts = np.diff(self._seen_by.indptr)
        while len(unseen := self._unseen()):
            hardest = int(unseen[seer_counts[unseen].argmin()])
            self._add(self._best_for(hardest, tabu=_NO_CAMERA))
        while self._chosen:
            camera, loss = self._least_missed(tabu=_NO_CAMERA)
            if loss:
                break
            self._remove(camera)
        return list(self._chosen)

    def search(self, rng: random.Random, effort: float = 1) -> list[int]:
        """From a whole cover, swap cameras with one fewer than the best, until those see all too; and so on."""
        best = list(self._chosen)
        added = _NO_CAMERA
        for _ in range(math.ceil(effort * min(_SWAPS_A_CAMERA * len(best), _MOST_SWAPS))):
            if len(best) == 1:
                break
            removed, _ = self._least_missed(tabu=added)
            self._remove(removed)
            unseen = self._unseen()
            if len(unseen) and len(self._chosen) < len(best) - 1:
                added = self._best_for(int(unseen[rng.randrange(len(unseen))]), tabu=removed)
                self._add(added)
                unseen = unseen[self._counts[unseen] == 0]
            if len(unseen):
                self._weights[unseen] += 1
            else:
                best = list(self._chosen)
        return best

    def _sees(self, camera: int) -> Ints:
        starts = self._by_candidate.indptr
        return self._by_candidate.indices[starts[camera] : starts[camera + 1]]

    def _unseen(self) -> Ints:
        return np.flatnonzero(self._counts == 0)

    def _add(self, camera: int) -> None:
        seen = self._sees(camera)
        counts = self._counts[seen]
        now_shared = seen[counts == 1]
        np.subtract.at(self._losses, self._sum_of_seers[now_shared], self._weights[now_shared])
        self._losses[camera] = self._weights[seen[counts == 0]].sum()
        self._counts[seen] = counts + 1
        self._sum_of_seers[seen] += camera
        self._chosen[camera] = None

    def _remove(self, camera: int) -> None:
        seen = self._sees(camera)
        self._counts[seen] -= 1
        self._sum_of_seers[seen] -= camera
        now_alone = seen[self._counts[seen] == 1]
        np.add.at(self._losses, self._sum_of_seers[now_alone], self._weights[now_alone])
        del self._chosen[camera]

    def _least_missed(self, tabu: int) -> tuple[int, float]:
        """The camera whose loss weighs least, the oldest of equals, and that weight."""
        cameras = np.fromiter(self._chosen, np.intp, len(self._chosen))
        if len(cameras) > 1:
            cameras = cameras[cameras != tabu]
        least = int(cameras[self._losses[cameras].argmin()])
        return least, float(self._losses[least])

    def _best_for(self, witness: int, tabu: int) -> int:
        """Of the candidates that see this witness, the one that sees the greatest weight of unseen ones."""
        starts = self._seen_by.indptr
        seers = self._seen_by.indices[starts[witness] : starts[witness + 1]]
        unseen = self._unseen()
        if len(unseen) > _UNSEEN_A_CANDIDATE * len(seers):
            seen, counts = rows_of(self._by_candidate, seers)
            gains = np.add.reduceat(self._weights[seen] * (self._counts[seen] == 0), np.cumsum(counts) - counts)
        else:
            all_seers, counts = rows_of(self._seen_by, unseen)
            gains = np.bincount(all_seers, np.repeat(self._weights[unseen], counts), len(self._losses))[seers]
        gains[seers == tabu] = 0
        return int(seers[gains.argmax()])
