"""Each guard's finished walk: its path on the floor, which way the guard faces, and what has been seen by then."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, ranges
from ..cameras.fewest import fewest
from ..places import Places, distances_along
from ..seeing.coverage import Coverage
from ..seeing.expansion import batches
from ..seeing.sight import Sight
from ..seeing.witnesses import Witnesses
from ..walking.ground import Ground
from .guards import Stations

# In eye heights. The floor under a path is sampled at steps shorter than a stair's tread,
_DRAPE_STEP = 0.05
# and the path may leave it by about a stair's height, so that a flight becomes one slope.
_DRAPE_TOLERANCE = 0.08


@dataclass(frozen=True)
class Patrol:
    """`distances` and `headings`, in radians, go with `looks`. A guard who turns on the spot looks from it again."""

    path: Places
    looks: Places
    distances: Floats
    headings: Floats

    @property
    def length(self) -> float:
        return float(self.distances[-1])


def make_patrols(ground: Ground, sight: Sight, walks: list[Stations], spread: float) -> list[Patrol]:
    """Guards look where they are going, and aside as seldom as can be found."""
    patrols = [_looking_ahead(ground, stations, bends) for stations, bends in walks]
    return _with_looks_aside(sight, patrols, spread) if spread < math.tau else patrols


def reveal_curve(unseen: Coverage, sight: Sight, patrols: list[Patrol], spread: float) -> Floats:
    """(distance, coverage) at each look, with all guards walking at once. What they see is taken from `unseen`."""
    looks = np.concatenate([patrol.looks for patrol in patrols])
    distances = np.concatenate([patrol.distances for patrol in patrols])
    headings = np.concatenate([patrol.headings for patrol in patrols])
    order = np.argsort(distances, kind="stable")
    eyes = sight.eyes(looks[order]).facing(headings[order], spread)
    shares = [share for _, batch in batches(eyes) for share in unseen.look(batch)]
    return np.column_stack([distances[order], shares])


def _looking_ahead(ground: Ground, stations: Places, bends: Mask) -> Patrol:
    steps = np.diff(stations["at"])
    moving = np.flatnonzero(np.abs(steps) > 1e-9 * ground.extent)
    headings = np.zeros(len(stations))
    if len(moving):
        # Each station faces along the next step that has any length, or else along the last.
        onward = np.searchsorted(moving, np.arange(len(stations))).clip(max=len(moving) - 1)
        headings = np.angle(steps[moving[onward]])
    if ground.level.is_flat:
        return Patrol(stations[bends], stations, distances_along(stations), headings)
    path, on_path = _draped(ground, stations)
    return Patrol(path, stations, distances_along(path)[on_path], headings)


def _with_looks_aside(sight: Sight, patrols: list[Patrol], spread: float) -> list[Patrol]:
    """A set cover of what looking ahead misses, by the other headings that tile the circle at each station."""
    eyes = sight.eyes(np.concatenate([patrol.looks for patrol in patrols]))
    ahead = np.concatenate([patrol.headings for patrol in patrols])
    missed = sight.unseen().after(eyes.facing(ahead, spread))
    turns = math.ceil(math.tau / spread - 1e-9)
    # One entry for each turn at each station, with the stations of all guards in one row.
    station, turn = np.divmod(np.arange(len(ahead) * turns), turns)
    headings = ahead[station] + turn * math.tau / turns
    kept = turn == 0
    if not missed.complete:
        kept[fewest(Witnesses(missed, eyes.among(station).facing(headings, spread)), thorough=False)] = True

    turning = []
    first = 0
    for patrol in patrols:
        end = first + len(patrol.looks)
        own = kept & (first <= station) & (station < end)
        looks = station[own] - first
        turning.append(Patrol(patrol.path, patrol.looks[looks], patrol.distances[looks], headings[own]))
        first = end
    return turning


def _draped(ground: Ground, stations: Places) -> tuple[Places, Ints]:
    """A path that follows the floor up and down, taking stairs as a ramp; and where the stations are on it.

    Each leg's profile of height against distance is simplified by itself (Douglas and Peucker), so the stations stay.
    """
    eye = ground.level.eye_height
    samples, is_station = ground.stations(stations, _DRAPE_STEP * eye)
    kept = is_station.copy()
    if len(samples) > 2:
        along = np.append(0, np.cumsum(np.abs(np.diff(samples["at"]))))
        # A station between two legs is in the profiles of both.
        ends = np.flatnonzero(is_station)
        counts = np.diff(ends) + 1
        sample = ranges(ends[:-1], counts)
        leg = np.repeat(np.arange(len(counts)), counts)
        # Each sample's number rides along as its third coordinate.
        profiles = shapely.linestrings(along[sample], samples["z"][sample], sample, indices=leg)
        simple = shapely.simplify(profiles, _DRAPE_TOLERANCE * eye, preserve_topology=False)
        kept[shapely.get_coordinates(simple, include_z=True)[:, 2].astype(np.intp)] = True
    return samples[kept], np.flatnonzero(is_station[kept])
