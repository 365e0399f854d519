"""What a node asks of its room: a floor, a size, a shape and a purpose.

Drawing programs use `size` and `shape` for the node's own looks, so values that are not ours are passed over.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...model.design import ROOM_SHAPES, ROOM_SIZES, RoomId
from ...notes import Note, Subject
from .passages import Attributes

_HIGHEST_FLOOR = 99
_LONGEST_SIDE = 200
"""In metres."""
_NUMBER = r"(\d{1,9}(?:\.\d*)?)"
_TWO_SIDES = re.compile(rf"\[?\s*{_NUMBER}\s*(?:m\s*)?[x×,]\s*{_NUMBER}\s*m?\s*\]?")
_SHAPES = {shape.lower(): shape for shape in ROOM_SHAPES}


def wishes_of(attributes: Attributes) -> dict[str, Any]:
    """As the fields of a room."""
    return {
        "floor": _floor(attributes.get("floor")),
        "size": _size(attributes.get("size")),
        "shape": _SHAPES.get(_word(attributes.get("shape")), ""),
        "purpose": _word(attributes.get("purpose")),
    }


def wish_notes(attributes: Attributes, room: RoomId) -> Iterator[Note]:
    floor, size = _word(attributes.get("floor")), _word(attributes.get("size"))
    if floor and _floor(floor) is None:
        text = f'The floor of room {room}, "{floor[:20]}", is ignored; floors are numbered from 0 to {_HIGHEST_FLOOR}.'
        yield Note("unknown-floor", text, [Subject("room", room)])
    if (size.isalpha() or _TWO_SIDES.fullmatch(size)) and not _size(size):
        sizes = f"{', '.join(ROOM_SIZES)}, or up to {_LONGEST_SIDE}x{_LONGEST_SIDE} in metres"
        text = f'The size of room {room}, "{size[:20]}", is ignored; write {sizes}.'
        yield Note("unknown-size", text, [Subject("room", room)])


def _word(value: Any) -> str:
    return "" if value is None else " ".join(str(value).lower().split())


def _floor(value: Any) -> int | None:
    found = re.fullmatch(r"(\d{1,3})(?:\.0*)?", _word(value))
    return int(found[1]) if found and int(found[1]) <= _HIGHEST_FLOOR else None


def _size(value: Any) -> str | tuple[float, float]:
    text = _word(list(value) if isinstance(value, tuple) else value)
    if not (found := _TWO_SIDES.fullmatch(text)):
        return text if text in ROOM_SIZES else ""
    width, depth = float(found[1]), float(found[2])
    return (width, depth) if 0 < min(width, depth) <= max(width, depth) <= _LONGEST_SIDE else ""
