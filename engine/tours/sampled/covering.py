"""Few nodes that see the floor between them, and the single nodes that see most.

Candidates are tried against a few witnesses. Each choice is then checked against every sample, and what is still
unseen gives further witnesses.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ...arrays import Floats, Ints, Mask
from ...progress import Progress, silent
from ..cameras.fewest import smaller_cover
from .ground import spread_over
from .lookout import UNSEEN, Lookout

_CANDIDATES = 2500
_WITNESSES = 3000
_FURTHER_WITNESSES = 1000
_FURTHER_CANDIDATES = 250
_SEARCHES = 6
_MOST_VIEWPOINTS = 10
_OWN_VIEW = 0.4
"""The share of a viewpoint's view that no better one may have."""


class Vista(NamedTuple):
    node: int
    seen: Ints
    """Samples."""


class Covering:
    """`sees` is (witnesses, candidates)."""

    def __init__(self, lookout: Lookout, asked: Ints) -> None:
        """The `asked` nodes are among the candidates."""
        self._lookout = lookout
        self._ground = ground = lookout.ground
        self._nodes = KDTree(ground.nodes)
        self.candidates = np.union1d(spread_over(ground.nodes, _CANDIDATES, ground.merits), asked)
        self.witnesses = spread_over(ground.samples.points, _WITNESSES)
        self.sees = np.ascontiguousarray(lookout.table(self.candidates, self.witnesses).T)
        self._evenly = len(self.witnesses)
        """So many witnesses, the first, are spread over the whole floor."""

    def cameras(self, is_allowed: Mask, share: float, progress: Progress = silent) -> Ints:
        """Allowed nodes that see this share of what such nodes can see."""
        best = chosen = self._completed([], is_allowed, share, progress)
        for search in range(_SEARCHES if share == 1 else 0):
            progress(search / _SEARCHES, "Placing fewer cameras")
            columns = np.flatnonzero(is_allowed[self.candidates])
            sees = self.sees[:, columns]
            places = {node: place for place, node in enumerate(self.candidates[columns].tolist())}
            fewer = smaller_cover(csr_array(sees[sees.any(axis=1)]), [places[node] for node in chosen])
            chosen = self._completed(self.candidates[columns[fewer]].tolist(), is_allowed, share, silent)
            best = min(best, chosen, key=len)
        return np.array(best, np.intp)

    def vistas(self) -> list[Vista]:
        """The widest views first, without those that are much like a wider one."""
        sees, samples = self.sees[: self._evenly], np.arange(len(self._ground.samples))
        widths = sees.sum(axis=0)
        is_distinct, left = widths > 0, widths.copy()
        found: list[Vista] = []
        is_unseen = np.ones(len(sees), bool)
        while is_distinct.any() and len(found) < _MOST_VIEWPOINTS:
            best = int((widths * is_distinct).argmax())
            node = self.candidates[[best]]
            found.append(Vista(int(node[0]), samples[self._lookout.table(node, samples)[0]]))
            left -= sees[sees[:, best] & is_unseen].sum(axis=0)
            is_unseen &= ~sees[:, best]
            is_distinct &= left >= _OWN_VIEW * widths
        return sorted(found, key=lambda vista: -self._ground.samples.areas[vista.seen].sum())

    def _completed(self, chosen: list[int], is_allowed: Mask, share: float, progress: Progress) -> list[int]:
        """With further nodes, each of which sees the most that is left."""
        areas = self._ground.samples.areas
        is_unseen = self._lookout.first_seers(np.array(chosen, np.intp), np.arange(len(areas))) == UNSEEN
        seeable = self.sees[: self._evenly, is_allowed[self.candidates]].any(axis=1).mean()
        may_be_left = areas.sum() * (1 - share * seeable) if share < 1 else 0
        is_tried = np.zeros(len(areas), bool)
        is_tried[self.witnesses] = True
        while (left := areas[is_unseen].sum()) > may_be_left:
            progress(1 - (left - may_be_left) / areas.sum(), "Placing cameras")
            untried = np.flatnonzero(is_unseen & ~is_tried)
            open_rows = self.sees[is_unseen[self.witnesses]] & is_allowed[self.candidates]
            if open_rows.any(axis=1).sum() < min(len(untried), _FURTHER_WITNESSES / 2):
                is_tried[self._add_witnesses(untried, is_allowed)] = True
            elif open_rows.any():
                chosen.append(int(self.candidates[open_rows.sum(axis=0, dtype=np.int32).argmax()]))
                unseen = np.flatnonzero(is_unseen)
                is_unseen[unseen[self._lookout.table(np.array(chosen[-1:]), unseen)[0]]] = False
            elif not self._add_candidates(self._ground.samples.points[is_unseen], is_allowed):
                break
        return chosen or [int(self.candidates[is_allowed[self.candidates]][0])]

    def _add_witnesses(self, samples: Ints, is_allowed: Mask) -> Ints:
        points = self._ground.samples.points
        added = samples[spread_over(points[samples], _FURTHER_WITNESSES)]
        self.sees = np.vstack([self.sees, self._lookout.table(self.candidates, added).T])
        self.witnesses = np.append(self.witnesses, added)
        self._add_candidates(points[added], is_allowed)
        return added

    def _add_candidates(self, points: Floats, is_allowed: Mask) -> bool:
        """The nodes nearest to some of these. Returns whether any was new."""
        near = np.setdiff1d(self._nodes.query(points)[1], self.candidates)
        near = near[is_allowed[near]]
        added = near[spread_over(self._ground.nodes[near], _FURTHER_CANDIDATES)]
        self.sees = np.hstack([self.sees, self._lookout.table(added, self.witnesses).T])
        self.candidates = np.append(self.candidates, added)
        return bool(len(added))
