"""Why a world is impossible: a set of its demands that conflict, from which none can be dropped."""

import numpy as np

from ...errors import OutOfBudget
from ...progress import Progress
from ..world import Line, RegionRule, World
from .demands import Demands
from .solver import solve


def smallest_conflict(world: World, demands: Demands, progress: Progress) -> tuple[Demands, bool]:
    """Drop each demand in turn, for good if the rest still conflict. Also whether every trial was decided."""
    decided, items = True, demands.items()
    for done, item in enumerate(items):
        progress(done / len(items), "Finding the rules that conflict")
        fewer = demands.without(item)
        try:
            if solve(world, fewer, np.random.default_rng(0)) is None:
                demands = fewer
        except OutOfBudget:
            decided = False
    return demands, decided


def explanation(world: World, demands: Demands, progress: Progress) -> str:
    conflict, decided = smallest_conflict(world, demands, progress)
    parts = [_describe(world, kind, which) for kind, which in conflict.items()]
    if len(parts) > 1:
        advice = "Change any one of them." if decided else "Change one or more of them."
        return f"These cannot all hold: {'; '.join(parts)}. {advice}"
    return f"This cannot hold: {parts[0]}. Change it, or which types contain which."


def _describe(world: World, kind: str, which: object) -> str:
    if isinstance(which, RegionRule):
        return f'the rule "{which.name}"'
    if isinstance(which, Line):
        return f'the line "{which.name}"' + (", on one land" if which.kind in ("road", "river") else "")
    if kind == "at":
        return f"each {which} is at the {world.types[str(which)].placing.at}"
    if kind == "count":
        count = world.types[str(which)].count
        amount = "at least 1" if count is None else str(count[0]) if count[0] == count[1] else "{} to {}".format(*count)
        return f"the count of {which} ({amount})"
    if kind == "next":
        return f"each {which} is next to some {' or '.join(world.types[str(which)].next)}, by a road on dry land"
    return "the clingo constraints" if kind == "constraints" else "the drawn outlines"
