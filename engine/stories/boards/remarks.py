"""What the clock has brought about in one turn, in sentences for its caption."""

from collections.abc import Iterator

from ...words import sentence
from ..pddl.model import Fact
from ..pddl.world import WorldState
from ..timing.clock import HIDE, WAIT, meets
from ..timing.facts import RECKLESS, deadline_in, intruder_in, watch_in
from .wording import Wording

_MOST_WATCHED = 2
"""Of the guards next door, a waiting player watches this many."""


def remarks_on(step: Fact, before: WorldState, after: WorldState, wording: Wording) -> list[str]:
    return [sentence(f"{text}.") for text in _remarks(step, before, after, wording)]


def loss_in(world: WorldState, wording: Wording) -> str:
    """Who has caught the player, where and when; or that time has run out."""
    clock, label = world.level.clock, wording.label
    assert clock is not None
    turn, room = watch_in(clock, world.facts).turn, intruder_in(clock, world.facts).room
    for guard, post in zip(clock.guards, watch_in(clock, world.facts).posts, strict=True):
        if ("caught", guard.name) in world.facts:
            place = f"in {label(room)}"
            if post.room != room:
                place = f"in the door between {label(post.room)} and {label(room)}"
            return f"{label(guard.name)} catches {label(clock.player)} {place} on turn {turn}"
    return f"the deadline of turn {deadline_in(world.facts)} has passed, with {label(clock.player)} in {label(room)}"


def _remarks(step: Fact, before: WorldState, after: WorldState, wording: Wording) -> Iterator[str]:
    clock, label = before.level.clock, wording.label
    if clock is None:
        return
    was, now = intruder_in(clock, before.facts), intruder_in(clock, after.facts)
    watch, later = watch_in(clock, before.facts), watch_in(clock, after.facts)
    noise = clock.noise(step, was, now)
    if now.has_rung_alarm > was.has_rung_alarm:
        yield "the alarm rings, and no disguise will fool anyone now"
    events = (event for event in clock.events.get(later.turn, ()) if ("scheduled", event) in before.facts)
    yield from (label(event).rstrip(".") for event in events)
    if after.is_lost:
        yield loss_in(after, wording)
        return
    watched = []
    for guard, post, moved in zip(clock.guards, watch.posts, later.posts, strict=True):
        name = label(guard.name)
        if guard.name in now.knocked_out or not post.room:
            continue
        if noise and clock.hears(guard, post, noise):
            yield f"{name} hears it, and goes to look in {label(noise)}"
        elif meets(post.room, moved.room, was.room, now.room):
            if step[0] == HIDE:
                yield f"{name} is in the room, and sees nobody"
            elif (post.room, was.room) == (moved.room, now.room):
                continue
            elif RECKLESS in after.facts:
                yield f"{name} sees it all"
            else:
                passes = " passes in the door, and" * (moved.room != now.room)
                yield f"{name}{passes} is fooled by {label(now.wears)}"
        elif (
            step[0] in (WAIT, HIDE)
            and len(set(guard.patrol)) > 1
            and {post.room, moved.room} & clock.neighbours.get(now.room, frozenset())
        ):
            is_still = post.room == moved.room
            route = (
                f"stays in {label(post.room)}" if is_still else f"goes from {label(post.room)} to {label(moved.room)}"
            )
            watched.append(f"{name} {route}")
    yield from watched[:_MOST_WATCHED]
