"""One graph for a seed, or several that differ in structure."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

import numpy as np

from ...errors import NoSolutionError, OutOfBudget
from ...progress import Progress, silent
from ...words import plural
from ..world import World
from .conflicts import explanation
from .demands import Demands
from .graph import RegionGraph
from .solver import graphs, solve

_DRAWS_PER_WORLD, _DRAWS_FOR_ROOM, _REDRAWN_UP_TO = 8, 20, 200
_MODELS_SEARCHED = 5000


def different_graphs(
    world: World,
    count: int,
    seed: int,
    nesting: Mapping[int, int | None],
    progress: Progress = silent,
    has_room: Callable[[RegionGraph], bool] = bool,
) -> list[RegionGraph]:
    """No two are isomorphic, and the first does not depend on `count`."""
    found: dict[tuple[int, ...], RegionGraph] = {}
    palette: dict[object, int] = {}
    try:
        for graph in _candidates(world, Demands.of(world, nesting), count, seed, progress, has_room):
            found.setdefault(graph.signature(palette) if count > 1 else (), graph)
            progress(len(found) / count, "Solving the rules")
            if len(found) == count:
                return list(found.values())
    except OutOfBudget:
        if not found:
            raise NoSolutionError(
                "No graph was found within the solver's budget; loosen the tightest rules, or give each type a count."
            ) from None
    raise NoSolutionError(
        f"Only {plural(len(found), 'different world')} could be found; ask for fewer, or give some counts as ranges."
    )


def _candidates(
    world: World, demands: Demands, count: int, seed: int, progress: Progress, has_room: Callable[[RegionGraph], bool]
) -> Iterator[RegionGraph]:
    generator = np.random.default_rng([seed, 0])
    for _ in range(_DRAWS_PER_WORLD * count):
        # The rules know nothing of sizes. If no draw has room, the layout will say what is too large.
        for _ in range(_DRAWS_FOR_ROOM):
            graph = solve(world, demands, generator)
            if graph is None:
                raise NoSolutionError(explanation(world, demands, progress))
            progress(0, "Solving the rules")
            if has_room(graph) or len(graph.regions) > _REDRAWN_UP_TO:
                break
        assert graph is not None
        yield graph
    # Chance has missed the rare ones.
    yield from islice(graphs(world, demands, generator, exhaustive=True), _MODELS_SEARCHED)
