"""The search without corridors: Veldhuis's backtracking over arrangements, with propagation after each decision.

The paper's plain search takes the smallest domain next to a placed room, and a whole arrangement at random.
The default also places short loops first, leaves doors open until a neighbour needs one, jumps back to the
room at fault (Prosser's conflict-directed backjumping), and restarts.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ....model.kit import Module
from ....progress import Progress
from ..assignment import Assignment
from ..domains import Domains
from ..poses import Piece
from ..problem import Problem
from .direct_joins import Choice, DirectJoins, Doors
from .loops import loop_order
from .module_choice import choose_modules
from .partial_layout import PartialLayout

# The iterations before a restart. An early mistake can take very long to undo, so a fresh start is often quicker.
_FIRST_CUTOFF = 3000
_CUTOFF_A_ROOM = 100
# The cutoff grows, so that a problem that needs a long search gets one in the end.
_CUTOFF_GROWTH = 1.15


@dataclass
class _Decision:
    """One level of the search's stack."""

    node: int
    choices: Iterator[Choice]
    """Those not yet tried."""
    trail_mark: int
    conflict_set: set[int] = field(default_factory=set)
    """The rooms that have ruled out a choice here."""
    capped: list[int] = field(default_factory=list)
    """The rooms that got their caps through the present choice."""


def backtrack(
    problem: Problem, domains: Domains, rng: random.Random, failures: Counter[int], progress: Progress
) -> Assignment | None:
    """None if every choice has been tried. `failures` counts the dead ends at each room."""
    effort = problem.effort
    is_plain = problem.settings.method == "paper"
    cutoff = math.inf if is_plain else _FIRST_CUTOFF + _CUTOFF_A_ROOM * len(domains.of)
    trail_mark = len(domains.trail)
    while True:
        search = _Search(problem, domains, rng, is_plain)
        try:
            with effort.phase("fitting and colliding"):
                is_solved = search.run(effort.iterations + cutoff, failures, progress)
        finally:
            effort.collisions += search.partial.space.collisions
        if is_solved is not None:
            return search.partial.assignment if is_solved else None
        domains.undo_to(trail_mark)
        effort.restarts += 1
        cutoff *= _CUTOFF_GROWTH


class _Search:
    """From one restart to the next."""

    def __init__(self, problem: Problem, domains: Domains, rng: random.Random, is_plain: bool) -> None:
        self.partial = PartialLayout(problem, choose_modules(problem, domains, rng), rng)
        self._problem = problem
        self._domains = domains
        self._is_plain = is_plain
        self._rooms = self.partial.assignment.rooms
        self._links = problem.design.links
        self._loops = {} if is_plain else loop_order(problem, rng)
        self._joins = DirectJoins(self.partial, domains, self._loops)
        self._used = Counter[Module]()

    def run(self, until: float, failures: Counter[int], progress: Progress) -> bool | None:
        """True when solved, False when exhausted, and None when the iterations reach `until`."""
        effort = self._problem.effort
        conflicts = self.partial.space.conflicts
        stack = [self._next_decision()]
        while effort.iterations < until:
            decision = stack[-1]
            progress(effort.iterations / effort.limit, "Fitting rooms")
            conflicts.clear()
            is_placed = any(self._try(decision, room, doors) for room, doors in decision.choices)
            decision.conflict_set.update(owner[1] for owner in conflicts if owner[0] in ("room", "caps"))
            if not is_placed:
                failures[decision.node] += 1
                effort.backtracks += 1
                self._back_up(stack)
                if not stack:
                    return False
            elif len(self._rooms) < len(self._links):
                stack.append(self._next_decision())
            else:
                self.partial.assignment.chains = {edge: [] for edge in range(len(self._problem.design.doors))}
                return True
        return None

    def _back_up(self, stack: list[_Decision]) -> None:
        """From a dead end to the latest decision that had a part in it; in the plain search, to the latest."""
        dead_end = stack.pop()
        # Besides what it ran into: its neighbours offered the doors, and their neighbours took the others.
        neighbours = self.partial.placed_neighbours(dead_end.node)
        conflict_set = dead_end.conflict_set.union(neighbours)
        conflict_set.update(far for near in neighbours for _, far in self._links[near])
        while stack and not self._is_plain and stack[-1].node not in conflict_set:
            self._undo(stack.pop())
        if stack:
            self._undo(stack[-1])
            stack[-1].conflict_set |= conflict_set

    def _next_decision(self) -> _Decision:
        node = self._next_node()
        choices = self._joins.at_random(node) if self._is_plain else self._joins.best_first(node)
        return _Decision(node, choices, len(self._domains.trail))

    def _next_node(self) -> int:
        """The variable ordering: pinned rooms, then loops, then a room next to a placed one."""
        rooms = self._rooms
        links = self._links
        for node in (*self._problem.pinned.rooms, *self._loops):
            if node not in rooms:
                return node
        waiting = [node for node in range(len(links)) if node not in rooms]
        frontier = [node for node in waiting if any(other in rooms for _, other in links[node])]
        if self._is_plain:
            return min(frontier or waiting, key=self._domains.size)

        # A door that waits is soon built over, so the oldest go first.
        placed_at = {node: index for index, node in enumerate(rooms)}

        def priority(node: int) -> tuple[float, int]:
            waiting_since = min((placed_at.get(other, math.inf) for _, other in links[node]), default=0)
            return waiting_since, self._domains.size(node)

        return min(frontier or waiting, key=priority)

    def _try(self, decision: _Decision, room: Piece, doors: Doors) -> bool:
        """Place the room if it passes every test. Otherwise leave all as it was."""
        problem = self._problem
        node = decision.node
        problem.effort.spend()
        fitted = self._joins.fit(node, room, doors)
        if fitted is None:
            problem.effort.fit_failures += 1
            return False
        space = self.partial.space
        is_pinned = node in problem.pinned.rooms
        if not is_pinned and not (problem.site.allows_room(node, room) and space.is_free(room.oriented.shape, room.at)):
            return False

        self._rooms[node] = room
        self._used[room.oriented.module] += 1
        self.partial.assignment.doors |= fitted
        space.add(("room", node), room.oriented.shape, room.at)
        with problem.effort.phase("propagating"):
            is_consistent = self._counts_can_hold() and self._propagate(node, fitted)
        if not is_consistent:
            # Neither test says which rooms caused its failure, so any may have.
            decision.conflict_set.update(self._rooms)
        elif self._cap_finished_rooms(decision):
            return True
        self._undo(decision)
        return False

    def _counts_can_hold(self) -> bool:
        counts = self._problem.counts.items()
        owed = sum(max(least - self._used[module], 0) for module, (least, _) in counts)
        rooms_left = len(self._links) - len(self._rooms)
        return owed <= rooms_left and all(self._used[module] <= most for module, (_, most) in counts)

    def _propagate(self, node: int, doors: Doors) -> bool:
        connectors: dict[int, dict[int, int]] = {node: {}}
        for (edge, end), connector in doors.items():
            connectors.setdefault(end, {})[edge] = connector
        return all(self._domains.assign(end, self._rooms[end].oriented.module, own) for end, own in connectors.items())

    def _cap_finished_rooms(self, decision: _Decision) -> bool:
        """A room's spare doors are known only once all its neighbours are placed."""
        for node in (decision.node, *self.partial.placed_neighbours(decision.node)):
            if all(other in self._rooms for _, other in self._links[node]):
                decision.capped.append(node)
                if not self.partial.add_caps(node):
                    return False
        return True

    def _undo(self, decision: _Decision) -> None:
        room = self._rooms.pop(decision.node)
        self._used[room.oriented.module] -= 1
        self.partial.space.remove(("room", decision.node))
        while decision.capped:
            self.partial.remove_caps(decision.capped.pop())
        self._domains.undo_to(decision.trail_mark)
