"""A* with LM-cut. A state inherits the landmarks that its last step left unmet, and is evaluated only when due."""

import itertools
import math
from fractions import Fraction
from heapq import heappop, heappush

from .effort import Budget, Parents, SearchOutcome, path_to
from .landmarks import LandmarkCut, Landmarks
from .relaxation import FREE, Relaxation


def search_optimal(relaxation: Relaxation, start: int, budget: Budget, to_beat: float = math.inf) -> SearchOutcome:
    """A dead end proves that no plan costs less than `to_beat`."""
    task, order = relaxation.task, itertools.count()
    prices, scale = _whole([operator.cost * operator.bias for operator in task.operators])
    heuristic = LandmarkCut(relaxation, prices)
    # An operator that gives nothing the goal rests on is in no cheapest plan, unless a derived fact hides its use.
    useful = set(range(len(prices))) if task.axioms else _useful(relaxation)
    parents: Parents = {start: None}
    spent: dict[int, float] = {start: 0}
    evaluated: dict[int, Landmarks | None] = {}
    # Each entry ends with its parent's landmarks and the operator from there, or with its own and FREE.
    queue: list[tuple[int, int, int, int, Landmarks, int]] = [(0, 0, 0, start, Landmarks(), FREE)]
    while queue and queue[0][0] < to_beat * scale - 0.5:
        bound, estimate, _, state, inherited, last = heappop(queue)
        cost = bound - estimate
        if cost > spent[state]:
            continue
        if task.is_goal(state):
            return SearchOutcome("solved", path_to(state, parents))
        if state not in evaluated:
            known = inherited.after(last)
            if last != FREE and not heuristic.suffice(state, known):
                heappush(queue, (bound + 1, estimate + 1, -next(order), state, known, FREE))
                continue
            if not budget.spend():
                return SearchOutcome("out of budget")
            evaluated[state] = heuristic.completed(state, known) if last == FREE else known
        landmarks = evaluated[state]
        if landmarks is None:
            continue
        whole = landmarks.price
        if whole > estimate:
            heappush(queue, (cost + whole, whole, -next(order), state, landmarks, FREE))
            continue
        for index in task.applicable(state):
            if index not in useful:
                continue
            following, total = task.apply(state, task.operators[index]), cost + prices[index]
            if total < spent.get(following, math.inf):
                spent[following], parents[following] = total, (state, index)
                left = whole - sum(price for price, operators, _ in landmarks.found if index in operators)
                heappush(queue, (total + left, left, -next(order), following, landmarks, index))
    return SearchOutcome("dead end")


def _whole(costs: list[float]) -> tuple[list[int], int]:
    """The same proportions in integers, so that sums are exact, and the factor between the two."""
    exact = {cost: Fraction(f"{cost:.12g}") for cost in set(costs)}
    scale = math.lcm(*(value.denominator for value in exact.values()))
    return [int(exact[cost] * scale) for cost in costs], scale


def _useful(relaxation: Relaxation) -> set[int]:
    """With conditional effects, a step may serve by switching off a harmful one."""
    operators = relaxation.task.operators
    return set(range(len(operators)) if any(one.conditional for one in operators) else relaxation.operator)
