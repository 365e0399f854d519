"""Whether each passage can be walked, from the floor of one room to the floor of the other."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats
from ...maps.geometry.portals import Pieces
from ...maps.geometry.settings import FloorSettings
from ...model.layout import Layout
from .climbing import is_climbed_at
from .crossings import Crossings, crossings_of, groups_joined_to
from .rooms import RoomFloor


@dataclass(frozen=True)
class Passage:
    verdict: Literal["walkable", "blocked", "unchecked"]
    crossing: Floats | None = None
    """If it is walkable, (2, 3): a place inside its door and one outside, with a straight walk between."""
    joint: int | None = None
    """If it is blocked, the first joint that cannot be passed, as its place in the passage."""


def judge_passages(
    layout: Layout, pieces: Pieces, crossings: list[Crossings], floors: list[RoomFloor], settings: FloorSettings
) -> list[Passage]:
    """`pieces` has every door shut."""
    thoroughfares = _thoroughfares(layout, crossings, floors)
    passages = []
    for number, door in enumerate(layout.design.doors):
        first, second = (floors[room].group for room in door.ends)
        groups, places = crossings[number]
        leads_through = np.flatnonzero((groups[:, 0] == second) & (groups[:, 1] == first))
        if len(leads_through):
            passages.append(Passage("walkable", crossing=places[leads_through[len(leads_through) // 2]]))
        elif any(
            outside in {first, *thoroughfares[door.ends[0]]} and inside in {second, *thoroughfares[door.ends[1]]}
            for inside, outside in groups.tolist()
        ):
            # The proof takes a room for one place, and so cannot tell which of its floors the player is on.
            passages.append(Passage("unchecked"))
        else:
            passages.append(_not_walked(layout, number, pieces, first, settings))
    return passages


def _thoroughfares(layout: Layout, crossings: list[Crossings], floors: list[RoomFloor]) -> list[set[int]]:
    """For each room, the floors that the player can come to and that join two of its doors, as a bridge does."""
    doors_onto = [Counter[int]() for _ in floors]
    for door, (groups, _) in zip(layout.design.doors, crossings, strict=True):
        first, second = door.ends
        doors_onto[second].update(set(groups[:, 0].tolist()))
        doors_onto[first].update(set(groups[:, 1].tolist()))
    reached = groups_joined_to(floors[layout.design.start].group, crossings)
    return [{group for group, doors in counts.items() if doors > 1 and group in reached} for counts in doors_onto]


def _not_walked(layout: Layout, door: int, pieces: Pieces, first_group: int, settings: FloorSettings) -> Passage:
    """It is blocked if the walker is stopped anywhere but at something that must be climbed."""
    joints = [layout.joints[joint] for joint in layout.passages[door]]
    openings = [layout.opening(joint) for joint in joints]
    has_climbed = False
    for place, (groups, _) in enumerate(crossings_of(openings, pieces, settings)):
        climbs = is_climbed_at(layout, joints[place], joints, settings)
        has_climbed |= climbs
        # Past a climb, any floor will do, since the walker cannot know where it lands.
        is_passed = len(groups) if has_climbed else first_group in groups[:, 0]
        if not climbs and not is_passed:
            return Passage("blocked", joint=place)
    # Otherwise every doorway is open, but the last does not lead to its room's floor.
    return Passage("unchecked") if has_climbed else Passage("blocked", joint=len(joints) - 1)
