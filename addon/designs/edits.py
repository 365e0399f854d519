"""The changes that the editor makes to a drawing. Rooms and passages go by their places in its lists."""

import itertools
from typing import Any

from ...engine.errors import InputError
from ...engine.model.design import MAX_DOORS, MAX_ROOMS
from ...engine.model.labels import SMALL_KEY, Key, parse_door_label, parse_room_label, relabelled
from .changes import changed

_LETTERS = {"key": "k", "boss-key": "K", "item": "I", "switch": "S"}


def select(drawing: Any, room: int = -1, passage: int = -1) -> None:
    drawing.room, drawing.passage = room, passage


def selected_room(drawing: Any) -> Any:
    return drawing.rooms[drawing.room] if 0 <= drawing.room < len(drawing.rooms) else None


def selected_passage(drawing: Any) -> Any:
    return drawing.passages[drawing.passage] if 0 <= drawing.passage < len(drawing.passages) else None


def title_of(room: Any) -> str:
    return str(room.name.strip() or room.id)


def add_room(drawing: Any, metres: tuple[float, float]) -> int:
    """The first is the start."""
    if len(drawing.rooms) >= MAX_ROOMS:
        raise InputError(f"The design is at the limit of {MAX_ROOMS:,} rooms.")
    taken = {room.id for room in drawing.rooms}
    drawing.last_id = next(one for one in itertools.count(drawing.last_id + 1) if str(one) not in taken)
    room = drawing.rooms.add()
    room.id, room.is_numbered = str(drawing.last_id), True
    room.label = "" if taken else "s"
    move_room(drawing, len(taken), metres)
    select(drawing, room=len(taken))
    return len(taken)


def move_room(drawing: Any, number: int, metres: tuple[float, float]) -> None:
    drawing.rooms[number].position = [round(part, 2) / drawing.scale for part in metres]


def add_passage(drawing: Any, first: int, second: int) -> bool:
    """False if there is one already, which is then selected."""
    ends = [drawing.rooms[first].id, drawing.rooms[second].id]
    for number, passage in enumerate(drawing.passages):
        if {passage.first, passage.second} == set(ends):
            select(drawing, passage=number)
            return False
    if len(drawing.passages) >= MAX_DOORS:
        raise InputError(f"The design is at the limit of {MAX_DOORS:,} passages.")
    passage = drawing.passages.add()
    passage.first, passage.second = ends
    select(drawing, passage=len(drawing.passages) - 1)
    changed()
    return True


def delete_room(drawing: Any, number: int) -> None:
    id_ = drawing.rooms[number].id
    for passage in reversed([one for one, own in enumerate(drawing.passages) if id_ in (own.first, own.second)]):
        drawing.passages.remove(passage)
    drawing.rooms.remove(number)
    drawing.patrolling = -1
    drawing.last_id = max(drawing.last_id, int(id_) if id_.isdecimal() and len(id_) < 9 else 0)
    select(drawing)
    changed()


def delete_passage(drawing: Any, number: int) -> None:
    drawing.passages.remove(number)
    select(drawing)
    changed()


def keys_in(room: Any) -> tuple[Key, ...]:
    return parse_room_label(room.label).things


def keys_for(passage: Any) -> list[Key]:
    locks = (parse_door_label(label).lock for label in (passage.label, passage.label_back))
    return list(dict.fromkeys(key for lock in locks if lock for key in lock.keys))


def known_keys(drawing: Any) -> list[Key]:
    """All that some room has or some passage takes."""
    found = {key for room in drawing.rooms for key in keys_in(room)}
    return sorted(found.union(*map(keys_for, drawing.passages)), key=lambda key: (key != SMALL_KEY, key))


def new_key(drawing: Any, kind: str) -> Key:
    """An item or a switch gets the next number, and so a colour of its own."""
    letter, known = _LETTERS[kind], known_keys(drawing)
    if kind in ("key", "boss-key"):
        return Key(letter)
    return next(Key(f"{letter}{number}") for number in itertools.count(1) if f"{letter}{number}" not in known)


def set_lock(drawing: Any, passage: Any, key: Key | None) -> None:
    """In place of any other. The next room that is clicked gets its key, unless that lies somewhere already."""
    earlier = keys_for(passage)
    plus = [key] if key else []
    passage.label = relabelled(passage.label, True, earlier, plus)
    passage.label_back = relabelled(passage.label_back, True, earlier, plus)
    wanted = [one for other in drawing.passages for one in keys_for(other)]
    # A numbered key was made for its lock, and goes with it.
    useless = [one for one in earlier if one.number and one not in wanted]
    for room in drawing.rooms:
        if set(useless).intersection(keys_in(room)):
            room.label = relabelled(room.label, False, useless)
    held = sum(keys_in(room).count(key) for room in drawing.rooms) if key else 0
    drawing.awaited_key = key if key and held < (wanted.count(key) if key == SMALL_KEY else 1) else ""


def add_key(drawing: Any, room: Any, key: Key) -> None:
    if key == SMALL_KEY or key not in keys_in(room):
        room.label = relabelled(room.label, False, plus=[key])
    if key == drawing.awaited_key:
        drawing.awaited_key = ""


def take_key(room: Any, key: Key) -> None:
    """One of them."""
    room.label = relabelled(room.label, False, [key], [key] * (keys_in(room).count(key) - 1))
