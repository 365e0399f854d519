"""Whether each passage can be walked, from the floor of one room to the floor of the other."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats, Ints
from ...maps.geometry.portals import NO_PIECE, Pieces
from ...maps.geometry.settings import FloorSettings
from ...model.layout import Doorway, Joint, Layout
from .doorways import THRESHOLD, sill_points, sill_reach
from .rooms import RoomFloor

CLIMBING_WORDS = frozenset(("ladder", "lift", "elevator", "rope", "teleporter"))
"""In a module's name or tags, these say that the player goes through it in some other way than on foot."""
_ACROSS_THE_SILL = np.array([-1, -0.5, 0.5, 1]) * THRESHOLD
"""From inside to outside. None is on the sill itself, where the shut door stands."""


@dataclass(frozen=True)
class Passage:
    verdict: Literal["walkable", "blocked", "unchecked"]
    crossing: Floats | None = None
    """If it is walkable, (2, 3): a place inside its door and one outside, with a straight walk between."""
    joint: int | None = None
    """If it is blocked, the first joint that cannot be passed, as its place in the passage."""


def judge_passages(layout: Layout, pieces: Pieces, floors: list[RoomFloor], settings: FloorSettings) -> list[Passage]:
    """`pieces` has every door shut."""
    crossings = _crossings(layout.doorways, pieces, settings)
    passages = []
    for number, door in enumerate(layout.design.doors):
        first, second = (floors[room].group for room in door.ends)
        groups, places = crossings[number]
        leads_through = np.flatnonzero((groups[:, 0] == second) & (groups[:, 1] == first))
        if len(leads_through):
            passages.append(Passage("walkable", crossing=places[leads_through[len(leads_through) // 2]]))
        else:
            passages.append(_not_walked(layout, number, pieces, first, settings))
    return passages


def _crossings(doorways: list[Doorway], pieces: Pieces, settings: FloorSettings) -> list[tuple[Ints, Floats]]:
    """For each doorway, its straight walks over the sill: the (N, 2) groups and (N, 2, 3) places at their ends."""
    no_lines = np.empty((0, len(_ACROSS_THE_SILL), 3))
    lines = [
        np.stack([sill_points(doorway, settings, out) for out in _ACROSS_THE_SILL], axis=1)
        if doorway.is_upright
        else no_lines
        for doorway in doorways
    ]
    points = np.concatenate([no_lines, *lines])
    groups, heights = pieces.groups_under(points.reshape(-1, 3), sill_reach(settings))
    groups = groups.reshape(points.shape[:2])
    points[..., 2] = heights.reshape(points.shape[:2])
    is_clear = (groups != NO_PIECE).all(axis=1)
    found = []
    for rows in np.split(np.arange(len(points)), np.cumsum([len(line) for line in lines]).astype(int))[:-1]:
        clear = rows[is_clear[rows]]
        found.append((groups[clear][:, [0, -1]], points[clear][:, [0, -1]]))
    return found


def _not_walked(layout: Layout, door: int, pieces: Pieces, first_group: int, settings: FloorSettings) -> Passage:
    """It is blocked if the walker is stopped anywhere but at something that must be climbed."""
    joints = [layout.joints[joint] for joint in layout.passages[door]]
    openings = [layout.opening(joint) for joint in joints]
    has_climbed = False
    for place, (groups, _) in enumerate(_crossings(openings, pieces, settings)):
        is_climbed = not openings[place].is_upright or any(
            _is_beyond_judging(layout, placement, joints, settings)
            for placement in (joints[place].first, joints[place].second)
        )
        has_climbed |= is_climbed
        # Past a climb, any floor will do, since the walker cannot know where it lands.
        is_passed = len(groups) if has_climbed else first_group in groups[:, 0]
        if not is_climbed and not is_passed:
            return Passage("blocked", joint=place)
    # Otherwise every doorway is open, but the last does not lead to its room's floor.
    return Passage("unchecked") if has_climbed else Passage("blocked", joint=len(joints) - 1)


def _is_beyond_judging(layout: Layout, index: int, joints: list[Joint], settings: FloorSettings) -> bool:
    """Whether the player would get through this placement by a ladder or a lift, or its floor is only our guess."""
    placement = layout.placements[index]
    module = placement.module
    words = re.findall(r"[a-z]+", " ".join([module.name, *module.tags]).lower())
    is_tilted = placement.matrix[2, 2] < 0.99
    if is_tilted or not CLIMBING_WORDS.isdisjoint(words):
        return True
    if module.role == "room":
        sills = [connector.position[2] for connector in module.connectors if abs(connector.frame[2, 0]) < 0.5]
        return not module.geometry and np.ptp(sills or [0]) > settings.step_height
    ends = [joint for joint in (*joints, *map(Joint.reversed, joints)) if joint.first == index]
    entry, exit = (layout.opening(joint) for joint in ends)
    rise, run = abs(exit.at[2] - entry.at[2]), math.dist(exit.at[:2], entry.at[:2])
    # No stair is this steep, whatever slope the player is allowed.
    is_shaft = rise > settings.step_height and rise > 2 * run
    return is_shaft or not (entry.is_upright and exit.is_upright)
