"""The names that things have in PDDL."""

import re
from typing import NamedTuple

from ...model.design import Design
from ...model.labels import Key
from ...model.markers import Mark, marks_in_room
from ..pddl.syntax import folded

_POWERS = {"boss-key": "boss", "item": "item", "switch": "switch"}


class Thing(NamedTuple):
    """What a design has in a room. `place` is its number among the room's marks."""

    name: str
    mark: Mark
    place: int


def pddl_name(name: str) -> str:
    """Whatever the artist types stays one name."""
    return re.sub(r"[\s()?;:\0\ufffd-]+", "-", folded(name)).strip("-")


def label_for(name: str) -> str:
    """A typed name as it stands in a sentence, letter for letter: "the king's hall", but "Cell B" and "room 4"."""
    if name.isdecimal():
        return f"room {name}"
    words = name.split() or [name]
    is_common = name.islower() and name.isascii() and len(words[-1]) > 2 and not any(map(str.isdigit, name))
    return f"the {name}" if is_common and words[0] not in ("the", "my", "a", "an") else name


# A graph's names may be anything, and need not differ, so what it has goes by number.


def numbered_room(room: int) -> str:
    return f"room-{room}"


def numbered_door(door: int) -> str:
    return f"door-{door}"


def power_name(key: Key) -> str:
    """What a boss key, an item or a switch gives the player for good."""
    return f"{_POWERS[key.kind]}-power{key.number}"


def things_in(design: Design, room: int) -> list[Thing]:
    marks = enumerate(marks_in_room(design, room))
    return [Thing(f"{mark.kind}-{room}-{place}", mark, place) for place, mark in marks if mark.kind != "start"]
