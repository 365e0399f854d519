"""The paper's heuristic chart, key actions and subplans, and which step makes which possible."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from ..pddl.model import Fact
from ..pddl.world import Claim, WorldState
from ..search.task import Operator
from ..timing.facts import is_the_clocks
from .story import Story
from .teller import Teller

_CHART_WORK, _NEARLY_DONE = 12_000_000, 10
_SHORTEST_SUBPLAN, _LONGEST_SUBPLAN = 3, 12


@dataclass(frozen=True)
class Option:
    step: Fact
    estimate: float
    """The paper's heuristic after it. Infinity is a dead end."""
    in_style: bool


def options_at(teller: Teller, origin: WorldState, world: WorldState, states: int = 1) -> list[Option]:
    """Best first. In a level too large to weigh them all at each of `states`, an even sample with the helpful ones."""
    task, relaxation = teller.unstyled(origin), teller.relaxation(origin)
    state = task.state_of(world.facts)
    possible = list({task.operators[index].step: task.operators[index] for index in task.applicable(state)}.values())
    if world.level.clock:
        possible = [one for one in possible if world.allows(one.step)]
    most = max(_CHART_WORK // (states * (1 + len(relaxation.needs))), 4)
    if len(possible) > most:
        helpful = {relaxation.task.operators[index].step for index in relaxation.relaxed_plan(state) or ()}
        sample = [one for one in possible if one.step in helpful][: most // 2] + possible[:: 2 * len(possible) // most]
        possible = list(dict.fromkeys(sample))

    def estimate(operator: Operator) -> float:
        is_lost = world.level.clock is not None and world.after(operator.step).is_lost
        return math.inf if is_lost else relaxation.value_iteration(task.apply(state, operator))

    options = [Option(one.step, estimate(one), not teller.forbids(one.step)) for one in possible]
    return sorted(options, key=lambda option: (not option.in_style, option.estimate, option.step))


def all_options(teller: Teller, story: Story) -> list[list[Option]]:
    """Before each step, and after the last."""
    positions = [beat.position for beat in story.beats if beat.step] + [len(story.entries)]
    found = []
    for number, position in enumerate(positions):
        teller.progress(number / len(positions), "Weighing the options")
        found.append(options_at(teller, story.origin(position), story.worlds[position], len(positions)))
    return found


def extremes(options: list[Option]) -> tuple[float, float] | None:
    finite = [option.estimate for option in options if option.in_style and option.estimate < math.inf]
    return (min(finite), max(finite)) if finite else None


def key_actions(options: list[list[Option]], is_travel: Sequence[bool]) -> list[int]:
    """The steps, from 0, across which the range of the heuristic changes steeply. The last step is always one.

    Walking into a room changes the range too, so a change is credited to the last action of the run that it is next to.
    """
    count = len(is_travel)
    ranges = [found[1] - found[0] if (found := extremes(listed)) else 0 for listed in options]
    # The heuristic counts shared steps many times over, so a change is taken as a share of what is left.
    left = [_NEARLY_DONE + (extremes(listed) or (0, 0))[1] for listed in options]
    changes = [abs(ranges[step + 1] - ranges[step]) / left[step] for step in range(count)]
    interactions = [step for step in range(count) if not is_travel[step] and (step + 1 == count or is_travel[step + 1])]
    if len(interactions) < max(count // _LONGEST_SUBPLAN, 1) + 1:
        interactions = [step for step in range(count) if not is_travel[step]] or list(range(count))
    steepness = dict.fromkeys(interactions, 0.0)
    for step in range(count):
        ahead = next((action for action in interactions if action >= step), interactions[-1])
        credited = min(interactions, key=lambda action: abs(action - step + 0.4)) if is_travel[step] else ahead
        steepness[credited] = max(steepness[credited], changes[step])
    typical = statistics.median(changes or [0])
    keys = [-1, count - 1]
    for step in sorted(steepness, key=lambda step: -steepness[step]):
        before, after = max(key for key in keys if key <= step), min(key for key in keys if key >= step)
        has_room = min(step - before, after - step) >= _SHORTEST_SUBPLAN
        if has_room and (steepness[step] > typical or after - before > _LONGEST_SUBPLAN):
            keys.append(step)
    return sorted(key for key in keys if key >= 0)


def causes(story: Story) -> list[list[tuple[int, Claim]]]:
    """For each step, and last for the goal, the earlier steps that brought about what it needs."""
    makers: dict[Claim, int] = {}
    found = []
    for number, beat in enumerate(beat for beat in story.beats if beat.step):
        assert beat.step is not None
        for claim in (claim for change in beat.changes for claim in change.claims):
            makers.pop(claim, None)
        effects = [
            (claim, why) for claim, why in beat.before.effects(beat.step) if (claim[0] in beat.before.facts) != claim[1]
        ]
        needs = beat.before.needs(beat.step) + [reason for _, why in effects for reason in why]
        found.append([(makers[claim], claim) for claim in dict.fromkeys(needs) if claim in makers])
        for fact in beat.before.known ^ beat.after.known:
            if not is_the_clocks(story.start.level.clock, fact):
                makers[fact, fact in beat.after.known] = number
    end = story.worlds[-1]
    return [
        *found,
        [(makers[claim], claim) for claim in end.reasons(end.level.goal, {}) if claim in makers and end.is_won],
    ]
