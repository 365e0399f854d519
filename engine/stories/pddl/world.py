"""One moment of a level, and the steps from it, worked out from the PDDL itself and not from its grounding."""

import dataclasses
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..timing.clock import CLOCK_ACTIONS, HAPPEN
from ..timing.facts import LOST, a_turn_later, watch_in
from .model import Binding, Condition, Fact, Junction, Level, Literal, RuleCase, bound, conjuncts
from .vocabulary import nearest

Claim = tuple[Fact, bool]
"""A fact, and whether it holds."""


class _Asked:
    """Facts that note which ones were looked up."""

    def __init__(self, known: frozenset[Fact]) -> None:
        self._known = known
        self.facts: set[Fact] = set()

    def __contains__(self, fact: Any) -> bool:
        self.facts.add(fact)
        return fact in self._known


@dataclass(frozen=True, eq=False)
class WorldState:
    level: Level
    facts: frozenset[Fact]

    @cached_property
    def known(self) -> frozenset[Fact]:
        """The facts, and those derived from them."""
        known = self.facts
        for cases in self.level.rule_cases:
            while heads := {case.head for case in cases if case.head not in known and self._follows(case, known)}:
                known |= heads
        return known

    def _follows(self, case: RuleCase, known: frozenset[Fact]) -> bool:
        if case.outcome is None or not case.found <= known or not case.missed.isdisjoint(known):
            asked = _Asked(known)
            case.outcome = self._holds(case.body, case.binding, asked)
            case.found, case.missed = known & asked.facts, frozenset(asked.facts - known)
        return case.outcome

    def holds(self, condition: Condition, binding: Binding) -> bool:
        return self._holds(condition, binding, self.known)

    @property
    def is_won(self) -> bool:
        return self.holds(self.level.goal, {})

    @property
    def is_lost(self) -> bool:
        """The player has been caught, or is too late."""
        return self.level.clock is not None and LOST in self.facts

    def reasons(self, condition: Condition, binding: Binding) -> list[Claim]:
        """What makes a condition true or, if it is false, what it lacks."""
        if isinstance(condition, Literal):
            return [(bound(condition.fact, binding), condition.positive)]
        cases = list(self._cases(condition, binding))
        true = [case for case in cases if self.holds(*case)]
        if condition.every:
            chosen = cases if len(true) == len(cases) else [case for case in cases if case not in true]
            return [claim for case in chosen for claim in self.reasons(*case)]
        return min((self.reasons(*case) for case in true[:1] or cases[:50]), key=len, default=[])

    def unmet_goals(self) -> list[Claim]:
        unmet = [part for part in conjuncts(self.level.goal) if not self.holds(part, {})]
        return [claim for part in unmet for claim in self.reasons(part, {})]

    def misfit(self, step: Fact) -> str | None:
        """Why this is no action of the level at all, if it is not."""
        action = self.level.actions.get(step[0])
        if action is None:
            return f'There is no action "{step[0]}".{nearest(step[0], self.level.actions)}'
        if self.level.clock and step[0] in CLOCK_ACTIONS:
            return "That comes by itself, and is no step of the player's."
        if len(step) - 1 != len(action.parameters):
            return f"Write ({' '.join([step[0], *(parameter.name for parameter in action.parameters)])})."
        for parameter, name in zip(action.parameters, step[1:], strict=True):
            if name not in self.level.objects:
                return f'There is no "{name}".{nearest(name, self.level.objects)}'
            if self.level.objects[name].isdisjoint(parameter.types):
                return f'"{name}" is not of the type {parameter.types[0]}.'
        return "The problem gives no cost for it." if self.level.cost(step) is None else None

    def allows(self, step: Fact) -> bool:
        if self.misfit(step) or self.is_lost:
            return False
        action = self.level.actions[step[0]]
        return self.holds(action.precondition, action.binding(step))

    def needs(self, step: Fact) -> list[Claim]:
        """The reasons of its precondition."""
        action = self.level.actions[step[0]]
        return self.reasons(action.precondition, action.binding(step))

    def effects(self, step: Fact) -> list[tuple[Claim, list[Claim]]]:
        """What a step sets, each with the reasons of its own condition."""
        action, found = self.level.actions[step[0]], []
        for effect in action.effects:
            for binding in self.level.bindings(effect.parameters, action.binding(step)):
                if self.holds(effect.condition, binding):
                    claim = bound(effect.literal.fact, binding), effect.literal.positive
                    found.append((claim, self.reasons(effect.condition, binding)))
        return found

    def after(self, step: Fact) -> "WorldState":
        world, clock = self._with_effects(step), self.level.clock
        if clock is None:
            return world
        world = WorldState(self.level, a_turn_later(clock, step, self.facts, world.facts))
        for event in clock.events.get(watch_in(clock, world.facts).turn, ()):
            if ("scheduled", event) in world.facts:
                world = world._with_effects((HAPPEN, clock.player, event))
        return world

    def _with_effects(self, step: Fact) -> "WorldState":
        return self.changed(claim for claim, _ in self.effects(step))

    def changed(self, claims: Iterable[Claim], new_objects: Mapping[str, str] | None = None) -> "WorldState":
        """Where a fact is both removed and added, it holds. `new_objects` has a type for each name."""
        level, claims = self.level, list(claims)
        if new_objects:
            added = {name: level.supertypes[kind] for name, kind in new_objects.items()}
            level = dataclasses.replace(level, objects={**level.objects, **added})
        removed, made = ({fact for fact, holds in claims if holds == side} for side in (False, True))
        return WorldState(level, self.facts - removed | made)

    def _cases(self, condition: Condition, binding: Binding) -> Iterable[tuple[Condition, Binding]]:
        assert not isinstance(condition, Literal)
        if isinstance(condition, Junction):
            return ((part, binding) for part in condition.parts)
        return ((condition.body, inner) for inner in self.level.bindings(condition.parameters, binding))

    def _holds(self, condition: Condition, binding: Binding, known: Container[Fact]) -> bool:
        if isinstance(condition, Literal):
            fact = bound(condition.fact, binding)
            return (fact[1] == fact[2] if fact[0] == "=" else fact in known) == condition.positive
        return (all if condition.every else any)(self._holds(*case, known) for case in self._cases(condition, binding))
