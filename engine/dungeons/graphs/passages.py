"""Which of a graph's edges are doors, and which two are the ways through one door."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...model.design import RoomId
from ...model.labels import DoorLabel, label_text, parse_door_label

Attributes = Mapping[str, Any]
Edge = tuple[RoomId, RoomId, Attributes]
DOOR_KEY = "door"
"""Edges between two rooms that have the same number here are one door."""


@dataclass(frozen=True)
class Way:
    """An edge as it was drawn."""

    is_backward: bool
    """Against the first edge between the same two rooms."""
    is_two_way: bool
    label: str
    meaning: DoorLabel
    attributes: Attributes

    @classmethod
    def of(cls, attributes: Attributes, is_backward: bool, directed: bool) -> "Way":
        label = label_text(attributes.get("label"))
        return cls(is_backward, _is_two_way(attributes, directed), label, parse_door_label(label), attributes)


@dataclass(frozen=True)
class DrawnDoor:
    """A way is None if no edge allows it."""

    forth: Way | None
    back: Way | None

    @classmethod
    def of(cls, ways: Iterable[Way]) -> "DrawnDoor":
        """An edge counts for its own direction, and for the other if it is two-way and that has none."""
        own = {way.is_backward: way for way in ways}
        two_way = next((way for way in own.values() if way.is_two_way), None)
        return cls(own.get(False, two_way), own.get(True, two_way))

    @property
    def ways(self) -> list[Way]:
        return [way for way in (self.forth, self.back) if way]

    @property
    def is_window(self) -> bool:
        return all(way.meaning.lock is None for way in self.ways)


def passages_of(ways: list[Way], labels_each_way: bool) -> list[DrawnDoor]:
    """Of the edges between two rooms. With `labels_each_way`, opposite edges are one door even without arrows."""
    numbered: dict[int, list[Way]] = {}
    loose = []
    for way in ways:
        number = way.attributes.get(DOOR_KEY)
        if type(number) is int:
            numbered.setdefault(number, []).append(way)
        else:
            loose.append(way)
    return [*map(DrawnDoor.of, numbered.values()), *_paired(_without_repeats(loose), labels_each_way)]


def _without_repeats(ways: list[Way]) -> list[Way]:
    """An edge that is drawn twice is one door, unless it takes a small key: a second such door can waste one."""
    kept: dict[Any, Way] = {}
    for number, way in enumerate(ways):
        takes_key = way.meaning.lock is not None and way.meaning.lock.is_locked
        likeness = number if takes_key else (way.is_backward, way.is_two_way, way.label)
        earlier = kept.get(likeness, way)
        kept[likeness] = replace(way, attributes={**earlier.attributes, **way.attributes})
    return list(kept.values())


def _paired(ways: list[Way], labels_each_way: bool) -> Iterator[DrawnDoor]:
    """Opposite edges with the same label go together first, and then the rest in their order."""
    backs = [way for way in ways if way.is_backward]
    forths = [way for way in ways if not way.is_backward]
    partners: dict[int, Way] = {}
    for same_label_only in (True, False):
        for number, forth in enumerate(forths):
            if number in partners:
                continue
            for back in backs:
                are_halves = labels_each_way or not (forth.is_two_way or back.is_two_way)
                if forth.label == back.label or (are_halves and not same_label_only):
                    partners[number] = back
                    backs.remove(back)
                    break
    for number, forth in enumerate(forths):
        yield DrawnDoor.of([forth, partners[number]] if number in partners else [forth])
    yield from (DrawnDoor.of([back]) for back in backs)


def _is_two_way(attributes: Attributes, directed: bool) -> bool:
    # `dir` is Graphviz's word for where an edge has arrows.
    if attributes.get("dir") in ("both", "none"):
        return True
    return not (directed or attributes.get("one_way") is True or attributes.get("dir") in ("forward", "back"))


def direction_of(has_tail_arrow: bool, has_head_arrow: bool) -> str:
    """As a value of `dir`."""
    if has_tail_arrow == has_head_arrow:
        return "both"
    return "forward" if has_head_arrow else "back"
