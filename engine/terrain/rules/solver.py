"""Finding graphs of regions that meet a world's demands, with clingo."""

from collections import Counter, defaultdict
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import clingo
import numpy as np

from ...errors import OutOfBudget
from ..world import World
from .candidates import Slots, facts
from .counts import chain_quotas, nearest_counts
from .demands import Demands
from .expert import add_constraints, complaint, ground_constraints
from .graph import Region, RegionGraph

# Budgets count work, so that a busy machine gives the same answer.
_CONFLICTS = 8000
_UNDECIDED_ATTEMPTS = 4
_LARGE_WORLD = 40
_MOST_FACTS = 250_000
_FEW = (1, 3)
_GROWTH, _LARGEST_GROWN = (1, 4, 12), 150


def solve(world: World, demands: Demands, generator: np.random.Generator) -> RegionGraph | None:
    """A graph, or None if there is none."""
    return next(graphs(world, demands, generator), None)


def graphs(
    world: World, demands: Demands, generator: np.random.Generator, exhaustive: bool = False
) -> Generator[RegionGraph, None, None]:
    """Graphs of the first attempt that has any. An exhaustive search tries only the widest attempt."""
    wishes = {}
    for name, kind in world.types.items():
        low, high = kind.count or _FEW
        wishes[name] = int(generator.integers(low, high + 1))
    counts = nearest_counts(world, demands, wishes)
    if counts is None:
        return
    unlimited = [name for name in world.types if demands.counts.get(name, (0, None))[1] is None and name != world.root]
    outcomes = []
    # Rules that arithmetic does not cover may need many more of the types that have no count.
    for growth in _GROWTH if unlimited and not exhaustive else _GROWTH[:1]:
        more = counts | {name: growth * counts[name] + growth - 1 for name in unlimited}
        if growth > 1 and sum(more.values()) > _LARGEST_GROWN:
            break
        outcomes.append((yield from _attempts(world, demands, more, generator, exhaustive)))
        if outcomes[-1]:
            return
    if outcomes[0] is None:
        raise OutOfBudget


def _attempts(
    world: World, demands: Demands, counts: dict[str, int], generator: np.random.Generator, exhaustive: bool
) -> Generator[RegionGraph, None, bool | None]:
    """Returns whether there is a graph of about these counts, or None if that is still open."""
    least = {name: demands.least(world, name) for name in world.types}
    most = {name: _most(world, demands, name, counts) for name in world.types}
    exact, free = Slots.of(world, demands, counts, counts, counts), Slots.of(world, demands, least, counts, most)

    choices = [exact, free] if exact != free else [free]
    if sum(counts.values()) > _LARGE_WORLD and not demands.nesting:
        choices.insert(0, replace(exact, quotas=chain_quotas(world, demands, counts, generator)))
    attempts = [(slots, 2 * 4**step) for step in range(7) for slots in choices]
    failures = 0
    settled: list[Slots] = []
    for slots, reach in [(free, free.widest)] if exhaustive else attempts:
        if slots in settled:
            continue
        program = facts(world, demands, slots, reach, generator, even=failures > 0 and bool(slots.quotas))
        if len(program) > _MOST_FACTS or failures == _UNDECIDED_ATTEMPTS:
            break
        found, proven = yield from _models(world, demands, slots, program)
        complete = 2 * reach + 1 >= slots.widest
        if found or (proven and complete and slots is free):
            return found
        settled += [slots] * complete
        failures += not proven
    return None


def _most(world: World, demands: Demands, name: str, counts: Mapping[str, int]) -> int:
    """Where there is no limit, room for what the rules could call for."""
    limit = demands.counts.get(name, (0, None))[1]
    if limit is not None:
        return limit
    if not any(name in kind.contains for kind in world.types.values()):
        return int(name == world.root)
    asked = sum(rule.min * counts[rule.each] for rule in demands.rules if rule.other == name)
    return max(2 * counts[name] + asked, max(counts.values())) + 4


def _models(
    world: World, demands: Demands, slots: Slots, program: list[str]
) -> Generator[RegionGraph, None, tuple[bool, bool]]:
    """Yields graphs; returns whether there was one, and whether the search ran to its end."""
    messages: list[str] = []
    control = clingo.Control(
        ["--heuristic=Domain", "--models=0", f"--solve-limit={_CONFLICTS}"], lambda _, text: messages.append(text)
    )
    control.add("base", [], Path(__file__).with_name("regions.lp").read_text(encoding="utf-8") + "\n".join(program))
    if demands.constraints.strip():
        add_constraints(control, world, demands.constraints)
    try:
        control.ground([("base", [])])
    except RuntimeError:
        raise complaint(messages) from None
    if demands.constraints.strip():
        ground_constraints(control, messages)
    with control.solve(yield_=True) as search:
        for model in search:
            yield _graph(slots, model.symbols(shown=True))
        outcome = search.get()
    return bool(outcome.satisfiable), outcome.exhausted


def _graph(slots: Slots, atoms: Sequence[clingo.Symbol]) -> RegionGraph:
    pairs = defaultdict(list)
    for atom in atoms:
        pairs[atom.name].append(tuple(argument.number for argument in atom.arguments))
    children = defaultdict(list)
    for child, holder in sorted(pairs["parent"], reverse=True):
        children[holder].append(child)
    type_of = {slot: name for name, numbers in slots.numbers.items() for slot in numbers}
    outline_of = {slot: number for number, slot in slots.drawn.items()}

    regions: list[Region] = []
    ids: dict[int, int] = {}
    named: Counter[str] = Counter()
    waiting: list[tuple[int, int | None]] = [(0, None)]
    while waiting:
        slot, parent = waiting.pop()
        ids[slot], kind = len(regions), type_of[slot]
        named[kind] += 1
        regions.append(Region(ids[slot], kind, parent, f"{kind} {named[kind]}", outline_of.get(slot)))
        waiting += [(child, ids[slot]) for child in children[slot]]
    links = sorted((min(ids[a], ids[b]), max(ids[a], ids[b])) for a, b in pairs["road"])
    return RegionGraph(tuple(regions), tuple(links))
