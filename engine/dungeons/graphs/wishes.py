"""What a node asks of its room: a floor, a size, a shape, a purpose and the side of its entrance.

Drawing programs use `size` and `shape` for the node's own looks, so values that are not ours are passed over.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...model.design import ROOM_SHAPES, ROOM_SIZES, SIDES, RoomId
from ...notes import Note, Subject
from .passages import DOOR_KEY, Attributes

_HIGHEST_FLOOR = 99
_LONGEST_SIDE = 200
"""In metres."""
_NUMBER = r"(\d{1,9}(?:\.\d*)?)"
_TWO_SIDES = re.compile(rf"\[?\s*{_NUMBER}\s*(?:m\s*)?[x×,]\s*{_NUMBER}\s*m?\s*\]?")
_COORDINATE = r"(-?\d{1,12}(?:\.\d*)?(?:e-\d{1,3})?)"
_POSITION = re.compile(rf"{_COORDINATE}\s*,\s*{_COORDINATE}")
_SHAPES = {shape.lower(): shape for shape in ROOM_SHAPES}


def wishes_of(attributes: Attributes) -> dict[str, Any]:
    """As the fields of a room."""
    return {
        "floor": _floor(attributes.get("floor")),
        "size": _size(attributes.get("size")),
        "shape": _SHAPES.get(_word(attributes.get("shape")), ""),
        "purpose": _word(attributes.get("purpose")),
        "entrance": side if (side := _word(attributes.get("entrance"))) in SIDES else "",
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
    if (side := _word(attributes.get("entrance"))) and side not in SIDES:
        text = f'The entrance of room {room}, "{side[:20]}", is ignored; write north, east, south or west.'
        yield Note("unknown-entrance", text, [Subject("room", room)])


def typed(texts: dict[str, Any]) -> dict[str, Any]:
    """From a format that has only text: a position is written `x, y`, and a door's number in digits."""
    keys = {name: text for name, text in texts.items() if name != "position"}
    if found := _POSITION.fullmatch(texts.get("position", "").strip()):
        keys["position"] = float(found[1]), float(found[2])
    if re.fullmatch(r"\d{1,6}", texts.get(DOOR_KEY, "")):
        keys[DOOR_KEY] = int(texts[DOOR_KEY])
    return keys


def scale_in(value: Any, file: str) -> float | None:
    """A graph's `metres`."""
    if value is None:
        return None
    if not re.fullmatch(_COORDINATE, str(value)) or not 1e-6 <= float(value) <= 1e6:
        raise InputError(f'{file}: "metres" must be a number above 0, the length of a unit of the positions.')
    return float(value)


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
