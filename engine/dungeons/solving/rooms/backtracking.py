"""Rooms joined door to door: Veldhuis's backtracking over arrangements, with propagation after each decision.

The paper's plain search takes the smallest domain next to a placed room, and a whole arrangement at random.
The default also places short loops first, leaves doors open until a neighbour needs one, jumps back to the
room at fault (Prosser's conflict-directed backjumping), and restarts.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ....model.kit import Module
from ....progress import Progress
from ..domains import Domains, arrangements, members
from ..poses import Piece, mate, plus
from ..problem import Problem
from ..site import Assignment
from .loops import loop_order
from .module_choice import choose_modules, preference, weighted_shuffle
from .partial_layout import PartialLayout

Choice = tuple[Piece, dict[tuple[int, int], int]]
"""A room in place, and the connectors that it commits, by (edge, node)."""


@dataclass
class _Decision:
    node: int
    choices: Iterator[Choice]
    mark: int
    culprits: set[int] = field(default_factory=set)
    capped: list[int] = field(default_factory=list)


def backtrack(
    problem: Problem, domains: Domains, rng: random.Random, failures: Counter, progress: Progress
) -> Assignment | None:
    """None if every choice has been tried. `trouble` counts the dead ends at each room."""
    effort, patience = problem.effort, 3000.0 + 100 * len(domains.of)
    plain = problem.settings.method == "paper"
    while True:
        search = _Search(problem, domains, rng, plain)
        try:
            with effort.phase("fitting and colliding"):
                outcome = search.run(math.inf if plain else effort.iterations + patience, failures, progress)
        finally:
            effort.collisions += search.partial.space.collisions
        if outcome is not None:
            return search.partial.layout if outcome else None
        domains.undo_to(search.start)
        effort.restarts += 1
        patience *= 1.15


class _Search:
    def __init__(self, problem: Problem, domains: Domains, rng: random.Random, plain: bool) -> None:
        self._problem, self._domains, self._rng, self._plain = problem, domains, rng, plain
        self.partial, self.start = (
            PartialLayout(problem, choose_modules(problem, domains, rng), rng),
            len(domains.trail),
        )
        self._rooms, self._links, self._poses = self.partial.layout.rooms, problem.design.links, problem.poses
        self._loops = {} if plain else loop_order(problem, rng)
        self._reach = {
            module: max((math.dist(c.position, module.centre) for c in module.connectors), default=0)
            for module in problem.kit.of_role("room")
        }
        self._stride = 2 * float(np.mean([self._reach[module] for module in self.partial.modules])) or 1.0
        self._used = Counter[Module]()

    def run(self, until: float, failures: Counter, progress: Progress) -> bool | None:
        """True when solved, False when exhausted, and None when it is time to start again."""
        stack, effort = [self._decision()], self._problem.effort
        while effort.iterations < until:
            top = stack[-1]
            progress(effort.iterations / effort.limit, "Fitting rooms")
            self.partial.space.conflicts.clear()
            placed = any(self._try(top, *choice) for choice in top.choices)
            top.culprits.update(owner[1] for owner in self.partial.space.conflicts if owner[0] in ("room", "caps"))
            if placed and len(self._rooms) == len(self._links):
                self.partial.layout.chains = {edge: [] for edge in range(len(self._problem.design.doors))}
                return True
            if placed:
                stack.append(self._decision())
                continue
            failures[top.node] += 1
            effort.backtracks += 1
            stack.pop()
            culprits = top.culprits | self._within_two(top.node)
            while stack and not self._plain and stack[-1].node not in culprits:
                self._take_back(stack.pop())
            if not stack:
                return False
            self._take_back(stack[-1])
            stack[-1].culprits |= culprits
        return None

    def _within_two(self, node: int) -> set[int]:
        near = [other for _, other in self._links[node] if other in self._rooms]
        return {*near, *(far for other in near for _, far in self._links[other])}

    def _decision(self) -> _Decision:
        waiting = [node for node in range(len(self._links)) if node not in self._rooms]
        node = next((node for node in (*self._problem.pinned.rooms, *self._loops) if node not in self._rooms), None)
        if node is None:
            frontier = [node for node in waiting if any(other in self._rooms for _, other in self._links[node])]
            if self._plain:
                node = min(frontier or waiting, key=self._domains.size)
            else:
                # A door that waits is soon built over, so the oldest go first.
                age = {node: place for place, node in enumerate(self._rooms)}
                node = min(
                    frontier or waiting,
                    key=lambda node: (
                        min((age.get(o, math.inf) for _, o in self._links[node]), default=0),
                        self._domains.size(node),
                    ),
                )
        choices = (
            self._arrangements(node)
            if self._plain
            else iter(sorted(self._poses_of(node), key=lambda choice: self._promise(node, choice[0])))
        )
        return _Decision(node, choices, len(self._domains.trail))

    def _poses_of(self, node: int) -> Iterator[Choice]:
        """Each way to stand against one placed neighbour."""
        poses, domains = self._poses, self._domains
        link = next((link for link in self._links[node] if link[1] in self._rooms), None)
        if node in self._problem.pinned.rooms:
            yield self._problem.pinned.rooms[node], {}
        elif link is None:
            east = max((room.at[0] + room.oriented.shape.box[3] for room in self._rooms.values()), default=None)
            for module in domains.of[node]:
                x = 0 if east is None else east + 2 * self._stride - module.box[0, 0]
                yield (
                    Piece(
                        poses.oriented(module, 0), (float(x), 0.0, self._problem.site.ground - float(module.centre[2]))
                    ),
                    {},
                )
        else:
            edge, other = link
            host = self._rooms[other]
            for door in members(domains.of[other][host.oriented.module][domains.slot[edge, other]]):
                port, wanted = host.port(door), mate(poses.kinds[host.oriented.module][door])
                for module, masks in domains.of[node].items():
                    for entry in members(masks[domains.slot[edge, node]]):
                        if poses.kinds[module][entry] == wanted:
                            yield poses.attach(module, entry, port), {(edge, other): door, (edge, node): entry}

    def _arrangements(self, node: int) -> Iterator[Choice]:
        choices, domain = list(self._poses_of(node)), self._domains.of[node]
        self._rng.shuffle(choices)
        order = weighted_shuffle(self._problem, node, list(domain), self._rng)
        for room, doors in sorted(choices, key=lambda choice: order.index(choice[0].oriented.module)):
            masks = domain[room.oriented.module]
            masks = tuple(
                1 << doors[edge, node] if (edge, node) in doors else mask
                for (edge, _), mask in zip(self._links[node], masks, strict=True)
            )
            for connectors in arrangements(masks, self._rng):
                yield (
                    room,
                    doors | {(edge, node): door for (edge, _), door in zip(self._links[node], connectors, strict=True)},
                )

    def _promise(self, node: int, room: Piece) -> float:
        """Lower is tried sooner: the module that was cast, heading for the end of its loop or else for the middle."""
        module, centre = room.oriented.module, plus(room.at, room.oriented.centre)
        cost = self._rng.random()
        if module is not self.partial.modules[node]:
            cost += 1.5 + 0.1 * math.log(1e4 / preference(self._problem, node, module))
        end, steps = self._loops.get(node, (None, 0))
        if end in self._rooms:
            goal = self._rooms[end]
            return cost + 3 * max(
                math.dist(centre, plus(goal.at, goal.oriented.centre)) / self._stride - 0.7 * steps, 0
            )
        return cost + (0.3 if len(self._links) < 60 else -1.0) * math.hypot(*centre) / self._stride

    def _try(self, decision: _Decision, room: Piece, doors: dict[tuple[int, int], int]) -> bool:
        problem, node, module = self._problem, decision.node, room.oriented.module
        problem.effort.spend()
        fitted = self._fitted(node, room, doors)
        if fitted is None:
            problem.effort.fit_failures += 1
            return False
        if node not in problem.pinned.rooms and not (
            problem.site.allows_room(room) and self.partial.space.is_free(room.oriented.shape, room.at)
        ):
            return False
        self._rooms[node] = room
        self._used[module] += 1
        self.partial.layout.doors |= fitted
        self.partial.space.add(("room", node), room.oriented.shape, room.at)
        with problem.effort.phase("propagating"):
            holds = self._counts_can_hold() and all(
                self._domains.fix(
                    end,
                    self._rooms[end].oriented.module,
                    {edge: door for (edge, at), door in fitted.items() if at == end},
                )
                for end in dict.fromkeys([node, *(end for _, end in fitted)])
            )
        if not holds:
            decision.culprits.update(self._rooms)
        for end in [node, *(other for _, other in self._links[node] if other in self._rooms)] if holds else ():
            if holds and all(other in self._rooms for _, other in self._links[end]):
                decision.capped.append(end)
                holds = self.partial.add_caps(end)
        if not holds:
            self._take_back(decision)
        return holds

    def _fitted(self, node: int, room: Piece, doors: dict[tuple[int, int], int]) -> dict[tuple[int, int], int] | None:
        """The fit test: the doors, with those that meet each other placed neighbour."""
        end, steps = self._loops.get(node, (None, 0))
        if steps > 1 and end in self._rooms:
            goal = self._rooms[end]
            most = (
                self._reach[room.oriented.module]
                + self._reach[goal.oriented.module]
                + 2 * (steps - 1) * max(self._reach.values())
            )
            if (
                math.dist(plus(room.at, room.oriented.centre), plus(goal.at, goal.oriented.centre))
                > most + steps * self._poses.kit.fit
            ):
                return None
        for edge, other in self._links[node]:
            if other in self._rooms and (edge, other) not in doors:
                host, domains = self._rooms[other], self._domains
                theirs = members(domains.of[other][host.oriented.module][domains.slot[edge, other]])
                ours = (
                    [doors[edge, node]]
                    if (edge, node) in doors
                    else members(domains.of[node][room.oriented.module][domains.slot[edge, node]])
                )
                ports = [(door, host.port(door)) for door in theirs]
                pair = next(
                    (
                        (a, b)
                        for a in ours
                        for port in [room.port(a)]
                        for b, there in ports
                        if self._poses.joins(port, there)
                    ),
                    None,
                )
                if pair is None:
                    return None
                doors = doors | {(edge, node): pair[0], (edge, other): pair[1]}
        return doors

    def _counts_can_hold(self) -> bool:
        counts = self._problem.counts.items()
        owed = sum(max(least - self._used[module], 0) for module, (least, _) in counts)
        return owed <= len(self._links) - len(self._rooms) and all(
            self._used[module] <= most for module, (_, most) in counts
        )

    def _take_back(self, decision: _Decision) -> None:
        self._used[self._rooms.pop(decision.node).oriented.module] -= 1
        self.partial.space.remove(("room", decision.node))
        while decision.capped:
            self.partial.layout.caps.pop(decision.capped[-1], None)
            self.partial.space.remove(("caps", decision.capped.pop()))
        self._domains.undo_to(decision.mark)
