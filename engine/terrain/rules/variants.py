"""One graph for a seed, or several that differ in structure."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from ...errors import NoSolutionError
from ...progress import Progress, silent
from ...words import plural
from ..world import World
from .conflicts import explanation
from .demands import Demands
from .graph import RegionGraph
from .solver import OutOfBudget, graphs, solve

_DRAWS_PER_WORLD = 8
_MODELS_SEARCHED = 5000


def different_graphs(
    world: World, count: int, seed: int, nesting: Mapping[int, int | None], progress: Progress = silent
) -> list[RegionGraph]:
    """No two are isomorphic, and the first does not depend on `count`."""
    found: dict[tuple[int, ...], RegionGraph] = {}
    palette: dict[object, int] = {}
    try:
        for graph in _candidates(world, Demands.of(world, nesting), count, seed, progress):
            found.setdefault(graph.signature(palette) if count > 1 else (), graph)
            progress(len(found) / count, "Solving the rules")
            if len(found) == count:
                return list(found.values())
    except OutOfBudget:
        if not found:
            raise NoSolutionError(
                "No graph was found within the solver's budget; loosen the tightest rules or lower the counts."
            ) from None
    raise NoSolutionError(
        f"Only {plural(len(found), 'different world')} could be found; ask for fewer, or give some counts as ranges."
    )


def _candidates(world: World, demands: Demands, count: int, seed: int, progress: Progress) -> Iterator[RegionGraph]:
    generator = np.random.default_rng([seed, 0])
    for _ in range(_DRAWS_PER_WORLD * count):
        graph = solve(world, demands, generator)
        if graph is None:
            raise NoSolutionError(explanation(world, demands, progress))
        yield graph
    # Chance has missed the rare ones.
    yield from islice(graphs(world, demands, generator, exhaustive=True), _MODELS_SEARCHED)
