"""How many regions of each type, by integer programming.

Clause learning needs exponential time to see that 30 cities do not fit on 29 islands; arithmetic sees it at
once. So counts are settled first.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from ..landforms import landforms
from ..world import MAX_REGIONS, World
from .chains import Chain, Row, chain_rows, chains_of, pair_rows, pairs_of
from .demands import Demands

_INFEASIBLE = 2
_ONE = "one"
"""An unknown that is fixed at 1, for the constant part of a row."""


def nearest_counts(world: World, demands: Demands, wishes: Mapping[str, int]) -> dict[str, int] | None:
    """The counts nearest to the wishes that arithmetic allows, or None if it proves that there are none."""
    limits = {}
    for name in world.types:
        most = demands.counts.get(name, (0, None))[1]
        limits[name] = demands.least(world, name), MAX_REGIONS if most is None else most
    if any(least > most for least, most in limits.values()):
        return None
    wished = {name: int(np.clip(wishes[name], *limits[name])) for name in limits}

    def nearest(chains: list[Chain], rows: Iterable[Row]) -> dict[Chain, int] | None:
        sums = [([chain for chain in chains if chain[-1] == name], wish) for name, wish in wished.items()]
        return _nearest(chains, rows, limits, sums)

    # Chains that are cut short can suggest counts, but cannot prove that there are none.
    listed = chains_of(world, 2)
    found = nearest(listed, chain_rows(world, demands, listed)) if listed else None
    if found is None and chains_of(world) is None:
        found = nearest(pairs_of(world), pair_rows(world, demands, pairs_of(world)))
    if not found:
        return None if found is None else wished
    return {name: sum(count for chain, count in found.items() if chain[-1] == name) for name in limits}


def chain_quotas(
    world: World, demands: Demands, counts: Mapping[str, int], generator: np.random.Generator
) -> dict[Chain, int]:
    """How many regions end each chain: near a seeded split, as arithmetic allows. Empty if none is found."""
    chains = chains_of(world, 2) or []
    room = {chain: generator.uniform(0.5, 1.5) * roominess(world, chain[-2]) for chain in chains[1:]}
    wished = dict.fromkeys(chains, 1.0)
    for _ in range(max(map(len, chains), default=0)):
        shares = {chain: room[chain] * wished[chain[:-1]] / chain.count(chain[-1]) ** 3 + 1e-9 for chain in room}
        totals: defaultdict[str, float] = defaultdict(float)
        for chain, share in shares.items():
            totals[chain[-1]] += share
        wished |= {chain: counts[chain[-1]] * share / totals[chain[-1]] for chain, share in shares.items()}
    sums, fixed = [([chain], round(wished[chain])) for chain in room], {name: (n, n) for name, n in counts.items()}
    return (_nearest(chains, chain_rows(world, demands, chains), fixed, sums) or {}) if room else {}


def roominess(world: World, name: str) -> float:
    return math.sqrt(landforms()[world.types[name].landform]["share"])


def _nearest(
    chains: list[Chain],
    rules: Iterable[Row],
    limits: Mapping[str, tuple[int, int]],
    sums: list[tuple[list[Chain], int]],
) -> dict[Chain, int] | None:
    """The chains' counts that bring these sums nearest to their wishes. None if there are none; empty if undecided."""
    rows: list[Row] = [*rules, [(1, [chains[0]]), (-1, [_ONE])], [(-1, [chains[0]]), (1, [_ONE])]]
    for name, (least, most) in limits.items():
        ending: list[Hashable] = [chain for chain in chains if chain[-1] == name]
        rows += [[(1, ending), (-least, [_ONE])], [(-1, ending), (most, [_ONE])]]
    # The unknown with a sum's number is its distance from its wish.
    for number, (members, wish) in enumerate(sums):
        rows += [[(1, [number]), (sign, [*members]), (-sign * wish, [_ONE])] for sign in (1, -1)]
    columns: dict[Hashable, int] = {unknown: column for column, unknown in enumerate([_ONE, *chains])}
    entries = Counter[tuple[int, int]]()
    for number, row in enumerate(rows):
        for factor, unknowns in row:
            for unknown in unknowns:
                entries[number, columns.setdefault(unknown, len(columns))] += int(factor)
    matrix = coo_array((list(entries.values()), tuple(np.array(list(entries), np.int32).T)), (len(rows), len(columns)))
    is_distance = np.array([isinstance(unknown, int) for unknown in columns])
    solution = milp(
        1.0 * is_distance,
        integrality=~is_distance,
        bounds=Bounds(np.eye(1, len(columns))[0], [1] + [MAX_REGIONS**2] * (len(columns) - 1)),
        constraints=LinearConstraint(matrix.astype(float), lb=0),
        options={"node_limit": 5000},
    )
    if solution.x is None:
        return None if solution.status == _INFEASIBLE else {}
    return {chain: round(solution.x[columns[chain]]) for chain in chains}
