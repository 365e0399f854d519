"""A module for each room, chosen by weight before any geometry, such that the counts hold."""

import math
import random
from collections import Counter

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from ....errors import NoSolutionError
from ....model.kit import Module
from ....words import plural
from ..domains import Domains
from ..problem import Problem

_RESERVED_TAGS = ("start", "goal", "boss")


def preference(problem: Problem, node: int, module: Module) -> float:
    """The weight, except that a module tagged `start`, `goal` or `boss` goes to the room with that label."""
    wanted = problem.design.rooms[node].roles
    weight = module.weight or 1e-6
    if wanted.intersection(tag.lower() for tag in module.tags):
        return 1000 * weight
    return weight / 20 if set(module.tags).intersection(_RESERVED_TAGS) else weight


def weighted_shuffle(problem: Problem, node: int, modules: list[Module], rng: random.Random) -> list[Module]:
    """A weighted shuffle."""
    return sorted(modules, key=lambda module: -math.log(1 - rng.random()) / preference(problem, node, module))


def choose_modules(problem: Problem, domains: Domains, rng: random.Random) -> list[Module]:
    choices = [weighted_shuffle(problem, node, list(domain), rng) for node, domain in enumerate(domains.of)]
    if not problem.counts:
        return [modules[0] for modules in choices]
    chosen = _meeting_the_least(problem, choices, rng)
    used = Counter(chosen.values())

    def seat(node: int, tried: set[Module]) -> bool:
        """Take a module that is not used up, moving other rooms on if need be."""
        for module in choices[node]:
            if used[module] < problem.counts.get(module, (0, math.inf))[1]:
                chosen[node] = module
                used[module] += 1
                return True
        for module in (module for module in choices[node] if module not in tried):
            tried.add(module)
            if any(seat(other, tried) for other in [other for other in chosen if chosen[other] is module]):
                chosen[node] = module
                return True
        return False

    for node in sorted(
        range(len(choices)), key=lambda node: (-preference(problem, node, choices[node][0]) > -500, rng.random())
    ):
        tried: set[Module] = set()
        if node not in chosen and not seat(node, tried):
            listed = ", ".join(sorted(module.name for module in tried))
            raise NoSolutionError(
                f"The counts leave no module for {problem.design.name(node)}; raise the count of {listed}."
            )
    return [chosen[node] for node in range(len(choices))]


def _meeting_the_least(problem: Problem, choices: list[list[Module]], rng: random.Random) -> dict[int, Module]:
    wanted = [module for module, (least, _) in problem.counts.items() for _ in range(min(least, len(choices) + 1))]
    wanted = wanted[: len(choices) + 1]
    if not wanted:
        return {}
    nodes = rng.sample(range(len(choices)), len(choices))
    fits = {module: [module in choices[node] for node in nodes] for module in set(wanted)}
    seats = maximum_bipartite_matching(csr_array(np.array([fits[module] for module in wanted])), "column")
    if seats.min() < 0:
        module = wanted[seats.argmin()]
        raise NoSolutionError(
            f'Too few rooms can take "{module.name}" {plural(problem.counts[module][0], "time")}; '
            "lower the counts, or add rooms."
        )
    return {nodes[seat]: module for seat, module in zip(seats.tolist(), wanted, strict=True)}
