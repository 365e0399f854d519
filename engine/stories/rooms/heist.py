"""What a quest has that depends on time and on being seen: its clock, and the facts that the library needs for it."""

from collections.abc import Iterator

from ..timing.clock import Clock, Guard, Post, Watch
from ..timing.facts import Fact, facts_of
from .names import pddl_name
from .quest import Quest


def clock_of(quest: Quest) -> Clock | None:
    if not quest.is_timed:
        return None
    names = [pddl_name(room.name) for room in quest.design.rooms]
    neighbours = {
        name: frozenset(names[other] for _, other in links)
        for name, links in zip(names, quest.design.links, strict=True)
    }
    guards = (
        Guard(pddl_name(one.name), tuple(map(pddl_name, one.round)), frozenset(quest.any_of(*one.fooled_by)))
        for one in quest.guards
    )
    events: dict[int, tuple[str, ...]] = {}
    for event in quest.events:
        if event.at:
            events[event.at] = (*events.get(event.at, ()), pddl_name(event.name))
    noisy = frozenset(pddl_name(room.name) for room in quest.rooms if room.noisy)
    return Clock(quest.player, tuple(guards), neighbours, noisy, events)


def clock_facts(quest: Quest, clock: Clock) -> set[Fact]:
    """At the start."""
    facts = facts_of(clock, Watch(0, tuple(Post(guard.patrol[0], 0) for guard in clock.guards)))
    return facts if quest.deadline is None else facts | {("deadline", str(quest.deadline))}


def heist_facts(quest: Quest) -> Iterator[Fact]:
    clock = clock_of(quest)
    if clock is None:
        return
    yield ("timed",)
    has_noise = bool(clock.noisy) or any(item.lure or item.alarmed for item in quest.items)
    for guard, entry in zip(clock.guards, quest.guards, strict=True):
        yield "guard", guard.name
        rooms = set(guard.patrol).union(*(clock.neighbours[room] for room in guard.patrol if has_noise))
        yield from (("visits", guard.name, room) for room in sorted(rooms))
        yield from (("fools", item, guard.name) for item in sorted(guard.fooled_by))
        yield from (("stuns", item, guard.name) for item in quest.any_of(entry.weakness))
    for item in quest.items:
        yield from ((key, pddl_name(item.name)) for key in ("disguise", "lure", "alarmed") if getattr(item, key))
    wanted = quest.any_of(*(one.wants for one in quest.characters))
    for item in quest.items:
        if item.disguise and (item.lure or item.kind or pddl_name(item.name) in wanted):
            yield "spendable", pddl_name(item.name)
    for room in quest.rooms:
        name = pddl_name(room.name)
        yield from ((key, name) for key in ("hiding", "alarm-switch") if getattr(room, key.replace("-", "_")))
        if room.only_for:
            yield from (("restricted", name), ("off-limits", name))
        yield from (("admits", name, item) for item in quest.any_of(*room.only_for))
