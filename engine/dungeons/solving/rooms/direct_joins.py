"""The ways for a room to stand door to door with its placed neighbours: the values that backtracking tries."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..domains import Domains
from ..masks import arrangements
from ..poses import UNROTATED, Piece, mate
from .loops import LoopEnd
from .module_choice import preference, weighted_shuffle
from .partial_layout import PartialLayout

Doors = dict[tuple[int, int], int]
"""The connector for each (edge, node)."""
Choice = tuple[Piece, Doors]
"""A room in place, and the connectors that it commits."""

# The value ordering's costs, against noise of up to 1. Distances are in widths of a room.
# This is more than the noise, so that in the same place the planned module always goes first.
_OTHER_MODULE_COST = 1.5
# The other modules go by the logarithm of their preference, measured from one that is higher than any usual.
_RARITY_COST = 0.1
_TOP_PREFERENCE = 1e4
# A loop's rooms seldom lie in a straight line, so each is counted on to cover only this much of the way back.
_LOOP_STEP = 0.7
_LOOP_OVERSHOOT_COST = 3
# A small dungeon is drawn toward the middle, to be compact. A large one would wall itself in, and is pushed out.
_LARGE_FROM = 60
_INWARD_PULL = 0.3
_OUTWARD_PUSH = 1.0
# In widths of a room: the space between separate parts of the graph.
_PART_GAP = 2


class DirectJoins:
    def __init__(self, partial: PartialLayout, domains: Domains, loops: dict[int, LoopEnd | None]) -> None:
        self._problem = partial.problem
        self._poses = partial.problem.poses
        self._links = partial.problem.design.links
        self._rooms = partial.assignment.rooms
        self._planned = partial.modules
        self._rng = partial.rng
        self._domains = domains
        self._loops = loops
        # From the middle of each module to its farthest door.
        self._radii = {
            module: max((math.dist(connector.position, module.centre) for connector in module.connectors), default=0)
            for module in self._problem.kit.of_role("room")
        }
        self._largest_radius = max(self._radii.values())
        self._room_width = 2 * float(np.mean([self._radii[module] for module in self._planned])) or 1.0

    def best_first(self, node: int) -> Iterator[Choice]:
        """Each commits only the doors by which the room is attached."""
        return iter(sorted(self._attachments(node), key=lambda choice: self._cost(node, choice[0])))

    def at_random(self, node: int) -> Iterator[Choice]:
        """Each commits a whole arrangement, as in the paper."""
        domain = self._domains.of[node]
        choices = list(self._attachments(node))
        self._rng.shuffle(choices)
        modules = weighted_shuffle(self._problem, node, list(domain), self._rng)
        choices.sort(key=lambda choice: modules.index(choice[0].oriented.module))
        ends = [(edge, node) for edge, _ in self._links[node]]
        for room, doors in choices:
            masks = tuple(
                1 << doors[end] if end in doors else mask
                for end, mask in zip(ends, domain[room.oriented.module], strict=True)
            )
            for connectors in arrangements(masks, self._rng):
                yield room, doors | dict(zip(ends, connectors, strict=True))

    def fit(self, node: int, room: Piece, doors: Doors) -> Doors | None:
        """The fit test: these doors and those that meet each other placed neighbour, or None if one is not met."""
        end = self._loops.get(node)
        if end and self._is_out_of_reach(room, end):
            return None
        for edge, other in self._links[node]:
            if other not in self._rooms or (edge, other) in doors:
                continue
            if (edge, node) in doors:
                connectors = [doors[edge, node]]
            else:
                connectors = self._domains.connectors(node, room.oriented.module, edge)
            pair = self._meeting_connectors(room, connectors, edge, other)
            if pair is None:
                return None
            doors = doors | {(edge, node): pair[0], (edge, other): pair[1]}
        return doors

    def _meeting_connectors(
        self, room: Piece, connectors: Sequence[int], edge: int, other: int
    ) -> tuple[int, int] | None:
        """One of these connectors, and the neighbour's that it joins."""
        neighbour = self._rooms[other]
        offered = self._domains.connectors(other, neighbour.oriented.module, edge)
        targets = [(theirs, neighbour.port(theirs)) for theirs in offered]
        for ours in connectors:
            port = room.port(ours)
            for theirs, target in targets:
                if self._poses.joins(port, target):
                    return ours, theirs
        return None

    def _is_out_of_reach(self, room: Piece, end: LoopEnd) -> bool:
        """Whether even the largest rooms in a straight line could not close the loop from here."""
        if end.steps <= 1 or end.node not in self._rooms:
            return False
        goal = self._rooms[end.node]
        between = 2 * (end.steps - 1) * self._largest_radius
        reach = self._radii[room.oriented.module] + self._radii[goal.oriented.module] + between
        return math.dist(room.centre, goal.centre) > reach + end.steps * self._poses.kit.fit

    def _attachments(self, node: int) -> Iterator[Choice]:
        if node in self._problem.pinned.rooms:
            return iter([(self._problem.pinned.rooms[node], {})])
        # One neighbour fixes the pose. The fit test sees to the others.
        for edge, other in self._links[node]:
            if other in self._rooms:
                return self._against(node, edge, other)
        return self._apart(node)

    def _against(self, node: int, edge: int, other: int) -> Iterator[Choice]:
        poses = self._poses
        neighbour = self._rooms[other]
        entries = {module: self._domains.connectors(node, module, edge) for module in self._domains.of[node]}
        for door in self._domains.connectors(other, neighbour.oriented.module, edge):
            port = neighbour.port(door)
            wanted = mate(poses.kinds[neighbour.oriented.module][door])
            for module, connectors in entries.items():
                for entry in connectors:
                    if poses.kinds[module][entry] == wanted:
                        yield poses.attach(module, entry, port), {(edge, other): door, (edge, node): entry}

    def _apart(self, node: int) -> Iterator[Choice]:
        """For the first room of a part of the graph: at the origin, or east of all that is placed."""
        east = max((room.at[0] + room.oriented.shape.box[3] for room in self._rooms.values()), default=None)
        for module in self._domains.of[node]:
            x = 0.0 if east is None else float(east + _PART_GAP * self._room_width - module.box[0, 0])
            z = self._problem.site.ground - float(module.centre[2])
            yield Piece(self._poses.oriented(module, UNROTATED), (x, 0.0, z)), {}

    def _cost(self, node: int, room: Piece) -> float:
        """Lower is tried sooner: the planned module, heading for the end of its loop if it is on one."""
        module = room.oriented.module
        cost = self._rng.random()
        if module is not self._planned[node]:
            rarity = math.log(_TOP_PREFERENCE / preference(self._problem, node, module))
            cost += _OTHER_MODULE_COST + _RARITY_COST * rarity
        end = self._loops.get(node)
        if end and end.node in self._rooms:
            distance = math.dist(room.centre, self._rooms[end.node].centre) / self._room_width
            return cost + _LOOP_OVERSHOOT_COST * max(distance - _LOOP_STEP * end.steps, 0)
        pull = _INWARD_PULL if len(self._links) < _LARGE_FROM else -_OUTWARD_PUSH
        return cost + pull * math.hypot(*room.centre) / self._room_width
