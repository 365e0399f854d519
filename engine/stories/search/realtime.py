"""The paper's search: RTA* with the value-iteration heuristic, which commits to one action at a time."""

import math
import random
from collections.abc import Generator

from .effort import Budget, SearchOutcome, Verdict
from .relaxation import Relaxation

_STEPS_PER_EVALUATION = 8
"""Walking among known states also draws on the budget, at this rate."""


def walk(relaxation: Relaxation, start: int, budget: Budget, seed: int) -> Generator[list[int], None, Verdict]:
    """Yields the plan so far after each move, so that the caller may stop at any point.

    A return to an earlier state cuts the detour from the plan, and a move into a trap is taken back.
    """
    task, rng = relaxation.task, random.Random(seed)
    values: dict[int, float] = {}
    path, plan, moves = {start: 0}, list[int](), 0
    state = start
    while not task.is_goal(state):
        options = []
        for index in task.applicable(state):
            following = task.apply(state, task.operators[index])
            if following not in values:
                if not budget.spend():
                    return "out of budget"
                values[following] = relaxation.value_iteration(following)
            if following != state and values[following] < math.inf:
                options.append((task.operators[index].bias + values[following], rng.random(), index, following))
        moves += 1
        if moves % _STEPS_PER_EVALUATION == 0 and not budget.spend():
            return "out of budget"
        options.sort()
        if options:
            # RTA* keeps the second best value. With one way on, the best stands in, so infinity stays a proof.
            values[state] = max(options[min(1, len(options) - 1)][0], values.get(state, 0))
            state = options[0][3]
        elif state == start:
            return "dead end"
        else:
            values[state], state = math.inf, list(path)[-2]
        if state in path:
            while len(plan) > path[state]:
                path.popitem()
                plan.pop()
        else:
            plan.append(options[0][2])
            path[state] = len(plan)
        yield plan
    return "solved"


def search_realtime(relaxation: Relaxation, start: int, budget: Budget, seed: int) -> SearchOutcome:
    moves, plan = walk(relaxation, start, budget, seed), list[int]()
    while True:
        try:
            plan = next(moves)
        except StopIteration as stop:
            return SearchOutcome(stop.value, tuple(plan))
