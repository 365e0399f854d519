"""Walks from stance to stance, pulled straight. Many are done at once, since each step is one call to numpy."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, as_pairs, cross
from ..navigation.navmesh import NO_GATE
from .mobility import Mobility
from .stances import EAST, NORTH, SOUTH, WEST

_LONGEST = 200
"""In stances of a walk: the most that one straight line stands for."""
_LINES_AT_ONCE = 20_000
_THINNING_ROUNDS = 4
_OFF_THE_FLOOR = 0.3
"""In step heights: how far a walk's line may be above or below stairs."""


class Straightener:
    def __init__(self, mobility: Mobility, elbow_room: int) -> None:
        """A line keeps `elbow_room` cells from edges, where the walk that it stands for does."""
        self._stances = mobility.stances
        self._space = mobility.space
        self._room = np.minimum(mobility.clearances, elbow_room)

    def straightened(self, walks: Sequence[Ints]) -> list[Floats]:
        """Each as (N, 3) points on the floor."""
        if not walks:
            return []
        path = np.concatenate(walks)
        lasts = np.cumsum([len(walk) for walk in walks]) - 1
        is_end = np.zeros(len(path), bool)
        is_end[lasts] = is_end[np.append(0, lasts[:-1] + 1)] = True
        corners = self._thinned(path, self._split(path, is_end, lasts), is_end)
        return self._on_the_floor(path, corners, lasts)

    def _split(self, path: Ints, is_end: Mask, lasts: Ints) -> Ints:
        """As in Douglas and Peucker's method, a line that cannot be walked is split where the walk is farthest off."""
        places = self._space.grid.centres(self._space.cells[path])
        is_corner = is_end.copy()
        is_corner[::_LONGEST] = True
        corners = np.flatnonzero(is_corner)
        is_within = ~np.isin(corners[:-1], lasts)
        firsts, seconds = corners[:-1][is_within], corners[1:][is_within]
        while len(firsts):
            is_blocked = ~self._are_open(path, firsts, seconds)
            firsts, seconds = firsts[is_blocked], seconds[is_blocked]
            middles = np.empty(len(firsts), np.intp)
            for line, (first, second) in enumerate(zip(firsts.tolist(), seconds.tolist(), strict=True)):
                offsets = places[first + 1 : second] - places[first]
                away = np.abs(cross(places[second] - places[first], offsets))
                middles[line] = first + 1 + (away.argmax() if away.max() > 1e-9 else len(away) // 2)
            is_corner[middles] = True
            firsts, seconds = np.append(firsts, middles), np.append(middles, seconds)
        return np.flatnonzero(is_corner)

    def _thinned(self, path: Ints, corners: Ints, is_end: Mask) -> Ints:
        """Every other corner is left out where it can be, by turns."""
        for turn in range(_THINNING_ROUNDS):
            tried = np.arange(1 + turn % 2, len(corners) - 1, 2)
            tried = tried[~is_end[corners[tried]] & (corners[tried + 1] - corners[tried - 1] <= 2 * _LONGEST)]
            corners = np.delete(corners, tried[self._are_open(path, corners[tried - 1], corners[tried + 1])])
        return corners

    def _are_open(self, path: Ints, firsts: Ints, seconds: Ints) -> Mask:
        is_open = seconds - firsts <= 1
        room = self._room[path]
        for start in range(0, len(firsts), _LINES_AT_ONCE):
            some = slice(start, start + _LINES_AT_ONCE)
            tails, heads = path[firsts[some]], path[seconds[some]]
            trodden = self._trodden(tails, heads)
            least = np.minimum.reduceat(room, np.column_stack([firsts[some], seconds[some]]).ravel())[::2]
            gates = self._stances.gates[trodden]
            is_allowed = (gates == NO_GATE) | (gates == gates[0]) | (gates == self._stances.gates[heads])
            is_roomy = self._room[trodden].min(axis=0) >= np.minimum(least, self._room[heads]) - 1
            is_open[some] |= (trodden[-1] == heads) & is_allowed.all(axis=0) & is_roomy
        return is_open

    def _trodden(self, tails: Ints, heads: Ints) -> Ints:
        """(steps, lines): the stances under each straight line. One that has arrived stays; one that cannot is none."""
        cells, width = self._space.cells, self._space.grid.width
        norths = cells[heads] // width - cells[tails] // width
        easts = cells[heads] % width - cells[tails] % width
        along_x = np.where(easts > 0, EAST, WEST)
        along_y = np.where(norths > 0, NORTH, SOUTH)
        wide, tall = np.abs(easts), np.abs(norths)
        gone_x = np.zeros(len(tails), np.intp)
        rows = [tails]
        for step in range(int((wide + tall).max(initial=0))):
            # The line leaves a cell by the side that it comes to first.
            is_x = (2 * gone_x + 1) * tall <= (2 * (step - gone_x) + 1) * wide
            onward = self._stances.links[np.where(is_x, along_x, along_y), rows[-1]]
            rows.append(np.where(step < wide + tall, onward, rows[-1]))
            gone_x += is_x
        return np.array(rows)

    def _on_the_floor(self, path: Ints, corners: Ints, lasts: Ints) -> list[Floats]:
        """With further points where a straight line goes up or down stairs."""
        stances = self._stances
        lines = np.column_stack([corners[:-1], corners[1:]])
        lines = lines[~np.isin(lines[:, 0], lasts)]
        trodden = self._trodden(path[lines[:, 0]], path[lines[:, 1]])
        ends = stances.points(path[lines[:, 1]])
        is_uneven = np.ptp(stances.floors[trodden], axis=0) > _OFF_THE_FLOOR * self._space.step
        is_uneven &= lines[:, 1] - lines[:, 0] > 1

        walks = [[point[None]] for point in stances.points(path[np.append(0, lasts[:-1] + 1)])]
        for line, walk in enumerate(np.searchsorted(lasts, lines[:, 0]).tolist()):
            walks[walk].append(self._profile(trodden[:, line]) if is_uneven[line] else ends[line, None])
        return [np.concatenate(parts) for parts in walks]

    def _profile(self, trodden: Ints) -> Floats:
        """The points of one line, but for its first."""
        feet = self._stances.points(trodden)
        places = feet[:, 0] + 1j * feet[:, 1]
        way = (places[-1] - places[0]) / abs(places[-1] - places[0])
        section = shapely.linestrings(((places - places[0]) / way).real, feet[:, 2])
        tolerance = _OFF_THE_FLOOR * min(self._space.player.step_height, self._space.player.height / 4)
        along, heights = shapely.get_coordinates(shapely.simplify(section, tolerance, preserve_topology=False))[1:].T
        return np.column_stack([as_pairs(places[0] + way * along), heights])
