"""A tour that fetches each key before it uses the door.

The locks decide an order of regions. In each, the tours' own planner finds a short way from the door in, past every
key, to the door out, on the roadmap without the edges that cross a closed door.
"""

import dataclasses
import itertools
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints, Mask
from ..maps.model import Map
from ..progress import Progress
from ..tours.places import Places, distances_along, places
from ..tours.routes.itinerary import Itinerary
from ..tours.seeing.sight import Sight
from ..tours.seeing.witnesses import Witnesses
from ..tours.walking.ground import Ground
from ..tours.walking.roadmaps import Roadmap, way_to
from ..words import plural
from .locks.exploring import Leg, explore
from .locks.model import SMALL_KEY, Arc, noun
from .locks.play import Play
from .pieces import RoomFloor, contents, pieces_of
from .site import Doorway, Site

_SLACKS, _TRIES_A_STOP, _MENDING_ROUNDS = (0.4, 0.0), 3, 12
_THRESHOLD = 0.3
"""How far the stops on each side of a door are from it, in eye heights."""


class LockedTour:
    """Its `slabs` go into the geometry, `settle` takes the floors found there, and `plan_tour` does the rest."""

    def __init__(self, site: Site) -> None:
        self.site, self._locks = site, site.locks
        self._legs, self._last = explore(Play(site.locks))
        self._events: list[dict[str, Any]] = []
        self._unwalkable: list[int] = []

    def slabs(self) -> Floats:
        """Triangles for the doors that never open, which neither feet nor eyes get through."""
        doors = map(self.site.door, self._closed())
        return np.concatenate([np.empty((0, 3, 3)), *(door.slab() for door in doors if door.is_upright)])

    def settle(self, level: Map) -> tuple[float, ...]:
        """Returns the start."""
        self.floors = [RoomFloor(self.site, room, level) for room in range(len(self._locks.rooms))]
        self.spots = [floor.spots(max(len(contents(self._locks, room)), 1)) for room, floor in enumerate(self.floors)]
        return level.nearest(self.spots[self._locks.start][0])[1]

    def stops(self, ground: Ground) -> Places:
        """Inside and outside each door, and then the spots of each room."""
        gap = _THRESHOLD * ground.level.eye_height
        doors = [self.site.door(edge) for edge in range(len(self.site.ends))]
        points = [door.at + side * gap * door.outward for door in doors for side in (1, -1)]
        return np.concatenate([places(), *(ground.nearest(tuple(at)) for at in [*points, *np.concatenate(self.spots)])])

    def route(
        self, sight: Sight, roadmap: Roadmap, stops: Ints, effort: float, seed: int, progress: Progress
    ) -> Places:
        ways = _Ways(self.site, roadmap, sight.level.eye_height)
        sides, spots = stops[: 2 * len(self.site.ends)].reshape(-1, 2), stops[2 * len(self.site.ends) :]
        spots_in = np.split(spots, np.cumsum(list(map(len, self.spots)))[:-1])
        homes = np.where([floor.is_walked for floor in self.floors], ways.parts[[own[0] for own in spots_in]], -1)
        usable = {
            edge
            for edge, ends in enumerate(self.site.ends)
            if ways.is_crossed(edge) and (ways.parts[sides[edge]] == homes[list(ends)]).all()
        }
        self._unwalkable = sorted(set(range(len(sides))) - usable - set(self._closed()))
        self._legs, self._last = explore(Play(self._locks, usable))

        nodes, stages, start = sight.eyes(roadmap.places), list[_Stage](), int(spots_in[self._locks.start][0])
        is_known, visited = np.zeros(len(roadmap.points), bool), set[int]()
        for leg in self._legs:
            progress(0.3 * len(stages) / len(self._legs), "Measuring the ways")
            network, fresh = ways.through(leg.open), sorted(set(leg.rooms) - visited)
            is_reached = np.isfinite(network.routes_from(start)[0])
            things = [
                (int(node), room, kind, label)
                for room in fresh
                for node, (kind, label) in zip(spots_in[room], contents(self._locks, room), strict=False)
                if kind not in ("enemy", "boss", "start") and is_reached[node]
            ]
            door = [] if leg.exit is None else self._passed(leg.exit, sides, ways)
            stages.append(_Stage(leg, network, is_reached & ~is_known, start, door, things, seed))
            is_known, start = is_known | is_reached, door[-1] if door else start
            visited.update(leg.rooms)

        # What only the places that cannot be come to would see is excused.
        usable_nodes = np.flatnonzero(is_known)
        if len(usable_nodes) < len(is_known):
            sight = sight.without(sight.areas(sight.unseen().after(nodes.among(usable_nodes))))
        _see_everything(stages, Witnesses(sight.unseen(), nodes, usable_nodes), effort, progress)
        path = roadmap.places[np.concatenate([stage.nodes() for stage in stages])]
        path["at"] = nodes.points[np.concatenate([stage.nodes() for stage in stages])]
        self._record(stages, distances_along(path))
        return path[np.append(True, path[1:] != path[:-1])]

    def keys(self) -> dict[str, Any]:
        """What a result says about the locks, once the route is made."""
        nodes, visited = self._locks.graph.nodes, {room for leg in self._legs for room in leg.rooms}
        closed = [edge for edge in self._closed() if edge not in self._unwalkable]
        doors = [self._closed_door(edge) for edge in closed if visited.intersection(self.site.ends[edge])]
        doors = [door for door in doors if door["needs"]]
        missed, notes = sorted(set(range(len(nodes))) - visited), []
        if missed and self._unwalkable:
            notes.append(
                f"The tour misses {self._locks.named(missed)}: the walker cannot take "
                f"{plural(len(self._unwalkable), 'passage')}. It climbs no ladders, and needs its headroom."
            )
        elif missed:
            verb = "stays" if len(missed) == 1 else "stay"
            notes.append(
                f"With the keys spent as well as could be found, {self._locks.named(missed)} {verb} locked."
                if doors
                else f"No one walk from the start also comes to {self._locks.named(missed)}."
            )
        if doors:
            names = ", ".join(f"{door['nodes'][0]}–{door['nodes'][1]} ({door['needs']})" for door in doors[:8])
            more = ", …" * (len(doors) > 8)
            notes.append(f"For want of keys, the tour leaves {plural(len(doors), 'door')} shut: {names}{more}.")
        return {
            "notes": notes,
            "events": self._events,
            "locked_doors": doors,
            "locked_rooms": [nodes[room].id for room in missed],
            "pieces": pieces_of(self.site, self.spots),
        }

    def _closed(self) -> list[int]:
        play, passed = Play(self._locks), {leg.exit.edge for leg in self._legs if leg.exit}
        visited = {room for leg in self._legs for room in leg.rooms}
        passed |= {
            arc.edge for arc in self._locks.arcs if {arc.tail, arc.head} <= visited and play.is_open(self._last, arc)
        }
        # Keys that are left over open doors between rooms that the tour reaches anyway.
        spare = {
            arc.edge for arc in self._locks.arcs if {arc.tail, arc.head} <= visited and play.through(self._last, arc)
        }
        passed.update(sorted(spare - passed)[: play.keys(self._last)])
        return sorted(set(range(len(self.site.ends))) - passed)

    def _closed_door(self, edge: int) -> dict[str, Any]:
        arcs = [arc for arc in self._locks.arcs if arc.edge == edge]
        words = sorted({word for arc in arcs for word in (*arc.needs, *SMALL_KEY * arc.is_locked)})
        return {"nodes": self.site.passage(edge)["nodes"], "needs": ", ".join(map(noun, words))}

    def _passed(self, arc: Arc, sides: Ints, ways: "_Ways") -> list[int]:
        near, far = sides[arc.edge][:: 1 if arc.tail == self.site.ends[arc.edge][0] else -1].tolist()
        return way_to(far, ways.through({arc.edge}).routes_from(near)[1])

    def _record(self, stages: list["_Stage"], distances: Floats) -> None:
        ids, first, opened = [node.id for node in self._locks.graph.nodes], 0, set[int]()
        for stage in stages:
            nodes, arc = stage.nodes(), stage.leg.exit
            events = [
                (nodes.index(node), {"does": "reach" if kind == "goal" else "take", "label": label, "room": ids[room]})
                for node, room, kind, label in stage.things
            ]
            if arc and arc.edge not in opened and (words := [*SMALL_KEY * arc.is_locked, *sorted(arc.needs)]):
                keys = {"does": "open", "label": ",".join(words), "room": ids[arc.tail], "to": ids[arc.head]}
                events.append((len(nodes) - len(stage.door), keys))
                opened.add(arc.edge)
            for place, keys in sorted(events, key=lambda pair: pair[0]):
                self._events.append(keys | {"distance": round(float(distances[first + place]), 2)})
            first += len(nodes)


class _Ways:
    """A roadmap, and which of its edges cross which door. `parts` numbers the nodes by the room that they are in."""

    def __init__(self, site: Site, roadmap: Roadmap, eye: float) -> None:
        self._roadmap = roadmap
        self._crossing = [np.flatnonzero(_crosses(site.door(edge), roadmap, eye)) for edge in range(len(site.ends))]
        tails, heads = self.through(()).edges.T
        joined = csr_array((np.ones(len(tails)), (tails, heads)), (len(roadmap.points),) * 2)
        self.parts = connected_components(joined, directed=False)[1]

    def is_crossed(self, edge: int) -> bool:
        return bool(len(self._crossing[edge]))

    def through(self, doors: Any) -> Roadmap:
        kept = np.ones(len(self._roadmap.edges), bool)
        for edge, crossing in enumerate(self._crossing):
            kept[crossing] &= edge in doors
        return dataclasses.replace(self._roadmap, edges=self._roadmap.edges[kept])


def _crosses(door: Doorway, roadmap: Roadmap, eye: float) -> Mask:
    crosses = np.zeros(len(roadmap.edges), bool)
    if door.is_upright:
        local, heights = (
            (roadmap.points - complex(*door.at[:2])) * complex(*door.outward[:2]).conjugate(),
            roadmap.places["z"],
        )
        is_outside = local.real > 0
        edges = np.flatnonzero(is_outside[roadmap.edges[:, 0]] != is_outside[roadmap.edges[:, 1]])
        tails, heads = roadmap.edges[edges].T
        share = local.real[tails] / (local.real[tails] - local.real[heads])
        side, rise = (
            values[tails] + share * (values[heads] - values[tails]) for values in (local.imag, heights - door.at[2])
        )
        crosses[edges] = (door.across[0] <= side) & (side <= door.across[1]) & (np.abs(rise) < 1.2 * eye)
    return crosses


class _Stage:
    """One leg on the roadmap. `own` marks the nodes that it is the first to reach, and `door` is the way out."""

    def __init__(
        self, leg: Leg, network: Roadmap, own: Mask, start: int, door: list[int], things: list[tuple], seed: int
    ) -> None:
        self.leg, self.own, self.door, self.things = leg, own, door, things
        self.visits = [thing[0] for thing in things]
        goals = [thing[0] for thing in things if thing[2] == "goal"]
        end = next(iter(door or goals), None)
        targets = np.union1d(np.flatnonzero(own), [start, start if end is None else end, *self.visits])
        self.itinerary = Itinerary(network, targets, start, end, seed)

    def nodes(self) -> list[int]:
        return self.itinerary.nodes() + self.door[1:]


def _see_everything(stages: list[_Stage], witnesses: Witnesses, effort: float, progress: Progress) -> None:
    """Each witness is left to the stage from which it is best seen."""
    owners = np.array([stage.own for stage in stages], np.float32).T
    for turn in itertools.count():
        best = (witnesses.seen_by @ owners).argmax(axis=1)
        for number, stage in enumerate(stages):
            count = len(stage.visits)
            visits = csr_array((np.ones(count, bool), stage.visits, np.arange(count + 1)), (count, len(owners)))
            stage.itinerary.set_witnesses(vstack([witnesses.seen_by[np.flatnonzero(best == number)], visits], "csr"))
            if turn < len(_SLACKS):
                progress(0.3 + 0.7 * (turn + number / len(stages)) / len(_SLACKS), "Shortening the route")
                stage.itinerary.reorder()
                stage.itinerary.improve(round(effort * _TRIES_A_STOP * len(stage.itinerary.stops)), _SLACKS[turn])
        route = np.unique(np.concatenate([stage.nodes() for stage in stages]))
        if turn >= len(_SLACKS) + _MENDING_ROUNDS:
            witnesses.require(needed := witnesses.still_needed(route))
            if not len(needed):
                return
        elif not witnesses.add_unseen(route) and turn >= len(_SLACKS) - 1:
            return
