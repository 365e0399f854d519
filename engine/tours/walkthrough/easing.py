"""Easing a taut path into one that a person would walk: off the walls, with round turns.

It is an elastic band (Quinlan and Khatib, 1993) that walls push on, tethered to the tour.
No point moves unless the move and both its legs stay on the floor.
"""

from functools import cached_property

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d
from scipy.spatial import KDTree

from ...arrays import Floats, Ints, Mask, Points, as_points, cross
from ..places import Places, coordinates
from ..walking.ground import Ground

STEP, _BULB, _BULB_LENGTH = 1 / 6, 0.4, 1.0
"""In eye heights: between points, and the radius and length of the loop in which the walker turns back."""
_ROUNDS, _SETTLING, _MOST_WALL_POINTS = 36, 3, 500_000
_PULL, _PUSH, _TETHER, _SLACK_TETHER = 0.9, 0.15, 0.25, 0.008
_CLOSEST = 0.6
"""As a share of the comfortable distance."""
_SHARP = np.radians(115)
_COMPASS = np.exp(0.25j * np.pi * (np.arange(8) + 0.3))
Route = tuple[Places, Floats]
"""Places, and how far along the tour each of them is."""


def subdivided(ground: Ground, route: Route, interval: float) -> Route:
    spots, is_bend = ground.stations(route[0], interval)
    return spots, np.interp(np.arange(len(spots)), np.flatnonzero(is_bend), route[1])


class Easing:
    def __init__(self, ground: Ground, eye: float, comfort: float) -> None:
        """`comfort` is how far from the edge of the ground the walker likes to be."""
        self._ground, self._eye, self._comfort, self._step = ground, eye, comfort, STEP * eye

    def eased(self, path: Places, walked: Floats) -> Route:
        spots, walked = subdivided(self._ground, (path, walked), self._step)
        # Crowded points would make the band stiffer there.
        is_apart = np.abs(np.diff(spots["at"], prepend=np.inf)) > self._step / 100
        spots, walked = spots[is_apart], walked[is_apart]
        source, goals, tethers = self._with_bulbs(spots["at"])
        spots, walked, last = spots[source], walked[source], len(source) - 1
        self._off_the_walls(spots)
        for turn in range(_ROUNDS + _SETTLING):
            for moving in (np.arange(first, len(spots), 2) for first in (0, 1)):
                here, (room, away) = spots["at"][moving], self._room(spots[moving])
                sides = [spots[(moving + side).clip(0, last)] for side in (-1, 1)]
                shift = _PULL * ((sides[0]["at"] + sides[1]["at"]) / 2 - here) * (moving % max(last, 1) > 0)
                if turn < _ROUNDS:
                    shift += _PUSH * (self._comfort - room).clip(0) * away + tethers[moving] * (goals[moving] - here)
                # However hard a turn pulls, no point comes closer than it must, and one that is too close backs off.
                stride = self._step / 4 * max(1 - turn / _ROUNDS, 0)
                shift += away * (np.minimum(_CLOSEST * self._comfort - room, stride) - (shift / away).real).clip(0)
                goal = self._ground.under(here + shift, spots["z"][moving])
                is_safe = self._is_safe(goal, [spots[moving], *sides], room)
                spots[moving[is_safe]] = goal[is_safe]
        return self._rounded(*self._rounded(spots, walked))

    def _rounded(self, spots: Places, walked: Floats) -> Route:
        """Chaikin's corner cutting, wherever the cut is clear."""
        if len(spots) < 3:
            return spots, walked
        corner = np.arange(1, len(spots) - 1)
        cuts = [self._ground.along(spots[corner], spots[corner + side], np.full(len(corner), 0.25)) for side in (-1, 1)]
        is_cut = np.pad(self._ground.is_clear(*cuts), 1)
        rounded = np.repeat(spots, 1 + is_cut)
        rounded[np.repeat(is_cut, 1 + is_cut)] = np.column_stack(cuts)[is_cut[1:-1]].ravel()
        return rounded, np.repeat(walked, 1 + is_cut)

    def _with_bulbs(self, points: Points) -> tuple[Ints, Points, Floats]:
        """Where the path doubles back, more points, led round a loop. Each point's source, goal and tether."""
        index = np.arange(len(points))
        inward, outward = points - points[(index - 3).clip(0)], points[(index + 3).clip(max=len(points) - 1)] - points
        turns = np.abs(np.angle(outward * inward.conjugate())) * (np.abs(inward * outward) > 0)
        turns += 1e-9 * index / len(points)
        tips = np.flatnonzero((turns > _SHARP) & (turns == maximum_filter1d(turns, 9)))
        counts = np.ones(len(points), np.intp)
        counts[tips] = round(np.pi * _BULB / STEP)
        source = np.repeat(index, counts)
        goals, reach = points[source], round(2 * _BULB_LENGTH / STEP)
        tethers = np.full(len(goals), _SLACK_TETHER)
        tethers[[0, -1]] = _TETHER / 3
        for tip, first in zip(tips.tolist(), (np.cumsum(counts) - counts)[tips].tolist(), strict=True):
            side, ahead = 1 if cross(inward[tip], outward[tip]) >= 0 else -1, inward[tip] - outward[tip]
            near = np.arange(max(first - reach, 0), min(first + counts[tip] + reach, len(goals)))
            around = ((near - first) / (counts[tip] - 1)).clip(0, 1) - 0.5
            fading = np.exp(-(((source[near] - tip) * STEP / _BULB_LENGTH) ** 2))
            goals[near] += _BULB * self._eye * fading * ahead / abs(ahead) * np.exp(1j * side * np.pi * around)
            tethers[near] = np.maximum(tethers[near], _TETHER * fading)
        return source, goals, tethers

    def _off_the_walls(self, spots: Places) -> None:
        """On a wall, the nearest point of it tells no direction. Each tries the ways that there are."""
        touching = np.flatnonzero(self._room(spots)[0] < self._step / 2)
        trials = spots["at"][touching, None] + _COMPASS * self._step / 2
        stands = self._ground.under(trials.ravel(), np.repeat(spots["z"][touching], len(_COMPASS)))
        is_floor = self._ground.has(stands)
        rooms = np.zeros(len(stands))
        rooms[is_floor] = self._room(stands[is_floor])[0]
        best = rooms.reshape(trials.shape).argmax(axis=1)
        moved, goals = spots.copy(), stands.reshape(trials.shape)[np.arange(len(best)), best]
        moved[touching[self._ground.has(goals)]] = goals[self._ground.has(goals)]
        # They leave together, since a leg along a wall is clear only once both its ends are off it.
        while len(blocked := np.flatnonzero((moved != spots)[:-1] | (moved != spots)[1:])):
            blocked = blocked[~self._ground.is_clear(moved[blocked], moved[blocked + 1])]
            if not len(blocked):
                break
            moved[blocked], moved[blocked + 1] = spots[blocked], spots[blocked + 1]
        spots[:] = moved

    def _is_safe(self, goals: Places, others: list[Places], room: Floats) -> Mask:
        """Whether each goal has a clear way to each of its others. Far from any edge, it must have."""
        is_safe = ~np.isnan(goals["z"])
        doubtful = np.flatnonzero(
            is_safe
            & (
                room
                < self._step / 4 + np.max([np.abs(other["at"] - others[0]["at"]) for other in (goals, *others)], axis=0)
            )
        )
        clear = self._ground.is_clear(
            np.concatenate([other[doubtful] for other in others]), np.tile(goals[doubtful], len(others))
        )
        is_safe[doubtful] = clear.reshape(len(others), -1).all(axis=0)
        return is_safe

    def _room(self, spots: Places) -> tuple[Floats, Points]:
        """How far the nearest edge is, and the direction away from it."""
        edge = self._edges.data[self._edges.query(coordinates(spots))[1]]
        away = spots["at"] - as_points(edge[:, :2])
        return np.hypot(np.abs(away), (np.abs(spots["z"] - edge[:, 2]) - self._eye / 4).clip(0)), np.exp(
            1j * np.angle(away)
        )

    @cached_property
    def _edges(self) -> KDTree:
        """Points along the edge of the ground. Where one layer ends and another goes on there is none."""
        ground, found = self._ground, []
        spacing = max(self._step / 2, sum(layer.walk.length for layer in ground.level.layers) / _MOST_WALL_POINTS)
        for index, layer in enumerate(ground.level.layers):
            rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(layer.walk.segmentize(spacing))))
            pairs, ring = shapely.get_coordinates(rings, return_index=True)
            points = as_points(pairs)
            sides = np.diff(points)[ring[1:] == ring[:-1]]
            edge = ground.on_layer(index, points[:-1][ring[1:] == ring[:-1]] + sides / 2)
            if layer.heights is not None:
                beyond = edge.copy()
                beyond["at"] -= 1j * layer.heights.grid.cell * np.exp(1j * np.angle(sides))
                edge = edge[~ground.has(beyond)]
            found.append(edge)
        return KDTree(coordinates(np.concatenate(found)))
