"""Whether a level hangs together: what nothing makes true, actions that never run, and goals out of reach."""

import itertools
from collections.abc import Iterator

from ..search.reach import Reach
from .model import Action, Level, Literal, conjuncts, literals_in, written
from .shortfalls import Shortfalls
from .syntax import Finding
from .vocabulary import nearest
from .world import Claim

_MOST_FINDINGS = 100


def said(claim: Claim) -> str:
    fact = written(tuple(term.rsplit("?", 1)[0] if term.count("?") > 1 else term for term in claim[0]))
    return fact if claim[1] else f"(not {fact})"


class Checks:
    def __init__(self, level: Level, reach: Reach) -> None:
        self._level, self._reach = level, reach
        self._shortfalls = Shortfalls(level, reach)
        self._made = self._shortfalls.added | {fact[0] for fact in level.facts} | {"="}

    def findings(self) -> list[Finding]:
        """A library of actions is meant to have more than one level needs, so it is not checked."""
        return [] if self._level.is_generated else list(itertools.islice(self._of_actions(), _MOST_FINDINGS))

    def goals_out_of_reach(self) -> list[tuple[Literal, list[Claim]]]:
        """Each with the chain of what it needs in vain, which ends at the cause."""
        lacking = [found for part in conjuncts(self._level.goal) if (found := self._shortfalls.lacking(part, {}))]
        return [(literal, self._shortfalls.chain(claim)) for literal, claim in lacking[:5]]

    def advice(self, claim: Claim) -> str:
        name, *terms = claim[0]
        is_lopsided = len({one.types for one in self._level.predicates.get(name, ())}) == len(terms) == 2
        if claim[1] and is_lopsided and (other := self._shortfalls.could_hold((name, *terms[::-1]))):
            return f" There is {written(other)}; are the arguments the wrong way round?"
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
        lacks = self._shortfalls.of_action(action)
        priced = [term[0] for term in action.costs if isinstance(term, tuple) and self._level.has_costs]
        if priced and (not lacks or all(fact[0] != priced[0] for fact in self._level.values)):
            return f"its cost, {priced[0]}, has no value for the arguments that it could take. Give it one in :init."
        if not lacks:
            return "its preconditions never hold together. Check the order and the types of their arguments."
        chain = self._shortfalls.chain(lacks[0])
        cause = chain[-1]
        if chain.count(cause) > 1:
            return f"{said(lacks[0])} is out of reach, since {said(cause)} needs itself first."
        return (
            f"{said(lacks[0])} is out of "
            f"reach{f', for want of {said(cause)}' * (cause != lacks[0])}.{self.advice(cause)}"
        )
