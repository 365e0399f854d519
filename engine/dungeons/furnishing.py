"""What stands in a dungeon's sockets and doorways. None of it takes part in the fitting."""

import math
import random
from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..model.kit import Prop
from ..model.layout import DOOR_TAG, Furnishing, Layout

_DOOR_CHANCE = 0.35
"""That a passage without a label gets a door, for variety."""


def furnish(layout: Layout, seed: int, density: float = 1.0) -> list[Furnishing]:
    return [*_in_sockets(layout, seed, density), *doors_of(layout, seed)]


def _in_sockets(layout: Layout, seed: int, density: float) -> Iterator[Furnishing]:
    for index, placement in enumerate(layout.placements):
        if not placement.module.sockets:
            continue
        # Each module draws for itself, so that a change to one leaves the others' furniture alone.
        rng = random.Random(f"{seed} {layout.placement_ids[index]}")
        for socket in placement.module.sockets:
            # What is always there, such as a light or a spawn point, is no matter of density.
            if rng.random() < (socket.chance * density if socket.chance < 1 else 1):
                prop = _one_of([prop for prop in layout.kit.props if socket.tag in (prop.name, *prop.tags)], rng)
                matrix = _within(placement.matrix, socket.position, _yaw(socket.angle + (prop.angle if prop else 0)))
                yield Furnishing(socket.tag, prop, index, matrix)


def doors_of(layout: Layout, seed: int) -> Iterator[Furnishing]:
    """A passage with a label, such as a lock, always has a door. It swings into the room, along its own X."""
    for number, door in enumerate(layout.design.doors):
        rng = random.Random(f"{seed} {door.id}")
        if door.is_labelled or rng.random() < _DOOR_CHANCE:
            joint = layout.joints[layout.passages[number][-1]]
            room = layout.placements[joint.second]
            connector = room.connector(joint.second_connector)
            if prop := _one_of([prop for prop in layout.kit.props if prop.plug == connector.plug], rng):
                matrix = _within(room.matrix, connector.position, connector.frame @ _yaw(180 + prop.angle))
                yield Furnishing(DOOR_TAG, prop, joint.second, matrix, number)


def _one_of(props: list[Prop], rng: random.Random) -> Prop | None:
    props = [prop for prop in props if prop.weight]
    return rng.choices(props, [prop.weight for prop in props])[0] if props else None


def _yaw(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _within(parent: Floats, position: tuple[float, ...], rotation: Floats) -> Floats:
    """It moves with a stretched module, but keeps its own size."""
    matrix = np.eye(4)
    matrix[:3, :3] = parent[:3, :3] / np.linalg.norm(parent[:3, :3], axis=0) @ rotation
    matrix[:, 3] = parent @ [*position, 1]
    return matrix.round(9) + 0.0
