"""Smooth lines with a height and a width, and how far any place lies from the nearest of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from ....arrays import Floats, Ints, as_pairs, as_points, cross
from ...ground.lines import normals, stations

FAR = 1e6
"""Metres: the distance from a track that is out of reach."""
_MANY = 5000
_WIDTH_STEP = 3.0
"""Tracks are searched in groups whose widths differ by no more than this factor."""


@dataclass(frozen=True)
class Track:
    """points (N, 3); half_widths (N,); marks (N,), which each kind of track uses in its own way."""

    points: Floats
    half_widths: Floats
    marks: Floats

    @classmethod
    def even(cls, points: Floats, half_width: float, mark: float = 0.0) -> "Track":
        return cls(points, np.full(len(points), half_width), np.full(len(points), mark))

    @property
    def plan(self) -> Floats:
        return self.points[:, :2]

    @cached_property
    def left(self) -> Floats:
        return normals(self.plan)

    def beside(self, offsets: Floats | float) -> Floats:
        """(N, 2): so far to its left."""
        return self.plan + self.left * np.reshape(offsets, (-1, 1))

    def probes(self, margin: float, spacing: float) -> Floats:
        """(N, 2) places about so far apart, all over it and this far beyond its edges and ends."""
        along, reach = stations(self.plan), self.half_widths + margin
        stops = np.arange(-reach[0], along[-1] + reach[-1] + spacing, spacing).clip(max=along[-1] + reach[-1])
        middles, lefts = (np.interp(stops, along, as_points(own)) for own in (self.plan, self.left))
        beyond = stops - stops.clip(0, along[-1])
        across = np.outer(np.interp(stops, along, reach), np.linspace(-1, 1, int(2 * reach.max() / spacing) + 2))
        return as_pairs((middles[:, None] + lefts[:, None] * (across - 1j * beyond[:, None])).ravel())

    def around(self, offsets: Floats, spacing: float) -> Floats:
        """(N, 2): so far to either side, and round both of its ends."""
        rows = [self.beside(offsets), self.beside(-offsets)]
        for end, sense in ((0, 1), (-1, -1)):
            count = int(np.clip(np.pi * offsets[end] / spacing, 3, 40))
            turned = sense * complex(*self.left[end]) * np.exp(1j * np.pi * np.arange(1, count) / count)
            rows.append(self.plan[end] + offsets[end] * np.column_stack([turned.real, turned.imag]))
        return np.concatenate(rows)


@dataclass(frozen=True)
class Beside:
    """For each place, the track whose edge is nearest."""

    middle: Floats
    """The distance from its middle; negative on its right."""
    half_width: Floats
    height: Floats
    mark: Floats

    @cached_property
    def edge(self) -> Floats:
        """The distance beyond its edge; negative on it."""
        return np.abs(self.middle) - self.half_width

    def only(self, chosen: np.ndarray) -> "Beside":
        return Beside(self.middle[chosen], self.half_width[chosen], self.height[chosen], self.mark[chosen])


class Tracks:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self.all = list(tracks)
        rows = [np.column_stack([one.points, one.half_widths, one.marks]) for one in tracks]
        self._tails = np.concatenate([np.empty((0, 5)), *(own[:-1] for own in rows)])
        self._changes = np.concatenate([np.empty((0, 5)), *(np.diff(own, axis=0) for own in rows)])
        self._starts = as_points(self._tails[:, :2])
        self._ways = as_points(self._changes[:, :2])
        # The nearest middle is not the nearest edge, if a wide track lies beyond a narrow one.
        sizes = np.floor(np.log(self._tails[:, 3] + 1) / np.log(_WIDTH_STEP))
        groups = [np.flatnonzero(sizes == size) for size in np.unique(sizes)]
        middles = (self._tails + self._changes / 2)[:, :2]
        margins = self._tails[:, 3] + np.abs(self._ways) / 2
        self._groups = [(group, KDTree(middles[group]), margins[group].max()) for group in groups]

    def beside(self, places: Floats, reach: float) -> Beside:
        """A track whose edge is further off than `reach` may be missed."""
        found = np.zeros((4, len(places)))
        found[0] = FAR
        for group, tree, margin in self._groups:
            _, pairs = tree.query(places, 2, distance_upper_bound=reach + margin, workers=workers_for(places))
            for nearest in pairs.T:
                near = np.flatnonzero(nearest < len(group))
                if not len(near):
                    break
                own = self._projected(places[near], group[nearest[near]])
                is_nearer = np.abs(own[0]) - own[1] < np.abs(found[0, near]) - found[1, near]
                found[:, near[is_nearer]] = own[:, is_nearer]
        return Beside(*found)

    def _projected(self, places: Floats, segments: Ints) -> Floats:
        ways = self._ways[segments]
        offsets = as_points(places) - self._starts[segments]
        shares = ((offsets * ways.conj()).real / (np.abs(ways) ** 2 + 1e-12)).clip(0, 1)
        distances = np.copysign(np.abs(offsets - shares * ways), cross(ways, offsets))
        height, half_width, mark = (self._tails[segments, 2:] + shares[:, None] * self._changes[segments, 2:]).T
        return np.array([distances, half_width, height, mark])


def workers_for(places: Floats) -> int:
    """For a k-d tree's search. Starting threads takes longer than a few places do."""
    return -1 if len(places) > _MANY else 1


def eased(line: Floats, step: float, softness: float, is_ring: bool = False) -> Floats:
    """(N, K), at even steps in plan, with bends shorter than `softness` ironed out of every column."""
    along = stations(line[:, :2])
    count = max(int(along[-1] / step) + 2, 12 if is_ring else 3)
    even = np.column_stack([np.interp(np.linspace(0, along[-1], count), along, column) for column in line.T])
    deviation = max(min(softness, along[-1] / 12) * count / max(along[-1], 1e-9), 0.01)
    if is_ring:
        ring = ndimage.gaussian_filter1d(even[:-1], deviation, axis=0, mode="wrap")
        return np.vstack([ring, ring[:1]])
    # Turned about its ends, the line keeps them.
    margin = int(4 * deviation) + 1
    extended = np.pad(even, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(extended, deviation, axis=0)[margin:-margin]


def step_for(lines: Sequence[Floats], finest: float, most: int) -> float:
    """The spacing at which these lines have no more than about `most` points."""
    return max(finest, sum(float(stations(line[:, :2])[-1]) for line in lines) / most)
