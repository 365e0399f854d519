"""A layout under construction: rooms go in with their doors, caps and corridors, and can come out again."""

import random
from collections import Counter

from ....arrays import Floats
from ....model.kit import Module
from ..assignment import Assignment
from ..corridors.chains import Chain, reversed_chain
from ..poses import Piece
from ..problem import Problem
from .clearances import DoorClearances
from .module_choice import weighted_shuffle


class PartialLayout:
    """Keeps an `assignment` and the `space` that it fills in step. `modules` has the one planned for each room.

    In the space, shapes are owned by ("room", node), ("caps", node), ("chain", edge) and ("clearance", edge). What is
    pinned is there from the start and never leaves, as ("pinned", node) and ("pinned chain", edge).
    """

    def __init__(
        self, problem: Problem, modules: list[Module], rng: random.Random, places: Floats | None = None
    ) -> None:
        """`places`, (rooms, 3), is the sketch that the rooms follow, if there is one."""
        self.problem = problem
        self.modules = modules
        self.rng = rng
        self.assignment = Assignment()
        self.space = problem.site.new_space()
        self.clearances = DoorClearances(problem, self.assignment, self.space, places)
        self._used = Counter(modules)
        for node, room in problem.pinned.rooms.items():
            self.space.add(("pinned", node), room.oriented.shape, room.at)
        for edge, pieces in problem.pinned.chains.items():
            for piece in pieces:
                self.space.add(("pinned chain", edge), piece.oriented.shape, piece.at)

    def placed_neighbours(self, node: int) -> list[int]:
        rooms = self.assignment.rooms
        return [other for _, other in self.problem.design.links[node] if other in rooms]

    def may_switch(self, node: int, module: Module) -> bool:
        """Whether the counts would hold if this room took the module in place of its planned one."""
        planned = self.modules[node]
        if module is planned:
            return True
        can_be_spared = self._used[planned] > self.problem.min_count(planned)
        return can_be_spared and self._used[module] < self.problem.max_count(module)

    def switch_module(self, node: int, module: Module) -> None:
        self._used[self.modules[node]] -= 1
        self._used[module] += 1
        self.modules[node] = module

    def add_room(self, node: int, room: Piece, doors: dict[int, int]) -> bool:
        """With a connector for each edge.

        False if a spare door has no space for its cap, or a waiting one is walled in. Remove the room then.
        """
        self.assignment.rooms[node] = room
        self.assignment.doors |= {(edge, node): connector for edge, connector in doors.items()}
        self.space.add(("room", node), room.oriented.shape, room.at)
        if not self.add_caps(node):
            return False
        # Doorsteps go first, so that one door's way out does not run across the next door.
        for edge in doors:
            self.clearances.reserve(edge, doorstep_only=True)
        for edge in doors:
            has_way_out = self.clearances.reserve(edge)
            # An edge with both rooms placed is about to be routed, which is the better test.
            is_waiting = any(end not in self.assignment.rooms for end in self.problem.design.doors[edge].ends)
            if is_waiting and not has_way_out:
                return False
        return True

    def add_caps(self, node: int) -> bool:
        """False if there is no space for one. A door that no cap of the kit fits stays open."""
        room = self.assignment.rooms[node]
        used = {self.assignment.doors[edge, node] for edge, _ in self.problem.design.links[node]}
        own = {("room", node), ("pinned", node)}
        self.assignment.caps[node] = {}
        for connector in range(len(room.oriented.ports)):
            if connector in used:
                continue
            caps = {cap.oriented.module: cap for cap in self.problem.poses.caps_for(room.port(connector))}
            # Each doorway draws for itself, so that it keeps its cap through changes elsewhere.
            rng = random.Random(f"{self.problem.design.rooms[node].id} {room.oriented.module.name} {connector}")
            shuffled = (caps[module] for module in weighted_shuffle(self.problem, node, list(caps), rng))
            cap = next((cap for cap in shuffled if self.space.is_free(cap.oriented.shape, cap.at, own)), None)
            if cap:
                self.assignment.caps[node][connector] = cap
                self.space.add(("caps", node), cap.oriented.shape, cap.at)
            elif caps:
                return False
        return True

    def add_chain(self, edge: int, start: int, chain: Chain) -> None:
        """`start` is the node from which the chain runs."""
        if start != self.problem.design.doors[edge].ends[0]:
            chain = reversed_chain(chain)
        self.assignment.chains[edge] = [piece for piece, _ in chain]
        self.clearances.release(edge)
        for piece, shape in chain:
            self.space.add(("chain", edge), shape, piece.at)

    def add_pinned_chain(self, edge: int) -> None:
        self.assignment.chains[edge] = self.problem.pinned.chains[edge]
        self.assignment.reused.add(edge)
        self.clearances.release(edge)

    def remove_chain(self, edge: int) -> None:
        """Its doors wait again."""
        self.assignment.chains.pop(edge, None)
        self.space.remove(("chain", edge))
        self.clearances.reserve(edge)

    def remove_caps(self, node: int) -> None:
        self.assignment.caps.pop(node, None)
        self.space.remove(("caps", node))

    def remove_room(self, node: int) -> None:
        """With its caps and corridors. Its neighbours' doors wait again."""
        self.assignment.rooms.pop(node, None)
        self.space.remove(("room", node))
        self.remove_caps(node)
        for edge, _ in self.problem.design.links[node]:
            self.assignment.doors.pop((edge, node), None)
            self.remove_chain(edge)
