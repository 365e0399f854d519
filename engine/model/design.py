"""A level's design: its rooms, the doors between them, and what lies in each and locks each.

A graph file, a random graph, a drawn mesh and a story's rooms all become one. Rooms and doors have ids, by which files
and people know them. Within a design, and in all that is made from it, they go by their place in its lists.
"""

import dataclasses
import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..notes import Note, Subject
from ..words import listed
from .labels import Foe, Key, Lock
from .plan import FloorPlan

RoomId = str | int
MAX_ROOMS = 3000
MAX_DOORS = 4 * MAX_ROOMS
ROOM_SIZES = ("small", "medium", "large", "huge")
ROOM_SHAPES = ("rectangle", "L", "T", "cross", "hall")
SIDES: dict[str, tuple[int, int]] = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}
_MOST_NAMED = 8
"""A sentence that lists more rooms than this is no longer read."""


@dataclass(frozen=True, kw_only=True)
class Room:
    id: RoomId
    name: str
    label: str = ""
    """As it was typed, to be shown and saved again. What it means is in the next four fields."""
    is_goal: bool = False
    things: tuple[Key, ...] = ()
    foe: Foe = ""
    roles: frozenset[str] = frozenset()
    """It prefers a module that has one of these as a tag, such as `start` or `boss`."""
    modules: tuple[str, ...] = ()
    """It takes one of these, if any are named."""
    tags: tuple[str, ...] = ()
    """Its module must have all of these."""
    position: tuple[float, float] | None = None
    """Where it was drawn."""
    floor: int | None = None
    """The one that it must be on, from 0 at the bottom."""
    size: str | tuple[float, float] = ""
    """With tiles, one of ROOM_SIZES, or its width and depth in metres."""
    shape: str = ""
    """With tiles, one of ROOM_SHAPES."""
    purpose: str = ""
    """What it is furnished as. Otherwise its name and label say."""
    entrance: str = ""
    """The one of SIDES on which it is first entered."""
    look: str = ""
    """In a story, the bundled set that shows it."""
    extras: str = field(default="", compare=False)
    """What else its file had, as a JSON object, to be saved again."""


@dataclass(frozen=True, kw_only=True)
class Door:
    """The passage between two rooms. Each pair has the way from the first end to the second, and then the way back."""

    id: str
    ends: tuple[int, int]
    locks: tuple[Lock | None, Lock | None] = (Lock(), Lock())
    """None is a way that cannot be taken."""
    labels: tuple[str | None, str | None] = ("", "")
    """As they were typed. None is a way that was not drawn."""
    is_labelled: bool = False
    """Whether a label has any word, known or not."""
    plug: str | None = None
    modules: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    extras: tuple[str, str] = field(default=("", ""), compare=False)

    @property
    def is_one_way(self) -> bool:
        return self.locks.count(None) == 1

    @property
    def keys(self) -> list[Key]:
        """All that it takes in either direction, with the small key first."""
        found = {key for lock in self.locks if lock for key in lock.keys}
        return sorted(found, key=lambda key: (key.kind != "key", key))


@dataclass(frozen=True, kw_only=True)
class Arc(Lock):
    """One way through a door, from the room `tail` to the room `head`."""

    tail: int
    head: int
    door: int

    @property
    def edge(self) -> int:
        """The released name of `door`."""
        return self.door


@dataclass(frozen=True)
class Design:
    rooms: tuple[Room, ...]
    doors: tuple[Door, ...]
    start: int = 0
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """How often each module may appear, at least and at most."""
    windows: tuple[tuple[int, int], ...] = ()
    """Pairs of rooms that see each other, with no way between."""
    notes: tuple[Note, ...] = ()
    """What was left out in reading it."""
    label_notes: tuple[Note, ...] = ()
    """What was not understood or was assumed, which matters only once the level is played."""
    plan: FloorPlan | None = field(default=None, compare=False)
    """The one that it was made from. Its rooms are then built as they are drawn."""
    scale: float | None = None
    """Metres in a unit of its rooms' positions. With one, rooms are built where they were drawn."""
    extras: str = field(default="", compare=False)

    @cached_property
    def links(self) -> list[list[tuple[int, int]]]:
        """For each room, its (door, neighbour) pairs."""
        links: list[list[tuple[int, int]]] = [[] for _ in self.rooms]
        for number, door in enumerate(self.doors):
            first, second = door.ends
            links[first].append((number, second))
            links[second].append((number, first))
        return links

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple(
            Arc(tail=tail, head=head, door=number, **vars(lock))
            for number, door in enumerate(self.doors)
            for (tail, head), lock in zip((door.ends, door.ends[::-1]), door.locks, strict=True)
            if lock is not None
        )

    @cached_property
    def exits(self) -> list[list[Arc]]:
        """For each room, the arcs that lead out of it."""
        exits: list[list[Arc]] = [[] for _ in self.rooms]
        for arc in self.arcs:
            exits[arc.tail].append(arc)
        return exits

    @cached_property
    def ways(self) -> dict[tuple[int, int], Arc]:
        """The arc through each door from each of its rooms, by (door, room)."""
        return {(arc.door, arc.tail): arc for arc in self.arcs}

    @cached_property
    def twin_doors(self) -> frozenset[int]:
        """Those that join the same two rooms as another."""
        counts = Counter(frozenset(door.ends) for door in self.doors)
        return frozenset(number for number, door in enumerate(self.doors) if counts[frozenset(door.ends)] > 1)

    @cached_property
    def order_of_discovery(self) -> dict[int, int | None]:
        """The rooms as a player is likely to come to them, each with the door: past the fewest locks and rooms."""
        found: dict[int, int | None] = {}
        held: set[Key] = set()
        queue = [(0, 0, self.start, -1)]
        shut: list[tuple[tuple[int, int, int, int], frozenset[Key]]] = []
        while queue or shut:
            # A door whose key is nowhere to be found comes last.
            locks, steps, room, door = heapq.heappop(queue) if queue else shut.pop(0)[0]
            if room in found:
                continue
            found[room] = None if door < 0 else door
            held.update(self.rooms[room].things)
            shut += [((locks + len(arc.keys), steps + 1, arc.head, arc.door), arc.needs) for arc in self.exits[room]]
            for step in (step for step, needs in shut if needs <= held):
                heapq.heappush(queue, step)
            shut = [(step, needs) for step, needs in shut if not needs <= held]
        return found

    @cached_property
    def ways_in(self) -> list[int | None]:
        """For each room, the door by which it is first entered."""
        return [self.order_of_discovery.get(room) for room in range(len(self.rooms))]

    @cached_property
    def goals(self) -> list[int]:
        return [number for number, room in enumerate(self.rooms) if room.is_goal]

    @property
    def restricts(self) -> bool:
        """Whether the order in which rooms are visited can matter."""
        return any(None in door.locks or door.keys for door in self.doors)

    @property
    def warnings(self) -> tuple[Note, ...]:
        return self.notes + self.label_notes

    def entrance_door(self, room: int) -> int | None:
        """The door by which the room is first entered. For the start, it is the first way out."""
        door = self.ways_in[room]
        return self.links[room][0][0] if door is None and self.links[room] else door

    def back(self, arc: Arc) -> Arc | None:
        return self.ways.get((arc.door, arc.head))

    def holding(self, word: str) -> list[int]:
        """The rooms that have the key of this label."""
        return [number for number, room in enumerate(self.rooms) if word in room.things]

    def ids(self, rooms: Iterable[int]) -> list[RoomId]:
        return [self.rooms[room].id for room in rooms]

    def without_doors(self, shut: Collection[int]) -> "Design":
        """With no way through these doors. All keep their numbers."""
        doors = (
            dataclasses.replace(door, locks=(None, None)) if number in shut else door
            for number, door in enumerate(self.doors)
        )
        return dataclasses.replace(self, doors=tuple(doors))

    def without_locked_ways(self, number: int) -> "Design":
        """As if this door were never unlocked. A way through it that takes no key stays."""
        forth, back = (None if lock is None or lock.keys else lock for lock in self.doors[number].locks)
        doors = list(self.doors)
        doors[number] = dataclasses.replace(doors[number], locks=(forth, back))
        return dataclasses.replace(self, doors=tuple(doors))

    def unlocked(self) -> "Design":
        """With every door open both ways."""
        doors = (dataclasses.replace(door, locks=(Lock(), Lock())) for door in self.doors)
        return dataclasses.replace(self, doors=tuple(doors))

    # How messages and notes speak of rooms and doors.

    def name(self, node: int) -> str:
        return f"room {self.rooms[node].name}"

    def named(self, rooms: Sequence[int]) -> str:
        names = [self.rooms[room].name for room in rooms[:_MOST_NAMED]]
        if len(rooms) > _MOST_NAMED:
            names.append(f"{len(rooms) - _MOST_NAMED} more")
        return f"{'rooms' if len(rooms) > 1 else 'room'} {listed(names)}"

    def door(self, arc: Arc) -> str:
        which = ""
        if arc.door in self.twin_doors:
            door = self.doors[arc.door]
            label = door.labels[door.ends.index(arc.tail)]
            which = f'"{label[:40]}" ' if label else "plain "
        return f"the {which}door from {self.name(arc.tail)} to {self.name(arc.head)}"

    def subjects(self, rooms: Iterable[int] = (), doors: Iterable[int] = ()) -> list[Subject]:
        about_rooms = [Subject("room", self.rooms[room].id) for room in rooms]
        return about_rooms + [Subject("door", self.doors[door].id) for door in doors]

    # Released programs know a design by these names, from when its graph and its locks were two values.

    @property
    def nodes(self) -> tuple[Room, ...]:
        return self.rooms

    @property
    def edges(self) -> tuple[Door, ...]:
        return self.doors

    @cached_property
    def between(self) -> dict[tuple[int, int], Arc]:
        """Of twin doors, it has the first."""
        return {(arc.tail, arc.head): arc for arc in reversed(self.arcs)}

    @property
    def graph(self) -> "Design":
        return self


def door_ids(pairs: Iterable[tuple[RoomId, RoomId]]) -> list[str]:
    """A door is named after its two rooms, so its id outlasts any other change to the design."""
    ids: dict[str, None] = {}
    for pair in pairs:
        name = "/".join(sorted(map(str, pair)))
        while name in ids:
            name += "'"
        ids[name] = None
    return list(ids)
