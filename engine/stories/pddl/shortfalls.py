"""Why a fact is out of reach: what it needs in vain, and what that needs, down to the cause."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from ..search.reach import Reach
from .model import Action, Binding, Condition, Fact, Junction, Level, Literal, bound, conjuncts
from .world import Claim

_MOST_BINDINGS, _LONGEST_CHAIN, _MOST_VISITS = 200, 60, 150


def is_roundabout(chain: list[Claim]) -> bool:
    """Whether it ends by going round among facts of one kind, as among rooms that nothing leads into."""
    circle = chain[chain.index(chain[-1]) :]
    return len(circle) > 1 and len({fact[0] for fact, _ in circle}) == 1


class Shortfalls:
    def __init__(self, level: Level, reach: Reach) -> None:
        self._level, self._reach = level, reach
        self._by_name: dict[tuple[str, int], list[Fact]] = defaultdict(list)
        for fact in sorted(reach.may_hold):
            self._by_name[fact[0], len(fact)].append(fact)
        added = (one.literal for action in level.actions.values() for one in action.effects if one.literal.positive)
        self.added = {one.fact[0] for one in (*added, *(rule.head for layer in level.rules for rule in layer))}
        self._known_ways: dict[Claim, list[list[Claim]]] = {}

    def chain(self, claim: Claim) -> list[Claim]:
        """Ends with a claim that no action makes, or with one that is in the chain already."""
        chains = self._chains([claim], {claim})
        first = next(chains)
        return next((chain for chain in itertools.chain([first], chains) if not is_roundabout(chain)), first)

    def of_action(self, action: Action) -> list[Claim]:
        return min(self._lacks(action, conjuncts(action.precondition), {}), key=self._remoteness)

    def could_hold(self, fact: Fact) -> Fact | None:
        """One that matches and is within reach."""
        others = self._by_name[fact[0], len(fact)]
        return next((one for one in others if all(a[0] == "?" or a == b for a, b in zip(fact, one, strict=True))), None)

    def _chains(self, chain: list[Claim], seen: set[Claim]) -> Iterator[list[Claim]]:
        ways = sorted(filter(None, self._ways(chain[-1])), key=self._remoteness)
        if not ways or len(chain) >= _LONGEST_CHAIN or len(seen) > _MOST_VISITS:
            yield chain
            return
        nearest = [way for way in ways if self._remoteness(way)[:2] == self._remoteness(ways[0])[:2]]
        lacks = list(dict.fromkeys(lack for way in nearest for lack in sorted(way, key=self._is_makeable)))
        for lack in lacks:
            if lack not in seen:
                seen.add(lack)
                yield from self._chains([*chain, lack], seen)
        yield from ([*chain, lack] for lack in lacks if lack in chain)

    def _ways(self, claim: Claim) -> list[list[Claim]]:
        """What is lacking, for each way in which an action might make it so."""
        if claim not in self._known_ways:
            self._known_ways[claim] = [
                lacks
                for action in self._level.actions.values()
                for effect in action.effects
                if effect.literal.positive == claim[1]
                and (binding := self._unified(effect.literal.fact, claim[0], {}, action)) is not None
                for lacks in self._lacks(action, conjuncts(action.precondition) + conjuncts(effect.condition), binding)
            ]
        return self._known_ways[claim]

    def _is_makeable(self, claim: Claim) -> bool:
        def may_change(lack: Claim) -> bool:
            return lack[0][0] in (self.added if lack[1] else self._level.changing)

        return any(all(map(may_change, way)) for way in self._ways(claim))

    def _remoteness(self, lacks: list[Claim]) -> tuple[int, bool, int]:
        is_vague = any(term[0] == "?" for fact, _ in lacks for term in fact)
        return sum(not self._is_makeable(lack) for lack in lacks), is_vague, len(lacks)

    def _lacks(self, action: Action, parts: list[Condition], given: Binding) -> list[list[Claim]]:
        """Facts that no action adds bind what they can. Then each of the others gets a turn to bind the rest."""
        facts = [part.fact for part in parts if isinstance(part, Literal) and part.positive and part.fact[0] != "="]
        loose = [fact for fact in facts if fact[0] in self.added]
        fixed = self._joined([given], [fact for fact in facts if fact not in loose], action)
        turns = (self._joined(fixed, loose[first:] + loose[:first], action) for first in range(len(loose) or 1))
        found = (
            tuple(one[1] for part in parts if (one := self.lacking(part, case))) for turn in turns for case in turn
        )
        return [list(lacks) for lacks in sorted(dict.fromkeys(found), key=len)[:12]]

    def _joined(self, bindings: list[Binding], patterns: list[Fact], action: Action) -> list[Binding]:
        """A pattern that nothing matches is passed over."""
        for pattern in patterns:
            facts = self._by_name[pattern[0], len(pattern)]
            tried = (self._unified(pattern, fact, old, action) for old in bindings for fact in facts)
            bindings = list(itertools.islice((more for more in tried if more is not None), _MOST_BINDINGS)) or bindings
        return bindings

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

    def lacking(self, condition: Condition, binding: Binding) -> tuple[Literal, Claim] | None:
        """A literal out of reach that puts the condition out of reach."""
        if isinstance(condition, Literal):
            fact = bound(condition.fact, binding)
            if any(term[0] == "?" for term in fact):
                is_met = not condition.positive or fact[0] == "=" or self.could_hold(fact) is not None
            else:
                is_met = self._reach.allows(fact, condition.positive)
            return None if is_met else (condition, (fact, condition.positive))
        if isinstance(condition, Junction):
            found = [self.lacking(part, binding) for part in condition.parts]
        else:
            cases = itertools.islice(self._level.bindings(condition.parameters, binding), _MOST_BINDINGS + 1)
            found = [self.lacking(condition.body, case) for case in cases]
            found += [None] * (len(found) > _MOST_BINDINGS)
        return next(filter(None, found), None) if condition.every or all(found) else None
