"""A way through the rooms as a plan for the library of locks."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...model.design import Arc, Design
from ...model.labels import SMALL_KEY, Key
from ...model.markers import FOE_KINDS
from ...stories.rooms.names import Thing, numbered_door, numbered_room, power_name, things_in
from ...stories.rooms.problem import is_shut_until_cleared
from ...stories.rooms.quest import HERO


class PlanStep(NamedTuple):
    """It is done in `room`: to a thing, or at the doorway of an arc."""

    action: str
    arguments: tuple[str, ...]
    room: int
    thing: Thing | None = None
    arc: Arc | None = None

    @property
    def words(self) -> str:
        return " ".join([self.action, HERO, *self.arguments])

    @property
    def text(self) -> str:
        return f"({self.words})"


def with_single_doors(design: Design, way: list[Arc]) -> tuple[Design, list[Arc]]:
    """The library knows one way from a room to another. Of twin doors, that is the one that the player takes first."""
    if not design.twin_doors:
        return design, way
    chosen: dict[tuple[int, int], Arc] = {}
    for arc in (*way, *filter(None, map(design.back, way)), *design.arcs):
        chosen.setdefault((arc.tail, arc.head), arc)
    kept = {(arc.door, arc.tail) for arc in chosen.values()}
    doors = []
    for number, door in enumerate(design.doors):
        forth, back = (lock if (number, end) in kept else None for lock, end in zip(door.locks, door.ends, strict=True))
        doors.append(replace(door, locks=(forth, back)))
    return replace(design, doors=tuple(doors)), [chosen[arc.tail, arc.head] for arc in way]


def plan_of(design: Design, way: list[Arc]) -> list[PlanStep]:
    """Only what the way needs is taken, and only the foes that stand in the way of that are fought."""
    player = _Player(design, way)
    steps: list[PlanStep] = []
    for arc in way:
        steps += player.in_room(arc.tail, must_clear=is_shut_until_cleared(design, arc))
        steps += player.through(arc)
    return steps + player.in_room(way[-1].head if way else design.start, must_clear=False)


class _Player:
    def __init__(self, design: Design, way: list[Arc]) -> None:
        self._design = design
        self._wanted = Counter[str]({key: 1 for arc in way for key in arc.needs})
        self._wanted[SMALL_KEY] = len({arc.door for arc in way if arc.is_locked})
        self._small_keys: deque[str] = deque()
        self._dealt_with: set[Thing | None] = set()
        self._opened: set[tuple[str, int, frozenset[Key]]] = set()

    def in_room(self, room: int, must_clear: bool) -> list[PlanStep]:
        here = numbered_room(room)
        things = [thing for thing in things_in(self._design, room) if thing not in self._dealt_with]
        steps = []
        for thing in things:
            kind, label, _ = thing.mark
            if kind == "goal":
                steps.append(PlanStep("claim", (thing.name, here), room, thing))
            elif kind == "key" and self._wanted[label]:
                self._wanted[label] -= 1
                self._small_keys.append(thing.name)
                steps.append(PlanStep("take", (thing.name, here), room, thing))
            elif kind not in FOE_KINDS and self._wanted[label]:
                self._wanted[label] -= 1
                action = "pull" if kind == "switch" else "win"
                steps.append(PlanStep(action, (thing.name, power_name(Key(label)), here), room, thing))
        if steps or must_clear:
            foes = [thing for thing in things if thing.mark.kind in FOE_KINDS]
            steps = [PlanStep("fight", (foe.name, here), room, foe) for foe in foes] + steps
        self._dealt_with.update(step.thing for step in steps)
        return steps

    def through(self, arc: Arc) -> Iterator[PlanStep]:
        ends = numbered_room(arc.tail), numbered_room(arc.head)
        door = numbered_door(arc.door)
        if arc.is_walled and self._is_first("bomb", arc):
            yield PlanStep("bomb", ends, arc.tail, arc=arc)
        if arc.is_locked and self._is_first("unlock", arc):
            yield PlanStep("unlock", (self._small_keys.popleft(), door, *ends), arc.tail, arc=arc)
        if arc.needs and self._is_first("open", arc, arc.needs):
            yield PlanStep("open", (door, *ends), arc.tail, arc=arc)
        yield PlanStep("go", ends, arc.head, arc=arc)

    def _is_first(self, action: str, arc: Arc, needs: frozenset[Key] = frozenset()) -> bool:
        """A barrier stays open, unless its other side needs other things."""
        is_first = (action, arc.door, needs) not in self._opened
        self._opened.add((action, arc.door, needs))
        return is_first
