"""Derived predicates, from `:derived` and from the older `:axiom`."""

from collections.abc import Mapping

from ...errors import InputError
from .formulas import Formulas
from .model import Action, Junction, Literal, Rule, conjuncts, literals_in
from .syntax import Form, fault
from .vocabulary import Vocabulary


def read_rules(
    forms: list[Form], formulas: Formulas, names: Vocabulary, actions: Mapping[str, Action]
) -> tuple[tuple[Rule, ...], ...]:
    read = [
        _derived(form, formulas, names) if form.head == ":derived" else _axiom(form, formulas, names) for form in forms
    ]
    rules = [rule for rule in read if rule.head.positive]
    set_by_actions = {effect.literal.fact[0]: action for action in actions.values() for effect in action.effects}
    for rule in read:
        name = rule.head.fact[0]
        if name in set_by_actions:
            action = set_by_actions[name].name
            raise InputError(
                f'{rule.head.where}: "{name}" is set both by this rule and by the action {action}; keep one.'
            )
    return _in_layers(rules)


def _derived(form: Form, formulas: Formulas, names: Vocabulary) -> Rule:
    if len(form) != 3 or not isinstance(form[1], Form) or not form[1].head:
        raise fault(form, "Write (:derived (name ?variables) condition).")
    parameters, scope = formulas.parameters(form[1][1:], None)
    fact = (str(form[1].head), *(parameter.name for parameter in parameters))
    names.check_predicate(form, fact)
    return Rule(Literal(fact, True, form.where), parameters, formulas.condition(form[2], scope))


def _axiom(form: Form, formulas: Formulas, names: Vocabulary) -> Rule:
    fields = formulas.fields(form[1:], (":vars", ":context", ":implies"))
    if ":context" not in fields or ":implies" not in fields:
        raise fault(form, "An :axiom needs :context and :implies; better still, write it as :derived.")
    parameters, scope = formulas.parameters(fields.get(":vars", []), None)
    head = formulas.literal(fields[":implies"], scope)
    names.warn(form, f'The :axiom for "{head.fact[0]}" is read as :derived: it holds just while its context does.')
    # Story planners apply an axiom like an action, so its context asks that it has not been applied yet.
    context = conjuncts(formulas.condition(fields[":context"], scope))
    kept = tuple(part for part in context if not (isinstance(part, Literal) and part.fact == head.fact))
    return Rule(head, parameters, Junction(True, kept))


def _in_layers(rules: list[Rule]) -> tuple[tuple[Rule, ...], ...]:
    layer = {rule.head.fact[0]: 0 for rule in rules}
    uses = [(rule.head, used) for rule in rules for used in literals_in(rule.body) if used.fact[0] in layer]
    while late := [
        (head, used) for head, used in uses if layer[head.fact[0]] < layer[used.fact[0]] + (not used.positive)
    ]:
        for head, used in late:
            layer[head.fact[0]] = max(layer[head.fact[0]], layer[used.fact[0]] + (not used.positive))
            if layer[head.fact[0]] > len(layer):
                raise InputError(f'{head.where}: "{head.fact[0]}" is derived from its own negation; break the circle.')
    return tuple(tuple(rule for rule in rules if layer[rule.head.fact[0]] == n) for n in sorted(set(layer.values())))
