"""The task without deletions, in which a fact and its negation are separate goods that are only ever gained."""

import math
from collections.abc import Iterable
from heapq import heappop, heappush

from .task import Task, bits_of

FREE = -1
"""The operator of a rule that is no action."""


class Relaxation:
    """Good f is fact f, and good n + f its negation. Each rule gives some goods for some others."""

    def __init__(self, task: Task) -> None:
        self.task, self._count = task, len(task.facts)
        self.always, self.goal = 2 * self._count, 2 * self._count + 1
        self.size = self.goal + 1
        rules = self._relevant([*self._action_rules(), *self._axiom_rules()])
        self.needs = [needs for needs, _, _ in rules]
        self.gives = [gives for _, gives, _ in rules]
        self.operator = [operator for _, _, operator in rules]
        self.users: list[list[int]] = [[] for _ in range(self.size)]
        for rule, needs in enumerate(self.needs):
            for good in needs:
                self.users[good].append(rule)
        self.missing = [len(needs) for needs in self.needs]
        self._wanted = sum(1 << good for good in range(self.always) if self.users[good])
        self._weights = [0 if index == FREE else task.operators[index].bias for index in self.operator]

    def goods(self, state: int) -> list[int]:
        return [self.always, *bits_of((state | ~state << self._count) & self._wanted)]

    def explore(self, state: int) -> tuple[list[float], list[int]]:
        """For each good, the sum of the steps to what it needs, and the rule that gives it soonest.

        This is the fixed point of the paper's value iteration, reached in one sweep by taking the cheapest first.
        """
        users, gives, goal, missing = self.users, self.gives, self.goal, self.missing[:]
        costs, supporters, sums = [math.inf] * self.size, [FREE] * self.size, self._weights[:]
        buckets: dict[float, list[int]] = {0: self.goods(state)}
        levels: list[float] = [0]
        for good in buckets[0]:
            costs[good] = 0
        while levels:
            cost = heappop(levels)
            for good in buckets[cost]:
                if costs[good] < cost:
                    continue
                if good == goal:
                    return costs, supporters
                for rule in users[good]:
                    sums[rule] += cost
                    missing[rule] -= 1
                    if not missing[rule]:
                        total = sums[rule]
                        for given in gives[rule]:
                            if total < costs[given]:
                                costs[given], supporters[given] = total, rule
                                if total in buckets:
                                    buckets[total].append(given)
                                else:
                                    buckets[total] = [given]
                                    heappush(levels, total)
        return costs, supporters

    def value_iteration(self, state: int) -> float:
        """The paper's heuristic. Infinity proves a dead end."""
        return self.explore(state)[0][self.goal]

    def relaxed_plan(self, state: int) -> set[int] | None:
        """The operators that the FF heuristic counts. None proves a dead end."""
        costs, supporters = self.explore(state)
        if costs[self.goal] == math.inf:
            return None
        rules, goods = {FREE}, [self.goal]
        for good in goods:
            if supporters[good] not in rules:
                rules.add(supporters[good])
                goods += self.needs[supporters[good]]
        return {self.operator[rule] for rule in rules if rule != FREE} - {FREE}

    def _goods(self, true: int, false: int) -> list[int]:
        return bits_of(true | false << self._count)

    def _action_rules(self) -> Iterable[tuple[list[int], list[int], int]]:
        for index, one in enumerate(self.task.operators):
            for needs, forbids, adds, deletes in ((0, 0, one.adds, one.deletes), *one.conditional):
                yield self._goods(one.needs | needs, one.forbids | forbids), self._goods(adds, deletes), index
        if self.task.goal is not None:
            yield self._goods(*self.task.goal), [self.goal], FREE

    def _axiom_rules(self) -> Iterable[tuple[list[int], list[int], int]]:
        """A derived fact is false once each of its axioms is blocked."""
        task, circular = self.task, self._circular()
        blocks: dict[int, list[int]] = {fact: [] for fact in bits_of(task.derived)}
        for axiom in task.axioms:
            fact = axiom.derives.bit_length() - 1
            yield self._goods(axiom.needs, axiom.forbids), [fact], FREE
            if not axiom.derives & circular:
                blocks[fact].append(self.size)
                self.size += 1
                yield from (([good], blocks[fact][-1:], FREE) for good in self._goods(axiom.forbids, axiom.needs))
        yield from ((blocked, [self._count + fact], FREE) for fact, blocked in blocks.items())

    def _circular(self) -> int:
        """The derived facts that may rest on themselves, whose negation is therefore taken to be free."""
        circular = self.task.derived
        while (still := sum({axiom.derives for axiom in self.task.axioms if axiom.needs & circular})) != circular:
            circular = still
        return circular

    def _relevant(self, rules: list[tuple[list[int], list[int], int]]) -> list[tuple[list[int], list[int], int]]:
        """Only what leads to the goal."""
        givers: dict[int, list[int]] = {}
        for index, (_, gives, _) in enumerate(rules):
            for good in gives:
                givers.setdefault(good, []).append(index)
        wanted, goods, kept = {self.goal}, [self.goal], set[int]()
        for good in goods:
            for index in givers.get(good, ()):
                if index not in kept:
                    kept.add(index)
                    goods += [needed for needed in rules[index][0] if needed not in wanted]
                    wanted.update(rules[index][0])
        return [
            (needs or [self.always], [good for good in gives if good in wanted], operator)
            for needs, gives, operator in (rules[index] for index in sorted(kept))
        ]
