"""Why the player cannot get from some floors to others: the nearest miss, in numbers."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats, Ints, Mask, vector
from ..games.moving.jumps import edge_spots, nearest_edges
from ..games.moving.mobility import Mobility
from ..games.moving.moves import JUMP, air_time
from ..games.moving.obstacles import DEADLY
from ..meshes.rays import UP
from .result import NearMiss
from .wording import metres

# In heights of the player.
_LOOKS = (0.12, 0.5, 0.85, 1.4)
"""How far above the higher floor a clear line is looked for."""
_FARTHEST = 30
_AROUND = 7
_UNEXPLAINED = 0.75
"""What a miss with no figure counts as."""
_MOST_SPOTS = 1500
_NEIGHBOURS = 40
_MOST_STUDIED = 16
_PROBES = 41


class _Crossing(NamedTuple):
    """A straight line from floor to floor, as rays find it. Each array has an entry for each place along it."""

    start: Floats
    end: Floats
    grounds: Floats
    headrooms: Floats
    widths: Floats
    is_deadly: bool

    @property
    def length(self) -> float:
        return math.dist(self.start[:2], self.end[:2])

    @property
    def rise(self) -> float:
        return float(self.end[2] - self.start[2])


class MissFinder:
    def __init__(self, mobility: Mobility) -> None:
        self._mobility = mobility
        self._player = mobility.player
        self._spots = np.union1d(edge_spots(mobility.stances, mobility.waypoints), mobility.waypoints.stances)
        self._owners = mobility.waypoints.of[self._spots]
        self._points = mobility.stances.points(self._spots)
        self._tree: tuple[Mask, Ints, cKDTree] | None = None

    def into(self, place: Mask, reached: Mask) -> tuple[NearMiss, float] | None:
        """From the `reached` waypoints to those of a place; and by how many metres it is missed."""
        own, others = self._pairs(place, reached)
        return self._nearest(others, own)

    def out_of(self, place: Mask, safe: Mask) -> tuple[NearMiss, float] | None:
        return self._nearest(*self._pairs(place, safe))

    def _pairs(self, place: Mask, rest: Mask) -> tuple[Ints, Ints]:
        if self._tree is None or self._tree[0] is not rest:
            spots: Ints = np.flatnonzero(rest[self._owners])
            self._tree = rest, spots, cKDTree(self._points[spots])
        _, spots, tree = self._tree
        farthest = _FARTHEST * self._player.height + self._player.jump_distance
        own = np.flatnonzero(place[self._owners])
        own = own[self._mobility.stances.is_edge[self._spots[own]]]
        if len(own) > _MOST_SPOTS:
            distances, _ = tree.query(self._points[own], distance_upper_bound=farthest)
            own = own[np.argsort(distances, kind="stable")[: 4 * _MOST_SPOTS]]
        distances, near = tree.query(self._points[own], _NEIGHBOURS, distance_upper_bound=farthest)
        row, column = np.nonzero(np.isfinite(distances))
        firsts, seconds = own[row], spots[near[row, column]]

        # Floor right under a place hides the ledge across the gap, so the nearest to each of the rest is tried too.
        if len(own):
            middle = (self._points[own].min(axis=0) + self._points[own].max(axis=0)) / 2
            radius = np.linalg.norm(self._points[own] - middle, axis=1).max() + _AROUND * self._player.height
            around = spots[np.array(sorted(tree.query_ball_point(middle, radius)), np.intp)]
            _, nearest = cKDTree(self._points[own]).query(self._points[around])
            firsts, seconds = np.append(firsts, own[nearest]), np.append(seconds, around)
        return self._spots[firsts], self._spots[seconds]

    def _nearest(self, tails: Ints, heads: Ints) -> tuple[NearMiss, float] | None:
        stances = self._mobility.stances
        starts, ends = stances.points(tails), stances.points(heads)
        lengths = np.hypot(*(ends - starts)[:, :2].T)
        rises = ends[:, 2] - starts[:, 2]
        shortfalls = self._vertical_shortfalls(rises) + (lengths - self._reach(rises)).clip(0)
        clear = np.flatnonzero(np.isfinite(self._looks(starts, ends)) & (lengths > 0))
        best = clear[np.argsort((shortfalls + 0.1 * lengths)[clear], kind="stable")]
        # One pair for each two waypoints, so that several places are studied.
        owners = self._mobility.waypoints.of
        _, firsts = np.unique(owners[tails[best]].astype(np.int64) << 32 | owners[heads[best]], return_index=True)
        best = best[np.sort(firsts)[:_MOST_STUDIED]]

        near_starts, near_ends = map(
            stances.points, nearest_edges(stances, self._mobility.waypoints, tails[best], heads[best])
        )
        is_better = np.isfinite(self._looks(near_starts, near_ends)) & (near_starts != near_ends)[:, :2].any(axis=1)
        starts = np.where(is_better[:, None], near_starts, starts[best])
        ends = np.where(is_better[:, None], near_ends, ends[best])
        crossings = map(self._crossing, starts, ends, self._looks(starts, ends))
        found = [(*self._explained(one), one.length) for one in crossings]
        return min(found, key=lambda one: one[1] + 0.05 * one[2])[:2] if found else None

    def _vertical_shortfalls(self, rises: Floats) -> Floats:
        player = self._player
        return (rises - max(player.jump_height, player.step_height)).clip(0) + (-rises - player.safe_fall).clip(0)

    def _reach(self, rises: Floats) -> Floats:
        """How far apart two stances may be."""
        player = self._player
        beside_a_ledge = player.radius + 3 * self._mobility.space.cell
        if not player.jump_distance:
            return np.full(np.shape(rises), beside_a_ledge)
        times = air_time(player, JUMP, np.clip(rises, -player.safe_fall, 0.999 * player.jump_height))
        return np.maximum(player.jump_distance * times, beside_a_ledge)

    def _looks(self, starts: Floats, ends: Floats) -> Floats:
        """The lowest height at which a level line joins the air over each two places; infinite if there is none."""
        rays, height = self._mobility.rays, self._player.height
        found = np.full(len(starts), np.inf)
        for look in _LOOKS:
            left = np.flatnonzero(np.isinf(found))
            tops = np.maximum(starts[left, 2], ends[left, 2]) + look * height
            first, last = (np.column_stack([points[left, :2], tops]) for points in (starts, ends))
            is_clear = rays.are_clear(first, last)
            for feet, top in ((starts[left], first), (ends[left], last)):
                is_clear &= rays.are_clear(feet + _LOOKS[0] / 2 * height * UP, top)
            found[left[is_clear]] = tops[is_clear]
        return found

    def _crossing(self, start: Floats, end: Floats, look: float) -> _Crossing:
        mobility, height = self._mobility, self._player.height
        line = np.linspace(start, end, _PROBES)
        line[:, 2] = look
        depth = look - min(start[2], end[2]) + _FARTHEST * height
        grounds = look - mobility.rays.distances(line, -UP, depth)
        ceilings = look + mobility.rays.distances(line, UP, _FARTHEST * height)
        side = np.cross(end - start, UP) / math.dist(start[:2], end[:2])
        # What is narrow at any height of the body is narrow.
        widths = np.full(_PROBES, np.inf)
        for lifted in (line, line + np.outer(np.minimum(ceilings - look, 0.8 * height) * 0.8, UP)):
            widths = np.minimum(widths, sum(mobility.rays.distances(lifted, way, height) for way in (side, -side)))
        met = mobility.stances.obstacles.met(np.column_stack([line[:, :2], grounds]), look - grounds)
        headrooms = ceilings - np.maximum(grounds, min(start[2], end[2]))
        return _Crossing(start, end, grounds, headrooms, widths, bool((met == DEADLY).any()))

    def _one_way_door(self, crossing: _Crossing) -> str | None:
        """The name of one that it would enter from the wrong side."""
        mobility = self._mobility
        beyond = crossing.end + (crossing.end - crossing.start) / crossing.length * self._player.radius
        met = mobility.stances.obstacles.met(np.linspace(crossing.start, beyond, _PROBES))
        gates = (mobility.gates[number] for number in np.unique(met[met >= 0]).tolist())
        return next((gate.name for gate in gates if gate.locks[int(gate.sides(crossing.start))] is None), None)

    def _explained(self, crossing: _Crossing) -> tuple[NearMiss, float]:
        player, rise, length = self._player, crossing.rise, crossing.length
        climb = max(player.jump_height, player.step_height)
        can_climb = f"the player {'jumps' if player.jump_height > player.step_height else 'steps up'} {metres(climb)}"
        too_far = max(length - float(self._reach(np.array(rise))), 0)

        def miss(cause: str, needs: float, has: float, text: str, shortfall: float) -> tuple[NearMiss, float]:
            ends = vector(crossing.start), vector(crossing.end)
            return NearMiss(cause, round(needs, 3), round(has, 3), text, *ends), shortfall  # type: ignore[arg-type]

        if door := self._one_way_door(crossing):
            return miss("blocked", length, 0, f'the one-way door "{door[:60]}" opens only from the other side', 0)
        steps = np.abs(np.diff(crossing.grounds))
        has_hole = crossing.grounds.min() < min(crossing.start[2], crossing.end[2]) - player.step_height
        slope = math.degrees(math.atan2(np.sort(steps)[-_PROBES // 8], length / (_PROBES - 1)))
        if not has_hole and steps.max() < abs(rise) / 4 and slope > player.slope:
            text = f"this slope is {slope:.0f}° and {metres(abs(rise))} high; the player walks on {player.slope:g}°"
            return miss("slope", slope, player.slope, text, abs(rise) * (slope - player.slope) / slope)
        if rise > climb:
            away = f", across a gap of {metres(round(length, 1))}" if has_hole and length > 3 * player.radius else ""
            text = f"this ledge is {metres(rise)}{away}; {can_climb}"
            return miss("ledge", rise, climb, text, rise - climb + too_far)
        if -rise > player.safe_fall:
            can = "drops" if player.drop > player.step_height else "steps down"
            text = f"this drop is {metres(-rise)}; the player {can} {metres(player.safe_fall)}"
            return miss("drop", -rise, player.safe_fall, text, -rise - player.safe_fall + too_far)
        if (has_hole or crossing.is_deadly) and (too_far or not player.jump_distance):
            reach = player.jump_distance and float(self._reach(np.array(rise)))
            can = f"the player jumps {metres(reach)}" if reach else "the player does not jump"
            if reach and abs(rise) > player.step_height / 4:
                can += f" to a floor {metres(abs(rise))} {'higher' if rise > 0 else 'lower'}"
            cause, noun = ("gap", "this gap is") if has_hole else ("hazard", "a hazard bars the way for")
            return miss(cause, length, reach, f"{noun} {metres(round(length, 1))}; {can}", length - reach)
        if crossing.is_deadly:
            return miss(
                "hazard", length, 0, "a hazard bars the way, and no jump clears it", _UNEXPLAINED * player.height
            )
        if (wall := float(crossing.grounds.max() - crossing.start[2])) > climb:
            return miss("wall", wall, climb, f"this obstacle is {metres(wall)} high; {can_climb}", wall - climb)
        if (low := float(crossing.headrooms.min())) < player.height:
            text = f"this opening is {metres(low)} high; the player is {metres(player.height)} tall"
            return miss("low", low, player.height, text, player.height - low)
        body = 2 * player.radius
        if (narrow := float(crossing.widths.min())) < body + 3 * self._mobility.space.cell:
            text = f"this opening is {metres(narrow)} wide; the player is {metres(body)} wide"
            text += ", which is too close to call at this cell size" if narrow >= body else ""
            return miss("narrow", narrow, body, text, max(body - narrow, 0))
        if has_hole and low < player.height + player.jump_height:
            needed = player.height + player.jump_height
            text = f"the ceiling over this gap is {metres(low)} high; a jump takes {metres(needed)}"
            return miss("low", low, needed, text, needed - low)
        text = f"only {metres(round(length, 1))} part them here, but no way across is clear for the whole body"
        return miss("blocked", length, 0, text, _UNEXPLAINED * player.height + too_far)
