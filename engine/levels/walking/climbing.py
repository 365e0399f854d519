"""Which passages of a layout are taken by a hatch, a ladder or a lift."""

import math
import re

import numpy as np

from ...maps.geometry.settings import FloorSettings
from ...model.layout import Joint, Layout

CLIMBING_WORDS = frozenset(("ladder", "lift", "elevator", "rope", "teleporter"))
"""In a module's name or tags, these say that the player goes through it in some other way than on foot."""


def is_climbed(layout: Layout, door: int, settings: FloorSettings) -> bool:
    """Whether this passage has a hatch, a ladder or a lift."""
    joints = [layout.joints[joint] for joint in layout.passages[door]]
    return any(is_climbed_at(layout, joint, joints, settings) for joint in joints)


def is_climbed_at(layout: Layout, joint: Joint, joints: list[Joint], settings: FloorSettings) -> bool:
    sides = joint.first, joint.second
    return not layout.opening(joint).is_upright or any(
        _is_beyond_judging(layout, one, joints, settings) for one in sides
    )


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
