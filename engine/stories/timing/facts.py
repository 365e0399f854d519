"""The clock's state as facts, so that it is part of a world like all else, and a what-if can change it."""

from collections.abc import Iterable

from .clock import NOWHERE, Clock, Intruder, Post, Watch

Fact = tuple[str, ...]
LOST: Fact = ("lost",)
ALARM: Fact = ("alarm",)
RECKLESS: Fact = ("reckless",)
"""The player does not care who sees them."""
CLOCK_PREDICATES = frozenset({"turn", "stop", "stays", "deadline", "caught", LOST[0]})
"""No action reads or sets these, and they may have numbers, so a planner is not given them."""


def facts_of(clock: Clock, watch: Watch) -> set[Fact]:
    facts: set[Fact] = {("turn", str(watch.turn))}
    for guard, post in zip(clock.guards, watch.posts, strict=True):
        facts.add(("stop", guard.name, str(post.stop)))
        if post.room != NOWHERE:
            facts.add(("at", guard.name, post.room))
        if post.stays:
            facts.add(("stays", guard.name, str(post.stays)))
    return facts


def watch_in(clock: Clock, facts: Iterable[Fact]) -> Watch:
    values = _values(facts)
    posts = (
        Post(values.get(("at", one.name), NOWHERE), *(int(values.get((key, one.name), 0)) for key in ("stop", "stays")))
        for one in clock.guards
    )
    return Watch(int(values[("turn",)]), tuple(posts))


def intruder_in(clock: Clock, facts: Iterable[Fact]) -> Intruder:
    facts = list(facts)
    values = _values(facts)
    knocked_out = frozenset(fact[1] for fact in facts if fact[0] == "defeated")
    room, wears = (values.get((key, clock.player), "") for key in ("at", "wearing"))
    return Intruder(room, wears, ALARM in facts, knocked_out)


def describes_intruder(clock: Clock, fact: Fact) -> bool:
    """Whether `intruder_in` goes by it."""
    if fact[0] == "defeated":
        return any(guard.name == fact[1] for guard in clock.guards)
    return fact == ALARM or fact[:2] in (("at", clock.player), ("wearing", clock.player))


def is_the_clocks(clock: Clock | None, fact: Fact) -> bool:
    """Whether it changes by itself."""
    if clock is None:
        return False
    return fact[0] in CLOCK_PREDICATES or (fact[0] == "at" and any(one.name == fact[1] for one in clock.guards))


def deadline_in(facts: Iterable[Fact]) -> int | None:
    return next((int(fact[1]) for fact in facts if fact[0] == "deadline"), None)


def a_turn_later(clock: Clock, step: Fact, before: frozenset[Fact], after: frozenset[Fact]) -> frozenset[Fact]:
    """`after` has the step's own effects."""
    watch = watch_in(clock, before)
    later, catcher = clock.tick(watch, step, intruder_in(clock, before), intruder_in(clock, after))
    facts = after - facts_of(clock, watch) | facts_of(clock, later)
    if catcher and RECKLESS not in facts:
        return facts | {LOST, ("caught", catcher)}
    deadline = deadline_in(facts)
    return facts | {LOST} if deadline is not None and later.turn > deadline else facts


def _values(facts: Iterable[Fact]) -> dict[Fact, str]:
    return {fact[:-1]: fact[-1] for fact in facts}
