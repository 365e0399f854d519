"""A walk that looks around as it goes, and stops once everything is seen."""

import numpy as np

from ...arrays import Mask
from ..places import Places
from ..seeing.coverage import Memory
from ..seeing.expansion import BATCH
from ..seeing.sight import Sight
from .ground import Ground
from .roadmaps import Roadmap


def look_interval(ground: Ground, roadmap: Roadmap, granularity: float) -> float:
    return float(roadmap.lengths.mean() if len(roadmap.edges) else ground.extent) / granularity


class Walker:
    """`shares` has the share of the floor seen after each station."""

    def __init__(
        self, ground: Ground, sight: Sight, interval: float, goes_on: bool = False, memory: Memory | None = None
    ) -> None:
        """With `goes_on`, it walks each route to its end even once everything is seen."""
        self.sight, self.coverage, self.shares = sight, sight.unseen(), list[float]()
        self._ground, self._interval, self._goes_on, self.coverage.memory = ground, interval, goes_on, memory
        # Each place looked from, as it stands on the floor. A second look from there adds nothing.
        self._looked: dict[tuple, complex] = {}
        self._walked: list[tuple[Places, Mask]] = []

    def follow(self, route: Places) -> None:
        """Walk these places, of which the first is the present one."""
        stations, bends = self._ground.stations(route, self._interval)
        for first in range(bool(self._walked), len(stations), BATCH):
            if not self._walked or not self._is_done:
                self._pass(stations[first : first + BATCH], bends[first : first + BATCH])

    def stations(self) -> tuple[Places, Mask]:
        """The places looked from, and which of them the path bends or ends at."""
        stations, bends = map(np.concatenate, zip(*self._walked, strict=True))
        bends[-1] = True
        return stations, bends

    @property
    def _is_done(self) -> bool:
        return self.coverage.complete and not self._goes_on

    def _pass(self, stations: Places, bends: Mask) -> None:
        keys, points, share = stations.tolist(), [], self.coverage.share
        fresh = [key for key in dict.fromkeys(keys) if key not in self._looked]
        if fresh:
            eyes = self.sight.eyes(np.array(fresh, stations.dtype))
            # Only a walk that may stop early needs to look from one station at a time.
            is_at_once = self._goes_on and not eyes.is_limited
            shares = self.coverage.shares_after(eyes).tolist() if is_at_once else self.coverage.look(eyes)
            looks = zip(eyes.points.tolist(), shares, strict=True)
        for key in keys:
            if key not in self._looked:
                self._looked[key], share = next(looks)
            points.append(self._looked[key])
            self.shares.append(share)
            if self._is_done:
                break
        stations["at"][: len(points)] = points
        self._walked.append((stations[: len(points)], bends[: len(points)]))
