"""Making a plan cheaper without a proof: dropping what it can spare, and a short look for a better one."""

import itertools
from collections.abc import Callable, Sequence
from heapq import heappop, heappush

from .effort import Budget, Parents, path_to
from .relaxation import Relaxation
from .task import Operator, Task

_LONGEST_TRIMMED, _LONGEST_ORDERED = 600, 200
_GREED = 1.3


def price_of(task: Task, plan: Sequence[int]) -> float:
    """The cost as the style sees it."""
    return sum(task.operators[index].cost * task.operators[index].bias for index in plan)


def trimmed(task: Task, start: int, plan: Sequence[int]) -> tuple[int, ...]:
    """Without each step that the goal can spare, and those that only it made possible."""
    plan, state, position = list(plan), start, 0
    while position < len(plan) <= _LONGEST_TRIMMED:
        rest, reached = [], state
        for index in plan[position + 1 :]:
            operator = task.operators[index]
            if task.is_goal(reached):
                break
            if _allows(reached, operator):
                rest.append(index)
                reached = task.apply(reached, operator)
        if task.is_goal(reached):
            plan[position:] = rest
        else:
            state = task.apply(state, task.operators[plan[position]])
            position += 1
    return tuple(plan)


def in_telling_order(task: Task, start: int, plan: Sequence[int], waits: Callable[[int], bool]) -> tuple[int, ...]:
    """The same steps, with each wait as late as it can be, and each errand on the last visit that allows it."""
    plan = list(plan)
    for position in reversed(range(len(plan) if len(plan) <= _LONGEST_ORDERED else 0)):
        states = list(itertools.accumulate((task.operators[index] for index in plan), task.apply, initial=start))
        moved, state, target, has_left = task.operators[plan[position]], states[position], position, False
        for later in range(position + 1, len(plan) - 1):
            if not _allows(state, task.operators[plan[later]]):
                break
            state = task.apply(state, task.operators[plan[later]])
            if not _allows(state, moved):
                has_left = True
            elif (has_left or waits(plan[position])) and task.apply(state, moved) == states[later + 1]:
                target, has_left = later, False
        plan.insert(target, plan.pop(position))
    return tuple(plan)


def _allows(state: int, operator: Operator) -> bool:
    return state & operator.needs == operator.needs and not state & operator.forbids


def polished(relaxation: Relaxation, start: int, plan: tuple[int, ...], budget: Budget) -> tuple[int, ...]:
    """Weighted A* over preferred operators alone, for as long as the budget lasts."""
    task, order = relaxation.task, itertools.count()
    prices = [operator.cost * operator.bias for operator in task.operators]
    best = price_of(task, plan)
    parents: Parents = {start: None}
    spent: dict[int, float] = {start: 0}
    queue: list[tuple[float, int, float, int]] = [(0, 0, 0, start)]
    while queue:
        _, _, cost, state = heappop(queue)
        if cost > spent[state] or cost >= best:
            continue
        if task.is_goal(state):
            plan = trimmed(task, start, path_to(state, parents))
            best = price_of(task, plan)
            continue
        if not budget.spend():
            break
        helpful = relaxation.relaxed_plan(state) or set()
        estimate = sum(prices[index] for index in helpful)
        for index in sorted(helpful.intersection(task.applicable(state))) if cost + estimate / _GREED < best else ():
            following, total = task.apply(state, task.operators[index]), cost + prices[index]
            if total < spent.get(following, best):
                spent[following], parents[following] = total, (state, index)
                heappush(queue, (total + _GREED * (estimate - prices[index]), -next(order), total, following))
    return plan
