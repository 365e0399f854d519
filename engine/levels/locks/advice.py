"""What a lead designer would say of a design. None of it stops a level from being built or finished."""

import itertools
from collections.abc import Iterator, Sequence

from ...model.design import Arc, Design, Door
from ...model.labels import SMALL_KEY, TREASURE, Key
from ...notes import Note
from ...stories.rooms.mission import rooms_used
from ...words import plural, sentence
from .reaching import possible_rooms, reachable_rooms

COUNTED_AS = {
    "out-of-reach": "out_of_reach",
    "bypassed-lock": "bypassed_locks",
    "secret-needed": "needed_secrets",
    "boss-skipped": "skipped_bosses",
    "spare-key": "spare_keys",
    "unused-key": "unused_keys",
    "key-before-lock": "keys_before_locks",
    "empty-dead-end": "empty_dead_ends",
    "long-backtracking": "long_backtracks",
    "boss-near-start": "bosses_near_start",
}
"""The figure that counts the advice of each code, for a batch to sort by."""
_LONG_BACKTRACK = 5
"""Rooms in a row that the player has seen already."""
_FEWEST_ROOMS = 5
"""In a smaller level, everything is next to the start."""
_REWARDS = frozenset({TREASURE, "puzzle", "p"})


def advise(design: Design, solution: Sequence[Arc] = ()) -> list[Note]:
    """The weightiest first. Without a solution, there is none about the way through."""
    reached, is_sure = reachable_rooms(design)
    if not is_sure:
        reached = possible_rooms(design)
    return [
        *_out_of_reach(design, reached),
        *_bypassed_locks(design, reached),
        *(_needed_secrets(design) if solution else ()),
        *_skipped_bosses(design),
        *_spare_keys(design),
        *_keys_before_locks(design, reached),
        *_bosses_near_start(design),
        *_backtracking(design, solution),
        *_empty_dead_ends(design),
    ]


def _between(design: Design, door: Door) -> str:
    return f"between {design.named(door.ends)}"


def _out_of_reach(design: Design, reached: set[int]) -> Iterator[Note]:
    if rooms := [room for room in range(len(design.rooms)) if room not in reached]:
        text = f"The player can never come to {design.named(rooms)}. Add a passage, or the key that is lacking."
        yield Note("out-of-reach", text, design.subjects(rooms))


def opened_from(design: Design, door: Door) -> int | None:
    """For a shortcut, the room at its end that has its switch or item."""
    own = (end for end in door.ends if set(door.keys) <= set(design.rooms[end].things))
    return None if SMALL_KEY in door.keys else next(own, None)


def _bypassed_locks(design: Design, reached: set[int]) -> Iterator[Note]:
    for number, door in enumerate(design.doors):
        if not door.keys or not reached.issuperset(door.ends):
            continue
        unopened = design.without_locked_ways(number)
        if not reached <= possible_rooms(unopened) or not reached <= reachable_rooms(unopened)[0]:
            continue
        if (near := opened_from(design, door)) is not None:
            cure = f"That is as it should be if it is a shortcut, opened from {design.name(near)}."
        elif SMALL_KEY not in door.keys and sum(other.keys == door.keys for other in design.doors) > 1:
            cure = "Another door takes the same key, so this may be as you meant it."
        else:
            cure = "Unless it is meant as a shortcut, lock the other way round too, or take the lock away."
        text = (
            f"The lock {_between(design, door)} can be bypassed: every room can be reached without opening it. {cure}"
        )
        yield Note("bypassed-lock", text, design.subjects(door.ends, [number]))


def _can_finish(design: Design) -> bool | None:
    """None if the search was cut short."""
    if possible_rooms(design).isdisjoint(design.goals):
        return False
    reached, is_sure = reachable_rooms(design)
    return True if not reached.isdisjoint(design.goals) else False if is_sure else None


def _skipped_bosses(design: Design) -> Iterator[Note]:
    """One boss among several may well be a choice."""
    bosses = [number for number, room in enumerate(design.rooms) if room.foe == "boss"]
    doors = [door for boss in bosses for door, _ in design.links[boss]]
    if bosses and design.start not in bosses and _can_finish(design.without_doors(doors)):
        text = f"The goal can be reached without meeting the boss in {design.named(bosses)}. Close the way round."
        yield Note("boss-skipped", text, design.subjects(bosses))


def _needed_secrets(design: Design) -> Iterator[Note]:
    for number, door in enumerate(design.doors):
        is_secret = any(lock.is_walled for lock in door.locks if lock)
        if is_secret and _can_finish(design.without_doors([number])) is False:
            text = f"A player who misses the secret {_between(design, door)} cannot finish. Hint at it, or add a way."
            yield Note("secret-needed", text, design.subjects(door.ends, [number]))


def _small_keys_and_locks(design: Design) -> tuple[int, int]:
    keys = sum(room.things.count(SMALL_KEY) for room in design.rooms)
    return keys, sum(SMALL_KEY in door.keys for door in design.doors)


def _spare_keys(design: Design) -> Iterator[Note]:
    keys, locks = _small_keys_and_locks(design)
    if keys > locks:
        rooms = design.holding(SMALL_KEY)
        text = (
            f"The level has {plural(keys, 'small key')} for {plural(locks, 'lock')}, in {design.named(rooms)}. "
            f"The player will look for a door that is not there; add a lock, or take {keys - locks} away."
        )
        yield Note("spare-key", text, design.subjects(rooms))
    wanted = {key for door in design.doors for key in door.keys}
    for number, room in enumerate(design.rooms):
        # An item may be a reward by itself.
        for key in (key for key in room.things if key not in wanted and key.kind in ("boss-key", "switch")):
            text = f"{sentence(key.definite)} in {design.name(number)} opens nothing. Add its lock, or take it away."
            yield Note("unused-key", text, design.subjects([number]))


def _keys_before_locks(design: Design, reached: set[int]) -> Iterator[Note]:
    """A key means most to a player who has already been stopped by its lock."""
    small_keys, small_locks = _small_keys_and_locks(design)
    for number, room in enumerate(design.rooms):
        if not room.things or number not in reached:
            continue
        earlier = possible_rooms(design, avoided={number})
        for key in dict.fromkeys(room.things):
            doors = [one for one, door in enumerate(design.doors) if key in door.keys]
            seen = [one for one in doors if any(end in earlier or end == number for end in design.doors[one].ends)]
            paid = sum(design.rooms[one].things.count(key) for one in earlier)
            is_awaited = len(seen) > paid or (seen and (key != SMALL_KEY or small_keys > small_locks))
            if len(seen) < len(doors) and not is_awaited:
                yield _key_before_lock(design, key, number, [one for one in doors if one not in seen])


def _key_before_lock(design: Design, key: Key, room: int, doors: list[int]) -> Note:
    text = (
        f"The player has to find {key.definite} in {design.name(room)} before seeing a lock for it. "
        "Show the lock first, and put the key on a side way."
    )
    return Note("key-before-lock", text, design.subjects([room], doors if key != SMALL_KEY else ()))


def _bosses_near_start(design: Design) -> Iterator[Note]:
    start = design.start
    beside = {arc.head for arc in design.exits[start]}
    open_to = {arc.head for arc in design.exits[start] if not arc.keys}
    two_away = {arc.head for room in open_to for arc in design.exits[room] if not arc.keys}
    for number, room in enumerate(design.rooms) if len(design.rooms) >= _FEWEST_ROOMS else ():
        if room.foe == "boss" and number in {start} | beside | two_away:
            where = "at" if number == start else "next to" if number in beside else "two open doors from"
            text = f"The boss in {design.name(number)} is {where} the start. Put rooms between, to build up to it."
            yield Note("boss-near-start", text, design.subjects(dict.fromkeys([number, start])))


def backtracks(design: Design, solution: Sequence[Arc]) -> list[list[Arc]]:
    """Each stretch of the solution that leads only through rooms which it has been in."""
    seen, is_old = {design.start}, []
    for arc in solution:
        is_old.append(arc.head in seen)
        seen.add(arc.head)
    runs = itertools.groupby(zip(solution, is_old, strict=True), lambda step: step[1])
    return [[arc for arc, _ in steps] for is_back, steps in runs if is_back]


def _backtracking(design: Design, solution: Sequence[Arc]) -> Iterator[Note]:
    for way in backtracks(design, solution):
        if len(way) >= _LONG_BACKTRACK:
            first, last = design.name(way[0].tail), design.name(way[-1].head)
            text = (
                f"From {first} to {last}, the player walks back through {len(way)} rooms with nothing new. "
                "Add a shortcut or a one-way return."
            )
            rooms = dict.fromkeys([way[0].tail, *(arc.head for arc in way)])
            yield Note("long-backtracking", text, design.subjects(rooms, dict.fromkeys(arc.door for arc in way)))


def _empty_dead_ends(design: Design) -> Iterator[Note]:
    of_mission = rooms_used(design)
    for number, room in enumerate(design.rooms):
        has_something = room.things or room.foe or room.is_goal or room.roles & _REWARDS or number == design.start
        if len({other for _, other in design.links[number]}) == 1 and not has_something and number not in of_mission:
            text = f"{sentence(design.name(number))} is a dead end with nothing in it. Give it a reward, or a way on."
            yield Note("empty-dead-end", text, design.subjects([number]))
