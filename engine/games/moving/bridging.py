"""Which of a level's jumps and drops its navmesh needs: one from each patch of floor to each zone that it leads to."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ...arrays import Ints, least_of_each, numbered
from ...meshes.rays import UP, Rays
from ...networks import network, path_to
from ..navigation.navmesh import NO_GATE, NO_TRIANGLE, Navmesh
from ..navigation.off_mesh import OffMeshMove
from .graph import NO_BARRIER, WALK, WayGraph
from .tracks import TrackFinder, Trip

_PATCH = 4
"""In heights of the player: how far apart the moves along one ledge are."""
_OFF_MESH_COST = 3
"""A walk beside the navmesh counts this many times its length, so that a move leaves it as late as it can."""


def off_mesh_moves(graph: WayGraph, navmesh: Navmesh) -> list[OffMeshMove]:
    search = _Search(graph, navmesh)
    chosen: dict[tuple[int, ...], Ints] = {}
    for edges in sorted(search.ways(), key=lambda edges: graph.costs[edges].sum()):
        chosen.setdefault(search.likeness(edges), edges)
    stances = graph.mobility.waypoints.stances
    trips = [[Trip(stances[graph.tails[one[0]]], one, stances[graph.heads[one[-1]]])] for one in chosen.values()]
    found = []
    for edges, track in zip(chosen.values(), TrackFinder(graph).tracks(trips), strict=True):
        barred = edges[graph.barriers[edges] != NO_BARRIER]
        door = (int(graph.barriers[barred[0]]), int(graph.sides[barred[0]])) if len(barred) else (None, 0)
        found.append(OffMeshMove(track.points, track.stretches, *door))
    return found


class _Search:
    """Ways among the graph's edges that begin and end on the navmesh, and are off it between."""

    def __init__(self, graph: WayGraph, navmesh: Navmesh) -> None:
        self._graph = graph
        player, points = graph.mobility.player, graph.mobility.waypoints.points
        under = Rays(navmesh.triangles).triangles_met(points + player.height / 2 * UP, -UP, player.height)
        self._is_on = (under != NO_TRIANGLE) & (navmesh.gates[under] == NO_GATE)
        self._is_on &= graph.mobility.waypoints.gates == NO_GATE
        self._zones = navmesh.groups(navmesh.gates == NO_GATE)[under]
        self._islands = navmesh.groups()[under]
        self._patches = numbered(self._zones, *np.floor(points / (_PATCH * player.height)).astype(np.int64).T)

        tails, heads, is_walk = graph.tails, graph.heads, graph.means == WALK
        is_known = is_walk & self._is_on[tails] & self._is_on[heads] & (self._islands[tails] == self._islands[heads])
        self._is_useful = ~is_known & (graph.means < len(graph.mobility.moves))
        self._costs = np.where(is_walk, _OFF_MESH_COST * graph.costs, graph.costs)

    def ways(self) -> Iterator[Ints]:
        """With every door shut, and then with every door open."""
        graph = self._graph
        for passages in ((), None) if graph.barrier_list else ((),):
            edges = graph.open_edges(passages)
            yield from self._among(edges[self._is_useful[edges]])

    def likeness(self, edges: Ints) -> tuple[int, ...]:
        """Of the ways that share this, one is enough."""
        graph = self._graph
        flights = edges[graph.means[edges] != WALK]
        take_off = graph.tails[flights[0] if len(flights) else edges[0]]
        place = np.floor(graph.mobility.waypoints.points[take_off] / (_PATCH * graph.mobility.player.height))
        ends = self._zones[[graph.tails[edges[0]], graph.heads[edges[-1]]]]
        return (*ends, graph.barriers[edges].max(), *place.astype(int))

    def _among(self, edges: Ints) -> Iterator[Ints]:
        graph, count = self._graph, self._graph.count
        tails, heads = graph.tails[edges], graph.heads[edges]
        keys = tails * count + heads
        # A way arrives at a copy of its last waypoint, from which nothing leads on.
        ways = network(2 * count, tails, heads + count * self._is_on[heads], self._costs[edges])
        sources = np.unique(tails[self._is_on[tails]])
        for patch in np.unique(self._patches[sources]).tolist():
            own = sources[self._patches[sources] == patch]
            costs, predecessors, _ = dijkstra(ways, indices=own, return_predecessors=True, min_only=True)
            ends = np.flatnonzero(np.isfinite(costs[count:]))
            # Within one zone, only another storey is worth a move.
            points = graph.mobility.waypoints.points
            is_lower = points[ends, 2] < points[own, 2].min() - graph.mobility.player.height
            for end in ends[least_of_each(numbered(self._zones[ends], is_lower), costs[count + ends])].tolist():
                nodes = np.array(path_to(count + end, predecessors)) % count
                way = edges[np.searchsorted(keys, nodes[:-1] * count + nodes[1:])]
                if self._is_wanted(way):
                    yield way

    def _is_wanted(self, edges: Ints) -> bool:
        graph = self._graph
        if (graph.barriers[edges] != NO_BARRIER).sum() > 1:
            return False
        first, last = graph.tails[edges[0]], graph.heads[edges[-1]]
        if self._islands[first] != self._islands[last]:
            return True
        is_flown = (graph.means[edges] != WALK).any()
        fall = np.diff(graph.mobility.waypoints.points[[last, first], 2])[0]
        return bool(is_flown and (self._zones[first] != self._zones[last] or fall > graph.mobility.player.height))
