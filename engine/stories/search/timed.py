"""Search in a level with a clock: weighted A* over what the player has done and where the guards are.

The heuristics know nothing of guards. So they are worked out once for a state, and serve it at every turn.
"""

import itertools
import math
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from ..timing.clock import CLOCK_ACTIONS, HAPPEN, HIDE, THROW, WAIT, Clock, Intruder, Watch
from ..timing.facts import LOST, RECKLESS, Fact, deadline_in, describes_intruder, intruder_in, is_the_clocks, watch_in
from .effort import Budget, SearchOutcome
from .landmarks import LandmarkCut, Landmarks
from .relaxation import Relaxation
from .task import Task, bits_of

_TURN = 10_000
"""The price of a step. A wait is one less, so that of two equal plans, the one that does not pace about wins."""
_CAPTURE = 20 * _TURN
_CAREFUL_STATES = 6000
_GREED = 3
"""The fast search weighs the estimate this many times, once a careful one has used up those states."""


class _Node(NamedTuple):
    state: int
    """Without the guards' rooms."""
    watch: Watch
    parent: "_Node | None" = None
    operator: int = -1
    is_caught: bool = False


def search_timed(
    relaxation: Relaxation,
    clock: Clock,
    facts: frozenset[Fact],
    is_optimal: bool,
    budget: Budget,
    may_be_caught: bool = False,
) -> SearchOutcome:
    """A dead end is proven: every state that could still meet the deadline has been tried.

    With `may_be_caught`, the plan is the one that comes nearest to working.
    """
    if LOST in facts:
        return SearchOutcome("dead end")
    search = _TimedSearch(relaxation, clock, facts, is_optimal, may_be_caught)
    if is_optimal:
        return search.run(1, budget)
    outcome = search.run(1, budget.share(min(_CAREFUL_STATES, budget.states // 2)))
    return search.run(_GREED, budget) if outcome.verdict == "out of budget" else outcome


class _TimedSearch:
    def __init__(
        self, relaxation: Relaxation, clock: Clock, facts: frozenset[Fact], is_optimal: bool, may_be_caught: bool
    ) -> None:
        self._relaxation = relaxation
        self._task = task = relaxation.task
        self._clock = clock
        self._is_reckless = RECKLESS in facts
        self._may_be_caught = may_be_caught
        self._deadline = deadline_in(facts)
        self._last_event = max(clock.events, default=0)
        bits = {fact: 1 << number for number, fact in enumerate(task.facts)}
        self._guard_bits = {fact[1:]: bit for fact, bit in bits.items() if is_the_clocks(clock, fact)}
        self._of_guards = sum(self._guard_bits.values())
        self._of_intruder = sum(bit for fact, bit in bits.items() if describes_intruder(clock, fact))
        self._choices = _useful(task, self._of_intruder)
        self._needs_guards = any(task.operators[index].needs & self._of_guards for index in self._choices)
        self._events = {one.step[-1]: one for one in task.operators if one.step[0] == HAPPEN}
        self._prices = [round(_TURN * one.bias) - (one.step[0] == WAIT) for one in task.operators]
        self._prices = [max(price, 0) for price in self._prices]
        self._turn_cut = LandmarkCut(relaxation, [one.step[0] not in CLOCK_ACTIONS for one in task.operators])
        self._price_cut = LandmarkCut(relaxation, self._prices) if is_optimal else None
        self._start = _Node(task.state_of(facts) & ~self._of_guards, watch_in(clock, facts))
        self._estimates: dict[int, tuple[float, int]] = {}
        self._fewest_turns: dict[int, int] = {}
        self._intruders: dict[int, Intruder] = {}
        self._moves: dict[int, list[tuple[int, int]]] = {}

    def run(self, greed: float, budget: Budget) -> SearchOutcome:
        order = itertools.count()
        queue = [(0.0, 0.0, 0, 0, self._start)]
        best: dict[tuple, tuple[int, int]] = {}
        while queue:
            *_, price, node = heappop(queue)
            if self._task.is_goal(node.state) and self._is_in_time(node.watch.turn):
                return SearchOutcome("solved", _plan_to(node))
            if not self._is_better(node, price, best):
                continue
            if not budget.spend():
                return SearchOutcome("out of budget")
            for following in self._successors(node):
                estimate, turns = self._estimate(following.state)
                if estimate < math.inf and self._may_be_in_time(following, turns):
                    total = price + self._prices[following.operator] + _CAPTURE * following.is_caught
                    heappush(queue, (total + greed * estimate, estimate, next(order), total, following))
        return SearchOutcome("dead end")

    def _is_better(self, node: _Node, price: int, best: dict[tuple, tuple[int, int]]) -> bool:
        """Than all visits so far. Once the last event has come, the turn matters only for the deadline."""
        turn = node.watch.turn
        posts = () if self._is_reckless and not self._needs_guards else node.watch.posts
        key = node.state, posts, min(turn, self._last_event)
        earliest, its_price = best.get(key, (None, 0))
        if earliest is not None and price >= its_price and (self._deadline is None or turn >= earliest):
            return False
        if earliest is None or self._deadline is None or turn <= earliest:
            best[key] = turn, price
        return True

    def _successors(self, node: _Node) -> Iterator[_Node]:
        task, clock = self._task, self._clock
        before = self._intruder(node.state)
        events = [self._events[name] for name in clock.events.get(node.watch.turn + 1, ()) if name in self._events]
        for index, state in self._moves_from(node):
            watch, catcher = clock.tick(node.watch, task.operators[index].step, before, self._intruder(state))
            is_caught = catcher is not None and not self._is_reckless
            if self._may_be_caught or not is_caught:
                for event in events:
                    state = task.apply(state, event) if state & event.needs == event.needs else state
                yield _Node(state, watch, node, index, is_caught)

    def _moves_from(self, node: _Node) -> list[tuple[int, int]]:
        task, state = self._task, node.state
        if self._needs_guards:
            posts = zip(self._clock.guards, node.watch.posts, strict=True)
            state |= sum(self._guard_bits.get((guard.name, post.room), 0) for guard, post in posts)
        if state not in self._moves:
            chosen = (index for index in task.applicable(state) if index in self._choices)
            self._moves[state] = [(one, task.apply(state, task.operators[one]) & ~self._of_guards) for one in chosen]
        return self._moves[state]

    def _intruder(self, state: int) -> Intruder:
        seen = state & self._of_intruder
        if seen not in self._intruders:
            self._intruders[seen] = intruder_in(self._clock, (self._task.facts[bit] for bit in bits_of(seen)))
        return self._intruders[seen]

    def _estimate(self, state: int) -> tuple[float, int]:
        """The price of what is left, and the steps of a relaxed plan, which no lower bound on the turns exceeds."""
        if state not in self._estimates:
            helpful = self._relaxation.relaxed_plan(state)
            if helpful is None:
                self._estimates[state] = math.inf, 0
            elif self._price_cut:
                self._estimates[state] = _lower_bound(self._price_cut, state), len(helpful)
            else:
                self._estimates[state] = sum(self._prices[index] for index in helpful), len(helpful)
        return self._estimates[state]

    def _is_in_time(self, turn: int) -> bool:
        return self._deadline is None or turn <= self._deadline

    def _may_be_in_time(self, node: _Node, estimated_turns: int) -> bool:
        if self._is_in_time(node.watch.turn + estimated_turns):
            return True
        if node.state not in self._fewest_turns:
            self._fewest_turns[node.state] = _lower_bound(self._turn_cut, node.state)
        return self._is_in_time(node.watch.turn + self._fewest_turns[node.state])


def _lower_bound(cut: LandmarkCut, state: int) -> int:
    return (cut.completed(state, Landmarks()) or Landmarks()).price


def _plan_to(node: _Node) -> tuple[int, ...]:
    plan = []
    while node.parent is not None:
        plan.append(node.operator)
        node = node.parent
    return tuple(reversed(plan))


def _useful(task: Task, watched: int) -> set[int]:
    """The player's operators that do more than a wait would, such as taking a thing that something needs."""
    read = watched | sum(task.goal or ())
    for axiom in task.axioms:
        read |= axiom.needs | axiom.forbids
    wanted, unwanted = read, read
    useful: set[int] = set()
    count = -1
    while len(useful) != count:
        count = len(useful)
        for index, one in enumerate(task.operators):
            adds, deletes, conditions = one.adds, one.deletes, 0
            for needs, forbids, added, deleted in one.conditional:
                adds, deletes, conditions = adds | added, deletes | deleted, conditions | needs | forbids
            if one.step[0] in (WAIT, HIDE, THROW) or adds & wanted or deletes & unwanted:
                useful.add(index)
                wanted |= one.needs | conditions
                unwanted |= one.forbids | conditions
    return {index for index in useful if task.operators[index].step[0] not in CLOCK_ACTIONS}
