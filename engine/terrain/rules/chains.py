"""A world's rules as linear inequalities over chains of types from the root, such as sea, island, city.

Each chain has an unknown: how many regions end it. Every graph meets the inequalities; the converse is left to clingo.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from ..world import MAX_REGIONS, World
from .demands import Demands

_MOST_CHAINS = 1500
Chain = tuple[str, ...]
Row = list[tuple[float, list[Hashable]]]
"""Factors, each with the unknowns that it multiplies. The sum must not be negative."""


def chains_of(world: World, repeats: int = 1) -> list[Chain] | None:
    """None if there are too many. A type within itself also gives None, unless `repeats` allows it a few times."""
    chains: list[Chain] = [(world.root,)]
    for chain in chains:
        inner = [name for name in world.types[chain[-1]].contains if chain.count(name) < repeats]
        chains += [(*chain, name) for name in inner]
        if len(chains) > _MOST_CHAINS or (repeats == 1 and len(inner) < len(world.types[chain[-1]].contains)):
            return None
    return chains


def pairs_of(world: World) -> list[Chain]:
    """The last two types of every chain, for worlds whose chains cannot be listed."""
    return [(world.root,), *((name, inner) for name, kind in world.types.items() for inner in kind.contains)]


def pair_rows(world: World, demands: Demands, pairs: list[Chain]) -> Iterator[Row]:
    for pair in pairs[1:]:
        _, most = _limits(demands, pair[0], "has", pair[1])
        most = min(most, _limits(demands, pair[1], "beside", pair[1])[1] + 1)
        yield [(most, _ending(pairs, pair[0])), (-1, [pair])]
    yield from _road_rows(world, demands, pairs)


def chain_rows(world: World, demands: Demands, chains: list[Chain]) -> Iterator[Row]:
    for chain in chains[1:]:
        yield [(MAX_REGIONS, [chain[:-1]]), (-1, [chain])]
        least, most = _limits(demands, chain[-1], "beside", chain[-1])
        yield from _group_rows(demands, chains, chain[:-1], [chain], least + 1, most + 1)
    for rule in (rule for rule in demands.rules if rule.relation == "has"):
        for chain in (chain for chain in chains if chain[-1] == rule.each):
            held = _held(chains, chain, rule.other)
            yield [(1, held), (-rule.min, [chain])]
            if rule.max is not None:
                yield [(rule.max, [chain]), (-1, held)]
    yield from _company_rows(world, demands, chains)
    yield from _road_rows(world, demands, chains)


def _group_rows(
    demands: Demands, chains: list[Chain], holder: Chain, members: list[Chain], least: int, most: int
) -> Iterator[Row]:
    """Each holder has none of these members, or from `least` to `most`. A further unknown counts those that have."""
    if least > 1 or most < MAX_REGIONS:
        name, groups = members[0][-1], (holder, tuple(members), least, most)
        fewest, cap = _limits(demands, holder[-1], "has", name)
        yield [(1, [*members]), (-least, [groups])]
        yield [(min(most, cap), [groups]), (-1, [*members])]
        yield [(1, [holder]), (-1, [groups])]
        if fewest and _held(chains, holder, name) == members:
            yield [(1, [groups]), (-1, [holder])]


def _company_rows(world: World, demands: Demands, chains: list[Chain]) -> Iterator[Row]:
    """A region that needs links needs partners on its own land."""
    lands = defaultdict(list)
    for chain in chains:
        lands[_land(world, chain)].append(chain)
    for land, here in lands.items():
        for name in dict.fromkeys(chain[-1] for chain in here):
            own, partners = [c for c in here if c[-1] == name], world.types[name].next * (name in demands.linked)
            others: list[Hashable] = [chain for chain in here if land and chain[-1] in partners and chain[-1] != name]
            least = max(_limits(demands, name, "next", name)[0], bool(partners) and not others)
            if partners and (not land or name not in partners or _limits(demands, land[-1], "has", name)[1] < 2):
                yield [(MAX_REGIONS, others), (-1, [*own])]
            elif land and land[-1] != name:
                yield from _group_rows(demands, chains, land, own, least + 1, MAX_REGIONS)


def _road_rows(world: World, demands: Demands, chains: list[Chain]) -> Iterator[Row]:
    """Links of one kind, counted from each of their two ends."""
    roads = [rule for rule in demands.rules if rule.relation == "next"]
    for need in roads:
        for cap in roads:
            if cap.max is not None and (cap.each, cap.other) == (need.other, need.each):
                yield [(cap.max, _ending(chains, cap.each)), (-need.min, _ending(chains, need.each))]
    for name, kind in world.types.items():
        least, most = _limits(demands, name, "next", name)
        if most == max(least, name in demands.linked and kind.next == (name,)):
            for sign in (1, -1):
                yield [(sign * most, _ending(chains, name)), (-2 * sign, [("links", name, 0)])]


def _limits(demands: Demands, each: str, relation: str, other: str) -> tuple[int, int]:
    rules = [rule for rule in demands.rules if (rule.each, rule.relation, rule.other) == (each, relation, other)]
    caps = [rule.max for rule in rules if rule.max is not None]
    return max((rule.min for rule in rules), default=0), min(caps, default=MAX_REGIONS)


def _ending(chains: list[Chain], name: str) -> list[Hashable]:
    return [chain for chain in chains if chain[-1] == name]


def _held(chains: list[Chain], holder: Chain, name: str) -> list[Hashable]:
    return [chain for chain in chains if chain[-1] == name and chain[:-1][: len(holder)] == holder]


def _land(world: World, chain: Chain) -> Chain:
    """The chain of the land that a region is part of; empty for water."""
    first_dry = max((depth + 1 for depth, name in enumerate(chain) if world.types[name].relief.water), default=0)
    return chain[: first_dry + 1] if first_dry < len(chain) else ()
