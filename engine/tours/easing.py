"""Easing a taut path into one that a person would walk: off the walls, with round turns.

It is an elastic band (Quinlan and Khatib, 1993) that walls push on, tethered to the tour.
No point moves unless the move and both its legs stay on the floor.
"""

from functools import cached_property

import numpy as np
import shapely
from scipy.ndimage import maximum_filter1d
from scipy.spatial import KDTree

from ..arrays import Floats, Mask, Points, as_points, cross
from .ground import Ground
from .places import Places, coordinates, distances_along

STEP, _BULB, _BULB_LENGTH = 1 / 8, 0.28, 0.9
"""In eye heights: between points, and the radius and length of the loop in which the walker turns back."""
_ROUNDS, _SETTLING, _MOST_WALL_POINTS = 50, 6, 500_000
_PULL, _PUSH, _TETHER = 0.6, 0.2, 0.05
_SHARP = np.radians(115)
_COMPASS = np.exp(0.25j * np.pi * (np.arange(8) + 0.3))


class Easing:
    def __init__(self, ground: Ground, eye: float, comfort: float) -> None:
        """`comfort` is how far from the edge of the ground the walker likes to be."""
        self._ground, self._eye, self._comfort, self._step = ground, eye, comfort, STEP * eye

    def eased(self, path: Places) -> tuple[Places, Floats]:
        """Close-set places, and how far along the tour each of them is."""
        spots, _ = self._ground.stations(path, self._step)
        walked = distances_along(spots)
        walked *= distances_along(path)[-1] / (walked[-1] or 1)
        if len(spots) < 3:
            return spots, walked
        source, goals = self._with_bulbs(spots["at"])
        spots, walked = spots[source], walked[source]
        self._off_the_walls(spots)
        for turn in range(_ROUNDS + _SETTLING):
            for moving in (np.arange(first, len(spots) - 1, 2) for first in (1, 2)):
                here, (room, away) = spots["at"][moving], self._room(spots[moving])
                shift = _PULL * ((spots["at"][moving - 1] + spots["at"][moving + 1]) / 2 - here)
                if turn < _ROUNDS:
                    shift += _PUSH * (self._comfort - room).clip(0) * away + _TETHER * (goals[moving] - here)
                self._move(spots, moving, here + shift, room)
        return spots, walked

    def _with_bulbs(self, points: Points) -> tuple[np.ndarray, Points]:
        """Where the path doubles back, more points, led round a loop. Returns each point's source and its goal."""
        index = np.arange(len(points))
        inward, outward = points - points[(index - 3).clip(0)], points[(index + 3).clip(max=len(points) - 1)] - points
        turns = np.abs(np.angle(outward * inward.conjugate())) * (np.abs(inward * outward) > 0)
        turns += 1e-9 * index / len(points)
        tips = np.flatnonzero((turns > _SHARP) & (turns == maximum_filter1d(turns, 9)))
        counts = np.ones(len(points), np.intp)
        counts[tips] = round(np.pi * _BULB / STEP)
        source = np.repeat(index, counts)
        goals, reach = points[source], round(2 * _BULB_LENGTH / STEP)
        for tip, first in zip(tips.tolist(), (np.cumsum(counts) - counts)[tips].tolist(), strict=True):
            side, ahead = 1 if cross(inward[tip], outward[tip]) >= 0 else -1, inward[tip] - outward[tip]
            near = np.arange(max(first - reach, 0), min(first + counts[tip] + reach, len(goals)))
            around = ((near - first) / (counts[tip] - 1)).clip(0, 1) - 0.5
            fading = np.exp(-(((source[near] - tip) * STEP / _BULB_LENGTH) ** 2))
            goals[near] += _BULB * self._eye * fading * ahead / abs(ahead) * np.exp(1j * side * np.pi * around)
        return source, goals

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

    def _move(self, spots: Places, moving: np.ndarray, points: Points, room: Floats) -> None:
        goals = self._ground.under(points, spots["z"][moving])
        others = [spots[moving + side] for side in (0, -1, 1)]
        is_safe: Mask = ~np.isnan(goals["z"])
        doubtful = is_safe & (room < self._step + sum(np.abs(other["at"] - points) for other in others))
        for other in others:
            tested = np.flatnonzero(doubtful & is_safe)
            is_safe[tested] = self._ground.is_clear(other[tested], goals[tested])
        spots[moving[is_safe]] = goals[is_safe]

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
