"""Locks and keys as a PDDL problem, and a way through the rooms as its plan. No name in it is the user's."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..locks.model import SMALL_KEY, Arc, Locks
from ..pieces import contents

_TYPES = {"key": "key", "boss-key": "prize", "item": "prize", "switch": "switch", "goal": "treasure"}


class Thing(NamedTuple):
    """`place` is its number among its room's contents."""

    name: str
    kind: str
    label: str
    place: int


class PlanStep(NamedTuple):
    """It is done in `room`: to a thing, or at the doorway of an edge."""

    words: tuple[str, ...]
    room: int
    thing: Thing | None = None
    edge: int | None = None

    @property
    def text(self) -> str:
        return f"({' '.join(self.words)})"


def room_name(room: int) -> str:
    return f"room-{room}"


def power_name(word: str) -> str:
    return {"K": "boss", "I": "item", "S": "switch"}[word[0]] + f"-power{word[1:]}"


def things_in(locks: Locks, room: int) -> list[Thing]:
    listed = enumerate(contents(locks, room))
    return [Thing(f"{kind}-{room}-{place}", kind, label, place) for place, (kind, label) in listed if kind != "start"]


def doors_of(locks: Locks) -> dict[int, str]:
    return {arc.edge: f"door-{arc.edge}" for arc in locks.arcs if arc.is_locked or arc.needs}


def problem_text(locks: Locks) -> str:
    objects, facts = {"player": ["hero"], "item": ["blade"]}, [f"at hero {room_name(locks.start)}", "has hero blade"]
    powers = {word for arc in locks.arcs for word in arc.needs}
    for room in range(len(locks.rooms)):
        objects.setdefault("room", []).append(room_name(room))
        for thing in things_in(locks, room):
            objects.setdefault(kind := _TYPES.get(thing.kind, "foe"), []).append(thing.name)
            facts += [f"at {thing.name} {room_name(room)}", *[f"guarded {room_name(room)}"] * (kind == "foe")]
            if kind in ("prize", "switch"):
                facts.append(f"gives {thing.name} {power_name(thing.label)}")
                powers.add(thing.label)
    objects |= {"power": sorted(map(power_name, powers)), "door": list(doors_of(locks).values())}
    facts += [fact for arc in locks.arcs for fact in _facts_of(locks, arc)]
    declared = "".join(f"\n    {' '.join(names)} - {kind}" for kind, names in objects.items() if names)
    initial = "".join(f"\n    ({fact})" for fact in facts)
    return f"(define (problem level)\n  (:domain locks)\n  (:objects{declared})\n  (:init{initial})\n  (:goal (won)))\n"


def _facts_of(locks: Locks, arc: Arc) -> Iterator[str]:
    ends, back = f"{room_name(arc.tail)} {room_name(arc.head)}", locks.back(arc)
    holds = {
        "way": True,
        f"joins door-{arc.edge}": arc.is_locked or arc.needs,
        "locked": arc.is_locked,
        "walled": arc.is_walled,
        "barred": arc.needs,
        "barred-alike": arc.needs and back and back.needs == arc.needs,
        "shutter": _is_shut(locks, arc),
    }
    yield from (f"{predicate} {ends}" for predicate, is_true in holds.items() if is_true)
    yield from (f"needs {ends} {power_name(word)}" for word in sorted(arc.needs))


def _is_shut(locks: Locks, arc: Arc) -> bool:
    """A boss shuts every door of its room."""
    return arc.is_shuttered or locks.rooms[arc.tail].foe == "boss"


def plan_of(locks: Locks, way: list[Arc]) -> list[PlanStep]:
    """Only what the way needs is taken, and only the enemies that stand in the way of that are fought."""
    wanted = Counter({word: 1 for arc in way for word in arc.needs})
    wanted[SMALL_KEY] = len({arc.edge for arc in way if arc.is_locked})
    steps, keys, done = list[PlanStep](), list[str](), set[object]()
    for room, arc in zip([locks.start, *(arc.head for arc in way)], [*way, None], strict=True):
        here, deeds = room_name(room), []
        things = [thing for thing in things_in(locks, room) if thing not in done]
        for thing in things:
            if thing.kind == "goal":
                deeds.append(PlanStep(("claim", "hero", thing.name, here), room, thing))
            elif wanted[thing.label] and thing.kind in _TYPES:
                wanted[thing.label] -= 1
                keys += [thing.name] * (thing.kind == "key")
                verb = {"key": "take", "switch": "pull"}.get(thing.kind, "win")
                power = () if verb == "take" else (power_name(thing.label),)
                deeds.append(PlanStep((verb, "hero", thing.name, *power, here), room, thing))
        if deeds or (arc and _is_shut(locks, arc)):
            deeds[:0] = [
                PlanStep(("fight", "hero", one.name, here), room, one) for one in things if one.kind not in _TYPES
            ]
        done.update(step.thing for step in deeds)
        steps += deeds
        if arc:
            there, door = room_name(arc.head), f"door-{arc.edge}"
            barriers = {
                ("bomb", arc.edge): (arc.is_walled, ()),
                ("unlock", arc.edge): (arc.is_locked, (*keys[:1], door)),
                ("open", arc.edge, arc.needs): (bool(arc.needs), (door,)),
            }
            for barrier, (stands, arguments) in barriers.items():
                if stands and barrier not in done:
                    steps.append(PlanStep((str(barrier[0]), "hero", *arguments, here, there), room, edge=arc.edge))
                    keys = keys[barrier[0] == "unlock" :]
                    done.add(barrier)
            steps.append(PlanStep(("go", "hero", here, there), arc.head, edge=arc.edge))
    return steps
