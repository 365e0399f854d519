"""A walk on a roadmap that looks around as it goes, and stops once everything is seen."""

from itertools import pairwise

import numpy as np

from ..errors import InputError
from .coverage import Coverage
from .expansion import BATCH
from .limits import MAX_OBSERVATIONS
from .mesh import FloorMesh
from .roadmaps import NO_CORNER, Roadmap


def look_interval(mesh: FloorMesh, roadmap: Roadmap, granularity: float) -> float:
    return float(roadmap.lengths.mean() if len(roadmap.edges) else mesh.extent) / granularity


class Walker:
    """path and observations are points; reveal has (distance, coverage) for each observation."""

    def __init__(
        self, coverage: Coverage, roadmap: Roadmap, start: int, interval: float, goes_on: bool = False
    ) -> None:
        """With `goes_on`, it walks each route to its end even once everything is seen."""
        self._goes_on = goes_on
        self._coverage, self._roadmap, self._interval = coverage, roadmap, interval
        self._points: list[complex] = roadmap.points.tolist()
        self._corners: list[int] = roadmap.corners.tolist()
        # Each place looked from, as it stands on the floor. A second look from there adds nothing.
        self._looked: dict[tuple[complex, int], complex] = {}
        self.node = start
        self.visited = np.zeros(len(self._points), bool)
        self.length = 0.0
        self.path: list[complex] = []
        self.observations: list[complex] = []
        self.reveal: list[tuple[float, float]] = []
        self._pass([(self._points[start], 0.0, start)])

    @property
    def _is_done(self) -> bool:
        return self._coverage.complete and not self._goes_on

    def follow(self, route: list[int]) -> None:
        """Walk these nodes, of which the first is the present one."""
        stations: list[tuple[complex, float, int | None]] = []
        walked = self.length
        for origin, goal in pairwise(route):
            start, end = self._points[origin], self._points[goal]
            length = abs(end - start)
            steps = int(np.ceil(length / self._interval - 1e-9))
            if len(self.observations) + len(stations) + steps > MAX_OBSERVATIONS:
                raise InputError(
                    f"The tour passes its limit of {MAX_OBSERVATIONS:,} observations; lower the granularity."
                )
            for step in range(1, steps):
                along = step * self._interval
                stations.append((start + (end - start) * (along / length), walked + along, None))
            walked += length
            stations.append((end, walked, goal))
        for first in range(0, len(stations), BATCH):
            if not self._is_done:
                self._pass(stations[first : first + BATCH])

    def _pass(self, stations: list[tuple[complex, float, int | None]]) -> None:
        """Look from each (point, distance walked, node if it is one) until the floor is seen."""
        places = [(point, NO_CORNER if node is None else self._corners[node]) for point, _, node in stations]
        fresh = [place for place in dict.fromkeys(places) if place not in self._looked]
        if fresh:
            points, corners = zip(*fresh, strict=True)
            viewpoints = self._coverage.mesh.locate(np.array(points), np.array(corners))
            looks = zip(viewpoints.points.tolist(), self._coverage.look(viewpoints), strict=True)
        for place, (_, walked, node) in zip(places, stations, strict=True):
            if place not in self._looked:
                self._looked[place], _ = next(looks)
            self.length = walked
            self.observations.append(self._looked[place])
            self.reveal.append((walked, self._coverage.share))
            if node is not None:
                self.node, self.visited[node] = node, True
            if node is not None or self._is_done:
                self.path.append(self._looked[place])
            if self._is_done:
                return
