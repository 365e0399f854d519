"""A layout under construction: rooms go in with their doors, caps and corridors, and can come out again."""

import math
import random
from collections import Counter

from ....arrays import Floats
from ....model.kit import Module
from ..corridors.moves import caps_for
from ..corridors.routing import Chain, reversed_chain
from ..poses import Piece
from ..problem import Problem
from ..site import Assignment
from .clearances import DoorClearances
from .module_choice import weighted_shuffle


class PartialLayout:
    """In `space`, things are owned by ("room", node), ("caps", node), ("chain", edge) and ("clearance", edge).

    `places` is the sketch that the rooms follow, if there is one.
    """

    def __init__(
        self, problem: Problem, modules: list[Module], rng: random.Random, places: Floats | None = None
    ) -> None:
        self.problem, self.modules, self.rng = problem, modules, rng
        self.layout, self.space = Assignment(), problem.site.new_space()
        self.clearances = DoorClearances(problem, self.layout, self.space, places)
        self._used = Counter(modules)
        for node, room in problem.pinned.rooms.items():
            self.space.add(("pinned", node), room.oriented.shape, room.at)
        for edge, pieces in problem.pinned.chains.items():
            for piece in pieces:
                self.space.add(("pinned chain", edge), piece.oriented.shape, piece.at)

    def may_switch(self, node: int, module: Module) -> bool:
        """Whether the counts would hold if this room took another module than the one it was cast as."""
        counts, planned = self.problem.counts, self.modules[node]
        spare = self._used[planned] > counts.get(planned, (0, 0))[0]
        return module is planned or (spare and self._used[module] < counts.get(module, (0, math.inf))[1])

    def switch_module(self, node: int, module: Module) -> None:
        self._used[self.modules[node]] -= 1
        self._used[module] += 1
        self.modules[node] = module

    def add_room(self, node: int, room: Piece, doors: dict[int, int]) -> bool:
        """False if a spare door has no space for its cap, or a waiting one is walled in. Remove the room then."""
        self.layout.rooms[node] = room
        self.layout.doors |= {(edge, node): door for edge, door in doors.items()}
        self.space.add(("room", node), room.oriented.shape, room.at)
        if not self.add_caps(node):
            return False
        for edge in doors:
            self.clearances.reserve(edge, deep=False)
        edges, rooms = self.problem.design.doors, self.layout.rooms
        return all(self.clearances.reserve(edge) or rooms.keys() >= set(edges[edge].ends) for edge in doors)

    def add_caps(self, node: int) -> bool:
        room, poses = self.layout.rooms[node], self.problem.poses
        used = {self.layout.doors[edge, node] for edge, _ in self.problem.design.links[node]}
        self.layout.caps[node] = {}
        for door in (door for door in range(len(room.oriented.ports)) if door not in used):
            caps = {cap.oriented.module: cap for cap in caps_for(poses, room.port(door))}
            order = (caps[module] for module in weighted_shuffle(self.problem, node, list(caps), self.rng))
            own = {("room", node), ("pinned", node)}
            cap = next((cap for cap in order if self.space.is_free(cap.oriented.shape, cap.at, own)), None)
            if cap:
                self.layout.caps[node][door] = cap
                self.space.add(("caps", node), cap.oriented.shape, cap.at)
            elif caps:
                return False
        return True

    def add_chain(self, edge: int, start: int, chain: Chain) -> None:
        """`start` is the node from which the chain runs."""
        chain = chain if self.problem.design.doors[edge].ends[0] == start else reversed_chain(chain)
        self.layout.chains[edge] = [piece for piece, _ in chain]
        self.space.remove(("clearance", edge))
        for piece, shape in chain:
            self.space.add(("chain", edge), shape, piece.at)

    def remove_room(self, node: int) -> None:
        self.layout.rooms.pop(node, None)
        self.layout.caps.pop(node, None)
        self.space.remove(("room", node))
        self.space.remove(("caps", node))
        for edge, _ in self.problem.design.links[node]:
            self.layout.doors.pop((edge, node), None)
            self.layout.chains.pop(edge, None)
            self.space.remove(("chain", edge))
            self.clearances.reserve(edge)
