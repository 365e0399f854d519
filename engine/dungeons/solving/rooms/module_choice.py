"""A planned module for each room, drawn by weight before any geometry, such that the counts hold."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from ....errors import NoSolutionError
from ....model.design import Room
from ....model.kit import Module
from ....words import plural
from ..domains import Domains
from ..problem import Problem

_RESERVED_TAGS = ("start", "goal", "boss")
# A room all but surely gets a module that is tagged with its role,
_ROLE_BONUS = 1000
# and other rooms seldom get one with a reserved tag.
_RESERVED_PENALTY = 20
# A design that is being drawn will get more passages, and a room with no door to spare would have to be replaced.
_FULL_PENALTY = 100
# A module of weight 0 is in a domain only when it was asked for, and must still be possible to draw.
_LEAST_WEIGHT = 1e-6


def has_role(room: Room, module: Module) -> bool:
    return not room.roles.isdisjoint(tag.lower() for tag in module.tags)


def preference(problem: Problem, node: int, module: Module) -> float:
    """The weight, except that a module tagged `start`, `goal` or `boss` goes to the room with that label."""
    weight = module.weight or _LEAST_WEIGHT
    if problem.design.scale and len(module.connectors) <= len(problem.design.links[node]):
        weight /= _FULL_PENALTY
    if has_role(problem.design.rooms[node], module):
        return _ROLE_BONUS * weight
    if set(module.tags).intersection(_RESERVED_TAGS):
        return weight / _RESERVED_PENALTY
    return weight


def weighted_shuffle(problem: Problem, node: int, modules: list[Module], rng: random.Random) -> list[Module]:
    """By preference, with an exponential key for each module (Efraimidis and Spirakis, 2006)."""
    return sorted(modules, key=lambda module: -math.log(1 - rng.random()) / preference(problem, node, module))


def choose_modules(
    problem: Problem, domains: Domains, rng: random.Random, settled: Mapping[int, Module] | None = None
) -> list[Module]:
    """The `settled` rooms have theirs already."""
    choices = [weighted_shuffle(problem, node, list(domain), rng) for node, domain in enumerate(domains.of)]
    for node, module in (settled or {}).items():
        choices[node] = [module]
    if not problem.counts:
        return [modules[0] for modules in choices]
    chosen = _meet_min_counts(problem, choices, rng)
    used = Counter(chosen.values())

    def augment(node: int, tried: set[Module]) -> bool:
        """Take a module that is not used up, or one whose room can move on to another: an augmenting path."""
        for module in choices[node]:
            if used[module] < problem.max_count(module):
                chosen[node] = module
                used[module] += 1
                return True
        for module in choices[node]:
            if module in tried:
                continue
            tried.add(module)
            holders = [other for other in chosen if chosen[other] is module]
            if any(augment(other, tried) for other in holders):
                chosen[node] = module
                return True
        return False

    def turn_to_choose(node: int) -> tuple[bool, float]:
        """Rooms whose first choice has their role go first, before another room uses it up."""
        is_ordinary = preference(problem, node, choices[node][0]) < _ROLE_BONUS / 2
        return is_ordinary, rng.random()

    for node in sorted(range(len(choices)), key=turn_to_choose):
        tried: set[Module] = set()
        if node not in chosen and not augment(node, tried):
            listed = ", ".join(sorted(module.name for module in tried))
            raise NoSolutionError(
                f"The counts leave no module for {problem.design.name(node)}; raise the count of {listed}."
            )
    return [chosen[node] for node in range(len(choices))]


def _meet_min_counts(problem: Problem, choices: list[list[Module]], rng: random.Random) -> dict[int, Module]:
    """A room for each copy of a module that must appear, by bipartite matching."""
    every_copy = (module for module, (least, _) in problem.counts.items() for _ in range(least))
    # One copy more than there are rooms is enough to fail, however large a count is.
    copies = list(itertools.islice(every_copy, len(choices) + 1))
    if not copies:
        return {}
    nodes = rng.sample(range(len(choices)), len(choices))
    fits = {module: [module in choices[node] for node in nodes] for module in set(copies)}
    columns = maximum_bipartite_matching(csr_array(np.array([fits[module] for module in copies])), "column")
    if columns.min() < 0:
        module = copies[columns.argmin()]
        raise NoSolutionError(
            f'"{module.name}" must appear {plural(problem.min_count(module), "time")}, but too few rooms can use it; '
            "lower the counts, or add rooms."
        )
    return {nodes[column]: module for column, module in zip(columns.tolist(), copies, strict=True)}
