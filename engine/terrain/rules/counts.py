"""How many regions of each type, by integer programming.

Clause learning needs exponential time to see that 30 cities do not fit on 29 islands; arithmetic sees it at
once. So counts are settled first, with one unknown for each chain of types from the root, such as sea, island, city.
"""

import math
from collections.abc import Mapping

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp

from ..landforms import landforms
from ..world import MAX_REGIONS, World
from .demands import Demands

_MOST_CHAINS = 1500
_INFEASIBLE = 2
Chain = tuple[str, ...]


def nearest_counts(world: World, demands: Demands, wishes: Mapping[str, int]) -> dict[str, int] | None:
    """The counts nearest to the wishes that arithmetic allows, or None if it proves that there are none."""
    names = list(world.types)
    least = np.array([demands.least(world, name) for name in names])
    limits = (demands.counts.get(name, (0, None))[1] for name in names)
    most = np.array([MAX_REGIONS if limit is None else limit for limit in limits])
    if (least > most).any():
        return None
    wished = np.clip([wishes[name] for name in names], least, most)
    chains = _chains(world)
    if chains is None:
        return dict(zip(names, wished.tolist(), strict=True))

    totals = np.array([[chain[-1] == name for chain in chains] for name in names], float)
    solution = _nearest(world, demands, chains, LinearConstraint(totals, least, most), totals, wished)
    if solution.status == _INFEASIBLE:
        return None
    counts = wished if solution.x is None else np.round(totals @ solution.x[: len(chains)]).astype(int)
    return dict(zip(names, counts.tolist(), strict=True))


def parent_quotas(
    world: World, demands: Demands, counts: Mapping[str, int], generator: np.random.Generator
) -> dict[tuple[str, str], int]:
    """How many of each type lie directly in each other type: near a seeded split, as arithmetic allows."""
    chains = _chains(world) or []
    pairs = list(dict.fromkeys((chain[-2], chain[-1]) for chain in chains[1:]))
    if not pairs:
        return {}
    room = {pair: generator.uniform(0.5, 1.5) * counts[pair[0]] * roominess(world, pair[0]) + 1e-9 for pair in pairs}
    wished = [
        counts[pair[1]] * room[pair] / sum(room[rival] for rival in pairs if rival[1] == pair[1]) for pair in pairs
    ]
    totals = np.array([[chain[-1] == name for chain in chains] for name in counts], float)
    flows = np.array([[chain[-2:] == pair for chain in chains] for pair in pairs], float)
    fixed = LinearConstraint(totals, list(counts.values()), list(counts.values()))
    solution = _nearest(world, demands, chains, fixed, flows, np.round(wished))
    if solution.x is None:
        return {}
    return dict(zip(pairs, np.round(flows @ solution.x[: len(chains)]).astype(int).tolist(), strict=True))


def roominess(world: World, name: str) -> float:
    return math.sqrt(landforms()[world.types[name].landform]["share"])


def _nearest(
    world: World, demands: Demands, chains: list[Chain], limits: LinearConstraint, sums: np.ndarray, wished: np.ndarray
) -> OptimizeResult:
    """The unknowns are the chains' counts, and then each sum's distance from its wish."""
    identity, padding = np.eye(len(sums)), ((0, 0), (0, len(sums)))
    unknowns = len(chains) + len(sums)
    is_chain = np.arange(unknowns) < len(chains)
    return milp(
        1.0 * ~is_chain,
        integrality=is_chain,
        bounds=Bounds(np.eye(1, unknowns)[0], [1] + [MAX_REGIONS] * (unknowns - 1)),
        constraints=[
            LinearConstraint(np.pad(limits.A, padding), limits.lb, limits.ub),
            LinearConstraint(np.hstack([sums, identity]), lb=wished),
            LinearConstraint(np.hstack([sums, -identity]), ub=wished),
            LinearConstraint(np.pad(_nesting_rows(world, demands, chains), padding), lb=0),
        ],
        options={"node_limit": 5000},
    )


def _chains(world: World) -> list[Chain] | None:
    """None if there are too many, as there are when a type can lie within itself."""
    chains: list[Chain] = [(world.root,)]
    for chain in chains:
        chains += [(*chain, inner) for inner in world.types[chain[-1]].contains]
        if len(chains) > _MOST_CHAINS or chain[-1] in chain[:-1]:
            return None
    return chains


def _nesting_rows(world: World, demands: Demands, chains: list[Chain]) -> np.ndarray:
    """Sums of the chains' counts that must not be negative."""
    unit = dict(zip(chains, np.eye(len(chains)), strict=True))
    rows = [np.zeros(len(chains)), *(MAX_REGIONS * unit[chain[:-1]] - unit[chain] for chain in chains[1:])]
    for rule in demands.rules:
        for chain in chains:
            if rule.relation == "has" and chain[-1] == rule.each:
                held = np.array([inner[-1] == rule.other and inner[:-1][: len(chain)] == chain for inner in chains])
                rows.append(held - rule.min * unit[chain])
                if rule.max is not None:
                    rows.append(rule.max * unit[chain] - held)
    for name in demands.linked:
        rows += _company_rows(world, demands, chains, name)
    # Links of one kind, counted from each of their two ends.
    totals = {name: np.array([chain[-1] == name for chain in chains], float) for name in world.types}
    roads = [rule for rule in demands.rules if rule.relation == "next"]
    for need in roads:
        for cap in roads:
            if cap.max is not None and (cap.each, cap.other) == (need.other, need.each):
                rows.append(cap.max * totals[cap.each] - need.min * totals[need.each])
    return np.array(rows)


def _company_rows(world: World, demands: Demands, chains: list[Chain], name: str) -> list[np.ndarray]:
    """A region that needs a link needs a partner on its own land, which a rule may leave no room for."""
    partners, rows = world.types[name].next, []
    lands = {chain: _land(world, chain) for chain in chains}
    for land in {lands[chain] for chain in chains if chain[-1] == name}:
        here = [chain for chain in chains if lands[chain] == land]
        own = np.array([chain in here and chain[-1] == name for chain in chains], float)
        others = np.array([chain in here and chain[-1] != name and chain[-1] in partners for chain in chains], float)
        caps = [
            rule.max for rule in demands.rules if (rule.each, rule.relation, rule.other) == (*land[-1:], "has", name)
        ]
        alone = name not in partners or any(cap is not None and cap < 2 for cap in caps)
        if not land or alone:
            rows.append(MAX_REGIONS * others * bool(land) - own)
    return rows


def _land(world: World, chain: Chain) -> Chain:
    """The chain of the land that a region is part of; empty for water."""
    first_dry = max((depth + 1 for depth, name in enumerate(chain) if world.types[name].relief.water), default=0)
    return chain[: first_dry + 1] if first_dry < len(chain) else ()
