"""Which passages of a layout are taken by a hatch, a ladder or a lift."""

import math
import re

import numpy as np

from ...maps.geometry.settings import FloorSettings
from ...model.kit import Module
from ...model.layout import Joint, Layout

CLIMBING_WORDS = frozenset(("ladder", "lift", "elevator", "rope", "teleporter"))
"""In a module's name or tags, these say that the player goes through it in some other way than on foot."""


def is_climbed(layout: Layout, door: int, settings: FloorSettings) -> bool:
    """Whether this passage has a hatch, a ladder or a lift."""
    joints = [layout.joints[joint] for joint in layout.passages[door]]
    return any(is_climbed_at(layout, joint, joints, settings) for joint in joints)


def may_be_climbed(layout: Layout) -> bool:
    """A quick look at its modules, which spares most dungeons the look at each passage."""
    for module in {placement.module for placement in layout.placements}:
        places = np.reshape([connector.position for connector in module.connectors], (-1, 3))
        rises, runs = np.abs(places[:, 2:] - places[:, 2]), np.linalg.norm(places[:, None, :2] - places[:, :2], axis=2)
        has_hatch = any(abs(connector.frame[2, 0]) >= 0.5 for connector in module.connectors)
        if has_hatch or _has_climbing_word(module) or (rises > runs).any() or (module.role == "room" and rises.any()):
            return True
    return any(placement.matrix[2, 2] < 0.99 for placement in layout.placements)


def _has_climbing_word(module: Module) -> bool:
    return not CLIMBING_WORDS.isdisjoint(re.findall(r"[a-z]+", " ".join([module.name, *module.tags]).lower()))


def is_climbed_at(layout: Layout, joint: Joint, joints: list[Joint], settings: FloorSettings) -> bool:
    sides = joint.first, joint.second
    return not layout.opening(joint).is_upright or any(
        _is_beyond_judging(layout, one, joints, settings) for one in sides
    )


def _is_beyond_judging(layout: Layout, index: int, joints: list[Joint], settings: FloorSettings) -> bool:
    """Whether the player would get through this placement by a ladder or a lift, or its floor is only our guess."""
    placement = layout.placements[index]
    module = placement.module
    is_tilted = placement.matrix[2, 2] < 0.99
    if is_tilted or _has_climbing_word(module):
        return True
    if module.role == "room":
        sills = [connector.position[2] for connector in module.connectors if abs(connector.frame[2, 0]) < 0.5]
        return not module.files and np.ptp(sills or [0]) > settings.step_height
    ends = [joint for joint in (*joints, *map(Joint.reversed, joints)) if joint.first == index]
    entry, exit = (layout.opening(joint) for joint in ends)
    rise, run = abs(exit.at[2] - entry.at[2]), math.dist(exit.at[:2], entry.at[:2])
    # No stair is this steep, whatever slope the player is allowed.
    is_shaft = rise > settings.step_height and rise > 2 * run
    return is_shaft or not (entry.is_upright and exit.is_upright)
