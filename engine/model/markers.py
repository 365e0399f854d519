"""What stands in a level for the game to act on: the start, goals, keys, foes and locks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from ..arrays import Floats
from ..documents import optional
from .design import Design, Door, RoomId
from .kit import Vector
from .labels import KeyKind
from .transforms import heading_of

Kind = Literal[
    "start",
    "goal",
    "key",
    "boss-key",
    "item",
    "switch",
    "enemy",
    "boss",
    "key-lock",
    "boss-key-lock",
    "item-lock",
    "switch-lock",
    "wall",
    "shutter",
    "one-way",
    "door",
    "room",
    "pickup",
    "socket",
    "link",
    "hazard",
]
LOCK_KINDS: dict[KeyKind, Kind] = {
    "key": "key-lock",
    "boss-key": "boss-key-lock",
    "item": "item-lock",
    "switch": "switch-lock",
}
FOE_KINDS: tuple[Kind, ...] = ("enemy", "boss")
CLOSING_KINDS: tuple[Kind, ...] = ("wall", *LOCK_KINDS.values(), "shutter")
"""Those that fill their doorway. Of several in one doorway, the earliest here is the one that is seen."""
DOOR_KINDS: tuple[Kind, ...] = (*CLOSING_KINDS, "door", "one-way")


class Mark(NamedTuple):
    """A marker that has no place yet. Its `label` is the corpus's letter, which diagrams show."""

    kind: Kind
    label: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Marker:
    kind: Kind
    name: str
    label: str = ""
    room: RoomId | None = None
    position: Vector
    """On the floor; in a doorway, its middle."""
    heading: float = 0.0
    """Degrees anticlockwise from +X. A door's is out of its room, and a one-way mark's the way that it lets through."""
    door: int | None = optional("edge")
    """The door at which it stands."""
    prop: str | None = optional()
    """The kit's own door for that doorway, which this marker stands for."""
    width: float | None = optional()
    height: float | None = optional()
    """Of its doorway, once that has been measured."""
    side: Literal["front", "back"] | None = optional()
    """For a lock that holds one way only: `front` holds a player who goes along the heading."""
    to: str | None = optional()
    """The name of the node that a link leads to."""
    two_way: bool | None = optional()

    @classmethod
    def at(cls, kind: Kind, name: str, matrix: Floats, **fields: Any) -> Self:
        """At the origin of a (4, 4) matrix, facing along its X."""
        x, y, z = (matrix[:3, 3].round(4) + 0.0).tolist()
        return cls(kind=kind, name=name, position=(x, y, z), heading=round(heading_of(matrix), 2) % 360, **fields)


def marks_in_room(design: Design, room: int) -> list[Mark]:
    own, marks = design.rooms[room], []
    if room == design.start:
        marks.append(Mark("start", "s", "start"))
    if own.is_goal:
        marks.append(Mark("goal", "t", "goal"))
    marks += [Mark(key.kind, key, key.noun) for key in own.things]
    if own.foe:
        marks.append(Mark(own.foe, own.foe[0], own.foe))
    return marks


def marks_at_door(door: Door) -> list[Mark]:
    locks = [lock for lock in door.locks if lock]
    marks = [Mark(LOCK_KINDS[key.kind], key, f"{key.noun} lock") for key in door.keys]
    if any(lock.is_walled for lock in locks):
        marks.append(Mark("wall", "b", "bombable wall"))
    if any(lock.is_shuttered for lock in locks):
        marks.append(Mark("shutter", "l", "shutter"))
    if door.is_one_way:
        marks.append(Mark("one-way", "", "one way"))
    return marks


def closed_doorways(markers: Iterable[Marker]) -> frozenset[int]:
    """The passages in which a lock, a wall or a shutter stands."""
    return frozenset(one.door for one in markers if one.kind in CLOSING_KINDS and one.door is not None)
