"""Each guard's finished walk: its path on the floor, which way the guard faces, and what has been seen by then."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ..cameras.fewest import fewest
from ..places import Places, distances_along
from ..seeing.coverage import Coverage
from ..seeing.expansion import batches
from ..seeing.sight import Sight
from ..seeing.witnesses import Witnesses
from ..walking.ground import Ground
from .guards import Beat

_DRAPE_STEP, _DRAPE_TOLERANCE = 0.05, 0.08
"""In eye heights."""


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


def patrols(ground: Ground, sight: Sight, beats: list[Beat], spread: float) -> list[Patrol]:
    """Guards look where they are going, and aside as seldom as can be found."""
    made = [_ahead(ground, *beat) for beat in beats]
    if spread >= math.tau:
        return made
    eyes = sight.eyes(np.concatenate([patrol.looks for patrol in made]))
    ahead, turns = np.concatenate([patrol.headings for patrol in made]), math.ceil(math.tau / spread - 1e-9)
    left = sight.unseen().after(eyes.facing(ahead, spread))
    station, turn = np.divmod(np.arange(len(ahead) * turns), turns)
    headings, kept = ahead[station] + turn * math.tau / turns, turn == 0
    if not left.complete:
        kept[fewest(Witnesses(left, eyes.among(station).facing(headings, spread)), thorough=False)] = True
    station, headings, turned = station[kept], headings[kept], []
    for patrol in made:
        own = (station >= 0) & (station < len(patrol.looks))
        turned.append(Patrol(patrol.path, patrol.looks[station[own]], patrol.distances[station[own]], headings[own]))
        station = station - len(patrol.looks)
    return turned


def revealed(unseen: Coverage, sight: Sight, team: list[Patrol], spread: float) -> Floats:
    """(distance, coverage) at each look, with all guards walking at once. What they see is taken from `unseen`."""
    looks, distances, headings = (
        np.concatenate([getattr(patrol, name) for patrol in team]) for name in ("looks", "distances", "headings")
    )
    order = np.argsort(distances, kind="stable")
    eyes = sight.eyes(looks[order]).facing(headings[order], spread)
    return np.column_stack([distances[order], [share for _, batch in batches(eyes) for share in unseen.look(batch)]])


def _ahead(ground: Ground, stations: Places, bends: np.ndarray) -> Patrol:
    steps = np.diff(stations["at"])
    moving = np.flatnonzero(np.abs(steps) > 1e-9 * ground.extent)
    onward = np.searchsorted(moving, np.arange(len(stations))).clip(max=len(moving) - 1)
    headings = np.angle(steps[moving[onward]]) if len(moving) else np.zeros(len(stations))
    if ground.level.is_flat:
        return Patrol(stations[bends], stations, distances_along(stations), headings)
    path, on_path = _draped(ground, stations)
    return Patrol(path, stations, distances_along(path)[on_path], headings)


def _draped(ground: Ground, stations: Places) -> tuple[Places, Ints]:
    """A path that follows the floor up and down, taking stairs as a ramp; and where the stations are on it."""
    eye = ground.level.eye_height
    dense, is_station = ground.stations(stations, _DRAPE_STEP * eye)
    along, kept = np.append(0, np.cumsum(np.abs(np.diff(dense["at"])))), is_station.copy()
    if len(dense) > 2:
        leg = np.cumsum(is_station) - 1
        ends = np.flatnonzero(is_station)[1:]
        order = np.argsort(np.append(leg[:-1], leg[ends] - 0.5), kind="stable")
        index = np.append(np.arange(len(dense) - 1), ends)[order]
        # Each point's number rides along as its third coordinate.
        profiles = shapely.linestrings(
            along[index], dense["z"][index], index, indices=np.append(leg[:-1], leg[ends] - 1)[order]
        )
        simple = shapely.simplify(profiles, _DRAPE_TOLERANCE * eye, preserve_topology=False)
        kept[shapely.get_coordinates(simple, include_z=True)[:, 2].astype(np.intp)] = True
    return dense[kept], np.flatnonzero(is_station[kept])
