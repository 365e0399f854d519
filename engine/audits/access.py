"""Where the player can get with the level's keys and doors, and by what way.

Floors that lead to each other freely become one room of a design, so the proof of keys and locks applies as it is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Ints, Mask
from ..errors import InputError
from ..games.assembly import Actor, Locks
from ..games.moving.graph import NO_BARRIER, Passage, WayGraph
from ..games.moving.tracks import TrackFinder, Trip
from ..games.navigation.navmesh import NO_GATE
from ..games.vocabulary import KEY_KINDS, key_of
from ..model.design import Arc, Design, Door, Room
from ..model.labels import SMALL_KEY, Lock
from ..networks import components, reached_from

NO_ROOM = -1
_MOST_ROOMS = 20_000


class Access:
    """A level's floors as a design.

    is_entered  for each zone, whether the start leads there with every door open
    rooms       for each zone, its room; NO_ROOM for a doorway, and for one that is not entered
    passages    for each door of the design and room before it, the barrier that it opens and from which side
    """

    def __init__(self, graph: WayGraph, start: int) -> None:
        self.graph = graph
        self.start = start
        self.router = TrackFinder(graph)
        self._mobility = graph.mobility
        zones = self._mobility.waypoints.zones
        count = self._mobility.waypoints.zone_count
        edges = np.column_stack([zones[graph.tails], zones[graph.heads], graph.barriers, graph.sides])
        edges = np.unique(edges[(edges[:, 0] != edges[:, 1]) | (edges[:, 2] != NO_BARRIER)], axis=0)
        self.is_entered = reached_from(count, edges[:, 0], edges[:, 1], self._mobility.zones_of(np.array([start])))
        self._edges = edges[self.is_entered[edges[:, 0]]]
        self._gates = np.full(count, NO_GATE)
        self._gates[zones] = self._mobility.waypoints.gates

        free = self._edges[self._edges[:, 2] == NO_BARRIER]
        groups = components(count, free[:, 0], free[:, 1], is_strong=True)
        is_room = self.is_entered & (self._gates == NO_GATE)
        self.rooms = np.full(count, NO_ROOM)
        self.rooms[is_room] = np.unique(groups[is_room], return_inverse=True)[1]
        self.room_count = int(self.rooms.max()) + 1
        if self.room_count > _MOST_ROOMS:
            raise InputError(f"The level has over {_MOST_ROOMS:,} floors with no way back; audit a part at a time.")

        self.passages: dict[tuple[int, int], list[Passage]] = {}
        self._held = self._markers_by_room()
        self._rooms = [self._room(number) for number in range(self.room_count)]
        self._doors: list[Door] = []
        self._add_doors()
        self._keys: dict[int, Actor] = {}
        self._add_keys()
        self.design = Design(tuple(self._rooms), tuple(self._doors), self.rooms_of(np.array([start]))[0])

    def rooms_of(self, stances: Ints) -> list[int]:
        """Without repeats, in their order."""
        return [
            room for room in dict.fromkeys(self.rooms[self._mobility.zones_of(stances)].tolist()) if room != NO_ROOM
        ]

    def waypoints_in(self, rooms: Sequence[int] | set[int]) -> Mask:
        return np.isin(self.rooms, list(rooms))[self._mobility.waypoints.zones]

    def doors_of(self, barrier: int) -> set[int]:
        return {door for (door, _), passages in self.passages.items() if passages[0][0] == barrier}

    def sides_of(self, barrier: int) -> tuple[Ints, Ints]:
        """The waypoints just before a barrier, and those just behind it, along its heading."""
        graph, waypoints = self.graph, self._mobility.waypoints
        if barrier >= len(self._mobility.gates):
            own = np.flatnonzero(graph.barriers == barrier)
            ends = np.array([graph.tails[own], graph.heads[own]])
            before, behind = np.where(graph.sides[own] == 0, ends, ends[::-1])
            return before, behind
        gate = self._mobility.gates[barrier]
        is_in = waypoints.gates == barrier
        first, second = waypoints.pairs
        beside = np.union1d(first[is_in[second]], second[is_in[first]])
        # A door may open on a drop, or be jumped to.
        landings = graph.heads[is_in[graph.tails] | (graph.barriers == barrier)]
        sides = []
        for sign in (-1, 1):
            for near in (beside, landings):
                near = near[waypoints.gates[near] == NO_GATE]
                along, across, _ = gate.local(waypoints.points[near]).T
                is_facing = gate.sides(waypoints.points[near]) == (sign > 0)
                is_facing &= (np.abs(across) < gate.width / 2 + np.abs(along)) | bool(gate.hatch_length)
                if is_facing.any():
                    break
            near = near[is_facing]
            sides.append(
                near[np.argsort(np.linalg.norm(waypoints.points[near] - gate.position, axis=1), kind="stable")]
            )
        return sides[0], sides[1]

    def journey(self, way: Sequence[Arc], ends: Ints) -> list[Trip] | None:
        """Along a way through the design to the first of these stances, fetching only the keys that it needs."""
        wanted = Counter[str]({key: 1 for arc in way for key in arc.needs})
        wanted[SMALL_KEY] = len({arc.door for arc in way if arc.is_locked})
        stops: list[tuple[Ints, list[Passage]]] = []
        opened: list[Passage] = []
        taken: set[Actor] = set()
        for arc in way:
            actor = self._keys.get(arc.head)
            if actor and actor not in taken and wanted[key_of(actor.marker)] > 0:
                wanted[key_of(actor.marker)] -= 1
                taken.add(actor)
                stops.append((self.spots_in(actor, arc.tail), opened))
            opened = opened + self.passages.get((arc.door, arc.tail), [])
        trips: list[Trip] = []
        for stances, passages in (*stops, (ends, opened)):
            trip = self.router.trip(trips[-1].end if trips else self.start, stances, passages)
            if trip is None:
                return None
            trips.append(trip)
        return trips

    def spots_in(self, actor: Actor, room: int) -> Ints:
        spots = self._mobility.spots[actor]
        return spots[self.rooms[self._mobility.zones_of(spots)] == room]

    def _markers_by_room(self) -> dict[int, list[Actor]]:
        """A thing that is touched from two rooms is in the likelier alone, or it would be taken twice."""
        held = defaultdict(list)
        for actor, spots in self._mobility.spots.items():
            for room in self.rooms_of(spots)[: 1 if actor.marker.kind == "key" else None]:
                held[room].append(actor)
        return held

    def _room(self, number: int) -> Room:
        markers = [actor.marker for actor in self._held[number]]
        naming = min(markers, key=lambda one: (one.kind != "start", one.kind != "room"), default=None)
        return Room(
            id=number,
            name=f'around "{naming.name}"' if naming else f"area {number + 1}",
            is_goal=any(one.kind == "goal" for one in markers),
        )

    def _add_keys(self) -> None:
        """Each gets a side room of its own, since a player may walk past it and drop where there is no way back."""
        for room in range(self.room_count):
            for actor in self._held[room]:
                if actor.marker.kind in KEY_KINDS:
                    self._keys[len(self._rooms)] = actor
                    self._add_door((room, len(self._rooms)), (Lock(), Lock()))
                    self._rooms.append(
                        Room(id=len(self._rooms), name=actor.marker.name, things=(key_of(actor.marker),))
                    )

    def _add_doors(self) -> None:
        tails, heads, barriers, _ = self._edges.T
        free = np.column_stack([self.rooms[tails], self.rooms[heads]])[barriers == NO_BARRIER]
        for tail, head in np.unique(free, axis=0).tolist():
            if tail != head and NO_ROOM not in (tail, head):
                self._add_door((tail, head), (Lock(), None))

        passes = {number: set(self._passes(number)) for number in range(len(self.graph.barrier_list))}
        is_chained = {end for own in passes.values() for tail, _, head in own for end in (tail, head) if end < 0}
        exits = {number: self._add_room() for number, own in passes.items() if ~number in is_chained or _is_knot(own)}
        for number, own in passes.items():
            locks = self.graph.barrier_list[number].locks
            if number not in exits:
                self._add_plain_door(number, locks, own)
                continue
            # All who open it pass one door of the design, so that a small key is spent on it only once.
            for lock in dict.fromkeys(locks[side] for _, side, _ in sorted(own)):
                entry = self._add_room()
                for tail in sorted({tail for tail, side, _ in own if locks[side] == lock}):
                    self._add_door((exits[~tail] if tail < 0 else tail, entry), (Lock(), None))
                self.passages[len(self._doors), entry] = [(number, side) for side in (0, 1) if locks[side] == lock]
                self._add_door((entry, exits[number]), (lock, None))
            for head in sorted({head for _, _, head in own if head >= 0}):
                self._add_door((exits[number], head), (Lock(), None))

    def _passes(self, barrier: int) -> Iterator[tuple[int, int, int]]:
        """Each way through it: the room before, the side, and the room after. `~n` is the doorway of barrier n."""
        places = np.where(self._gates == NO_GATE, self.rooms, ~self._gates)
        inside = self._edges[self._gates[self._edges[:, 0]] == barrier]
        for tail, head, _, side in self._edges[self._edges[:, 2] == barrier].tolist():
            within = np.flatnonzero(reached_from(len(places), inside[:, 0], inside[:, 1], np.array([head])))
            for after in set(places[within].tolist()) - {~barrier, places[tail]}:
                yield int(places[tail]), side, after

    def _add_plain_door(self, barrier: int, locks: Locks, passes: set[tuple[int, int, int]]) -> None:
        if not passes:
            return
        tail, side, head = min(passes)
        ends = (tail, head) if side == 0 else (head, tail)
        sides = {side for _, side, _ in passes}
        for side in sides:
            self.passages[len(self._doors), ends[side]] = [(barrier, side)]
        self._add_door(ends, (locks[0] if 0 in sides else None, locks[1] if 1 in sides else None))

    def _add_door(self, ends: tuple[int, int], locks: Locks) -> None:
        self._doors.append(Door(id=str(len(self._doors)), ends=ends, locks=locks))

    def _add_room(self) -> int:
        """One that is no place, but a step in passing a barrier."""
        self._rooms.append(Room(id=len(self._rooms), name="a doorway"))
        return len(self._rooms) - 1


def _is_knot(passes: set[tuple[int, int, int]]) -> bool:
    """Whether a barrier is more than a door between two rooms."""
    ends = {(tail, head) if side == 0 else (head, tail) for tail, side, head in passes}
    return len(ends) > 1 or any(min(pair) < 0 for pair in ends)
