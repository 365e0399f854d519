"""Reading conditions, effects and actions."""

import difflib
import math
from collections.abc import Iterable, Mapping

from .model import TRUE, Action, Condition, Effect, Fact, Junction, Literal, Parameter, Quantified
from .syntax import Form, Word, fault
from .vocabulary import Vocabulary, nearest

Scope = Mapping[str, str]
"""Each variable as written, with a name that no other variable of the formula has."""

_NUMERIC = {"<", ">", "<=", ">=", "increase", "decrease", "assign", "scale-up", "scale-down"}
_LARGEST_COST = 1e9


def number(item: Word | Form) -> float:
    try:
        value = float(item) if isinstance(item, Word) else math.nan
    except ValueError:
        value = math.nan
    if not 0 <= value <= _LARGEST_COST:
        raise fault(item, f"A cost must be a number from 0 to {_LARGEST_COST:,.0f}.")
    return int(value) if value.is_integer() else value


class Formulas:
    def __init__(self, names: Vocabulary, in_domain: bool) -> None:
        self._names, self._in_domain, self._quantified = names, in_domain, 0

    def parameters(
        self, items: Word | Iterable[Word | Form], outer: Scope | None
    ) -> tuple[tuple[Parameter, ...], Scope]:
        """`outer` is None for those of an action or a rule, which keep their names."""
        if isinstance(items, Word):
            raise fault(items, "Variables go in brackets, such as (?who - character).")
        parameters, own = [], {}
        self._quantified += 1
        for name, kinds in self._names.typed_list(items):
            if not name.startswith("?") or name in own:
                raise fault(
                    name, f'"{name}" ' + ("is listed twice." if name in own else 'needs a "?" or a "-" before it.')
                )
            own[str(name)] = str(name) if outer is None else f"{name}?{self._quantified}"
            parameters.append(Parameter(own[name], self._names.known_types(kinds)))
        return tuple(parameters), {**(outer or {}), **own}

    def term(self, form: Form, scope: Scope) -> Fact:
        """A name with arguments."""
        if form.head in _NUMERIC or (form.head == "=" and any(isinstance(item, Form) for item in form)):
            raise fault(form, "Numbers serve only as action costs; count with objects instead.")
        if not form.head or form.head.startswith("?") or any(isinstance(item, Form) for item in form):
            hint = nearest(form.head, ["and", "or", "not", "forall", "exists", "when", "imply"])
            raise fault(form, f'Expected a fact such as (at ?who ?place); is a bracket or an "and" missing?{hint}')
        for name in form[1:]:
            if not name.startswith("?"):
                self._names.check_object(name, self._in_domain)
            elif name not in scope:
                raise fault(name, f"{name} is not a parameter here.{nearest(name, scope) or ' Declare it.'}")
        return (str(form.head), *(scope.get(name, str(name)) for name in form[1:]))

    def literal(self, form: Word | Form, scope: Scope, positive: bool = True) -> Literal:
        form = _bracketed(form)
        if form.head == "not":
            return self.literal(_operands(form, 1)[0], scope, not positive)
        fact = self.term(form, scope)
        self._names.check_predicate(form, fact)
        return Literal(fact, positive, form.where)

    def condition(self, form: Word | Form, scope: Scope, positive: bool = True) -> Condition:
        form = _bracketed(form)
        if not form or form.head in ("and", "or"):
            parts = tuple(self.condition(part, scope, positive) for part in form[1:])
            return Junction((form.head != "or") == positive, parts)
        if form.head == "not":
            return self.condition(_operands(form, 1)[0], scope, not positive)
        if form.head == "imply":
            premise, outcome = _operands(form, 2)
            parts = self.condition(premise, scope, not positive), self.condition(outcome, scope, positive)
            return Junction(not positive, parts)
        if form.head in ("forall", "exists"):
            parameters, inner = self.parameters(_operands(form, 2)[0], scope)
            return Quantified((form.head == "forall") == positive, parameters, self.condition(form[2], inner, positive))
        return self.literal(form, scope, positive)

    def action(self, form: Form) -> Action:
        if len(form) < 2 or not isinstance(form[1], Word) or form[1].startswith(":"):
            raise fault(form, "This action needs a name.")
        fields = self.fields(form[2:], (":parameters", ":precondition", ":effect"))
        parameters, scope = self.parameters(fields.get(":parameters", []), None)
        precondition = self.condition(fields.get(":precondition", Form(form.where)), scope)
        costs: list[float | Fact] = []
        effects = self._effects(fields.get(":effect", Form(form.where)), scope, (), TRUE, costs)
        return Action(str(form[1]), parameters, precondition, tuple(effects), tuple(costs), form.where)

    def fields(self, items: list[Word | Form], known: tuple[str, ...]) -> dict[str, Word | Form]:
        found: dict[str, Word | Form] = {}
        for index in range(0, len(items), 2):
            key = items[index]
            if not isinstance(key, Word) or not key.startswith(":") or index + 1 == len(items):
                raise fault(key, f'Expected {", ".join(known)}, each with one value; is an "and" or a ")" missing?')
            meant = next(iter(difflib.get_close_matches(key[:40], known, 1, 0.75)), None)
            if meant in found:
                raise fault(key, f'{meant} is given twice; join the two with "and".')
            if meant != key:
                self._names.warn(key, f"{key} is not PDDL, and is {f'read as {meant}' if meant else 'ignored'}.")
            if meant:
                found[meant] = items[index + 1]
        return found

    def _effects(
        self, form: Word | Form, scope: Scope, over: tuple[Parameter, ...], when: Condition, costs: list[float | Fact]
    ) -> list[Effect]:
        form = _bracketed(form)
        if not form or form.head == "and":
            return [effect for part in form[1:] for effect in self._effects(part, scope, over, when, costs)]
        if form.head == "forall":
            parameters, inner = self.parameters(_operands(form, 2)[0], scope)
            return self._effects(form[2], inner, over + parameters, when, costs)
        if form.head == "when":
            condition = self.condition(_operands(form, 2)[0], scope)
            return self._effects(
                form[2], scope, over, condition if when is TRUE else Junction(True, (when, condition)), costs
            )
        if form.head == "increase" and _operands(form, 2)[0] in (["total-cost"], "total-cost"):
            if over or when is not TRUE:
                raise fault(form, 'A cost cannot stand inside "when" or "forall"; split the action in two.')
            costs.append(self.term(form[2], scope) if isinstance(form[2], Form) else number(form[2]))
            return []
        if form.head in ("or", "oneof", "exists", "imply", "probabilistic"):
            raise fault(form, f'An effect cannot use "{form.head}"; write an action for each outcome, or use "when".')
        literal = self.literal(form, scope)
        if literal.fact[0] == "=":
            raise fault(form, 'An effect cannot set "=".')
        return [Effect(over, when, literal)]


def _bracketed(item: Word | Form) -> Form:
    if isinstance(item, Word):
        raise fault(item, f'"{item}" stands outside the brackets of a fact; is a bracket misplaced?')
    return item


def _operands(form: Form, count: int) -> list[Word | Form]:
    if len(form) != count + 1:
        wanted = "one part" if count == 1 else "two parts"
        raise fault(form, f'"{form.head}" takes {wanted}, not {len(form) - 1}; is an "and" or a bracket missing?')
    return form[1:]
