"""A way through a level as the player's feet go: walks, jumps, drops and links, one after another."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints
from ...model.routes import Stretch, distances_of
from ...networks import path_to
from .graph import WALK, Passage, WayGraph
from .moves import DASH, HOP, JUMP, MOVE_NAMES, air_time, lift
from .stances import Stances
from .straightening import Straightener

_ARC_POINTS = 13
_ELBOW_ROOM = 0.25
"""In heights of the player."""
_CROWDING = 1.5
"""How much more a step costs at an edge than in the open."""
_STYLES = {JUMP: "arc", DASH: "arc", HOP: "up-and-on"}


@dataclass(frozen=True)
class FootTrack:
    points: Floats
    """(N, 3)."""
    stretches: list[Stretch]
    ends: list[int]
    """The point at which each trip ends."""

    @property
    def length(self) -> float:
        return float(distances_of(self.points, self.stretches)[-1])


class Trip(NamedTuple):
    """From one stance to another along these edges of the graph."""

    start: int
    edges: Ints
    end: int


class TrackFinder:
    def __init__(self, graph: WayGraph) -> None:
        self._graph = graph
        self._mobility = graph.mobility
        self._elbow_room = max(round(_ELBOW_ROOM * self._mobility.player.height / self._mobility.space.cell), 1)
        self._network = lru_cache(8)(self._new_network)
        self._search = lru_cache(32)(self._new_search)

    def trip(self, start: int, ends: Ints, passages: Collection[Passage] | None = None) -> Trip | None:
        """To the first of these stances that can be reached, with only these barriers open; or else with all."""
        waypoints = self._mobility.waypoints
        opened = None if passages is None else frozenset(passages)
        distances, predecessors = self._search(int(waypoints.of[start]), opened)
        end = next((end for end in ends.tolist() if np.isfinite(distances[waypoints.of[end]])), None)
        if end is None:
            return None
        return Trip(start, self._edges_along(np.array(path_to(waypoints.of[end], predecessors), np.intp), opened), end)

    def nearest_of(self, waypoints: Ints) -> Ints:
        """For every waypoint, the number among these of the one from which it is reached soonest, or -1."""
        _, _, sources = dijkstra(self._network(None)[2], indices=waypoints, return_predecessors=True, min_only=True)
        numbers = np.full(self._graph.count, -1)
        numbers[waypoints] = np.arange(len(waypoints))
        return np.where(sources >= 0, numbers[sources.clip(0)], -1)[: len(self._mobility.waypoints)]

    def trip_along(self, waypoints: Ints) -> Trip:
        """Through these, each of which leads to the next while every barrier is open."""
        start, end = self._mobility.waypoints.stances[waypoints[[0, -1]]].tolist()
        return Trip(start, self._edges_along(waypoints, None), end)

    def tracks(self, journeys: Sequence[Sequence[Trip]]) -> list[FootTrack]:
        """A journey is trips of which each begins where the last ended."""
        plans = [[self._parts(trip) for trip in journey] for journey in journeys]
        walks = {part: None for plan in plans for trip in plan for part in trip if isinstance(part, _Walk)}
        lines = Straightener(self._mobility, self._elbow_room).straightened([self._stepped(walk) for walk in walks])
        line_of = dict(zip(walks, lines, strict=True))
        return [self._joined(plan, line_of) for plan in plans]

    def _edges_along(self, waypoints: Ints, opened: frozenset[Passage] | None) -> Ints:
        edges, keys, _ = self._network(opened)
        return edges[np.searchsorted(keys, waypoints[:-1] * self._graph.count + waypoints[1:])]

    def _new_network(self, passages: frozenset[Passage] | None) -> tuple[Ints, Ints, csr_array]:
        graph = self._graph
        edges = graph.open_edges(passages)
        return edges, graph.tails[edges] * graph.count + graph.heads[edges], graph.network_of(edges)

    def _new_search(self, source: int, passages: frozenset[Passage] | None) -> tuple[Floats, Ints]:
        return dijkstra(self._network(passages)[2], indices=source, return_predecessors=True)

    def _parts(self, trip: Trip) -> list["_Walk | int"]:
        """Walks, and between them the numbers of moves and rides."""
        graph, mobility = self._graph, self._mobility
        parts: list[_Walk | int] = []
        here = int(trip.start)
        passed = [int(mobility.waypoints.of[here])]
        for means, head in zip(graph.means[trip.edges].tolist(), graph.heads[trip.edges].tolist(), strict=True):
            if means != WALK:
                is_move = means < len(mobility.moves)
                way = mobility.moves[means].item() if is_move else mobility.rides[means - len(mobility.moves)]
                parts += [_Walk(here, way[0], tuple(passed)), means]
                here, passed = way[1], []
            passed.append(head)
        return [*parts, _Walk(here, int(trip.end), tuple(passed))]

    def _stepped(self, walk: "_Walk") -> Ints:
        """The best way from stance to stance, within its waypoints and those beside them."""
        mobility = self._mobility
        links = mobility.stances.links
        passed = np.array(walk.waypoints)
        corridor = np.sort(mobility.waypoints.members(np.union1d(passed, self._graph.neighbours[passed].indices)))
        straight = links[:, corridor]
        beside = np.concatenate([straight, [links[side - 1, straight[side]] for side in range(4)]]).T
        places = np.searchsorted(corridor, beside).clip(max=len(corridor) - 1).astype(np.int32)
        is_edge = corridor[places] == beside
        crowding = 1 + _CROWDING * (1 - mobility.clearances[corridor] / self._elbow_room).clip(0)
        costs = np.repeat([1, np.sqrt(2)], 4) * crowding[:, None]
        starts = np.append(0, np.cumsum(is_edge.sum(axis=1))).astype(np.int32)
        steps = csr_array((costs[is_edge], places[is_edge], starts), shape=(len(corridor),) * 2)
        first, last = np.searchsorted(corridor, [walk.start, walk.end])
        _, predecessors = dijkstra(steps, indices=first, return_predecessors=True)
        path = path_to(last, predecessors)
        assert path[0] == first
        return corridor[path]

    def _joined(self, plan: list[list["_Walk | int"]], line_of: dict["_Walk", Floats]) -> FootTrack:
        points: list[Floats] = []
        stretches: list[Stretch] = []
        ends, last = [], 0
        for trip in plan:
            for part in trip:
                line, stretch = (line_of[part], Stretch("walk", 0, 0)) if isinstance(part, _Walk) else self._flown(part)
                points.append(line[1:] if points else line)
                if len(line) > 1:
                    goes_on = stretches and stretch.move == stretches[-1].move == "walk"
                    first, last = stretches.pop().first if goes_on else last, last + len(line) - 1
                    stretches.append(replace(stretch, first=first, last=last))
            ends.append(last)
        return FootTrack(np.concatenate(points), stretches, ends)

    def _flown(self, means: int) -> tuple[Floats, Stretch]:
        """The line of a move or a ride, and its stretch, which has no place in a track yet."""
        mobility = self._mobility
        if means < len(mobility.moves):
            kind = int(mobility.moves[means]["kind"])
            stretch = Stretch(MOVE_NAMES[kind], 0, 0, _STYLES.get(kind, "step-off"))
            return line_of_move(mobility.stances, mobility.moves[means]), stretch
        ride = mobility.rides[means - len(mobility.moves)]
        return mobility.stances.points(np.array([ride.tail, ride.head])), Stretch(
            "link", 0, 0, link=ride.link.marker.name
        )


class _Walk(NamedTuple):
    start: int
    end: int
    waypoints: tuple[int, ...]


def line_of_move(stances: Stances, move: np.void) -> Floats:
    """(N, 3): the way of the feet."""
    space, player = stances.space, stances.space.player
    tail, head, kind = int(move["tail"]), int(move["head"]), int(move["kind"])
    start, end = stances.points(np.array([tail, head]))
    if kind in (JUMP, DASH):
        shares = np.linspace(0, 1, _ARC_POINTS)
        time = air_time(player, kind, (space.rests[head] - stances.floors[tail]) * space.tick)
        line = start + shares[:, None] * (end - start)
        line[:, 2] = start[2] + lift(player, kind, shares * time)
        return np.vstack([line, end]) if line[-1, 2] > end[2] + space.tick else line

    rows, across = np.divmod(space.cells[[tail, head]], space.grid.width)
    count = max(abs(rows[1] - rows[0]), abs(across[1] - across[0]))
    cells = np.linspace(space.cells[tail], space.cells[head], count + 1).round().astype(np.int64)
    # The height at which the body comes into each cell. A hop keeps to the top of what it crosses until that ends.
    heights = [int(space.rests[tail])]
    is_aloft = kind == HOP
    for cell in cells[1:, None]:
        span, _ = space.at(cell, np.array([move["apex"] if is_aloft else heights[-1]], np.int64))
        rest = int(space.rests[span[0]])
        is_aloft = is_aloft and rest >= heights[-1] - space.step
        heights = [max(heights[-1], rest)] * (len(heights) + 1) if is_aloft else [*heights, rest]
    stairs = space.points(np.repeat(cells, 2)[1:], np.repeat(heights, 2)[:-1])
    line = np.vstack([start, stairs, end])
    line = line[np.append(True, np.diff(line, axis=0).any(axis=1))]
    is_sinking = np.diff(line[:, 2]) != 0
    return line[np.concatenate([[True], is_sinking[:-1] != is_sinking[1:], [True]])]
