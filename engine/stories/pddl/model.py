"""A level: a PDDL domain and problem together. Negation has been pushed down to the literals."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..timing.clock import Clock
from ..timing.facts import CLOCK_PREDICATES
from .syntax import Finding, Where

Fact = tuple[str, ...]
"""A predicate and its arguments. An action with its arguments has the same form."""
Binding = Mapping[str, str]
ANY_TYPE = "object"


def written(fact: Fact) -> str:
    return f"({' '.join(fact)})"


def bound(fact: Fact, binding: Binding) -> Fact:
    return (fact[0], *[binding.get(term, term) for term in fact[1:]])


@dataclass(frozen=True)
class Parameter:
    name: str
    types: tuple[str, ...] = (ANY_TYPE,)
    """More than one, for `either`."""


@dataclass(frozen=True)
class Literal:
    fact: Fact
    positive: bool
    where: Where


@dataclass(frozen=True)
class Junction:
    every: bool
    """`and`, or else `or`."""
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class Quantified:
    every: bool
    parameters: tuple[Parameter, ...]
    body: "Condition"


Condition = Literal | Junction | Quantified
TRUE = Junction(True)


def literals_in(condition: Condition) -> Iterator[Literal]:
    if isinstance(condition, Literal):
        yield condition
    else:
        for part in condition.parts if isinstance(condition, Junction) else (condition.body,):
            yield from literals_in(part)


def conjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, Junction) and condition.every:
        return [inner for part in condition.parts for inner in conjuncts(part)]
    return [condition]


@dataclass(frozen=True)
class Effect:
    parameters: tuple[Parameter, ...]
    condition: Condition
    literal: Literal


@dataclass(frozen=True)
class Action:
    name: str
    parameters: tuple[Parameter, ...]
    precondition: Condition
    effects: tuple[Effect, ...]
    costs: tuple[float | Fact, ...]
    where: Where

    def binding(self, step: Fact) -> dict[str, str]:
        return {parameter.name: value for parameter, value in zip(self.parameters, step[1:], strict=True)}


@dataclass(frozen=True)
class Rule:
    """A derived predicate."""

    head: Literal
    parameters: tuple[Parameter, ...]
    body: Condition


@dataclass
class RuleCase:
    """A rule for some objects. It keeps its last outcome, which stands while the facts that it went by are the same."""

    head: Fact
    body: Condition
    binding: Binding
    outcome: bool | None = None
    found: frozenset[Fact] = frozenset()
    missed: frozenset[Fact] = frozenset()


@dataclass(frozen=True)
class Level:
    name: str
    supertypes: Mapping[str, frozenset[str]]
    """For each type, itself and every type above it."""
    objects: Mapping[str, frozenset[str]]
    """For each object, every type that it has."""
    predicates: Mapping[str, tuple[Parameter, ...]]
    actions: Mapping[str, Action]
    rules: tuple[tuple[Rule, ...], ...]
    """In layers: a rule negates only what earlier layers derive."""
    facts: frozenset[Fact]
    goal: Condition
    values: Mapping[Fact, float] = field(default_factory=dict)
    has_costs: bool = False
    findings: tuple[Finding, ...] = ()
    is_generated: bool = False
    """Made from a level of rooms, so that its PDDL is nothing the artist wrote."""
    clock: Clock | None = None
    """What happens after each step, if time passes by itself."""

    @cached_property
    def rule_cases(self) -> list[list["RuleCase"]]:
        """For each layer."""
        return [
            [
                RuleCase(bound(rule.head.fact, one), rule.body, one)
                for rule in layer
                for one in self.bindings(rule.parameters, {})
            ]
            for layer in self.rules
        ]

    @cached_property
    def _members(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    def members(self, types: tuple[str, ...]) -> list[str]:
        if types not in self._members:
            self._members[types] = [name for name, own in self.objects.items() if not own.isdisjoint(types)]
        return self._members[types]

    def bindings(self, parameters: Iterable[Parameter], outer: Binding) -> Iterator[dict[str, str]]:
        choices = [[(one.name, member) for member in self.members(one.types)] for one in parameters]
        return ({**outer, **dict(chosen)} for chosen in itertools.product(*choices))

    @cached_property
    def changing(self) -> frozenset[str]:
        """The predicates that actions, rules or the clock set."""
        effects = {effect.literal.fact[0] for action in self.actions.values() for effect in action.effects}
        effects |= CLOCK_PREDICATES if self.clock else set()
        return frozenset(effects | {rule.head.fact[0] for layer in self.rules for rule in layer})

    def cost(self, step: Fact) -> float | None:
        """None where the problem gives no value for it, which rules the step out."""
        if not self.has_costs:
            return 1
        action = self.actions[step[0]]
        binding = action.binding(step)
        terms = [self.values.get(bound(term, binding)) if isinstance(term, tuple) else term for term in action.costs]
        return None if None in terms else sum(term or 0 for term in terms)


def doors_among(facts: Iterable[Fact]) -> list[tuple[str, str]]:
    """The two rooms of each door, in a level that was written from rooms or from a graph."""
    return [(fact[1], fact[2]) for fact in facts if fact[0] in ("door", "way") and len(fact) == 3]
