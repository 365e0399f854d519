"""A ground planning task. A state is an integer with a bit for each fact."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

Test = tuple[int, int]
"""The facts that must hold, and those that must not."""
_MOST_DERIVATIONS = 10_000


def bits_of(mask: int) -> list[int]:
    found = []
    while mask:
        found.append(mask.bit_length() - 1)
        mask ^= 1 << found[-1]
    return found


class Operator(NamedTuple):
    step: tuple[str, ...]
    needs: int
    forbids: int
    adds: int
    deletes: int
    conditional: tuple[tuple[int, int, int, int], ...]
    """Needs, forbids, adds and deletes, for each conditional effect."""
    cost: float
    bias: float = 1
    """What a style multiplies the cost by."""


class Axiom(NamedTuple):
    needs: int
    forbids: int
    derives: int


@dataclass(frozen=True, eq=False)
class Task:
    facts: tuple[tuple[str, ...], ...]
    operators: tuple[Operator, ...]
    axioms: tuple[Axiom, ...]
    given: int
    """The first state, before the axioms."""
    goal: Test | None
    """None if facts that never change rule it out."""

    @cached_property
    def start(self) -> int:
        return self._derive(self.given)

    def state_of(self, facts: frozenset[tuple[str, ...]]) -> int:
        return self._derive(sum(1 << index for index, fact in enumerate(self.facts) if fact in facts))

    def is_goal(self, state: int) -> bool:
        return self.goal is not None and state & self.goal[0] == self.goal[0] and not state & self.goal[1]

    def applicable(self, state: int) -> list[int]:
        watched, by_fact = self._watches
        return [
            index
            for fact in (-1, *bits_of(state & watched))
            for index, needs, forbids in by_fact[fact]
            if state & needs == needs and not state & forbids
        ]

    def apply(self, state: int, operator: Operator) -> int:
        adds, deletes = operator.adds, operator.deletes
        for needs, forbids, added, deleted in operator.conditional:
            if state & needs == needs and not state & forbids:
                adds, deletes = adds | added, deletes | deleted
        state = state & ~deletes | adds
        return self._derive(state) if self.axioms else state

    def with_operators(self, operators: Iterable[Operator]) -> "Task":
        return Task(self.facts, tuple(operators), self.axioms, self.given, self.goal)

    @cached_property
    def derived(self) -> int:
        return sum({axiom.derives for axiom in self.axioms})

    @cached_property
    def _watches(self) -> tuple[int, dict[int, list[tuple[int, int, int]]]]:
        """Each operator is filed under the rarest fact that it needs, or under -1."""
        needed = [bits_of(operator.needs) for operator in self.operators]
        uses = Counter(fact for facts in needed for fact in facts)
        by_fact: dict[int, list[tuple[int, int, int]]] = {-1: []}
        for index, (operator, facts) in enumerate(zip(self.operators, needed, strict=True)):
            rarest = min(facts, key=lambda fact: (self.given >> fact & 1, uses[fact]), default=-1)
            by_fact.setdefault(rarest, []).append((index, operator.needs, operator.forbids))
        return sum(1 << fact for fact in by_fact if fact >= 0), by_fact

    @cached_property
    def _layers(self) -> list[list[Axiom]]:
        layer = {axiom.derives: 0 for axiom in self.axioms}
        uses = [
            (axiom.derives, 1 << fact, gap)
            for axiom in self.axioms
            for gap, mask in enumerate((axiom.needs, axiom.forbids))
            for fact in bits_of(mask & self.derived)
        ]
        while late := [(head, layer[used] + gap) for head, used, gap in uses if layer[head] < layer[used] + gap]:
            for head, least in late:
                layer[head] = max(layer[head], least)
        return [[axiom for axiom in self.axioms if layer[axiom.derives] == n] for n in sorted(set(layer.values()))]

    @cached_property
    def _derivations(self) -> tuple[int, dict[int, int]]:
        """The facts that axioms read, and what has been derived from them so far. Most steps change none of them."""
        return reduce(or_, (axiom.needs | axiom.forbids for axiom in self.axioms), 0) & ~self.derived, {}

    def _derive(self, state: int) -> int:
        read, known = self._derivations
        if state & read not in known:
            if len(known) >= _MOST_DERIVATIONS:
                known.clear()
            known[state & read] = self._with_derived(state & read) & self.derived
        return state & ~self.derived | known[state & read]

    def _with_derived(self, state: int) -> int:
        for layer in self._layers:
            before = -1
            while state != before:
                before = state
                for needs, forbids, derives in layer:
                    if state & needs == needs and not state & forbids:
                        state |= derives
        return state
