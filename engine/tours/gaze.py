"""Which way a walker's head turns: toward floor that it has not looked at, ahead otherwise, and never fast.

A few seconds are planned at a time, by dynamic programming over headings.
"""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from ..arrays import Floats, Ints
from .expansion import batches
from .places import Places
from .samples import points_over
from .sight import Sight
from .witnesses import sightlines

GLANCE = 0.25
"""The seconds from one choice to the next."""
_HEADINGS, _HORIZON, _LEAD = 36, 14, 4
_TURNS = np.arange(-2, 3)
"""In headings at each glance, so 80° a second at most."""
_CURIOSITY, _FORWARD, _OPENNESS, _TURNING = 2.2, 0.7, 0.7, 0.11
_ROOMFUL, _SAMPLE, _MOST_SAMPLES = 14.0, 0.15, 30_000
"""The first two are areas, in square eye heights."""
_FADING = 0.45
_BEARINGS = np.arange(_HEADINGS) * math.tau / _HEADINGS
_IN_VIEW = np.cos((1.9 * np.angle(np.exp(1j * (_BEARINGS[:, None] - _BEARINGS)))).clip(-np.pi / 2, np.pi / 2)).clip(0)


def gazes(sight: Sight, spots: Places, eye: float) -> Floats:
    """A heading in radians, without jumps, for each of these places, which are one GLANCE apart."""
    unseen = sight.unseen()
    samples = points_over(unseen, min(unseen.total_area / (_SAMPLE * eye**2), _MOST_SAMPLES))
    roomfuls = unseen.total_area / max(len(samples), 1) / (_ROOMFUL * eye**2)
    points, novelty = spots["at"], np.ones(len(samples))
    onward = points[(np.arange(len(points)) + _LEAD).clip(max=len(points) - 1)] - np.append(points[:1], points[:-1])

    def outlooks() -> Iterator[tuple[Ints, Ints, Floats]]:
        """For each place, the samples in sight, the heading of each, and what each heading is worth without them."""
        for first, batch in batches(sight.eyes(spots), 128):
            seen = sightlines(sight.mesh, batch, samples)
            for index, (start, end) in enumerate(pairwise(seen.indptr), first):
                own = seen.indices[start:end]
                offsets = samples.points[own] - points[index]
                # The floor underfoot is out of the picture.
                own, offsets = own[np.abs(offsets) > eye / 2], offsets[np.abs(offsets) > eye / 2]
                bins = np.rint(np.angle(offsets) / math.tau * _HEADINGS).astype(np.intp) % _HEADINGS
                depth = np.sqrt(_IN_VIEW @ np.bincount(bins, minlength=_HEADINGS) * roomfuls).clip(max=0.6) / 0.6
                yield own, bins, _OPENNESS * depth + _FORWARD * np.cos(_BEARINGS - np.angle(onward[index]))

    coming = outlooks()
    ahead, chosen = deque(islice(coming, _HORIZON)), list[int]()
    options = (np.arange(_HEADINGS)[:, None] + _TURNS) % _HEADINGS
    while ahead:
        worth = np.zeros(_HEADINGS)
        for own, bins, plain in reversed(ahead):
            new = _IN_VIEW @ np.bincount(bins, novelty[own], _HEADINGS) * roomfuls
            worth = (
                plain
                + _CURIOSITY * np.sqrt(new / (1 + new))
                + 0.93 * (worth[options] - _TURNING * _TURNS**2).max(axis=1)
            )
        if chosen:
            chosen.append(chosen[-1] + _TURNS[(worth[options[chosen[-1] % _HEADINGS]] - _TURNING * _TURNS**2).argmax()])
        else:
            chosen.append(int(worth.argmax()))
        own, bins, _ = ahead.popleft()
        novelty[own] *= 1 - _FADING * _IN_VIEW[chosen[-1] % _HEADINGS, bins] ** 2
        ahead.extend(islice(coming, 1))
    return np.array(chosen) * math.tau / _HEADINGS
