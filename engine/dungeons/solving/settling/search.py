"""Rooms are stood near their anchors, and then joined. Each failure of a passage undoes a little more around it."""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from ....model.kit import Module
from ....progress import Progress
from ..assignment import Assignment
from ..corridors.chains import Chain
from ..domains import Domains
from ..poses import Piece
from ..problem import Problem
from ..rooms.partial_layout import PartialLayout
from ..rooms.placing import route
from .doorways import DoorChooser, is_chain
from .outset import Anchor, Outset, anchor_at
from .stands import Stands

# After so many failures of one passage: its rooms choose all their doors anew,
_FAILURES_TO_FREE_DOORS = 3
# one of them is stood elsewhere,
_FAILURES_TO_MOVE_A_ROOM = 4
# and so is the room that was most in the way.
_FAILURES_TO_MOVE_AN_OBSTACLE = 7
_MOST_FAILURES = 12
# A room tries the doors of so many stands before it has failed.
_STANDS_TRIED = 60
# In units of the kit: from the rest of the dungeon to a new room that is joined to nothing.
_APART = 6


class Settling:
    """`failures` counts those of each room's passages, to blame one if there is no layout."""

    def __init__(
        self, problem: Problem, domains: Domains, outset: Outset, modules: list[Module], rng: random.Random
    ) -> None:
        self.partial = PartialLayout(problem, modules, rng)
        self.failures = Counter[int]()
        self._problem = problem
        self._design = problem.design
        self._outset = outset
        self._anchors = dict(outset.anchors)
        self._fixed = set(outset.kept.rooms if outset.is_firm else problem.pinned.rooms)
        self._assignment = self.partial.assignment
        self._doors = DoorChooser(self.partial, domains, self._place_of)
        self._stands = Stands(self.partial, domains, self._doors)
        self._edge_failures = Counter[int]()
        self._moves = Counter[int]()
        # An edge does not take out one that has taken it out, or the two would never end.
        self._ripped_by: dict[int, set[int]] = defaultdict(set)

    def run(self, progress: Progress) -> Assignment | None:
        """None if it jams."""
        design, assignment, effort = self._design, self._assignment, self._problem.effort
        if not self._restore():
            return None
        total = len(design.rooms) + len(design.doors)
        while (done := len(assignment.rooms) + len(assignment.chains)) < total:
            progress(done / total, "Placing rooms")
            effort.spend()
            if len(assignment.rooms) < len(design.rooms):
                is_going = self._place(self._next_room())
            else:
                is_going = self._join(self._next_edge())
            if not is_going:
                return None
        kept = self._outset.kept.chains
        assignment.reused = {edge for edge in kept if assignment.chains[edge] == kept[edge]}
        return assignment

    def _restore(self) -> bool:
        """Put in what is kept."""
        kept, assignment = self._outset.kept, self._assignment
        assignment.doors |= kept.doors
        for node, room in kept.rooms.items():
            assignment.rooms[node] = room
            self.partial.space.add(("room", node), room.oriented.shape, room.at)
        for edge, pieces in kept.chains.items():
            if edge in self._problem.pinned.chains:
                self.partial.add_pinned_chain(edge)
            else:
                chain = [(piece, piece.oriented.shape) for piece in pieces]
                self.partial.add_chain(edge, self._design.doors[edge].ends[0], chain)
        return all(self._open_doors(node) for node in kept.rooms)

    def _place_of(self, node: int) -> complex | None:
        if node in self._assignment.rooms:
            return complex(*self._assignment.rooms[node].centre[:2])
        return self._anchors[node].at if node in self._anchors else None

    def _next_room(self) -> int:
        """The dungeon grows from the start, so that each room stands where corridors can reach it."""
        waiting = [node for node in range(len(self._design.rooms)) if node not in self._assignment.rooms]
        return max(waiting, key=lambda node: (len(self.partial.placed_neighbours(node)), node == self._design.start))

    def _next_edge(self) -> int:
        """The one that has failed most, and then the shortest, which has the fewest ways round."""

        def urgency(edge: int) -> tuple[int, float]:
            first, second = (self._assignment.port(edge, node) for node in self._design.doors[edge].ends)
            return -self._edge_failures[edge], math.dist(first.at, second.at)

        return min(
            (edge for edge in range(len(self._design.doors)) if edge not in self._assignment.chains), key=urgency
        )

    def _place(self, node: int) -> bool:
        partial = self.partial
        stands = self._stands.near(node, self._full_anchor(node), self._moves[node])
        for room in itertools.islice(stands, _STANDS_TRIED):
            self._assignment.rooms[node] = room
            partial.space.add(("room", node), room.oriented.shape, room.at)
            if self._set_doors(node):
                partial.switch_module(node, room.oriented.module)
                return self._make_way_for(room)
            partial.remove_room(node)
        self.failures[node] += 1
        self._moves[node] += 1
        # Its neighbours' doors may be what no stand can reach.
        for edge, other in self._design.links[node]:
            if (edge, other) in self._assignment.doors:
                self._doors.failed[edge, other, self._assignment.doors[edge, other]] += 1
                self._set_doors(other)
        return self._moves[node] < _MOST_FAILURES / 2

    def _make_way_for(self, room: Piece) -> bool:
        """A room wins over the corridors that it stands on, and may block the doors that those left by."""
        in_the_way = self.partial.space.obstacles(room.oriented.shape, room.at, ())
        ends = [end for edge in self._rip_up(in_the_way) for end in self._design.doors[edge].ends]
        return all(self._open_doors(end) for end in ends if end in self._assignment.rooms)

    def _full_anchor(self, node: int) -> Anchor:
        """With a height."""
        site, assignment = self._problem.site, self._assignment
        ports = [assignment.port(edge, other) for edge, other in self._design.links[node] if other in assignment.rooms]
        anchor = self._anchors.get(node)
        if anchor is None and ports:
            anchor = Anchor(self._doors.ahead_of(ports[0], node))
        elif anchor is None:
            east = max((room.centre[0] + room.oriented.module.radius for room in assignment.rooms.values()), default=0)
            anchor = Anchor(east + self.partial.modules[node].radius + _APART * self._problem.kit.unit + 0j)
        if node in site.asked:
            return anchor._replace(height=site.ground + site.asked[node] * site.storey)
        height = anchor.height
        if height is None:
            near = [port.at for port in ports] or [room.centre for room in assignment.rooms.values()]
            height = min(near, key=lambda at: abs(complex(*at[:2]) - anchor.at))[2] if near else site.ground
        return anchor._replace(height=site.nearest_floor(height))

    def _open_doors(self, node: int) -> bool:
        """Give a room that stands a door for each passage, at the least loss. False if a pinned one can have none."""
        if self._set_doors(node):
            return True
        self._free_doors(node)
        return self._set_doors(node) or self._take_out(node)

    def _set_doors(self, node: int) -> bool:
        partial, assignment = self.partial, self._assignment
        room = assignment.rooms[node]
        doors = self._doors.choose(node, room)
        if doors is None:
            return False
        assignment.doors |= {(edge, node): door for edge, door in doors.items()}
        partial.remove_caps(node)
        for edge, door in doors.items():
            if edge not in assignment.chains:
                self._rip_up(self._doors.on_doorstep(edge, room.port(door), set()))
                partial.clearances.reserve(edge, doorstep_only=True)
        return partial.add_caps(node)

    def _free_doors(self, node: int) -> None:
        links = self._design.links[node]
        self._rip_up(("chain", edge) for edge, _ in links if edge not in self._problem.pinned.chains)

    def _take_out(self, node: int) -> bool:
        """To be stood again, as near as it can. False for a pinned room."""
        if node in self._fixed:
            return False
        self._anchors.setdefault(node, anchor_at(self._assignment.rooms[node]))
        self._moves[node] += 1
        self.partial.remove_room(node)
        for key in [key for key in self._doors.failed if key[1] == node]:
            del self._doors.failed[key]
        return self._moves[node] <= _MOST_FAILURES

    def _rip_up(self, owners: Iterable[Hashable]) -> list[int]:
        """The corridors among these."""
        edges = [owner[1] for owner in dict.fromkeys(owners) if isinstance(owner, tuple) and is_chain(owner)]
        for edge in edges:
            self.partial.remove_chain(edge)
        return edges

    def _join(self, edge: int) -> bool:
        partial = self.partial
        partial.space.conflicts.clear()
        chain = self._route(edge, set())
        if chain is None:
            self._problem.effort.backtracks += 1
            self._edge_failures[edge] += 1
            self.failures.update(self._design.doors[edge].ends)
            if self._edge_failures[edge] > _MOST_FAILURES:
                return False
            movable = self._assignment.chains.keys() - self._ripped_by[edge]
            chain = self._route(edge, {("chain", other) for other in movable})
        if chain is None:
            return self._loosen(edge)
        crossed = [owner for piece, shape in chain for owner in partial.space.obstacles(shape, piece.at, ())]
        for ripped in self._rip_up(crossed):
            self._ripped_by[ripped].add(edge)
        partial.add_chain(edge, self._design.doors[edge].ends[0], chain)
        return True

    def _route(self, edge: int, ignored: set[Hashable]) -> Chain | None:
        start, end = (self._assignment.port(edge, node) for node in self._design.doors[edge].ends)
        if not self._problem.routers[edge].lattice.may_join(start, end):
            return None
        chain = route(self.partial, edge, start, end, self._edge_failures[edge] // 2, ignored)
        return None if chain == [] and self._problem.wants_corridor(edge) else chain

    def _loosen(self, edge: int) -> bool:
        """After no corridor was found between two doors. False if nothing more can be done."""
        assignment = self._assignment
        ends = self._design.doors[edge].ends
        before = dict(assignment.doors)
        for node in ends:
            self._doors.failed[edge, node, assignment.doors[edge, node]] += 1
        while self._edge_failures[edge] < _FAILURES_TO_MOVE_A_ROOM:
            for node in ends:
                if self._edge_failures[edge] >= _FAILURES_TO_FREE_DOORS:
                    self._free_doors(node)
                if not self._open_doors(node):
                    return False
            if assignment.doors != before:
                return True
            self._edge_failures[edge] += 1
        return self._move_rooms(edge)

    def _move_rooms(self, edge: int) -> bool:
        assignment, pinned = self._assignment, self._fixed
        ends = [node for node in self._design.doors[edge].ends if node not in pinned]
        # A room that was to stay goes only once the other has been tried a few times.
        rooms = sorted(ends, key=lambda node: self._moves[node] + 2.5 * (node not in self._anchors))[:1]
        if self._edge_failures[edge] >= _FAILURES_TO_MOVE_AN_OBSTACLE or not rooms:
            blocking = (owner[1] for owner, _ in self.partial.space.conflicts.most_common() if owner[0] == "room")
            rooms += itertools.islice((node for node in blocking if node not in pinned and node not in ends), 1)
        self._ripped_by[edge].clear()
        for node in self._design.doors[edge].ends if not rooms else ():
            self._free_doors(node)
            self._set_doors(node)
        return all(self._take_out(node) for node in rooms if node in assignment.rooms)
