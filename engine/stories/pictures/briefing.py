"""What a reader must know before the first panel: the goal, the time that there is, and the guards."""

from collections.abc import Iterator

from ...words import listed, plural, sentence
from ..boards.wording import Wording
from ..pddl.model import conjuncts
from ..pddl.world import WorldState
from ..timing.facts import LOST, deadline_in, watch_in

_MOST_GUARDS, _MOST_STOPS = 8, 12


def briefing(world: WorldState, wording: Wording) -> Iterator[str]:
    """Only for a level with a clock."""
    clock, label = world.level.clock, wording.label
    if clock is None:
        return
    claims = [claim for part in conjuncts(world.level.goal) for claim in world.reasons(part, {}) if claim[0] != LOST]
    deadline = deadline_in(world.facts)
    time = "" if deadline is None else f", within {plural(deadline, 'turn')}"
    yield f"Goal{time}: {listed(map(wording.claim, claims))}. Each step is a turn, so a panel's number is the time."
    posts = watch_in(clock, world.facts).posts
    for guard in [guard for guard, post in zip(clock.guards, posts, strict=True) if post.room][:_MOST_GUARDS]:
        stops = [*map(wording.tag, guard.patrol[:_MOST_STOPS]), "…" if len(guard.patrol) > _MOST_STOPS else "and again"]
        duty = f"walks {' → '.join(stops)}" if len(set(guard.patrol)) > 1 else f"stands in {label(guard.patrol[0])}"
        fooled = f", and is fooled by {listed(map(label, sorted(guard.fooled_by)))}" * bool(guard.fooled_by)
        yield sentence(f"{label(guard.name)} {duty}{fooled}.")
    for fact in sorted(world.facts):
        if fact[0] == "admits":
            yield sentence(f"{label(fact[1])} can be entered in {label(fact[2])}.")
