"""Which key leads to which lock, and the fights and rewards along the solution."""

from collections.abc import Sequence

from ...model.design import Arc, Design
from ...model.labels import SMALL_KEY, TREASURE
from ..result import ChartedKey, ChartedLock, KeyChart, PacingStep


def key_chart(design: Design, solution: Sequence[Arc]) -> KeyChart:
    """In the order of play. Any small key fits any such lock, so each is shown with the one that it is spent on."""
    rooms = list(dict.fromkeys([design.start, *(arc.head for arc in solution), *design.order_of_discovery]))
    place_of = {room: place for place, room in enumerate(rooms)}
    locked = [number for number, door in enumerate(design.doors) if door.keys]
    locked.sort(key=lambda door: max(place_of.get(end, len(rooms)) for end in design.doors[door].ends))
    doors = list(dict.fromkeys([*(arc.door for arc in solution if arc.keys), *locked]))
    small_locks = (door for door in doors if SMALL_KEY in design.doors[door].keys)

    keys = []
    for room in rooms:
        for key in design.rooms[room].things:
            opens = [door for door in doors if key in design.doors[door].keys]
            if key == SMALL_KEY:
                opens = [door for door in [next(small_locks, None)] if door is not None]
            ids = [design.doors[door].id for door in opens]
            keys.append(ChartedKey(key, design.rooms[room].id, _gate(design, room), ids))
    locks = []
    for door in (design.doors[number] for number in doors):
        near = min(door.ends, key=lambda end: (_gate(design, end) == door.id, place_of.get(end, len(rooms))))
        locks.append(ChartedLock(door.id, design.ids(door.ends), list(door.keys), _gate(design, near)))
    return KeyChart(keys, locks, _gate(design, solution[-1].head if solution else design.goals[0]))


def _gate(design: Design, room: int) -> str | None:
    """The last lock on the way in."""
    while (number := design.ways_in[room]) is not None:
        door = design.doors[number]
        room = sum(door.ends) - room
        if design.ways[number, room].keys:
            return door.id
    return None


def pacing(design: Design, solution: Sequence[Arc]) -> list[PacingStep]:
    beats, seen, opened = [], set(), set()
    for arc in (None, *solution):
        number = arc.head if arc else design.start
        room = design.rooms[number]
        opens: list[str] = list(arc.keys) if arc and arc.door not in opened else []
        if number in seen:
            beats.append(PacingStep(room.id, False, opens, "", []))
        else:
            treasure = [TREASURE] if TREASURE in room.roles else []
            beats.append(PacingStep(room.id, True, opens, room.foe, [*room.things, *treasure]))
        seen.add(number)
        if arc and opens:
            opened.add(arc.door)
    return beats
