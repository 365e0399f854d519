"""Greedy best-first search with the FF heuristic, deferred evaluation and preferred operators."""

import itertools
import random
from heapq import heappop, heappush

from .effort import Budget, Parents, SearchOutcome, path_to
from .relaxation import Relaxation

_BOOST = 1000
"""The turns that the queue of preferred operators gains whenever the estimate improves, as in LAMA."""


def search_fast(relaxation: Relaxation, start: int, budget: Budget, seed: int) -> SearchOutcome:
    task, rng, order = relaxation.task, random.Random(seed), itertools.count()
    operators = task.operators
    queues: tuple[list[tuple[float, int, int, int]], ...] = ([], [])
    turns, best = [0, 0], None
    parents: Parents = {start: None}
    state = start
    while not task.is_goal(state):
        if not budget.spend():
            return SearchOutcome("out of budget")
        helpful = relaxation.relaxed_plan(state)
        if helpful is not None:
            estimate = sum(operators[index].bias for index in helpful)
            if best is None or estimate < best:
                best, turns[0] = estimate, turns[0] - _BOOST
            applicable = task.applicable(state)
            if seed:
                rng.shuffle(applicable)
            for index in sorted(applicable, key=lambda index: index not in helpful):
                entry = estimate, next(order), state, index
                heappush(queues[1], entry)
                if index in helpful:
                    heappush(queues[0], entry)
        while state in parents:
            if not queues[1]:
                return SearchOutcome("dead end")
            side = 0 if queues[0] and turns[0] <= turns[1] else 1
            turns[side] += 1
            _, _, before, index = heappop(queues[side])
            state = task.apply(before, operators[index])
        parents[state] = before, index
    return SearchOutcome("solved", path_to(state, parents))
