"""Where the player has been, and when."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats

_INTERVAL = 0.1
"""Seconds between samples."""
_CELL = 0.25
"""In heights of the player: the size of a heat map's cells."""
_SPREAD = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if x * x + y * y <= 5])


@dataclass
class Recording:
    name: str
    is_finished: bool = False
    """Whether the goal was reached."""
    _samples: list[tuple[float, ...]] = field(default_factory=list)

    def add(self, seconds: float, feet: Floats, heading: float, pitch: float, is_forced: bool = False) -> None:
        if not self._samples or seconds >= self._samples[-1][0] + _INTERVAL or is_forced:
            # The two ends of a jump through a link are a moment apart, since a camera has one place at a time.
            seconds = max(seconds, self._samples[-1][0] + 0.01) if self._samples else seconds
            self._samples.append((seconds, *feet.tolist(), heading, pitch))

    @property
    def samples(self) -> Floats:
        """(N, 6): seconds, the feet, and the heading and pitch in degrees."""
        return np.array(self._samples)

    @property
    def seconds(self) -> float:
        return self._samples[-1][0]

    def heat(self, player_height: float) -> tuple[Floats, Floats]:
        """(N, 4, 3) squares on the floor, and for each about how many seconds were spent near it."""
        samples, cell = self.samples, _CELL * player_height
        spent = np.diff(samples[:, 0], append=samples[-1, 0] + _INTERVAL)
        weights = (spent[:, None] * np.exp(-(_SPREAD**2).sum(axis=1) / 3)).ravel()
        plans = (np.floor(samples[:, None, 1:3] / cell) + _SPREAD).reshape(-1, 2)
        heights = np.repeat(samples[:, 3], len(_SPREAD))

        # Samples in one column are of one square, unless a storey parts them.
        order = np.lexsort((heights, *plans.T))
        plans, heights, weights = plans[order], heights[order], weights[order]
        is_new = np.append(True, np.diff(plans, axis=0).any(axis=1) | (np.diff(heights) > player_height))
        firsts = np.flatnonzero(is_new)
        corners = (plans[firsts, None] + np.array([[0, 0], [1, 0], [1, 1], [0, 1]])) * cell
        tops = np.repeat(np.maximum.reduceat(heights, firsts)[:, None, None], 4, axis=1)
        return np.concatenate([corners, tops], axis=2), np.add.reduceat(weights, firsts)
