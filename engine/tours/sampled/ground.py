"""What a tour with true sight walks on and looks at."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, least_of_each, numbered
from ...meshes.rays import Rays
from ...model.routes import Stretch
from ...notes import Note


@dataclass(frozen=True)
class FloorSamples:
    """Each stands for a square of floor, or the part of it that is floor. The squares lie on a grid."""

    points: Floats
    areas: Floats
    corners: Floats
    """(N, 4, 3), anticlockwise."""

    def __len__(self) -> int:
        return len(self.areas)

    def triangles(self, chosen: Ints | slice = slice(None)) -> Floats:
        """(2N, 3, 3), those of one sample side by side."""
        return self.corners[chosen][:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


class Trail(NamedTuple):
    points: Floats
    """(N, 3): the feet."""
    stretches: list[Stretch]
    ends: Ints
    """The point at which each leg ends."""


class TrailMaker(Protocol):
    def __call__(self, legs: Sequence[Ints]) -> Trail:
        """Each leg is neighbouring nodes, and begins where the last ended. Only its two ends must be passed."""


@dataclass(frozen=True, kw_only=True)
class SampledGround:
    nodes: Floats
    """(N, 3): the places to stand that the start leads to."""
    network: csr_array
    """What it costs to go from a node to its neighbour, in about metres. An edge may go one way."""
    merits: Floats
    """Of nodes that are near each other, the one with the most is likeliest to have a good view."""
    start: int | None
    trail_through: TrailMaker
    samples: FloorSamples
    unreached: FloorSamples
    spacing: float
    """Between samples."""
    cell: float
    rays: Rays
    eye_height: float
    radius: float
    is_open: bool = False
    """Whether it is land, and no level of rooms."""
    notes: Sequence[Note] = ()


def spread_over(points: Floats, count: int, merits: Floats | None = None) -> Ints:
    """At most so many of them, about evenly apart: the best of each box, or else the one nearest to its middle."""
    if len(points) <= count:
        return np.arange(len(points))
    side = np.ptp(points, axis=0).max() / count**0.5 / 4 or 1.0
    while True:
        boxes = points / side
        groups = numbered(*np.floor(boxes).astype(np.int64).T)
        if groups.max() < count:
            return least_of_each(groups, np.abs(boxes[:, :2] % 1 - 0.5).sum(axis=1) if merits is None else -merits)
        side *= max(((groups.max() + 1) / count) ** 0.5, 1.05)
