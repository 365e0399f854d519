"""Planning in one style, from any moment of a story."""

import itertools
from collections import deque
from collections.abc import Sequence

from ...progress import Progress, silent
from ..boards.lexicon import means
from ..boards.model import Board, Style, matches
from ..boards.roles import fact_from
from ..pddl.grounding import ground
from ..pddl.model import Fact, Level
from ..pddl.world import WorldState
from ..search.effort import Budget, SearchOutcome
from ..search.planning import find_plan, improved
from ..search.polish import in_telling_order, price_of, trimmed
from ..search.reach import Reach
from ..search.realtime import walk
from ..search.relaxation import Relaxation
from ..search.task import Task
from ..search.timed import search_timed
from ..settings import StorySettings
from ..timing.clock import CLOCK_ACTIONS
from .story import Entry, Story

_AVOIDED, _FAVOURED = 8, 0.25
_MOST_STATES, _MOST_WORK = 500_000, 150_000_000
_ASIDE_SHARE = 50
"""A search on the side, such as for another solution, gets this part of the budget."""


class Teller:
    def __init__(
        self,
        level: Level,
        board: Board,
        style: str,
        settings: StorySettings,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        self.board, self.style_name, self.settings, self.seed, self.progress = board, style, settings, seed, progress
        self.style = board.styles.get(style) or Style(facts=(f"style {style}",) if style else ())
        # A style's facts take the place of those that the problem gives for the same predicate of one argument.
        facts = [fact for fact in map(fact_from, self.style.facts) if fact]
        settled = {fact[0] for fact in facts if len(fact) == 2 and fact[0] not in level.changing}
        unknown = {name: "object" for fact in facts for name in fact[1:] if name not in level.objects}
        claims = [(fact, False) for fact in level.facts if fact[0] in settled] + [(fact, True) for fact in facts]
        self.start = WorldState(level, level.facts).changed(claims, unknown)
        self.evaluated = 0
        self._is_realtime = settings.search == "realtime" and level.clock is None
        self._grounded: dict[tuple, tuple[Task, Relaxation]] = {}

    def unstyled(self, origin: WorldState) -> Task:
        return self._ground(origin)[0]

    def relaxation(self, origin: WorldState) -> Relaxation:
        return self._ground(origin)[1]

    def reach(self, origin: WorldState, world: WorldState, styled: bool = True) -> Reach:
        task = self.relaxation(origin).task if styled else self.unstyled(origin)
        return Reach(task, task.state_of(world.facts), world.known)

    def forbids(self, step: Fact) -> bool:
        return any(matches(pattern, step) for pattern in self.style.forbid)

    def search(
        self,
        relaxation: Relaxation,
        world: WorldState,
        aside: bool = False,
        most: int | None = None,
        may_be_caught: bool = False,
    ) -> SearchOutcome:
        task, search = relaxation.task, "fast" if aside else self.settings.search
        states = self.settings.states or min(_MOST_STATES, _MOST_WORK // (100 + len(relaxation.needs)))
        budget = Budget(most or (max(states // _ASIDE_SHARE, min(states, 200)) if aside else states), self.progress)
        if clock := world.level.clock:
            outcome = search_timed(relaxation, clock, world.facts, search == "optimal", budget, may_be_caught)
            self.evaluated += budget.used
            return outcome
        state = task.state_of(world.facts)
        outcome = find_plan(relaxation, state, search, budget, self.seed, polish=False)
        self.evaluated += budget.used
        if outcome.verdict != "solved" or search == "realtime":
            return outcome
        plan = self._bettered(relaxation, state, outcome.plan, budget) if search == "fast" else outcome.plan
        return SearchOutcome(
            "solved", in_telling_order(task, state, plan, lambda index: means(task.operators[index].step[0], "wait"))
        )

    def _bettered(self, relaxation: Relaxation, state: int, plan: tuple[int, ...], budget: Budget) -> tuple[int, ...]:
        """A greedy search takes what a style avoids too readily, so it gets a try without."""
        task = relaxation.task
        if any(task.operators[index].bias > 1 for index in plan):
            kept = [index for index, operator in enumerate(task.operators) if operator.bias <= 1]
            strict = Relaxation(task.with_operators(task.operators[index] for index in kept))
            other = find_plan(strict, state, "fast", budget.share(800 + 2 * budget.used), self.seed)
            if other.verdict == "solved" and price_of(strict.task, other.plan) < price_of(task, plan):
                return tuple(kept[index] for index in other.plan)
        return improved(relaxation, state, plan, budget)

    def tell(self, script: Sequence[Entry] = (), earlier: Sequence[Fact] = (), aside: bool = False) -> Story:
        """The script, which must be possible, and then a plan. The `earlier` ending stands if it is still as good."""
        begun = Story(self.start, tuple(script))
        world, most = begun.worlds[-1], None if aside else self.settings.steps
        relaxation = self.relaxation(begun.origin(len(script)))
        task = relaxation.task
        if most is not None and (most == 0 or self._is_realtime):
            outcome = self._interrupted(relaxation, world, most)
        else:
            outcome = self._best(relaxation, world, earlier, aside)
        if outcome.verdict == "dead end":
            return Story(self.start, begun.entries, "dead end", self._culprit(begun))
        told = Story(self.start, (*script, *(task.operators[index].step for index in outcome.plan[:most])))
        is_cut = most is not None and (outcome.verdict == "solved" or most == 0 or self._is_realtime)
        return told.judged("solved" if told.worlds[-1].is_won else "open" if is_cut else "out of budget")

    def prospect(self, script: Sequence[Entry], earlier: Sequence[Fact]) -> tuple[str, int | None]:
        """In a search on the side, whether the script can be finished, and in how many steps."""
        begun = Story(self.start, tuple(script))
        outcome = self._best(self.relaxation(begun.origin(len(script))), begun.worlds[-1], earlier, aside=True)
        return outcome.verdict, len(outcome.plan) if outcome.verdict == "solved" else None

    def _best(self, relaxation: Relaxation, world: WorldState, earlier: Sequence[Fact], aside: bool) -> SearchOutcome:
        task, outcome = relaxation.task, self.search(relaxation, world, aside)
        if world.level.clock:
            kept = _still_in_time(task, world, earlier)
        else:
            kept = _still_good(task, task.state_of(world.facts), earlier)
        if kept is not None and (outcome.verdict != "solved" or price_of(task, kept) <= price_of(task, outcome.plan)):
            return SearchOutcome("solved", kept)
        return outcome

    def _interrupted(self, relaxation: Relaxation, world: WorldState, moves: int) -> SearchOutcome:
        state = relaxation.task.state_of(world.facts)
        if self.search(relaxation, world, aside=True).verdict == "dead end":
            return SearchOutcome("dead end")
        taken = walk(relaxation, state, Budget(_MOST_STATES, self.progress), self.seed)
        return SearchOutcome("out of budget", tuple(next(iter(deque(itertools.islice(taken, moves), 1)), ())))

    def _culprit(self, story: Story) -> int | None:
        for position in reversed(range(len(story.entries))):
            relaxation = self.relaxation(story.origin(position))
            if self.search(relaxation, story.worlds[position], aside=True).verdict != "dead end":
                return position
        return None

    def _ground(self, origin: WorldState) -> tuple[Task, Relaxation]:
        key = origin.facts, len(origin.level.objects)
        if key not in self._grounded:
            task = ground(origin, self.progress)
            allowed = (one._replace(bias=self._bias(one.step)) for one in task.operators if not self.forbids(one.step))
            is_biased = self.style_name or origin.level.clock
            self._grounded[key] = task, Relaxation(task.with_operators(allowed) if is_biased else task)
        return self._grounded[key]

    def _bias(self, step: Fact) -> float:
        if self.start.level.clock and step[0] in CLOCK_ACTIONS:
            return 0
        is_avoided, is_favoured = (
            any(matches(one, step) for one in group) for group in (self.style.avoid, self.style.favour)
        )
        return _AVOIDED if is_avoided else _FAVOURED if is_favoured else 1


def _still_in_time(task: Task, world: WorldState, steps: Sequence[Fact]) -> tuple[int, ...] | None:
    """The steps, if they all still work. With a clock, leaving one out would move all the others."""
    numbers = {operator.step: index for index, operator in enumerate(task.operators)}
    for step in steps:
        if step not in numbers or not world.allows(step):
            return None
        world = world.after(step)
    return tuple(numbers[step] for step in steps) if world.is_won else None


def _still_good(task: Task, start: int, steps: Sequence[Fact]) -> tuple[int, ...] | None:
    """Those of the steps that are still possible, if they reach the goal."""
    state, plan = start, []
    for step in steps:
        index = next((index for index in task.applicable(state) if task.operators[index].step == step), None)
        if index is not None:
            plan.append(index)
            state = task.apply(state, task.operators[index])
    return trimmed(task, start, plan) if task.is_goal(state) else None
