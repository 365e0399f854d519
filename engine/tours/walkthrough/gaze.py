"""Which way a walker's head turns: toward new floor, ahead otherwise, away from walls, and never fast.

A few seconds are planned at a time, by dynamic programming over headings.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

from ...arrays import Floats, Ints, Points
from ...meshes.rays import UP, Rays
from ..output.export import WALK_LENS
from ..places import Places, coordinates
from ..seeing.expansion import batches
from ..seeing.mesh import Viewpoints
from ..seeing.sight import Sight
from ..seeing.witnesses import sightlines

GLANCE = 0.25
"""The seconds from one choice to the next."""
_HEADINGS, _HORIZON, _LEAD = 36, 14, 4
_TURNS = np.arange(-3, 4)
"""In headings at each glance, so 120° a second at most."""
_CURIOSITY, _FORWARD, _BACKWARD, _OPENNESS, _TURNING = 3.0, 0.7, 2.0, 0.7, 0.13
_ROOMFUL = 14.0
"""In square eye heights."""
_FADING, _LEISURE = 0.45, 14
"""How much novelty one glance takes away, and how many glances that are still to come make a spot no more urgent."""
_BEARINGS = np.arange(_HEADINGS) * math.tau / _HEADINGS
_APART = np.abs(np.angle(np.exp(1j * (_BEARINGS[:, None] - _BEARINGS))))
_IN_VIEW, _IN_LENS = np.cos((1.9 * _APART).clip(max=np.pi / 2)), math.radians(WALK_LENS - 5) / 2 + 1e-9 > _APART
_WALL = 9.0
"""What it costs to face one."""
_NEAR, _FAR = 1.0, 9.0
"""In eye heights: within the first a wall fills the picture, and past the second it is part of a room."""
_PITCHES = np.radians([-12, 0, 12])[:, None]
_RAYS = np.dstack(
    np.broadcast_arrays(np.cos(_PITCHES) * np.cos(_BEARINGS), np.cos(_PITCHES) * np.sin(_BEARINGS), np.sin(_PITCHES))
).reshape(-1, 3)


Views = Callable[[Places], Iterator[tuple[Ints, Points]]]
"""For each place, the samples in sight, and where each lies from there in plan."""


def exact_views(sight: Sight, samples: Viewpoints, spots: Places) -> Iterator[tuple[Ints, Points]]:
    for _, batch in batches(sight.eyes(spots), 128):
        seen = sightlines(sight.mesh, batch, samples)
        for point, (start, end) in zip(batch.points, pairwise(seen.indptr), strict=True):
            yield seen.indices[start:end], samples.points[seen.indices[start:end]] - point


class Gaze:
    """`count` samples stand for the floor, each for `area` square eye heights. `rays` find the walls of a level."""

    def __init__(self, views: Views, count: int, area: float, eye: float, rays: Rays | None) -> None:
        self._seen_from = views
        self._count = count
        self._roomfuls = area / _ROOMFUL
        self._eye = eye
        self._rays = rays

    def along(self, spots: Places) -> tuple[Floats, Ints]:
        """For places one GLANCE apart, headings in radians without jumps; and how often each sample was in the lens."""
        novelty, shown, chances = np.ones(self._count), *np.zeros((2, self._count), np.intp)
        for own, _ in self._views(spots):
            chances[own] += 1
        points = spots["at"]
        onward = points[(np.arange(len(points)) + _LEAD).clip(max=len(points) - 1)] - np.append(points[:1], points[:-1])
        coming = (
            (own, bins, self._plain_worth(bins, way) - _WALL * walled)
            for (own, bins), way, walled in zip(self._views(spots), onward, self._walled(spots), strict=True)
        )
        ahead, chosen = deque(islice(coming, _HORIZON)), list[int]()
        options, effort = (np.arange(_HEADINGS)[:, None] + _TURNS) % _HEADINGS, _TURNING * _TURNS**2
        while ahead:
            worth = np.zeros(_HEADINGS)
            for own, bins, plain in reversed(ahead):
                urgency = (_LEISURE / chances[own]).clip(0.1, 3)
                new = _IN_VIEW @ np.bincount(bins, novelty[own] * urgency, _HEADINGS) * self._roomfuls
                worth = plain + _CURIOSITY * np.sqrt(new / (1 + new)) + 0.95 * (worth[options] - effort).max(axis=1)
            turn = _TURNS[(worth[options[chosen[-1] % _HEADINGS]] - effort).argmax()] if chosen else worth.argmax()
            chosen.append(int(turn) + sum(chosen[-1:]))
            own, bins, _ = ahead.popleft()
            novelty[own] *= 1 - _FADING * _IN_VIEW[chosen[-1] % _HEADINGS, bins] ** 2
            shown[own] += _IN_LENS[chosen[-1] % _HEADINGS, bins]
            chances[own] -= 1
            ahead.extend(islice(coming, 1))
        return np.array(chosen) * math.tau / _HEADINGS, shown

    def _plain_worth(self, bins: Ints, onward: complex) -> Floats:
        """Of each heading where nothing is new: the way ahead, and not a wall."""
        depth = np.sqrt(_IN_VIEW @ np.bincount(bins, minlength=_HEADINGS) * self._roomfuls).clip(max=0.6) / 0.6
        forward = np.cos(_BEARINGS - np.angle(onward)) * bool(onward)
        return _OPENNESS * depth + _FORWARD * forward + _BACKWARD * (forward + 0.1).clip(max=0)

    def _views(self, spots: Places) -> Iterator[tuple[Ints, Ints]]:
        """For each place, the samples in sight and the heading of each. The floor underfoot is out of the picture."""
        for seen, offsets in self._seen_from(spots):
            far = np.abs(offsets) > self._eye / 2
            yield seen[far], np.rint(np.angle(offsets[far]) / math.tau * _HEADINGS).astype(np.intp) % _HEADINGS

    def _walled(self, spots: Places) -> Floats:
        """(spots, headings): how much of the picture would be a wall or a rock close by, from 0 to 1."""
        if self._rays is None:
            return np.zeros((len(spots), _HEADINGS))
        eyes = np.repeat(coordinates(spots) + self._eye * UP, len(_RAYS), axis=0)
        depths = self._rays.distances(eyes, np.tile(_RAYS, (len(spots), 1)), _FAR * self._eye) / self._eye
        nearness = (
            (np.log(_FAR / depths.clip(_NEAR)) / np.log(_FAR / _NEAR)).reshape(len(spots), -1, _HEADINGS).mean(axis=1)
        )
        return nearness @ _IN_VIEW / _IN_VIEW.sum(axis=0)
