"""Whether a level hangs together: what nothing makes true, actions that never run, and goals out of reach."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ..search.reach import Reach
from .model import Action, Binding, Condition, Fact, Junction, Level, Literal, bound, conjuncts, literals_in, written
from .syntax import Finding
from .vocabulary import nearest
from .world import Claim

_MOST_FINDINGS, _MOST_BINDINGS, _LONGEST_CHAIN = 100, 300, 12


def said(claim: Claim) -> str:
    fact = written(tuple(term.rsplit("?", 1)[0] if term.count("?") > 1 else term for term in claim[0]))
    return fact if claim[1] else f"(not {fact})"


class Checks:
    def __init__(self, level: Level, reach: Reach) -> None:
        self._level, self._reach = level, reach
        self._by_name: dict[tuple[str, int], list[Fact]] = defaultdict(list)
        for fact in sorted(reach.may_hold):
            self._by_name[fact[0], len(fact)].append(fact)
        added = (one.literal for action in level.actions.values() for one in action.effects if one.literal.positive)
        heads = (rule.head for layer in level.rules for rule in layer)
        self._added = {one.fact[0] for one in (*added, *heads)}
        self._made = self._added | {fact[0] for fact in level.facts} | {"="}

    def findings(self) -> list[Finding]:
        """A library of actions is meant to have more than one level needs, so it is not checked."""
        return [] if self._level.is_generated else list(itertools.islice(self._of_actions(), _MOST_FINDINGS))

    def goals_out_of_reach(self) -> list[tuple[Literal, list[Claim]]]:
        """Each with the chain of what it needs in vain, which ends at the cause."""
        lacking = [found for part in conjuncts(self._level.goal) if (found := self._lacks(part, {}))]
        return [(literal, self._chain(claim)) for literal, claim in lacking[:5]]

    def advice(self, claim: Claim) -> str:
        name = claim[0][0]
        return (claim[1] and name not in self._made and nearest(name, self._made)) or (
            f" {'Add it to' if claim[1] else 'Remove it from'} :init, or write an action with that effect."
        )

    def _of_actions(self) -> Iterator[Finding]:
        running, told = {step[0] for step in self._reach.steps}, set()
        for action in self._level.actions.values():
            conditions = [action.precondition, *(effect.condition for effect in action.effects)]
            unmade = [
                one
                for part in conditions
                for one in literals_in(part)
                if one.positive and one.fact[0] not in self._made
            ]
            for one in unmade:
                if (action.name, one.fact[0]) not in told:
                    told.add((action.name, one.fact[0]))
                    outcome = "" if action.name in running else ", so it can never run"
                    message = f"{action.name} needs {said((one.fact, True))}, which nothing makes true{outcome}."
                    yield Finding(one.where, message + self.advice((one.fact, True)))
            if action.name not in running and not unmade:
                yield Finding(action.where, f"{action.name} can never run: {self._obstacle(action)}")

    def _obstacle(self, action: Action) -> str:
        for parameter in action.parameters:
            if not self._level.members(parameter.types):
                return f"there is no {parameter.types[0]} for {parameter.name}. Add one to :objects."
        lacks = self._fewest_lacks(action, {})
        if not lacks:
            return "its preconditions never hold together. Check the order and the types of their arguments."
        chain = self._chain(lacks[0])
        cause = chain[-1]
        if chain.count(cause) > 1:
            return f"{said(lacks[0])} is out of reach, since {said(cause)} needs itself first."
        return (
            f"{said(lacks[0])} is out of "
            f"reach{f', for want of {said(cause)}' * (cause != lacks[0])}.{self.advice(cause)}"
        )

    def _chain(self, claim: Claim) -> list[Claim]:
        """Ends with a claim that no action makes, or with one that is in the chain already."""
        chain = [claim]
        while len(chain) < _LONGEST_CHAIN and chain.count(chain[-1]) == 1:
            ways = [
                self._fewest_lacks(action, binding)
                for action in self._level.actions.values()
                for effect in action.effects
                if effect.literal.positive == chain[-1][1]
                and (binding := self._unified(effect.literal.fact, chain[-1][0], {}, action)) is not None
            ]
            lacks = min(filter(None, ways), key=lambda lacks: self._remoteness(lacks, chain), default=None)
            if lacks is None:
                break
            chain.append(next((lack for lack in lacks if lack not in chain), lacks[0]))
        return chain

    def _remoteness(self, lacks: list[Claim], chain: list[Claim]) -> tuple[int, bool, int]:
        fixed = sum(fact[0] not in self._level.changing for fact, _ in lacks)
        return fixed, not set(lacks).isdisjoint(chain), len(lacks)

    def _fewest_lacks(self, action: Action, given: Binding) -> list[Claim]:
        """Of the bindings that satisfy as much as can be, taking first the facts that no action adds."""
        parts = conjuncts(action.precondition)
        joins = [part for part in parts if isinstance(part, Literal) and part.positive and part.fact[0] != "="]
        bindings = [given]
        for part in sorted(joins, key=lambda part: part.fact[0] in self._added):
            facts = self._by_name[part.fact[0], len(part.fact)]
            grown = (
                more
                for old in bindings
                for fact in facts
                if (more := self._unified(part.fact, fact, old, action)) is not None
            )
            bindings = list(itertools.islice(grown, _MOST_BINDINGS)) or bindings
        options = ([found[1] for part in parts if (found := self._lacks(part, binding))] for binding in bindings)
        return min(options, key=len)

    def _unified(self, pattern: Fact, fact: Fact, binding: Binding, action: Action) -> Binding | None:
        if pattern[0] != fact[0] or len(pattern) != len(fact):
            return None
        found = dict(binding)
        for term, name in zip(pattern[1:], fact[1:], strict=True):
            if name[0] != "?" and (found.setdefault(term, name) if term[0] == "?" else term) != name:
                return None
        fits = (
            not self._level.objects[found[one.name]].isdisjoint(one.types)
            for one in action.parameters
            if one.name in found
        )
        return found if all(fits) else None

    def _lacks(self, condition: Condition, binding: Binding) -> tuple[Literal, Claim] | None:
        """A literal out of reach that puts the condition out of reach."""
        if isinstance(condition, Literal):
            fact = bound(condition.fact, binding)
            if any(term[0] == "?" for term in fact):
                is_met = (
                    not condition.positive
                    or fact[0] == "="
                    or any(
                        all(term[0] == "?" or term == name for term, name in zip(fact, other, strict=True))
                        for other in self._by_name[fact[0], len(fact)]
                    )
                )
            else:
                is_met = self._reach.allows(fact, condition.positive)
            return None if is_met else (condition, (fact, condition.positive))
        if isinstance(condition, Junction):
            found = [self._lacks(part, binding) for part in condition.parts]
        else:
            cases = itertools.islice(self._level.bindings(condition.parameters, binding), _MOST_BINDINGS + 1)
            found = [self._lacks(condition.body, case) for case in cases]
            found += [None] * (len(found) > _MOST_BINDINGS)
        return next(filter(None, found), None) if condition.every or all(found) else None
