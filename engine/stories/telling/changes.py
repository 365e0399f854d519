"""Changes to a world, in the designer's terms."""

import dataclasses
import re

from ...errors import InputError
from ...json_files import suggestion
from ...words import sentence
from ..boards.casting import Casting
from ..boards.lexicon import means
from ..boards.roles import Pattern, fact_from
from ..boards.tableau import Tableau
from ..pddl.model import ANY_TYPE, Fact, written
from ..pddl.world import Claim, WorldState
from ..rooms.names import pddl_name
from ..timing.clock import LOOKING_TURNS
from ..timing.facts import CLOCK_PREDICATES
from . import mission_changes
from .story import Change

_FORMS = (
    "put THING in PLACE, give THING to WHO, add NAME [as TYPE] to PLACE, remove THING, set (FACT), unset (FACT), "
    f"{mission_changes.FORMS}, "
    "wait, do (ACTION), move to PANEL, replan, back or node NUMBER"
)


class Changes:
    def __init__(self, casting: Casting, world: WorldState) -> None:
        self._roles, self._wording, self._level = casting.roles, casting.wording, world.level
        self._now = Tableau(casting.roles, world)

    def ordered(self, order: str) -> Change:
        if mission_changes.is_mission_order(order):
            change = mission_changes.MissionChanges(self._now.world, self._wording, self._named).ordered(order)
        elif found := re.fullmatch(r"(?:put|move|give) (.+) (?:in|to|at|on|into) (.+)", order):
            change = self.put(self._named(found[1]), self._named(found[2]))
        elif found := re.fullmatch(r"add (.+?)(?: as (\S+))? (?:in|to|at) (.+)", order):
            change = self.add(self._named(found[1]), self._named(found[3]), found[2] or "")
        elif found := re.fullmatch(r"remove (.+)", order):
            change = self.remove(self._named(found[1]))
        elif found := re.fullmatch(r"(un)?set\b ?(\( ?not ?(?=\())?(.+)", order):
            change = self.set(fact_from(found[3]), bool(found[1]) == bool(found[2]))
        else:
            raise InputError(f'"{order[:100]}" is no change; write {_FORMS}.')
        return dataclasses.replace(change, order=order)

    def _named(self, text: str) -> str:
        """By its name in the level, or as the captions have it."""
        if text in self._level.objects:
            return text
        if pddl_name(text) in self._level.objects:
            return pddl_name(text)
        name = pddl_name(text.removeprefix("the ")) or "thing"
        return next((own for own in self._level.objects if name in (own, pddl_name(self._wording.tag(own)))), name)

    def put(self, thing: str, where: str, kind: str = "") -> Change:
        """In a place, or in someone's hands. With `kind`, the thing is new to the level."""
        self._check(where)
        if not kind:
            self._check(thing, f"; or write: add {thing} to {where}")
        if self._roles.kind(thing) == "place" or thing == where:
            raise InputError(f'"{thing}" cannot be put in "{where}"; name an item or a character, and then its place.')
        types = self._level.supertypes[kind] if kind else self._level.objects.get(thing, frozenset())
        is_held = self._roles.kind(where) == "character"
        options = [(one, (where, thing)) for one in self._roles.patterns["holds"] if is_held]
        options += [(one, (thing, where)) for one in self._roles.patterns["at"]]
        facts = [fact for one, pair in options if (fact := self._fitting(one, pair, thing, types))]
        if not facts:
            raise InputError(
                f'No fact of this level puts "{thing}" in "{where}"; set a fact instead, or name one under '
                "[facts] in the board."
            )
        old = self._now.whereabouts(thing)
        new = (
            next((fact for fact in facts if any(fact[0] == was[0] for was in old)), facts[0])
            if not is_held
            else facts[0]
        )
        text = sentence(self._wording.claim((new, True)))
        claims = [*((fact, False) for fact in old), (new, True), *(self._undressed(thing) if new not in old else ())]
        if clock := self._level.clock:
            if any(guard.name == thing for guard in clock.guards):
                # Otherwise the next turn would put them back on their round, and nothing would have changed.
                claims += [(fact, False) for fact in self._now.world.facts if fact[:2] == ("stays", thing)]
                claims.append((("stays", thing, str(LOOKING_TURNS)), True))
                text += f" for {LOOKING_TURNS} turns"
            elif kind and self._roles.kind(thing) == "character":
                text += ", as a bystander who catches nobody"
        return Change(text, tuple(claims), {thing: kind} if kind else {})

    def _undressed(self, thing: str) -> list[Claim]:
        """In a heist, a disguise that is taken away is no longer worn."""
        clock, facts = self._level.clock, self._now.world.facts
        if clock is None or (worn := ("wearing", clock.player, thing)) not in facts:
            return []
        return [(worn, False), *((("off-limits", fact[1]), True) for fact in sorted(facts) if fact[0] == "restricted")]

    def add(self, thing: str, where: str, kind: str = "") -> Change:
        if thing in self._level.objects:
            return self.put(thing, where)
        types = self._level.supertypes
        if kind and kind not in types:
            raise InputError(f'There is no type "{kind}"; {suggestion(kind, types)}')
        named = [own for own in types if own in (thing, thing.rstrip("-_0123456789"))]
        general = sorted(
            (own for own in types if means(own, self._roles.kind(thing))), key=lambda own: -len(types[own])
        )
        return self.put(thing, where, kind or next(iter(named + general), ANY_TYPE))

    def remove(self, thing: str) -> Change:
        """Someone who leaves takes their belongings along."""
        self._check(thing)
        if not (facts := self._now.whereabouts(thing)):
            raise InputError(f'"{thing}" is nowhere at that moment, so it cannot be removed; unset a fact instead.')
        claims = (*((fact, False) for fact in facts), *self._undressed(thing))
        return Change(sentence(f"{self._wording.label(thing)} is gone"), claims)

    def set(self, fact: Fact, holds: bool) -> Change:
        level = self._level
        lengths = {name: len(parameters) for name, parameters in level.predicates.items()}
        known = {*lengths, *level.changing, *(other[0] for other in level.facts)}
        if not fact or fact[0] not in known:
            raise InputError(f"{written(fact)} is no fact of this level; {suggestion(''.join(fact[:1]), known)}")
        if level.clock and fact[0] in CLOCK_PREDICATES:
            raise InputError(f'"{fact[0]}" belongs to the clock; write {mission_changes.FORMS}.')
        if any(rule.head.fact[0] == fact[0] for layer in level.rules for rule in layer):
            raise InputError(f'"{fact[0]}" is derived from other facts; set those instead.')
        if lengths.get(fact[0], len(fact) - 1) != len(fact) - 1:
            raise InputError(f"Write {written((fact[0], *(one.name for one in level.predicates[fact[0]])))}.")
        for name in fact[1:]:
            self._check(name)
        return Change(sentence(self._wording.claim((fact, holds))), ((fact, holds),))

    def _check(self, name: str, more: str = "") -> None:
        if name not in self._level.objects and name != self._roles.hero:
            raise InputError(
                f'There is no "{name}"; {suggestion(name, self._level.objects).rstrip(".")}{more}' + "." * bool(more)
            )

    def _fitting(self, pattern: Pattern, pair: tuple[str, str], thing: str, types: frozenset[str]) -> Fact | None:
        fact = pattern.write(*pair)
        if pattern.read(fact, self._roles.hero) != pair or any(term[0] == "?" for term in fact):
            return None
        declared = zip(self._level.predicates.get(fact[0], ()), fact[1:], strict=False)
        own = (
            (types if name == thing else self._level.objects.get(name, frozenset()), one.types)
            for one, name in declared
        )
        return fact if all(not kinds.isdisjoint(wanted) for kinds, wanted in own) else None
