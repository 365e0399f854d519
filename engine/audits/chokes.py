"""Choke points: passages that are much narrower than the floor on both sides, and what depends on each.

The floor is flooded from its widest places outward, as in a watershed. Where two floods meet is a passage.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Ints, Mask, least_of_each, vector
from ..games.moving.graph import WALK
from ..meshes.rays import UP
from ..networks import components, network, path_to
from ..words import quoted
from .access import Access
from .result import AuditFinding
from .wording import metres, square_metres

_NARROWING = 0.75
"""A passage is at most this share as wide as the lesser of the places that it joins."""
# In heights of the player, or square ones.
_WIDEST = 2.6
_LEAST_CUT_OFF = 4
_LEAST_DETOUR = 12
_MOST_TRIED = 150
_MOST_LISTED = 20
_BEARINGS = np.array([[np.cos(turn), np.sin(turn), 0] for turn in np.arange(32) * np.pi / 16])


class _Effect(NamedTuple):
    cut_off: Mask
    area: float
    detour: float
    ends: Ints
    """The waypoints on the two sides of its widest part."""


def choke_points(access: Access, is_reached: Mask, markers: Sequence[tuple[str, int]]) -> list[AuditFinding]:
    """Those that cut off the most come first. `markers` are names, each with its waypoint."""
    finder = _ChokeFinder(access, is_reached)
    height = access.graph.mobility.player.height
    effects = [finder.effect_of(passage) for passage in finder.passages()[:_MOST_TRIED]]
    effects = [
        one
        for one in effects
        if one.area >= _LEAST_CUT_OFF * height**2 or _LEAST_DETOUR * height <= one.detour < np.inf
    ]
    effects.sort(key=lambda one: (-one.area, -one.detour))
    findings = []
    for effect in effects[:_MOST_LISTED]:
        ends = finder.narrowest(effect.ends)
        width = float(np.linalg.norm(ends[1] - ends[0]))
        names = [name for name, waypoint in markers if effect.cut_off[waypoint]]
        if effect.area:
            text = f"It is the only way to {square_metres(effect.area)}{f', with {quoted(names)}' if names else ''}."
        else:
            text = f"Without it, the way to its other side is {metres(round(effect.detour))} long."
        finding = AuditFinding(
            kind="choke",
            title=f"Choke point, {metres(round(width, 1))} wide",
            text=text,
            position=vector(ends.mean(axis=0)),
            size=round(width + height, 2),
            width=round(width, 2),
            area=round(effect.area, 1),
            points=ends.round(3),
        )
        findings.append(finding)
    return findings


class _ChokeFinder:
    def __init__(self, access: Access, is_reached: Mask) -> None:
        self._access = access
        self._graph = access.graph
        self._mobility = mobility = access.graph.mobility
        self._is_reached = is_reached
        waypoints, clearances = mobility.waypoints, mobility.clearances

        # Half widths, in cells.
        members = waypoints.members(np.flatnonzero(is_reached))
        widest = members[least_of_each(waypoints.of[members], -clearances[members])]
        self._widest = np.zeros(len(waypoints), np.intp)
        self._widest[waypoints.of[widest]] = widest
        self._peaks = clearances[self._widest] + mobility.space.radius
        steps = waypoints.steps[:, is_reached[waypoints.of[waypoints.steps]].all(axis=0)]
        pairs = waypoints.of[steps].astype(np.int64)
        widths = clearances[steps].min(axis=0) + mobility.space.radius
        best = least_of_each(pairs[0] * len(waypoints) + pairs[1], -widths)
        best = best[np.argsort(-widths[best], kind="stable")]
        self._pairs, self._widths = pairs[:, best], widths[best]
        self._basins = self._flooded()
        edges = self._graph.open_edges(None)
        self._edges = edges[is_reached[self._graph.tails[edges]] & is_reached[self._graph.heads[edges]]]
        self._network = self._graph.network_of(self._edges)

    def passages(self) -> list[Ints]:
        """Each as the numbers of the pairs of waypoints across it, the widest first. The narrowest passage is first."""
        mobility = self._mobility
        across = np.flatnonzero(self._basins[self._pairs[0]] != self._basins[self._pairs[1]])
        is_beside = np.zeros(len(self._basins), bool)
        is_beside[self._pairs[:, across]] = True
        along = self._pairs[:, is_beside[self._pairs].all(axis=0)]
        groups = components(len(self._basins), *along)[self._pairs[0, across]]
        sides = np.sort(self._basins[self._pairs[:, across]], axis=0)
        found: dict[tuple[int, ...], list[int]] = {}
        for pair, key in zip(across.tolist(), np.vstack([groups, sides]).T.tolist(), strict=True):
            found.setdefault(tuple(key), []).append(pair)
        widest = _WIDEST * mobility.player.height / mobility.space.cell / 2
        return [np.array(pairs) for pairs in reversed(found.values()) if self._widths[pairs[0]] <= widest]

    def effect_of(self, passage: Ints) -> _Effect:
        graph, waypoints = self._graph, self._mobility.waypoints
        ends = self._pairs[:, passage[0]]
        is_at = np.zeros(graph.count, bool)
        is_at[self._pairs[:, passage]] = True
        is_near = is_at | (graph.neighbours @ is_at > 0)
        tails, heads = graph.tails[self._edges], graph.heads[self._edges]
        is_across = self._basins[tails] != self._basins[heads]
        is_across &= np.isin(self._basins[tails], self._basins[ends]) & np.isin(self._basins[heads], self._basins[ends])
        is_shut = is_across & is_near[tails] & is_near[heads]
        # A jump through the passage does not get around it.
        flown = np.flatnonzero(is_across & (graph.means[self._edges] != WALK))
        lines = np.linspace(waypoints.points[tails[flown]], waypoints.points[heads[flown]], 16)
        apart = np.linalg.norm(lines - waypoints.points[ends].mean(axis=0), axis=2).min(axis=0)
        is_shut[flown] |= apart < (self._widths[passage[0]] + waypoints.tile) * self._mobility.space.cell

        # The network's entries are in the order of the edges.
        rest = self._network.copy()
        rest.data[is_shut] = np.inf
        from_start, from_end = dijkstra(rest, indices=[waypoints.of[self._access.start], ends[0]])
        cut_off = self._is_reached & np.isinf(from_start)
        return _Effect(cut_off, float(self._mobility.areas[cut_off].sum()), float(from_end[ends[1]]), ends)

    def narrowest(self, ends: Ints) -> Floats:
        """(2, 3): the shortest line across the passage."""
        mobility, player = self._mobility, self._mobility.player
        feet = mobility.stances.points(self._ridge(ends))
        farthest = _WIDEST * player.height
        starts = np.repeat(feet, len(_BEARINGS), axis=0)
        ways = np.tile(_BEARINGS, (len(feet), 1))
        lifts = np.linspace(min(player.step_height, player.height / 3) + player.radius, 0.95 * player.height, 3)
        extents = np.min([mobility.rays.distances(starts + lift * UP, ways, farthest) for lift in lifts], axis=0)

        # A bridge ends where its floor does.
        strides = np.arange(0, farthest, mobility.space.cell / 2)
        probes = starts[:, None] + strides[:, None] * ways[:, None] + lifts[1] * UP
        depths = mobility.rays.distances(probes.reshape(-1, 3), -UP, 3 * player.height).reshape(len(starts), -1)
        is_brink = np.diff(depths, axis=1) > player.step_height
        extents = np.minimum(extents, np.where(is_brink.any(axis=1), strides[is_brink.argmax(axis=1) + 1], farthest))

        halves = extents.reshape(len(feet), 2, -1)
        at, bearing = np.unravel_index(halves.sum(axis=1).argmin(), (len(feet), halves.shape[2]))
        return feet[at] + np.outer(halves[at, :, bearing] * [1, -1], _BEARINGS[bearing])

    def _ridge(self, ends: Ints) -> Ints:
        """The stances down the middle of a passage, from a little before it to a little after."""
        mobility = self._mobility
        around = ends
        for _ in range(2):
            around = np.union1d(around, self._pairs[:, np.isin(self._pairs, around).any(axis=0)])
        sides = [around[self._basins[around] == self._basins[end]] for end in ends]
        corridor = np.sort(mobility.waypoints.members(around))
        first, last = np.searchsorted(corridor, [self._widest[side[self._peaks[side].argmax()]] for side in sides])
        beside = mobility.stances.links[:, corridor]
        places = np.searchsorted(corridor, beside).clip(max=len(corridor) - 1)
        side, own = np.nonzero(corridor[places] == beside)
        costs = (1.0 + mobility.clearances[corridor[own]]) ** -3
        _, before = dijkstra(
            network(len(corridor), own, places[side, own], costs), indices=first, return_predecessors=True
        )
        return corridor[path_to(last, before)]

    def _flooded(self) -> Ints:
        """A number for each waypoint, shared by those of one place."""
        parents = list(range(len(self._peaks)))
        peaks = self._peaks.tolist()

        def root(node: int) -> int:
            while parents[node] != node:
                parents[node] = parents[parents[node]]
                node = parents[node]
            return node

        for first, second, width in zip(*self._pairs.tolist(), self._widths.tolist(), strict=True):
            lesser, greater = sorted((root(first), root(second)), key=peaks.__getitem__)
            if width > _NARROWING * peaks[lesser]:
                parents[lesser] = greater
        return np.array([root(node) for node in range(len(parents))])
