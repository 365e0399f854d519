"""A domain and a problem, read into one `Level`."""

import math
from collections import defaultdict
from pathlib import Path

from ...errors import InputError
from .derived import read_rules
from .formulas import Formulas, number
from .model import Action, Condition, Fact, Junction, Level, Literal, Parameter, Quantified, written
from .syntax import Finding, Form, Word, fault, parse, read_source
from .vocabulary import Vocabulary, nearest

_REQUIREMENTS = {
    *(":strips", ":typing", ":negative-preconditions", ":disjunctive-preconditions", ":equality", ":adl"),
    *(":existential-preconditions", ":universal-preconditions", ":quantified-preconditions"),
    *(":conditional-effects", ":derived-predicates", ":action-costs"),
}
_SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived", ":axiom"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"),
}
_MOST_TYPES, _MOST_CASES = 1000, 200_000
Sections = defaultdict[str, list[Form]]


def load_level(domain: Path, problem: Path) -> Level:
    return read_level(read_source(domain), read_source(problem), domain.name, problem.name)


def read_level(domain_text: str, problem_text: str, domain_file: str, problem_file: str) -> Level:
    names = Vocabulary([])
    domain_name, domain = _sections(domain_text, domain_file, "domain", names.findings)
    problem_name, problem = _sections(problem_text, problem_file, "problem", names.findings)
    for wanted in _items(problem, ":domain"):
        if wanted != domain_name:
            names.warn(wanted, f'This problem is for the domain "{wanted}", but {domain_file} defines "{domain_name}".')
    _declare(names, domain, problem)
    in_domain, in_problem = Formulas(names, True), Formulas(names, False)
    actions: dict[str, Action] = {}
    for form in domain[":action"]:
        action = in_domain.action(form)
        if actions.setdefault(action.name, action) is not action:
            raise fault(
                form, f'There is an action "{action.name}" on line {actions[action.name].where.line}; rename one.'
            )
    rules = read_rules(domain[":derived"] + domain[":axiom"], in_domain, names, actions)
    facts, values = _start(problem, in_problem, names, {rule.head.fact[0] for layer in rules for rule in layer})
    if not _items(problem, ":goal"):
        raise fault(problem_name, "The problem has no goal; add (:goal …).")
    goal = Junction(True, tuple(in_problem.condition(form, {}) for form in _items(problem, ":goal")))
    has_costs = _has_costs(problem, names, actions)
    if len(names.parents) > _MOST_TYPES:
        raise InputError(f"{domain_file} has more types than the limit of {_MOST_TYPES:,}.")
    above = names.supertypes()
    objects = {name: frozenset().union(*(above[kind] for kind in kinds)) for name, kinds in names.objects.items()}
    findings = tuple(names.findings)
    level = Level(
        str(problem_name), above, objects, names.predicates, actions, rules, facts, goal, values, has_costs, findings
    )
    _check_quantifiers(level)
    return level


def _sections(text: str, file: str, kind: str, findings: list[Finding]) -> tuple[Word, Sections]:
    items = parse(text, file, findings)
    definitions = [item for item in items if isinstance(item, Form) and item.head == "define" and len(item) > 1]
    headed = [form for form in definitions if isinstance(form[1], Form) and len(form[1]) == 2]
    form = next((form for form in headed if form[1].head == kind and isinstance(form[1][1], Word)), None)
    if form is None:
        advice = "give the domain first, then the problem" if headed else f"it must have (define ({kind} NAME) …)"
        raise InputError(f"{file} is not a PDDL {kind}; {advice}.")
    for stray in [item for item in items if item not in definitions][:1]:
        if isinstance(stray, Form) and stray.where > form.where:
            raise fault(stray, 'This stands after the end of the definition; remove a ")" above it.')
        findings.append(Finding(stray.where, 'Text outside the definition is ignored; begin a comment with ";".'))
    sections: Sections = defaultdict(list)
    for section in form[2:]:
        head = section.head if isinstance(section, Form) else section
        if head in (":durative-action", ":constraints", ":process", ":event"):
            raise fault(section, f"{head} is not supported; use plain actions, with a wait action for timed events.")
        if isinstance(section, Word) or head not in _SECTIONS[kind]:
            advice = nearest(head, _SECTIONS[kind]) if head[:1] == ":" and isinstance(section, Form) else ""
            raise fault(section, f'"{head}" is no section of a {kind}.' + (advice or ' Is there a ")" too many above?'))
        sections[head].append(section)
    return form[1][1], sections


def _items(sections: Sections, name: str) -> list[Word | Form]:
    return [item for form in sections[name] for item in form[1:]]


def _declare(names: Vocabulary, domain: Sections, problem: Sections) -> None:
    for item in _items(domain, ":requirements") + _items(problem, ":requirements"):
        if isinstance(item, Word) and item not in _REQUIREMENTS:
            names.warn(item, f"The requirement {item} is not known, and is ignored.{nearest(item, _REQUIREMENTS)}")
    for form in domain[":types"]:
        names.declare_types(form[1:])
    for form in domain[":constants"] + problem[":objects"]:
        names.declare_objects(form[1:], form.head == ":constants")
    for item in _items(domain, ":predicates"):
        names.declare_predicate(item)


def _start(
    problem: Sections, formulas: Formulas, names: Vocabulary, derived: set[str]
) -> tuple[frozenset[Fact], dict[Fact, float]]:
    facts, values, items = set(), {}, _items(problem, ":init")
    for item in items:
        if isinstance(item, Form) and item.head == "and":
            names.warn(item, ':init lists its facts without "and"; remove it.')
            items += item[1:]
        elif isinstance(item, Form) and item.head == "=" and len(item) == 3 and isinstance(item[1], Form):
            values[formulas.term(item[1], {})] = number(item[2])
        else:
            literal = formulas.literal(item, {})
            if not literal.positive:
                names.warn(item, 'What :init leaves out is false, so "not" is ignored there; remove the fact.')
            elif literal.fact[0] in derived or literal.fact[0] == "=":
                names.warn(item, f"{written(literal.fact)} follows from other facts, and is ignored in :init.")
            else:
                facts.add(literal.fact)
    return frozenset(facts), values


def _has_costs(problem: Sections, names: Vocabulary, actions: dict[str, Action]) -> bool:
    for form in problem[":metric"]:
        if form[1:] in (["minimize", ["total-cost"]], ["minimize", "total-cost"]):
            return True
        names.warn(form, "Only (:metric minimize (total-cost)) is known; each action costs 1.")
    if not problem[":metric"] and any(action.costs for action in actions.values()):
        names.warn(problem[":goal"][0], "Each action costs 1 until you add (:metric minimize (total-cost)).")
    return False


def _check_quantifiers(level: Level) -> None:
    def check(condition: Condition, over: tuple[Parameter, ...]) -> None:
        if isinstance(condition, Quantified):
            check(condition.body, over + condition.parameters)
        elif isinstance(condition, Junction):
            for part in condition.parts:
                check(part, over)
        elif (cases := math.prod(len(level.members(one.types)) for one in over)) > _MOST_CASES:
            limit = f"more than the limit of {_MOST_CASES:,}; give its variables narrower types"
            raise InputError(f"{condition.where}: This is quantified over {cases:,} cases, {limit}.")

    check(level.goal, ())
    for rule in (rule for layer in level.rules for rule in layer):
        check(rule.body, rule.parameters)
    for action in level.actions.values():
        check(action.precondition, ())
        for effect in action.effects:
            parts: tuple[Condition, Literal] = effect.condition, effect.literal
            check(Junction(True, parts), effect.parameters)
