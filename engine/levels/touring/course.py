"""The route of a tour through locks.

The locks decide an order of legs, each a region to roam and a door to leave it by. A leg's rooms are planned a cluster
at a time, on the roadmap without the edges that cross a shut door, and the clusters' routes are then spliced together.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ...arrays import Floats, Ints, as_points
from ...model.design import Design
from ...model.layout import Doorway
from ...model.markers import FOE_KINDS, marks_in_room
from ...progress import Progress
from ...tours.places import Places, places
from ...tours.routes.itinerary import Itinerary
from ...tours.seeing.sight import Sight
from ...tours.seeing.witnesses import Witnesses
from ...tours.walking.ground import Ground
from ...tours.walking.roadmaps import Roadmap
from ..locks.exploring import Leg
from .clusters import RoomCluster, clusters_of
from .ways import Ways

_SLACKS = (0.4, 0.0)
"""For each round of shortening, how much longer a route it may pass through, as a share of a mean leg."""
_TRIES_A_STOP = 0.5
"""Rooms and doors settle most of the route. Six times as many tries shorten it by about 1%."""
_REPAIR_ROUNDS = 12
"""After so many, what is still unseen is too thin for a witness to stand in, and is looked for exactly."""


@dataclass(frozen=True)
class LockedCourse:
    """Only the doors and rooms that the tour comes to have crossings and spots."""

    design: Design
    legs: list[Leg]
    doorways: list[Doorway]
    crossings: dict[int, Floats]
    """(2, 3): a place inside each door, and one outside."""
    spots: dict[int, Floats]
    """(N, 3): where each room's markers stand."""
    sections: list[int]
    """The section of each room."""

    def stops(self, ground: Ground) -> Places:
        points = np.concatenate([*self.crossings.values(), *self.spots.values()])
        stops = places(as_points(points[:, :2]), points[:, 2])
        # A door that stays shut may have taken a spot's floor.
        for index in np.flatnonzero(~ground.has(stops)):
            stops[index] = ground.nearest(tuple(points[index]))[0]
        return stops

    def route(
        self, sight: Sight, roadmap: Roadmap, stops: Ints, effort: float, seed: int, progress: Progress
    ) -> Places:
        """`stops` has the nodes of this course's own stops."""
        sizes = [len(points) for points in (*self.crossings.values(), *self.spots.values())]
        nodes = [part.tolist() for part in np.split(stops, np.cumsum(sizes)[:-1])]
        sides = dict(zip(self.crossings, nodes, strict=False))
        spots = dict(zip(self.spots, nodes[len(sides) :], strict=True))
        ways = Ways(self.design, self.doorways, roadmap, sides, spots, sight.level.eye_height)
        legs = list(self._planned_legs(ways, seed, progress))
        parts = [part for leg in legs for part in leg.values()]

        eyes = sight.eyes(roadmap.places)
        usable = np.concatenate([part.fresh for part in parts])
        # What only the places that cannot be come to would see is excused.
        if len(usable) < len(eyes):
            sight = sight.without(sight.areas(sight.unseen().after(eyes.among(np.sort(usable)))))
        _see_everything(parts, Witnesses(sight.unseen(), eyes, np.sort(usable)), effort, progress)

        route = [node for leg in legs for node in _spliced(next(iter(leg)), leg, ways)]
        path = roadmap.places[route]
        return path[np.append(True, path[1:] != path[:-1])]

    def _planned_legs(self, ways: Ways, seed: int, progress: Progress) -> Iterator[dict[RoomCluster, "_Part"]]:
        """For each leg, the part of each of its clusters, beginning with the one that it starts in."""
        room = self.design.start
        node = ways.spots[room][0]
        visited: set[int] = set()
        is_known = np.zeros(ways.node_count, bool)
        for number, leg in enumerate(self.legs):
            progress(0.3 * number / len(self.legs), "Measuring the ways")
            fresh_rooms = set(leg.rooms) - visited
            goal = next((room for room in sorted(fresh_rooms) if self.design.rooms[room].is_goal), None)
            last = leg.exit.tail if leg.exit else goal
            parts = {}
            for cluster in clusters_of(self.design, leg, self.sections, room, last, fresh_rooms):
                start = ways.beyond(cluster.entry) if cluster.entry else node
                if cluster.onward:
                    end: int | None = ways.before(cluster.onward)
                elif last in cluster.rooms:
                    end = ways.before(leg.exit) if leg.exit else self._goal_node(ways, goal)
                else:
                    # A cluster off the way is left as it was entered, but the last leg's first may end anywhere.
                    end = start if cluster.entry else None
                visits = [node for room in fresh_rooms.intersection(cluster.rooms) for node in self._things(ways, room)]
                visits += [ways.before(arc) for arc in cluster.branches]
                nodes, network = ways.network(cluster.rooms, leg.open)
                parts[cluster] = _Part(nodes, network, nodes[~is_known[nodes]], start, end, sorted(visits), seed)
                is_known[nodes] = True
            yield parts
            visited.update(leg.rooms)
            if leg.exit:
                room, node = leg.exit.head, ways.beyond(leg.exit)

    def _things(self, ways: Ways, room: int) -> list[int]:
        """The nodes of what the walker must go to in a room."""
        marks = marks_in_room(self.design, room)
        return [
            node for node, mark in zip(ways.spots[room], marks, strict=False) if mark.kind not in (*FOE_KINDS, "start")
        ]

    def _goal_node(self, ways: Ways, room: int | None) -> int:
        assert room is not None
        kinds = [mark.kind for mark in marks_in_room(self.design, room)]
        return ways.spots[room][kinds.index("goal")]


class _Part:
    """The route through one cluster. Its `network` has only the cluster's own `nodes`, numbered anew in their order.

    `fresh` has the nodes that no earlier part came to.
    """

    def __init__(
        self, nodes: Ints, network: Roadmap, fresh: Ints, start: int, end: int | None, visits: list[int], seed: int
    ) -> None:
        self.fresh = fresh
        self._nodes = nodes
        self._visits = np.searchsorted(nodes, visits)
        first = int(np.searchsorted(nodes, start))
        last = None if end is None else int(np.searchsorted(nodes, end))
        fixed = [first, first if last is None else last, *self._visits]
        self.itinerary = Itinerary(network, np.union1d(np.searchsorted(nodes, fresh), fixed), first, last, seed)

    def set_witnesses(self, seen_by: csr_array) -> None:
        """Each visit becomes a witness that only its own node sees."""
        count = len(self._visits)
        visits = csr_array((np.ones(count, bool), self._visits, np.arange(count + 1)), (count, len(self._nodes)))
        self.itinerary.set_witnesses(vstack([seen_by[:, self._nodes], visits], "csr"))

    def route(self) -> list[int]:
        return self._nodes[self.itinerary.nodes()].tolist()


def _spliced(cluster: RoomCluster, parts: dict[RoomCluster, _Part], ways: Ways) -> list[int]:
    """The route from this cluster on, with a round trip into each branch where its door is first passed."""
    entered_by = {other.entry: other for other in parts}
    route: list[int] = []
    # Each entry is what is left of a part's route, and the branches that it has yet to take.
    stack = [(iter(parts[cluster].route()), list(cluster.branches), cluster)]
    while stack:
        nodes, branches, cluster = stack[-1]
        arc = next((arc for arc in branches if route and ways.before(arc) == route[-1]), None)
        if arc:
            branches.remove(arc)
        elif (node := next(nodes, None)) is not None:
            route.append(node)
            continue
        else:
            stack.pop()
            arc = cluster.onward
            if not arc and cluster.entry and not cluster.is_on_the_way:
                route.append(ways.before(cluster.entry))
        if arc:
            inner = entered_by[arc]
            stack.append((iter(parts[inner].route()), list(inner.branches), inner))
    return route


def _see_everything(parts: list[_Part], witnesses: Witnesses, effort: float, progress: Progress) -> None:
    """Each witness is left to the part from whose fresh nodes it is most often seen."""
    nodes = np.concatenate([part.fresh for part in parts])
    owners = np.repeat(np.arange(len(parts)), [len(part.fresh) for part in parts])
    owned_by = csr_array((np.ones(len(nodes), np.int32), (nodes, owners)), (witnesses.seen_by.shape[1], len(parts)))
    for turn in itertools.count():
        best = _column_of_largest(witnesses.seen_by @ owned_by)
        for number, part in enumerate(parts):
            part.set_witnesses(witnesses.seen_by[np.flatnonzero(best == number)])
            if turn < len(_SLACKS):
                progress(0.3 + 0.7 * (turn + number / len(parts)) / len(_SLACKS), "Shortening the route")
                part.itinerary.reorder()
                part.itinerary.improve(round(effort * _TRIES_A_STOP * len(part.itinerary.stops)), _SLACKS[turn])
        route = np.unique(np.concatenate([part.route() for part in parts]))
        if turn >= len(_SLACKS) + _REPAIR_ROUNDS:
            needed = witnesses.still_needed(route)
            witnesses.require(needed)
            if not len(needed):
                return
        elif not witnesses.add_unseen(route) and turn >= len(_SLACKS) - 1:
            return


def _column_of_largest(counts: csr_array) -> Ints:
    """The first, in each row. scipy's own `argmax` goes a row at a time. Each row has an entry."""
    width = counts.shape[1]
    ranks = counts.data.astype(np.int64) * width - counts.indices
    return -np.maximum.reduceat(ranks, counts.indptr[:-1]) % width
