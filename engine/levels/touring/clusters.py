"""A leg's rooms as a tree of clusters, each of which lies in one section and is small enough to plan at once."""

from collections.abc import Set
from dataclasses import dataclass

from ...model.design import Arc, Design
from ..locks.exploring import Leg


@dataclass(frozen=True)
class RoomCluster:
    rooms: tuple[int, ...]
    entry: Arc | None
    """The way in; None where the leg starts."""
    branches: tuple[Arc, ...]
    """The ways into other clusters from which the walker comes back."""
    onward: Arc | None
    """The way on toward the leg's end, if that lies beyond this cluster."""
    is_on_the_way: bool
    """Whether the leg ends in it, or beyond it."""


def clusters_of(
    design: Design, leg: Leg, sections: list[int], first: int, last: int | None, fresh: Set[int]
) -> list[RoomCluster]:
    """Those that the walker must enter to come to each `fresh` room, from the `first` room to the `last`, if any."""
    groups: list[list[int]] = []
    entries: list[Arc | None] = [None]
    group_of: dict[int, int] = {}
    tree: list[Arc | None] = []
    # Breadth first over the clusters, and within each over its rooms.
    for entry in entries:
        room = entry.head if entry else first
        if room in group_of:
            continue
        group_of[room] = len(groups)
        rooms = [room]
        for room in rooms:
            for arc in design.exits[room]:
                if arc.door not in leg.open or arc.head in group_of:
                    continue
                if sections[arc.head] == sections[room]:
                    group_of[arc.head] = len(groups)
                    rooms.append(arc.head)
                else:
                    entries.append(arc)
        groups.append(rooms)
        tree.append(entry)

    # From the leaves inward, so that each cluster knows what lies beyond it.
    branches: list[list[Arc]] = [[] for _ in groups]
    onward: list[Arc | None] = [None] * len(groups)
    clusters = []
    for number in reversed(range(len(groups))):
        rooms, entry = groups[number], tree[number]
        is_on_the_way = last in rooms or onward[number] is not None
        if entry and is_on_the_way:
            onward[group_of[entry.tail]] = entry
        elif entry and (branches[number] or not fresh.isdisjoint(rooms)):
            branches[group_of[entry.tail]].append(entry)
        elif entry:
            continue
        clusters.append(
            RoomCluster(tuple(sorted(rooms)), entry, tuple(branches[number]), onward[number], is_on_the_way)
        )
    return clusters[::-1]
