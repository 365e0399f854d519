"""The one adapter to fast-downward.translate: a world in, a ground task out."""

import contextlib
import io
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from fast_downward.translate import build_model, instantiate, normalize, options, pddl, pddl_to_prolog

from ...errors import InputError
from ...progress import Progress, silent
from ..search.task import Axiom, Operator, Task, Test
from ..timing.facts import CLOCK_PREDICATES
from .model import ANY_TYPE, Condition, Fact, Junction, Level, Literal, Parameter, Quantified
from .world import WorldState

MOST_ACTIONS = 150_000
_MOST_ATOMS, _MOST_EFFECTS = 700_000, 2_000_000
_LONGEST_DISJUNCTION = 64
_TOO_LARGE = (
    f"The level is past the limit of {MOST_ACTIONS:,} ground actions and {_MOST_ATOMS:,} steps to find them; "
    "give the actions' parameters narrower types, or use fewer objects."
)


def ground(world: WorldState, progress: Progress = silent) -> Task:
    level = world.level
    conditions = [level.goal, *(rule.body for layer in level.rules for rule in layer)]
    for action in level.actions.values():
        conditions += [action.precondition, *(effect.condition for effect in action.effects)]
    is_wide = max(max(_alternatives(condition)) for condition in conditions) > _LONGEST_DISJUNCTION
    strategy = "axiomatize_disjunctions" if is_wide else "dnf"
    options.set_options(["-", "-", "--keep-no-ops", "--condition-normalization-strategy", strategy])
    # The translator reports its progress by printing.
    with contextlib.redirect_stdout(io.StringIO()):
        task = _Translation(level).task(
            fact for fact in world.facts if not level.clock or fact[0] not in CLOCK_PREDICATES
        )
        normalize.normalize(task)
        model = _model(task, progress)
        _check_size(level, Counter(atom.predicate.name for atom in model if isinstance(atom.predicate, pddl.Action)))
        _, fluents, actions, goal, axioms, _ = instantiate.instantiate(task, model)
    return _task(world, fluents, actions, goal, axioms)


def _check_size(level: Level, counts: Counter[str]) -> None:
    if counts.total() > MOST_ACTIONS:
        raise InputError(_TOO_LARGE)
    effects = {
        name: count
        * sum(
            math.prod(len(level.members(over.types)) for over in one.parameters) for one in level.actions[name].effects
        )
        for name, count in counts.items()
    }
    if sum(effects.values()) > _MOST_EFFECTS:
        worst = level.actions[max(effects, key=effects.__getitem__)]
        raise InputError(
            f"{worst.where}: With {worst.name}, the level is past the limit of {_MOST_EFFECTS:,} ground "
            "effects; give its variables narrower types."
        )


def _alternatives(condition: Condition) -> tuple[int, int]:
    """How many cases its disjunctive normal form has, and how many that of any universal part's negation."""

    def count(part: Condition, negated: bool) -> int:
        if isinstance(part, Literal):
            return 1
        if isinstance(part, Quantified):
            apart.append(count(part.body, part.every))
            return 1 if part.every != negated else apart[-1]
        return (math.prod if part.every != negated else sum)(count(inner, negated) for inner in part.parts)

    apart = [1]
    return count(condition, False), max(apart)


def _model(task: Any, progress: Progress) -> list[Any]:
    """The translator's reachable atoms, with the limit that its own loop lacks."""
    program = pddl_to_prolog.translate(task)
    unifier = build_model.Unifier(build_model.convert_rules(program))
    queue = build_model.Queue(sorted(fact.atom for fact in program.facts))
    while queue:
        atom = queue.pop()
        for rule, position in unifier.unify(atom):
            rule.update_index(atom, position)
            rule.fire(atom, position, queue.push if not isinstance(rule, build_model.ProductRule) else _guarded(queue))
        if queue.num_pushes > _MOST_ATOMS:
            raise InputError(_TOO_LARGE)
        if queue.queue_pos % 4096 == 0:
            progress(queue.queue_pos / len(queue.queue), "Listing the actions")
    return queue.queue


def _guarded(queue: Any) -> Any:
    """One firing of a product can pass the limit many times over."""

    def push(predicate: Any, arguments: Any) -> None:
        if queue.num_pushes > _MOST_ATOMS:
            raise InputError(_TOO_LARGE)
        queue.push(predicate, arguments)

    return push


class _Translation:
    """Each `either` becomes a type, and each object gets a type below all of its own."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._used: dict[str, tuple[str, ...]] = {ANY_TYPE: (ANY_TYPE,)}

    def task(self, facts: Iterable[Fact]) -> Any:
        level, actions, axioms = self._level, [], []
        for action in level.actions.values():
            effects = [
                pddl.Effect(self._typed(one.parameters), self._condition(one.condition), _literal(one.literal))
                for one in action.effects
            ]
            parameters, precondition = self._typed(action.parameters), self._condition(action.precondition)
            actions.append(pddl.Action(action.name, parameters, len(parameters), precondition, effects, None))
        for rule in (rule for layer in level.rules for rule in layer):
            # The translator wants a head of distinct variables.
            head = [pddl.TypedObject(f"?head?{index}", ANY_TYPE) for index in range(len(rule.head.fact) - 1)]
            names = tuple(one.name for one in head)
            body = rule.body if rule.head.fact[1:] == tuple(one.name for one in rule.parameters) else None
            if body is None:
                pairs = zip(names, rule.head.fact[1:], strict=True)
                same = tuple(Literal(("=", *pair), True, rule.head.where) for pair in pairs)
                body = Quantified(False, rule.parameters, Junction(True, (*same, rule.body)))
            else:
                head = self._typed(rule.parameters)
            axioms.append(pddl.Axiom(_predicate(rule.head.fact), head, len(head), self._condition(body)))
        goal, types = self._condition(level.goal), {}
        for kinds in set(level.objects.values()):
            types[kinds] = pddl.Type(" ".join(["", *sorted(kinds)]))
            types[kinds].supertype_names = [name for name, any_of in self._used.items() if not kinds.isdisjoint(any_of)]
        objects = [pddl.TypedObject(name, types[kinds].name) for name, kinds in level.objects.items()]
        start = [pddl.Atom(_predicate(fact), fact[1:]) for fact in sorted(facts)]
        start += [pddl.Atom("=", (name, name)) for name in level.objects]
        return pddl.Task("", "", None, list(types.values()), objects, [], [], start, goal, actions, axioms, False)

    def _typed(self, parameters: Iterable[Parameter]) -> list[Any]:
        self._used |= {"(".join(one.types): one.types for one in parameters}
        return [pddl.TypedObject(one.name, "(".join(one.types)) for one in parameters]

    def _condition(self, condition: Condition) -> Any:
        if isinstance(condition, Literal):
            return _literal(condition)
        if isinstance(condition, Junction):
            junction = pddl.Conjunction if condition.every else pddl.Disjunction
            return junction([self._condition(part) for part in condition.parts]).simplified()
        body = self._condition(condition.body)
        if not all(self._level.members(one.types) for one in condition.parameters):
            return pddl.Truth() if condition.every else pddl.Falsity()
        quantifier = pddl.UniversalCondition if condition.every else pddl.ExistentialCondition
        return quantifier(self._typed(condition.parameters), [body]).simplified()


def _predicate(fact: Fact) -> str:
    """A predicate used with too few arguments is another predicate."""
    return "=" if fact[0] == "=" else f"{fact[0]} {len(fact)}"


def _literal(literal: Literal) -> Any:
    return (pddl.Atom if literal.positive else pddl.NegatedAtom)(_predicate(literal.fact), literal.fact[1:])


def _task(world: WorldState, fluents: Any, actions: Any, goal: Any, axioms: Any) -> Task:
    keys = sorted((atom.predicate, *atom.args) for atom in fluents)
    bits = {key: 1 << index for index, key in enumerate(keys)}
    facts = tuple((key[0].partition(" ")[0], *key[1:]) for key in keys)

    def bit(atom: Any) -> int:
        return bits[(atom.predicate, *atom.args)]

    def test(literals: Iterable[Any]) -> Test:
        masks = [0, 0]
        for literal in literals:
            masks[literal.negated] |= bit(literal)
        return masks[0], masks[1]

    operators = set()
    for action in actions:
        step, needs, outcomes = tuple(action.name[1:-1].split()), test(action.precondition), {(0, 0): [0, 0]}
        for side, effects in enumerate((action.add_effects, action.del_effects)):
            for condition, atom in effects:
                outcomes.setdefault(test(condition), [0, 0])[side] |= bit(atom)
        adds, deletes = outcomes.pop((0, 0))
        conditional = tuple(sorted((*when, added, deleted) for when, (added, deleted) in outcomes.items()))
        cost = world.level.cost(step)
        if cost is not None and not needs[0] & needs[1]:
            operators.add(Operator(step, *needs, adds, deletes, conditional, cost))
    rules = sorted({Axiom(*test(axiom.condition), bit(axiom.effect)) for axiom in axioms})
    start = sum(1 << index for index, fact in enumerate(facts) if fact in world.facts)
    return Task(facts, tuple(sorted(operators)), tuple(rules), start, None if goal is None else test(goal))
