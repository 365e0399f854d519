"""Solutions that differ in what is done, found by doing without what the known ones do."""

from collections import deque
from collections.abc import Callable

from ..pddl.model import Fact
from ..search.relaxation import Relaxation
from .story import Story
from .teller import Teller

_SEARCHES_A_SOLUTION, _MOST_WORK = 14, 3_000_000
Ban = Fact
"""A step, or an action's name alone."""
Interactions = Callable[[Story], frozenset[Fact]]
"""The steps of a story that are more than travel."""


def alternatives(teller: Teller, first: Story, count: int, interactions: Interactions) -> list[Story]:
    """`first`, and then each as far from those before it as can be. Those that differ only in route come last."""
    pool, chosen = _variants(teller, first, count, interactions), [first]

    def novelty(story: Story) -> tuple[bool, float]:
        least = min(_distance(interactions(story), interactions(other)) for other in chosen)
        by_route = min(_distance(frozenset(story.steps), frozenset(other.steps)) for other in chosen)
        return least > 0, (least or by_route) / max(story.cost / max(first.cost, 1), 1)

    while pool and len(chosen) < count:
        chosen.append(max(pool, key=novelty))
        pool.remove(chosen[-1])
    return chosen


def _variants(teller: Teller, first: Story, count: int, interactions: Interactions) -> list[Story]:
    task = teller.relaxation(teller.start).task
    found, tried = [first], {frozenset[Ban]()}
    # Bans on interactions are tried before bans on the steps between them.
    queues: tuple[deque[frozenset[Ban]], ...] = (deque(), deque())

    def branch(story: Story, bans: frozenset[Ban]) -> None:
        done = [step for step in story.steps if step in interactions(story)]
        groups = [*(step[:1] for step in done), *done], [step for step in story.steps if step not in done]
        for queue, group in zip(queues, groups, strict=True):
            fresh = [more for ban in group if (more := bans | {ban}) not in tried]
            tried.update(fresh)
            queue.extend(dict.fromkeys(fresh))

    branch(first, frozenset())
    states = min(1000 + 2 * teller.evaluated, _MOST_WORK // (100 + len(task.operators)))
    searches, hopeless = _SEARCHES_A_SOLUTION * (count - 1.0), list[frozenset[Ban]]()
    while searches > 0 and (queues[0] or (queues[1] and len(found) < count)):
        bans = (queues[0] or queues[1]).popleft()
        if any(known <= bans for known in hopeless):
            continue
        limited = task.with_operators(
            one for one in task.operators if one.step not in bans and one.step[:1] not in bans
        )
        relaxation = Relaxation(limited)
        is_possible = relaxation.relaxed_plan(limited.start) is not None
        searches -= 1 if is_possible else 0.1
        outcome = teller.search(relaxation, teller.start, aside=True, most=states) if is_possible else None
        if outcome is None or outcome.verdict != "solved":
            hopeless.append(bans)
            continue
        story = Story(teller.start, tuple(limited.operators[index].step for index in outcome.plan), "solved")
        if all(_differs(story, other, interactions) for other in found):
            found.append(story)
        branch(story, bans)
    return found[1:]


def _differs(story: Story, other: Story, interactions: Interactions) -> bool:
    """Neither does all that the other does. If they do the same, each must go somewhere that the other does not."""
    own, others = interactions(story), interactions(other)
    if own == others:
        own, others = (frozenset((name,) for step in one.steps for name in step[1:]) for one in (story, other))
    return not (own >= others or own <= others)


def _distance(one: frozenset[Fact], other: frozenset[Fact]) -> float:
    """From 0 to 1. Other actions count for more than the same actions on other things."""
    names = [{step[:1] for step in steps} for steps in (one, other)]
    return sum(len(a ^ b) / max(len(a | b), 1) for a, b in ((set(one), set(other)), names)) / 2
