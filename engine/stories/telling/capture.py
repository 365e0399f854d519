"""Why a level with a clock cannot be won: who catches the player, where and when, or how late they would be."""

from collections.abc import Sequence

from ...words import plural, sentence
from ..boards.remarks import loss_in
from ..boards.wording import Wording
from ..pddl.model import Fact
from ..pddl.world import WorldState
from ..search.relaxation import Relaxation
from ..timing.facts import RECKLESS, deadline_in, watch_in
from .teller import Teller

_MOST_EVENTS_TRIED = 6


def undoing(teller: Teller, wording: Wording, origin: WorldState, world: WorldState, earlier: Sequence[Fact]) -> str:
    """Empty if the clock is not the cause. `earlier` has the steps that the story went on with before a change."""
    clock = world.level.clock
    if clock is None:
        return ""
    if world.is_lost:
        return sentence(f"{loss_in(world, wording)}.")
    task, deadline = teller.relaxation(origin).task, deadline_in(world.facts)
    # Only turns count here, and not what the style would rather avoid.
    relaxation = Relaxation(task.with_operators(one._replace(bias=bool(one.bias)) for one in task.operators))
    unhurried = world.changed([(("deadline", str(deadline)), False)])

    def plan_in(changed: WorldState, may_be_caught: bool = False) -> list[Fact] | None:
        outcome = teller.search(relaxation, changed, aside=True, may_be_caught=may_be_caught)
        return [relaxation.task.operators[one].step for one in outcome.plan] if outcome.verdict == "solved" else None

    careless = plan_in(unhurried, may_be_caught=True) or plan_in(unhurried.changed([(RECKLESS, True)]))
    events = sorted((turn, event) for turn, events in clock.events.items() for event in events)
    lines = []
    for turn, event in events[:_MOST_EVENTS_TRIED]:
        if plan_in(world.changed([(("scheduled", event), False)])) is not None:
            lines.append(f"“{wording.label(event)}” comes at the end of turn {turn}, which is too soon.")
    if careless is None:
        return " ".join(lines)
    if caught := _caught(unhurried, earlier):
        lines.append(f"On the way that worked before, {loss_in(caught, wording)}.")
    elif caught := _caught(unhurried, careless):
        lines.append(f"On the way that comes nearest, {loss_in(caught, wording)}.")
    if deadline is not None and (safe := plan_in(unhurried)) is not None:
        turns = plural(watch_in(clock, world.facts).turn + len(safe), "turn")
        lines.append(f"The quickest safe way that was found takes {turns}, but the deadline is turn {deadline}.")
    return " ".join(lines)


def _caught(world: WorldState, steps: Sequence[Fact]) -> WorldState | None:
    for step in steps:
        if not world.allows(step):
            break
        world = world.after(step)
    return world if world.is_lost else None
