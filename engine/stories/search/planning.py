"""One way in to the three searches."""

import math

from .effort import Budget, SearchOutcome
from .fast import search_fast
from .optimal import search_optimal
from .polish import polished, price_of, trimmed
from .realtime import search_realtime
from .relaxation import Relaxation

_POLISH_STATES, _POLISH_WORK = 400, 1_000_000


def find_plan(
    relaxation: Relaxation, start: int, search: str, budget: Budget, seed: int = 0, polish: bool = True
) -> SearchOutcome:
    task = relaxation.task
    if search == "optimal":
        # A good plan in hand spares A* its last and largest layer.
        known = find_plan(relaxation, start, "fast", budget.share(5 * _side_budget(relaxation)), seed)
        if known.verdict == "dead end":
            return known
        bound = price_of(task, known.plan) if known.verdict == "solved" else math.inf
        outcome = search_optimal(relaxation, start, budget, bound)
        outcome = known if outcome.verdict == "dead end" and known.verdict == "solved" else outcome
    else:
        outcome = (search_realtime if search == "realtime" else search_fast)(relaxation, start, budget, seed)
    if outcome.verdict != "solved":
        return outcome
    plan = trimmed(task, start, outcome.plan)
    return SearchOutcome("solved", improved(relaxation, start, plan, budget) if search == "fast" and polish else plan)


def improved(relaxation: Relaxation, start: int, plan: tuple[int, ...], budget: Budget) -> tuple[int, ...]:
    return polished(relaxation, start, plan, budget.share(_side_budget(relaxation)))


def _side_budget(relaxation: Relaxation) -> int:
    return min(_POLISH_STATES, _POLISH_WORK // (1 + len(relaxation.needs)))
